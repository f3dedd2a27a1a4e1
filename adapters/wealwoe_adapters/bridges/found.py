"""What a reader finds in another tool's file: rolls, what it skipped, and what it had to assume."""

from collections.abc import Iterable, Sized

from attrs import frozen

from wealwoe.errors import WealwoeError

UNKNOWN = "unknown"
"""Who rolled, when the file does not say."""

NO_ROLL = "Messages that hold no roll are passed over."

MOST_DICE = 1000  #: Dice in one roll, which is also Avrae's limit
LARGEST = 10**14  #: A roll's total: every export can write it, and a constant, in 15 digits


class Unreadable(WealwoeError):
    """A file as a whole cannot be imported. The text names the cause."""


class BadRoll(Exception):
    """One roll cannot be read. The text is the reason for skipping it."""


@frozen
class Die:
    """One face that came up."""

    face: int
    sides: int | None
    kept: bool = True
    value: int | None = None
    """What it counts for when that is not its face: raised, subtracted, or a success."""
    thrown: bool = True
    """False for a face that a rule put on the table, which says nothing about anyone's luck."""

    @property
    def counts_for(self) -> int:
        return self.face if self.value is None else self.value


def kept_sum(dice: Iterable[Die]) -> int:
    return sum(die.counts_for for die in dice if die.kept)


def refuse_too_many(dice: Sized) -> None:
    if len(dice) > MOST_DICE:
        raise BadRoll(f"more than {MOST_DICE:,} dice")


def is_possible(die: Die) -> bool:
    """Whether the die has this face. A d0 shows 0."""
    if die.sides is None:
        return die.face >= 0
    return min(1, die.sides) <= die.face <= die.sides


def counting(die: Die, value: int) -> Die:
    return Die(die.face, die.sides, die.kept, None if value == die.face else value, die.thrown)


def dropped(die: Die) -> Die:
    return Die(die.face, die.sides, False, die.value, die.thrown)


def tens_die(die: Die) -> Die:
    """The d10 that is marked 00 to 90, from the number that it shows."""
    if die.face % 10 or not 0 <= die.face <= 90:
        return Die(die.face, 100, die.kept, die.value)
    return counting(Die(die.face // 10 or 10, 10, die.kept), die.counts_for)


@frozen
class Moment:
    """A time as the file writes it, and in ms since the epoch if it can be read in one way only."""

    text: str = ""
    ms: int | None = None


NO_TIME = Moment()


@frozen(kw_only=True)
class Roll:
    """One roll, with what its checks found."""

    place: str
    source: str
    who: str = UNKNOWN
    when: Moment = NO_TIME
    label: str = ""
    formula: str = ""
    dice: tuple[Die, ...]
    total: float | None
    modifier: float | None = None
    """The constant part, when the total should be that plus the kept dice."""
    faults: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()


@frozen
class Skipped:
    """Something that looks like a roll and is not imported."""

    place: str
    reason: str


@frozen
class Note:
    """A reading that the user should know about. Equal texts are counted, not repeated."""

    place: str
    text: str


Found = Roll | Skipped | Note


def is_number(value: object) -> bool:
    """Whether a value from a file is a number that a log could hold."""
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= LARGEST


def tidy(number: float) -> float:
    """A whole number as an int, so that it prints as one."""
    return int(number) if number == int(number) else round(number, 9)


def excerpt(text: str, most: int = 60) -> str:
    """A file's own words, short enough to quote in a message."""
    text = " ".join(text[: most * 20].split())
    return text if len(text) <= most else text[: most - 1] + "…"
