"""A log file's secrets: a small SQLite database beside it, which only its owner can read."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wealwoe.errors import StoreError
from wealwoe_adapters.stores import disk

if TYPE_CHECKING:
    import sqlite3

_VERSION = 1
_DAMAGE = ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR")
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE secrets (name BLOB PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE log (first_hash BLOB);
INSERT INTO log VALUES (NULL);
PRAGMA user_version = {_VERSION};
COMMIT;
"""


class SecretsFile:
    """It is made with the first secret, and names its log by the hash of the first record."""

    def __init__(self, log: Path, readonly: bool) -> None:
        self._path = disk.beside(log, ".secrets")
        self._readonly, self._bound = readonly, False
        self._connection: sqlite3.Connection | None = None

    def get(self, name: bytes) -> bytes | None:
        rows = self._run("SELECT value FROM secrets WHERE name = ?", name)
        return rows[0][0] if rows and type(rows[0][0]) is bytes else None

    def names(self) -> list[bytes]:
        return [name for (name,) in self._run("SELECT name FROM secrets ORDER BY name")]

    def put(self, name: bytes, value: bytes, first_hash: bytes | None) -> None:
        if self._connection is None:
            disk.create_private(self._path)
        if first_hash is not None and not self._bound:
            self.bind(first_hash)
        self._run("INSERT OR REPLACE INTO secrets VALUES (?, ?)", name, value)

    def bind(self, first_hash: bytes) -> None:
        self._run("UPDATE log SET first_hash = ? WHERE first_hash IS NOT ?", first_hash, first_hash)
        self._bound = self._connection is not None

    def belongs_to(self, first_hash: bytes | None) -> bool:
        rows = self._run("SELECT first_hash FROM log")
        return not rows or first_hash is None or rows[0][0] == first_hash

    def set_aside(self) -> None:
        """Another log's secrets are neither inherited nor destroyed: it may only have moved."""
        self.close()
        if self._path.exists():
            kept = disk.unused_name(self._path, ".old")
            if (journal := disk.beside(self._path, "-journal")).exists():
                journal.rename(disk.beside(kept, "-journal"))
            self._path.rename(kept)
            disk.sync_folder(kept.parent)
            disk.tell(f"{self._path} held another log's secrets. They are now in {kept.name}.")

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _run(self, statement: str, *values: bytes) -> list[Any]:
        if self._connection is None and not self._is_there():
            return []
        import sqlite3

        try:
            if self._connection is None:
                if not self._readonly:
                    disk.make_private(self._path)
                self._connection = sqlite3.connect(
                    self._path, isolation_level=None, check_same_thread=False
                )
                self._prepare(self._connection)
            return self._connection.execute(statement, values).fetchall()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            self.close()
            if failure := disk.failed_write(self._path, error):
                raise failure from error
            # SQLite's message may quote the damage, and then cannot even be decoded.
            cause = str(error) if isinstance(error, sqlite3.Error) else "the file is damaged"
            if self._path.exists() and not os.access(self._path, os.R_OK):
                cause = "only its owner, the host, can read it"
            damaged = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT") in _DAMAGE
            advice = " Restore that file, or move it away to play on without them." * damaged
            raise StoreError(f"Cannot use the secrets in {self._path}: {cause}.{advice}") from error

    def _is_there(self) -> bool:
        """An empty file is one that a writer has only just made. Only a writer fills it."""
        return self._path.exists() and not (self._readonly and self._path.stat().st_size == 0)

    def _prepare(self, connection: "sqlite3.Connection") -> None:
        # EXTRA also syncs the folder once the journal is deleted, which is the moment of commit.
        connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;")
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > _VERSION:
            self.close()
            raise StoreError(f"A newer version of wealwoe is needed to read {self._path}.")
        if not self._readonly and not connection.execute("SELECT 1 FROM sqlite_master").fetchall():
            connection.executescript(_SCHEMA)
