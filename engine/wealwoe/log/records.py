"""Records, and the hash chain that links them."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import chain
from operator import attrgetter, index
from typing import Any, SupportsIndex, TypeAlias

import msgpack

from wealwoe import limits
from wealwoe.commands import Command
from wealwoe.errors import DamagedLog, NewerLog
from wealwoe.events import Event
from wealwoe.frozen import maker
from wealwoe.log import wire
from wealwoe.log.record import Record as Record
from wealwoe.log.shapes import Malformed, Unknown

FORMAT = 1
HASH_BYTES = 32
GENESIS = bytes(HASH_BYTES)

Entry: TypeAlias = tuple[int, bytes, bytes]
"""A record as a store holds it: its seq, its stored bytes and its hash."""

_record: Callable[..., Record] = maker(Record)  # which takes its fields in order, too
_packers: list[msgpack.Packer] = []
_HASHER = sha256(b"ww1/record\0")


def record_hash(previous: bytes, seq: int, body: bytes | bytearray | memoryview) -> bytes:
    hasher = _HASHER.copy()  # which is quicker than making one
    hasher.update(previous + seq.to_bytes(8) + body)
    return hasher.digest()


def encode_body(time: int, raw_command: list[Any], events: Iterable[Event]) -> bytes:
    raw, dumpers = [time, raw_command], wire.dumpers
    for event in events:
        raw.append(dumpers[type(event)](event))
    # Making a packer costs more than using it. Taking one out of the list keeps threads apart.
    try:
        packer = _packers.pop()
    except IndexError:
        packer = msgpack.Packer()
    body: bytes = packer.pack(raw)
    _packers.append(packer)
    return body


def make_record(
    seq: int,
    previous: bytes,
    time: int,
    command: Command,
    events: tuple[Event, ...],
    raw_command: list[Any] | None = None,
) -> Record:
    """Encode a record and link it to the one before. `raw_command` saves dumping it again."""
    body = encode_body(time, raw_command or wire.dump(command), events)
    return _record(seq, time, command, events, previous, body, record_hash(previous, seq, body))


def open_records(
    entries: Iterable[Sequence[Any]],
    after: SupportsIndex = 0,
    previous: bytes | bytearray | memoryview = GENESIS,
    *,
    only: Container[int] | None = None,
) -> Iterator[Record]:
    """Check and decode the entries that follow record `after`, whose hash is `previous`.

    With `only`, a record is skimmed: it holds just its events of those tags, until `reopened`.
    The types are wide because the compiled build enforces them, on other people's stores too.
    """
    previous = bytes(previous)
    for seq, (numbered, body, hashed) in enumerate(entries, index(after) + 1):
        if numbered != seq:
            raise DamagedLog(seq, f"it is missing, and record {numbered} stands in its place")
        if record_hash(previous, seq, body) != hashed:
            raise DamagedLog(seq, "its hash does not match its contents and the record before it")
        if type(body) is not bytes or type(hashed) is not bytes:
            body, hashed = bytes(body), bytes(hashed)
        try:
            raw = msgpack.unpackb(body, use_list=False, max_map_len=0, max_ext_len=0)
            if type(raw) is not tuple or len(raw) < 3 or type(raw[0]) is not int:
                raise Malformed("something other than a time, a command and events")
            if raw[0] < 0 or raw[0] > limits.WHOLE_NUMBER:
                raise Malformed("an impossible time")
            command, events = wire.load_command(raw[1]), wire.load_events(raw[2:], only)
        except Unknown as error:
            raise NewerLog(f"Record {seq} holds {error}") from error
        except Malformed as error:
            raise DamagedLog(seq, f"it holds {error}") from error
        except (ValueError, msgpack.UnpackException) as error:
            raise DamagedLog(seq, "its bytes are not the msgpack of a record") from error
        yield _record(seq, raw[0], command, events, previous, body, hashed)
        previous = hashed


def as_entries(log: Iterable[Record] | Iterable[Entry]) -> Iterator[Entry]:
    """A log's entries, whether it is given as those or as records."""
    decoded, items = _peeked(log)
    return map(attrgetter("seq", "body", "hash"), items) if decoded else items


def as_records(log: Iterable[Record] | Iterable[Entry]) -> Iterator[Record]:
    """A log's records, whether it is given as those or, from its start, as entries."""
    decoded, items = _peeked(log)
    return items if decoded else open_records(items)


def _peeked(log: Iterable[Any]) -> tuple[bool, Iterator[Any]]:
    """Whether a log's first item is a record, and all its items."""
    if isinstance(log, Iterable) and not isinstance(log, str | bytes):
        items = iter(log)
        first = next(items, None)
        if first is None:
            return False, items
        if isinstance(first, Record | tuple | list):
            return isinstance(first, Record), chain([first], items)
    raise TypeError(
        "Give a log's records or entries: `table.read()`, `store.read()`, `read_log(path)` "
        "or `entries_from_bytes(data)`."
    )


def reopened(skimmed: Record) -> Record:
    entry = (skimmed.seq, skimmed.body, skimmed.hash)
    return next(open_records([entry], skimmed.seq - 1, skimmed.previous))
