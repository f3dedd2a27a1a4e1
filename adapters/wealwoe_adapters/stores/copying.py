"""Moving a log from one store to another, with its hashes unchanged."""

import os
from collections.abc import Iterator
from typing import cast

from wealwoe.errors import DamagedLog, LogError, StoreError
from wealwoe.log.records import Record
from wealwoe.log.store import Store, read_records
from wealwoe_adapters.stores.file import FileStore
from wealwoe_adapters.stores.interface import FullStore
from wealwoe_adapters.stores.reading import is_framed, read_log

_BATCH = 1000


def copy_log(
    source: Store | str | os.PathLike[str], target: Store, *, secrets: bool = False
) -> int:
    """Copy a store's or a file's records, checking their chain. Returns how many were new.

    The target must be empty or hold the start of the same log, so a copy that was interrupted, or
    a backup that has fallen behind, is finished by copying again. Of a damaged log, the sound
    records are copied, and then the damage is raised.
    """
    if not isinstance(source, str | os.PathLike):
        return _copy(read_records(source), source if secrets else None, target)
    if not secrets:
        return _copy(read_log(source), None, target)
    require_secrets_beside(source)
    with FileStore(source, readonly=True) as store:
        return _copy(read_records(store), store, target)


def require_secrets_beside(path: str | os.PathLike[str]) -> None:
    if os.path.exists(path) and not is_framed(path):
        raise StoreError(f"{path} is not a .wwlog file, so it has no secrets beside it.")


def _copy(records: Iterator[Record], keeper: Store | None, target: Store) -> int:
    for seq, hashed in _held(target):
        if (record := next(records, None)) is None:
            raise StoreError(f"The target goes on past record {seq - 1}, so nothing was copied.")
        if record.hash != hashed:
            raise StoreError(f"The target has another record {seq}, so nothing was copied.")
    # Secrets go first, as in play, and again at the end for a game that went on meanwhile.
    _copy_secrets(keeper, target)
    copied = 0
    for batch in _batches(records):
        if hasattr(target, "extend"):
            target.extend(batch)
        else:
            for record in batch:
                target.append(record)
        copied += len(batch)
    _copy_secrets(keeper, target)
    return copied


def _held(target: Store) -> Iterator[tuple[int, bytes]]:
    """A damaged target must not pass for a sound copy, nor its damage for the source's."""
    try:
        for record in read_records(target):
            yield record.seq, record.hash
    except DamagedLog as damage:
        raise StoreError(f"Nothing was copied, as the target is damaged. {damage}") from damage


def _batches(records: Iterator[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    try:
        for record in records:
            batch.append(record)
            if len(batch) == _BATCH:
                yield batch
                batch = []
    except LogError:
        yield batch  # so that the sound part of a damaged log can be played on
        raise
    yield batch


def _copy_secrets(source: Store | None, target: Store) -> None:
    if source is None:
        return
    if not hasattr(source, "secret_names"):
        raise StoreError("This store has no `secret_names`, so its secrets cannot be copied.")
    for name in cast(FullStore, source).secret_names():
        value = source.get_secret(name)
        if value is not None and value != target.get_secret(name):
            target.put_secret(name, value)
