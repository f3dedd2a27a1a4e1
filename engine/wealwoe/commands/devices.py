"""Who can act for a seat: its devices and its links."""

from attrs import frozen

from wealwoe.commands.base import Sent, command
from wealwoe.field_types import Digest, Name


@command(53, "vouch", sender="any", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Vouch(Sent):
    """Say, from a device that you sign with, whether another key of your seat is yours."""

    key: Digest
    mine: bool = True


@command(54, "link", sender="gm", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Link(Sent):
    """GM: record that a seat was given another link. A server sends this by itself."""

    seat: Name
