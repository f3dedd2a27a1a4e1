"""Where a table's own faces come from."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Literal, Protocol

from wealwoe.host import defaults
from wealwoe.trust.proofs import derive_faces, random_faces


class DiceSource(Protocol):
    """Throws dice for the record `seq`. A d0 shows 0, and any other die 1 to its sides."""

    @property
    def grade(self) -> Literal["host", "seeded"]: ...

    def throw(self, seq: int, sides: Sequence[int]) -> tuple[int, ...]: ...


class SystemDice:
    """Dice from the system's secure generator."""

    grade: Literal["host"] = "host"

    def __init__(self, entropy: Callable[[int], bytes] = defaults.entropy) -> None:
        self._entropy = entropy

    def throw(self, seq: int, sides: Sequence[int]) -> tuple[int, ...]:
        return random_faces(self._entropy, sides)


class SeededDice:
    """Dice that follow from (seed, seq, index), so that resuming needs no generator state."""

    grade: Literal["seeded"] = "seeded"

    def __init__(self, seed: int | str) -> None:
        self._key = sha256(b"ww1/seed\0" + str(seed).encode(errors="surrogatepass")).digest()

    def throw(self, seq: int, sides: Sequence[int]) -> tuple[int, ...]:
        return derive_faces(self._key, seq.to_bytes(8), sides)
