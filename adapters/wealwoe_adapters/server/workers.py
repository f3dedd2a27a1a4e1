"""Processes for slow questions. A thread would not do: it holds the interpreter's lock.

Nobody knows what a question costs until it has run. So each starts in a lane that gives it a
moment, and starts again in a longer lane if that was not enough: cheap ones pass dear ones.

They are plain subprocesses, since multiprocessing would import a mounting app's main module again.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from wealwoe_adapters.server import worker
from wealwoe_adapters.server.replies import Denied
from wealwoe_adapters.server.sharing import Asker, FairThreads

T = TypeVar("T")
_Process = subprocess.Popen[bytes]

_MOMENTS = (0.1, 1.0)  # seconds of a processor's time, in the lanes before the last


class Workers:
    """`count` is for the last lane, and each other lane has one. No job runs past `seconds`."""

    def __init__(self, count: int, seconds: float) -> None:
        self._short = [_Lane(1, seconds, moment) for moment in _MOMENTS if moment < seconds]
        self._last = _Lane(count, seconds, None)

    async def run(self, asker: Asker, job: Callable[..., T], *args: object) -> T:
        for lane in self._short:
            with suppress(worker.OutOfTime):
                return await lane.run(asker, job, args)
        return await self._last.run(asker, job, args)

    def close(self) -> None:
        for lane in (*self._short, self._last):
            lane.close()


class _Lane:
    """A process starts when it is first needed, and is killed if a job runs past `seconds`."""

    def __init__(self, count: int, seconds: float, moment: float | None) -> None:
        self._seconds, self._moment = seconds, moment
        self._threads = FairThreads(count, "wealwoe-worker")
        self._idle: list[_Process] = []
        self._all: set[_Process] = set()

    async def run(self, asker: Asker, job: Callable[..., T], args: tuple[object, ...]) -> T:
        return await self._threads.run(asker, partial(self._run, job, args))

    def close(self) -> None:
        self._threads.close(wait=False)
        for process in list(self._all):
            process.kill()
        self._threads.close()
        for process in list(self._all):
            self._bury(process)

    def _run(self, job: Callable[..., T], args: tuple[object, ...]) -> T:
        result: T
        process = self._take()
        assert process.stdin and process.stdout
        timer = threading.Timer(self._seconds, process.kill)
        timer.start()
        try:
            process.stdin.write(pickle.dumps((job, args)))
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._bury(process)
            raise Denied(
                "too-large", f"The server gives a question {self._seconds:g} s. Ask a simpler one."
            ) from None
        finally:
            timer.cancel()
        self._idle.append(process)
        if error:
            raise error
        return result

    def _take(self) -> _Process:
        with suppress(IndexError):
            while (process := self._idle.pop()).poll() is not None:
                self._bury(process)
            return process
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {worker.__name__} as w; w.work({self._moment})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self._all.add(process)
        return process

    def _bury(self, process: _Process) -> None:
        self._all.discard(process)
        with suppress(OSError), process:
            process.kill()
