"""Sentences about disputes."""

from wealwoe import events as e
from wealwoe.narration import phrases as say
from wealwoe.state import State

TELLERS: say.Tellers = {}
_tells = say.teller_of(TELLERS)


@_tells(e.ObjectionRaised)
def _raised(event: e.ObjectionRaised, state: State) -> str:
    return f"{event.by} objects to roll {event.roll}: {say.quoted(event.text)}."


@_tells(e.ObjectionAnswered)
def _answered(event: e.ObjectionAnswered, state: State) -> str:
    return f"{event.by} answers on roll {event.roll}: {say.quoted(event.text)}."
