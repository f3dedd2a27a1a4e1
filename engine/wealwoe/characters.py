"""A character's sheet: the rolls that it often makes, and its standing traits."""

from typing import Annotated

from attrs import frozen

from wealwoe import limits
from wealwoe.field_types import (
    AS_OBJECT,
    Between,
    Digest,
    Effects,
    Kind,
    Levels,
    Modifier,
    Name,
    Number,
    SystemId,
    Values,
)
from wealwoe.frozen import ByValue

ShortFormula = Annotated[str, Between(1, limits.SAVED_FORMULA)]
Features = Annotated[tuple[Name, ...], Between(0, limits.FEATURES)]


@frozen(kw_only=True, eq=False, repr=False)
class SavedRoll(ByValue):
    """The fields that `use` gives a roll. One with a `formula` is plain dice."""

    kind: Kind = "check"
    modifier: Modifier = 0
    damage: ShortFormula | None = None
    bonus: ShortFormula | None = None
    advantage: Levels = 0
    disadvantage: Levels = 0
    formula: ShortFormula | None = None
    system: SystemId | None = None
    values: Values = ()
    effects: Effects = ()


@frozen(kw_only=True, eq=False, repr=False)
class Sheet(ByValue):
    """`number` is the record that made it. With no `seat` it is the GM's, whoever that is.

    All that the public has of a hidden one is its number and its `seal`.
    """

    number: Number
    name: Annotated[str, Between(0, limits.NAME)] = ""
    seat: Name | None = None
    rolls: Annotated[
        tuple[tuple[Name, SavedRoll], ...], Between(0, limits.SAVED_ROLLS), AS_OBJECT
    ] = ()
    luck: Levels = 0
    luck_spent: Levels = 0
    halfling: bool = False
    evasion: bool = False
    features: Features = ()
    seal: Digest | None = None

    def saved(self, name: str) -> tuple[str, SavedRoll] | None:
        """A roll and its own spelling, by its name in any case."""
        wanted = name.casefold()
        return next((roll for roll in self.rolls if roll[0].casefold() == wanted), None)
