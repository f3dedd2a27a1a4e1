"""The same work by this checkout and by an earlier one, in turns, each time in a new process.

The earlier one writes the logs, since only then can both read them.
"""

import asyncio
import os
from functools import partial
from statistics import median

from knee import usage
from measuring import AS_INSTALLED, WEALWOE, python, race, show
from tasks import alone

import server


def parts(folder, other, small):
    ours = AS_INSTALLED | {"PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    theirs = ours | {"PYTHONPATH": os.pathsep.join(str(other / r) for r in ("engine", "adapters"))}
    scale = 50 if small else 1

    def compare(measures, run, rounds=7):
        """`run` takes an environment, and gives seconds for each measure.

        A machine's speed drifts, so the ratio is the median of those within each turn.
        """
        turns = [(run(ours), run(theirs)) for _ in range(1 if small else rounds)]
        for place, measure in enumerate(measures):
            we, they = (median(turn[side][place] for turn in turns) for side in (0, 1))
            ratio = median(ours[place] / theirs[place] for ours, theirs in turns)
            reach = "≤ 1.1×" + ", **slower**" * (ratio > 1.1)
            show(measure, f"{we * 1e3:,.2f} ms", f"{they * 1e3:,.2f} ms", ratio, reach)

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
        tables, lines = 2 if small else 15, server.script(server.WARM_UP + (2 if small else 4))

        def run(env):
            with server.served(folder, tables, env) as (url, pid, opened):
                before, _ = usage([pid])
                times = asyncio.run(server.measure(url, opened, lines, is_echo=False))
                return (usage([pid])[0] - before) / tables / len(lines), median(times)

        compare(["The server's CPU for a command", "Median from command to last client"], run, 5)
        many, lines = 2 if small else 200, server.script(server.WARM_UP + (4 if small else 12))
        played, rest = lines[: server.WARM_UP], lines[server.WARM_UP :]

        def crowd(env):
            with server.served_copies(folder, many, played, env) as (url, _, opened):
                times = asyncio.run(server.measure(url, opened, rest, is_echo=False, warm_up=2))
                return median(times), times[int(0.99 * len(times))]

        server.running.allow_many_files()
        compare([f"The same at {many} tables", "Its p99"], crowd, 3)

    return {"logs": logs, "playing": playing, "odds": odds, "server": serving}
