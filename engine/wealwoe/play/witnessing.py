"""The second record of a witnessed throw: its nonce, or its abandonment."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.play.groups import rest_of, throw_together
from wealwoe.play.handlers import FINISHERS, handles
from wealwoe.play.step import Step
from wealwoe.play.throws import Toss, derived, land, request, throw
from wealwoe.state import State
from wealwoe.systems.plain import formula_of
from wealwoe.trust import proofs

LOST_SECRET = "the host lost its secret"


@handles(c.Nonce)
def nonce(step: Step, command: c.Nonce) -> None:
    state = step.state
    pending = find_throw(state, command.throw, command.by)
    if command.by != pending.witness:
        raise Refused("not-allowed", f"{pending.witness} witnesses this throw. Leave it to them.")
    toss = _toss(state, pending)
    opening = step.host.opening(pending.commitment)
    if opening is None:
        # This nonce is now known, so the new throw has a new commitment and needs a new one.
        step.emit(e.ThrowAbandoned(throw=pending.throw, roll=pending.roll, reason=LOST_SECRET))
        request(step, toss, pending.witness)
        return
    secret, _ = opening
    hidden = toss.roll is not None and toss.roll.terms.hidden
    if not hidden:
        check_secret(state, pending, secret)
    step.emit(
        e.ThrowWitnessed(
            by=command.by,
            throw=pending.throw,
            nonce=command.nonce,
            secret=None if hidden else secret,
            roll=pending.roll,
        )
    )
    draw = proofs.witnessed_draw(secret, pending.commitment, command.nonce)
    sides, faces = derived(toss.sides, toss.formula, draw)
    _finish(step, toss, land(step, toss, sides, faces, "witnessed", secret))
    if rest := rest_of(state, toss):
        throw_together(step, c.Throw(by=toss.by, witness=pending.witness), rest)


@handles(c.Abandon)
def abandon(step: Step, command: c.Abandon) -> None:
    pending = find_throw(step.state, command.throw)
    step.emit(
        e.ThrowAbandoned(
            by=command.by, throw=pending.throw, roll=pending.roll, reason=command.reason
        )
    )
    toss = _toss(step.state, pending)
    if toss.roll and (rest := rest_of(step.state, toss)):
        throw_together(step, command, [toss.roll, *rest])
    else:
        _finish(step, toss, throw(step, command, toss))


def check_secret(state: State, pending: e.ThrowRequested, secret: bytes) -> None:
    made = proofs.commitment(state.table, pending.throw, secret, pending.label, pending.sides)
    if made != pending.commitment:
        raise Refused(
            "not-allowed",
            f"The secret is not the one that the host committed to in record {pending.throw}. "
            "The GM must `abandon` the throw.",
        )


def find_throw(state: State, seq: int | None, witness: str | None = None) -> e.ThrowRequested:
    """The pending throw that record `seq` requested, or else the only one (of this witness)."""
    found = [pending for pending in state.throws if seq in (None, pending.throw)]
    if len(found) > 1:
        found = [pending for pending in found if pending.witness == witness] or found
    if not found:
        raise Refused("wrong-phase", "No such throw waits for a nonce. Ask for the `state`.")
    if len(found) > 1:
        seqs = ", ".join(str(pending.throw) for pending in found)
        raise Refused("ambiguous-roll", f"Several throws are pending. Name one as `throw`: {seqs}.")
    return found[0]


def require_no_pending_throw(state: State) -> None:
    if state.throws:
        witness = state.throws[0].witness
        raise Refused("wrong-phase", f"A throw waits for {witness}'s nonce. Wait, or `abandon` it.")


def _toss(state: State, pending: e.ThrowRequested) -> Toss:
    roll = state.open_roll(pending.roll)
    toss = Toss(pending.by, pending.purpose, pending.sides, roll, pending.for_, pending.command)
    if roll and pending.purpose == "base":
        toss.formula = formula_of(roll.terms, state.options)
    return toss


def _finish(step: Step, toss: Toss, thrown: e.DiceThrown | None) -> None:
    if thrown and toss.command:
        FINISHERS[type(toss.command)](step, toss.command, thrown)
