"""Distributions as whole-number weights, and the budget that keeps their arithmetic quick."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from math import comb, gcd, lcm
from typing import TypeVar

from wealwoe.errors import Refused
from wealwoe.notation.tree import Value

K = TypeVar("K", bound=Hashable)
L = TypeVar("L", bound=Hashable)

Weights = dict[Value, int]

MOST_STEPS = 600_000  #: Steps of arithmetic for a formula; `10d10!kh5` has too many
_MOST_BITS = 12_000  # Python prints no number of more than 4,300 digits


class Work:
    """Each method charges for its steps before it takes them."""

    def __init__(self) -> None:
        self.steps = 0

    def charge(self, steps: int, bits: int = 0) -> None:
        self.steps += steps * (1 + bits // 1000)
        if self.steps > MOST_STEPS or bits > _MOST_BITS:
            raise Refused(
                "bad-command",
                f"Odds are worked out in {MOST_STEPS:,} steps at most, and this formula takes "
                "more. Ask for fewer or smaller dice.",
            )

    def then(self, first: Mapping[K, int], follow: Callable[[K], Mapping[L, int]]) -> dict[L, int]:
        """Draw from `first`, and then from what follows from that."""
        return self.mixed((weight, follow(key)) for key, weight in first.items())

    def mixed(self, parts: Iterable[tuple[int, Mapping[L, int]]]) -> dict[L, int]:
        sized = []
        for weight, part in parts:
            self.charge(1 + len(part), weight.bit_length())
            sized.append((weight, part, sum(part.values())))
        scale = lcm(*{size for _, _, size in sized})
        mixed: dict[L, int] = {}
        for weight, part, size in sized:
            factor = weight * (scale // size)
            for key, ways in part.items():
                mixed[key] = mixed.get(key, 0) + factor * ways
        common = gcd(*mixed.values())
        return {key: ways // common for key, ways in mixed.items()}

    def paired(
        self, a: Mapping[K, int], b: Mapping[K, int], join: Callable[[K, K], K], cost: int = 1
    ) -> dict[K, int]:
        self.charge(cost * len(a) * len(b), _bits(a) + _bits(b))
        pairs: dict[K, int] = {}
        for x, ways in a.items():
            for y, more in b.items():
                key = join(x, y)
                pairs[key] = pairs.get(key, 0) + ways * more
        return pairs

    def added(self, a: Weights, b: Weights) -> Weights:
        if min(len(a), len(b)) < 4 or not (_is_dense(a) and _is_dense(b)):
            return self.paired(a, b, lambda x, y: x + y)
        width = self._width(_bits(a) + _bits(b), _range(a) + _range(b))
        return _unpacked(_packed(a, width) * _packed(b, width), width, min(a) + min(b))

    def repeated(self, one: Weights, times: int) -> Weights:
        """The sum of so many draws."""
        if times > 1 and _is_dense(one):
            width = self._width((sum(one.values()) ** times).bit_length(), _range(one) * times)
            return _unpacked(_packed(one, width) ** times, width, min(one) * times)
        total: Weights = {0: 1}
        for _ in range(times):
            total = self.added(total, one)
        return total

    def ranked(
        self, one: Weights, dice: int, kept: range, worth: Callable[[Value], int]
    ) -> Weights:
        """The summed worth of the dice whose ranks, from the lowest, are in `kept`."""
        least = min(map(worth, one))
        places = len(kept) * (max(map(worth, one)) - least)
        width = self._width((sum(one.values()) ** dice).bit_length(), places)
        self.charge(len(one) * (dice + 1) ** 2 // 2 * (1 + width * places // 4000))
        # Deal out the values from the lowest up. sums[n] is for the n lowest dice.
        sums = [1] + [0] * dice
        for value in sorted(one):
            shift = 8 * width * (worth(value) - least)
            for dealt in reversed(range(dice)):
                for upto in range(dealt + 1, dice + 1) if sums[dealt] else ():
                    counted = max(0, min(upto, kept.stop) - max(dealt, kept.start))
                    ways = comb(dice - dealt, upto - dealt) * one[value] ** (upto - dealt)
                    sums[upto] += sums[dealt] * ways << shift * counted
        return _unpacked(sums[dice], width, least * len(kept))

    def _width(self, bits: int, places: int) -> int:
        """The bytes for one weight in a packed distribution, whose making is charged for."""
        width = bits // 8 + 1
        self.charge(places // 4, bits)
        self.charge(int((width * places) ** 1.6) // 100_000 * 3)
        return width


def _bits(weights: Mapping[K, int]) -> int:
    return sum(weights.values()).bit_length()


def _range(weights: Weights) -> int:
    return int(max(weights) - min(weights))


def _is_dense(weights: Weights) -> bool:
    return all(type(key) is int for key in weights) and _range(weights) < 4 * len(weights)


def _packed(weights: Weights, width: int) -> int:
    """The weights as the digits of one number, so that multiplying adds two draws."""
    values = range(int(min(weights)), int(max(weights)) + 1)
    return int.from_bytes(
        b"".join(weights.get(v, 0).to_bytes(width, "little") for v in values), "little"
    )


def _unpacked(number: int, width: int, least: Value) -> Weights:
    raw = number.to_bytes(number.bit_length() // 8 + 1, "little")
    digits = (int.from_bytes(raw[at : at + width], "little") for at in range(0, len(raw), width))
    return {least + place: ways for place, ways in enumerate(digits) if ways}
