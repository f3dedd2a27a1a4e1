"""Mistakes, mended on the record: cancel, amend and adjust."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.play.handlers import handles
from wealwoe.play.own_numbers import in_contest
from wealwoe.play.rolls import check_helper, sorted_helpers
from wealwoe.play.settling import drop_contest, reread
from wealwoe.play.step import Step, find_roll, movable_roll
from wealwoe.state import OpenRoll, Result, State
from wealwoe.systems.checks import check_terms


@handles(c.Cancel)
def cancel(step: Step, command: c.Cancel) -> None:
    by, reason = command.by, command.reason
    roll = find_roll(step.state, command.roll)
    for pending in step.state.throws:
        if pending.roll == roll.roll:
            step.emit(e.ThrowAbandoned(by=by, throw=pending.throw, roll=roll.roll, reason=reason))
    step.emit(e.RollCancelled(by=by, roll=roll.roll, reason=reason, returned=roll.in_flight))
    drop_contest(step, roll.roll)


@handles(c.Adjust)
def adjust(step: Step, command: c.Adjust) -> None:
    if step.state.in_flight:
        raise Refused("wrong-phase", "Pool dice are in flight. Finish or `cancel` their rolls.")
    step.emit(e.PoolsAdjusted(by=command.by, weal=command.weal, reason=command.reason))


@handles(c.Amend)
def amend(step: Step, command: c.Amend) -> None:
    state = step.state
    if command.dc is None and command.modifier is None and command.helpers is None:
        raise Refused("bad-command", "Say what to amend: `dc`, `modifier` or `helpers`.")
    roll = _amendable(state, command)
    _check_amendment(state, roll, command)
    step.emit(
        e.RollAmended(
            by=command.by,
            roll=roll.roll,
            reason=command.reason,
            dc=command.dc,
            modifier=command.modifier,
            helpers=None if command.helpers is None else sorted_helpers(command.helpers),
        )
    )
    result = state.result(roll.roll)
    if result and not result.sealed:
        reread(step, result, result.counted)


def _amendable(state: State, command: c.Amend) -> OpenRoll | Result:
    for result in state.results:
        if result.roll == command.roll:
            return result
    if command.roll is None and not state.open:
        raise Refused("no-such-roll", "No roll is open. To amend a settled one, name its `roll`.")
    if command.roll is not None and not state.open_roll(command.roll):
        raise Refused(
            "no-such-roll",
            f"Roll {command.roll} is neither open nor among the last {limits.RESULTS} settled. "
            "Name one that is, or write a `note`.",
        )
    return movable_roll(state, command)


def _check_amendment(state: State, roll: OpenRoll | Result, command: c.Amend) -> None:
    terms = roll.terms
    thrown = isinstance(roll, Result) or roll.phase != "called"
    system = state.system(roll)
    options = roll.options if isinstance(roll, Result) else state.options
    if command.modifier is not None:
        terms = evolve(terms, modifier=command.modifier)
    amended = terms if command.dc is None else evolve(terms, dc=command.dc, td=None)
    system.check_amendment(roll.terms, amended, options, thrown=thrown)
    if command.dc is not None:
        if terms.dc_seal:
            raise Refused("wrong-phase", "This roll's DC is hidden. `reveal` it first.")
        terms = amended
    if command.helpers is not None:
        if thrown:
            raise Refused(
                "wrong-phase", "Helpers are set before the throw. `undo` the throw first."
            )
        terms = evolve(terms, helpers=command.helpers)
        for helper in command.helpers:
            if helper not in roll.terms.helpers:
                check_helper(state, roll.seat, helper)
    check_terms(system, terms, options, contest=in_contest(state, roll, terms))
