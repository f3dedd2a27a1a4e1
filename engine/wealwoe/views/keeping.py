"""Most of a state is as it was a record ago, so its parts keep their views while they live."""

import weakref
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class _Kept(weakref.ref[Any]):
    """One object for each part, since the garbage collector walks them all."""

    __slots__ = ("basis", "key", "view")
    basis: object
    key: int
    view: Any


_made: dict[int, _Kept] = {}


def kept(part: object, basis: object, make: Callable[..., T], *arguments: object) -> T:
    """A part's one view, which is made again if `basis`, the rest of what it shows, has changed.

    Parts are known by identity, as hashing one costs much of what is saved. A view must not hold
    its part, or neither would ever be freed.
    """
    made = _made.get(id(part))
    if made is None or made.basis != basis:
        made = _Kept(part, _forget)
        made.key, made.basis, made.view = id(part), basis, make(*arguments)
        _made[made.key] = made
    view: T = made.view
    return view


def _forget(made: _Kept) -> None:
    _made.pop(made.key, None)
