"""What a field's annotation allows. The stored form, the JSON form and the schemas read this."""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

import attrs

from wealwoe import limits
from wealwoe.commands import Command
from wealwoe.field_types import AS_OBJECT, Between, Value

ShapeKind = Literal[
    "int", "bool", "str", "bytes", "choice", "value", "list", "pair", "class", "command"
]

_SCALARS: dict[Any, ShapeKind] = {int: "int", bool: "bool", str: "str", bytes: "bytes"}


class Shape(NamedTuple):
    """`low` and `high` bound an int, or the length of a str, bytes or list.

    An `open` choice may also be any other text of that length. A value is an int, a bool or a name.
    """

    kind: ShapeKind
    low: int = 0
    high: int = limits.WHOLE_NUMBER
    optional: bool = False
    choices: tuple[str, ...] = ()
    items: tuple["Shape", ...] = ()
    as_object: bool = False
    cls: Any = None
    open: bool = False


class Field(NamedTuple):
    """`key` is the field's name in JSON, and `default` is `attrs.NOTHING` if it is required."""

    name: str
    key: str
    shape: Shape
    default: Any
    since: int = 1

    @property
    def required(self) -> bool:
        return self.default is attrs.NOTHING


class Malformed(Exception):
    """A value does not fit its shape."""


class Unknown(Malformed):
    """A tag, field or choice that this version does not have, and a later one may."""


@cache
def fields_of(cls: Any) -> tuple[Field, ...]:
    """A class's fields in their stored order.

    Required fields come first, then each class's own before its parent's, so that the rarely used
    ones trail. A field that a later format adds has `metadata={"since": N}`, and goes last.
    """

    def place(field: "attrs.Attribute[Any]") -> tuple[int, bool, int]:
        depth = next(n for n, k in enumerate(cls.__mro__) if field.name in vars(k)["__slots__"])
        optional = field.default is not attrs.NOTHING
        return (field.metadata.get("since", 1), optional, depth if optional else 0)

    return tuple(
        Field(f.name, f.name.removesuffix("_"), shape_of(f.type), _default(f), place(f)[0])
        for f in sorted(attrs.fields(cls), key=place)
        if f.metadata.get("stored", True)
    )


def _default(field: "attrs.Attribute[Any]") -> Any:
    return field.default if field.init else attrs.NOTHING


_shapes: dict[int, tuple[Shape, object]] = {}


def shape_of(annotation: Any) -> Shape:
    # By identity, since choices in another order are equal. Holding one keeps its id its own.
    if id(annotation) not in _shapes:
        _shapes[id(annotation)] = _read_shape(annotation), annotation
    return _shapes[id(annotation)][0]


def _read_shape(annotation: Any) -> Shape:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        shape = shape_of(args[0])._replace(as_object=AS_OBJECT in args[1:])
        if known := [mark for mark in args[1:] if get_origin(mark) is Literal]:
            shape = shape._replace(kind="choice", choices=get_args(known[0]), open=True)
        bounds = next((mark for mark in args[1:] if isinstance(mark, Between)), None)
        return shape._replace(low=bounds.low, high=bounds.high) if bounds else shape
    if origin in (Union, UnionType):
        members = [member for member in args if member is not NoneType]
        if members == [*get_args(Value)]:
            shape = Shape("value", items=tuple(map(shape_of, members)))
        else:
            shape = Shape("command") if members == [*get_args(Command)] else shape_of(*members)
        return shape._replace(optional=NoneType in args)
    if origin is Literal:
        return Shape("choice", choices=args)
    if origin is tuple and args[-1] is ...:
        return Shape("list", items=(shape_of(args[0]),))
    if origin is tuple:
        return Shape("pair", 2, 2, items=tuple(map(shape_of, args)))
    if annotation in _SCALARS:
        return Shape(_SCALARS[annotation], low=-limits.WHOLE_NUMBER if annotation is int else 0)
    return Shape("class", cls=annotation)


def is_unicode(text: str) -> bool:
    """False for a string with half of a surrogate pair, which JSON allows and UTF-8 does not."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
