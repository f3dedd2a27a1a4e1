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

    `roll` is by default the sender's last attack, or a later save that calls for damage; after a
    group of attacks, each hit in turn. Any roll of a group of saves stands for all.
    """

    formula: Prose | None = None  #: The dice, in place of the roll's own.
    label: Text = ""
    critical: bool | None = None  #: GM only: whether the dice double, whatever the attack shows.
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
