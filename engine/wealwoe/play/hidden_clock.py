"""Moves on the clock that only the GM sees.

The host plays such a move by the usual rules, on the clock as the GM knows it, and seals what came
of it. The record has the seal, and the time that passed. The audit plays it again at the reveal.
"""

from typing import Any, Literal, TypeAlias

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.events.secrets import ClockSecret
from wealwoe.frozen import evolve
from wealwoe.log import wire
from wealwoe.play.clock import cross_hex, pass_turn, require_still_clock
from wealwoe.play.handlers import HANDLERS
from wealwoe.play.step import Host, Step, opened_seal, require_room
from wealwoe.reducer.secrets import uncovered
from wealwoe.state import State

Move: TypeAlias = c.Tick | c.Travel | c.EncounterCheck | c.Encounter | c.EncounterTable | c.Timer

KINDS: dict[type, Literal["tick", "check", "encounter", "table", "timer"]] = {
    c.Tick: "tick",
    c.Travel: "check",
    c.EncounterCheck: "check",
    c.Encounter: "encounter",
    c.EncounterTable: "table",
    c.Timer: "timer",
}
_LABEL = b"C"


def content_of(secret: ClockSecret) -> bytes:
    return _LABEL + wire.packed(secret)


def secret_in(content: bytes) -> ClockSecret:
    return wire.load(wire.unpacked(content[len(_LABEL) :]), ClockSecret)


def is_hidden(state: State, command: Move) -> bool:
    """Also where it is not asked for, if the move would give a hidden part away."""
    parts = dict(state.clock.hidden)
    if isinstance(command, c.Tick) and "alarm" in parts:
        return True
    if isinstance(command, c.Encounter) and ("table" in parts or "check" in parts):
        return True
    return command.hidden or command.seal is not None


def opened(state: State, host: Host) -> State:
    """The state with the GM's clock. A part whose secret is lost stays `hidden`."""
    clock = state.clock
    for seal in dict.fromkeys(seal for _, seal in clock.hidden):
        if opening := host.opening(seal):
            clock = uncovered(clock, seal, secret_in(opening[1]), state.options)
    return state if clock is state.clock else evolve(state, clock=clock)


def hidden_timers(state: State, host: Host) -> tuple[tuple[str, int], ...]:
    """With their turns left: 0 for one that this turn has ended, and less for an older one."""
    seal = dict(state.clock.hidden).get("timers")
    opening = host.opening(seal) if seal else None
    if opening is None:
        return ()
    secret = secret_in(opening[1])
    return tuple((name, turns + secret.turn - state.clock.turn) for name, turns in secret.timers)


def played(state: State, command: Move, host: Host) -> ClockSecret:
    # An open timer is neither changed nor counted among the hidden ones.
    seen = opened(evolve(state, clock=evolve(state.clock, timers=())), host)
    if seen.clock.hidden:
        raise Refused(
            "wrong-phase",
            "A secret of the hidden clock is not beside this log. Put it back, or give it up by "
            "revealing the `clock`.",
        )
    if isinstance(command, c.Timer) and command.name in dict(state.clock.timers):
        raise Refused("not-allowed", f"The timer {command.name!r} is in the open. End it first.")
    command = evolve(command, signature=None)
    if isinstance(command, c.Throwing):
        command = evolve(command, witness=None)  # a witness would be shown the dice's sizes
    step = Step(seen, command, host)
    HANDLERS[type(command)](step, command)
    clock, kind = step.state.clock, KINDS[type(command)]
    secret = ClockSecret(command=command, turn=clock.turn, roll_low=state.options.roll_low)
    if kind == "table":
        return evolve(secret, table=clock.table)
    if kind == "timer":
        return evolve(secret, timers=clock.timers)
    (thrown,) = (event for event in step.events if isinstance(event, e.DiceThrown))
    return evolve(
        secret,
        sides=thrown.sides,
        faces=thrown.faces,
        grade=thrown.grade,
        alarm=clock.alarm,
        last=clock.last,
        met=clock.met,
    )


def recorded(command: Move, seal: bytes) -> Move:
    """The command as the log has it: no more than the party's own doings."""
    kept: dict[str, Any] = {"by": command.by, "id": command.id, "at": command.at}
    match command:
        case c.Tick():
            kept["resting"] = command.resting
        case c.Travel():
            kept |= {"terrain": command.terrain, "road": command.road}
        case c.Timer():
            kept |= {"name": "?", "turns": 0}
        case c.EncounterTable():
            kept["entries"] = ()
    return type(command)(**kept, meta=command.meta, hidden=True, seal=seal)


def decide_sealed(step: Step, command: Move) -> None:
    state, seal = step.state, command.seal
    if seal is None or evolve(command, signature=None) != recorded(command, seal):
        raise Refused("bad-command", "A hidden move on the clock is sealed first. Use a `Table`.")
    if any(move.seal == seal for move in state.sealed_moves):
        raise Refused("bad-command", "Each hidden move has a seal of its own.")
    require_still_clock(state)
    held = len(state.sealed_moves)
    require_room(held, limits.UNREVEALED, "hidden moves on the clock", "Reveal the `clock` first.")
    if isinstance(command, c.Tick):
        pass_turn(step, command)
    elif isinstance(command, c.Travel):
        cross_hex(step, command)
    step.emit(e.ClockSealed(by=command.by, record=state.seq, kind=KINDS[type(command)], seal=seal))


def reveal_clock(step: Step, by: str) -> None:
    if not step.state.sealed_moves:
        raise Refused("wrong-phase", "Nothing on the clock is hidden, so there is none to reveal.")
    require_still_clock(step.state)
    for move in step.state.sealed_moves:
        if opening := opened_seal(step, move.seal):
            salt, secret = opening[0], secret_in(opening[1])
            step.emit(
                e.ClockRevealed(by=by, record=move.record, seal=move.seal, salt=salt, secret=secret)
            )
        else:
            step.emit(e.SealLost(by=by, seal=move.seal))
