"""A record's changes are made in one private draft of the state, which is then frozen."""

from collections.abc import Iterable
from typing import TypeVar

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.commands.base import NOT_UNDONE
from wealwoe.frozen import copier
from wealwoe.reducer.changes import CHANGES, game_of
from wealwoe.state import Draft, State

D = TypeVar("D", bound=Draft)

_KEPT_GAMES = slice(1 - limits.UNDOS, None)

draft_of = copier(State, draft=True)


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
