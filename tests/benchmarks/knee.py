"""More and more tables, until the p99 from a command to its table's last client passes 100 ms.

Each table has five clients and a command every five seconds, signed and witnessed as the page does
it, and a throw is timed until its dice have landed. Each client gets a receipt every 20 seconds,
and sends a heartbeat every 25. CPU and memory, the workers' included, are read from Linux's /proc.
"""

import argparse
import asyncio
import gc
import os
import random
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from clients import (
    CHORES,
    SEATS,
    EchoedParty,
    Party,
    next_command,
    nonce,
    signed,
)
from measuring import show

import server
from wealwoe import MemoryStore, Table
from wealwoe.dispatcher import answer
from wealwoe.log.json_form import to_json
from wealwoe_adapters.receipts import host_key, verify
from wealwoe_adapters.server import running
from wealwoe_adapters.server.tokens import Tokens, hash_of, new_token
from wealwoe_adapters.stores import open_shelf

STEPS = {"sqlite": (250, 500, 750, 1000, 1250), "postgres": (125, 250, 375, 500)}
PERIOD, KNEE = 5, 0.1
BURST, BURSTS = 60, 5
PLAYED = 100  # commands before the run, so that each state holds its 20 results and its undos


class Figures(NamedTuple):
    times: list[float]
    lost: int
    cpu: float
    megabytes: float

    def ms(self, share):
        return sorted(self.times)[min(int(share * len(self.times)), len(self.times) - 1)] * 1e3


class Game:
    """One game in progress. Every table starts as a copy of it, which is far quicker than play."""

    def __init__(self):
        self._secrets, chance = MemoryStore(), random.Random(1)
        key = host_key(self._secrets)
        self.table = table = Table.start("gm", store=self._secrets, key=key, verify=verify)
        self.tokens = {seat: new_token() for seat in SEATS}

        def send(command):
            reply = answer(table, signed(command, table.state.table, *self._moment(), chance))
            assert reply["ok"], reply

        for seat in SEATS[1:]:
            answer(table, {"do": "join", "by": seat})
        for _ in range(PLAYED):
            send(next_command([to_json(m) for seat in SEATS for m in table.legal(seat)], chance))
            for pending in table.state.throws:
                send(nonce(pending.witness, pending.throw, chance))
        self._records = table.records

    def _moment(self):
        return self.table.state.seq, self.table.head

    def copy_to(self, url, count):
        with closing(open_shelf(url)) as shelf:
            for number in range(count):
                store = shelf.create(number.to_bytes(16))
                store.extend(self._records)
                store.put_secret(b"key", self._secrets.get_secret(b"key"))
                for seat, token in self.tokens.items():
                    Tokens(store).add(seat, hash_of(token))

    def party(self, kind, number, ports, routed):
        """Unless `routed`, a table's seats are spread over the servers."""
        places = {s: ports[(number + n * (not routed)) % len(ports)] for n, s in enumerate(SEATS)}
        return kind(f"{number:032x}", places, self.tokens, self.table.state, self.table.head)


def usage(pids):
    """CPU seconds so far, and the sum of each one's peak MB, of these processes and theirs."""
    seconds = megabytes = 0
    for pid in pids:
        folder = Path(f"/proc/{pid}")
        ticks = (folder / "stat").read_text().rpartition(")")[2].split()[11:15]
        peak = (folder / "status").read_text().partition("VmHWM:")[2].split()[0]
        lists = folder.glob("task/*/children")
        theirs = usage([child for path in lists for child in path.read_text().split()])
        seconds += sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + theirs[0]
        megabytes += int(peak) * 1024 / 1e6 + theirs[1]
    return seconds, megabytes


async def steady(parties, seconds):
    """Each command comes at a random moment of its five seconds, so chance makes some collide."""
    start, chance = time.perf_counter() + 0.2, random.Random(1)

    async def play(party):
        dues = (start + at + PERIOD * chance.random() for at in range(0, seconds, PERIOD))
        return [await party.play(due) for due in dues if not party.faults]

    async def ask(party, period):
        due = period * chance.random()
        while due < seconds:
            await asyncio.sleep(start + due - time.perf_counter())
            party.ask(CHORES[period])
            due += period

    chores = (ask(party, period) for party in parties for period in CHORES)
    played = await asyncio.gather(*map(play, parties), *chores)
    return [each for times in played[: len(parties)] for each in times]


async def bursts(parties, _):
    times = []
    for _ in range(BURSTS):
        due = time.perf_counter() + 0.2
        times += await asyncio.gather(*(party.play(due) for party in parties if not party.faults))
    return times


async def climb(new_party, pids, plan, seconds):
    """The figures for each of a plan's loads, as far as the first that is past the knee."""
    parties, found = [], {}
    for load, count in plan:
        while len(parties) < count:
            batch = [new_party(n) for n in range(len(parties), min(count, len(parties) + 20))]
            await asyncio.gather(*(party.connect() for party in batch))
            parties += batch
        gc.freeze()  # The clients' own pauses would be counted against the server.
        before, _ = usage(pids)
        times = await load(parties[:count], seconds)
        await asyncio.gather(*(party.settle() for party in parties))
        after, peak = usage(pids)
        lost = sum(party.faults for party in parties)
        found[load, count] = last = Figures(times, lost, (after - before) / len(times), peak)
        if lost or (load is steady and last.ms(0.99) > KNEE * 1e3):
            break
    for party in parties:
        party.close()
    return found


def measure(game, kind, commands, plan, seconds, routed=True):
    with ExitStack() as stack:
        started = [stack.enter_context(server.started(*command)) for command in commands]
        ports = [int(url.rstrip("/").rpartition(":")[2]) for url, _ in started]
        pids = [pid for _, pid in started]
        return asyncio.run(climb(lambda n: game.party(kind, n, ports, routed), pids, plan, seconds))


@contextmanager
def database(store, folder):
    if store == "sqlite":
        yield f"sqlite:{folder}/knee.db"
        return
    sys.path.append(str(Path(__file__).parents[1]))
    from support.postgres import running_postgres

    with running_postgres(durable=True) as postgres:
        yield postgres.new_database()


def main(folder, steps=STEPS, seconds=15, burst=BURST, routed=False):
    running.allow_many_files()
    game, ours = Game(), {}
    for store, counts in steps.items():
        most, processes = max(burst, *counts), 1 if store == "sqlite" else 2
        limits = ("--limit", f"sockets={5 * most}", "--limit", f"tables_in_memory={most}")
        plan = [(bursts, burst), *((steady, count) for count in sorted(counts))]
        with database(store, folder) as url:
            game.copy_to(url, most)
            commands = [(*server.SERVE, "--store", url, *limits)] * processes
            ours[store] = measure(game, Party, commands, plan, seconds, routed)
    plan = sorted({key for found in ours.values() for key in found}, key=lambda key: key[1])
    bare = measure(game, EchoedParty, [(server.__file__, "--echo")], plan, PERIOD)
    for store, found in ours.items():
        where = "SQLite" if store == "sqlite" else "PostgreSQL, two processes"
        for (load, count), we in found.items():
            p99, peer = we.ms(0.99), bare.get((load, count))
            echo = peer.ms(0.99) if peer else float("nan")  # the echo passed its own knee
            show(
                f"{where}: {count:,} tables{' at one instant' * (load is bursts)}, p99",
                f"{p99:.0f} ms (median {we.ms(0.5):.1f}), {we.lost or 'none'} lost, "
                f"{we.cpu * 1e3:.1f} ms of CPU a command, {we.megabytes:.0f} MB",
                f"a bare echo {echo:.1f} ms",
                p99 / echo,
                "under 100 ms and 500 MB" * ((store, count) == ("sqlite", 1000)),
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for store in STEPS:
        parser.add_argument(f"--{store}", type=int, nargs="+", metavar="TABLES", help="its steps")
    parser.add_argument("--seconds", type=int, default=15, help="for each step, in fives")
    parser.add_argument("--routed", action="store_true", help="keep each table on one process")
    parser.add_argument("--folder", help="for SQLite, since a temporary folder may be in memory")
    given = parser.parse_args()
    steps = {store: counts for store in STEPS if (counts := getattr(given, store))}
    if not all(0 < count <= 3000 for counts in steps.values() for count in counts):
        parser.error("a step is 1 to 3,000 tables")
    if given.seconds not in range(PERIOD, 601, PERIOD):
        parser.error("--seconds is a multiple of 5, up to 600")
    with tempfile.TemporaryDirectory(dir=given.folder) as folder:
        main(folder, steps or STEPS, given.seconds, routed=given.routed)
