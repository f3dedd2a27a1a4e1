"""Resuming and seeking by snapshots. One that is stale, damaged or missing only costs time."""

import os
from contextlib import suppress
from typing import Any

from wealwoe import limits
from wealwoe.errors import LogError, StoreError
from wealwoe.log import snapshot
from wealwoe.log.records import Record
from wealwoe.log.replay import replay
from wealwoe.log.store import hash_at, read_records
from wealwoe.state import State
from wealwoe.table import Table
from wealwoe_adapters.receipts import verify
from wealwoe_adapters.stores.file import FileStore
from wealwoe_adapters.stores.interface import FullStore
from wealwoe_adapters.stores.reading import is_framed, read_log

INTERVAL = 1000
"""Every record whose seq is a multiple of this has the state after it in the slot of that seq."""

_LATEST = 0
"""The slot to resume from. Only it holds the retry keys, which grow with the game."""


class _SnapshottingTable(Table):
    def __init__(self, store: FullStore, **setup: Any) -> None:
        self._keeper = store
        self._resuming, self._latest_is_due = True, False
        super().__init__(store, snapshot=store.get_snapshot(_LATEST), **setup)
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
            self._keep(_LATEST, self.snapshot())

    def _keep(self, slot: int, data: bytes) -> None:
        with suppress(StoreError):  # The record is durable, so its command must not seem to fail.
            self._keeper.put_snapshot(slot, data)


def resume_table(store: FullStore, **setup: Any) -> Table:
    """`Table(store, **setup)`, but it starts from the store's last snapshot, and keeps new ones.

    It checks the signatures of commands.
    """
    return _SnapshottingTable(store, **{"verify": verify} | setup)


def state_at(log: FullStore | str | os.PathLike[str], seq: int | None = None) -> State:
    """The state after record `seq`, or after the last, of a store or of a file in either form."""
    if seq is not None and not 0 <= seq <= limits.WHOLE_NUMBER:
        raise LogError(f"There is no record {seq} to replay to.")
    if not isinstance(log, str | os.PathLike):
        return _seek(log, seq)
    if not is_framed(log):
        return replay(read_log(log), seq)
    with FileStore(log, readonly=True) as store:
        return _seek(store, seq)


def _seek(store: FullStore, seq: int | None) -> State:
    start = _nearest(store, seq)
    limit = None if seq is None else seq - start.seq
    return replay(read_records(store, start.seq, limit), seq, start=start)


def _nearest(store: FullStore, seq: int | None) -> State:
    """The last state at or before `seq` that has a snapshot which fits this very log."""
    if seq is None or (seq >= INTERVAL and hash_at(store, seq) is None):
        slots = range(_LATEST, _LATEST + 1)
    else:
        slots = range(seq - seq % INTERVAL, 0, -INTERVAL)
    for slot in slots:
        found = snapshot.decode(data) if (data := store.get_snapshot(slot)) else None
        if found is None or (seq is not None and found.state.seq > seq):
            continue
        if hash_at(store, found.state.seq) == found.head:
            return found.state
    return State()
