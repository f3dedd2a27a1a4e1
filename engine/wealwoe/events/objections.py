"""Disputes over a roll."""

from attrs import frozen

from wealwoe.events.base import Event, event
from wealwoe.field_types import Name, Number, Prose


@event(94, "objection-raised")
@frozen(kw_only=True, eq=False, repr=False)
class ObjectionRaised(Event):
    """A seat objected to a roll."""

    by: Name
    roll: Number
    text: Prose


@event(95, "objection-answered")
@frozen(kw_only=True, eq=False, repr=False)
class ObjectionAnswered(Event):
    """The GM answered the objections to a roll."""

    by: Name
    roll: Number
    text: Prose
