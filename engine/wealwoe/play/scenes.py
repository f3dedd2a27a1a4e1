"""The GM's pacing: evenings, combat turns, the end of an encounter, rests and awards."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.play.clock import set_alarm
from wealwoe.play.handlers import handles
from wealwoe.play.step import Step, require_room, still_open
from wealwoe.play.witnessing import require_no_pending_throw
from wealwoe.state import State
from wealwoe.systems.clock import alarm_start


@handles(c.Session)
def session(step: Step, command: c.Session) -> None:
    state = step.state
    # What came before the first is evening 1 if it had a roll, and otherwise evening 0.
    before = state.evening.number if state.evening else int(state.next_roll > 1)
    step.emit(e.EveningStarted(by=command.by, number=before + 1, name=command.name))


@handles(c.Turn)
def turn(step: Step, command: c.Turn) -> None:
    start_turn(step, command.by, command.of)


def start_turn(step: Step, by: str, of: str) -> None:
    step.emit(e.TurnStarted(by=by, of=of))
    end_shifts(step, of)


def end_shifts(step: Step, until: str) -> None:
    for shift in step.state.shifts:
        if shift.until == until:
            step.emit(e.ShiftEnded(side=shift.side))


@handles(c.EndEncounter)
def end_encounter(step: Step, command: c.EndEncounter | c.Rest) -> None:
    step.emit(e.EncounterEnded(by=command.by))
    for shift in step.state.shifts:
        step.emit(e.ShiftEnded(side=shift.side))


@handles(c.Rest)
def rest(step: Step, command: c.Rest) -> None:
    state = step.state
    require_nothing_open(state)
    step.emit(e.PartyRested(by=command.by, long=command.long))
    if state.turn is not None or state.lucky_breaks or state.initiative:
        end_encounter(step, command)
    step.emit(e.PoolsReset())
    set_alarm(step, alarm_start(state.options))
    if command.long and state.portents:
        step.emit(e.PortentsFaded())
    if command.long and any(sheet.luck_spent for sheet in state.cast):
        step.emit(e.LuckRestored())


@handles(c.Award)
def award(step: Step, command: c.Award) -> None:
    state = step.state
    if not state.options.inspiration:
        raise Refused("not-allowed", "This table plays without inspiration. Play on without it.")
    character = state.known_as(command.to)
    if character not in state.inspiration:
        held = len(state.inspiration)
        require_room(held, limits.CHARACTERS, "inspired characters", "Let some spend it first.")
    # A character holds one at most, so a second award is recorded and changes nothing.
    step.emit(e.InspirationGained(character=character, by=command.by))


def require_nothing_open(state: State) -> None:
    if state.open:
        raise still_open(state.open[0])
    require_no_pending_throw(state)
