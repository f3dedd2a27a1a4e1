"""The pure reducer: a state and an event give the next state.

It never judges and never throws dice, so a log replays whatever the rules have since become. Each
change is written against a private draft, which is frozen before anyone sees it.
"""

from collections.abc import Iterable

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.reducer import (  # noqa: F401 (they fill CHANGES)
    characters,
    clock,
    combat,
    devices,
    objections,
    pools,
    rolls,
    seats,
    trust,
)
from wealwoe.reducer.changes import CHANGES
from wealwoe.reducer.drafts import advance_draft, begin, draft_of, freeze
from wealwoe.state import State

__all__ = [
    "CHANGES",
    "advance",
    "advance_draft",
    "apply",
    "begin",
    "draft_of",
    "freeze",
]


def apply(state: State, event: e.Event) -> State:
    """The state after one event."""
    draft = draft_of(state)
    CHANGES[type(event)](draft, event)
    return freeze(draft)


def advance(state: State, command: c.Command, events: Iterable[e.Event]) -> State:
    """The state after one record: it is counted, can be undone, and its events are applied."""
    return freeze(advance_draft(draft_of(state), command, events))
