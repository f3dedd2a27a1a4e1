"""Where a table keeps its records and its secrets."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from wealwoe.errors import StaleLog
from wealwoe.log.records import GENESIS, Entry, Record, as_entries, open_records


class Store(Protocol):
    """One table's log, and the host's secrets beside it. Writes are durable when they return."""

    def append(self, record: Record) -> None:
        """Raises `StaleLog` unless the record follows the last one, by both seq and hash."""

    def read(self, after: int = 0, limit: int | None = None) -> Iterable[Entry]:
        """The entries that follow record `after`, in order."""

    def put_secret(self, name: bytes, value: bytes) -> None: ...

    def get_secret(self, name: bytes) -> bytes | None: ...


class MemoryStore:
    """A store that lasts as long as the process. It may start with another log's records."""

    def __init__(self, entries: Iterable[Entry] | Iterable[Record] = ()) -> None:
        self._entries = list(as_entries(entries))
        self._secrets: dict[bytes, bytes] = {}

    def append(self, record: Record) -> None:
        head = self._entries[-1][2] if self._entries else GENESIS
        if record.seq != len(self._entries) + 1 or record.previous != head:
            raise StaleLog(f"Record {record.seq} does not follow the log's last record.")
        self._entries.append((record.seq, record.body, record.hash))

    def read(self, after: int = 0, limit: int | None = None) -> Iterable[Entry]:
        return self._entries[after : None if limit is None else after + limit]

    def put_secret(self, name: bytes, value: bytes) -> None:
        self._secrets[name] = value

    def get_secret(self, name: bytes) -> bytes | None:
        return self._secrets.get(name)


def hash_at(store: Store, seq: int) -> bytes | None:
    """The hash that a store holds for a record, if it has that many."""
    if seq == 0:
        return GENESIS
    hashes = [hashed for _, _, hashed in store.read(seq - 1, 1)]
    return hashes[0] if hashes else None


def read_records(store: Store, after: int = 0, limit: int | None = None) -> Iterator[Record]:
    """A store's records after `after`, each checked against the one before it."""
    if after < 0 or (limit is not None and limit < 0):
        raise ValueError("`after` and `limit` count records, so neither can be negative.")
    previous = hash_at(store, after)
    return iter(()) if previous is None else open_records(store.read(after, limit), after, previous)
