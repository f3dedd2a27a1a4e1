"""A table's five clients, which send what the page sends and read as little as they can.

They share the machine with the server. A WebSocket library would cost as much here as the server
does there, so these read frames by hand, and search a state's text without parsing it.
"""

import asyncio
import json
import random
import re
import time
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

SEATS = ("gm", "rogue", "fighter", "ranger", "bard")
PATIENCE = 20
# What a page asks by itself, by the seconds between: a receipt, and a heartbeat.
CHORES = {20: {"ask": "receipt"}, 25: {"ask": "records", "limit": 0}}

_MOVES = ("throw", "add", "pass", "discard", "keep")
_KEYS = {
    seat: Ed25519PrivateKey.from_private_bytes(sha256(seat.encode()).digest()) for seat in SEATS
}
_PUBLIC = {seat: key.public_key().public_bytes_raw().hex() for seat, key in _KEYS.items()}
_SEQ = re.compile(rb'"(?:seq|after)": ?(\d+)')  # an echoed greeting has `after`
_HASH = re.compile(rb'"hash":"(\w+)"')
_UPGRADE = (
    "Host: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13"
)


def next_command(legal, chance):
    """A move on the open roll. With none, the GM calls for a roll, or one time in four rolls."""
    player, helper = chance.sample(SEATS[1:], 2)
    terms = {"by": "gm", "dc": 13, "modifier": 3, "label": "climb"}
    if moves := [move for move in legal if move["do"] in _MOVES]:
        move = {key: value for key, value in chance.choice(moves).items() if value is not None}
        if move["do"] in ("throw", "add"):
            move["witness"] = player if move["by"] == "gm" else move["by"]
        return move
    if chance.random() < 0.25:
        return {"do": "roll", **terms, "witness": player}
    unfavorable = chance.random() < 0.5
    return {"do": "call", **terms, "seat": player, "helpers": [helper], "unfavorable": unfavorable}


def nonce(witness, throw, chance):
    return {"do": "nonce", "by": witness, "throw": throw, "nonce": chance.randbytes(32).hex()}


def signed(command, table, seen, head, chance):
    """With a retry key and a signature, as docs/trust.md has it."""
    by, key, salt = command["by"], f"web.{chance.randbytes(16).hex()}", chance.randbytes(16)
    text = json.dumps({k: v for k, v in command.items() if k != "by"}, separators=(",", ":"))
    digest = sha256(b"ww1/text\0" + salt + text.encode()).digest()
    names = (len(name).to_bytes(2) + name.encode() for name in (command["do"], by, key))
    value = _KEYS[by].sign(b"".join([b"ww1/command\0", table, head, digest, *names])).hex()
    signature = {"key": _PUBLIC[by], "seen": seen, "value": value, "text": text, "salt": salt.hex()}
    return command | {"id": key, "signature": signature}


class Socket(asyncio.Protocol):
    def __init__(self, path, receive):
        self._path, self._receive, self._unread = path, receive, b""
        self.opened = asyncio.get_running_loop().create_future()

    def connection_made(self, transport):
        self.transport = transport
        transport.write(f"GET {self._path} HTTP/1.1\r\n{_UPGRADE}\r\n\r\n".encode())

    def send(self, message):
        self._frame(0x81, json.dumps(message).encode())

    def data_received(self, data):
        data, at = self._unread + data, 0
        if not self.opened.done() and b"\r\n\r\n" in data:
            at = data.index(b"\r\n\r\n") + 4
            self.opened.set_result(None)
        while self.opened.done() and len(data) >= at + 2:
            start = at + {126: 4, 127: 10}.get(data[at + 1], 2)
            end = start + (int.from_bytes(data[at + 2 : start]) or data[at + 1])
            if end > len(data):
                break
            if data[at] == 0x81:
                self._receive(data[start:end])
            elif data[at] == 0x89:
                self._frame(0x8A, data[start:end])  # a ping gets its pong
            at = end
        self._unread = data[at:]

    def _frame(self, kind, payload):
        size = len(payload)
        length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
        self.transport.write(bytes([kind]) + length + bytes(4) + payload)  # a mask of zeros


class Party:
    """`ports` has each seat's server. `faults` counts whatever was refused, missed or repeated."""

    def __init__(self, name, ports, tokens, start, head):
        self._path, self._ports, self._tokens = f"/tables/{name}", ports, tokens
        self._table, self.seq, self._head = start.table, start.seq, head
        self._chance = random.Random(name)
        self._sockets, self._legal, self._waits = {}, {}, []
        # A page opens with some of the story, which has the server replay the log.
        self._told = dict.fromkeys(SEATS, self.seq) | {"gm": self.seq - 1}
        self._shown = dict.fromkeys(SEATS, 0)
        self._replies = dict.fromkeys(SEATS, 0)
        self.faults = self.unanswered = 0

    async def connect(self):
        for seat in SEATS:
            socket = Socket(f"{self._path}/live", lambda text, by=seat: self._receive(by, text))
            await asyncio.get_running_loop().create_connection(
                lambda socket=socket: socket, "127.0.0.1", self._ports[seat]
            )
            await asyncio.wait_for(socket.opened, PATIENCE)
            socket.send({"token": self._tokens[seat], "after": self._told[seat]})
            self._sockets[seat] = socket
        await self._until_shown(SEATS)

    def close(self):
        for socket in self._sockets.values():
            socket.transport.abort()

    async def play(self, due):
        """Seconds from when a command was due until all five have its state, with any dice."""
        await asyncio.sleep(due - time.perf_counter())
        try:
            await self._command()
            await self._until_shown(SEATS)
        except TimeoutError:
            self.faults += 1
        return time.perf_counter() - due

    async def settle(self):
        try:
            await self._until(lambda: not self.unanswered)
        except TimeoutError:
            self.faults += self.unanswered

    def ask(self, question):
        """All five at once, as their timers began together."""
        self.unanswered += len(SEATS)
        for socket in self._sockets.values():
            socket.send(question)

    async def _command(self):
        legal = [move for seat in SEATS for move in json.loads(self._legal[seat])]
        command = next_command(legal, self._chance)
        self._send(command)
        if witness := command.get("witness"):
            await self._until_shown([witness])
            if witness != command["by"]:
                replies = self._replies[witness]
                self.unanswered += 1
                self._sockets[witness].send({"claim": self.seq, "device": "0" * 12, "ref": 0})
                await self._until(lambda: self._replies[witness] > replies)
            self._send(nonce(witness, self.seq, self._chance))

    def _send(self, command):
        message = signed(command, self._table, self.seq, self._head, self._chance)
        self.seq += 1
        self.unanswered += 1
        self._sockets[message.pop("by")].send(message | {"ref": self.seq})

    def _receive(self, seat, text):
        if text.startswith(b'{"type":"record"'):
            seq = int(_SEQ.search(text)[1])
            self.faults += seq != self._told[seat] + 1
            self._told[seat] = seq
            if seq == self.seq:
                self._head = bytes.fromhex(_HASH.search(text)[1].decode())
            return
        if text.startswith(b'{"type":"state"'):
            self._shown[seat] = int(_SEQ.search(text)[1])
            self.faults += self._shown[seat] != self._told[seat]
            start = text.index(b'"legal":') + len(b'"legal":')
            self._legal[seat] = text[start : text.index(b',"moves":', start)]
        elif text.startswith(b'{"type":"reply"'):
            self._replies[seat] += b'"ref":0,' in text[:30]
            self.unanswered -= 1
            self.faults += b'"ok":true' not in text[:50]
        self._wake()

    def _wake(self):
        for holds, future in self._waits:
            if not future.done() and holds():
                future.set_result(None)

    async def _until_shown(self, seats):
        await self._until(lambda: all(self._shown[seat] >= self.seq for seat in seats))

    async def _until(self, holds):
        self._waits = [(holds, future := asyncio.get_running_loop().create_future())]
        self._wake()
        async with asyncio.timeout(PATIENCE):
            await future


class EchoedParty(Party):
    """Each command goes once to a server that only repeats it to the five."""

    def __init__(self, *setup):
        super().__init__(*setup)
        self._told["gm"] = self.seq

    def ask(self, question):
        pass

    async def _command(self):
        self.seq += 1
        self._sockets["gm"].send({"seq": self.seq, **next_command([], self._chance)})

    def _receive(self, seat, text):
        self._shown[seat] = int(_SEQ.search(text)[1])
        self._wake()
