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
    """

    name: Name | None = None
    rolls: Annotated[
        tuple[tuple[Name, SavedRoll | None], ...], Between(0, 2 * limits.SAVED_ROLLS), AS_OBJECT
    ] = ()
    luck: Levels | None = None
    halfling: bool | None = None
    evasion: bool | None = None
    features: Features | None = None
    seat: Name | None = None
    number: Number | None = None
    rename: Name | None = None
    remove: bool = False
    hidden: bool | None = None
    seal: Digest | None = None
