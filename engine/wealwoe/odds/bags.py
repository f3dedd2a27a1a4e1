"""Throws as multisets. Twelve d10s fall in a million million orders, but make 293,930 bags."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from math import comb
from typing import TypeVar

from wealwoe.systems.system import Faces

T = TypeVar("T")


def faces_of(sides: int) -> range:
    return range(min(1, sides), sides + 1)


def sequences(sides: Faces) -> Iterator[Faces]:
    """Every way in which some dice can fall, in the order thrown. Each is as likely as the next."""
    return product(*map(faces_of, sides))


def bags(dice: int, sides: int) -> Iterator[tuple[Faces, int]]:
    """Each throw of like dice as rising faces, with the number of orders in which it can fall."""
    if sides <= 1 or dice == 0:
        yield (sides,) * dice, 1
        return
    # By the highest face and how many show it, so that the depth is bounded by the dice too.
    yield (1,) * dice, 1
    for face in range(2, sides + 1):
        for showing in range(1, dice + 1):
            tail, places = (face,) * showing, comb(dice, showing)
            for lower, ways in bags(dice - showing, face - 1):
                yield lower + tail, ways * places


def as_chances(ways: Mapping[T, int]) -> dict[T, Fraction]:
    total = sum(ways.values())
    return {key: Fraction(count, total) for key, count in ways.items() if count}
