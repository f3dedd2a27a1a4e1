"""Time passing: combat turns, rests, the turn clock, travel and encounters."""

from typing import Literal

from attrs import field, frozen

from wealwoe.events.base import Event, event
from wealwoe.field_types import Count, Entries, Face, Name, Number, Prose, Terrain, Turns


@event(45, "turn-started")
@frozen(kw_only=True, eq=False, repr=False)
class TurnStarted(Event):
    """A character's combat turn started."""

    by: Name
    of: Name


@event(46, "encounter-ended")
@frozen(kw_only=True, eq=False, repr=False)
class EncounterEnded(Event):
    """The encounter ended, with its lucky breaks and the turn."""

    by: Name


@event(47, "party-rested")
@frozen(kw_only=True, eq=False, repr=False)
class PartyRested(Event):
    """The party rested."""

    by: Name
    long: bool = False


@event(48, "clock-advanced")
@frozen(kw_only=True, eq=False, repr=False)
class ClockAdvanced(Event):
    """One turn passed, and every timer counted down."""

    by: Name
    turn: Number
    resting: bool = False


@event(49, "alarm-changed")
@frozen(kw_only=True, eq=False, repr=False)
class AlarmChanged(Event):
    """The alarm rose or fell to this value."""

    alarm: Count


@event(50, "timer-set")
@frozen(kw_only=True, eq=False, repr=False)
class TimerSet(Event):
    """The GM set a timer."""

    by: Name
    name: Name
    turns: Turns


@event(51, "timer-ended")
@frozen(kw_only=True, eq=False, repr=False)
class TimerEnded(Event):
    """A timer ran out, or the GM ended it."""

    name: Name
    by: Name | None = None


@event(52, "hex-crossed")
@frozen(kw_only=True, eq=False, repr=False)
class HexCrossed(Event):
    """The party travelled one hex."""

    by: Name
    terrain: Terrain
    hours: Count
    road: bool = False


@event(53, "encounter-checked")
@frozen(kw_only=True, eq=False, repr=False)
class EncounterChecked(Event):
    """A die was checked for an encounter. `modifier` is the alarm, the hours or a flat number.

    `people` is the most that live in a hex whose population was rolled.
    """

    check: Literal["turn", "travel", "flat", "d6"]
    face: Face
    modifier: int
    encounter: bool
    people: Count | None = field(default=None, metadata={"since": 2})


@event(54, "encounter-table-set")
@frozen(kw_only=True, eq=False, repr=False)
class EncounterTableSet(Event):
    """The GM set the encounter table, or cleared it."""

    by: Name
    die: Face
    entries: Entries


@event(55, "encounter-rolled")
@frozen(kw_only=True, eq=False, repr=False)
class EncounterRolled(Event):
    """The encounter table gave an entry, for the face plus the alarm that brought it."""

    by: Name
    face: Face
    bonus: Count
    entry: Prose


@event(75, "evening-started")
@frozen(kw_only=True, eq=False, repr=False)
class EveningStarted(Event):
    """An evening started, and the one before it ended."""

    by: Name
    number: Number
    name: Name | None = None
