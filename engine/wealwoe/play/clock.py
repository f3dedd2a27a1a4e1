"""The turn clock, timers, travel and encounter checks.

Each check is asked for first and finished when its dice land, which for a witnessed throw is in a
later record.
"""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.play.handlers import finishes, handles
from wealwoe.play.step import Step, require_room
from wealwoe.play.throws import Toss, throw
from wealwoe.state import State
from wealwoe.systems import clock
from wealwoe.systems.clock import D6, D20


@handles(c.Tick)
def tick(step: Step, command: c.Tick) -> None:
    lowers = command.resting and not step.state.options.rest_resets_alarm
    if thrown := _throw(step, command, (D6, D20) if lowers else (D20,)):
        finish_tick(step, command, thrown)


@finishes(c.Tick)
def finish_tick(step: Step, command: c.Tick, thrown: e.DiceThrown) -> None:
    state, options, resting = step.state, step.state.options, command.resting
    *d6, face = thrown.faces
    pass_turn(step, command)
    if resting:
        set_alarm(step, clock.rested_alarm(state.clock.alarm, d6[0] if d6 else None, options))
    alarm = state.clock.alarm
    met = clock.meets(face, alarm, roll_low=options.roll_low)
    step.emit(e.EncounterChecked(check="turn", face=face, modifier=alarm, encounter=met))
    set_alarm(step, clock.next_alarm(alarm, options, encounter=met, resting=resting))


def pass_turn(step: Step, command: c.Tick) -> None:
    state = step.state
    step.emit(e.ClockAdvanced(by=command.by, turn=state.clock.turn + 1, resting=command.resting))
    for name, turns in state.clock.timers:
        if turns == 0:
            step.emit(e.TimerEnded(name=name))


def set_alarm(step: Step, alarm: int) -> None:
    if alarm != step.state.clock.alarm:
        step.emit(e.AlarmChanged(alarm=alarm))


@handles(c.Timer)
def timer(step: Step, command: c.Timer) -> None:
    require_still_clock(step.state)
    timers = dict(step.state.clock.timers)
    if command.turns:
        if command.name not in timers:
            require_room(len(timers), limits.TIMERS, "timers", "Set one to 0 first.")
        step.emit(e.TimerSet(by=command.by, name=command.name, turns=command.turns))
    elif command.name in timers:
        step.emit(e.TimerEnded(name=command.name, by=command.by))
    else:
        advice = f"Name one of: {', '.join(timers)}." if timers else "Give it some `turns`."
        raise Refused("bad-command", f"No timer {command.name!r} is running. {advice}")


@handles(c.Travel)
def travel(step: Step, command: c.Travel) -> None:
    if thrown := _throw(step, command, (D20,)):
        finish_travel(step, command, thrown)


@finishes(c.Travel)
def finish_travel(step: Step, command: c.Travel, thrown: e.DiceThrown) -> None:
    (face,), hours = thrown.faces, cross_hex(step, command)
    met = clock.meets(face, hours, roll_low=step.state.options.roll_low)
    step.emit(e.EncounterChecked(check="travel", face=face, modifier=hours, encounter=met))


def cross_hex(step: Step, command: c.Travel) -> int:
    hours = clock.hours(command.terrain, road=command.road)
    step.emit(e.HexCrossed(by=command.by, terrain=command.terrain, hours=hours, road=command.road))
    return hours


@handles(c.EncounterCheck)
def check(step: Step, command: c.EncounterCheck) -> None:
    modifier = _flat_modifier(command)
    sides = (D20, D20) if command.hex else (D6,) if modifier is None else (D20,)
    if thrown := _throw(step, command, sides):
        finish_check(step, command, thrown)


@finishes(c.EncounterCheck)
def finish_check(step: Step, command: c.EncounterCheck, thrown: e.DiceThrown) -> None:
    face = thrown.faces[-1]
    modifier = clock.hex_modifier(thrown.faces[0]) if command.hex else _flat_modifier(command)
    if modifier is None:
        met = clock.meets_on_d6(face)
        step.emit(e.EncounterChecked(check="d6", face=face, modifier=0, encounter=met))
    else:
        met = clock.meets(face, modifier)
        told = command.hex and step.state.rules_version >= 2
        people = clock.hex_people(thrown.faces[0]) if told else None
        step.emit(
            e.EncounterChecked(
                check="flat", face=face, modifier=modifier, encounter=met, people=people
            )
        )


def _flat_modifier(command: c.EncounterCheck) -> int | None:
    given = (command.modifier, command.population, command.people, command.hex or None)
    if sum(value is not None for value in given) > 1:
        raise Refused("bad-command", "Give just one of `modifier`, `population`, `people`, `hex`.")
    if command.population is None:
        if command.bands is not None:
            raise Refused("bad-command", "`bands` picks a population table. Name the `population`.")
        return command.modifier if command.people is None else clock.people_modifier(command.people)
    bands = command.bands or (5 if command.population in clock.BANDS[5] else 3)
    if bands not in clock.BANDS:
        raise Refused("bad-command", "`bands` must be 3 or 5.")
    if command.population not in clock.BANDS[bands]:
        names = ", ".join(clock.BANDS[bands])
        raise Refused("bad-command", f"With {bands} bands, `population` must be one of: {names}.")
    return clock.BANDS[bands][command.population]


@handles(c.EncounterTable)
def set_table(step: Step, command: c.EncounterTable) -> None:
    require_still_clock(step.state)
    die = len(command.entries) if command.die is None else command.die
    if command.entries and die < 1:
        raise Refused("bad-command", "The table's `die` must have at least one side.")
    step.emit(e.EncounterTableSet(by=command.by, die=die, entries=command.entries))


@handles(c.Encounter)
def encounter(step: Step, command: c.Encounter) -> None:
    if thrown := _throw(step, command, (_table(step.state).die,)):
        finish_encounter(step, command, thrown)


@finishes(c.Encounter)
def finish_encounter(step: Step, command: c.Encounter, thrown: e.DiceThrown) -> None:
    state, (face,) = step.state, thrown.faces
    last = state.clock.last
    fresh = last and last.check == "turn" and last.encounter and state.clock.met is None
    bonus = last.modifier if last and fresh else 0
    entry = _table(state).entries[: face + bonus][-1]  # past the end is the last entry
    step.emit(e.EncounterRolled(by=command.by, face=face, bonus=bonus, entry=entry))


def _table(state: State) -> e.EncounterTableSet:
    if state.clock.table is None:
        raise Refused("wrong-phase", "There is no encounter table. Set one with `encounter-table`.")
    return state.clock.table


def _throw(step: Step, command: c.Throwing, sides: tuple[int, ...]) -> e.DiceThrown | None:
    require_still_clock(step.state)
    return throw(step, command, Toss(command.by, "clock", sides, command=command))


def require_still_clock(state: State) -> None:
    for pending in state.throws:
        if pending.purpose == "clock":
            raise Refused(
                "wrong-phase",
                f"The clock waits for {pending.witness}'s nonce. Wait, or `abandon` that throw.",
            )
