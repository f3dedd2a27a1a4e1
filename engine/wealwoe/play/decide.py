"""Deciding a command: who may send it, whether it is stale, and which events it leads to."""

from typing import Any

from wealwoe import commands as c
from wealwoe.commands.base import GM_ONLY
from wealwoe.errors import Refused
from wealwoe.events import Event, RulesUpgraded
from wealwoe.play import (  # noqa: F401 (they fill HANDLERS)
    characters,
    choices,
    clock,
    corrections,
    damage,
    devices,
    groups,
    hidden_clock,
    initiative,
    objections,
    options,
    portents,
    record_keeping,
    revealing,
    rolls,
    scenes,
    seats,
    ten_dice,
    verdicts,
    window,
    witnessing,
)
from wealwoe.play.flow import move_on
from wealwoe.play.handlers import HANDLERS
from wealwoe.play.step import Host, Step, addressed_roll, no_table
from wealwoe.reducer.drafts import freeze
from wealwoe.state import GameDraft, State


def decide(state: State, command: c.Command, host: Host) -> tuple[tuple[Event, ...], State]:
    """The events of a well-formed command and the state that they lead to, or `Refused`."""
    step = attempt(state, command, host)
    move_on(step, state)
    after = step.state
    if after.options.auto_verdicts:
        verdicts.tell_at_once(step)
    if after.groups or after.damage:
        if type(command) is not c.Undo:
            follow_up(step, state)
        elif after.rules_version >= 3:
            # A roll that is open again settles at once if those it waited on have since gone.
            follow_up(step, state.earlier[-1])
    if command.signature:
        devices.admit(step, command.by, command.signature.key)
    if after.rules_version != state.rules_version and state.gm:
        # Last, so that a program finds the command's own events where they always were.
        step.emit(RulesUpgraded(rules_version=after.rules_version))
    return tuple(step.events), freeze(after)


def follow_up(step: Step, before: GameDraft) -> None:
    """What the groups and the damage that this record has changed now come to."""
    state, unchanged = step.state, {id(each) for each in (*before.groups, *before.damage)}
    for group in state.groups:
        if id(group) not in unchanged and group.is_in:
            (initiative.rank if group.initiative else groups.count)(step, group)
    for harm in state.damage:
        if id(harm) not in unchanged:
            damage.deal(step, harm)


def attempt(state: State, command: c.Command, host: Host) -> Step:
    """A command's own events. Nothing that follows from them can still refuse it."""
    kind = type(command)
    if kind is not c.Start:
        _check_sender(state, command)
    if command.at is not None:
        _check_fresh(state, command, command.at)
    step = Step(state, command, host)
    move: Any = command if kind in hidden_clock.KINDS else None
    if move and hidden_clock.is_hidden(state, move):
        hidden_clock.decide_sealed(step, move)
    else:
        HANDLERS[kind](step, command)
    return step


def _check_sender(state: State, command: c.Command) -> None:
    by, kind = command.by, type(command)
    if not state.gm:
        raise no_table()
    if by == state.gm or kind is c.Join:
        return
    seat = state.seat(by)
    if seat is None:
        raise Refused("not-allowed", f"{by} has no seat at this table. Send `join` first.")
    if seat.away and kind not in (c.Back, c.Leave):
        raise Refused("not-allowed", f"{by} is away. Come `back` first.")
    if kind in GM_ONLY:
        raise Refused("not-allowed", f"Only the GM can do that. Ask {state.gm}.")


def _check_fresh(state: State, command: c.Command, at: int) -> None:
    if at > state.seq:
        raise Refused("conflict", f"The log has only {state.seq} records. Ask for the `state`.")
    what, changed = _addressed(state, command)
    if changed > at:
        raise Refused("conflict", f"{what} has changed since record {at}. Look again, then decide.")


def _addressed(state: State, command: c.Command) -> tuple[str, int]:
    """What a command addresses, and the last record that changed it."""
    if isinstance(command, c.Vote) and state.proposal:
        return "The vote", state.proposal.changed
    if isinstance(command, c.Nonce | c.Abandon):
        return "The throw", witnessing.find_throw(state, command.throw, command.by).throw
    if isinstance(command, c.Spend) and command.option != "double-ten":
        return "The game", state.seq
    if isinstance(command, c.Damage):
        hit = state.result(command.roll)
        return (f"Roll {hit.roll}", hit.changed) if hit else ("The game", state.seq)
    if isinstance(command, c.OnRoll):
        roll = state.result(command.roll) or addressed_roll(state, command)
        return f"Roll {roll.roll}", roll.changed
    return "The game", state.seq
