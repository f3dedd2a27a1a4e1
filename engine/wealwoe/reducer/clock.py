"""Combat turns and the turn clock."""

from wealwoe import events as e
from wealwoe.frozen import evolve
from wealwoe.reducer.changes import on
from wealwoe.reducer.secrets import unhidden
from wealwoe.state import Draft


@on(e.EveningStarted)
def _evening_started(state: Draft, event: e.EveningStarted) -> None:
    state.evening = event


@on(e.TurnStarted)
def _turn_started(state: Draft, event: e.TurnStarted) -> None:
    state.turn, order = event.of, state.initiative
    if order and any(place.name == event.of for place in order.places):
        state.initiative = evolve(order, at=event.of)


@on(e.EncounterEnded)
def _encounter_ended(state: Draft, event: e.EncounterEnded) -> None:
    state.turn, state.lucky_breaks, state.initiative = None, (), None
    state.clock = evolve(state.clock, over=True)


@on(e.PartyRested)
def _rested(state: Draft, event: e.PartyRested) -> None:
    state.clock = evolve(unhidden(state.clock, "alarm"), over=True)


@on(e.ClockAdvanced)
def _clock_advanced(state: Draft, event: e.ClockAdvanced) -> None:
    timers = tuple((name, turns - 1) for name, turns in state.clock.timers)
    state.clock = evolve(state.clock, turn=event.turn, timers=timers)


@on(e.AlarmChanged)
def _alarm_changed(state: Draft, event: e.AlarmChanged) -> None:
    state.clock = evolve(state.clock, alarm=event.alarm)


@on(e.TimerSet, e.TimerEnded)
def _timer_changed(state: Draft, event: e.TimerSet | e.TimerEnded) -> None:
    timers = [timer for timer in state.clock.timers if timer[0] != event.name]
    if isinstance(event, e.TimerSet):
        timers.append((event.name, event.turns))
    state.clock = evolve(state.clock, timers=tuple(sorted(timers)))


@on(e.HexCrossed)
def _hex_crossed(state: Draft, event: e.HexCrossed) -> None:
    state.clock = evolve(state.clock, hours=state.clock.hours + event.hours)


@on(e.EncounterChecked)
def _checked(state: Draft, event: e.EncounterChecked) -> None:
    low = state.options.roll_low
    clock = unhidden(state.clock, "check")
    state.clock = evolve(clock, last=event, met=None, roll_low=low, over=False)


@on(e.EncounterTableSet)
def _table_set(state: Draft, event: e.EncounterTableSet) -> None:
    state.clock = evolve(unhidden(state.clock, "table"), table=event if event.entries else None)


@on(e.EncounterRolled)
def _encounter_rolled(state: Draft, event: e.EncounterRolled) -> None:
    state.clock = evolve(state.clock, met=event, over=False)
