"""Weal and Woe's discards: a game in which each side steers toward the pair that it wants.

An `order` has one entry for each discard that is due: whether the roller's side makes it.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb

from wealwoe.odds.bags import faces_of
from wealwoe.odds.reader import Reader
from wealwoe.systems.system import Faces
from wealwoe.systems.two_d10 import D10

# A bag of d10s packs into one number, with four bits to count each face.
_UNITS = {face: 16 ** (face - 1) for face in faces_of(D10)}


class Discards:
    """Best play from given dice. Positions that several throws share are solved once."""

    def __init__(self, reader: Reader, order: Sequence[bool]) -> None:
        self._worth, self._order = reader.worth, order
        self._solved: dict[Faces, Faces] = {}

    def last_pair(self, rising: Faces) -> Faces:
        if len(rising) == 2:
            return rising
        if rising not in self._solved:
            choose = max if self._order[2 - len(rising)] else min
            places = map(rising.index, dict.fromkeys(rising))
            ends = [self.last_pair(rising[:at] + rising[at + 1 :]) for at in places]
            self._solved[rising] = choose(ends, key=self._worth)
        return self._solved[rising]


def last_pairs(reader: Reader, order: Sequence[bool]) -> Counter[Faces]:
    """In how many throws of all the dice best play ends on each pair.

    This is `Discards` for every bag at once, from the last discard back to the first.
    """
    pairs = sorted(combinations_with_replacement(faces_of(D10), 2), key=reader.worth)
    ending_on = [{_UNITS[low] + _UNITS[high]} for low, high in pairs]
    for rollers in reversed(order):
        taken: set[int] = set()
        # Of the pairs that a larger bag can reach, it goes to the discarder's favourite.
        for place in sorted(range(len(pairs)), reverse=rollers):
            larger = {bag + unit for bag in ending_on[place] for unit in _UNITS.values()} - taken
            taken |= larger
            ending_on[place] = larger
    orders = _orders(2 + len(order))
    return Counter(
        {
            pair: sum(map(orders.__getitem__, bags))
            for pair, bags in zip(pairs, ending_on, strict=True)
        }
    )


def _orders(dice: int) -> dict[int, int]:
    """Each packed bag of this many dice, with the number of orders in which it can fall."""
    by_size: list[dict[int, int]] = [{0: 1}, *({} for _ in range(dice))]
    for face, unit in _UNITS.items():
        for size in (dice,) if face == D10 else range(dice, 0, -1):
            for count in range(1, size + 1):
                more, places = count * unit, comb(size, count)
                smaller = by_size[size - count]
                by_size[size].update({bag + more: n * places for bag, n in smaller.items()})
    return by_size[dice]
