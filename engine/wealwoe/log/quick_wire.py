"""A class's stored fields, as the compiled build's stand-in for its hook takes them."""

from collections.abc import Callable
from typing import Any

import attrs

from wealwoe import frozen
from wealwoe.log.shapes import Shape, fields_of
from wealwoe.log.tags import TAG_OF

Hook = Callable[..., Any]

_KINDS = ("int", "bool", "str", "bytes", "choice", "class", "list")  # as in compiling/quick.c


def quickened(job: str, hook: Hook, cls: type, hook_of: Callable[[Any], Hook]) -> Hook:
    """A quicker equal of `hook`. `hook_of` gives that of a class within this one."""
    if not frozen.IS_COMPILED:
        return hook

    def described(shape: Shape) -> tuple[object, ...]:
        is_plain = shape.kind in _KINDS and not shape.as_object
        kind = _KINDS.index(shape.kind) if is_plain else len(_KINDS)
        inner = shape.cls and hook_of(shape.cls)
        return kind, shape.low, shape.high, shape.cls or shape.choices, inner

    fields = []
    for field in fields_of(cls):
        shape = field.shape
        unset = (None,) if shape.optional else () if field.required else (field.default,)
        items = shape.items[:1] if shape.kind == "list" else ()
        fields.append((field.name, unset, 0, *map(described, (shape, *items))))
    if len(fields) < len(attrs.fields(cls)):
        return hook  # One field is not stored.
    return frozen.stand_in(job, hook, cls, tuple(fields), TAG_OF.get(cls))
