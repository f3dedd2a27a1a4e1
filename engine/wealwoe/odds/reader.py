"""One roll's rules, with each reading remembered: odds ask for the same few again and again."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import accumulate
from math import lcm
from typing import TypeVar

from wealwoe.field_types import Tie
from wealwoe.notation.chances import Chances, chances
from wealwoe.odds.bags import as_chances
from wealwoe.systems.common import succeeds
from wealwoe.systems.contest import has_won, winner
from wealwoe.systems.plain import formula_of
from wealwoe.systems.system import Faces
from wealwoe.systems.table_system import TableSystem
from wealwoe.terms import Options, Reading, Terms, with_bonus

K = TypeVar("K")

Spread = dict[Reading, Fraction]
"""How a roll can end, and the chance of each ending."""


class Winning:
    """One side of a contest, given the chance of each score on the other."""

    def __init__(self, others: Mapping[int, Fraction], tie: Tie, *, first: bool) -> None:
        self._scale = lcm(*(chance.denominator for chance in others.values()))
        self._scores = sorted(others)
        ways = (self._scale // (p := others[s]).denominator * p.numerator for s in self._scores)
        self._below = list(accumulate(ways, initial=0))
        self._tie, self._first = tie, first
        self.chances = cache(self._chances)

    def _chances(self, score: int) -> dict[bool | None, Fraction]:
        """The chance that a score wins (True), loses (False) or draws (None)."""
        return {
            has_won(who, first=self._first): Fraction(count, self._scale)
            for who, count in self._ways(score).items()
        }

    def winners(self, scores: Mapping[int, Fraction]) -> dict[Tie, Fraction]:
        """The chance of each winner, given the chance of each score on this side."""
        scale = lcm(*(chance.denominator for chance in scores.values()))
        won: dict[Tie, int] = {"first": 0, "second": 0, "draw": 0}
        for score, chance in scores.items():
            for who, count in self._ways(score).items():
                won[who] += count * (scale // chance.denominator * chance.numerator)
        return {who: Fraction(count, scale * self._scale) for who, count in won.items()}

    def _ways(self, score: int) -> dict[Tie, int]:
        ways: dict[Tie, int] = {"first": 0, "second": 0, "draw": 0}
        lower = self._below[bisect_left(self._scores, score)]
        higher = self._scale - self._below[bisect_right(self._scores, score)]
        level = self._scale - lower - higher
        for other, count in ((score - 1, lower), (score, level), (score + 1, higher)):
            scores = (score, other) if self._first else (other, score)
            ways[winner(*scores, self._tie)] += count
        return ways


class Reader:
    """`shift` is for the roller's side. `winning` is what a contest's roller plays for."""

    def __init__(
        self,
        system: TableSystem,
        terms: Terms,
        options: Options,
        shift: int = 0,
        winning: Winning | None = None,
    ) -> None:
        self.terms, self.options, self.winning = terms, options, winning
        self.system, self._shift = system, shift
        self._shifted = system.shifted(shift)
        self.read = cache(self._read)
        self.worth = cache(self._worth)

    @cached_property
    def chances(self) -> Chances | None:
        """The totals of its formula, or of its bonus."""
        formula = formula_of(self.terms, self.options)
        return chances(formula) if formula else None

    def over_bonus(self, given: "Callable[[Reader], dict[K, Fraction]]") -> dict[K, Fraction]:
        """Mix the chances `given` each total of the bonus, which is seen before any choice."""
        mixed: dict[K, Fraction] = {}
        for total, chance in (self.chances.totals if self.chances else {0: Fraction(1)}).items():
            terms = with_bonus(self.terms, total)
            known = Reader(self.system, terms, self.options, self._shift, self.winning)
            for key, then in given(known).items():
                mixed[key] = mixed.get(key, 0) + chance * then
        return mixed

    def _read(self, faces: Faces) -> Reading:
        return self._shifted.read(self.terms, self.options, faces)

    def _worth(self, faces: Faces) -> tuple[int, ...]:
        """The system's own order, under the shift. Of equals, a double is the better."""
        read = self.read(faces)
        own = self.system.worth(self.terms, self.options, faces)
        return (read.degree or 0, *own, read.double is not None)

    def score(self, read: Reading) -> int:
        return self._shifted.score(self.terms, self.options, read)

    def success(self, read: Reading) -> Fraction | None:
        """The chance that this ending is a success, or wins the contest, if that can be said."""
        if self.winning:
            return self.winning.chances(self.score(read))[True]
        return None if read.degree is None else Fraction(succeeds(read.degree))

    def contested(self, spread: Spread) -> Spread:
        """How a roll can end once its contest, if it is in one, is decided."""
        contested = partial(self.system.contested, self.terms, self.options)
        if not self.winning or not any(
            contested(read, won) for read in spread for won in (True, False, None)
        ):
            return spread
        endings: Spread = {}
        for read, chance in spread.items():
            for won, then in self.winning.chances(self.score(read)).items():
                if then:
                    ending = contested(read, won) or read
                    endings[ending] = endings.get(ending, 0) + chance * then
        return endings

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
