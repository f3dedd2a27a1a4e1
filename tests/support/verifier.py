"""A plain web host for the verifier, and a game as browsers play it: signed and witnessed."""

import random
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from support.devices import Device
from support.games import fixed_table
from wealwoe import Close, Join, MemoryStore, Roll, Start, Witness
from wealwoe.log import frames
from wealwoe.trust.evidence import Receipt
from wealwoe.trust.evidence_file import evidence_text
from wealwoe_adapters.receipts import host_key, make_receipt, verify

PLAYERS = ("ann", "ben", "cy", "di")


class _Host(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        """It knows no more types than the oldest hosts."""
        known = path.endswith((".html", ".js", ".css", ".svg"))
        return super().guess_type(path) if known else "application/octet-stream"

    def log_request(self, *_):
        self.server.asked.append((self.command, self.path))

    def log_message(self, *_):
        pass


@contextmanager
def web_host(folder):
    """Its `asked` lists each request, and `stop()` takes it off the network."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Host, directory=str(folder)))
    server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/"
    server.stop = lambda: (server.shutdown(), server.server_close())
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield server
    finally:
        server.stop()


def log_of(entries):
    return frames.HEADER + b"".join(frames.frame(*entry[1:]) for entry in entries)


class Campaign:
    """Each player signs every command, and witnesses their own throws."""

    def __init__(self):
        self.store, self._random = MemoryStore(), random.Random(1)
        self.table = fixed_table(self.store, key=host_key(self.store), verify=verify)
        self.table.send(Start(by="gm"))
        self.devices = {seat: Device(seat, n) for n, seat in enumerate(("gm", *PLAYERS), 1)}
        table, entropy = self.table.state.table, random.Random("nonces").randbytes
        self.witnesses = {seat: Witness(seat, table, entropy=entropy) for seat in PLAYERS}
        for seat in PLAYERS:
            self.table.send(Join(by=seat))

    def send(self, command):
        return self.devices[command.by].send(self.table, command)

    def roll(self, seat, label, dc=12):
        witness = self.witnesses[seat]
        request = self.send(Roll(by=seat, label=label, dc=dc, modifier=2, witness=seat))
        witness.see(self.send(witness.see(request)))
        while self.table.state.open:
            self.send(Close(by="gm", roll=self.table.state.open[0].roll))

    def play(self, records):
        while self.table.state.seq < records:
            self.roll(self._random.choice(PLAYERS), self._random.choice(("climb", "sneak", "lie")))
        return self

    def receipt(self):
        return make_receipt(self.store, self.table.state, self.table.head)

    def evidence(self, seat):
        notes = [*self.witnesses[seat].notes, Receipt.parse(self.receipt())]
        return evidence_text(log_of(self.store.read()), notes, seat=seat).encode()
