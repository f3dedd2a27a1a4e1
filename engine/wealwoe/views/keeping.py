"""Most of a state is as it was a record ago, so its parts keep their views while they live."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Maker = TypeVar("Maker", bound=Callable[..., object])


def kept(make: Maker) -> Maker:
    """`make(part, *rest)` is called again only for another part, or an unequal `rest`.

    Parts are known by identity, as hashing one costs much of what is saved. A view must not hold
    its part, or neither would ever be freed.
    """
    known: dict[int, tuple[object, object, weakref.ref[Any]]] = {}

    @wraps(make)
    def view(part: object, *rest: object) -> object:
        made = known.get(id(part))
        if not made or made[0] != rest:
            key = id(part)
            forget = weakref.ref(part, lambda _: known.pop(key, None))
            made = known[key] = rest, make(part, *rest), forget
        return made[1]

    return cast("Maker", view)
