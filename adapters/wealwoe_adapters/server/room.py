"""One table in memory: the turns that requests take at it, and the clients that follow it.

A turn runs in a thread, since stores block, and only a turn touches the `Table`. What it
changed comes back as `News`, which the event loop publishes. Clients then take what they lack,
each at its own pace: nothing is queued for a client, and nothing waits for one.
"""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Coroutine
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from wealwoe.commands import Abandon
from wealwoe.errors import Refused, StaleLog
from wealwoe.state import State
from wealwoe.table import Table
from wealwoe.views import to_text
from wealwoe_adapters.receipts import make_receipt
from wealwoe_adapters.server import bodies
from wealwoe_adapters.server.feed import Scene
from wealwoe_adapters.server.history import History
from wealwoe_adapters.server.limits import Limits
from wealwoe_adapters.server.presence import Presence
from wealwoe_adapters.server.replies import EXPECTED, log, unauthorized
from wealwoe_adapters.server.served import Served
from wealwoe_adapters.server.tokens import Holder, Tokens
from wealwoe_adapters.stores import FullStore, resume_table

T = TypeVar("T")

_RETRY_SECONDS = 1.0
_RECENT = 16  # records whose messages are kept; a client further behind reads the store


class Follower:
    """A live client. `wake` is set whenever there may be something new for it."""

    def __init__(self, holder: Holder) -> None:
        self.holder = holder
        self.wake = asyncio.Event()
        self.revoked = False


class News(NamedTuple):
    state: State
    records: list[str]
    scene: Scene | None


class Room:
    dispatcher: Served  # there from the first turn on, and for turns only

    def __init__(self, store: FullStore, threads: Executor, limits: Limits, shared: bool) -> None:
        self.store, self.tokens, self.history = store, Tokens(store), History(store)
        self.followers: set[Follower] = set()
        self.visitors = 0  # requests and sockets that hold this room in memory
        self.state = State()
        self.scene: Scene | None = None
        self.presence = ""
        self.questions: Counter[str] = Counter()  # those for the workers, by token
        self.broken = self.deleted = False
        self._threads, self._limits = threads, limits
        self._table: Table | None = None
        self._lock = asyncio.Lock()
        self._recent: deque[str] = deque(maxlen=_RECENT)
        self._signing = asyncio.Lock()
        self._receipt = (-1, "")  # with the record that it pins
        self._shared = Presence(store, limits.poll_seconds) if shared else None
        self._here: frozenset[str] = frozenset()
        self._elsewhere: frozenset[str] = frozenset()
        self._stale = False
        self._tasks: set[asyncio.Task[None]] = set()
        self._deadlines: dict[int, asyncio.Task[None]] = {}

    async def take_turn(
        self, job: Callable[[Table], T], token_hash: str | None = None, *, appends: bool = False
    ) -> T:
        """Run a job on the up-to-date table, once the token, if one is given, is found good.

        Where no other process writes, a job that `appends` is spared reading the store first:
        the append itself fails if the store has changed.
        """
        await self._lock.acquire()
        present = list(self.followers)  # a later one's token may be newer than this turn's reading
        seats = {follower.holder.seat for follower in present}
        loop = asyncio.get_running_loop()
        known = appends and not self._shared and token_hash in self.tokens.last_read
        ended = loop.create_future()
        work = self._threads.submit(self._work, job, token_hash, seats, known)
        # The thread goes on even if this request is dropped, so the turn ends with the thread.
        # A callback that held `work` would make a cycle, and keep each turn's state and scene.
        end = partial(self._end_turn, present, ended)
        work.add_done_callback(lambda done: loop.call_soon_threadsafe(end, done))
        await ended
        outcome = work.result()[0]
        try:
            if isinstance(outcome, Exception):
                raise outcome
            return outcome
        finally:
            del outcome, work  # A raised error holds this frame, which would be another cycle.

    def known_holder(self, token_hash: str) -> Holder | None:
        """Without reading the store, where no other process writes and the table is polled."""
        sure = self.followers and self.scene and not self._shared and not self.broken
        return self.tokens.last_read.get(token_hash) if sure else None

    async def receipt(self, holder: Holder) -> str:
        """A table's pages all ask at the same moment, and one signature does for them all."""

        def job(table: Table) -> tuple[int, str]:
            if self._receipt[0] == table.state.seq:
                return self._receipt
            return table.state.seq, make_receipt(self.store, table.state, table.head)

        async with self._signing:
            if self._receipt[0] != self.state.seq or not self.known_holder(holder.hash):
                self._receipt = await self.take_turn(job, holder.hash)
            return self._receipt[1]

    def recent(self, seq: int) -> str | None:
        """A record's message, if it is among the latest."""
        back = self.state.seq - seq
        return self._recent[-1 - back] if back < len(self._recent) else None

    def follow(self, follower: Follower) -> None:
        self.followers.add(follower)
        self._seats_changed()

    def unfollow(self, follower: Follower) -> None:
        self.followers.discard(follower)
        self._seats_changed()

    def look_again(self) -> None:
        """Soon catch up with what other processes have written."""
        if not self._stale:
            self._stale = True
            self._start(self._catch_up())

    def read_tokens(self) -> dict[str, Holder]:
        """For turns only. The GM's last token cannot be revoked, so a table with none is gone."""
        holders = self.tokens.holders()
        if not holders:
            self.broken = self.deleted = True
        return holders

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def close(self) -> None:
        self.stop()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        async with self._lock:
            if self._shared and self.presence:
                with suppress(*EXPECTED):
                    await asyncio.to_thread(self._shared.exchange, frozenset())

    def _work(
        self, job: Callable[[Table], T], token_hash: str | None, seats: set[str | None], known: bool
    ) -> tuple[T | Exception, News | None]:
        table = self._table
        if table is None or not known:
            holders = self.read_tokens()
            if self.deleted or (token_hash is not None and token_hash not in holders):
                return unauthorized(), None
            table = self._fresh_table()
            self.tokens.drop_departed(table.state)
            if token_hash is not None and token_hash not in self.tokens.last_read:
                return unauthorized(), None
        outcome: T | Exception
        try:
            outcome = job(table)
            self.tokens.drop_departed(table.state)
        except StaleLog as error:
            self.broken = True  # the store is behind this table: a backup was restored under it
            return error, None
        except EXPECTED as error:
            outcome = error.with_traceback(None)
        return outcome, None if self.deleted else self._news(table, seats)

    def _fresh_table(self) -> Table:
        if self._table is None:
            self._table = resume_table(self.store)
            self.dispatcher = Served(self._table, self.history, self.tokens)
        else:
            self._table.refresh()
        return self._table

    def _news(self, table: Table, seats: set[str | None]) -> News:
        state, scene = self.state, self.scene
        new = table.state.seq - state.seq
        if new or not scene or not all(map(scene.shows, seats)):
            scene = Scene(table, seats) if seats else None
        texts = self.dispatcher.take_texts(min(new, _RECENT) if seats else 0)
        return News(table.state, texts, scene)

    def _end_turn(
        self,
        present: list[Follower],
        ended: asyncio.Future[None],
        work: Future[tuple[Any, News | None]],
    ) -> None:
        self._lock.release()
        try:
            if not (work.cancelled() or work.exception()):
                self._tell(present, work.result()[1])
        finally:
            if work.cancelled():
                ended.cancel()
            elif not ended.done():
                ended.set_result(None)  # last, so that no client's state waits for the reply

    def _tell(self, present: list[Follower], news: News | None) -> None:
        for follower in present:
            follower.revoked = follower.holder.hash not in self.tokens.last_read
            if follower.revoked or self.broken:
                follower.wake.set()
        if self.deleted:
            self.stop()
        if news:
            self._publish(news)

    def _publish(self, news: News) -> None:
        if self.state.seq + len(news.records) != news.state.seq:
            self._recent.clear()
        self._recent.extend(news.records)
        changed = news.scene is not self.scene
        self.state, self.scene = news.state, news.scene
        if changed:
            self._wake()
        pending = {throw.throw: throw.witness for throw in news.state.throws}
        for throw in self._deadlines.keys() - pending:
            self._deadlines.pop(throw).cancel()
        for throw in pending.keys() - self._deadlines:
            self._deadlines[throw] = self._start(self._abandon_later(throw, pending[throw]))

    async def _abandon_later(self, throw: int, witness: str) -> None:
        """The time counts from when this process saw the throw, so a restart is not held against
        the witness. If several processes try, the rules refuse all but the first."""
        wait = self._limits.witness_seconds
        reason = f"{witness} sent no nonce in {wait:g} seconds, so the server threw anew"
        abandon = Abandon(by=self.state.gm, throw=throw, reason=reason)
        await asyncio.sleep(wait)
        while True:
            try:
                await self.take_turn(lambda table: table.send(abandon))
                return
            except Refused:
                return
            except EXPECTED:
                await asyncio.sleep(_RETRY_SECONDS)

    async def _catch_up(self) -> None:
        def job(_: Table) -> frozenset[str]:
            return self._shared.exchange(self._here) if self._shared else frozenset()

        async with self._lock:
            self._stale = False  # wake-ups that came while another turn ran are served by this one
        try:
            self._elsewhere = await self.take_turn(job)
        except EXPECTED as error:
            log.debug("A table could not catch up, and will try again: %s", error)
            await asyncio.sleep(_RETRY_SECONDS)
            if self.followers:
                self.look_again()
        else:
            self._show_presence()

    def _seats_changed(self) -> None:
        self._here = frozenset(f.holder.seat for f in self.followers if f.holder.seat)
        self._show_presence()
        if self._shared:
            self.look_again()

    def _show_presence(self) -> None:
        text = to_text(bodies.Presence(connected=tuple(sorted(self._here | self._elsewhere))))
        if text != self.presence:
            self.presence = text
            self._wake()

    def _wake(self) -> None:
        for follower in self.followers:
            follower.wake.set()

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
