"""The ways in: a table by its log's path, and a shelf by its URL."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wealwoe.log.store import hash_at
from wealwoe.state import State, seals_of
from wealwoe_adapters.extras import require
from wealwoe_adapters.stores import disk
from wealwoe_adapters.stores.file import FileStore
from wealwoe_adapters.stores.interface import Shelf
from wealwoe_adapters.stores.places import place_of
from wealwoe_adapters.stores.snapshots import resume_table

if TYPE_CHECKING:
    from wealwoe.table import Table


@contextmanager
def open_table(
    path: str | os.PathLike[str], *, seed: int | str | None = None, **setup: Any
) -> Iterator["Table"]:
    """The game in a log file, new or resumed. `setup` are `Table`'s other arguments."""
    from wealwoe_adapters.receipts import has_key, host_key

    with FileStore(path) as store:
        own_key = "key" in setup
        if not own_key and hash_at(store, 1) is None:
            setup["key"] = host_key(store)
        table = resume_table(store, seed=seed, **setup)
        _tell_of_lost_secrets(store, table.state, can_sign=own_key or has_key(store))
        yield table


def _tell_of_lost_secrets(store: FileStore, state: State, *, can_sign: bool) -> None:
    """Said before play goes on, since a `reveal` would record them as lost."""
    from wealwoe.play.revealing import with_secrets

    seals = [pending.commitment for pending in state.throws]
    seals += [seal for roll in with_secrets(state) for seal in seals_of(roll) if seal]
    seals += [sheet.seal for sheet in state.cast if sheet.seal]
    lost = any(store.get_secret(seal) is None for seal in seals)
    if lost or (state.key and not can_sign):
        also = "to reveal what is hidden, " * lost
        disk.tell(
            f"This log's secrets are not in {store.path.name}.secrets. They are needed {also}"
            "to sign receipts and to keep to a seed. If the log was moved or copied, close the "
            "game and put that file beside it."
        )


def open_shelf(url: str, *, readonly: bool = False) -> Shelf:
    """The tables at `memory:`, `file:FOLDER`, `sqlite:PATH` or `postgresql://…`.

    A `readonly` shelf must exist already, and can be opened while a server is using it.

    SQLAlchemy's `sqlite:///games.db`, `sqlite:////srv/games.db` and `sqlite::memory:` work too;
    after three slashes a path is absolute if that file exists, or if its first folder is in the
    root. A SQLite file that holds another program's tables is refused. PostgreSQL's URL takes
    libpq's parameters, and its password may come from PGPASSWORD or ~/.pgpass. The schema is
    created on first use.
    """
    kind, where = place_of(url)
    match kind:
        case "memory":
            from wealwoe_adapters.stores.memory import MemoryShelf

            return MemoryShelf()
        case "file":
            from wealwoe_adapters.stores.folder import FolderShelf

            return FolderShelf(Path(where), readonly)
        case "sqlite":
            from wealwoe_adapters.stores.sqlite import SqliteShelf

            return SqliteShelf(Path(where), readonly)
        case "postgresql":
            require("psycopg", extra="postgres")
            from wealwoe_adapters.stores.postgres import PostgresShelf

            return PostgresShelf(where, readonly)
