"""What every event is, and the register of their kinds."""

from collections.abc import Callable
from typing import Any, TypeVar

from wealwoe.frozen import ByValue

T = TypeVar("T")

KINDS: list[tuple[int, str, type[Any]]] = []


class Event(ByValue):
    """Something that happened at the table."""

    __slots__ = ()


def event(tag: int, name: str) -> Callable[[type[T]], type[T]]:
    """Declare an event. A log stores its `tag`, and JSON its `name`."""

    def declare(cls: type[T]) -> type[T]:
        KINDS.append((tag, name, cls))
        return cls

    return declare
