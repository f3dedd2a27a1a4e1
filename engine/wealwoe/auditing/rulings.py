"""The notices that one record gives by itself. Most are of the GM's rulings."""

from collections.abc import Callable, Iterator
from typing import Any

from wealwoe import events as e
from wealwoe.auditing.differences import rolls_in, sent
from wealwoe.auditing.remarks import Remark, listed, remark, seen, some
from wealwoe.events.grades import is_unwitnessed
from wealwoe.log.records import Record
from wealwoe.log.tags import NAME_OF
from wealwoe.narration import narrate
from wealwoe.play.damage import crit_of
from wealwoe.reducer.changes import known_roll
from wealwoe.state import Harm, Result, State


def unmet(before: State, record: Record, after: State) -> Iterator[Remark]:
    """For a record that was played under `require_witness`."""
    by = record.command.by
    for event in filter(is_unwitnessed, record.events):
        roll = getattr(event, "roll", None)
        dice = (event,) if type(event) is e.DiceThrown else ()
        message = (
            f"{by} threw{f' for roll {roll}' if roll else ''} with no witness, though this table "
            f"asks for one.{seen(dice)}"
        )
        yield remark(record, "unwitnessed", message, rolls=some(roll), dice=dice)
    if not after.options.require_witness:
        message = f"{by} turned `require_witness` off, so later throws need no witness."
        yield remark(record, "witness-waived", message)


def overtaken(before: State, record: Record, after: State) -> Iterator[Remark]:
    """Damage that was thrown for an outcome which has since changed, or come to light."""
    for harm in after.damage:
        old = before.damage_of(harm.called.of[0])
        if old is None or old is harm:
            continue
        for was, now in zip(old.targets, harm.targets, strict=True):
            if _matters(harm, was, now):
                roll = harm.called.roll
                end = "Its shares follow." if harm.called.shared else "The damage stands as thrown."
                message = (
                    f"Roll {now.roll}'s outcome went from {was.outcome or 'unknown'} to "
                    f"{now.outcome or 'unknown'} after its damage, roll {roll}. {end}"
                )
                yield remark(record, "after-damage", message, rolls=(now.roll, roll))


def _matters(harm: Harm, was: Result, now: Result) -> bool:
    called = harm.called
    if was.outcome == now.outcome and was.crit_damage == now.crit_damage:
        return False
    if called.shared:
        return was.outcome is not None
    return now.good is False or crit_of(now) != (called.doubled, called.crit_damage)


def acted_for(before: State, record: Record) -> Remark:
    command: Any = record.command
    seat = before.seat(command.for_)
    where = "away" if seat and seat.away else "present"
    message = f"{command.by} sent `{NAME_OF[type(command)]}` for {command.for_}, who was {where}."
    return remark(record, "acted-for", message, rolls=rolls_in(record))


def played_ahead(before: State, record: Record, after: State) -> Iterator[Remark]:
    """A host can hold a nonce back, and change what bears on dice that only it has seen."""
    rolls = tuple(pending.roll for pending in before.throws if pending.roll)
    if rolls and _stakes(before) != _stakes(after):
        message = (
            f"{sent(record.command)} changed the pools or a shift while roll {listed(rolls)} "
            "waited for a nonce. A host that already had the nonce knew those dice."
        )
        seqs = tuple(pending.throw for pending in before.throws if pending.roll)
        yield remark(record, "while-pending", message, rolls=rolls, records=seqs)


def _cancelled(before: State, record: Record, event: e.RollCancelled) -> Iterator[Remark]:
    dice = known_roll(before, event.roll).throws
    message = f"{event.by} cancelled roll {event.roll}: “{event.reason}”.{seen(dice)}"
    yield remark(record, "cancel", message, rolls=(event.roll,), dice=dice)


def _amended(before: State, record: Record, event: e.RollAmended) -> Iterator[Remark]:
    roll = known_roll(before, event.roll)
    was = roll.terms
    changes = []
    if event.dc is not None:
        changes.append(f"DC from {'none' if was.dc is None else was.dc} to {event.dc}")
    if event.modifier is not None:
        changes.append(f"modifier from {was.modifier:+} to {event.modifier:+}")
    if event.helpers is not None:
        old, new = (listed(helpers) or "nobody" for helpers in (was.helpers, event.helpers))
        changes.append(f"helpers from {old} to {new}")
    message = f"{event.by} changed roll {roll.roll}'s {' and '.join(changes)}: “{event.reason}”."
    message += " The GM had seen its hidden dice." if roll.sealed else seen(roll.throws)
    if isinstance(roll, Result):
        read = [x for x in record.events if isinstance(x, e.RollReread | e.VerdictGiven)]
        outcome = next((x.outcome for x in read if x.roll == roll.roll and x.outcome), None)
        if outcome and outcome != roll.outcome:
            message += f" Its outcome went from {roll.outcome or 'none'} to {outcome}."
        elif roll.told and not outcome:
            message += f" That took back the verdict, {roll.outcome}."
    yield remark(record, "amend", message, rolls=(roll.roll,), dice=roll.throws)


def _edited(
    before: State, record: Record, event: e.CharacterSet | e.CharacterRemoved
) -> Iterator[Remark]:
    old = before.sheet(event.sheet.number if isinstance(event, e.CharacterSet) else event.number)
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
        yield remark(record, "character-changed", message, rolls=numbers)


def _disputed(
    before: State, record: Record, event: e.ObjectionRaised | e.ObjectionAnswered
) -> Iterator[Remark]:
    code = "objection" if type(event) is e.ObjectionRaised else "answer"
    yield remark(record, code, narrate(event, before) or "", rolls=(event.roll,))


def _adjusted(before: State, record: Record, event: e.PoolsAdjusted) -> Iterator[Remark]:
    message = f"{event.by} set the Weal pool from {before.weal} to {event.weal}: “{event.reason}”."
    yield remark(record, "adjust", message)


def _shut(before: State, record: Record, event: e.WindowShut) -> Iterator[Remark]:
    if players := [seat for seat in event.on if seat != event.by]:
        dice = known_roll(before, event.roll).throws
        message = (
            f"{event.by} closed roll {event.roll}'s window while it waited on "
            f"{listed(players)}.{seen(dice)}"
        )
        yield remark(record, "closed-on", message, rolls=(event.roll,), dice=dice)


def _left(before: State, record: Record, event: e.SeatLeft) -> Iterator[Remark]:
    if event.awaited and event.by != event.seat:
        rolls = tuple(roll.roll for roll in before.open if event.seat in roll.waiting_on)
        message = f"{event.by} marked {event.seat} away while the game waited on them."
        yield remark(record, "marked-away", message, rolls=rolls)


def _vacated(before: State, record: Record, event: e.SeatVacated) -> Iterator[Remark]:
    rolls = tuple(roll.roll for roll in before.open if event.seat in roll.waiting_on)
    voting = before.proposal and event.seat in before.proposal.waiting_on
    if event.by != event.seat and (rolls or voting):
        message = f"{event.by} removed {event.seat} while the game waited on them."
        yield remark(record, "removed", message, rolls=rolls)


def _handed_over(before: State, record: Record, event: e.TableHandedOver) -> Iterator[Remark]:
    message = f"{event.by} made {event.to} the GM. Both know what was hidden until then."
    yield remark(record, "hand-over", message)


def _key_declared(before: State, record: Record, event: e.KeyDeclared) -> Iterator[Remark]:
    if record.seq > 1:
        what = "changed the key" if before.key else "named a first key"
        message = f"{event.by} {what} that signs receipts, to {event.key.hex()[:16]}…"
        yield remark(record, "key-changed", message)


def imported(before: State, record: Record, event: e.RollImported) -> Iterator[Remark]:
    roll = event.imported
    name = f"{roll.who or 'Someone'}'s roll from {roll.source}"
    if None not in (roll.sum, roll.total) and roll.sum != roll.total:
        message = f"{name} claims a total of {roll.total}, but comes to {roll.sum}."
        yield remark(record, "imported-sum", message)
    elif roll.faults:
        yield remark(record, "imported-fault", f"{name}: {'; '.join(roll.faults)}")
    elif odd := [d for d in roll.dice if d.sides and not 1 <= d.face <= d.sides]:
        message = f"{name} has a d{odd[0].sides} that shows {odd[0].face}."
        yield remark(record, "imported-fault", message)


def _stakes(state: State) -> tuple[int, int, int]:
    return state.weal, state.woe, state.shift


BY_EVENT: dict[type, Callable[[State, Record, Any], Iterator[Remark]]] = {
    e.RollCancelled: _cancelled,
    e.RollAmended: _amended,
    e.CharacterSet: _edited,
    e.CharacterRemoved: _edited,
    e.ObjectionRaised: _disputed,
    e.ObjectionAnswered: _disputed,
    e.PoolsAdjusted: _adjusted,
    e.WindowShut: _shut,
    e.SeatLeft: _left,
    e.SeatVacated: _vacated,
    e.TableHandedOver: _handed_over,
    e.KeyDeclared: _key_declared,
}
