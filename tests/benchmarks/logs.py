"""Replay, audit and size beside `eventsourcing`, and how they grow with the log."""

import os
import random
import subprocess
import time
from itertools import accumulate, islice

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from measuring import EVENTS_PER_ROLL, WEALWOE, python, race, save, show, simulated, taking_turns
from rich.progress import Progress

from wealwoe import audit, replay
from wealwoe.log.store import read_records
from wealwoe_adapters.stores import open_table, read_entries, read_log, state_at

# On Linux, a process's own ru_maxrss starts from its parent's.
PEAK_MEMORY = """
import atexit, resource, sys
@atexit.register
def peak():
    own, workers = (resource.getrusage(who).ru_maxrss for who in (0, resource.RUSAGE_CHILDREN))
    if sys.platform == "linux":
        own = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
    print(max(own, workers) / (1024 if sys.platform == "linux" else 1024**2))
"""
# The arguments of each command, and its aim for each event. None finds a snapshot.
COMMANDS = {
    "`replay --json`": (("replay", "--json"), "8× per event"),
    "`replay`, telling the story": (("replay",), ""),
    "`audit --jobs 1`": (("audit", "--jobs", 1), ""),
    f"`audit` on {os.cpu_count()} cores": (("audit",), "3× per event"),
}


class Pools(Aggregate):
    """The peer's game: small events, and next to no work to apply one."""

    def __init__(self):
        self.total = 0

    @event("Rolled")
    def roll(self, seat, faces, modifier):
        self.total += sum(faces) + modifier


def peer_game(path, events):
    app = Application(
        env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
    )
    pools, rng = Pools(), random.Random(1)
    for _ in range(events - 1):
        pools.roll("rogue", [rng.randint(1, 10), rng.randint(1, 10)], 3)
    app.save(pools)
    with app.factory.datastore.get_connection(commit=True) as connection:
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return app, pools.id


def main(folder, events=1_000_000):
    rolls = events // EVENTS_PER_ROLL
    with Progress(transient=True) as progress:
        task = progress.add_task("Playing a long game", total=rolls)
        store = simulated(rolls, lambda done: progress.update(task, completed=done))
    counts = list(accumulate(len(record.events) for record in read_records(store)))
    long, usual = (
        next(n for n, c in enumerate(counts, 1) if c >= e) for e in (events, events // 10)
    )
    long_log = save(store, folder / "long.wwlog", long)
    usual_log = save(store, folder / "usual.wwlog", usual)
    del store
    beside_the_peer(folder, long_log, long, counts[long - 1], events // 100)
    at_ten_times(usual_log, long_log, long)
    with_snapshots(long_log, long, counts[long - 1])


def beside_the_peer(folder, log, records, events, rows):
    """We are timed as a whole command, start-up and all, and the peer only once it is loaded."""
    app, game = peer_game(folder / "peer.sqlite", rows)
    fetch = app.repository.get

    def per_record_and_event(measure, ours, peer, per_event, reach):
        theirs = f"`eventsourcing` {peer:,.0f}"
        show(measure[0], f"{ours:,.0f}", theirs, ours / peer, "")
        show(f"… {measure[1]}", f"{per_event:,.0f}", theirs, per_event / peer, reach)

    for name, (arguments, reach) in COMMANDS.items():
        seconds, fetched = taking_turns((*WEALWOE, *arguments, log), lambda: fetch(game))
        measure, peer = (f"{name}, records/s", "events/s"), rows / fetched
        per_record_and_event(measure, records / seconds, peer, events / seconds, reach)
    app.close()
    size, peer = log.stat().st_size, (folder / "peer.sqlite").stat().st_size / rows
    measure = ("Bytes per record", "per event")
    per_record_and_event(measure, size / records, peer, size / events, "≤ 0.25× per event")


def clean_audit(entries):
    assert audit(entries).ok


def at_ten_times(usual, long, records):
    for name, run in ("replay", replay), ("audit", clean_audit):
        short = []

        def entries(run=run, short=short):
            """A short run comes before each tenth of the long one, so both meet the same noise."""
            rest = iter(read_entries(long))
            for _ in range(10):
                short.extend(race(lambda: run(read_entries(usual)), rounds=1))
                yield from islice(rest, records // 10 + 1)

        start = time.perf_counter()
        run(entries())
        large, small = time.perf_counter() - start - sum(short), sum(short) / 10
        measure = f"{name.title()} of {records:,} records"
        show(measure, f"{large:.2f} s", f"a tenth of it {small:.2f} s", large / small, "≤ 12×")
        low, high = peak_memory(name, usual), peak_memory(name, long)
        show(f"{measure}, memory", f"{high:.0f} MB", f"a tenth {low:.0f} MB", high / low, "flat")


def peak_memory(command, log):
    """Of the command's largest process, in MB."""
    printed = python("-c", PEAK_MEMORY + WEALWOE[1], command, "--json", log, stdout=subprocess.PIPE)
    return float(printed.split()[-1])


def with_snapshots(log, records, events):
    def resume():
        with open_table(log) as table:
            assert table.state.seq == records

    resume()  # The first opening replays it all, and keeps the snapshots that play would have.
    farthest = max(records // 2000 * 1000 - 1, 1)  # from the snapshot before it
    full, resumed, sought = (
        *race(lambda: replay(read_log(log)), rounds=1),
        *race(resume, lambda: state_at(log, farthest)),
    )
    theirs = f"full replay {full:.2f} s"
    show(f"Resume {events:,} events", f"{resumed * 1e3:.0f} ms", theirs, full / resumed, "50×")
    show("Seek to a record, worst case", f"{sought * 1e3:.0f} ms", theirs, full / sought, "50×")
