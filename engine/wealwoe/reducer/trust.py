"""Witnessed throws and secrets."""

from wealwoe import events as e
from wealwoe.frozen import evolve
from wealwoe.reducer.changes import change_result, change_terms, on, on_roll
from wealwoe.state import Draft, RollDraft, SealedDice


def _end_throw(state: Draft, throw: int) -> e.ThrowRequested:
    (request,) = (pending for pending in state.throws if pending.throw == throw)
    state.throws = tuple(pending for pending in state.throws if pending is not request)
    return request


@on_roll(e.ThrowRequested)
def _requested(state: Draft, roll: RollDraft | None, event: e.ThrowRequested) -> None:
    state.throws += (event,)


@on_roll(e.ThrowAbandoned)
def _abandoned(state: Draft, roll: RollDraft | None, event: e.ThrowAbandoned) -> None:
    _end_throw(state, event.throw)


@on_roll(e.ThrowWitnessed)
def _witnessed(state: Draft, roll: RollDraft | None, event: e.ThrowWitnessed) -> None:
    request = _end_throw(state, event.throw)
    if roll is not None and event.secret is None:
        roll.sealed = SealedDice(request=request, nonce=event.nonce)


@on_roll(e.DiceSealed)
def _sealed(state: Draft, roll: RollDraft, event: e.DiceSealed) -> None:
    roll.sealed = evolve(roll.sealed or SealedDice(), thrown=event)


@on(e.DiceRevealed)
def _dice_revealed(state: Draft, event: e.DiceRevealed) -> None:
    thrown = e.DiceThrown(
        by=event.seat, purpose="base", sides=event.sides, faces=event.faces, grade=event.grade
    )
    change_result(state, event.roll, dice=event.faces, throws=(thrown,), sealed=None)


@on(e.DcRevealed)
def _dc_revealed(state: Draft, event: e.DcRevealed) -> None:
    change_terms(state, event.roll, dc=event.dc, dc_seal=None)


@on(e.SecretLost)
def _secret_lost(state: Draft, event: e.SecretLost) -> None:
    state.unrevealed = tuple(r for r in state.unrevealed if r.roll != event.roll)
