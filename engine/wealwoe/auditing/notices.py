"""What is legal but worth a look, gathered from records that the audit has found sound."""

from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Sequence
from typing import Any

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.auditing.damage import overtaken
from wealwoe.auditing.demands import unmet
from wealwoe.auditing.differences import rolls_in, sent
from wealwoe.auditing.remarks import Remark, listed, seen, span
from wealwoe.commands.base import NOT_UNDONE
from wealwoe.events.trust import whole_throws
from wealwoe.field_types import Grade
from wealwoe.log.records import Record
from wealwoe.log.tags import NAME_OF
from wealwoe.narration import narrate
from wealwoe.state import OpenRoll, Result, State, seals_of
from wealwoe.trust import proofs

RECENT_THROWS = 10_000
"""How many witnessed throws back a repeated nonce or secret is noticed. It keeps memory flat."""

# One undo takes back all that was played while a throw was pending, which has no bound.
_RECORDS_PER_UNDO = 1000
_NEVER_TAKEN_BACK = NOT_UNDONE - {c.Nonce, c.Abandon}


class Notices:
    """Takes each sound record in turn, with the state before it. It also counts throws."""

    def __init__(self) -> None:
        self.throws: Counter[Grade] = Counter()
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
        kind = type(record.command)
        if kind not in _NEVER_TAKEN_BACK:
            if not before.throws:
                self._undoable.append([record])
            elif len(self._undoable[-1]) < _RECORDS_PER_UNDO:
                self._undoable[-1].append(record)
        if kind in _STOOD_IN:
            self._acted_for(before, record)
        if before.throws and record.command.by == before.gm and kind not in _NOTICED_ANYWAY:
            self._played_ahead(before, record, after)
        if after.damage is not before.damage and kind is not c.Undo:
            self._notices += overtaken(before, record.seq, after)
        if before.options.require_witness:
            self._notices += unmet(before, record, after)
        for event in events:
            if type(event) in _LOOKS:
                _LOOKS[type(event)](self, before, record, event)

    def finish(self, state: State) -> list[Remark]:
        """All the notices, with those for what is still unfinished in the last state."""
        held = {(roll.roll, seal) for roll in _rolls(state) for seal in seals_of(roll)}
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
            self._add(pending.throw, "pending-throw", message, rolls=_some(pending.roll))
        return self._notices

    def _add(self, seq: int, code: str, message: str, **about: Any) -> None:
        self._notices.append(Remark(seq=seq, code=code, message=message, **about))

    def _acted_for(self, before: State, record: Record) -> None:
        command: Any = record.command
        if command.for_ is not None:
            seat = before.seat(command.for_)
            where = "away" if seat and seat.away else "present"
            message = (
                f"{command.by} sent `{NAME_OF[type(command)]}` for {command.for_}, who was {where}."
            )
            self._add(record.seq, "acted-for", message, rolls=rolls_in(record))

    def _played_ahead(self, before: State, record: Record, after: State) -> None:
        """A host can hold a nonce back, and change what bears on dice that only it has seen."""
        rolls = tuple(pending.roll for pending in before.throws if pending.roll)
        if rolls and _stakes(before) != _stakes(after):
            message = (
                f"{sent(record.command)} changed the pools or a shift while roll {listed(rolls)} "
                "waited for a nonce. A host that already had the nonce knew those dice."
            )
            seqs = tuple(pending.throw for pending in before.throws if pending.roll)
            self._add(record.seq, "while-pending", message, rolls=rolls, records=seqs)

    def _undone(self, before: State, record: Record, event: e.CommandUndone) -> None:
        taken = self._undoable.pop()
        events = [event for undone in taken for event in whole_throws(undone.events)]
        dice = tuple(event for event in events if type(event) is e.DiceThrown)
        rolls = tuple(sorted({roll for undone in taken for roll in rolls_in(undone)}))
        what = f"{span(event.record, taken[-1].seq)}, {sent(taken[0].command)}"
        if len(taken) > 1:
            what += " and what followed it"
        if rolls:
            what += f" (roll{'s' * (len(rolls) > 1)} {listed(rolls)})"
        message = f"{event.by} undid {what}: “{event.reason}”.{seen(dice)}"
        if any(
            type(event) is e.DiceSealed or (type(event) is e.ClockSealed and event.throws)
            for event in events
        ):
            message += " The GM had seen its hidden dice."
        if any(type(event) in _REVEALS for event in events):
            message += " What it revealed stays in the log, for all to read."
        records = tuple(undone.seq for undone in taken)
        self._add(record.seq, "undo", message, rolls=rolls, dice=dice, records=records)

    def _cancelled(self, before: State, record: Record, event: e.RollCancelled) -> None:
        dice = _roll(before, event.roll).throws
        message = f"{event.by} cancelled roll {event.roll}: “{event.reason}”.{seen(dice)}"
        self._add(record.seq, "cancel", message, rolls=(event.roll,), dice=dice)

    def _amended(self, before: State, record: Record, event: e.RollAmended) -> None:
        roll = _roll(before, event.roll)
        was = roll.terms
        changes = []
        if event.dc is not None:
            changes.append(f"DC from {'none' if was.dc is None else was.dc} to {event.dc}")
        if event.modifier is not None:
            changes.append(f"modifier from {was.modifier:+} to {event.modifier:+}")
        if event.helpers is not None:
            old, new = (listed(helpers) or "nobody" for helpers in (was.helpers, event.helpers))
            changes.append(f"helpers from {old} to {new}")
        message = (
            f"{event.by} changed roll {roll.roll}'s {' and '.join(changes)}: “{event.reason}”."
        )
        message += " The GM had seen its hidden dice." if roll.sealed else seen(roll.throws)
        if isinstance(roll, Result):
            read = [x for x in record.events if isinstance(x, e.RollReread | e.VerdictGiven)]
            outcome = next((x.outcome for x in read if x.roll == roll.roll and x.outcome), None)
            if outcome and outcome != roll.outcome:
                message += f" Its outcome went from {roll.outcome or 'none'} to {outcome}."
            elif roll.told and not outcome:
                message += f" That took back the verdict, {roll.outcome}."
        self._add(record.seq, "amend", message, rolls=(roll.roll,), dice=roll.throws)

    def _edited(
        self, before: State, record: Record, event: e.CharacterSet | e.CharacterRemoved
    ) -> None:
        old = before.sheet(
            event.sheet.number if isinstance(event, e.CharacterSet) else event.number
        )
        if old is None:
            return
        # Which hidden character is rolling cannot be known, so any nameless foe may be this one.
        public = {before.gm, *(sheet.name for sheet in before.cast)}
        rolls = [
            roll
            for roll in before.open
            if roll.character == old.name
            or (old.seal and roll.side == "foes" and roll.character not in public)
        ]
        if rolls:
            numbers = tuple(roll.roll for roll in rolls)
            message = (
                f"{event.by} {'changed' if isinstance(event, e.CharacterSet) else 'removed'} "
                f"{old.name or 'a hidden character'} while roll {listed(numbers)} was open. "
                "A roll keeps the values that it was called with."
            )
            self._add(record.seq, "character-changed", message, rolls=numbers)

    def _disputed(
        self, before: State, record: Record, event: e.ObjectionRaised | e.ObjectionAnswered
    ) -> None:
        code = "objection" if type(event) is e.ObjectionRaised else "answer"
        self._add(record.seq, code, narrate(event, before) or "", rolls=(event.roll,))

    def _adjusted(self, before: State, record: Record, event: e.PoolsAdjusted) -> None:
        message = (
            f"{event.by} set the Weal pool from {before.weal} to {event.weal}: “{event.reason}”."
        )
        self._add(record.seq, "adjust", message)

    def _shut(self, before: State, record: Record, event: e.WindowShut) -> None:
        if players := [seat for seat in event.on if seat != event.by]:
            dice = _roll(before, event.roll).throws
            message = (
                f"{event.by} closed roll {event.roll}'s window while it waited on "
                f"{listed(players)}.{seen(dice)}"
            )
            self._add(record.seq, "closed-on", message, rolls=(event.roll,), dice=dice)

    def _left(self, before: State, record: Record, event: e.SeatLeft) -> None:
        if event.awaited and event.by != event.seat:
            rolls = tuple(roll.roll for roll in before.open if event.seat in roll.waiting_on)
            message = f"{event.by} marked {event.seat} away while the game waited on them."
            self._add(record.seq, "marked-away", message, rolls=rolls)

    def _vacated(self, before: State, record: Record, event: e.SeatVacated) -> None:
        rolls = tuple(roll.roll for roll in before.open if event.seat in roll.waiting_on)
        voting = before.proposal and event.seat in before.proposal.waiting_on
        if event.by != event.seat and (rolls or voting):
            message = f"{event.by} removed {event.seat} while the game waited on them."
            self._add(record.seq, "removed", message, rolls=rolls)

    def _handed_over(self, before: State, record: Record, event: e.TableHandedOver) -> None:
        message = f"{event.by} made {event.to} the GM. Both know what was hidden until then."
        self._add(record.seq, "hand-over", message)

    def _key_declared(self, before: State, record: Record, event: e.KeyDeclared) -> None:
        if record.seq > 1:
            what = "changed the key" if before.key else "named a first key"
            message = f"{event.by} {what} that signs receipts, to {event.key.hex()[:16]}…"
            self._add(record.seq, "key-changed", message)

    def _imported(self, before: State, record: Record, event: e.RollImported) -> None:
        self.throws["imported"] += 1
        roll = event.imported
        name = f"{roll.who or 'Someone'}'s roll from {roll.source}"
        if None not in (roll.sum, roll.total) and roll.sum != roll.total:
            message = f"{name} claims a total of {roll.total}, but comes to {roll.sum}."
            self._add(record.seq, "imported-sum", message)
        elif roll.faults:
            self._add(record.seq, "imported-fault", f"{name}: {'; '.join(roll.faults)}")
        elif odd := [d for d in roll.dice if d.sides and not 1 <= d.face <= d.sides]:
            message = f"{name} has a d{odd[0].sides} that shows {odd[0].face}."
            self._add(record.seq, "imported-fault", message)

    def _thrown(self, before: State, record: Record, event: e.DiceThrown) -> None:
        if event.faces:
            self.throws[event.grade] += 1

    def _abandoned(self, before: State, record: Record, event: e.ThrowAbandoned) -> None:
        pending = next(pending for pending in before.throws if pending.throw == event.throw)
        message = (
            f"{event.by or 'The host'} abandoned {_throw_name(pending)}, witnessed by "
            f"{pending.witness}: “{event.reason}”. With a nonce, a host sees the dice first."
        )
        self._add(record.seq, "abandoned", message, rolls=_some(event.roll), records=(event.throw,))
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
            rolls = _some(event.roll)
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


_REVEALS = (e.DiceRevealed, e.DcRevealed, e.StrayRevealed, e.ClockRevealed)
_NOTICED_ANYWAY = frozenset({c.Abandon, c.Cancel})
_STOOD_IN = frozenset({c.Throw, c.Pass, c.Discard, c.Keep, c.Damage})
_LOOKS: dict[type, Callable[[Notices, State, Record, Any], None]] = {
    e.CommandUndone: Notices._undone,
    e.RollCancelled: Notices._cancelled,
    e.RollAmended: Notices._amended,
    e.CharacterSet: Notices._edited,
    e.CharacterRemoved: Notices._edited,
    e.ObjectionRaised: Notices._disputed,
    e.ObjectionAnswered: Notices._disputed,
    e.PoolsAdjusted: Notices._adjusted,
    e.WindowShut: Notices._shut,
    e.SeatLeft: Notices._left,
    e.SeatVacated: Notices._vacated,
    e.TableHandedOver: Notices._handed_over,
    e.KeyDeclared: Notices._key_declared,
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


def _stakes(state: State) -> tuple[int, int, int]:
    return state.weal, state.woe, state.shift


def _rolls(state: State) -> tuple[OpenRoll | Result, ...]:
    return (*state.open, *state.unrevealed)


def _roll(state: State, number: int) -> OpenRoll | Result:
    roll = state.open_roll(number) or state.result(number)
    assert roll is not None  # the rules have just accepted a command on it
    return roll


def _throw_name(pending: e.ThrowRequested) -> str:
    return f"the throw of record {pending.throw}" + (
        f" (roll {pending.roll})" if pending.roll else ""
    )


def _some(roll: int | None) -> tuple[int, ...]:
    return () if roll is None else (roll,)
