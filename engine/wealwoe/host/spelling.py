"""One name, however its letters are encoded: é as one code point or as two.

A new command is respelt before it is decided and recorded. The rules go on comparing names exactly,
so an old log keeps its seats, even two that differ in nothing else.
"""

from collections.abc import Iterator
from typing import Any, TypeVar
from unicodedata import normalize

from wealwoe import limits
from wealwoe.frozen import evolve
from wealwoe.log.shapes import Shape, fields_of
from wealwoe.state import Order, State

T = TypeVar("T")

_NOT_NAMES = ("id", "meta", "signature", "values", "imported")  # another program's keys and facts


def spelling(state: State, name: str) -> str:
    """The name as this table already spells it, or else as it is."""
    return name if name.isascii() else _Speller(state).name(name)


def respelt(state: State, command: T) -> T:
    same: T = _Speller(state).fields(command)
    return same


class _Speller:
    def __init__(self, state: State) -> None:
        self._known = [name for name in _names(state) if not name.isascii()]

    def name(self, name: str) -> str:
        if name.isascii() or name in self._known:
            return name
        form = normalize("NFC", name)
        return next((known for known in self._known if normalize("NFC", known) == form), name)

    def fields(self, value: Any) -> Any:
        cls: type = type(value)
        named = (field for field in fields_of(cls) if field.name not in _NOT_NAMES)
        return evolve(
            value, **{f.name: self._value(getattr(value, f.name), f.shape) for f in named}
        )

    def _value(self, value: Any, shape: Shape) -> Any:
        if not value:
            return value
        match shape.kind:
            case "str" if shape.high == limits.NAME:
                return self.name(value)
            case "class":
                return self.fields(value)
            case "pair":
                return tuple(map(self._value, value, shape.items))
            case "list" if shape.as_object:
                pairs = dict(self._value(pair, shape.items[0]) for pair in value)
                return tuple(sorted(pairs.items()))
            case "list":
                return tuple(self._value(item, shape.items[0]) for item in value)
        return value


def character_names(state: State) -> Iterator[str]:
    """Everyone that the table knows by name, seats first."""
    yield from (seat.name for seat in state.seats)
    yield from state.inspiration
    yield from (sheet.name for sheet in state.cast if sheet.name)
    yield from (character for character, _ in state.characters)
    yield from (roll.character for rolls in (state.open, state.results) for roll in rolls)
    yield from (shift.until for shift in state.shifts)
    yield from (place.name for place in (state.initiative or Order()).places)
    yield from filter(None, [state.turn])


def _names(state: State) -> Iterator[str]:
    """Every name that a command could mean."""
    yield from character_names(state)
    for sheet in state.cast:
        yield from (*sheet.features, *(name for name, _ in sheet.rolls))
    yield from (grant.feature for grant in state.grants)
    yield from (timer for timer, _ in state.clock.timers)
