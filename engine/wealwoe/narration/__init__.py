"""The game in plain sentences. Users' text is left raw: whoever shows it escapes it."""

from collections.abc import Iterator

from wealwoe.events import Event
from wealwoe.events.grades import is_unwitnessed
from wealwoe.log.records import Record
from wealwoe.narration import characters, combat, people, rolls, secrets, table  # noqa: F401
from wealwoe.narration.phrases import TELLERS
from wealwoe.reducer import CHANGES, begin
from wealwoe.state import State

__all__ = ["narrate", "narrate_events", "narrate_record"]


def narrate(event: Event, state_before: State) -> str | None:
    """What happened, given the state just before it. Mere bookkeeping gives None."""
    sentence = TELLERS[type(event)](event, state_before)
    if state_before.options.require_witness and is_unwitnessed(event):
        return f"{sentence} Not witnessed, though this table asks for it."
    # A quoted sentence brings its own full stop.
    return sentence[:-1] if sentence and sentence.endswith((".”.", "!”.", "?”.")) else sentence


def narrate_record(record: Record, state_before: State) -> list[str]:
    """A record's sentences, in order."""
    return [sentence for _, sentence in narrate_events(record, state_before)]


def narrate_events(record: Record, state_before: State) -> Iterator[tuple[Event, str]]:
    """Each of a record's events that has a sentence, with that sentence."""
    draft = begin(state_before, record.command)
    told = None
    for event in record.events:
        if told:  # Only now, since nothing is told after the last.
            CHANGES[type(told)](draft, told)
        if sentence := narrate(told := event, draft):
            yield event, sentence
