"""JSON Schemas of attrs classes, from the annotations by which the engine reads and writes them."""

import inspect
from collections.abc import Iterable
from fractions import Fraction
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import attrs

from wealwoe.commands import Command
from wealwoe.errors import Code
from wealwoe.events import Event
from wealwoe.log.json_form import Json, leaves_out_defaults
from wealwoe.log.records import Record
from wealwoe.log.shapes import Shape, fields_of, shape_of
from wealwoe.log.tags import NAME_OF
from wealwoe.questions import QUESTIONS
from wealwoe.views.encoding import FLAT, View, key_of
from wealwoe.views.replies import Done, ErrorCode, Refusal
from wealwoe_adapters.server.replies import ServerCode

_ASKED_AS = {cls: name for name, cls in QUESTIONS.items()}
_FROM_THE_TOKEN = "The sender's seat. A server takes it from the token, so leave it out there."
_CODES = f"One of {', '.join([*get_args(Code), *get_args(ServerCode)])}. Later ones may be added."
# Replies and these are defined by name. Any other view is written out where it is used.
_NAMED = {"State", "OpenRoll", "Result", "Origin", "LinkedRolls", "Clock"}


def ref(name: str) -> Json:
    return {"$ref": f"#/$defs/{name}"}


def or_null(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}


def list_of(schema: Json) -> Json:
    return {"type": "array", "items": schema}


def having(properties: Json, optional: Iterable[str] = ()) -> Json:
    """An object that the server sends. Later versions may add keys to it."""
    required = [key for key in properties if key not in optional]
    return {"type": "object", "properties": properties, "required": required}


class Definitions(dict[str, Json]):
    """Schemas by name. Each class is defined when it is first referred to."""

    def of(self, annotation: Any) -> Json:
        """What only a view can hold is worked out here. The rest has a stored shape."""
        origin, args = get_origin(annotation), get_args(annotation)
        if annotation in (Command, Event, Record):
            return ref(getattr(annotation, "__name__", "Command"))
        if annotation is Fraction:
            return {"title": "Fraction", "type": "string", "pattern": "^-?[0-9]+/[0-9]+$"}
        if annotation == ErrorCode:
            return {"type": "string", "description": _CODES}
        if annotation is NoneType:
            return {"type": "null"}
        if origin in (Union, UnionType) and set(args) != {*get_args(Command), NoneType}:
            return {"anyOf": [*map(self.of, args)]}
        if origin is Literal and len(args) == 1:
            return {"const": args[0]}
        if origin is Literal and type(args[0]) is int:
            return {"type": "integer", "enum": [*args]}
        if origin is dict:
            return {"type": "object", "additionalProperties": self.of(args[1])}
        if origin is tuple:
            return list_of(self.of(args[0]))
        if type(annotation) is type and issubclass(annotation, View):
            return self._of_view(annotation)
        return self.of_shape(shape_of(annotation))

    def union(self, classes: Iterable[type], how: str = "oneOf") -> Json:
        return {how: [*map(self.of, classes)]}

    def of_shape(self, shape: Shape) -> Json:
        low, high = shape.low, shape.high
        schema: Json
        match shape.kind:
            case "int":
                schema = {"type": "integer", "minimum": low, "maximum": high}
            case "bool":
                schema = {"type": "boolean"}
            case "str":
                schema = {"type": "string", **_bounds("Length", low, high)}
            case "bytes":
                digits = _bounds("Length", 2 * low, 2 * high)
                schema = {"type": "string", "pattern": "^[0-9a-fA-F]*$", **digits}
            case "value":
                schema = {"anyOf": [*map(self.of_shape, shape.items)]}
            case "choice" if shape.open:
                named = shape._replace(open=False, optional=False)
                schema = {"anyOf": [*map(self.of_shape, (named, named._replace(kind="str")))]}
            case "choice":
                schema = {"type": "string", "enum": [*shape.choices]}
            case "command":
                schema = ref("Command")
            case "class":
                schema = self._of_class(shape.cls)
            case "list" if shape.as_object:
                keys, values = map(self.of_shape, shape.items[0].items)
                schema = {"type": "object", "propertyNames": keys, "additionalProperties": values}
                schema |= _bounds("Properties", low, high)
            case _:
                schema = list_of(self.of_shape(shape.items[0])) | _bounds("Items", low, high)
        return or_null(schema) if shape.optional else schema

    def _of_class(self, cls: type) -> Json:
        is_event = issubclass(cls, Event)
        name, tag = cls.__name__, {}
        if cls in _ASKED_AS:
            tag = {"ask": {"const": _ASKED_AS[cls]}}
        elif cls in NAME_OF:
            tag = {"type" if is_event else "do": {"const": NAME_OF[cls]}}
            name += "" if is_event else "Command"
        if name not in self:
            schema = having(tag | self._stored_fields(cls))
            if not is_event:
                self._as_input(schema, cls, is_message=bool(tag))
            else:  # an event shows every field of format 1
                later = {field.key for field in fields_of(cls) if field.since > 1}
                schema["required"] = [key for key in schema["required"] if key not in later]
            self[name] = _about(cls) | schema
        return ref(name)

    def _stored_fields(self, cls: type) -> Json:
        return {field.key: self.of_shape(field.shape) for field in fields_of(cls)}

    def _of_view(self, cls: Any) -> Json:
        name, own, spread, optional = _name_of(cls), {}, {}, set()
        for field in attrs.fields(cls):
            if field.metadata == FLAT:
                spread = self._stored_fields(field.type)
                optional = set(spread if leaves_out_defaults(field.type) else ())
            else:
                own[key_of(field)] = self.of(field.type)
        optional -= set(own)
        for field in attrs.fields(cls):
            if field.default is None:  # It is left out, and never null.
                optional.add(key := key_of(field))
                own[key] = own[key]["anyOf"][0]
        # Programs were once told that a key which a view takes over may be of either kind.
        for key in own.keys() & spread.keys():
            if own[key] != spread[key]:
                own[key] = {"anyOf": [own[key], spread[key] | {"deprecated": True}]}
        schema = {"title": name} | _about(cls) | having(spread | own, optional)
        if name not in _NAMED and not issubclass(cls, Done | Refusal):
            return schema
        self[name] = schema
        return ref(name)

    def _as_input(self, schema: Json, cls: type, *, is_message: bool) -> None:
        schema["additionalProperties"] = False
        for field in fields_of(cls):
            own = schema["properties"][field.key]
            if is_message and field.key == "by":
                own["description"] = _FROM_THE_TOKEN
            elif field.required:
                continue
            elif isinstance(field.default, int | str):
                own["default"] = field.default
            schema["required"].remove(field.key)


def _name_of(view: type) -> str:
    short = view.__name__.removesuffix("View")
    return short if short in _NAMED else view.__name__


def _about(cls: type) -> Json:
    return {"description": inspect.cleandoc(cls.__doc__)} if cls.__doc__ else {}


def _bounds(what: str, low: int, high: int) -> Json:
    return ({f"min{what}": low} if low else {}) | ({f"max{what}": high} if high < 2**32 else {})
