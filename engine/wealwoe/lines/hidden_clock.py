"""What the GM alone is told of the hidden clock."""

from collections.abc import Iterator

from wealwoe import events as e
from wealwoe.log.records import Record
from wealwoe.narration import labels
from wealwoe.narration import phrases as say
from wealwoe.narration.secrets import clock_secret as worded
from wealwoe.table import Table, clock_secret, hidden_timers, seen_by


def news(record: Record, table: Table) -> Iterator[str]:
    for event in record.events:
        if isinstance(event, e.ClockSealed) and (secret := clock_secret(table, event.seal)):
            yield worded(secret)
        elif isinstance(event, e.ClockAdvanced) and event.turn == table.state.clock.turn:
            ended = (name for name, turns in hidden_timers(table) if turns == 0)
            yield from (f"The timer {say.quoted(name)} runs out." for name in ended)


def standing(table: Table) -> Iterator[str]:
    state = table.state
    parts, clock = dict(state.clock.hidden), seen_by(table, state.gm).clock
    if clock.hidden:
        yield "A secret of the clock is not beside this log."
    if "alarm" in parts and "alarm" not in dict(clock.hidden):
        yield f"The alarm is at {clock.alarm}."
    if "check" in parts:
        yield from filter(None, labels.encounter(clock))
    if "table" in parts and (secret := clock_secret(table, parts["table"])):
        yield worded(secret)
    for name, turns in hidden_timers(table):
        if turns > 0:
            yield f"The timer {say.quoted(name)} has {say.counted(turns, 'turn')} left."
    if state.sealed_moves:
        yield f"`reveal clock` publishes {say.counted(len(state.sealed_moves), 'hidden move')}."
    for roll in sorted({stray.roll for stray in state.strays}):
        yield f"#{roll} has a secret from before a cancel or an undo, which `reveal` publishes."
