"""The register of what each event changes, and the edits that several of them share."""

from collections.abc import Callable
from typing import Any, TypeVar

from attrs import fields_dict

from wealwoe import events as e
from wealwoe.field_types import Pool
from wealwoe.frozen import copier, evolve
from wealwoe.state import Draft, Game, OpenRoll, Result, RollDraft
from wealwoe.terms import Reading, Terms

T = TypeVar("T")
Change = TypeVar("Change", bound=Callable[..., None])
CHANGES: dict[type, Callable[[Draft, Any], None]] = {}

game_of = copier(Game)
_roll_draft = copier(OpenRoll, draft=True)


def on(*kinds: type[e.Event]) -> Callable[[Change], Change]:
    def register(change: Change) -> Change:
        CHANGES.update(dict.fromkeys(kinds, change))
        return change

    return register


def on_roll(kind: type[e.Event]) -> Callable[[Change], Change]:
    """Register a change to the open roll that an event names, if it names one."""

    def register(change: Change) -> Change:
        def on_roll(state: Draft, event: Any) -> None:
            if event.roll is None:
                return change(state, None, event)
            rolls = state.open
            alone = len(rolls) == 1 and rolls[0].roll == event.roll
            at = 0 if alone else _place(rolls, event.roll)
            roll = _roll_draft(rolls[at])
            draft: RollDraft = roll
            draft.changed = state.seq
            change(state, draft, event)
            roll.__class__ = OpenRoll
            state.open = (roll,) if alone else (*rolls[:at], roll, *rolls[at + 1 :])
            return None

        CHANGES[kind] = on_roll
        return change

    return register


def _place(rolls: tuple[OpenRoll, ...], number: int) -> int:
    for at, roll in enumerate(rolls):
        if roll.roll == number:
            return at
    raise LookupError(f"roll {number} is not open")


def take_roll(state: Draft, number: int) -> OpenRoll:
    rolls = state.open
    if len(rolls) == 1 and rolls[0].roll == number:
        state.open = ()
        return rolls[0]
    at = _place(rolls, number)
    state.open = rolls[:at] + rolls[at + 1 :]
    return rolls[at]


def move(state: Draft, pool: Pool, dice: int) -> None:
    if pool == "weal":
        state.weal += dice
    else:
        state.woe += dice


def including(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(sorted({*names, name})) if names else (name,)


def change_result(state: Draft, number: int, **changes: Any) -> None:
    def changed(results: tuple[Result, ...]) -> tuple[Result, ...]:
        return tuple(
            evolve(r, changed=state.seq, **changes) if r.roll == number else r for r in results
        )

    state.results, state.unrevealed = changed(state.results), changed(state.unrevealed)
    if (state.groups or state.damage) and (result := state.result(number)):
        copy_result(state, result)


def copy_result(state: Draft, result: Result) -> None:
    """A group and damage have their own copies of results, as they outlast the latest few."""
    number = result.roll

    def among(results: tuple[Result, ...]) -> tuple[Result, ...]:
        others = [other for other in results if other.roll != number]
        return tuple(sorted([*others, result], key=lambda each: each.roll))

    if group := state.group_of(number):
        state.groups = swapped(state.groups, group, evolve(group, results=among(group.results)))
    for harm in state.damage:
        if number == harm.called.roll:
            state.damage = swapped(state.damage, harm, evolve(harm, total=result.total))
        elif number in harm.called.of:
            state.damage = swapped(state.damage, harm, evolve(harm, targets=among(harm.targets)))


def swapped(items: tuple[T, ...], old: T, new: T) -> tuple[T, ...]:
    return tuple(new if item is old else item for item in items)


def new_reading(event: e.RollReread) -> dict[str, Any]:
    """The fields of its result that a second reading sets."""
    return {name: getattr(event, name) for name in ("counted", *fields_dict(Reading))}


def known_roll(state: Draft, number: int) -> OpenRoll | Result:
    roll = state.held_roll(number)
    if roll is None:
        raise LookupError(f"roll {number} is not known")
    return roll


def change_terms(state: Draft, number: int, **changes: Any) -> None:
    terms: Terms = evolve(known_roll(state, number).terms, **changes)
    change_result(state, number, terms=terms)
    state.open = tuple(
        evolve(r, changed=state.seq, terms=terms) if r.roll == number else r for r in state.open
    )


@on(e.TenDiceReached, e.NoteWritten, e.RollImported, e.DiceKept, e.LinkMade)
def _announced(state: Draft, event: e.Event) -> None:
    """What these bring about is in the events that follow them."""
