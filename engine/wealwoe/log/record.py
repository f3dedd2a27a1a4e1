"""One record of a log."""

from attrs import field, frozen

from wealwoe.commands import Command
from wealwoe.events import Event


@frozen(kw_only=True)
class Record:
    """One accepted command and all its events. `time` is the host's, in milliseconds since 1970."""

    seq: int
    time: int
    command: Command
    events: tuple[Event, ...]
    previous: bytes = field(repr=False)
    body: bytes = field(repr=False)
    hash: bytes = field(repr=False)
