"""Replay, audit and size beside `eventsourcing`, and how they grow with the log."""

import random
import subprocess
import sys
from itertools import accumulate

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from measuring import EVENTS_PER_ROLL, race, save, show, simulated
from rich.progress import Progress

from wealwoe import replay
from wealwoe.auditing.audit import audit
from wealwoe.log.store import read_records
from wealwoe_adapters.stores import open_table, read_entries, read_log, state_at

PEAK_MEMORY = """
import resource, sys
from wealwoe import replay
from wealwoe.auditing.audit import audit
from wealwoe_adapters.stores import read_entries, read_log
replay(read_log(sys.argv[1])) if sys.argv[2] == "replay" else audit(read_entries(sys.argv[1]))
status = open("/proc/self/status").read() if sys.platform == "linux" else ""
# On Linux, ru_maxrss starts from the parent's.
print(status.split("VmHWM:")[1].split()[0] if status else resource.getrusage(0).ru_maxrss // 1024)
"""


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


def clean_audit(path):
    assert audit(read_entries(path)).ok


def peak_memory(path, job):
    command = [sys.executable, "-c", PEAK_MEMORY, path, job]
    return int(subprocess.run(command, check=True, capture_output=True).stdout) / 1024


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
    beside_the_peer(folder, usual_log, counts[usual - 1])
    at_ten_times(usual_log, long_log, counts[long - 1])
    with_snapshots(long_log, long, counts[long - 1])


def beside_the_peer(folder, log, events):
    app, game = peer_game(folder / "peer.sqlite", events)
    peer, replayed, audited = race(
        lambda: app.repository.get(game), lambda: replay(read_log(log)), lambda: clean_audit(log)
    )
    theirs = f"`eventsourcing` {events / peer:,.0f}"
    show("Replay, events/s", f"{events / replayed:,.0f}", theirs, peer / replayed, "4×, then 10×")
    show("Full audit, events/s", f"{events / audited:,.0f}", theirs, peer / audited, "2×")
    app.close()
    ours, size = log.stat().st_size / events, (folder / "peer.sqlite").stat().st_size / events
    show("Bytes per event", f"{ours:.1f}", f"`eventsourcing` {size:.0f}", ours / size, "≤ 0.25×")


def at_ten_times(usual, long, events):
    for job, run in (("replay", lambda log: replay(read_log(log))), ("audit", clean_audit)):
        # The short run is timed ten times over, so that both meet as much of the machine's noise.
        small, large = race(
            lambda run=run: [run(usual) for _ in range(10)], lambda run=run: run(long), rounds=2
        )
        small /= 10
        measure = f"{job.title()} of {events:,} events"
        show(measure, f"{large:.2f} s", f"a tenth of it {small:.2f} s", large / small, "≤ 12×")
        low, high = peak_memory(usual, job), peak_memory(long, job)
        show(f"{measure}, memory", f"{high:.0f} MB", f"a tenth {low:.0f} MB", high / low, "flat")


def with_snapshots(log, records, events):
    def resume():
        with open_table(log) as table:
            assert table.state.seq == records

    resume()  # The first opening replays it all, and keeps the snapshots that play would have.
    farthest = max(records // 2000 * 1000 - 1, 1)  # from the snapshot before it
    full, resumed, sought = race(
        lambda: replay(read_log(log)), resume, lambda: state_at(log, farthest), rounds=2
    )
    theirs = f"full replay {full:.2f} s"
    show(f"Resume {events:,} events", f"{resumed * 1e3:.0f} ms", theirs, full / resumed, "50×")
    show("Seek to a record, worst case", f"{sought * 1e3:.0f} ms", theirs, full / sought, "50×")
