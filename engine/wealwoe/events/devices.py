"""The keys that sign for each seat, and the links that let a device in."""

from attrs import frozen

from wealwoe.events.base import Event, event
from wealwoe.field_types import Digest, Name


@event(83, "device-added")
@frozen(kw_only=True, eq=False, repr=False)
class DeviceAdded(Event):
    """This record's command is the first that `key` has signed for the seat."""

    by: Name
    key: Digest


@event(84, "device-vouched")
@frozen(kw_only=True, eq=False, repr=False)
class DeviceVouched(Event):
    """A seat said whether a key is its own."""

    by: Name
    key: Digest
    mine: bool


@event(85, "link-made")
@frozen(kw_only=True, eq=False, repr=False)
class LinkMade(Event):
    """A seat that had been given a link was given another."""

    by: Name
    seat: Name
