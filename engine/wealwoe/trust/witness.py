"""A witness's side of a throw: it supplies the nonce, checks the result, and keeps notes."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from wealwoe import events as e
from wealwoe.commands import Nonce
from wealwoe.errors import WealwoeError
from wealwoe.events.trust import whole_throws
from wealwoe.host import defaults
from wealwoe.log import json_form
from wealwoe.log.json_form import Json
from wealwoe.log.records import Record
from wealwoe.log.shapes import Malformed
from wealwoe.log.tags import NAME_OF
from wealwoe.play.throws import derived
from wealwoe.table import Table
from wealwoe.trust import promises, proofs
from wealwoe.trust.evidence import Receipt, ThrowNote, as_notes, note_line

__all__ = ["Dispute", "Witness"]

_READ = {
    NAME_OF[kind]
    for kind in (e.ThrowRequested, e.ThrowWitnessed, e.DiceThrown, e.DiceRevealed, e.DiceContinued)
}


class Dispute(WealwoeError):
    """The host showed a witness something that an honest host does not."""


class Witness:
    """Witnesses the throws that name `seat`, at the table with the id `table`.

    `keep` is handed each new line of notes, and must have stored it when it returns: only then
    is the nonce given out. After a restart, hand those lines back as `notes`.

    Run it on the player's own machine, or it proves nothing. Show it only new records, or those
    that it has notes for: it would make a new nonce for an old request.
    """

    def __init__(
        self,
        seat: str,
        table: bytes | str,
        *,
        notes: Iterable[ThrowNote | Receipt | str] = (),
        keep: Callable[[str], object] | None = None,
        entropy: Callable[[int], bytes] = defaults.entropy,
    ) -> None:
        self._seat, self._keep, self._entropy = seat, keep, entropy
        self._table = bytes.fromhex(table) if isinstance(table, str) else table
        if not isinstance(self._table, bytes) or len(self._table) != 16:
            raise ValueError("A table's id is 16 bytes: take it from the started table's state.")
        self._kept: list[ThrowNote | Receipt] = []
        self._by_commitment: dict[bytes, ThrowNote] = {}
        self._by_seq: dict[int, ThrowNote] = {}
        self._by_roll: dict[int | None, ThrowNote] = {}
        lines = notes.splitlines(keepends=True) if isinstance(notes, str) else list(notes)
        # A crash may have cut a note short. Its nonce was never given out, so nothing is lost.
        for note in as_notes(lines, cut=lambda _: None):
            self._remember(note)
        last = lines[-1] if lines else None
        self._line_open = isinstance(last, str) and not last.endswith("\n")

    @property
    def notes(self) -> tuple[ThrowNote | Receipt, ...]:
        """All that it has noted, for `audit`."""
        return tuple(self._kept)

    def see(self, record: Record) -> Nonce | None:
        """Take in a record as it happens. Returns the command to send, if it asks for a nonce.

        The same request always gets the same command. Raises `Dispute` if a result is wrong.
        """
        return self._see(record.seq, record.hash, record.events)

    def see_json(self, reply: Mapping[str, Any]) -> Json | None:
        """`see` for a reply of the protocol, or for a record in the JSON Lines form."""
        if "events" not in reply:
            return None
        try:
            events = [json_form.event_from_json(v) for v in reply["events"] if v["type"] in _READ]
            seq, hashed = reply["seq"], bytes.fromhex(reply["hash"])
            if type(seq) is not int or len(hashed) != 32:
                raise Malformed("`seq` is a whole number, and `hash` 32 bytes.")
        except (Malformed, KeyError, TypeError, ValueError) as error:
            raise Dispute(f"This is not a record that can be witnessed: {error}") from error
        nonce = self._see(seq, hashed, events)
        return json_form.to_json(nonce) if nonce else None

    def attend(self, table: Table) -> tuple[Record, ...]:
        """Answer every throw at a table that waits for this seat. Returns the new records."""
        records = []
        # A lost secret asks for a second nonce. A host that loses that one too gets no endless run.
        # Each nonce of a group asks for the next roll's.
        for _ in range(2 + sum(roll.phase == "called" for roll in table.state.open)):
            for seq in [p.throw for p in table.state.throws if p.witness == self._seat]:
                (request,) = table.read(seq - 1, 1)
                nonce = self.see(request)
                assert nonce is not None  # that record is the request
                records.append(table.send(nonce))
                self.see(records[-1])
        return tuple(records)

    def keep_receipt(self, receipt: str) -> None:
        """Put a receipt from the host among the notes."""
        if (parsed := Receipt.parse(receipt)) not in self._kept:
            self._write(parsed)

    def _see(self, seq: int, hashed: bytes, events: Iterable[e.Event]) -> Nonce | None:
        events = tuple(whole_throws(list(events)))
        nonce = None
        for event in events:
            if type(event) is e.ThrowWitnessed and event.by == self._seat:
                self._check_result(event, events)
            elif type(event) is e.DiceRevealed and event.grade == "witnessed":
                self._check_reveal(event)
            elif type(event) is e.ThrowRequested and event.witness == self._seat:
                nonce = self._answer(seq, hashed, event)
        return nonce

    def _answer(self, seq: int, hashed: bytes, request: e.ThrowRequested) -> Nonce:
        note = self._by_commitment.get(request.commitment)
        if request.throw != seq:
            raise Dispute(f"Record {seq} asks for a throw under the number {request.throw}.")
        if note is None:
            forked = seq in self._by_seq
            note = ThrowNote(
                table=self._table,
                seq=seq,
                hash=hashed,
                commitment=request.commitment,
                nonce=self._entropy(proofs.SECRET_BYTES),
                roll=request.roll,
                label=request.label,
                sides=request.sides,
            )
            self._write(note)
            if forked:
                raise Dispute(
                    f"The host has shown two different records {seq}: it went back to a backup, "
                    "or is throwing again. Both are in the notes. To play on, see this one again."
                )
        elif (note.seq, note.hash) != (seq, hashed):
            # The host may know this commitment's nonce by now, and so its dice.
            raise Dispute(
                f"Record {seq} repeats the commitment of another record {note.seq}, "
                "and gets no nonce."
            )
        key = f"nonce-{note.commitment[:8].hex()}"
        return Nonce(by=self._seat, id=key, throw=seq, nonce=note.nonce)

    def _check_result(self, result: e.ThrowWitnessed, events: tuple[e.Event, ...]) -> None:
        note = self._by_seq.get(result.throw)
        if note is None or note.nonce != result.nonce:
            raise Dispute(
                f"The throw of record {result.throw} used a nonce that this witness did not send."
            )
        thrown = next((event for event in events if type(event) is e.DiceThrown), None)
        if result.secret is not None and thrown is not None:
            self._check_faces(note, result.secret, thrown)
        elif result.secret is not None or thrown is not None:
            raise Dispute(f"The throw of record {note.seq} shows only one of its secret and dice.")

    def _check_reveal(self, revealed: e.DiceRevealed) -> None:
        # After an undo, the roll may have been thrown again for another witness. So a secret that
        # is not for this witness's throw is left to the audit, which has both.
        note = self._by_roll.get(revealed.roll)
        if note and self._opens(note, revealed.salt, revealed.sides):
            self._check_faces(note, revealed.salt, revealed)

    def _check_faces(
        self, note: ThrowNote, secret: bytes, shown: e.DiceThrown | e.DiceRevealed
    ) -> None:
        if not self._opens(note, secret, shown.sides):
            raise Dispute(
                f"The secret and dice shown are not those committed to in record {note.seq}."
            )
        draw = proofs.witnessed_draw(secret, note.commitment, note.nonce)
        sides, due = derived(_first(note, shown.sides), promises.promised(note.label or ""), draw)
        if (shown.sides, shown.faces) != (sides, due):
            raise Dispute(
                f"The throw of record {note.seq} shows {list(shown.faces)}, "
                f"but its secret and nonce give {list(due)}."
            )

    def _opens(self, note: ThrowNote, secret: bytes, sides: tuple[int, ...]) -> bool:
        if note.label is None:
            return True  # another client's note may lack the label; the audit then checks this
        sides = _first(note, sides)
        made = proofs.commitment(self._table, note.seq, secret, note.label, sides)
        return made == note.commitment and note.sides in (None, sides)

    def _write(self, note: ThrowNote | Receipt) -> None:
        if self._keep:
            start, self._line_open = "\n" * self._line_open, True
            self._keep(f"{start}{note_line(note)}\n")
            self._line_open = False
        self._remember(note)

    def _remember(self, note: ThrowNote | Receipt) -> None:
        if note.table == self._table:
            self._kept.append(note)
            if isinstance(note, ThrowNote):
                self._by_commitment[note.commitment] = self._by_seq[note.seq] = note
                self._by_roll[note.roll] = note


def _first(note: ThrowNote, sides: tuple[int, ...]) -> tuple[int, ...]:
    """Of the dice shown, those that were requested: a formula's may go on."""
    if note.sides is not None and promises.promised(note.label or ""):
        return sides[: len(note.sides)]
    return sides
