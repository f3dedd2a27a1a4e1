"""What helping with a roll costs the helper."""

from wealwoe.state import OpenRoll, State
from wealwoe.systems.registry import OURS
from wealwoe.terms import Terms


def held_up_by(state: State, roll: OpenRoll) -> OpenRoll | None:
    """A helper forgoes their own attempt while the roll that they aid is open."""
    for aided in state.open:
        if roll.seat in aided.terms.helpers and is_attempt(roll.terms):
            return aided
    return None


def is_attempt(terms: Terms) -> bool:
    return terms.kind != "save" and OURS.of(terms).attempts
