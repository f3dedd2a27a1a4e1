"""One device's part as a witness, where its seat may have others."""

from collections.abc import Callable

from wealwoe import events as e
from wealwoe.commands import Nonce
from wealwoe.errors import Refused, StoreError
from wealwoe.frozen import evolve
from wealwoe.log.json_form import Json
from wealwoe.log.records import Record
from wealwoe.log.store import Store, hash_at
from wealwoe.state import State
from wealwoe.trust.evidence import Receipt, ThrowNote
from wealwoe.trust.witness import Dispute, Witness
from wealwoe_adapters.client.connection import RETRY_SECONDS, Connection
from wealwoe_adapters.client.keeping import Keeping
from wealwoe_adapters.receipts import is_signed


class Witnessing:
    """What does not check out is among the `alarms`, with the record that it is about."""

    def __init__(
        self, seat: str | None, table: str, keeping: Keeping, connection: Connection
    ) -> None:
        self._seat, self._keeping, self._connection = seat, keeping, connection
        self.alarms: list[tuple[int, str]] = []
        self._answered: set[int] = set()
        self._commitment = b""
        self.witness = Witness(
            seat or "",
            table,
            notes=keeping.lines,
            keep=keeping.keep,
            entropy=lambda _: keeping.nonce_for(self._commitment),
        )
        self._noted = {note.seq for note in self.witness.notes if isinstance(note, ThrowNote)}

    def alarm(self, seq: int, message: str) -> None:
        if (seq, message) not in self.alarms:
            self.alarms.append((seq, message))

    def due(self, state: State) -> e.ThrowRequested | None:
        mine = (each for each in state.throws if each.witness == self._seat)
        return next((each for each in mine if each.throw not in self._answered), None)

    def answer(
        self,
        request: Record,
        pending: e.ThrowRequested,
        post: Callable[[Json], object],
        play: Callable[[Nonce], object],
    ) -> None:
        """Given two nonces, a host could choose between two throws. So one device answers: the
        one that asked for the throw, or else the first to claim it."""
        asker, device = self._asker(request), self._keeping.device
        try:
            if asker is None:
                post({"claim": pending.throw, "device": device})
            if asker in (None, device):
                with self._connection.changed:
                    nonce = self._nonce(request, pending)
                if nonce:
                    play(nonce)
        except (Refused, StoreError) as error:
            if isinstance(error, StoreError):
                self.alarm(pending.throw, str(error))
            if getattr(error, "code", "") not in ("conflict", "wrong-phase"):
                self._connection.pause(RETRY_SECONDS)
                return
        self._answered.add(pending.throw)

    def see(self, record: Record, before: State, request_at: Callable[[int], Record]) -> None:
        for event in record.events:
            if type(event) is e.ThrowAbandoned and event.throw in self._noted:
                message = "This throw was abandoned after you gave your nonce, so the host saw it."
                self.alarm(record.seq, message)
            if type(event) is not e.ThrowWitnessed or event.by != self._seat:
                continue
            pending = next(each for each in before.throws if each.throw == event.throw)
            request = request_at(event.throw)
            ours = event.nonce == self._keeping.nonce_for(pending.commitment)
            if ours:
                self._nonce(request, pending)  # another process with this folder may have given it
            elif event.throw not in self._noted and self._asker(request) != self._keeping.device:
                self.alarm(
                    record.seq,
                    "Your seat witnessed this throw, but not from here. "
                    "Unless another device of yours did, the host could have chosen the dice.",
                )
                return
        # A request gets a note only once it is this device's to answer.
        results = tuple(event for event in record.events if type(event) is not e.ThrowRequested)
        try:
            self.witness.see(evolve(record, events=results))
        except Dispute as dispute:
            self.alarm(record.seq, str(dispute))

    def compare(self, log: Store) -> None:
        """Hold what was kept on earlier days against the log as it is now."""
        for kept in self.witness.notes:
            seq, hashed = (
                (kept.count, kept.head) if isinstance(kept, Receipt) else (kept.seq, kept.hash)
            )
            if hash_at(log, seq) != hashed:
                self.alarm(seq, "The log no longer holds this record as you saw it.")
                return

    def keep_receipt(self, line: str, state: State, log: Store) -> None:
        receipt = Receipt.parse(line)
        if receipt.key != state.key or not is_signed(receipt):
            self.alarm(receipt.count, "The host's receipt is not signed by this table's key.")
            return
        self.witness.keep_receipt(line)
        if hash_at(log, receipt.count) != receipt.head:
            self.alarm(receipt.count, "The log differs from a receipt that the host signed for it.")

    def _asker(self, request: Record) -> str | None:
        """Which of this seat's devices asked for a throw, if one did."""
        kind, *rest = (request.command.id or "").split(".")
        return rest[0] if request.command.by == self._seat and kind == "web" and rest else None

    def _nonce(self, request: Record, pending: e.ThrowRequested) -> Nonce | None:
        self._commitment = pending.commitment
        try:
            nonce = self.witness.see(evolve(request, events=(pending,)))
        except Dispute as dispute:
            self.alarm(request.seq, str(dispute))
            return None
        self._noted.add(request.seq)
        return nonce and evolve(nonce, id=self._keeping.retry_key(pending.commitment[:10].hex()))
