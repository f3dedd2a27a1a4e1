"""Timing two things against each other, and printing the result."""

import os
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from itertools import islice
from statistics import mean

from wealwoe import MemoryStore, Table
from wealwoe.log.frames import HEADER, frame
from wealwoe.odds.simulation import Plan, simulate

EVENTS_PER_ROLL = 8  # a little under what `simulate` gives, so a game always has enough
WEALWOE = ("-c", "from wealwoe_adapters.cli.main import main; main()")
# An installed package has its bytecode, and buffers its output, whatever this shell says.
AS_INSTALLED = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
}


def python(*arguments, env=AS_INSTALLED, stdout=subprocess.DEVNULL):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, env=env, stdout=stdout, encoding="utf-8").stdout


def race(*runners, rounds=5):
    """Each runner's best time in seconds. They take turns, so a busy spell falls on all alike."""
    best = [float("inf")] * len(runners)
    for _ in range(rounds):
        for place, runner in enumerate(runners):
            start = time.perf_counter()
            runner()
            best[place] = min(best[place], time.perf_counter() - start)
    return best


def paired(ours, theirs, rounds):
    """The seconds of each in the round whose ratio is the median.

    A machine's speed drifts, so a time is only ever compared with the one next to it.
    """
    turns = [race(ours, theirs, rounds=1) for _ in range(rounds)]
    return sorted(turns, key=lambda turn: turn[0] / turn[1])[rounds // 2]


def taking_turns(arguments, peer):
    """The seconds that Python runs for with these arguments, and the mean of `peer`'s.

    A machine's speed drifts within one long run. So the command and its workers are paused every
    half second while the peer has a turn, and both meet the same spells.
    """
    command, seconds, turns = [sys.executable, *map(str, arguments)], 0, []
    start = time.perf_counter()
    with subprocess.Popen(
        command, env=AS_INSTALLED, stdout=subprocess.DEVNULL, process_group=0
    ) as process:
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
            seconds += time.perf_counter() - start
            with paused(process):
                turns += race(peer, rounds=1)
                start = time.perf_counter()
    assert process.returncode == 0
    return seconds, mean(turns)


@contextmanager
def paused(process):
    def signal_all(number):
        if process.returncode is None:
            os.killpg(process.pid, number)

    signal_all(signal.SIGSTOP)
    try:
        yield
    finally:
        signal_all(signal.SIGCONT)


def show(measure, ours, peer, ratio, reach):
    times = "" if ratio is None else f"{ratio:,.2f}×"
    print(f"| {measure} | {ours} | {peer} | {times} | {reach} |", flush=True)


def simulated(rolls, progress=None):
    """A store that holds a seeded game of so many rolls."""
    store = MemoryStore()
    simulate(Table(store, seed=1), Plan(rolls=rolls), random.Random(1), progress)
    return store


def save(store, path, records=None):
    with path.open("wb") as file:
        file.write(HEADER)
        file.writelines(frame(body, hashed) for _, body, hashed in islice(store.read(), records))
    return path
