"""A shelf in one SQLite file, which needs no set-up.

It has one writing connection, in one process: with several, SQLite up to 3.51.2 has a reported
bug that can corrupt a database in WAL mode. Other processes may read.
"""

import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wealwoe.errors import StoreError
from wealwoe_adapters.stores import disk
from wealwoe_adapters.stores.interface import SERVED_ELSEWHERE
from wealwoe_adapters.stores.sql import Session, SqlShelf, T, check_schema, create_schema

_OLDEST = (3, 35)  # for RETURNING
_SETTINGS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",
    "foreign_keys=ON",
    "secure_delete=ON",
)


class _Session:
    in_doubt = False

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def run(self, statement: str, *values: object) -> list[Any]:
        return self.connection.execute(statement, values).fetchall()

    def changes(self, statement: str, *values: object) -> int:
        return self.connection.execute(statement, values).rowcount

    def run_many(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        self.connection.executemany(statement, rows)

    def announce(self, table_id: bytes) -> None:
        """There is no other writer to wake."""


class SqliteShelf(SqlShelf):
    def __init__(self, path: Path, readonly: bool) -> None:
        if sqlite3.sqlite_version_info < _OLDEST:
            raise StoreError(f"This needs SQLite 3.35 or later, not {sqlite3.sqlite_version}.")
        self._path, self._readonly = path, readonly
        self._real = Path(os.path.realpath(path))
        self._guard = threading.RLock()
        with ExitStack() as held, self._using():
            self._open(self._real, held)
            self._held = held.pop_all()

    def query(self, statement: str, *values: object) -> list[Any]:
        with self._using():
            return self._session.run(statement, *values)

    def transact(self, work: Callable[[Session], T]) -> T:
        with self._using():
            # A deferred transaction would fail at once, rather than wait, if the file were busy.
            self._session.run("BEGIN IMMEDIATE")
            try:
                done = work(self._session)
                self._session.run("COMMIT")
            except BaseException:
                self._session.connection.rollback()
                raise
            return done

    def delete(self, table_id: bytes) -> bool:
        found = super().delete(table_id)
        with suppress(StoreError):  # Old pages, secrets and all, would linger in the -wal file.
            self.query("PRAGMA wal_checkpoint(TRUNCATE)")
        return found

    def check(self) -> None:
        super().check()
        with self._using():
            self._real.stat()  # SQLite goes on writing to a file that was deleted.
            disk.require_room(self._real.parent)

    def stand_alone(self) -> None:
        """Leave everything in the one file, which can then be read where nothing can be written."""
        self.query("PRAGMA journal_mode=DELETE")

    def close(self) -> None:
        with self._guard:
            self._held.close()

    def _open(self, real: Path, held: ExitStack) -> None:
        if not real.is_file() and (self._readonly or real.exists()):
            raise StoreError(f"{self._path} is not a database file.")
        if self._readonly:
            self._open_to_read(real, held)
            return
        real.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        disk.create_private(real)  # SQLite gives its side files the same permissions.
        connection = self._connect(real, "mode=rw", held)
        busy = SERVED_ELSEWHERE.format(self._path)
        held.enter_context(disk.open_locked(disk.beside(real, ".lock"), busy, disk.OWNER_ONLY))
        held.callback(connection.close)  # before the lock is let go
        for setting in _SETTINGS:
            self.query(f"PRAGMA {setting}")
        if self._is_new():
            self.transact(lambda session: create_schema(session, "BLOB", " WITHOUT ROWID"))

    def _open_to_read(self, real: Path, held: ExitStack) -> None:
        """Even a reader makes side files, unless a writer has. A backup's folder may forbid it."""
        wal = disk.beside(real, "-wal")
        if os.access(real.parent, os.W_OK) or (wal.exists() and disk.beside(real, "-shm").exists()):
            self._connect(real, "mode=ro", held)
        elif not wal.exists():
            self._connect(real, "immutable=1", held)
        else:
            folder = Path(held.enter_context(TemporaryDirectory(prefix="wealwoe-")))
            for file in (real, wal):
                shutil.copyfile(file, folder / file.name)
            self._connect(folder / real.name, "mode=ro", held)

    def _connect(self, real: Path, how: str, held: ExitStack) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{real.as_uri()}?{how}", uri=True, isolation_level=None, check_same_thread=False
        )
        held.callback(connection.close)
        self._session = _Session(connection)
        self._is_new()  # A foreign file is refused before anything is put in it or beside it.
        return connection

    def _is_new(self) -> bool:
        names = {name for (name,) in self.query("SELECT name FROM sqlite_master")}
        if "wealwoe_schema" in names:
            check_schema(self._session)
        elif names or self._readonly:
            raise StoreError(f"{self._path} is not a wealwoe database. Name a file of its own.")
        return not names

    @contextmanager
    def _using(self) -> Iterator[None]:
        with self._guard:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                if failure := disk.failed_write(self._path, error):
                    raise failure from error
                cause = disk.cause(error).removesuffix(".")
                raise StoreError(f"Cannot use the database {self._path}: {cause}.") from error
            except UnicodeDecodeError as error:  # from SQLite's own message, quoting the damage
                raise StoreError(f"The database {self._path} is damaged.") from error
