"""Characters."""

from typing import Annotated

from attrs import frozen

from wealwoe import limits
from wealwoe.characters import Features, SavedRoll
from wealwoe.commands.base import Sent, command
from wealwoe.field_types import AS_OBJECT, Between, Digest, Levels, Name, Number


@command(47, "character", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Character(Sent):
    """Make a character, or change the fields and rolls that are named. A roll of None is dropped.

    It is found by its `number`, or else by its `name`. The table swaps a `hidden` one's fields for
    `seal` before anything is recorded.

    Its player or the GM sends it, and only the GM can give it another `seat`. Inspiration and a
    place in the order follow a `rename`, which is refused while the character has a roll open. A
    roll is made by the character named in `as`, else by a player's only one, else by the only one
    of the seat's that has the roll. Traits that a roll's system has no use for are left out.
    """

    name: Name | None = None  #: Case does not matter.
    rolls: Annotated[
        tuple[tuple[Name, SavedRoll | None], ...], Between(0, 2 * limits.SAVED_ROLLS), AS_OBJECT
    ] = ()
    luck: Levels | None = None  #: Luck points. A long rest gives back those that are spent.
    halfling: bool | None = None
    evasion: bool | None = None  #: It goes on saves only.
    features: Features | None = None  #: Grounds to add to the character's own rolls.
    seat: Name | None = None  #: From the GM: its player, who may have yet to join.
    number: Number | None = None  #: It never changes.
    rename: Name | None = None  #: Not while it has a roll open.
    remove: bool = False
    hidden: bool | None = None  #: GM only: keep it from the players, or publish it.
    seal: Digest | None = None  #: Set by the table.
