"""What every command carries, and the register of their kinds."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias, TypeVar

from attrs import field, frozen

from wealwoe.commands.signature import Signature
from wealwoe.field_types import (
    Count,
    Faces,
    Meta,
    Name,
    Number,
)
from wealwoe.frozen import ByValue, shared_repr
from wealwoe.terms import Terms

T = TypeVar("T")

KINDS: list[tuple[int, str, type[Any]]] = []
GM_ONLY: set[type] = set()
NOT_UNDONE: set[type] = set()


def command(
    tag: int, name: str, *, sender: Literal["gm", "any"], undo: bool
) -> Callable[[type[T]], type[T]]:
    """Declare a command. A log stores its `tag`, and JSON its `name`.

    Without `undo`, an undo passes over it: it is about seats, finishes an earlier command, or
    changes no game.
    """

    def declare(cls: type[T]) -> type[T]:
        KINDS.append((tag, name, cls))
        if sender == "gm":
            GM_ONLY.add(cls)
        if not undo:
            NOT_UNDONE.add(cls)
        return cls

    return declare


@frozen(kw_only=True, eq=False, repr=False)
class Sent(ByValue):
    by: Name
    id: Name | None = None
    at: Count | None = None
    meta: Meta = field(default=(), metadata={"since": 2})
    signature: Signature | None = field(default=None, metadata={"since": 2})


@frozen(kw_only=True, eq=False, repr=False)
class Addresses(Sent):
    roll: Number | None = None


@frozen(kw_only=True, eq=False, repr=False)
class Throws(Sent):
    faces: Faces | None = None
    witness: Name | None = None


@frozen(kw_only=True, eq=False, repr=False)
class ThrowsOnRoll(Throws):
    roll: Number | None = None


@frozen(kw_only=True, eq=False, repr=False)
class Declares(Terms):
    # Repeated from Sent, as a slotted class cannot have two slotted parents.
    by: Name
    id: Name | None = None
    at: Count | None = None
    meta: Meta = field(default=(), metadata={"since": 2})
    signature: Signature | None = field(default=None, metadata={"since": 2})

    __repr__ = shared_repr


Command: TypeAlias = Sent | Declares
OnRoll: TypeAlias = Addresses | ThrowsOnRoll
