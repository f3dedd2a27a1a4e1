"""A shelf that lasts as long as the process."""

import threading
from collections.abc import Sequence

from wealwoe.log.records import GENESIS, Record
from wealwoe.log.store import MemoryStore, hash_at
from wealwoe_adapters.stores.interface import (
    FullStore,
    Shelf,
    gone,
    require_chain,
    require_table_id,
    taken,
)


class SharedMemoryStore(MemoryStore):
    def __init__(self, table_id: bytes) -> None:
        super().__init__()
        self._id, self._deleted = table_id, False
        self._guard = threading.RLock()
        self._snapshots: dict[int, bytes] = {}

    def append(self, record: Record) -> None:
        with self._guard:
            self._require_here()
            super().append(record)

    def extend(self, records: Sequence[Record]) -> None:
        with self._guard:
            count = len(self._entries)
            require_chain(records, count, hash_at(self, count) or GENESIS)
            for record in records:
                self.append(record)

    def secret_names(self) -> list[bytes]:
        return sorted(self._secrets)

    def put_secret(self, name: bytes, value: bytes) -> None:
        with self._guard:
            self._require_here()
            super().put_secret(name, value)

    def swap_secret(self, name: bytes, old: bytes | None, new: bytes) -> bool:
        with self._guard:
            if unchanged := self.get_secret(name) == old:
                self.put_secret(name, new)
            return unchanged

    def put_snapshot(self, slot: int, data: bytes) -> None:
        self._snapshots[slot] = data

    def get_snapshot(self, slot: int) -> bytes | None:
        return self._snapshots.get(slot)

    def delete(self) -> None:
        with self._guard:
            self._deleted = True
            self._secrets.clear()

    def _require_here(self) -> None:
        if self._deleted:
            raise gone(self._id)


class MemoryShelf(Shelf):
    def __init__(self) -> None:
        self._stores: dict[bytes, SharedMemoryStore] = {}

    def create(self, table_id: bytes) -> FullStore:
        require_table_id(table_id)
        store = SharedMemoryStore(table_id)
        if self._stores.setdefault(table_id, store) is not store:
            raise taken(table_id)
        return store

    def store(self, table_id: bytes) -> FullStore | None:
        return self._stores.get(table_id)

    def tables(self) -> list[bytes]:
        return sorted(self._stores)

    def delete(self, table_id: bytes) -> bool:
        if store := self._stores.pop(table_id, None):
            store.delete()
        return store is not None

    def close(self) -> None:
        """There is nothing to let go of."""
