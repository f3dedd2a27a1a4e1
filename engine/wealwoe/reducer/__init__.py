"""The pure reducer: a state and an event give the next state.

It never judges and never throws dice, so a log replays whatever the rules have since become. Each
change is written against a private draft, which is frozen before anyone sees it.
"""

from collections.abc import Iterable
from typing import TypeVar

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.commands.base import NOT_UNDONE
from wealwoe.frozen import copier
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
from wealwoe.reducer.changes import CHANGES, game_of
from wealwoe.state import Draft, State

__all__ = [
    "CHANGES",
    "advance",
    "advance_draft",
    "apply",
    "begin",
    "draft_of",
    "freeze",
]

D = TypeVar("D", bound=Draft)

_KEPT_GAMES = slice(1 - limits.UNDOS, None)

draft_of = copier(State, draft=True)


def apply(state: State, event: e.Event) -> State:
    """The state after one event."""
    draft = draft_of(state)
    CHANGES[type(event)](draft, event)
    return freeze(draft)


def advance(state: State, command: c.Command, events: Iterable[e.Event]) -> State:
    """The state after one record: it is counted, can be undone, and its events are applied."""
    return freeze(advance_draft(draft_of(state), command, events))


def begin(state: State, command: c.Command, rules_version: int = 1) -> State:
    """A draft of the state in which a record's events happen, by those rules or its own later."""
    draft = advance_draft(draft_of(state), command, ())
    if rules_version > state.rules_version:
        CHANGES[e.RulesUpgraded](draft, e.RulesUpgraded(rules_version=rules_version))
    return draft


def advance_draft(draft: D, command: c.Command, events: Iterable[e.Event]) -> D:
    """`advance` in place, so that a long replay needs only one draft."""
    # A game with a throw pending is never returned to: that throw's secret may be out by then.
    if type(command) not in NOT_UNDONE and not draft.throws:
        draft.earlier = draft.earlier[_KEPT_GAMES] + (game_of(draft),)
    draft.seq += 1
    for event in events:
        CHANGES[type(event)](draft, event)
    return draft


def freeze(draft: State) -> State:
    draft.__class__ = State
    return draft
