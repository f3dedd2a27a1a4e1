"""Finding rolls, in one pass over a log of any length."""

from collections import deque
from collections.abc import Iterable, Iterator

from attrs import frozen

from wealwoe.history.fates import Fate, Fates, Imported
from wealwoe.history.stretch import WHOLE, Stretch
from wealwoe.log.records import Record
from wealwoe.log.replay import states
from wealwoe.narration import phrases as say
from wealwoe.state import Result
from wealwoe.views.history import FoundRoll, Mark


@frozen(kw_only=True)
class Wanted:
    """A roll must fit each field that is given, and any one item of a list. Case is ignored.

    `label` is a part of the label. An outcome is also any status, mark, crit or end of a contest.
    `success` and `failure` take in hits, misses and their critical kinds.
    """

    seats: tuple[str, ...] = ()
    characters: tuple[str, ...] = ()
    label: str = ""
    outcomes: tuple[str, ...] = ()
    stretch: Stretch = WHOLE


def find_rolls(records: Iterable[Record], wanted: Wanted) -> Iterator[FoundRoll]:
    """The rolls that fit, as they ended, in the order called. The log is read from its start."""
    return map(found, matching(_fates(records), wanted))


def matching(fates: Iterable[Fate | Imported], wanted: Wanted) -> Iterator[Fate | Imported]:
    seats, characters = _folded(wanted.seats), _folded(wanted.characters)
    label = wanted.label.casefold()
    outcomes = _folded(word.replace("-", " ") for word in wanted.outcomes)
    for fate in fates:
        seat, character, own_label = names_of(fate)
        if (
            wanted.stretch.has(fate.seq, fate.time)
            and (not seats or (seat or character).casefold() in seats)
            and (not characters or character.casefold() in characters)
            and label in own_label.casefold()
            and (not outcomes or not outcomes.isdisjoint(outcomes_of(fate)))
        ):
            yield fate


def latest(records: Iterable[Record], wanted: Wanted, most: int) -> tuple[int, list[FoundRoll]]:
    """How many rolls fit, and the last of them."""
    kept = deque(enumerate(find_rolls(records, wanted), 1), most)
    return kept[-1][0] if kept else 0, [roll for _, roll in kept]


def _fates(records: Iterable[Record]) -> Iterator[Fate | Imported]:
    fates = Fates()
    for step in states(records):
        yield from fates.take(*step)
    yield from fates.rest()


def _folded(words: Iterable[str]) -> set[str]:
    return {word.strip().casefold() for word in words}


def names_of(fate: Fate | Imported) -> tuple[str | None, str, str]:
    """Its seat, character and label."""
    if isinstance(fate, Imported):
        return None, fate.roll.who, fate.roll.label
    roll = fate.roll
    return roll.seat, roll.character, roll.terms.label


def _marks(fate: Fate) -> tuple[Mark, ...]:
    typed = any(thrown.grade == "typed" for thrown in fate.roll.throws)
    return (*fate.marks, "typed") if typed else fate.marks


def outcomes_of(fate: Fate | Imported) -> set[str]:
    if isinstance(fate, Imported):
        return {"imported"}
    roll = fate.roll
    words: list[str | None] = [fate.status, *_marks(fate)]
    if isinstance(roll, Result) and fate.status != "undone":  # it no longer hit, or missed
        words += [roll.outcome, fate.contest, *roll.crits]
        words += ["double", f"{roll.double} double"] if roll.double else []
        if roll.good is not None:
            words.append("success" if roll.good else "failure")
        if roll.outcome == "critical":
            words.append("hit")
        elif roll.outcome == "fumble":
            words.append("miss")
    return _folded(word.replace("-", " ") for word in words if word)


def found(fate: Fate | Imported) -> FoundRoll:
    if isinstance(fate, Imported):
        return _imported(fate)
    roll, terms = fate.roll, fate.roll.terms
    read = roll if isinstance(roll, Result) else None
    bonus = roll.worked.dice if roll.worked and roll.worked.bonus else ()
    return FoundRoll(
        roll=roll.roll,
        seq=fate.seq,
        time=fate.time,
        status=fate.status,
        seat=roll.seat,
        character=roll.character,
        label=terms.label,
        kind=None if terms.formula else terms.kind,
        system=terms.system or "",
        dice=(*roll.dice, *(die.face for die in bonus)),
        total=read.total if read else None,
        dc=terms.dc,
        outcome=read.outcome if read else None,
        contest=fate.contest,
        marks=_marks(fate),
        text=_told(fate),
    )


def _told(fate: Fate) -> str:
    roll = fate.roll
    if not isinstance(roll, Result) or (roll.total is None and roll.dice):
        return f"threw {say.faces(roll.dice)}" if roll.dice else "not thrown"
    if roll.total is None:
        return f"hidden dice: {roll.outcome}" if roll.outcome else "hidden dice"
    text = say.summed(roll)
    ends = {None: "", "draw": "; the contest was a draw"}
    return text + ends.get(fate.contest, f"; {fate.contest} the contest")


def _imported(fate: Imported) -> FoundRoll:
    roll = fate.roll
    total = "no total" if roll.total is None else str(roll.total)
    return FoundRoll(
        roll=None,
        seq=fate.seq,
        time=fate.time,
        status="imported",
        seat=None,
        character=roll.who,
        label=roll.label,
        kind=None,
        system=roll.source,
        dice=tuple(die.face for die in roll.dice),
        total=roll.total,
        dc=None,
        outcome=None,
        contest=None,
        marks=(),
        text=f"{roll.formula} = {total}" if roll.formula else total,
    )


def line(roll: FoundRoll) -> str:
    """`#7 Wren (ann) “rapier”: 9 + 4 = 13 against DC 12: a hit [amended]`."""
    parts = [f"#{roll.roll}" if roll.roll else "", roll.character]
    parts += [f"({roll.seat})" if roll.seat not in (None, roll.character) else ""]
    parts += [say.quoted(roll.label) if roll.label else ""]
    notes = [*([] if roll.status in ("settled", "hidden") else [roll.status]), *roll.marks]
    text = f"{' '.join(filter(None, parts))}: {roll.text}"
    return f"{text} [{', '.join(notes)}]" if notes else text
