"""What is legal but worth a look, gathered from records that the audit has found sound."""

from collections import OrderedDict, deque
from collections.abc import Callable, Sequence
from typing import Any, get_args

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.auditing import rulings
from wealwoe.auditing.differences import rolls_in, sent
from wealwoe.auditing.recorded import REVEALS
from wealwoe.auditing.remarks import Remark, numbered, seen, some, span
from wealwoe.commands.base import NOT_UNDONE
from wealwoe.events.trust import whole_throws
from wealwoe.field_types import Grade
from wealwoe.log.records import Record
from wealwoe.reducer.secrets import secret_rolls
from wealwoe.state import State, seals_of
from wealwoe.trust import proofs

RECENT_THROWS = 10_000
"""How many witnessed throws back a repeated nonce or secret is noticed. It keeps memory flat."""

# One undo takes back all that was played while a throw was pending, which has no bound.
_RECORDS_PER_UNDO = 1000
_NEVER_TAKEN_BACK = NOT_UNDONE - {c.Nonce, c.Abandon}


class Notices:
    """Takes each sound record in turn, with the state before it. It also counts throws."""

    def __init__(self) -> None:
        self.throws: dict[Grade, int] = dict.fromkeys(get_args(Grade), 0)
        self.foreseeable: set[int] = set()  # witnessed throws that one side could have chosen
        self._notices: list[Remark] = []
        self._undoable: deque[list[Record]] = deque(maxlen=limits.UNDOS)
        self._recent: OrderedDict[bytes, int] = OrderedDict()
        # Kept apart from the state, which does not say when a secret was made, and is bounded.
        self._sealed: dict[bytes, dict[int, tuple[int, str]]] = {}  # a group shares its DC's
        self._clock_throws: set[bytes] = set()
        self._lost: dict[int, int] = {}  # by roll, the record that says so

    def take(self, before: State, record: Record, events: Sequence[e.Event], after: State) -> None:
        """`events` are the record's, with each throw whole."""
        command: Any = record.command
        kind = type(command)
        if kind not in _NEVER_TAKEN_BACK:
            if not before.throws:
                self._undoable.append([record])
            elif len(self._undoable[-1]) < _RECORDS_PER_UNDO:
                self._undoable[-1].append(record)
        if kind in _STOOD_IN and command.for_ is not None:
            self._notices.append(rulings.acted_for(before, record))
        if before.throws and command.by == before.gm and kind not in _NOTICED_ANYWAY:
            self._notices += rulings.played_ahead(before, record, after)
        if after.damage is not before.damage and kind is not c.Undo:
            self._notices += rulings.overtaken(before, record, after)
        if before.options.require_witness:
            self._notices += rulings.unmet(before, record, after)
        for event in events:
            if type(event) in _LOOKS:
                _LOOKS[type(event)](self, before, record, event)

    def finish(self, state: State) -> list[Remark]:
        """All the notices, with those for what is still unfinished in the last state."""
        held = {(roll.roll, seal) for roll in secret_rolls(state) for seal in seals_of(roll)}
        sealed = [(r, seal, *at) for seal, rolls in self._sealed.items() for r, at in rolls.items()]
        for roll, seal, seq, what in sealed:
            if roll in self._lost:
                continue
            fate = (
                "Until then"
                if (roll, seal) in held
                else "It was cancelled or undone. Until a reveal"
            )
            message = (
                f"The GM has not revealed roll {roll}'s hidden {what}. {fate} that is unchecked."
            )
            self._add(seq, "unrevealed", message, rolls=(roll,))
        unopened = {roll for roll, *_ in sealed}
        for roll, seq in self._lost.items():
            # A host that finds its secrets again can undo that record, and reveal them after all.
            if roll in unopened:
                message = (
                    f"The host says that it lost a secret of roll {roll}, "
                    "so what was hidden can never be checked."
                )
                self._add(seq, "secret-lost", message, rolls=(roll,))
        for pending in state.throws:
            message = (
                f"The log ends while {_throw_name(pending)} waits for {pending.witness}'s nonce."
            )
            self._add(pending.throw, "pending-throw", message, rolls=some(pending.roll))
        return self._notices

    def _add(self, seq: int, code: str, message: str, **about: Any) -> None:
        self._notices.append(Remark(seq=seq, code=code, message=message, **about))

    def _ruled(self, before: State, record: Record, event: e.Event) -> None:
        self._notices += rulings.BY_EVENT[type(event)](before, record, event)

    def _imported(self, before: State, record: Record, event: e.RollImported) -> None:
        self.throws["imported"] += 1
        self._notices += rulings.imported(before, record, event)

    def _undone(self, before: State, record: Record, event: e.CommandUndone) -> None:
        taken = self._undoable.pop()
        events = [event for undone in taken for event in whole_throws(undone.events)]
        dice = tuple(event for event in events if type(event) is e.DiceThrown)
        rolls = tuple(sorted({roll for undone in taken for roll in rolls_in(undone)}))
        what = f"{span(event.record, taken[-1].seq)}, {sent(taken[0].command)}"
        if len(taken) > 1:
            what += " and what followed it"
        if rolls:
            what += f" ({numbered('roll', rolls)})"
        message = f"{event.by} undid {what}: “{event.reason}”.{seen(dice)}"
        if any(
            type(event) is e.DiceSealed or (type(event) is e.ClockSealed and event.throws)
            for event in events
        ):
            message += " The GM had seen its hidden dice."
        if any(type(event) in REVEALS for event in events):
            message += " What it revealed stays in the log, for all to read."
        records = tuple(undone.seq for undone in taken)
        self._add(record.seq, "undo", message, rolls=rolls, dice=dice, records=records)

    def _thrown(self, before: State, record: Record, event: e.DiceThrown) -> None:
        if event.faces:
            self.throws[event.grade] += 1

    def _abandoned(self, before: State, record: Record, event: e.ThrowAbandoned) -> None:
        pending = next(pending for pending in before.throws if pending.throw == event.throw)
        message = (
            f"{event.by or 'The host'} abandoned {_throw_name(pending)}, witnessed by "
            f"{pending.witness}: “{event.reason}”. With a nonce, a host sees the dice first."
        )
        self._add(record.seq, "abandoned", message, rolls=some(event.roll), records=(event.throw,))
        if type(record.command) is c.Nonce:
            self._used(record, record.command.nonce, "nonce", event)

    def _witnessed(self, before: State, record: Record, event: e.ThrowWitnessed) -> None:
        self._used(record, event.nonce, "nonce", event)
        if event.secret:
            self._used(record, event.secret, "secret", event)

    def _used(
        self, record: Record, value: bytes, what: str, event: e.ThrowWitnessed | e.ThrowAbandoned
    ) -> None:
        first = self._recent.setdefault(value, record.seq)
        if first != record.seq and type(event) is e.ThrowWitnessed:
            message = (
                f"The {what} of this throw was already shown in record {first}, so the "
                f"{'host' if what == 'nonce' else 'witness'} could have chosen the dice."
            )
            rolls = some(event.roll)
            self._add(record.seq, f"reused-{what}", message, rolls=rolls, records=(first,))
            self.foreseeable.add(event.throw)
        if len(self._recent) > 2 * RECENT_THROWS:
            self._recent.popitem(last=False)

    def _called(self, before: State, record: Record, event: e.RollCalled) -> None:
        if event.terms.dc_seal:
            self._sealed.setdefault(event.terms.dc_seal, {})[event.roll] = record.seq, "DC"

    def _dice_sealed(self, before: State, record: Record, event: e.DiceSealed) -> None:
        self.throws["sealed"] += 1
        self._sealed.setdefault(event.seal, {})[event.roll] = record.seq, "dice"

    def _dc_revealed(self, before: State, record: Record, event: e.DcRevealed) -> None:
        seal = proofs.seal(before.table, event.salt, proofs.dc_content(event.dc))
        self._sealed.pop(seal, None)

    def _dice_revealed(self, before: State, record: Record, event: e.DiceRevealed) -> None:
        seal = proofs.seal(before.table, event.salt, proofs.faces_content(event.faces))
        # Dice that are revealed again, after an undo, are still one throw.
        if self._sealed.pop(seal, None):
            self.throws["sealed"] -= 1
            self.throws[event.grade] += 1

    def _stray_revealed(self, before: State, record: Record, event: e.StrayRevealed) -> None:
        if self._sealed.pop(event.seal, None) and event.grade:
            self.throws["sealed"] -= 1
            self.throws[event.grade] += 1

    def _clock_sealed(self, before: State, record: Record, event: e.ClockSealed) -> None:
        if event.throws:
            self.throws["sealed"] += 1
            self._clock_throws.add(event.seal)

    def _clock_revealed(self, before: State, record: Record, event: e.ClockRevealed) -> None:
        if event.seal in self._clock_throws and event.secret.grade:
            self._clock_throws.remove(event.seal)
            self.throws["sealed"] -= 1
            grade = event.secret.grade  # unchecked, if it builds on a secret that is lost
            self.throws[grade if grade in ("typed", "seeded") else "host"] += 1

    def _secret_lost(self, before: State, record: Record, event: e.SecretLost | e.SealLost) -> None:
        if event.roll is not None:
            self._lost[event.roll] = record.seq


_NOTICED_ANYWAY = frozenset({c.Abandon, c.Cancel})
_STOOD_IN = frozenset({c.Throw, c.Pass, c.Discard, c.Keep, c.Damage})
_LOOKS: dict[type, Callable[[Notices, State, Record, Any], None]] = {
    **dict.fromkeys(rulings.BY_EVENT, Notices._ruled),
    e.CommandUndone: Notices._undone,
    e.RollImported: Notices._imported,
    e.DiceThrown: Notices._thrown,
    e.ThrowAbandoned: Notices._abandoned,
    e.ThrowWitnessed: Notices._witnessed,
    e.RollCalled: Notices._called,
    e.DiceSealed: Notices._dice_sealed,
    e.DcRevealed: Notices._dc_revealed,
    e.DiceRevealed: Notices._dice_revealed,
    e.SecretLost: Notices._secret_lost,
    e.SealLost: Notices._secret_lost,
    e.StrayRevealed: Notices._stray_revealed,
    e.ClockSealed: Notices._clock_sealed,
    e.ClockRevealed: Notices._clock_revealed,
}


def _throw_name(pending: e.ThrowRequested) -> str:
    return f"the throw of record {pending.throw}" + (
        f" (roll {pending.roll})" if pending.roll else ""
    )
