"""A shelf in PostgreSQL, which several processes can serve at once.

An append succeeds only if the table's row still has the seq and hash that the writer saw, and its
NOTIFY wakes the other processes. After a lost connection it checks whether its last commit landed,
so a restart of the database doubles nothing. LISTEN and the session's settings need a direct
connection, or a pooler in session mode.
"""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

import psycopg
from psycopg.conninfo import conninfo_to_dict

from wealwoe.errors import StoreError
from wealwoe_adapters.stores.interface import FullStore, Watcher
from wealwoe_adapters.stores.sql import Session, SqlShelf, T, check_schema, create_schema

CONNECTIONS = 8
PATIENCE = 5.0  # seconds for which work is tried again while the database is out of reach

_CHANNEL = "wealwoe"
_PAUSE = 0.1
_LOSSES = 3  # lost connections that each earn a piece of work its patience anew
_SCHEMA_LOCK = int.from_bytes(b"wealwoe")
# So that a server which vanishes without a word is noticed. A URL's own settings come first.
_DEFAULTS = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
    "fallback_application_name": "wealwoe",
}
# Durable whatever the server's default, and no stalled process can hold a table's lock for long.
_SETTINGS = """
SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';
SET default_transaction_isolation = 'read committed';
SET idle_in_transaction_session_timeout = '10s';
SET lock_timeout = '15s'
"""

Connection = psycopg.Connection[Any]


class _Session:
    def __init__(self, connection: Connection, origin: str, in_doubt: bool) -> None:
        self.connection, self._origin, self.in_doubt = connection, origin, in_doubt

    def run(self, statement: str, *values: object) -> list[Any]:
        cursor = self.connection.execute(statement.replace("?", "%s"), values, binary=True)
        return cursor.fetchall() if cursor.description else []

    def changes(self, statement: str, *values: object) -> int:
        return self.connection.execute(statement.replace("?", "%s"), values, binary=True).rowcount

    def run_many(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        if len(rows) == 1:
            self.run(statement, *rows[0])
        else:
            self.connection.cursor().executemany(statement.replace("?", "%s"), rows)

    def announce(self, table_id: bytes) -> None:
        self.run("SELECT pg_notify(?, ?)", _CHANNEL, f"{self._origin} {table_id.hex()}")


class PostgresShelf(SqlShelf):
    def __init__(self, url: str, readonly: bool) -> None:
        self._settings: dict[str, Any] = _DEFAULTS | _settings_in(url)
        self._readonly, self._origin = readonly, secrets.token_hex(8)
        self._guard, self._closed = threading.Lock(), threading.Event()
        self._slots = threading.Semaphore(CONNECTIONS)
        self._in_use: WeakValueDictionary[bytes, FullStore] = WeakValueDictionary()
        self._watchers: list[Watcher] = []
        self._listener: threading.Thread | None = None
        try:
            self._idle = [self._connect()]  # A wrong address or password is said at once.
        except psycopg.Error as error:
            raise _failure(error) from None
        try:
            self.transact(self._prepare)
        except BaseException:
            self.close()
            raise

    def query(self, statement: str, *values: object) -> list[Any]:
        return self._patiently(lambda session: session.run(statement, *values))

    def transact(self, work: Callable[[Session], T]) -> T:
        def attempt(session: _Session) -> T:
            with session.connection.transaction():
                return work(session)

        return self._patiently(attempt)

    def watch(self, callback: Watcher) -> None:
        with self._guard:
            self._watchers.append(callback)
            if self._listener is not None or self._closed.is_set():
                return
            first = None
            with suppress(psycopg.Error):  # Listening starts before this returns, if it can.
                first = self._connect(listening=True)
            self._listener = threading.Thread(
                target=self._listen, args=(first,), name="wealwoe-listener", daemon=True
            )
            self._listener.start()

    def close(self) -> None:
        self._closed.set()
        self._drop_idle()
        if self._listener is not None and self._listener is not threading.current_thread():
            self._listener.join(PATIENCE)

    def _store(self, table_id: bytes) -> FullStore:
        with self._guard:
            return self._in_use.setdefault(table_id, super()._store(table_id))

    def _prepare(self, session: Session) -> None:
        session.run("SELECT pg_advisory_xact_lock(?)", _SCHEMA_LOCK)  # Servers start together.
        if session.run(
            "SELECT 1 FROM pg_tables"
            " WHERE tablename = 'wealwoe_schema' AND schemaname = ANY (current_schemas(false))"
        ):
            check_schema(session)
        elif self._readonly:
            raise StoreError("This database holds no wealwoe tables.")
        else:
            create_schema(session, "BYTEA")

    def _connect(self, listening: bool = False) -> Connection:
        connection = psycopg.connect(autocommit=True, **self._settings)
        try:
            connection.execute(f"LISTEN {_CHANNEL}" if listening else _SETTINGS)
            connection.read_only = self._readonly
        except BaseException:
            connection.close()
            raise
        return connection

    def _patiently(self, attempt: Callable[[_Session], T]) -> T:
        """Try again on a new connection when one is lost, as all are when the database restarts.

        A loss can take far longer than `PATIENCE` to show, so the time counts from then: only
        the next try can tell whether a commit landed.
        """
        deadline, losses = time.monotonic() + PATIENCE, 0
        while not self._closed.is_set():
            with self._slots:
                connection = None
                try:
                    connection = self._idle_connection() or self._connect()
                    return attempt(_Session(connection, self._origin, in_doubt=losses > 0))
                except psycopg.Error as error:
                    if connection and not connection.closed:
                        raise _failure(error) from None
                    losses += connection is not None
                    if connection and losses <= _LOSSES:
                        deadline = time.monotonic() + PATIENCE
                    elif time.monotonic() > deadline:
                        raise _failure(error) from None
                    self._drop_idle()
                finally:
                    if connection is not None:
                        self._put_back(connection)
            self._closed.wait(_PAUSE)
        raise StoreError("This store is closed.")

    def _idle_connection(self) -> Connection | None:
        with self._guard:
            return self._idle.pop() if self._idle else None

    def _put_back(self, connection: Connection) -> None:
        with self._guard:
            idle = connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
            if idle and not self._closed.is_set():
                self._idle.append(connection)
            else:
                connection.close()

    def _drop_idle(self) -> None:
        while connection := self._idle_connection():
            connection.close()

    def _listen(self, connection: Connection | None) -> None:
        while connection is not None or not self._closed.wait(_PAUSE):
            with suppress(psycopg.Error):
                missed = connection is None
                with connection or self._connect(listening=True) as listening:
                    if missed:  # Whatever was announced while nobody listened is gone.
                        with self._guard:
                            in_use = list(self._in_use)
                        for table_id in in_use:
                            self._wake(table_id)
                    self._relay(listening)
            connection = None

    def _relay(self, connection: Connection) -> None:
        while not self._closed.is_set():
            for notice in connection.notifies(timeout=_PAUSE):
                origin, _, table = notice.payload.partition(" ")
                if origin != self._origin and table:
                    with suppress(ValueError):  # Anyone may send anything on a channel.
                        self._wake(bytes.fromhex(table))

    def _wake(self, table_id: bytes) -> None:
        for callback in list(self._watchers):
            try:
                callback(table_id)
            except Exception:  # One watcher's fault must not silence every table.
                logging.getLogger("wealwoe").exception("A watcher of the store failed.")


def _settings_in(url: str) -> dict[str, Any]:
    """A password with a bare @ or / spills into other parts, which an error would then quote."""
    with suppress(psycopg.Error, UnicodeError):
        found = conninfo_to_dict(url)
        host, port, name = (str(found.get(part, "")) for part in ("host", "port", "dbname"))
        if "@" not in host[1:] + name and not port.strip("0123456789,"):
            return found
    raise StoreError(
        "That PostgreSQL URL cannot be read. Its form is "
        "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with odd characters %-encoded."
    )


def _failure(error: psycopg.Error) -> StoreError:
    # Later lines of the message may quote a row, and so a secret.
    cause = " ".join(str(error).partition("\n")[0].split()).removesuffix(".")
    return StoreError(f"Cannot use the PostgreSQL database: {cause}.")
