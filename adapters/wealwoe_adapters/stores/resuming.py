"""A table that starts from its store's last snapshot, and keeps new ones."""

from contextlib import suppress
from typing import Any

from wealwoe.errors import StoreError
from wealwoe.log import snapshot
from wealwoe.log.records import Record
from wealwoe.state import State
from wealwoe.table import Table
from wealwoe_adapters.stores.interface import FullStore
from wealwoe_adapters.stores.snapshots import INTERVAL, LATEST


class SnapshottingTable(Table):
    def __init__(self, store: FullStore, **setup: Any) -> None:
        self._keeper = store
        self._resuming, self._latest_is_due = True, False
        super().__init__(store, snapshot=store.get_snapshot(LATEST), **setup)
        self._resuming = False
        self._keep_latest()

    def _accept(self, record: Record, state: State) -> None:
        super()._accept(record, state)
        if record.seq % INTERVAL == 0:
            self._keep(record.seq, snapshot.encode(snapshot.Snapshot(state, record.hash, {})))
            self._latest_is_due = True
            self._keep_latest()

    def _keep_latest(self) -> None:
        if self._latest_is_due and not self._resuming:
            self._latest_is_due = False
            self._keep(LATEST, self.snapshot())

    def _keep(self, slot: int, data: bytes) -> None:
        with suppress(StoreError):  # The record is durable, so its command must not seem to fail.
            self._keeper.put_snapshot(slot, data)
