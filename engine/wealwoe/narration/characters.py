"""Sentences and labels for characters."""

from collections.abc import Iterator

from attrs import asdict, evolve

from wealwoe import events as e
from wealwoe.characters import SavedRoll, Sheet
from wealwoe.narration import phrases as say
from wealwoe.narration.phrases import counted, listed, quoted, signed, tells
from wealwoe.state import State
from wealwoe.systems import wording
from wealwoe.systems.registry import title_of
from wealwoe.terms import Terms

_MOST_TOLD = 6


@tells(e.CharacterSet)
def _set(event: e.CharacterSet, state: State) -> str:
    by, new, old = event.by, event.sheet, state.sheet(event.sheet.number)
    if new.seal:
        if old and not old.seal:
            return f"{by} hides {old.name}."
        return f"{by} {'changes' if old else 'makes'} a hidden character."
    if old is None or old.seal:
        whose = f" for {new.seat}" if new.seat not in (None, by) else ""
        rolls = [f"{name} {saved_roll(roll)}" for name, roll in new.rolls]
        having = _some(rolls) + list(traits(new))
        text = f"{by} {'shows' if old else 'makes'} the character {new.name}{whose}"
        return f"{text}: {'; '.join(having)}." if having else f"{text}."
    changes = "; ".join(_changes(old, new, state))
    return f"{by} changes {old.name}: {changes}." if changes else f"{by} keeps {old.name} as is."


@tells(e.CharacterRemoved)
def _removed(event: e.CharacterRemoved, state: State) -> str:
    old = state.sheet(event.number)
    return f"{event.by} removes {old.name if old and old.name else 'a hidden character'}."


@tells(e.LuckRestored)
def _luck_restored(event: e.LuckRestored, state: State) -> str:
    return f"Luck comes back to {listed(s.name for s in state.cast if s.luck_spent)}."


@tells(e.NumbersGiven)
def _numbers_given(event: e.NumbersGiven, state: State) -> str:
    which = say.on_roll(state, event.roll, "of") and f"roll {event.roll}"
    return (
        f"{say.actor(event.by, event.for_)} makes {which or 'it'} "
        f"{say.attempt(event.terms, state)}."
    )


def saved_roll(roll: SavedRoll) -> str:
    """`+7 to hit, 1d8+4 damage`."""
    kind = {"attack": " to hit", "save": " to save"}.get(roll.kind, "")
    parts = [roll.formula or signed(roll.modifier) + kind]
    parts += [f"{roll.damage} damage"] if roll.damage else []
    parts += [f"by {title_of(roll.system)} rules"] if roll.system else []
    rest = evolve(Terms(**asdict(roll, recurse=False)), damage=None)
    return ", ".join([*parts, *wording.conditions(rest)])


def traits(sheet: Sheet) -> Iterator[str]:
    if sheet.luck:
        left = f"{sheet.luck - sheet.luck_spent} of " if sheet.luck_spent else ""
        yield left + counted(sheet.luck, "luck point")
    if sheet.halfling:
        yield "a halfling's luck"
    if sheet.evasion:
        yield "evasion"
    yield from (f"the feature {quoted(feature)}" for feature in sheet.features)


def _changes(old: Sheet, new: Sheet, state: State) -> Iterator[str]:
    if new.name != old.name:
        yield f"now called {new.name}"
    if new.seat != old.seat:
        yield f"now played by {new.seat or state.gm}"
    rolls = [f"{name} {saved_roll(r)}" for name, r in new.rolls if (name, r) not in old.rolls]
    rolls += [f"no {name}" for name, _ in old.rolls if not new.saved(name)]
    yield from _some(rolls)
    if (having := list(traits(new))) != list(traits(old)):
        yield f"now with {listed(having) or 'no traits'}"


def _some(items: list[str]) -> list[str]:
    more = len(items) - _MOST_TOLD
    return [*items[:_MOST_TOLD], counted(more, "more roll")] if more > 0 else items
