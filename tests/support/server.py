"""A real server on a free loopback port, and a small client for it.

with serving() as server:                   # store=, key=, origins=, limits= as in create_app
    table = server.table("rogue", "fighter", typed_dice=True)     # the GM is "gm"
    table.link("rogue")                     # what a player opens
    table.send("rogue", do="roll", dc=10)   # the reply
    table.get("gm", "log").content
    with table.live("rogue", after=0) as client:
        client.until("state")
"""

import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import httpx
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from wealwoe_adapters.server import create_app, running

PATIENCE = 60
SERVE = [sys.executable, "-c", "from wealwoe_adapters.cli.main import main; main()", "serve"]


def bearer(token):
    return {"authorization": f"Bearer {token}"} if token else {}


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.01)
    return found


class Server:
    def __init__(self, url, key=None, trust=False):
        self.url, self.key = url.rstrip("/"), key
        self.http = httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False, verify=trust)

    def table(self, *players, gm="gm", rules="weal-woe", **options):
        body = {"gm": gm, "rules": rules, "options": options}
        made = self.http.post("/tables", json=body, headers=bearer(self.key))
        assert made.status_code == 201, made.text
        table = HostedTable(self, made.json()["table"], {gm: made.json()["token"]}, gm)
        for player in players:
            table.invite(player)
        return table


class HostedTable:
    """`tokens` holds each seat's latest token, and under None a spectator's."""

    def __init__(self, server, table_id, tokens, gm="gm"):
        self.server, self.id, self.tokens, self.gm = server, table_id, tokens, gm

    def through(self, server):
        return HostedTable(server, self.id, self.tokens, self.gm)

    def invite(self, seat=None):
        made = self.request(self.gm, "POST", "tokens", json={"seat": seat})
        assert made.status_code == 201, made.text
        self.tokens[seat] = made.json()["token"]
        return made.json()

    def link(self, seat):
        return f"{self.server.url}/#table={self.id}&token={self.tokens[seat]}"

    def request(self, seat, method, path, /, headers=None, **more):
        headers = bearer(self.tokens[seat]) | (headers or {})
        return self.server.http.request(
            method, f"/tables/{self.id}/{path}", headers=headers, **more
        )

    def get(self, seat, path, /, **query):
        return self.request(seat, "GET", path, params=query)

    def send(self, seat, /, **message):
        return self.request(seat, "POST", "messages", json=message).json()

    @contextmanager
    def socket(self, **settings):
        """A WebSocket that has sent nothing yet."""
        url = f"ws{self.server.url.removeprefix('http')}/tables/{self.id}/live"
        settings = {"max_size": None, "max_queue": None, "close_timeout": 1} | settings
        with connect(url, proxy=None, open_timeout=PATIENCE, **settings) as socket:
            yield Live(socket)

    @contextmanager
    def live(self, seat, after=None, **settings):
        """A WebSocket that the server has greeted."""
        with self.socket(**settings) as client:
            client.say(token=self.tokens[seat], after=after)
            client.hello = client.until("hello")
            yield client


class Live:
    """`seen` holds every message read so far."""

    def __init__(self, socket):
        self.socket, self.seen = socket, []

    @property
    def records(self):
        return [message["record"] for message in self.seen if message["type"] == "record"]

    def say(self, **message):
        self.socket.send(json.dumps(message))

    def next(self):
        self.seen.append(json.loads(self.socket.recv(PATIENCE)))
        return self.seen[-1]

    def until(self, kind, **fields):
        while not (message := self.next()).items() >= {"type": kind, **fields}.items():
            pass
        return message

    def send(self, **message):
        self.say(**message, ref=(ref := len(self.seen)))
        return self.until("reply", ref=ref)

    def closing(self):
        """The close frame that the server ends with, if any."""
        try:
            while True:
                self.next()
        except ConnectionClosed as closed:
            return closed.rcvd


@contextmanager
def serving(store="memory:", *, port=0, app=None, **settings):
    """A server in a thread. Give `app` to serve another ASGI app."""
    with running.listen("127.0.0.1", port) as listener:
        server = Server(f"http://127.0.0.1:{listener.getsockname()[1]}", settings.get("key"))
        uvicorn = running.server_for(app or create_app(store, **settings))
        thread = threading.Thread(target=uvicorn.run, args=([listener],), daemon=True)
        thread.start()
        try:
            wait_for(lambda: uvicorn.started or not thread.is_alive())
            assert uvicorn.started
            yield server
        finally:
            server.http.close()
            uvicorn.should_exit = True
            thread.join(PATIENCE)
    assert not thread.is_alive(), "The server did not stop."


@contextmanager
def serve_command(folder, *arguments, key=None, trust=False):
    """`wealwoe serve`, run in a folder. It also has `process`, and `output()` so far."""
    path = folder / f"output-{time.monotonic_ns()}.txt"
    settings = {name: value for name, value in os.environ.items() if "WEALWOE" not in name}
    with path.open("wb") as output:
        process = subprocess.Popen(
            [*SERVE, "--port", "0", *arguments],
            cwd=folder,
            env=settings | ({"WEALWOE_KEY": key} if key else {}),
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        wait_for(lambda: "Ctrl+C" in path.read_text() or process.poll() is not None)
        assert process.poll() is None, path.read_text()
        server = Server(re.search(r"https?://\S+", path.read_text())[0], key, trust)
        server.process, server.output = process, path.read_text
        with server.http:
            assert server.http.get("/health").is_success
            yield server
    finally:
        process.terminate()
        try:
            process.wait(PATIENCE)
        finally:
            process.kill()
