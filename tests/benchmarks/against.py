"""The same work by this checkout and by an earlier one, in turns, each time in a new process.

The earlier one writes the logs, since only then can both read them.
"""

import asyncio
import os
from contextlib import AsyncExitStack, ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from measuring import AS_INSTALLED, WEALWOE, python, race, show
from tasks import alone

import server


def report(measures, turns):
    """A machine's speed drifts, so the ratio is the median of those within each turn."""
    for place, measure in enumerate(measures):
        we, they = (median(turn[side][place] for turn in turns) for side in (0, 1))
        ratio = median(ours[place] / theirs[place] for ours, theirs in turns)
        reach = "≤ 1.1×" + ", **slower**" * (ratio > 1.1)
        show(measure, f"{we * 1e3:,.2f} ms", f"{they * 1e3:,.2f} ms", ratio, reach)


def server_turns(folder, tables, environments, rounds):
    """All the servers stay up with their clients, and each in turn is played for a second."""
    lines = server.script(server.WARM_UP + 2 + rounds)
    played, warm_up, timed = (
        lines[: server.WARM_UP],
        lines[server.WARM_UP : -rounds],
        lines[-rounds:],
    )

    async def turn(play, pid, line):
        before = cpu_seconds(pid)
        times = await play([line])
        return (cpu_seconds(pid) - before) / tables, median(times), times[int(0.99 * tables)]

    async def turns(servers):
        async with AsyncExitStack() as stack:
            sides = [
                (await stack.enter_async_context(server.seated(url, opened, warm_up)), pid)
                for url, pid, opened in servers
            ]
            return [[await turn(*side, line) for side in sides] for line in timed]

    with ExitStack() as stack:
        served = (server.served_copies(folder, tables, played, env) for env in environments)
        return asyncio.run(turns([*map(stack.enter_context, served)]))


def cpu_seconds(pid):
    """Of all a process's threads, more finely than in clock ticks."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def parts(folder, other, small):
    ours = AS_INSTALLED | {"PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    theirs = ours | {"PYTHONPATH": os.pathsep.join(str(other / r) for r in ("engine", "adapters"))}
    scale = 50 if small else 1

    def compare(measures, run, rounds=7):
        """`run` takes an environment, and gives seconds for each measure."""
        report(measures, [(run(ours), run(theirs)) for _ in range(1 if small else rounds)])

    def task(measure, *arguments):
        compare([measure], lambda env: [alone(*arguments, env=env)])

    def command(measure, *arguments, rounds=7):
        def run(env):
            return race(partial(python, *WEALWOE, *arguments, env=env), rounds=1)

        compare([measure], run, rounds)

    def written(rolls):
        alone("write", rolls, log := folder / f"{rolls}.wwlog", env=theirs)
        return log

    def logs():
        rolls = 8_000 // scale
        log = written(rolls)
        task(f"`replay()` of {rolls:,} rolls", "replay", log)
        task("`audit()` of them", "audit", log)
        command("`wealwoe replay` of them", "replay", log)
        command("`wealwoe audit` of them", "audit", log)

    def playing():
        task(f"{4_000 // scale:,} checks", "check", 4_000 // scale)
        task(f"Durable appends of {400 // scale} rolls", "append", written(400 // scale))
        command("`wealwoe replay` of one evening", "replay", written(60), rounds=15)

    def odds():
        task("`advice` with 6 dice to add to", "advice")
        for count in 4, 5 if small else 8:
            task(f"`odds` with {count} added dice", "odds", count)

    def serving():
        server.running.allow_many_files()
        for tables in (2,) if small else (15, 200):
            turns = server_turns(folder, tables, (ours, theirs), 1 if small else 21)
            measures = "CPU for a command", "median from command to last client", "p99"
            report([f"{tables} tables: {measure}" for measure in measures], turns)

    return {"logs": logs, "playing": playing, "odds": odds, "server": serving}
