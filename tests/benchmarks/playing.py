"""One roll, one durable append, and the start of the command line, each beside its floor."""

import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import d20
from measuring import race, save, show, simulated

from wealwoe import Join, Options, Roll, Table
from wealwoe.events import DiceThrown
from wealwoe.frozen import maker
from wealwoe.log.frames import frame
from wealwoe.log.store import read_records
from wealwoe_adapters.stores import FileStore


def main(folder, rolls=20_000):
    plain_check(rolls)
    quick_values(rolls)
    durable_append(folder, rolls // 10)
    start_up(folder)


def plain_check(rolls):
    def ours():
        # A character who holds inspiration is asked about it, and that is no plain check.
        table = Table.start(gm="gm", rules="2d10", options=Options(inspiration=False))
        table.send(Join(by="rogue"))
        for _ in range(rolls):
            table.send(Roll(by="rogue", modifier=3, dc=13))
        assert table.state.last.roll == rolls

    def theirs():
        for _ in range(rolls):
            d20.roll("2d10+3")

    we, peer = race(ours, theirs)
    measure = "A 2d10 + 3 check through `Table`, per second"
    show(measure, f"{rolls / we:,.0f}", f"`d20.roll` {rolls / peer:,.0f}", peer / we, "0.3×")


def quick_values(times):
    """What the two constructors of frozen.py save over attrs' own."""
    command = {"by": "rogue", "modifier": 3, "dc": 13}
    event = {"by": "rogue", "purpose": "base", "sides": (10, 10), "faces": (2, 6), "grade": "host"}
    usual_roll = type("Roll", (Roll,), {"__slots__": (), "__init__": Roll.__init__.__wrapped__})

    def building(make, fields):
        return lambda: [make(**fields) and None for _ in range(times)]

    for name, quick, usual, fields in (
        ("A `Roll` by `quick_init`", Roll, usual_roll, command),
        ("A `DiceThrown` by `maker`", maker(DiceThrown), DiceThrown, event),
    ):
        we, peer = race(building(quick, fields), building(usual, fields))
        show(
            f"{name}, per second", f"{times / we:,.0f}", f"attrs {times / peer:,.0f}", peer / we, ""
        )


def durable_append(folder, appends):
    records = list(read_records(simulated(appends), limit=appends))
    frames = [frame(record.body, record.hash) for record in records]
    names = (folder / f"append-{n}" for n in count())

    def ours():
        with FileStore(next(names)) as store:
            for record in records:
                store.append(record)

    def bare():
        with next(names).open("wb", buffering=0) as file:
            for data in frames:
                file.write(data)
                os.fsync(file.fileno())

    we, peer = race(ours, bare)
    theirs = f"write and fsync {appends / peer:,.0f}"
    show("Durable appends per second", f"{appends / we:,.0f}", theirs, peer / we, "0.6×")


def start_up(folder):
    log = save(simulated(60), folder / "evening.wwlog")
    # An installed package has its bytecode, whatever this shell says.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def run(*command):
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=env)

    we, peer = race(
        lambda: run(Path(sys.executable).with_name("wealwoe"), "replay", log),
        lambda: run(sys.executable, "-c", "import attrs, cattrs, msgpack"),
        rounds=20,
    )
    theirs = f"importing attrs, cattrs and msgpack {peer * 1e3:.0f} ms"
    show("`wealwoe replay` of one evening", f"{we * 1e3:.0f} ms", theirs, we / peer, "≤ 3×")
