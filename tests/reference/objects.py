"""The JSON form of a class's fields, and the page of the objects that they refer to."""

import json
from fractions import Fraction
from types import NoneType, UnionType
from typing import Annotated, Literal, NamedTuple, Union, get_args, get_origin

import attrs

from reference.markdown import about, blocks, listed, notes, table
from wealwoe import limits
from wealwoe.commands import Command
from wealwoe.events import Event
from wealwoe.field_types import AS_OBJECT, Between
from wealwoe.log.records import Record
from wealwoe.log.tags import NAME_OF
from wealwoe.terms import OptionChanges, Options, Terms
from wealwoe.views import StateView, View
from wealwoe.views.encoding import FLAT

A_ROLLS_FIELDS = "[a roll's fields](protocol.md#a-rolls-fields)"
_KNOWN = {
    int: "integer",
    bool: "boolean",
    str: "text",
    bytes: "hex",
    Fraction: "fraction",
    Event: "[event](events.md)",
    Record: "[record](../log-format.md#the-json-lines-form)",
    Terms: A_ROLLS_FIELDS,
    Options: "[options](protocol.md#table-options)",
    OptionChanges: "[options](protocol.md#table-options)",
    StateView: "[the state](protocol.md#the-state)",
}


class Key(NamedTuple):
    name: str
    type: str
    default: str
    note: str
    required: bool


class Objects:
    """Gathers the classes that the fields written so far refer to."""

    def __init__(self):
        self._met = []

    def link(self, cls):
        if cls in NAME_OF:
            return f"the [event](events.md) `{NAME_OF[cls]}`"
        if cls not in _KNOWN and cls not in self._met:
            self._met.append(cls)
        return _KNOWN.get(cls) or f"[{cls.__name__}](objects.md#{cls.__name__.lower()})"

    def type_of(self, annotation):
        origin, args = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            return self._marked(*args)
        if origin in (Union, UnionType):
            members = [member for member in args if member is not NoneType]
            if members == [*get_args(Command)]:
                return "[command](protocol.md#commands)"
            return " or ".join(dict.fromkeys(map(self.type_of, members)))
        if origin is Literal:
            return listed(arg if isinstance(arg, str) else json.dumps(arg) for arg in args)
        if origin is dict:
            return f"object of {self.type_of(args[1])}"
        if origin is tuple:
            return f"{'list' if args[-1] is ... else 'pair'} of {self.type_of(args[0])}"
        return self.link(annotation)

    def _marked(self, base, *marks):
        if AS_OBJECT in marks:
            key, value = map(self.type_of, get_args(get_args(base)[0]))
            return f"object: {key} → {value}"
        for mark in marks:
            if get_origin(mark) is Literal:
                return f"{self.type_of(mark)} or an outside system's"
            if isinstance(mark, Between) and base is int and mark.high < limits.WHOLE_NUMBER:
                return f"integer {mark.low:,} to {mark.high:,}".replace("-", "−")
            if mark == Between(2, 2):
                return self.type_of(base).replace("list", "pair", 1)
            if isinstance(mark, Between) and base is bytes:
                return f"{mark.high} bytes in hex"
        return self.type_of(base)

    def keys(self, cls, without=()):
        """Terms that are spread out among a class's keys count as one, which has no name."""
        spread = cls is not Terms and issubclass(cls, Terms)
        if spread:
            without = {*without, *attrs.fields_dict(Terms)}
        for field in attrs.fields(cls):
            if field.metadata == FLAT and field.type is Terms:
                spread = True
            elif field.metadata == FLAT:
                yield from (key._replace(required=False) for key in self.keys(field.type))
            elif field.name not in without and field.metadata.get("stored", True):
                yield self._key(cls, field)
        if spread:
            yield Key("", A_ROLLS_FIELDS, "", "", False)

    def _key(self, cls, field):
        kind, default = self.type_of(field.type), field.default
        required = default is attrs.NOTHING
        if required and NoneType in get_args(field.type):
            kind += " or null"
        elif default is None and issubclass(cls, View):
            kind += ", or left out"
        shown = not required and default and not issubclass(cls, View)
        return Key(
            field.name.removesuffix("_"),
            kind,
            f"`{json.dumps(default).strip(chr(34))}`" if shown else "",
            notes(cls).get(field.name, ""),
            required and not issubclass(cls, View | Event),
        )

    def cell(self, cls, without=(), bare=()):
        """A class's keys, one a line. Those that are `bare` are explained elsewhere."""
        keys = sorted(self.keys(cls, without), key=lambda key: (not key.required, key.name in bare))
        lines = []
        for key in keys:
            if key.name and (key.required or key.name not in bare):
                default = f" (default {key.default})" if key.default else ""
                lines.append(f"{_named(key)}: {key.type}{default}{'. ' * bool(key.note)}{key.note}")
            elif not key.name:
                lines.append(key.type)
        rest = listed(key.name for key in keys if key.name in bare and not key.required)
        return "<br>".join(filter(None, [*lines, rest]))

    def table(self, cls):
        rows = ((_named(k), k.type, k.default, k.note) for k in self.keys(cls))
        return table(("Key", "Type", "Default", "Meaning"), rows)

    def page(self):
        yield "# Objects"
        yield (
            "The objects inside [commands, replies, the state](protocol.md) and "
            "[events](events.md). Keys in bold are required in an object that you send."
        )
        sections = {}
        for cls in self._met:  # which grows while it is walked
            assert cls.__name__ not in sections, cls
            sections[cls.__name__] = (*blocks(cls.__doc__), self.table(cls))
        for name in sorted(sections):
            yield from (f"## {name}", *sections[name])

    def row(self, name, cls, without=(), bare=()):
        return f"`{name}`", about(cls), self.cell(cls, without, bare)


def _named(key):
    name = f"`{key.name}`" if key.name else "…and"
    return f"**{name}**" if key.required else name
