"""A fight: damage, initiative and its turns."""

from typing import Annotated

from attrs import frozen

from wealwoe import limits
from wealwoe.commands.base import Sent, Throws, ThrowsOnRoll, command
from wealwoe.field_types import Between, Name, Names, Prose, Text
from wealwoe.terms import Entrant

_Entrants = Annotated[tuple[Entrant, ...], Between(0, limits.GROUP)]


@command(50, "damage", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Damage(ThrowsOnRoll):
    """Throw the damage of one's attack, or of what a group saved against.

    The GM's `critical` says whether the dice double, whatever the attack shows.
    """

    formula: Prose | None = None
    label: Text = ""
    critical: bool | None = None
    hidden: bool = False
    for_: Name | None = None


@command(51, "initiative", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Initiative(Throws):
    """GM: roll initiative for the party and some foes, or for latecomers; or `remove` some."""

    foes: _Entrants = ()
    players: _Entrants = ()
    remove: Names = ()


@command(52, "next", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Next(Sent):
    """Start the next turn in the order. A player can end their own turn with it."""
