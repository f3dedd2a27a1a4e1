"""The hidden clock in typed lines: how it is asked for, and what the GM alone is told."""

from collections.abc import Iterator

from wealwoe import events as e
from wealwoe.lines import clock as openly
from wealwoe.lines import readers
from wealwoe.lines.line import Line, Unclear
from wealwoe.log.json_form import Json
from wealwoe.log.records import Record
from wealwoe.narration import labels
from wealwoe.narration import phrases as say
from wealwoe.narration.secrets import clock_secret as worded
from wealwoe.table import Table, clock_secret, hidden_timers, seen_by

_WORDS = ("hidden", "secret")
# A secret that is published by a misreading cannot be taken back, so a person is asked.
# A script goes on as it always did, with the word as part of a name.
_UNSURE = "To hide it, say `{}`. If `hidden` is part of a name, put that name in quotes."


def timer(line: Line) -> Json:
    if line and line.words[-1].key in _WORDS:
        line.words.pop()
        return {**openly.timer(line), "hidden": True}
    if not line.scripted and any(word.key == "hidden" for word in line.words):
        raise Unclear(_UNSURE.format("timer NAME TURNS hidden"))
    return openly.timer(line)


def encounter_table(line: Line) -> Json:
    if line.peek() in _WORDS and line.peek(1) == ":":
        del line.words[:2]
        return {**openly.encounter_table(line), "hidden": True}
    first = line.peek(int(line.peek()[1:].isdigit()))  # after a die
    if line and not line.scripted and "hidden" in (first, line.words[-1].key):
        raise Unclear(_UNSURE.format("encounter-table hidden: ENTRY, ENTRY"))
    return openly.encounter_table(line)


def reveal(line: Line) -> Json:
    if line.keyword({"clock": True, "the-clock": True}):
        return {"clock": True}
    return readers.on_a_roll(line)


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
