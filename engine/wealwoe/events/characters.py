"""Characters, and the numbers that a player brings to a roll."""

from attrs import frozen

from wealwoe.characters import Sheet
from wealwoe.events.base import Event, event
from wealwoe.field_types import Name, Number
from wealwoe.terms import Terms


@event(70, "character-set")
@frozen(kw_only=True, eq=False, repr=False)
class CharacterSet(Event):
    """A character was made or changed. This is all of it, as it now stands."""

    by: Name
    sheet: Sheet


@event(71, "character-removed")
@frozen(kw_only=True, eq=False, repr=False)
class CharacterRemoved(Event):
    """A character left the table."""

    by: Name
    number: Number


@event(72, "luck-restored")
@frozen(kw_only=True, eq=False, repr=False)
class LuckRestored(Event):
    """A long rest gave every character its luck points back."""


@event(73, "numbers-given")
@frozen(kw_only=True, eq=False, repr=False)
class NumbersGiven(Event):
    """The roller filled in what the call left open, and the roll now has these terms."""

    by: Name
    roll: Number
    terms: Terms
    for_: Name | None = None
