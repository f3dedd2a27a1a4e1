"""Most of a state is as it was a record ago, so its parts keep their views while they live."""

import weakref
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

_made: dict[int, tuple[object, Any, weakref.ref[Any]]] = {}


def kept(part: object, basis: object, make: Callable[..., T], *arguments: object) -> T:
    """A part's one view, which is made again if `basis`, the rest of what it shows, has changed.

    Parts are known by identity, as hashing one costs much of what is saved. A view must not hold
    its part, or neither would ever be freed.
    """
    made = _made.get(id(part))
    if not made or made[0] != basis:
        made = _made[id(part)] = basis, make(*arguments), _until_freed(part)
    view: T = made[1]
    return view


def _until_freed(part: object) -> weakref.ref[Any]:
    key = id(part)
    return weakref.ref(part, lambda _: _made.pop(key, None))
