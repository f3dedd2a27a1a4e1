"""Secrets in play: verdicts, the hidden clock, and secrets whose roll is gone."""

from typing import Annotated, Literal

from attrs import frozen

from wealwoe import limits
from wealwoe.commands import Command
from wealwoe.events.base import Event, event
from wealwoe.events.clock import EncounterChecked, EncounterRolled, EncounterTableSet
from wealwoe.field_types import (
    AS_OBJECT,
    Between,
    Count,
    Digest,
    Faces,
    Grade,
    Modifier,
    Name,
    Number,
    Turns,
    Verdict,
)


@event(89, "verdict-given")
@frozen(kw_only=True, eq=False, repr=False)
class VerdictGiven(Event):
    """The outcome of a roll that keeps its secret: the host's word, until that is revealed."""

    roll: Number
    outcome: Verdict
    good: bool | None = None
    crit_damage: Count = 0
    by: Name | None = None


@event(90, "stray-revealed")
@frozen(kw_only=True, eq=False, repr=False)
class StrayRevealed(Event):
    """A hidden DC or hidden dice were published, after a cancel or an undo took them from play."""

    by: Name
    roll: Number
    seat: Name
    seal: Digest
    salt: Digest
    dc: Modifier | None = None
    sides: Faces = ()
    faces: Faces = ()
    grade: Grade | None = None


@event(91, "clock-sealed")
@frozen(kw_only=True, eq=False, repr=False)
class ClockSealed(Event):
    """The GM made a hidden move on the clock. Only its kind and its seal are public."""

    by: Name
    record: Number
    kind: Literal["tick", "check", "encounter", "table", "timer"]
    seal: Digest

    @property
    def throws(self) -> bool:
        return self.kind not in ("table", "timer")


@frozen(kw_only=True)
class ClockSecret:
    """A hidden move on the clock: its command, its dice, and how it left the parts that it set.

    `turn` and `roll_low` are the table's after the move. `timers` are all the hidden ones.
    """

    command: Command
    turn: Count
    roll_low: bool = False
    sides: Faces = ()
    faces: Faces = ()
    grade: Grade | None = None
    alarm: Count = 0
    last: EncounterChecked | None = None
    met: EncounterRolled | None = None
    table: EncounterTableSet | None = None
    timers: Annotated[tuple[tuple[Name, Turns], ...], Between(0, limits.TIMERS), AS_OBJECT] = ()


@event(92, "clock-revealed")
@frozen(kw_only=True, eq=False, repr=False)
class ClockRevealed(Event):
    """The hidden move of `record` was published. What still stood of it is now in the open."""

    by: Name
    record: Number
    seal: Digest
    salt: Digest
    secret: ClockSecret


@event(93, "seal-lost")
@frozen(kw_only=True, eq=False, repr=False)
class SealLost(Event):
    """The host no longer has the secret of a `roll` that is gone, or of a move on the clock."""

    by: Name
    seal: Digest
    roll: Number | None = None
