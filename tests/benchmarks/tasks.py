"""What is timed, in calls that every released version has, so that an earlier one can run it too.

As a program, this prints the seconds that one task takes: `tasks.py NAME ARGUMENT…`.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import AS_INSTALLED, python, race, save, simulated

import wealwoe
from wealwoe import Add, Award, Call, Join, Options, Roll, Table, Terms, Throw, answer
from wealwoe_adapters.stores import FileStore, read_entries, read_log

TERMS = Terms(dc=17, modifier=3)
HELPERS = ("fighter", "ranger", "cleric")
FACES = (9, 4, 2, 7, 5, 10)  # all different, so that no two discards are alike


def checking(rolls):
    def run():
        # A character who holds inspiration is asked about it, and that is no plain check.
        table = Table.start(gm="gm", rules="2d10", options=Options(inspiration=False))
        table.send(Join(by="rogue"))
        for _ in range(rolls):
            table.send(Roll(by="rogue", modifier=3, dc=13))
        assert table.state.last.roll == rolls

    return run


def appending(records, folder):
    def run():
        with FileStore(Path(tempfile.mkdtemp(dir=folder), "appended.wwlog")) as store:
            for record in records:
                store.append(record)

    return run


def six_dice():
    """A roll at its hardest: the roller can still add, spend inspiration or pass."""
    table = Table.start(gm="gm")
    for seat in ("rogue", *HELPERS):
        table.send(Join(by=seat))
    table.send(Award(by="gm", to="rogue"))
    grounds = {"favorable": True, "unfavorable": True, "helpers": HELPERS}
    table.send(Call(by="gm", seat="rogue", dc=TERMS.dc, modifier=TERMS.modifier, **grounds))
    table.send(Throw(by="rogue", faces=FACES[:2]))
    for seat, face in zip(("gm", *HELPERS), FACES[2:], strict=True):
        table.send(Add(by=seat, faces=(face,)))
    return table


def asking(table, **question):
    def run():
        reply = answer(table, question)
        assert reply["ok"], reply
        return reply

    return run


def advising(table, seat):
    return asking(table, ask="advice", by=seat)


def adding_dice(table, count):
    adds = ["woe" if place == count // 2 else "weal" for place in range(count)]
    return asking(table, ask="odds", dc=TERMS.dc, modifier=TERMS.modifier, adds=adds)


def pool(count, sides, kept):
    table = Table.start(gm="gm")
    asking(table, ask="odds", formula="3d4kh2")()
    return asking(table, ask="odds", formula=f"{count}d{sides}kh{kept}")


def icepools(count, sides, kept):
    from icepool import d

    d(4).highest(3, 2)
    return lambda: d(sides).highest(count, kept)


def auditing(log):
    assert wealwoe.audit(read_entries(log)).ok


# Each task's rounds, and what makes its runner.
TASKS = {
    "write": (1, lambda rolls, log: lambda: save(simulated(rolls), Path(log))),
    "replay": (3, lambda log: lambda: wealwoe.replay(read_log(log))),
    "audit": (3, lambda log: lambda: auditing(log)),
    "check": (3, checking),
    "append": (3, lambda log: appending(list(read_log(log)), Path(log).parent)),
    "advice": (20, lambda: advising(six_dice(), "rogue")),
    "odds": (3, lambda count: adding_dice(six_dice(), count)),
    "pool": (1, pool),
    "icepool": (1, icepools),
}


def alone(task, *arguments, env=AS_INSTALLED):
    """A task's seconds in a process of its own."""
    return float(python(__file__, task, *arguments, env=env, stdout=subprocess.PIPE))


if __name__ == "__main__":
    rounds, make = TASKS[sys.argv[1]]
    print(*race(make(*(int(a) if a.isdigit() else a for a in sys.argv[2:])), rounds=rounds))
