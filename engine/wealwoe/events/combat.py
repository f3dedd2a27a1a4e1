"""Groups of rolls, damage, and initiative."""

from typing import Annotated, Literal

from attrs import frozen

from wealwoe import limits
from wealwoe.events.base import Event, event
from wealwoe.field_types import Between, Count, Name, Names, Number

_Rolls = Annotated[tuple[Number, ...], Between(0, limits.GROUP)]
Part = Literal["none", "half", "full", "double"]


@frozen(kw_only=True)
class Share:
    """What one roller takes. While the outcome of their save is not known, nor is this."""

    roll: Number
    name: Name
    part: Part | None = None
    amount: Count | None = None


@frozen(kw_only=True)
class Place:
    """A place in the order: by `total`, then by `modifier`, then by `lot`, the highest first.

    With no `seat` it is the GM's. One that is `out` takes no turn, but a shift may still end there.
    """

    name: Name
    roll: Number
    total: int
    modifier: int
    lot: Count
    seat: Name | None = None
    out: bool = False

    @property
    def rank(self) -> tuple[int, int, int]:
        return self.total, self.modifier, self.lot


@event(76, "group-opened")
@frozen(kw_only=True, eq=False, repr=False)
class GroupOpened(Event):
    """The rolls from `first` to `last` were linked. The GM throws those that go `together`."""

    by: Name
    first: Number
    last: Number
    together: bool = False
    initiative: bool = False


@event(77, "group-counted")
@frozen(kw_only=True, eq=False, repr=False)
class GroupCounted(Event):
    """All of a group's outcomes are in, or one has changed. Cancelled rolls are not counted."""

    first: Number
    last: Number
    successes: Count
    rolls: Count


@event(78, "damage-called")
@frozen(kw_only=True, eq=False, repr=False)
class DamageCalled(Event):
    """A roll is the damage `of` an attack, or of saves, among which it is then `shared`."""

    by: Name
    roll: Number
    of: _Rolls
    shared: bool = False
    doubled: bool = False
    crit_damage: Count = 0
    ruled: bool = False


@event(79, "damage-dealt")
@frozen(kw_only=True, eq=False, repr=False)
class DamageDealt(Event):
    """Damage has its total, or its shares have changed."""

    roll: Number
    of: _Rolls
    total: Count
    shares: Annotated[tuple[Share, ...], Between(0, limits.GROUP)] = ()


@event(80, "initiative-rolled")
@frozen(kw_only=True, eq=False, repr=False)
class InitiativeRolled(Event):
    """These took their places in the order."""

    places: Annotated[tuple[Place, ...], Between(0, limits.GROUP)]


@event(81, "initiative-left")
@frozen(kw_only=True, eq=False, repr=False)
class InitiativeLeft(Event):
    """The GM took some out of the order."""

    by: Name
    names: Names


@event(82, "round-started")
@frozen(kw_only=True, eq=False, repr=False)
class RoundStarted(Event):
    """The order began again from its top."""

    round: Number
