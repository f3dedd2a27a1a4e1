"""The fields that a system adds to a roll. Prompts and forms are built from these."""

from typing import Literal

from attrs import field, frozen

from wealwoe import limits
from wealwoe.field_types import Name, Value


@frozen
class Field:
    """A whole number from `low` to `high`, a flag, or one of some `choices`, by its `default`.

    In a typed line a flag is its name alone, and any other field its name and its value.
    """

    name: Name
    label: Name
    default: Value = 0
    low: int = field(default=-limits.MODIFIER, kw_only=True)
    high: int = field(default=limits.MODIFIER, kw_only=True)
    choices: tuple[Name, ...] = field(default=(), kw_only=True)
    type: Literal["number", "flag", "choice"] = field(init=False)

    @type.default
    def _type(self) -> str:
        return "choice" if self.choices else "flag" if isinstance(self.default, bool) else "number"


def takes(declared: Field, value: object) -> bool:
    if declared.type == "number":
        return type(value) is int and declared.low <= value <= declared.high
    return type(value) is bool if declared.type == "flag" else value in declared.choices


def wanted(declared: Field) -> str:
    """What a field takes, for a refusal or for help."""
    if declared.type == "number":
        return f"a whole number from {declared.low:,} to {declared.high:,}"
    return "true or false" if declared.type == "flag" else f"one of {', '.join(declared.choices)}"
