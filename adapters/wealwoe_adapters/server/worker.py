"""What runs inside a worker's process."""

import _thread
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FrameType

from wealwoe.errors import LogError, Refused

_GLANCE = 0.01  # seconds between two looks at a job's time
_ALARM = signal.SIGABRT  # only simulated; Windows has no timer's signal


class OutOfTime(Exception):
    """The job needs a longer lane."""


class _Interrupted(BaseException):
    """Not an `Exception`, which a job might catch."""


def work(moment: float | None) -> None:
    """A worker's whole life. It ends when the server closes its input, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    jobs, results, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with suppress(EOFError, BrokenPipeError):
        while True:
            job, args = pickle.load(jobs)
            outcome: tuple[object, Exception | None]
            try:
                outcome = (
                    job(*args) if moment is None else _within(moment, partial(job, *args)),
                    None,
                )
            except _Interrupted:
                outcome = None, OutOfTime()
            except Refused as error:
                outcome = None, error
            except LogError as error:
                outcome = None, LogError(str(error))
            except Exception:
                outcome = None, RuntimeError(traceback.format_exc())
            results.write(pickle.dumps(outcome))
            results.flush()


def _within(seconds: float, job: Callable[[], object]) -> object:
    """The time is the processor's, so a busy machine makes no question dear."""
    done = threading.Event()
    deadline = time.process_time() + seconds

    def run() -> object:
        return job()

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal deadline
        calls = [call.f_code for call, _ in traceback.walk_stack(frame)] if frame else []
        # Loading a module is not the question's cost, and half a module would spoil the next one.
        if any(call.co_filename.startswith("<frozen importlib") for call in calls):
            deadline = time.process_time() + seconds
        elif run.__code__ in calls and time.process_time() > deadline:
            raise _Interrupted

    def watch() -> None:
        while not done.wait(_GLANCE):
            _thread.interrupt_main(_ALARM)

    signal.signal(_ALARM, look)
    threading.Thread(target=watch, daemon=True).start()
    try:
        return run()
    finally:
        done.set()
