"""After every command: the vote is looked at, then each open roll, until nothing more changes."""

from wealwoe import events as e
from wealwoe.field_types import Phase
from wealwoe.frozen import maker
from wealwoe.play.choices import forced
from wealwoe.play.settling import settle, settle_fixed
from wealwoe.play.step import Step
from wealwoe.play.ten_dice import count_votes
from wealwoe.play.window import discards_due, waited_on
from wealwoe.state import OpenRoll, State

_roll_waiting = maker(e.RollWaiting)


def move_on(step: Step, before: State) -> None:
    state, weal, woe = step.state, before.weal, before.woe
    settled = True
    # Only a settled roll can change what the vote or another roll waits on.
    while settled:
        if state.proposal:
            count_votes(step, state.proposal)
        if state.weal != weal or state.woe != woe:
            weal, woe = state.weal, state.woe
            if side := state.ten_dice:
                step.emit(e.TenDiceReached(side=side))
        rolls = state.open
        if not rolls:
            break
        for roll in rolls:
            _move_roll(step, roll)
        settled = len(state.open) < len(rolls)


def _move_roll(step: Step, roll: OpenRoll) -> None:
    state = step.state
    for pending in state.throws:
        if pending.roll == roll.roll:
            return _wait(step, roll, "throwing", (pending.witness,))
    if state.proposal and state.proposal.roll == roll.roll:
        return _wait(step, roll, roll.phase, state.proposal.waiting_on)
    if roll.sealed:
        return settle(step, roll, ())
    if roll.fixed and not roll.lacks_bonus:
        return settle_fixed(step, roll)
    if not roll.throws or roll.fixed:
        return _wait(step, roll, "called", (roll.seat,))
    system = state.system(roll)
    if not system.pools:
        # Once a roller is choosing, only inspiration spent elsewhere can take the choice away.
        waits = roll.phase == "choosing" and not system.doubles
        counted = None if waits else forced(state, roll, system)
        if counted is None:
            return _wait(step, roll, "choosing", (roll.seat,))
        return settle(step, roll, counted)
    if roll.phase != "discarding" and (seats := waited_on(state, roll)):
        return _wait(step, roll, "adding", seats)
    due = discards_due(roll)
    if not due:
        return settle(step, roll, roll.in_play)
    if roll.phase != "discarding":
        step.emit(e.WindowShut(roll=roll.roll))
    return _wait(step, roll, "discarding", (due[0].by,))


def _wait(step: Step, roll: OpenRoll, phase: Phase, seats: tuple[str, ...]) -> None:
    if phase != roll.phase or seats != roll.waiting_on:
        step.emit(_roll_waiting(roll=roll.roll, phase=phase, on=seats))
