"""What SQLite and PostgreSQL share: the schema, and a store written in their common SQL."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

from wealwoe import limits
from wealwoe.errors import DamagedLog, StoreError
from wealwoe.log.records import GENESIS, Entry, Record
from wealwoe_adapters.stores.interface import (
    FullStore,
    Shelf,
    gone,
    require_chain,
    require_table_id,
    stale,
    taken,
)

T = TypeVar("T")

SCHEMA_VERSION = 1
_PAGE = 1000
_SCHEMA = (
    "wealwoe_schema (version INTEGER NOT NULL)",
    "wealwoe_tables (id {bytes} PRIMARY KEY, seq BIGINT NOT NULL, head {bytes} NOT NULL){keyed}",
    """wealwoe_records (
        table_id {bytes} NOT NULL REFERENCES wealwoe_tables ON DELETE CASCADE,
        seq BIGINT NOT NULL, body {bytes} NOT NULL, hash {bytes} NOT NULL,
        PRIMARY KEY (table_id, seq)){keyed}""",
    """wealwoe_secrets (
        table_id {bytes} NOT NULL REFERENCES wealwoe_tables ON DELETE CASCADE,
        name {bytes} NOT NULL, value {bytes} NOT NULL, PRIMARY KEY (table_id, name)){keyed}""",
    """wealwoe_snapshots (
        table_id {bytes} NOT NULL REFERENCES wealwoe_tables ON DELETE CASCADE,
        slot BIGINT NOT NULL, data {bytes} NOT NULL, PRIMARY KEY (table_id, slot))""",
)
# The count comes last, from the same moment, to tell a log's end from rows that were lost.
_READ = """
SELECT * FROM (
    SELECT 0, seq, body, hash FROM wealwoe_records
    WHERE table_id = ? AND seq > ? ORDER BY seq LIMIT ?
) AS page
UNION ALL SELECT 1, seq, NULL, NULL FROM wealwoe_tables WHERE id = ?
ORDER BY 1, 2
"""


class Session(Protocol):
    """A connection, inside a transaction when it writes. Statements mark values with `?`."""

    in_doubt: bool
    """Whether this is a second try at work whose first try may have been committed."""

    def run(self, statement: str, *values: object) -> list[Any]: ...

    def changes(self, statement: str, *values: object) -> int:
        """How many rows it changed. RETURNING would cost SQLite a temporary table."""

    def run_many(self, statement: str, rows: Sequence[Sequence[object]]) -> None: ...

    def announce(self, table_id: bytes) -> None:
        """Wake other processes when this transaction commits."""


def create_schema(session: Session, bytes_type: str, keyed: str = "") -> None:
    for table in _SCHEMA:
        session.run("CREATE TABLE " + table.format(bytes=bytes_type, keyed=keyed))
    session.run("INSERT INTO wealwoe_schema VALUES (?)", SCHEMA_VERSION)


def check_schema(session: Session) -> None:
    ((version,),) = session.run("SELECT max(version) FROM wealwoe_schema")
    if type(version) is not int or version < 1:
        raise StoreError("This database is damaged: its table wealwoe_schema names no version.")
    if version > SCHEMA_VERSION:
        raise StoreError(
            f"This database has schema version {version}: "
            "a newer version of wealwoe is needed to use it."
        )


def _keys(rows: list[Any]) -> list[bytes]:
    if any(type(key) is not bytes for (key,) in rows):
        raise StoreError("This database is damaged: a row has a key of the wrong type.")
    return [key for (key,) in rows]


def _bytes_in(rows: list[Any]) -> bytes | None:
    return rows[0][0] if rows and type(rows[0][0]) is bytes else None


class SqlShelf(Shelf):
    @abstractmethod
    def query(self, statement: str, *values: object) -> list[Any]: ...

    @abstractmethod
    def transact(self, work: Callable[[Session], T]) -> T:
        """Run `work` in one transaction, which is durable on return and undone if it raises."""

    def create(self, table_id: bytes) -> FullStore:
        require_table_id(table_id)

        def work(session: Session) -> None:
            insert = (
                "INSERT INTO wealwoe_tables VALUES (?, 0, ?) ON CONFLICT DO NOTHING RETURNING 1"
            )
            if not session.run(insert, table_id, GENESIS) and not session.in_doubt:
                raise taken(table_id)

        self.transact(work)
        return self._store(table_id)

    def store(self, table_id: bytes) -> FullStore | None:
        found = self.query("SELECT 1 FROM wealwoe_tables WHERE id = ?", table_id)
        return self._store(table_id) if found else None

    def tables(self) -> list[bytes]:
        return _keys(self.query("SELECT id FROM wealwoe_tables ORDER BY id"))

    def delete(self, table_id: bytes) -> bool:
        def work(session: Session) -> bool:
            found = session.run("DELETE FROM wealwoe_tables WHERE id = ? RETURNING 1", table_id)
            session.announce(table_id)
            return bool(found) or session.in_doubt

        return self.transact(work)

    def check(self) -> None:
        # It changes no row, yet a database that takes no writes refuses it.
        nothing = "UPDATE wealwoe_schema SET version = version WHERE version < 0"
        self.transact(lambda session: session.run(nothing))

    def _store(self, table_id: bytes) -> FullStore:
        return SqlStore(self, table_id)


class SqlStore:
    """A table's row in `wealwoe_tables` holds its head, and is the lock that orders its writers."""

    def __init__(self, shelf: SqlShelf, table_id: bytes) -> None:
        self._shelf, self._id = shelf, table_id

    def append(self, record: Record) -> None:
        self.extend((record,))

    def extend(self, records: Sequence[Record]) -> None:
        if not records:
            return
        first, last = records[0], records[-1]
        require_chain(records[1:], first.seq, first.hash)

        def work(session: Session) -> None:
            if session.changes(
                "UPDATE wealwoe_tables SET seq = ?, head = ? WHERE id = ? AND seq = ? AND head = ?",
                *(last.seq, last.hash, self._id, first.seq - 1, first.previous),
            ):
                rows = [(self._id, record.seq, record.body, record.hash) for record in records]
                session.run_many("INSERT INTO wealwoe_records VALUES (?, ?, ?, ?)", rows)
                session.announce(self._id)
            elif not (session.in_doubt and self._holds(session, last)):
                raise stale(first)

        self._shelf.transact(work)

    def read(self, after: int = 0, limit: int | None = None) -> Iterator[Entry]:
        """In pages, so that a slow reader holds no connection and little memory."""
        left = limits.WHOLE_NUMBER if limit is None else limit
        while left > 0 and after <= limits.WHOLE_NUMBER:
            size = min(left, _PAGE)
            rows = self._shelf.query(_READ, self._id, after, size, self._id)
            if not rows or not rows[-1][0]:
                raise gone(self._id)
            *page, (_, count, _, _) = rows
            for _, seq, body, hashed in page:
                if type(seq) is not int or type(body) is not bytes or type(hashed) is not bytes:
                    raise DamagedLog(after + 1, "its row holds values of the wrong type")
                yield seq, body, hashed
                after = seq
            if len(page) < size:
                if type(count) is int and after < count:
                    raise DamagedLog(after + 1, "it is missing from the database")
                return
            left -= size

    def get_secret(self, name: bytes) -> bytes | None:
        return self._secret(self._shelf.query, name)

    def secret_names(self) -> list[bytes]:
        select = "SELECT name FROM wealwoe_secrets WHERE table_id = ? ORDER BY name"
        return _keys(self._shelf.query(select, self._id))

    def put_secret(self, name: bytes, value: bytes) -> None:
        def work(session: Session) -> None:
            self._lock(session)
            self._put_secret(session, name, value)

        self._shelf.transact(work)

    def swap_secret(self, name: bytes, old: bytes | None, new: bytes) -> bool:
        def work(session: Session) -> bool:
            self._lock(session)
            if (held := self._secret(session.run, name)) != old:
                return session.in_doubt and held == new
            self._put_secret(session, name, new)
            return True

        return self._shelf.transact(work)

    def put_snapshot(self, slot: int, data: bytes) -> None:
        upsert = (
            "INSERT INTO wealwoe_snapshots VALUES (?, ?, ?)"
            " ON CONFLICT (table_id, slot) DO UPDATE SET data = excluded.data"
        )
        self._shelf.transact(lambda session: session.run(upsert, self._id, slot, data))

    def get_snapshot(self, slot: int) -> bytes | None:
        select = "SELECT data FROM wealwoe_snapshots WHERE table_id = ? AND slot = ?"
        return _bytes_in(self._shelf.query(select, self._id, slot))

    def _lock(self, session: Session) -> None:
        lock = "UPDATE wealwoe_tables SET seq = seq WHERE id = ? RETURNING 1"
        if not session.run(lock, self._id):
            raise gone(self._id)

    def _put_secret(self, session: Session, name: bytes, value: bytes) -> None:
        session.run(
            "INSERT INTO wealwoe_secrets VALUES (?, ?, ?)"
            " ON CONFLICT (table_id, name) DO UPDATE SET value = excluded.value",
            *(self._id, name, value),
        )
        session.announce(self._id)

    def _secret(self, run: Callable[..., list[Any]], name: bytes) -> bytes | None:
        select = "SELECT value FROM wealwoe_secrets WHERE table_id = ? AND name = ?"
        return _bytes_in(run(select, self._id, name))

    def _holds(self, session: Session, record: Record) -> bool:
        select = "SELECT hash FROM wealwoe_records WHERE table_id = ? AND seq = ?"
        return session.run(select, self._id, record.seq) == [(record.hash,)]
