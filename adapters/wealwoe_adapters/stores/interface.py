"""What every store and every shelf of stores can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Protocol, Self

from wealwoe.errors import StaleLog, StoreError
from wealwoe.log.records import Record
from wealwoe.log.store import Store

Watcher = Callable[[bytes], None]

TABLE_ID_BYTES = 16
SERVED_ELSEWHERE = "Another program serves the tables in {}. For several, use PostgreSQL."


class FullStore(Store, Protocol):
    """A `Store` that can also be copied, shared and resumed quickly. Any thread may use it."""

    def extend(self, records: Sequence[Record]) -> None:
        """Append several records at the cost of one. Raises `StaleLog` as `append` does."""

    def secret_names(self) -> list[bytes]: ...

    def swap_secret(self, name: bytes, old: bytes | None, new: bytes) -> bool:
        """Replace a secret only if it is still `old`, with no other writer in between."""

    def put_snapshot(self, slot: int, data: bytes) -> None:
        """Snapshots are a cache, so this need not be durable."""

    def get_snapshot(self, slot: int) -> bytes | None: ...


class Shelf(ABC):
    """Many tables' stores, each under its table's id. Any thread may use it."""

    @abstractmethod
    def create(self, table_id: bytes) -> FullStore:
        """An empty store. Raises `StoreError` if the id is taken."""

    @abstractmethod
    def store(self, table_id: bytes) -> FullStore | None:
        """The store of that table, if it is here."""

    @abstractmethod
    def tables(self) -> list[bytes]:
        """Every table's id, in order."""

    def delete(self, table_id: bytes) -> bool:
        """Remove a table's log, secrets and snapshots for good. Returns whether it was here.

        A store of it that is still held has no secrets, and refuses to be written.
        """
        raise StoreError("This store cannot delete tables.")

    def check(self) -> None:
        """Raises `StoreError` if the shelf is out of reach, or plainly cannot be written."""
        self.store(bytes(TABLE_ID_BYTES))

    def watch(self, callback: Watcher) -> None:  # noqa: B027 - most shelves have no other writer
        """Have another thread call `callback(table_id)` when another process may have written.

        It is only a wake-up, for records and secrets alike: read the store to see what changed.
        """

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def require_table_id(table_id: bytes) -> None:
    if type(table_id) is not bytes or len(table_id) != TABLE_ID_BYTES:
        raise ValueError(f"A table's id is {TABLE_ID_BYTES} bytes.")


def require_chain(records: Sequence[Record], seq: int, head: bytes) -> None:
    """Each record must follow the one before, and the first must follow record `seq`."""
    for record in records:
        if record.seq != seq + 1 or record.previous != head:
            raise stale(record)
        seq, head = record.seq, record.hash


def stale(record: Record) -> StaleLog:
    return StaleLog(f"Record {record.seq} does not follow the log's last record.")


def taken(table_id: bytes) -> StoreError:
    return StoreError(f"There is already a table {table_id.hex()} in this store.")


def gone(table_id: bytes) -> StoreError:
    return StoreError(f"Table {table_id.hex()} is no longer in this store.")
