"""Reading any command from its class alone.

Required fields come in their order, and any field after its name: `timer torch turns 6`. A list's
items follow one another, and whatever has parts of its own is JSON.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any

from wealwoe.commands import Join
from wealwoe.limits import NAME
from wealwoe.lines import fields as f
from wealwoe.lines.line import Line, fold
from wealwoe.log.json_form import Json
from wealwoe.log.shapes import Field, Shape, fields_of

_OF_ANY_COMMAND = {field.key for field in fields_of(Join)}
_AS_EVER = {"faces": "[= FACES]", "roll": "[#N]"}


def typed_fields(command: type) -> list[Field]:
    return [field for field in fields_of(command) if field.key not in _OF_ANY_COMMAND]


def summary(command: type) -> str:
    """The docstring's first line, in the style of the other verbs' help."""
    text = (command.__doc__ or "").strip().partition("\n")[0].removeprefix("GM: ").rstrip(".")
    return text[:1].lower() + text[1:]


def usage(field: Field) -> str:
    shape = field.shape
    value = "|".join(shape.choices) or ("yes|no" if shape.kind == "bool" else field.key.upper())
    if field.required:
        return value
    named = fold(field.key) if shape.kind == "bool" else f"{fold(field.key)} {value}"
    return _AS_EVER.get(field.key, f"[{named}]")


def words(fields: Sequence[Field]) -> list[str]:
    return [word for field in fields for word in (fold(field.key), *field.shape.choices)]


def reader(fields: Sequence[Field]) -> Callable[[Line], Json]:
    known: dict[str, f.Field] = {}

    def named(field: Field) -> f.Field:
        return lambda line, found: f.put(found, field.key, _value(line, field, field.shape, known))

    known |= {fold(field.key): named(field) for field in fields}
    if "faces" in known:
        known["="] = f.faces

    def read(line: Line) -> Json:
        found = Json()
        while due := [field for field in fields if field.required and field.key not in found]:
            (line.keyword(known) or named(due[0]))(line, found)
        return f.read_fields(line, known, found)

    return read


def _value(line: Line, field: Field, shape: Shape, known: f.Fields) -> Any:
    what = f"`{field.key}`"
    line.take("=", ":")
    match shape.kind:
        case "int":
            return line.number(f"a number for {what}")
        case "bool":
            return f.on_or_off(line)
        case "choice":
            return line.choice(shape.choices, f"a choice for {what}")
        case "str" if shape.high > NAME and line.peek():
            return line.prose(what)
        case "str" | "bytes":
            return line.name(what, line.characters())
        case "list" | "pair" if not line.peek().startswith(("[", "{")) and not shape.as_object:
            items = [_value(line, field, shape.items[0], known)]
            while line and line.peek() not in known and not line.peek().startswith("#"):
                items.append(_value(line, field, shape.items[0], known))
            return items
    return _json(line, what)


def _json(line: Line, what: str) -> Any:
    try:
        value, end = json.JSONDecoder().raw_decode(line.text, line.words[0].start)
    except (IndexError, ValueError, RecursionError):
        line.missing(f"{what}, in JSON")
    line.words = [word for word in line.words if word.start >= end]
    return value
