"""A roll from its call to its result, contests, inspiration and portents."""

from typing import Annotated

from attrs import field, frozen

from wealwoe import limits
from wealwoe.events.base import Event, event
from wealwoe.field_types import (
    Between,
    Count,
    Face,
    Faces,
    Grade,
    Ground,
    Modifier,
    Name,
    Names,
    Number,
    Pair,
    Phase,
    Pool,
    Prose,
    Purpose,
    Tie,
)
from wealwoe.terms import Reading, Terms, WorkedDie


@event(9, "roll-called")
@frozen(kw_only=True, eq=False, repr=False)
class RollCalled(Event):
    """A roll opened. Its terms always name the system and the character.

    `at_zero` says that a modifier of 0 was called for, and not left open.
    """

    by: Name
    roll: Number
    seat: Name
    terms: Terms
    at_zero: bool = field(default=False, metadata={"since": 2})


@event(10, "roll-waiting")
@frozen(kw_only=True, eq=False, repr=False)
class RollWaiting(Event):
    """A roll's phase, or the seats that it waits on, changed."""

    roll: Number
    phase: Phase
    on: Names


@event(11, "helper-joined")
@frozen(kw_only=True, eq=False, repr=False)
class HelperJoined(Event):
    """A player offered aid."""

    by: Name
    roll: Number


@event(74, "helper-left")
@frozen(kw_only=True, eq=False, repr=False)
class HelperLeft(Event):
    """A player took their aid back."""

    by: Name
    roll: Number


@event(12, "dice-thrown")
@frozen(kw_only=True, eq=False, repr=False)
class DiceThrown(Event):
    """Dice landed. Every throw of the game that is not hidden is one of these."""

    by: Name
    purpose: Purpose
    sides: Faces
    faces: Faces
    grade: Grade
    roll: Number | None = None
    for_: Name | None = None


@event(69, "formula-worked")
@frozen(kw_only=True, eq=False, repr=False)
class FormulaWorked(Event):
    """The last dice thrown were a formula's. A `bonus`'s are then set apart from the roll's own."""

    roll: Number
    dice: Annotated[tuple[WorkedDie, ...], Between(0, limits.DICE)]
    total: int
    bonus: bool = False


@event(13, "die-added")
@frozen(kw_only=True, eq=False, repr=False)
class DieAdded(Event):
    """A Weal or Woe die left its pool for a roll. Its throw follows."""

    by: Name
    roll: Number
    pool: Pool
    ground: Ground
    feature: Name | None = None


@event(14, "seat-passed")
@frozen(kw_only=True, eq=False, repr=False)
class SeatPassed(Event):
    """A seat declined to add."""

    by: Name
    roll: Number
    for_: Name | None = None


@event(15, "window-shut")
@frozen(kw_only=True, eq=False, repr=False)
class WindowShut(Event):
    """No more dice can be added. If the GM shut it, `on` are the seats that it still waited on."""

    roll: Number
    by: Name | None = None
    on: Names = ()


@event(16, "die-discarded")
@frozen(kw_only=True, eq=False, repr=False)
class DieDiscarded(Event):
    """An adder removed a die, and one went to the pool `to`, unless it was for inspiration."""

    by: Name
    roll: Number
    die: Count
    face: Face
    to: Pool | None = None
    for_: Name | None = None


@event(17, "luck-spent")
@frozen(kw_only=True, eq=False, repr=False)
class LuckSpent(Event):
    """The roller spent a luck point. Its throw follows."""

    by: Name
    roll: Number


@event(18, "roll-rerolled")
@frozen(kw_only=True, eq=False, repr=False)
class RollRerolled(Event):
    """A halfling set all the roll's dice aside. A fresh throw follows."""

    by: Name
    roll: Number


@event(19, "dice-kept")
@frozen(kw_only=True, eq=False, repr=False)
class DiceKept(Event):
    """The roller chose which dice count."""

    by: Name
    roll: Number
    dice: Pair
    faces: Pair
    for_: Name | None = None


@event(20, "roll-settled")
@frozen(kw_only=True, eq=False, repr=False)
class RollSettled(Reading, Event):
    """A roll ended. `counted` are the indexes of the dice that were read, under `shift`."""

    roll: Number
    seat: Name
    counted: Faces = ()
    shift: int = 0


@event(21, "roll-reread")
@frozen(kw_only=True, eq=False, repr=False)
class RollReread(Reading, Event):
    """A settled roll was read again, after an amendment or a reveal."""

    roll: Number
    seat: Name
    counted: Faces = ()


@event(22, "roll-amended")
@frozen(kw_only=True, eq=False, repr=False)
class RollAmended(Event):
    """The GM corrected a roll. What is None stays as it was."""

    by: Name
    roll: Number
    reason: Prose
    dc: Modifier | None = None
    modifier: Modifier | None = None
    helpers: Names | None = None


@event(23, "roll-cancelled")
@frozen(kw_only=True, eq=False, repr=False)
class RollCancelled(Event):
    """The GM dropped a roll, and its dice in flight went back to their own pools."""

    by: Name
    roll: Number
    reason: Prose
    returned: tuple[Pool, ...] = ()


@event(24, "contest-opened")
@frozen(kw_only=True, eq=False, repr=False)
class ContestOpened(Event):
    """Two rolls were linked."""

    by: Name
    first: Number
    second: Number
    tie: Tie


@event(25, "contest-scored")
@frozen(kw_only=True, eq=False, repr=False)
class ContestScored(Event):
    """One roll of a contest got the score that it is compared by."""

    roll: Number
    score: int


@event(26, "contest-decided")
@frozen(kw_only=True, eq=False, repr=False)
class ContestDecided(Event):
    """Both rolls of a contest are in."""

    first: Number
    second: Number
    first_score: int
    second_score: int
    winner: Tie


@event(27, "contest-dropped")
@frozen(kw_only=True, eq=False, repr=False)
class ContestDropped(Event):
    """One roll of a contest is gone, and the other stands alone."""

    first: Number
    second: Number


@event(40, "inspiration-gained")
@frozen(kw_only=True, eq=False, repr=False)
class InspirationGained(Event):
    """A character gained inspiration, from a roll's double or by the GM's award."""

    character: Name
    roll: Number | None = None
    by: Name | None = None


@event(41, "inspiration-spent")
@frozen(kw_only=True, eq=False, repr=False)
class InspirationSpent(Event):
    """The roller spent inspiration: on a throw, or to have `turned` disadvantage to advantage."""

    by: Name
    roll: Number
    character: Name
    turned: bool = False


@event(42, "portent-held")
@frozen(kw_only=True, eq=False, repr=False)
class PortentHeld(Event):
    """A seat holds the pair that it just threw."""

    by: Name
    pair: Pair
    grade: Grade


@event(43, "portent-used")
@frozen(kw_only=True, eq=False, repr=False)
class PortentUsed(Event):
    """A held pair took the place of a roll's throw."""

    by: Name
    roll: Number
    pair: Pair
    grade: Grade


@event(44, "portents-faded")
@frozen(kw_only=True, eq=False, repr=False)
class PortentsFaded(Event):
    """A long rest ended every held portent."""
