"""Time passing: combat turns, rests, the turn clock, travel and encounters."""

from typing import Annotated

from attrs import field, frozen

from wealwoe.commands.base import Sent, Throws, command
from wealwoe.field_types import (
    Between,
    Digest,
    Entries,
    Face,
    Modifier,
    Name,
    Population,
    Terrain,
    Turns,
)


@command(28, "turn", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Turn(Sent):
    """GM: a character's combat turn starts."""

    of: Name


@command(29, "end-encounter", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class EndEncounter(Sent):
    """GM: end the encounter, with its shifts, its lucky breaks and the turn."""


@command(30, "rest", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Rest(Sent):
    """GM: the party rests. No roll may be open."""

    long: bool = False


@command(31, "award", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Award(Sent):
    """GM: give a character inspiration."""

    to: Name


@frozen(kw_only=True, eq=False, repr=False)
class _Checks(Throws):
    # The table swaps all that is `hidden` for a `seal` before anything is recorded.
    hidden: bool = field(default=False, metadata={"since": 2})
    seal: Digest | None = field(default=None, metadata={"since": 2})  #: Set by the table.


@frozen(kw_only=True, eq=False, repr=False)
class _Sets(Sent):
    hidden: bool = field(default=False, metadata={"since": 2})
    seal: Digest | None = field(default=None, metadata={"since": 2})  #: Set by the table.


@command(34, "tick", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Tick(_Checks):
    """GM: pass one turn, and check for an encounter.

    Its `faces` are the d6, if there is one, and then the d20.
    """

    resting: bool = False


@command(35, "timer", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Timer(_Sets):
    """GM: set a timer, or end it with 0."""

    name: Name
    turns: Turns


@command(36, "travel", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Travel(_Checks):
    """GM: cross one hex, and check for an encounter."""

    terrain: Terrain
    road: bool = False


@command(37, "encounter-check", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class EncounterCheck(_Checks):
    """GM: a flat check. With no field it is 1 on a d6; any one field gives a d20's modifier."""

    modifier: Modifier | None = None
    population: Population | None = None
    bands: Annotated[int, Between(3, 5)] | None = None  #: Goes with `population`.
    people: Annotated[int, Between(0, 100_000)] | None = None
    hex: bool = False


@command(38, "encounter-table", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class EncounterTable(_Sets):
    """GM: set the encounter table, or clear it with no entries. `die` defaults to their number."""

    entries: Entries
    die: Face | None = None


@command(39, "encounter", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Encounter(_Checks):
    """GM: roll on the encounter table, adding the alarm that brought the encounter."""


@command(49, "session", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Session(Sent):
    """GM: start an evening. The game goes on as it stood.

    The records before the first one are evening 1, or evening 0 if they called no roll.
    """

    name: Name | None = None
