"""JSON Schemas of attrs classes, from the same shapes by which the engine reads and writes them."""

import inspect
from collections.abc import Mapping
from typing import Any

from wealwoe.events import Event
from wealwoe.log.json_form import Json
from wealwoe.log.shapes import Shape, fields_of, shape_of
from wealwoe.log.tags import NAME_OF
from wealwoe.questions import QUESTIONS

_ASKED_AS = {cls: name for name, cls in QUESTIONS.items()}
_FROM_THE_TOKEN = "The sender's seat. A server takes it from the token, so leave it out there."


def ref(name: str) -> Json:
    return {"$ref": f"#/$defs/{name}"}


def or_null(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}


def list_of(schema: Json) -> Json:
    return {"type": "array", "items": schema}


def having(required: Json, optional: Json | None = None) -> Json:
    """An object that the server sends. Later versions may add keys to it."""
    more = {key: schema for key, schema in (optional or {}).items() if key not in required}
    return {"type": "object", "properties": required | more, "required": [*required]}


class Definitions(dict[str, Json]):
    """Schemas by name. Each class is defined when it is first referred to."""

    def of(self, annotation: Any) -> Json:
        return self.of_shape(shape_of(annotation))

    def fields(self, cls: type, *keys: str) -> Json:
        """The schemas of some of a class's fields, or of them all."""
        shapes = {field.key: field.shape for field in fields_of(cls)}
        return {key: self.of_shape(shapes[key]) for key in keys or shapes}

    def union(self, classes: Mapping[str, type]) -> Json:
        return {"oneOf": [self.of(cls) for cls in classes.values()]}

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
            schema = having(tag | self.fields(cls))
            if not is_event:  # an event shows every field
                self._as_input(schema, cls, is_message=bool(tag))
            about = {"description": inspect.cleandoc(cls.__doc__)} if cls.__doc__ else {}
            self[name] = about | schema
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


def _bounds(what: str, low: int, high: int) -> Json:
    return ({f"min{what}": low} if low else {}) | ({f"max{what}": high} if high < 2**32 else {})
