"""Taking turns at what all the tables share."""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Asker(NamedTuple):
    table: Hashable
    token: str


class _Job(NamedTuple):
    work: Callable[[], Any]
    outcome: "asyncio.Future[Any]"


class FairThreads:
    """Threads that go round the tables, and at each table round its tokens.

    A table has one thread at a time. However much one token has queued, another token waits for
    just one of its jobs. It belongs to one event loop.
    """

    def __init__(self, count: int, name: str) -> None:
        self._count, self._threads = count, ThreadPoolExecutor(count, name)
        self._queues: dict[Hashable, dict[str, deque[_Job]]] = {}  # the next to be served is first
        self._served: set[Hashable] = set()
        self._closed = False

    async def run(self, asker: Asker, work: Callable[[], T]) -> T:
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        queue = self._queues.setdefault(asker.table, {}).setdefault(asker.token, deque())
        queue.append(_Job(work, outcome))
        self._serve()
        return await outcome

    def close(self, *, wait: bool = True) -> None:
        self._closed = True
        self._threads.shutdown(wait)

    def _serve(self) -> None:
        while len(self._served) < min(self._count, len(self._queues)) and not self._closed:
            table = next(table for table in self._queues if table not in self._served)
            token, queue = next(iter(self._queues[table].items()))
            job, asker = queue.popleft(), Asker(table, token)
            if job.outcome.cancelled():
                self._to_the_back(asker)
                continue
            self._served.add(table)
            # The thread goes on even if its asker leaves, so the turn ends with the thread.
            running = job.outcome.get_loop().run_in_executor(self._threads, job.work)
            running.add_done_callback(partial(self._finish, asker, job))

    def _finish(self, asker: Asker, job: _Job, done: "asyncio.Future[Any]") -> None:
        error = done.exception()
        if job.outcome.cancelled():
            pass
        elif error:
            job.outcome.set_exception(error)
        else:
            job.outcome.set_result(done.result())
        self._served.remove(asker.table)
        self._to_the_back(asker)
        self._serve()

    def _to_the_back(self, asker: Asker) -> None:
        tokens = self._queues.pop(asker.table)
        if queue := tokens.pop(asker.token):
            tokens[asker.token] = queue
        if tokens:
            self._queues[asker.table] = tokens
