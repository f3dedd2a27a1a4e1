"""The JSON form: objects with named fields, read strictly and with errors that name the cause.

Events show every field of format 1. Later fields, commands and a roll's fields leave out their
defaults. Bytes are hex.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, TypeVar, cast, get_args

from wealwoe.characters import SavedRoll
from wealwoe.commands import Command
from wealwoe.events import Event
from wealwoe.field_types import Fillable
from wealwoe.frozen import compiled
from wealwoe.log.shapes import Field, Malformed, Shape, Unknown, fields_of, is_unicode
from wealwoe.log.tags import COMMANDS, EVENTS, NAME_OF
from wealwoe.terms import Terms

T = TypeVar("T")
Json = dict[str, Any]

_COMMANDS = {name: cls for _, name, cls in COMMANDS}
_EVENTS = {name: cls for _, name, cls in EVENTS}
_FILLABLE = [(name, getattr(Terms(), name)) for name in get_args(Fillable)]
_HEX = re.compile(r"(?:[0-9a-fA-F]{2})*")


def to_json(value: Any) -> Json:
    """Any of our values as an object. A command gets its `do`, and an event its `type`."""
    shown: Json = _shower(value.__class__)(value)
    return shown


def command_from_json(message: object) -> Command:
    command: Command = tagged_from_json(message, "do", _COMMANDS, "command")
    return command


def event_from_json(message: object) -> Event:
    event: Event = tagged_from_json(message, "type", _EVENTS, "event")
    return event


def tagged_from_json(message: object, key: str, classes: Mapping[str, type], what: str) -> Any:
    """Read an object whose field `key` says which of `classes` it is."""
    if not isinstance(message, dict):
        raise Malformed(f"Each {what} must be an object, not {describe(message)}.")
    name = message.get(key)
    if type(name) is not str:
        raise Malformed(f"Each {what} needs a `{key}` that names it.")
    if name not in classes:
        raise Unknown(f"There is no {what} {describe(name)}. {suggest(name, classes)}")
    given = {field: value for field, value in message.items() if field != key}
    if name == "call" and isinstance(seats := given.get("seats"), list) and seats:
        given.setdefault("seat", seats[0])
    return from_json(given, classes[name], f"`{name}`")


def from_json(given: Mapping[Any, Any], cls: type[T], where: str, path: str = "") -> T:
    fields, places, required = _keys_of(cast("type", cls))
    for key in given:
        if key not in fields:
            raise Unknown(f"{where} has no field {describe(key)}. {suggest(str(key), fields)}")
    values = {}
    for key in sorted(required.union(given), key=places.__getitem__):
        if key not in given:
            raise Malformed(f"{where} needs the field `{key}`. Add it.")
        values[fields[key].name] = _read(given[key], fields[key].shape, path + key)
    if issubclass(cls, Terms) and "given" not in given:
        values["given"] = _at_their_default(values)
    return cls(**values)


@cache
def _keys_of(cls: type) -> tuple[dict[str, Field], dict[str, int], frozenset[str]]:
    """Each key's field, each key's place, and the keys that are required."""
    fields = {field.key: field for field in fields_of(cls)}
    places = {key: place for place, key in enumerate(fields)}
    return fields, places, frozenset(key for key in fields if fields[key].required)


def _at_their_default(values: Mapping[str, Any]) -> tuple[str, ...]:
    """The fields that are present, and that their value alone would not show to be."""
    return tuple([name for name, unset in _FILLABLE if values.get(name) == unset])


def tidied(value: T, path: str = "") -> T:
    """A value that was built in Python, checked as strictly, with its lists and dicts frozen."""
    cls: type = type(value)
    given = {field.key: getattr(value, field.name) for field in fields_of(cls)}
    return from_json(given, type(value), cls.__name__, path)


def _read(value: Any, shape: Shape, path: str) -> Any:
    def refuse(wanted: str) -> Malformed:
        return Malformed(f"`{path}` must be {wanted}, not {describe(value)}.")

    if value is None and shape.optional:
        return None
    match shape.kind:
        case "int":
            if type(value) is not int or not shape.low <= value <= shape.high:
                raise refuse(f"a whole number {_span(shape)}")
        case "bool":
            if type(value) is not bool:
                raise refuse("true or false")
        case "str":
            if type(value) is not str or not shape.low <= len(value) <= shape.high:
                raise refuse(f"text of {shape.low} to {shape.high:,} characters")
            if not is_unicode(value):
                raise refuse("valid Unicode")
        case "bytes":
            data = bytes.fromhex(value) if type(value) is str and _HEX.fullmatch(value) else value
            if type(data) is not bytes or not shape.low <= len(data) <= shape.high:
                raise refuse(f"{shape.low} bytes, as {2 * shape.low} hex digits")
            return data
        case "value":
            for item, kind in zip(shape.items, (int, bool, str), strict=True):
                if type(value) is kind:
                    return _read(value, item, path)
            raise refuse("a whole number, true or false, or text")
        case "choice" if shape.open:
            return _read(value, shape._replace(kind="str"), path)
        case "choice":
            if type(value) is not str or value not in shape.choices:
                raise refuse(f"one of {', '.join(shape.choices)}")
        case "command":
            return command_from_json(value)
        case "class":
            if type(value) is shape.cls:
                return tidied(value, f"{path}.")
            if not isinstance(value, Mapping):
                raise refuse("an object")
            if shape.cls in NAME_OF and value.get("type") == NAME_OF[shape.cls]:
                return event_from_json(dict(value))  # an event within an event
            return from_json(value, shape.cls, f"`{path}`", f"{path}.")
        case "list" if shape.as_object:
            if not isinstance(pairs := _as_mapping(value), Mapping) or len(pairs) > shape.high:
                raise refuse(f"an object with {shape.high} keys at most")
            keys, values = shape.items[0].items
            read = [(_read(key, keys, f"a key of {path}"), item) for key, item in pairs.items()]
            return tuple(sorted((key, _read(item, values, f"{path}.{key}")) for key, item in read))
        case _:
            if type(value) not in (list, tuple) or not shape.low <= len(value) <= shape.high:
                size = shape.low if shape.low == shape.high else f"up to {shape.high:,}"
                raise refuse(f"a list of {size} items")
            return tuple(
                [_read(item, shape.items[0], f"{path}[{n}]") for n, item in enumerate(value)]
            )
    return value


def _as_mapping(value: Any) -> Any:
    """Python callers may give an object as a tuple of pairs, the way that it is held."""
    try:
        return dict(value) if type(value) is tuple and len(dict(value)) == len(value) else value
    except (TypeError, ValueError):
        return value


def _span(shape: Shape) -> str:
    if shape.high < 2**32:
        return f"from {shape.low:,} to {shape.high:,}"
    return f"from {shape.low} up, below 2^53" if shape.low >= 0 else "below 2^53"


def describe(value: object) -> str:
    """A short account of a value of any size or depth, for an error."""
    if value is None or type(value) is bool:
        return {None: "null", True: "true", False: "false"}[value]
    if type(value) is str:
        return repr(value) if len(value) <= 40 else f"{value[:30]!r}… ({len(value):,} characters)"
    if type(value) is int and abs(value) >= 2**64:
        return "a huge number"
    if type(value) in (int, float):
        return repr(value)
    if isinstance(value, list | tuple):
        return f"a list of {len(value):,}"
    return "an object" if isinstance(value, Mapping) else f"a {type(value).__name__}"


def suggest(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches  # slow to load, and only mistakes need it

    words = list(known)
    close = get_close_matches(word[:60].lower(), words, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(words)}."


def leaves_out_defaults(cls: type) -> bool:
    return issubclass(cls, Terms | SavedRoll) or cls in _COMMANDS.values()


def _shown(v: str, shape: Shape) -> str:
    """An expression for the JSON form of the variable `v`."""
    match shape.kind:
        case "bytes":
            shown = f"{v}.hex()"
        case "class" | "command":
            shown = f"to_json({v})"
        case "list" if shape.as_object:
            item = _shown("item", shape.items[0].items[1])
            shown = f"dict({v})" if item == "item" else f"{{key: {item} for key, item in {v}}}"
        case "list":
            item = _shown("item", shape.items[0])
            shown = f"list({v})" if item == "item" else f"[{item} for item in {v}]"
        case _:
            return v
    return f"None if {v} is None else {shown}" if shape.optional else shown


@cache
def _shower(cls: type) -> Callable[..., Any]:
    names: dict[str, Any] = {"to_json": to_json}
    tag = {"type" if issubclass(cls, Event) else "do": NAME_OF[cls]} if cls in NAME_OF else {}
    lines = ["def made(value):", f" shown = {tag!r}"]
    for field in fields_of(cls):
        show = f"shown[{field.key!r}] = {_shown('v', field.shape)}"
        if (leaves_out_defaults(cls) or field.since > 1) and not field.required:
            names[f"_{field.name}"] = field.default
            show = f"if v != _{field.name}: {show}"
        lines += [f" v = value.{field.name}", f" {show}"]
    return compiled(f"show {cls.__name__}", [*lines, " return shown"], names)
