"""The page of stored layouts, from which a reader of logs can be written."""

import json
from typing import Literal, get_args, get_origin

from wealwoe import field_types, limits
from wealwoe.log import json_form
from wealwoe.log.shapes import fields_of
from wealwoe.log.tags import COMMANDS, EVENTS

INTRODUCTION = """\
# Stored layouts

The tag, name and stored fields of every command and event. [The log format](../log-format.md)
says how they are encoded.

Fields are listed in their stored order, each with its index in the array. A command or an event
has its tag at index 0, and a value has no tag. A field with `= x` is optional: it is stored as
nil, or left off the end, when it is `x`. Every other field is required. One marked † came after
release 1.0, and JSON leaves it out too.

| Type | Stored as | In JSON |
|---|---|---|
| int a…b | an integer from a to b; a missing bound is ±(2^53 − 1) | a number |
| bool | true or false | the same |
| text a…b | a str of a to b Unicode code points | a string |
| bytes n | a bin of n bytes | hex |
| list of T | an array, of at most n items where it says ≤n | an array |
| pair of T | an array of two | an array |
| object of K → V | an array of [key, value] arrays, with keys rising by code point | an object |
| a [choice](#choices) | its number | its name |
| a choice or text | its number, or any other name as a str | its name |
| a [value](#values) | an array of its fields | an object |
| command | an array, with its tag | an object, with `do` |
"""

_CHOICES = {
    get_args(value): name
    for name, value in vars(field_types).items()
    if get_origin(value) is Literal
}


class _Page:
    """Gathers the values and choices that the fields written so far refer to."""

    def __init__(self):
        self.values, self.choices = [], {}

    def type_of(self, shape, hint):
        match shape.kind:
            case "int":
                low, high = ("" if abs(n) == limits.WHOLE_NUMBER else n for n in shape[1:3])
                return f"int {low}…{high}".removesuffix(" …")
            case "str":
                return f"text {shape.low}…{shape.high}"
            case "bytes":
                return f"bytes {shape.high}"
            case "choice":
                name = self.choices.setdefault(shape.choices, _CHOICES.get(shape.choices, hint))
                return f"{name} or text {shape.low}…{shape.high}" if shape.open else name
            case "value":
                return " or ".join(self.type_of(item, hint) for item in shape.items)
            case "class":
                if shape.cls not in self.values:
                    self.values.append(shape.cls)
                return shape.cls.__name__
            case "list" if shape.as_object:
                key, value = (self.type_of(item, hint) for item in shape.items[0].items)
                return f"object (≤{shape.high}) of {key} → {value}"
            case "list" if shape.low == shape.high == 2:
                return f"pair of {self.type_of(shape.items[0], hint)}"
            case "list" if shape.low == 0:
                bound = "" if shape.high == limits.WHOLE_NUMBER else f" (≤{shape.high})"
                return f"list{bound} of {self.type_of(shape.items[0], hint)}"
            case "bool" | "command":
                return shape.kind
        raise ValueError(f"This page has no way to write {shape}.")

    def fields(self, cls, first):
        cells = []
        for index, field in enumerate(fields_of(cls), first):
            hint = field.key.capitalize()
            if (
                hint in _CHOICES.values()
            ):  # a choice with no name of its own must not take another's
                hint = cls.__name__ + hint
            cell = f"{index} `{field.key}`: {self.type_of(field.shape, hint)}"
            if not field.required:
                default = {} if field.shape.as_object else field.default
                cell += f" = `{json.dumps(default, default=json_form.to_json)}`"
                cell += " †" * (field.since > 1)
            elif field.shape.optional:
                cell += " or nil"
            cells.append(cell)
        return "<br>".join(cells) or "none"

    def tagged(self, title, key, table):
        yield from (f"## {title}", "", f"| Tag | `{key}` | Fields |", "|---|---|---|")
        for tag, name, cls in table:
            yield f"| {tag} | `{name}` | {self.fields(cls, 1)} |"
        yield ""

    def lines(self):
        yield INTRODUCTION
        yield from self.tagged("Commands", "do", COMMANDS)
        yield from self.tagged("Events", "type", EVENTS)
        yield from ("## Values", "", "| Value | Fields |", "|---|---|")
        for cls in self.values:  # which grows while it is walked
            yield f"| {cls.__name__} | {self.fields(cls, 0)} |"
        yield from ("", "## Choices", "", "| Choice | Numbers and names |", "|---|---|")
        for names, choice in sorted(self.choices.items(), key=lambda pair: pair[1]):
            yield f"| {choice} | {', '.join(f'{n} `{name}`' for n, name in enumerate(names))} |"


def page():
    return "\n".join(_Page().lines()).strip().split("\n\n")
