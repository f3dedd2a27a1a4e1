"""Resuming and seeking by snapshots. One that is stale, damaged or missing only costs time."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wealwoe import limits
from wealwoe.errors import LogError
from wealwoe.log import snapshot
from wealwoe.log.replay import replay
from wealwoe.log.store import hash_at, read_records
from wealwoe.state import State
from wealwoe_adapters.stores.file import FileStore
from wealwoe_adapters.stores.file_cache import Cache
from wealwoe_adapters.stores.interface import FullStore
from wealwoe_adapters.stores.reading import is_framed, read_log

if TYPE_CHECKING:
    from wealwoe.table import Table

INTERVAL = 1000
"""Every record whose seq is a multiple of this has the state after it in the slot of that seq."""

LATEST = 0
"""The slot to resume from. Only it holds the retry keys, which grow with the game."""


def resume_table(store: FullStore, **setup: Any) -> "Table":
    """`Table(store, **setup)`, but it starts from the store's last snapshot, and keeps new ones.

    It checks the signatures of commands.

    A snapshot is ignored if its checksum fails, if its record's hash is not the log's, or if it was
    made for another layout of the state.
    """
    # Loaded here, so that reading a log starts without the rules.
    from wealwoe_adapters.receipts import verify
    from wealwoe_adapters.stores.resuming import SnapshottingTable

    return SnapshottingTable(store, **{"verify": verify} | setup)


def state_at(log: FullStore | str | os.PathLike[str], seq: int | None = None) -> State:
    """The state after record `seq`, or after the last, of a store or of a file in either form."""
    if seq is not None and not 0 <= seq <= limits.WHOLE_NUMBER:
        raise LogError(f"There is no record {seq} to replay to.")
    if not isinstance(log, str | os.PathLike):
        return _seek(log, seq)
    # With no cache there is no snapshot, and opening a store would only read the log twice.
    # A replay of no records reads nothing, so there the store must check the header.
    if not (is_framed(log) and (seq == 0 or Cache(Path(os.path.realpath(log))).exists())):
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
        slots = range(LATEST, LATEST + 1)
    else:
        slots = range(seq - seq % INTERVAL, 0, -INTERVAL)
    for slot in slots:
        found = snapshot.decode(data) if (data := store.get_snapshot(slot)) else None
        if found is None or (seq is not None and found.state.seq > seq):
            continue
        if hash_at(store, found.state.seq) == found.head:
            return found.state
    return State()
