"""The client: a copy of the table that follows the host's, and one seat's way to play at it."""

import json
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from ssl import SSLContext
from typing import Any, Self

import click

from wealwoe.commands import Abandon, Command, Throwing
from wealwoe.errors import DamagedLog, Refused, WealwoeError
from wealwoe.events import ThrowRequested
from wealwoe.frozen import evolve
from wealwoe.lines import saying
from wealwoe.log import frames
from wealwoe.log.from_bytes import entries_from_bytes
from wealwoe.log.json_form import Json, command_from_json, tidied, to_json
from wealwoe.log.json_lines import entry_from_json
from wealwoe.log.records import Record, open_records
from wealwoe.log.shapes import Malformed
from wealwoe.log.store import MemoryStore
from wealwoe.questions import Say
from wealwoe.state import State
from wealwoe.table import Table
from wealwoe.trust.evidence import Receipt, ThrowNote
from wealwoe.trust.evidence_file import evidence_text
from wealwoe_adapters.client.connection import Connection, Status
from wealwoe_adapters.client.keeping import Keeping
from wealwoe_adapters.client.link import Disconnected, SeatLink
from wealwoe_adapters.client.witnessing import Witnessing

# For so long a command is signed anew if the game moves under it. Longer, and the host could
# pick its moment.
_SIGN_AGAIN_SECONDS = 10.0
_RECEIPT_SECONDS = 20.0


class Client:
    """The seat of a link. It is ready once it is made. Its calls block, and any thread may make
    them.

    Its key, notes and receipts are kept under `folder`: by default $WEALWOE_HOME, or the user's own
    folder for settings. Only their owner can read them, and the token is never among them.
    Processes that share a folder are one device. It gets a receipt within 20 seconds of a change.
    `ssl` is an `SSLContext`; SSL_CERT_FILE also names an authority to trust.

    A call raises `Disconnected` if the link is revoked, if the seat has left, or if no answer comes
    in `timeout` seconds. Send the command again with the same `id`, and it counts once.
    """

    def __init__(
        self,
        link: str,
        *,
        folder: str | os.PathLike[str] | None = None,
        ssl: SSLContext | None = None,
        timeout: float = 60,
    ) -> None:
        self._link, self._timeout = SeatLink.parse(link, ssl), timeout
        self._connection = Connection(self._link, lambda: self.state.seq, self._receive)
        self._seat = self._own_seat()
        home = Path(folder or os.environ.get("WEALWOE_HOME") or click.get_app_dir("wealwoe"))
        # Before the log, so that no note is newer than it.
        self._keeping = Keeping(home, self._link.table, self._seat)
        self._log = MemoryStore(entries_from_bytes(self._link.get("log")))
        self._table = Table(self._log)
        if self.state.table.hex() != self._link.table:
            raise WealwoeError("The server sent the log of another table than the link names.")
        self._witnessing = Witnessing(self._seat, self._link.table, self._keeping, self._connection)
        self._witnessing.compare(self._log)
        self._connected: tuple[str, ...] | None = None
        self._signs = True
        self._subscribers: dict[object, Callable[[Record, State], object]] = {}
        self._news: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._receipted = 0
        self._connection.start()
        for work in (self._answer_throws, self._collect_receipts, self._tell_subscribers):
            threading.Thread(target=work, name="wealwoe-client", daemon=True).start()
        try:
            self._connection.live(self._deadline())
            self.wait(lambda _: self._connected is not None)  # or the GM would find no witness
        except BaseException:
            self._stop()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def seat(self) -> str | None:
        """None for a spectator."""
        return self._seat

    @property
    def state(self) -> State:
        """The public state, replayed here from the records. The GM's secrets take a question."""
        return self._table.state

    @property
    def status(self) -> Status:
        """`live`, `reconnecting` or `closed`."""
        return self._connection.status

    @property
    def key(self) -> bytes | None:
        """The public key that signs this seat's commands, unless the host takes no signatures."""
        return self._keeping.key if self._signs and self._seat else None

    @property
    def folder(self) -> Path:
        """Where this seat's key and notes are kept."""
        return self._keeping.folder

    @property
    def alarms(self) -> tuple[tuple[int, str], ...]:
        """What did not check out: a record's number, and a sentence."""
        return tuple(self._witnessing.alarms)

    @property
    def notes(self) -> tuple[ThrowNote | Receipt, ...]:
        """This device's notes and receipts, for `audit`."""
        return self._witnessing.witness.notes

    def read(self, after: int = 0, limit: int | None = None) -> Iterator[Record]:
        """The records that follow record `after`, from this client's own copy."""
        return self._table.read(after, limit)

    def send(self, command: Command | Mapping[str, Any]) -> Record:
        """Play a command, or its JSON without `by`, and return its record, or raise `Refused`.

        It counts once, however often the connection drops. A throw gets a witness, unless it has
        `faces` or its JSON has `"witness": null`. If that is this seat, the dice have landed.
        """
        unwitnessed = isinstance(command, Mapping) and command.get("witness", "") is None
        sent = self._command(command)
        if isinstance(sent, Throwing) and not (unwitnessed or sent.witness or sent.faces):
            sent = evolve(sent, witness=self._witness_for(sent))
        record = self._play(sent)
        if getattr(sent, "witness", None) == self._seat:
            self.wait(lambda state: all(each.witness != self._seat for each in state.throws))
        return record

    def ask(self, question: Mapping[str, Any]) -> Json:
        """The reply to one of the protocol's questions, or `Refused`."""
        if "ask" not in question or "do" in question:
            raise Refused("bad-command", "A question has an `ask`. For a command, use `send`.")
        return self._post(dict(question))

    def say(self, line: str) -> list[str]:
        """Send the commands of a line of the prompt, or return its question's answer."""
        commands = self._commands_in(line)
        for command in commands:
            self.send(command)
        return [] if commands else list(self._post({"say": line})["lines"])

    def subscribe(self, callback: Callable[[Record, State], object]) -> Callable[[], None]:
        """Call back with each later record and the state before it. Returns how to stop.

        Callbacks run in order, in a thread of the client's, and may send.
        """
        self._subscribers[key := object()] = callback

        def unsubscribe() -> None:
            self._subscribers.pop(key, None)

        return unsubscribe

    def wait(self, until: Callable[[State], object], timeout: float | None = None) -> bool:
        """Wait for a state of which `until` is true. False if none came in time."""
        return bool(self._connection.wait(lambda: until(self.state), self._deadline(timeout)))

    def receipt(self) -> str:
        """Get the host's receipt for the log as it is now, and keep it."""
        try:
            line = str(json.loads(self._link.get("receipt"))["receipt"])
        except (ValueError, LookupError, TypeError):
            raise Disconnected("The server's answer holds no receipt.") from None
        count = Receipt.parse(line).count
        if self.wait(lambda state: state.seq >= count):
            with self._connection.changed:
                self._witnessing.keep_receipt(line, self.state, self._log)
                self._receipted = count
        return line

    def save_evidence(self, path: str | os.PathLike[str] | None = None) -> Path:
        """Write the log, the notes and the receipts as one file, for `wealwoe audit`.

        It needs no host. With no `path`, the file is put beside the notes.
        """
        self._try_receipt()
        with self._connection.changed:
            log, notes = [frames.frame(*entry[1:]) for entry in self._log.read()], self.notes
        text = evidence_text(frames.HEADER + b"".join(log), notes, seat=self._seat, held=notes)
        return self._keeping.save(Path(path or self.folder / "evidence.json"), text)

    def close(self) -> None:
        """Get a last receipt, and hang up."""
        self._try_receipt()
        self._stop()

    def _try_receipt(self) -> None:
        if self.status == "live" and self._receipted < self.state.seq:
            with suppress(WealwoeError):
                self.receipt()

    def _stop(self) -> None:
        self._connection.end("This client was closed.")
        self._news.put(None)

    def _deadline(self, timeout: float | None = None) -> float:
        return time.monotonic() + (self._timeout if timeout is None else timeout)

    def _own_seat(self) -> str | None:
        try:
            seat = json.loads(self._link.get("me"))["seat"]
        except (ValueError, LookupError, TypeError):
            raise Disconnected(f"{self._link.server} is not a wealwoe server.") from None
        return seat and str(seat)

    def _command(self, given: Command | Mapping[str, Any]) -> Command:
        if not self._seat:
            raise Refused("not-allowed", "A spectator can only watch. Ask the GM for a seat.")
        try:
            if isinstance(given, Mapping):
                return command_from_json({"by": self._seat, **given})
            return tidied(given)
        except Malformed as error:
            raise Refused("bad-command", str(error)) from None

    def _commands_in(self, line: str) -> list[Command]:
        """Read here if it can be, so that the host does not choose what is signed."""
        state = self.state
        if self._seat == state.gm and any(sheet.seal for sheet in state.cast):
            return [*map(self._command, self._post({"ask": "line", "line": line})["commands"])]
        try:
            return saying.read(Say(say=line, by=self._seat), state)[0]
        except Malformed as error:
            raise Refused("bad-command", str(error)) from None

    def _witness_for(self, command: Command) -> str | None:
        """A player witnesses their own dice, and the connected players take turns at the GM's."""
        state = self.state
        if self._seat != state.gm:
            return self._seat
        unfit = {state.gm, *(each.witness for each in state.throws if type(command) is Abandon)}
        present = [s.name for s in state.seats if not s.away and s.name not in unfit]
        ready = [seat for seat in present if seat in (self._connected or ())]
        return ready[state.seq % len(ready)] if ready else None

    def _play(self, command: Command) -> Record:
        command = evolve(command, id=command.id or self._keeping.retry_key())
        self._connection.live(self._deadline())
        until = self._deadline(_SIGN_AGAIN_SECONDS)
        while True:
            with self._connection.changed:
                sent = self._keeping.sign(command, self._table) if self._signs else command
            try:
                return self._record(self._post(to_json(sent))["seq"])
            except Refused as refusal:
                if refusal.code == "cannot-verify" and sent.signature:
                    self._signs = False
                elif refusal.code != "stale" or time.monotonic() > until:
                    raise

    def _post(self, message: Json) -> Json:
        return self._connection.post(message, self._deadline())

    def _record(self, seq: int) -> Record:
        if not self.wait(lambda state: state.seq >= seq):
            raise Disconnected(f"The host says that this is record {seq}, and has not sent it.")
        return next(self.read(seq - 1, 1))

    def _receive(self, frame: Json) -> None:
        if frame["type"] == "presence":
            self._connected = tuple(frame["connected"])
        elif frame["type"] == "state":
            self._signs = self._signs and "devices" in frame["state"]
        elif frame["type"] == "record":
            before = self.state
            try:
                entry = entry_from_json(frame["record"], before.seq + 1)
                (record,) = open_records([entry], before.seq, self._table.head)
            except DamagedLog as error:
                self._witnessing.alarm(error.seq, "This record does not follow those that you saw.")
                raise Disconnected(
                    f"The host's log is no longer the one seen here. {error}"
                ) from None
            self._log.append(record)
            self._table.refresh()
            self._witnessing.see(record, before, self._record)
            for callback in list(self._subscribers.values()):
                self._news.put(partial(callback, record, before))

    def _tell_subscribers(self) -> None:
        while tell := self._news.get():
            try:
                tell()
            except Exception:
                logging.getLogger("wealwoe").exception("A client's subscriber failed.")

    def _answer_throws(self) -> None:
        def due() -> ThrowRequested | None:
            return self._witnessing.due(self.state) if self.status == "live" else None

        while self.status != "closed":
            with suppress(Disconnected):
                if pending := self._connection.wait(due, self._deadline()):
                    request = self._record(pending.throw)
                    self._witnessing.answer(request, pending, self._post, self._play)

    def _collect_receipts(self) -> None:
        while self.status != "closed":
            with suppress(Disconnected):
                self._connection.pause(_RECEIPT_SECONDS)
            self._try_receipt()  # one that fails is made up for by the next
