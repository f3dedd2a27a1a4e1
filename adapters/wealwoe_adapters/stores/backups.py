"""A whole shelf in one SQLite file, taken while it is served, and the way back."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from wealwoe.errors import StoreError, WealwoeError
from wealwoe.log.store import hash_at
from wealwoe_adapters.stores import disk
from wealwoe_adapters.stores.copying import copy_log
from wealwoe_adapters.stores.interface import FullStore, Shelf
from wealwoe_adapters.stores.sqlite import SqliteShelf


class Tally(NamedTuple):
    """The records copied for each table, and what went wrong for the others."""

    copied: dict[bytes, int]
    failures: dict[bytes, WealwoeError]


def back_up(shelf: Shelf, path: Path) -> Tally:
    """The file gets its name only once it is whole and on the disk."""
    if os.path.lexists(path):
        raise StoreError(f"{path} exists already. A backup replaces nothing: give it a new name.")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    tally = Tally({}, {})
    with TemporaryDirectory(prefix=f"{path.name}.unfinished-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with SqliteShelf(draft, readonly=False) as backup:
            for table_id in shelf.tables():
                try:
                    if store := shelf.store(table_id):
                        copy = backup.create(table_id)
                        tally.copied[table_id] = copy_log(store, copy, secrets=True)
                except WealwoeError as error:  # One table's fault must not cost the rest theirs.
                    tally.failures[table_id] = error
                if shelf.store(table_id) is None:  # Its GM deleted it meanwhile.
                    backup.delete(table_id)
                    tally.copied.pop(table_id, None)
                    tally.failures.pop(table_id, None)
            backup.stand_alone()
        draft.rename(path)
    disk.sync_folder(path.parent)
    return tally


def restore(backup: Shelf, shelf: Shelf, ids: list[bytes]) -> Tally:
    """A table that has all of its backup's records is left alone, as its tokens may be newer."""
    tally = Tally({}, {})
    for table_id in ids:
        try:
            saved, there = backup.store(table_id), shelf.store(table_id)
            if saved and not (there and _holds_all(there, saved)):
                there = there or shelf.create(table_id)
                tally.copied[table_id] = copy_log(saved, there, secrets=True)
        except WealwoeError as error:
            tally.failures[table_id] = error
    return tally


def _holds_all(store: FullStore, saved: FullStore) -> bool:
    """Its secrets count too: a log that was put back without them cannot be played on."""
    last, _, head = max(saved.read(), default=(0, b"", hash_at(saved, 0)))
    return hash_at(store, last) == head and bool(store.secret_names() or not saved.secret_names())
