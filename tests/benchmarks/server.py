"""Many live tables on `wealwoe serve` and SQLite, against a bare echo on the same stack.

Each table gets one command a second. A command's time runs until the last of its table's five
clients has the new state, or the echo. The clients are one process, and the server another.
"""

import argparse
import asyncio
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from secrets import token_hex

from clients import SEATS
from measuring import AS_INSTALLED, WEALWOE, show
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from websockets.asyncio.client import connect

from wealwoe import Table
from wealwoe.dispatcher import answer
from wealwoe.log.json_form import to_json
from wealwoe.log.store import read_records
from wealwoe_adapters.server import running
from wealwoe_adapters.stores import open_shelf

SERVE = (*WEALWOE, "serve", "--port", "0")
WARM_UP = 150  # commands at full speed first, so that each state holds its full 20 results
PATIENCE = 30

_SEQ = re.compile(r'"seq": ?(\d+)')


def script(commands):
    """A game of Weal and Woe with helpers and added dice. Its faces are typed, so it replays."""
    table, chance, lines = Table.start("gm", seed=1), random.Random(1), []
    for seat in SEATS[1:]:
        answer(table, {"do": "join", "by": seat})
    while len(lines) < commands:
        roller, helper = chance.sample(SEATS[1:], 2)
        call = {"do": "call", "by": "gm", "seat": roller, "dc": 13, "modifier": 3, "label": "climb"}
        call |= {"helpers": [helper], "unfavorable": chance.random() < 0.5}
        moves = [to_json(move) for seat in SEATS for move in table.legal(seat)]
        moves = [
            move for move in moves if move["do"] in ("throw", "add", "pass", "discard", "keep")
        ]
        message = chance.choice(moves or [call])
        reply = answer(table, message)
        thrown = [event["faces"] for event in reply["events"] if event["type"] == "dice-thrown"]
        lines.append((reply["seq"], message | ({"faces": thrown[0]} if thrown else {})))
    return lines


class Players:
    """One table's clients. They read only each message's start, to leave the CPU to the server."""

    def __init__(self, sockets, is_echo):
        self.sockets, self.is_echo = sockets, is_echo
        self.records = {seat: [] for seat in sockets}
        self.shown = dict.fromkeys(sockets, 0)
        self.times, self.sent = [], {}
        self.all_shown = asyncio.Event()

    async def listen(self, seat):
        async for text in self.sockets[seat]:
            if self.is_echo or text.startswith('{"type":"record"'):
                self.records[seat].append(int(_SEQ.search(text)[1]))
            if self.is_echo or text.startswith('{"type":"state"'):
                self.shown[seat] = int(_SEQ.search(text)[1])
                for seq in [seq for seq in self.sent if seq <= min(self.shown.values())]:
                    self.times.append(time.perf_counter() - self.sent.pop(seq))
                    self.all_shown.set()
            elif '"ok":false' in text[:50]:
                raise RuntimeError(text)

    async def play(self, lines, start=None):
        """With a `start`, a command is timed from when it was due, even if it goes out late."""
        for number, (seq, message) in enumerate(lines):
            due = time.perf_counter() if start is None else start + number
            await asyncio.sleep(due - time.perf_counter())
            self.all_shown.clear()
            self.sent[seq] = due
            await self.sockets[message["by"]].send(
                json.dumps({"seq": seq, **message} if self.is_echo else message)
            )
            await asyncio.wait_for(self.all_shown.wait(), PATIENCE)


@asynccontextmanager
async def seated(url, tables, warm_up, is_echo=False):
    """Connects every client, and plays `warm_up`. `tables` has each one's id and tokens.

    It gives a function that plays further lines, and returns each command's seconds, in order.
    """

    async def play(lines):
        due.extend(seq for seq, _ in lines)
        for game in games:
            game.times.clear()
        start, chance = time.perf_counter(), random.Random(1)
        await asyncio.gather(*(game.play(lines, start + chance.random()) for game in games))
        return sorted(seconds for game in games for seconds in game.times)

    games, due = [], [seq for seq, _ in warm_up]
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as tasks:
        for table, tokens in tables:
            address, sockets = f"ws{url.removeprefix('http')}tables/{table}/live", {}
            for seat in SEATS:
                sockets[seat] = await stack.enter_async_context(connect(address, proxy=None))
                await sockets[seat].send(json.dumps({"token": tokens[seat]}))
                await sockets[seat].recv()
            games.append(Players(sockets, is_echo))
        listeners = [tasks.create_task(game.listen(seat)) for game in games for seat in SEATS]
        await asyncio.gather(*(game.play(warm_up) for game in games))
        yield play
        for listener in listeners:
            listener.cancel()
    if any(seen != due for game in games for seen in game.records.values()):
        raise RuntimeError("A client missed or repeated a record.")


async def measure(url, tables, lines, is_echo, warm_up=WARM_UP):
    async with seated(url, tables, lines[:warm_up], is_echo) as play:
        return await play(lines[warm_up:])


def open_tables(url, count):
    from urllib.request import ProxyHandler, Request, build_opener

    opener = build_opener(ProxyHandler({}))

    def post(path, body, token=""):
        request = Request(
            url + path, json.dumps(body).encode(), {"authorization": f"Bearer {token}"}
        )
        with opener.open(request) as reply:
            return json.load(reply)

    for _ in range(count):
        made = post("tables", {"gm": "gm", "options": {"typed_dice": True}})
        path = f"tables/{made['table']}/tokens"
        tokens = {seat: post(path, {"seat": seat}, made["token"])["token"] for seat in SEATS[1:]}
        yield made["table"], {"gm": made["token"], **tokens}


@contextmanager
def started(*arguments, env=AS_INSTALLED):
    """A server's URL, from the first line that it prints, and its process id."""
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as server:
        try:
            yield server.stdout.readline().split()[-1], server.pid
        finally:
            server.terminate()


def echo():
    tables = defaultdict(list)

    async def live(socket):
        await socket.accept()
        await socket.send_text(await socket.receive_text())
        table = tables[socket.path_params["table"]]
        table.append(socket)
        async for text in socket.iter_text():
            for client in table:
                await client.send_text(text)

    with running.listen("127.0.0.1", 0) as listener:
        print(f"http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
        running.run(
            Starlette(routes=[WebSocketRoute("/tables/{table}/live", live)]), listener, 10**6
        )


def serve_from(database, tables, env):
    store = ("--store", f"sqlite:{database}", "--key", "")
    return started(*SERVE, *store, "--limit", f"new_tables_per_minute={tables}", env=env)


@contextmanager
def served(folder, tables, env=AS_INSTALLED):
    """A new server's URL and process id, and so many tables on it."""
    with (
        tempfile.TemporaryDirectory(dir=folder) as own,
        serve_from(f"{own}/tables.db", tables, env) as (url, pid),
    ):
        yield url, pid, list(open_tables(url, tables))


@contextmanager
def served_copies(folder, tables, lines, env):
    """As `served`, with copies of a table that has played `lines`. That saves minutes of play."""
    with tempfile.TemporaryDirectory(dir=folder) as own:
        with serve_from(database := f"{own}/tables.db", 1, env) as (url, _):
            ((table, tokens),) = opened = list(open_tables(url, 1))
            asyncio.run(measure(url, opened, lines, is_echo=False, warm_up=len(lines)))
        copies = [number.to_bytes(16) for number in range(tables)]
        with closing(open_shelf(f"sqlite:{database}")) as shelf:
            first = shelf.store(bytes.fromhex(table))
            records = list(read_records(first))
            secrets = {name: first.get_secret(name) for name in first.secret_names()}
            for copy in map(shelf.create, copies):
                copy.extend(records)
                # Each token gets a new id, or all the copies would share its allowance.
                holders = [[token_hex(8), *row[1:]] for row in json.loads(secrets[b"tokens"])]
                for name, value in (secrets | {b"tokens": json.dumps(holders).encode()}).items():
                    copy.put_secret(name, value)
        with serve_from(database, tables, env) as (url, pid):
            yield url, pid, [(copy.hex(), tokens) for copy in copies]


def main(folder, tables=200, seconds=30):
    running.allow_many_files()
    lines = script(WARM_UP + seconds)
    with served(folder, tables) as (url, _, opened):
        ours = asyncio.run(measure(url, opened, lines, is_echo=False))
    with started(__file__, "--echo") as (url, _):
        bare = asyncio.run(measure(url, opened, lines, is_echo=True))
    for name, share, reach in ("median", 0.5, ""), ("p99", 0.99, "none lost, under 100 ms"):
        we, peer = (times[int(share * len(times))] * 1e3 for times in (ours, bare))
        title = f"{tables} tables of 5 clients: {name} from command to last client"
        show(title, f"{we:.1f} ms, none lost", f"a bare echo {peer:.1f} ms", we / peer, reach)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--folder", help="for SQLite, since a temporary folder may be in memory")
    parser.add_argument("--echo", action="store_true", help="be the bare echo server")
    given = parser.parse_args()
    echo() if given.echo else main(given.folder, given.tables, given.seconds)
