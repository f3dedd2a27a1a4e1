"""What worker.js runs under Pyodide: one table, which speaks as the server does.

Whoever has the page has the whole game, so a token only names a seat.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import parse_qsl, quote, unquote

from attrs import asdict

from wealwoe.commands import Join
from wealwoe.dispatcher import Dispatcher, Played
from wealwoe.errors import Refused, WealwoeError
from wealwoe.host.spelling import spelling
from wealwoe.log.json_form import Json, from_json
from wealwoe.log.store import MemoryStore, hash_at
from wealwoe.slow_questions import SlowQuestion
from wealwoe.table import Table
from wealwoe.trust.evidence_file import holds_a_log, is_evidence, read_evidence
from wealwoe.views import View, to_json
from wealwoe.views.replies import state_updates
from wealwoe_adapters.server import bodies, claims, slow
from wealwoe_adapters.server.given import read_query, read_start
from wealwoe_adapters.server.history import LOG_TYPES, History, log_chunks, log_name
from wealwoe_adapters.server.replies import EXPECTED, Denied, failure, status_of, unauthorized
from wealwoe_adapters.server.tokens import Holder
from wealwoe_adapters.stores import resume_table
from wealwoe_adapters.web.local.journal import Journal

_SEAT, _SPECTATOR = "seat:", "spectator"
_LEFT = "You have left this table."


class Host:
    """Starts from a journal's entries, as a JSON list."""

    def __init__(self, entries: str) -> None:
        self._store = Journal()
        for entry in json.loads(entries):
            self._store.load(entry)
        self._table = resume_table(self._store)
        self._dispatcher, self._history = Dispatcher(self._table), History(self._store)
        self._sockets: dict[int, Holder] = {}
        self._connected: tuple[str, ...] = ()
        self._out: list[tuple[int, Json]] = []

    def turn(self, entries: str, asked: str) -> str:
        """Catch up with other tabs' entries, and do one thing.

        The result has the `entry` to keep, and `out`: what to send on each port once it is kept.
        """
        if new := json.loads(entries):
            for entry in new:
                self._store.load(entry)
            self._table.refresh()
            self._publish()
        port, job = json.loads(asked)
        try:
            self._do(port, job)
        except EXPECTED as error:
            self._send(port, failure(error))
        out, self._out = self._out, []
        return json.dumps({"entry": self._store.take_entry(), "out": out})

    def _do(self, port: int, job: Json) -> None:
        match job:
            case {"open": dict(new)}:
                if "log" in new:
                    self._restore(bytes.fromhex(new["log"]))
                elif not self._table.state.seq:
                    self._table.send(read_start(new))
                self._send(port, {"ok": True, "table": self._table.state.table.hex()})
            case {"sit": seat}:
                self._send(port, self._sit({"seat": seat}))
            case {"route": _}:
                self._send(port, self._respond(**job))
            case {"text": str(text)} if port in self._sockets:
                self._answer(port, json.loads(text))
            case {"text": str(text)}:
                self._greet(port, from_json(json.loads(text), bodies.Greeting, "The greeting"))
            case {"close": True}:
                self._sockets.pop(port, None)
                self._publish()

    def _restore(self, file: bytes) -> None:
        """A game that is kept here is never replaced. It may be this one, played further."""
        try:
            entries = read_evidence(file).entries if holds_a_log(file) or is_evidence(file) else ()
            saved = Table(MemoryStore(entries() if entries else ()))  # checked before any is kept
        except WealwoeError as error:
            raise Refused("bad-command", str(error)) from None
        if not saved.state.seq:
            raise Refused("bad-command", "That file holds no game. Give a log or an evidence file.")
        if not self._table.state.seq:
            self._store.extend(saved.records)
            self._table.refresh()
        elif hash_at(self._store, saved.state.seq) != saved.head:
            raise Refused(
                "conflict",
                "This browser keeps a game under that name which does not hold all of this log. "
                "Choose another name.",
            )

    def _sit(self, given: Json) -> bodies.TokenMade:
        seat = from_json(given, bodies.NewToken, "A seat").seat
        if seat is not None:
            seat = spelling(self._table.state, seat)
            if not self._table.state.seat(seat):
                self._table.send(Join(by=seat))
                self._publish()
        token = _SPECTATOR if seat is None else _SEAT + quote(seat, safe="")
        return bodies.TokenMade(id=token, seat=seat, token=token)

    def _holder(self, token: str) -> Holder:
        state = self._table.state
        seat = unquote(token.removeprefix(_SEAT)) if token.startswith(_SEAT) else None
        if token != _SPECTATOR and not (seat and state.seat(seat)):
            raise unauthorized()
        return Holder(token, seat, token, seq=state.seq)

    def _greet(self, port: int, greeting: bodies.Greeting) -> None:
        state = self._table.state
        try:
            holder = self._holder(greeting.token)
        except Denied:
            self._send(port, {"left": _LEFT})
            return
        self._publish()  # so that its updates begin here
        self._send(port, bodies.Hello(seat=holder.seat, role=holder.role(state.gm), seq=state.seq))
        if greeting.after is not None and greeting.after < state.seq:
            for before, record, _ in self._history.steps(greeting.after, state.seq):
                self._send(port, Played(record, before).update())
        self._send(port, state_updates(self._table, [holder.seat])[holder.seat])
        self._send(port, bodies.Presence(connected=self._connected))
        self._sockets[port] = holder
        self._publish()

    def _answer(self, port: int, message: Json) -> None:
        seat, ref = self._sockets[port].seat, message.pop("ref", None)
        reply: Json | SlowQuestion = {"ok": True}
        try:
            if "claim" in message and "do" not in message:
                claim = from_json(message, bodies.Claim, "A claim")
                claims.grant(self._store, self._table.state, seat, claim)
            else:
                reply = self._dispatcher.begin(seat, message, brief=True)
        except EXPECTED as error:
            reply = failure(error)
        if isinstance(reply, SlowQuestion):
            reply = reply.answer(self._table.read(*reply.span))
        self._publish()  # a reply comes after the state that it made
        self._send(port, {"type": "reply", "ref": ref, **reply})

    def _publish(self) -> None:
        for port, holder in list(self._sockets.items()):
            if holder.has_left(self._table.state):
                del self._sockets[port]
                self._send(port, {"left": _LEFT})
        seats = {holder.seat for holder in self._sockets.values()}
        updates = self._dispatcher.updates(seats)
        connected = tuple(sorted(filter(None, seats)))
        for port, holder in self._sockets.items():
            self._out += [(port, update) for update in updates[holder.seat]]
            if connected != self._connected:
                self._send(port, bodies.Presence(connected=connected))
        self._connected = connected

    def _send(self, port: int, frame: View | Json) -> None:
        self._out.append((port, to_json(frame) if isinstance(frame, View) else frame))

    def _respond(self, **request: Any) -> Json:
        """An HTTP response: its `status`, its `type`, and its body in `hex`."""
        try:
            made = self._route(**request)
        except EXPECTED as error:
            made = failure(error)
        if isinstance(made, tuple):
            return {"status": 200, "type": made[0], "hex": made[1].hex()}
        reply = to_json(made) if isinstance(made, View) else made
        body = json.dumps(reply).encode().hex()
        return {"status": status_of(reply), "type": "application/json", "hex": body}

    def _route(
        self, method: str, route: str, query: str, token: str, body: Json | None = None
    ) -> View | Json | tuple[str, bytes]:
        holder, state, given = self._holder(token), self._table.state, parse_qsl(query)
        match method, route:
            case "GET", "me":
                return bodies.Me(seat=holder.seat, role=holder.role(state.gm))
            case "GET", "records":
                asked = asdict(read_query(given, bodies.RecordsQuery))
                return self._dispatcher.answer_for(holder.seat, {"ask": "records", **asked})
            case "GET", "state":
                to = read_query(given, bodies.StateQuery).to
                return self._history.state(to, state.seq)
            case "GET", "story":
                return self._history.story(read_query(given, bodies.StoryQuery), state.seq)
            case "GET", "log":
                form = read_query(given, bodies.LogQuery).format
                return LOG_TYPES[form], self._log(form)
            case "GET", "report":
                roll = read_query(given, bodies.ReportQuery).roll
                with self._log_file() as log:
                    return "text/html", slow.report(log, roll, log.name)[0].encode()
            case "GET", "recap":
                # Pyodide knows the browser's time zone, and none by name.
                asked = asdict(read_query(given, bodies.RecapQuery)) | {"zone": None}
                with self._log_file() as log:
                    return f"text/{asked['format']}", slow.recap(log, asked, log.name)[0].encode()
            case "POST", "tokens":
                if holder.seat != state.gm:
                    raise Refused("not-allowed", "Only the GM can seat a player.")
                return self._sit(body or {})
        raise Denied("not-found", f"A table that is kept in a browser has no {method} {route}.")

    def _log(self, form: str = "wwlog") -> bytes:
        return b"".join(log_chunks(self._store, self._table.state.seq, form))

    @contextmanager
    def _log_file(self) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            log = Path(folder, log_name(self._table.state, "wwlog"))
            log.write_bytes(self._log())
            yield log
