"""A store in memory that writes down its changes, as entries for the browser to keep.

An entry is JSON text with one turn's `records`, `secrets` and `snapshots`, their bytes in hex.
Browsers hold these, so every later version must read them.
"""

import json
from typing import Any

from wealwoe.log.records import Record
from wealwoe_adapters.stores.memory import SharedMemoryStore


class Journal(SharedMemoryStore):
    def __init__(self) -> None:
        super().__init__(b"")
        self._new: dict[str, list[Any]] = {}

    def take_entry(self) -> str | None:
        """What has changed since the last call, if anything."""
        new, self._new = self._new, {}
        return json.dumps(new) if new else None

    def load(self, entry: str) -> None:
        """The table checks the records, as it reads them."""
        kept = json.loads(entry)
        for seq, body, hashed in kept.get("records", ()):
            self._entries.append((seq, bytes.fromhex(body), bytes.fromhex(hashed)))
        for name, value in kept.get("secrets", ()):
            super().put_secret(bytes.fromhex(name), bytes.fromhex(value))
        for slot, data in kept.get("snapshots", ()):
            super().put_snapshot(slot, bytes.fromhex(data))

    def append(self, record: Record) -> None:
        super().append(record)
        self._note("records", record.seq, record.body.hex(), record.hash.hex())

    def put_secret(self, name: bytes, value: bytes) -> None:
        super().put_secret(name, value)
        self._note("secrets", name.hex(), value.hex())

    def put_snapshot(self, slot: int, data: bytes) -> None:
        super().put_snapshot(slot, data)
        self._note("snapshots", slot, data.hex())

    def _note(self, kind: str, *row: object) -> None:
        self._new.setdefault(kind, []).append(row)
