"""All the tables of one process: which are in memory, and the threads and workers they share."""

import asyncio
import secrets
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import TypeVar

from wealwoe.commands import Start
from wealwoe.errors import StoreError
from wealwoe.table import Table
from wealwoe_adapters.receipts import host_key
from wealwoe_adapters.server.limits import Allowances, Limits, Sizes
from wealwoe_adapters.server.metrics import Metrics
from wealwoe_adapters.server.replies import Denied, log, unauthorized
from wealwoe_adapters.server.room import Room
from wealwoe_adapters.server.sharing import Asker, FairThreads
from wealwoe_adapters.server.tokens import Holder, Tokens, hash_of, new_token
from wealwoe_adapters.server.workers import Workers
from wealwoe_adapters.stores import FullStore, Shelf

T = TypeVar("T")

_TURN_THREADS = 16
_READING_THREADS = 4
_ACCESS_THREADS = 4


class Rooms:
    """It belongs to the event loop that it is made in."""

    def __init__(self, shelf: Shelf, limits: Limits, *, shared: bool) -> None:
        self.limits, self.loop = limits, asyncio.get_running_loop()
        self.sockets = 0
        self.workers = Workers(limits.workers, limits.question_seconds)
        self.requests = Allowances(limits.requests_per_second, limits.burst, "requests")
        self.sizes = Sizes(limits)
        per_minute = limits.new_tables_per_minute
        self.new_tables = Allowances(per_minute / 60, per_minute, "new tables")
        self.scrapes = Allowances(1, 60, "requests for metrics")
        self.shelf, self._shared = shelf, shared
        self._rooms: OrderedDict[bytes, Room] = OrderedDict()
        # Apart, so that neither long reads nor a flood of bad tokens can keep a command waiting.
        self._turns = ThreadPoolExecutor(_TURN_THREADS, "wealwoe-turn")
        self._reading = FairThreads(_READING_THREADS, "wealwoe-read")
        self._access = ThreadPoolExecutor(_ACCESS_THREADS, "wealwoe-access")
        self._polling = asyncio.create_task(self._poll())
        self._checking: asyncio.Future[None] | None = None
        self.metrics = Metrics()
        self.metrics.gauge("sockets", "Open WebSockets.", lambda: self.sockets)
        self.metrics.gauge("tables_in_memory", "Tables that are loaded.", lambda: len(self._rooms))
        self.metrics.gauge(
            "questions",
            "Questions that a worker has, or that wait for one.",
            lambda: sum(room.questions.total() for room in self._rooms.values()),
        )

    async def create(self, start: Start) -> tuple[bytes, str]:
        """A new table's id, and its GM's token."""
        return await self.loop.run_in_executor(self._access, self._create, start)

    @asynccontextmanager
    async def visit(self, table: str, token: str | None) -> AsyncIterator[tuple[Room, Holder]]:
        """A table's room, held in memory, and who the token's holder is there.

        The token is checked first, so a stranger cannot make the server load a table.
        """
        table_id = parse_table_id(table)
        if table_id is None or not token:
            raise unauthorized()
        store, holder = await self._admit(table_id, hash_of(token))
        with self.hold(table_id, store) as room:
            yield room, holder

    @contextmanager
    def hold(self, table_id: bytes, store: FullStore) -> Iterator[Room]:
        """As `visit`, for a front end in this process, which knows its own people."""
        room = self._room(table_id, store)
        room.visitors += 1
        try:
            yield room
        finally:
            room.visitors -= 1
            if room.deleted and self._rooms.get(table_id) is room:
                del self._rooms[table_id]

    async def read(self, room: Room, holder: Holder, job: Callable[[], T]) -> T:
        """Run a read of the log, which needs no turn at its table."""
        return await self._reading.run(Asker(room, holder.id), job)

    async def check_store(self) -> None:
        """Anyone may ask, so those who ask together share one check."""
        if self._checking is None or self._checking.done():
            self._checking = self.loop.run_in_executor(self._access, self.shelf.check)
        try:
            await asyncio.shield(self._checking)
        except StoreError as error:
            log.warning("The store is not ready: %s", error)
            raise Denied(
                "unavailable", "The server cannot use its store. Its output says why."
            ) from None

    def delete(self, table: str, room: Room) -> None:
        """For a turn in that room to call, whose end then tells the room's clients."""
        self.shelf.delete(bytes.fromhex(table))
        room.read_tokens()

    def written_elsewhere(self, table_id: bytes) -> None:
        """The shelf's wake-up, from any thread."""
        with suppress(RuntimeError):  # the loop has closed
            self.loop.call_soon_threadsafe(self._look_again, table_id)

    async def close(self) -> None:
        self._polling.cancel()
        rooms, self._rooms = self._rooms, OrderedDict()
        await asyncio.gather(*(room.close() for room in rooms.values()))
        await asyncio.to_thread(self.release)

    def release(self) -> None:
        """End the threads and the workers."""
        self.workers.close()
        self._reading.close()
        for threads in (self._turns, self._access):
            threads.shutdown(cancel_futures=True)

    def _create(self, start: Start) -> tuple[bytes, str]:
        Table().send(start)  # a trial in memory, so that a refusal leaves nothing on the shelf
        table_id, token = secrets.token_bytes(16), new_token()
        store = self.shelf.create(table_id)
        try:
            Table(store, table_id=table_id, key=host_key(store)).send(start)
            Tokens(store).add(start.by, hash_of(token))
        except StoreError:
            with suppress(StoreError):  # With no token, nobody could ever use or delete it.
                self.shelf.delete(table_id)
            raise
        return table_id, token

    async def _admit(self, table_id: bytes, token_hash: str) -> tuple[FullStore, Holder]:
        room = self._rooms.get(table_id)
        if room and (holder := room.known_holder(token_hash)):
            return room.store, holder

        def look_up() -> tuple[FullStore, Holder]:
            store = room.store if room else self.shelf.store(table_id)
            if store is None:
                raise unauthorized()
            return store, Tokens(store).holder(token_hash)

        return await self.loop.run_in_executor(self._access, look_up)

    def _room(self, table_id: bytes, store: FullStore) -> Room:
        room = self._rooms.get(table_id)
        if room and room.broken:
            self._rooms.pop(table_id).stop()
        if table_id not in self._rooms:
            self._make_space()
            self._rooms[table_id] = Room(store, self._turns, self.limits, self._shared)
        self._rooms.move_to_end(table_id)
        return self._rooms[table_id]

    def _make_space(self) -> None:
        if len(self._rooms) < self.limits.tables_in_memory:
            return
        idle = next((table for table, room in self._rooms.items() if not room.visitors), None)
        if idle is None:
            raise Denied("unavailable", "This server has as many tables in play as it allows.", 10)
        self._rooms.pop(idle).stop()

    def _look_again(self, table_id: bytes) -> None:
        if (room := self._rooms.get(table_id)) and room.followers:
            room.look_again()

    async def _poll(self) -> None:
        """A safety net for lost wake-ups, spread out so that the tables never all read at once."""
        while True:
            followed = [table for table, room in self._rooms.items() if room.followers]
            for table in followed or [b""]:
                await asyncio.sleep(self.limits.poll_seconds / max(1, len(followed)))
                self._look_again(table)
                if room := self._rooms.get(table):
                    room.history.forget_if_unused()


def parse_table_id(text: str) -> bytes | None:
    try:
        table_id = bytes.fromhex(text)
    except ValueError:
        return None
    return table_id if len(text) == 32 and len(table_id) == 16 else None
