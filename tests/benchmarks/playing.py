"""One roll, one durable append, and the start of the command line, each beside its floor."""

import os
from itertools import count

import d20
from measuring import WEALWOE, paired, python, race, save, show, simulated
from tasks import appending, checking

from wealwoe import Roll
from wealwoe.events import DiceThrown
from wealwoe.frozen import maker
from wealwoe.log.frames import frame
from wealwoe.log.store import read_records


def main(folder, rolls=20_000):
    plain_check(rolls // 4)
    quick_values(rolls)
    durable_append(folder, rolls // 10)
    start_up(folder)


def plain_check(rolls):
    def theirs():
        for _ in range(rolls):
            d20.roll("2d10+3")

    we, peer = paired(checking(rolls), theirs, 25)
    measure = "A 2d10 + 3 check through `Table`, per second"
    show(measure, f"{rolls / we:,.0f}", f"`d20.roll` {rolls / peer:,.0f}", peer / we, "0.5×")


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
    names = (folder / f"bare-{n}" for n in count())

    def bare():
        with next(names).open("wb", buffering=0) as file:
            for data in frames:
                file.write(data)
                os.fsync(file.fileno())

    we, peer = race(appending(records, folder), bare)
    theirs = f"write and fsync {appends / peer:,.0f}"
    show("Durable appends per second", f"{appends / we:,.0f}", theirs, peer / we, "0.6×")


def start_up(folder):
    log = save(simulated(60), folder / "evening.wwlog")
    we, peer = race(
        lambda: python(*WEALWOE, "replay", log),
        lambda: python("-c", "import attrs, cattrs, msgpack"),
        rounds=20,
    )
    theirs = f"importing attrs, cattrs and msgpack {peer * 1e3:.0f} ms"
    show("`wealwoe replay` of one evening", f"{we * 1e3:.0f} ms", theirs, we / peer, "≤ 3×")
