"""What every command carries, and the register of their kinds."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias, TypeVar

from attrs import field, frozen

from wealwoe.commands.signature import Signature
from wealwoe.field_types import Count, Faces, Meta, Name, Number
from wealwoe.frozen import ByValue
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
    by: Name  #: The seat that sends it. A server takes this from the token.
    #: The seat's retry key. The same command again, even after a restart or an undo, returns its
    #: first `seq` and `events` with the present state. A different one is a `conflict`.
    id: Name | None = None
    #: The last seq that the sender saw. It is a `conflict` if the roll or proposal addressed has
    #: changed since, other than by another seat's vote; for other commands, if anything has. `id`
    #: is looked at first.
    at: Count | None = None
    #: Texts of your own, such as `{"token": "t-7"}`. Every seat can read them. The rules never do.
    meta: Meta = field(default=(), metadata={"since": 2})
    #: The sender's signature. `start` takes none.
    signature: Signature | None = field(default=None, metadata={"since": 2})


@frozen(kw_only=True, eq=False, repr=False)
class Addresses(Sent):
    #: The roll's number, which is never reused. It can be left out while just one roll is open, or
    #: while just one is the sender's to make this move on. `cancel`, `amend` and `close` never
    #: guess.
    roll: Number | None = None


@frozen(kw_only=True, eq=False, repr=False)
class Throws(Sent):
    faces: Faces | None = None  #: Physical dice, in the order thrown. Without it the host throws.
    witness: Name | None = None  #: The present player who will send the `nonce`.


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


Command: TypeAlias = Sent | Declares
OnRoll: TypeAlias = Addresses | ThrowsOnRoll
