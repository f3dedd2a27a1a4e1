"""One roll's rules, with each reading remembered: odds ask for the same few again and again."""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import TypeVar

from wealwoe.odds.bags import as_chances
from wealwoe.systems.registry import SYSTEMS
from wealwoe.systems.system import Faces, succeeds
from wealwoe.terms import Options, Reading, Terms

K = TypeVar("K")

Spread = dict[Reading, Fraction]
"""How a roll can end, and the chance of each ending."""

Winning = Callable[[int], Fraction]
"""In a contest: the chance of winning with a score."""


class Reader:
    """`shift` is for the roller's side. `winning` is what a contest's roller plays for."""

    def __init__(
        self, terms: Terms, options: Options, shift: int = 0, winning: Winning | None = None
    ) -> None:
        self.terms, self.options, self.winning = terms, options, winning
        self.system = SYSTEMS[terms.system]
        self.shift = shift if self.system.pools else 0
        self.read = cache(self._read)
        self.worth = cache(self._worth)

    def _read(self, faces: Faces) -> Reading:
        return self.system.read(self.terms, self.options, faces, self.shift)

    def _worth(self, faces: Faces) -> tuple[int, ...]:
        """The system's own order, under the shift. Of equals, a double is the better."""
        read = self.read(faces)
        own = self.system.worth(self.terms, self.options, faces)
        return (read.degree or 0, *own, read.double is not None)

    def score(self, read: Reading) -> int:
        return self.system.score(self.terms, self.options, read, self.shift)

    def success(self, read: Reading) -> Fraction | None:
        """The chance that this ending is a success, or wins the contest, if that can be said."""
        if self.winning:
            return self.winning(self.score(read))
        return None if read.degree is None else Fraction(succeeds(read.degree))

    def spread(self, ways: Mapping[Faces, int]) -> Spread:
        endings: Counter[Reading] = Counter()
        for faces, count in ways.items():
            endings[self.read(faces)] += count
        return as_chances(endings)


def grouped(spread: Spread, key: Callable[[Reading], K | None]) -> dict[K, Fraction]:
    """The chance of each value of `key`, in rising order. None is left out."""
    chances: dict[K, Fraction] = {}
    for read, chance in spread.items():
        if (value := key(read)) is not None:
            chances[value] = chances.get(value, 0) + chance
    return dict(sorted(chances.items()))


def mean(chances: Mapping[int, Fraction]) -> Fraction | None:
    if not chances:
        return None
    return sum((value * chance for value, chance in chances.items()), Fraction(0))
