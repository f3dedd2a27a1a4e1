"""A long audit on several cores, with exactly the report that one core gives.

This process goes through the log, hands a stretch to any worker that has room, and goes on as if
that stretch were plain. If one proves not to be, or its worker dies, that audit is dropped. A
second one then decides for itself all that no worker vouched for, so no worker words a finding.

Workers are plain subprocesses, which are the same on every platform and need no shared memory.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import Any

from wealwoe.auditing.audit import Audit, audit
from wealwoe.auditing.stretches import Shared, Stretch, is_plain
from wealwoe.log.records import Entry

STRETCH_BYTES = 128_000  # about two thousand records

_WORK = ("-P", "-c", f"import {__name__} as cores; cores.work()")
_IN_HAND = 3  # stretches, which keep a worker busy while this process decides one
_YES = b"\6"
_Name = tuple[int, bytes]


def audit_on_cores(log: Callable[[], Iterable[Entry]], jobs: int, **how: Any) -> Audit:
    """`audit(log(), **how)`, by so many processes in all. It may read the log twice."""
    if not _can_run_python():
        return audit(log(), **how)
    plain: set[_Name] = set()
    workers: list[_Worker] = []

    def hand_out(stretch: Stretch) -> bool:
        if any(worker.has_failed for worker in workers):
            raise ChildProcessError
        for worker in workers:
            if worker.has_room:
                worker.give(_name(stretch), (stretch, how.get("systems"), how.get("verify")))
                return True
        return False

    with ExitStack() as stack:
        with suppress(OSError, RuntimeError):  # This host has no more processes or threads.
            for _ in range(jobs - 1):
                workers.append(worker := _Worker(plain))
                stack.callback(worker.stop)
                worker.start()
        # Replaying a forged stretch can raise anything. What is real, the second audit raises too.
        with suppress(Exception):
            found = audit(Shared(log(), hand_out, STRETCH_BYTES), **how)
            if all(worker.finish() for worker in workers):
                return found
    return audit(Shared(log(), lambda stretch: _name(stretch) in plain, STRETCH_BYTES), **how)


def _can_run_python() -> bool:
    """In a frozen program, `sys.executable` is that program."""
    return bool(sys.executable) and not getattr(sys, "frozen", False)


def _name(stretch: Stretch) -> _Name:
    """Its start, and the hash that stands for the whole log up to its end."""
    return stretch.before.seq, stretch.entries[-1][2]


class _Worker:
    """It writes one byte once it has started and one for each plain stretch, and ends at any other.

    A thread waits on each of its pipes, so that the audit never does.
    """

    def __init__(self, plain: set[_Name]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, *_WORK],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self._plain = plain
        self._in_hand: deque[_Name] = deque()
        self._to_send: SimpleQueue[bytes] = SimpleQueue()
        self._started = self._ended = False
        self._changed = threading.Condition()
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        for job in self._send, self._listen:
            (thread := threading.Thread(target=job, daemon=True)).start()
            self._threads.append(thread)

    @property
    def has_room(self) -> bool:
        return self._started and not self._ended and len(self._in_hand) < _IN_HAND

    @property
    def has_failed(self) -> bool:
        return self._ended and bool(self._in_hand)

    def give(self, name: _Name, job: object) -> None:
        self._in_hand.append(name)
        self._to_send.put(pickle.dumps(job))

    def finish(self) -> bool:
        """Whether all that it was given is plain, once it is done."""
        with self._changed:
            # On Windows, Ctrl-C does not end a wait that has no limit.
            while self._in_hand and not self._ended:
                self._changed.wait(0.2)
        return not self._in_hand

    def stop(self) -> None:
        self._process.kill()
        self._to_send.put(b"")
        for thread in self._threads:
            thread.join()
        with suppress(OSError), self._process:
            pass  # which closes its pipes, and waits for it

    def _send(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            while data := self._to_send.get():
                self._process.stdin.write(data)
                self._process.stdin.flush()

    def _listen(self) -> None:
        assert self._process.stdout
        while not self._ended:
            alive = self._process.stdout.read(1) == _YES
            with self._changed:
                if alive and self._started:
                    self._plain.add(self._in_hand.popleft())
                self._started, self._ended = True, not alive
                self._changed.notify()


def work() -> None:
    """A worker's whole life. It also ends when its input does, as when the audit is killed."""
    answers = os.dup(1)
    os.dup2(2, 1)  # An outside system may print.
    os.write(answers, _YES)
    while is_plain(*pickle.load(sys.stdin.buffer)):
        os.write(answers, _YES)
