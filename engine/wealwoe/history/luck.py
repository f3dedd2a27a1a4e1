"""Luck: each roll's first throw, against the exact odds of the roll as it then stood.

People add dice, reroll and spend luck because of what they see. Odds that allowed for those dice
would call everyone unlucky, and odds that did not would call everyone lucky. So all of that is
left out, of the odds and of the result alike.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import erfc, sqrt
from typing import NamedTuple

from attrs import Factory, define

from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.history.fates import Fate
from wealwoe.narration.phrases import counted
from wealwoe.odds import keeps
from wealwoe.odds.chances import spread_of
from wealwoe.odds.reader import Reader, grouped
from wealwoe.state import Result
from wealwoe.systems.common import succeeds
from wealwoe.systems.registry import Systems
from wealwoe.terms import Options, Terms, with_bonus

FEWEST = 10
"""Below this many rolls against a DC, nobody's luck is called unusual."""
MOST_EXACT = 1000
_UNUSUAL = 0.05


class Chance(NamedTuple):
    """`height` is the share of throws that this one beats, with ties as half."""

    height: float
    odds: Fraction | None
    succeeded: bool


class _Known(NamedTuple):
    reader: Reader
    heights: Mapping[int, float]
    success: Fraction | None


class Bookmaker:
    """Gives the odds of first throws, and remembers those of the latest kinds of roll."""

    def __init__(self, systems: Systems) -> None:
        self._systems = systems
        self._known = lru_cache(512)(self._work_out)

    def chance(self, fate: Fate) -> Chance | None:
        """None if the system is not here, or the odds are too large to work out."""
        roll, thrown = fate.roll, fate.thrown
        if thrown is None or not isinstance(roll, Result):
            return None
        terms = thrown.terms
        if roll.worked and roll.worked.bonus:
            terms = with_bonus(terms, roll.worked.total)
        terms = evolve(
            terms, as_=None, label="", hidden=False, dc_seal=None, luck=0, halfling=False
        )
        known = self._known(terms, thrown.options, thrown.shift)
        if known is None:
            return None
        total, degree = roll.total, None
        if not terms.formula:
            system, dice = known.reader.system, roll.throws[0].faces if roll.throws else ()
            if len(dice) != len(system.sides(terms, thrown.options)):
                return None
            if not system.target_dice:
                dice = keeps.best_faces(known.reader, dice, system.edge(terms))
            read = known.reader.read(dice)
            total, degree = read.total, read.degree
        if total is None:
            return None
        # Exploding dice can pass the highest total that the odds go to.
        height = known.heights.get(total, float(total > max(known.heights)))
        return Chance(height, known.success, degree is not None and succeeds(degree))

    def _work_out(self, terms: Terms, options: Options, shift: int) -> _Known | None:
        try:
            reader = Reader(self._systems.of(terms), terms, options, shift)
            spread = spread_of(reader)
        except Refused:
            return None
        heights, below = {}, Fraction(0)
        for total, chance in grouped(spread, lambda read: read.total).items():
            heights[total] = float(below + chance / 2)
            below += chance
        wins = grouped(spread, reader.success)
        success = wins.get(Fraction(1), Fraction(0)) if wins else None
        return _Known(reader, heights, success) if heights else None


@define
class Luck:
    """One seat's. `odds` counts its rolls against a known DC by their chance of success."""

    seat: str
    is_gm: bool
    characters: list[str] = Factory(list)
    throws: int = 0
    heights: float = 0
    odds: Counter[Fraction] = Factory(Counter)
    successes: int = 0
    rescued: int = 0
    spoiled: int = 0

    def take(self, chance: Chance, *, ended_well: bool | None) -> None:
        self.throws += 1
        self.heights += chance.height
        if chance.odds is not None:
            self.odds[chance.odds] += 1
            self.successes += chance.succeeded
            self.rescued += ended_well is True and not chance.succeeded
            self.spoiled += ended_well is False and chance.succeeded

    @property
    def name(self) -> str:
        if self.is_gm:
            return self.seat if self.seat.casefold() == "gm" else f"{self.seat} (GM)"
        return f"{self.seat} ({', '.join(self.characters)})" if self.characters else self.seat

    @property
    def attempts(self) -> int:
        return self.odds.total()

    @property
    def expected(self) -> float:
        return float(sum(chance * count for chance, count in self.odds.items()))

    @property
    def spread(self) -> float:
        """The standard deviation of the number of successes."""
        return sqrt(sum(p * (1 - p) * count for p, count in self.odds.items()))

    @property
    def tail(self) -> float:
        """The chance of at least this many successes if it is more than expected, else at most."""
        above = self.successes > self.expected
        if self.attempts > MOST_EXACT and self.spread > 5:
            return erfc((abs(self.successes - self.expected) - 0.5) / self.spread / sqrt(2)) / 2
        ways, least = [1.0], 0
        for chance in map(float, self.odds.elements()):
            ways = [
                a * (1 - chance) + b * chance for a, b in zip([*ways, 0], [0, *ways], strict=True)
            ]
            # Dropping ends that are as good as nothing keeps a long run of near certainties quick.
            while ways[0] < 1e-30:
                ways, least = ways[1:], least + 1
            while ways[-1] < 1e-30:
                ways.pop()
        at = self.successes - least
        return sum(ways[max(at, 0) :] if above else ways[: max(at + 1, 0)])

    def verdict(self, seats: int) -> str:
        """With more seats, and luck running either way, someone's will look odd by chance."""
        off = self.successes - self.expected
        if self.attempts < FEWEST:
            return "too few rolls to tell"
        if 2 * seats * self.tail < _UNUSUAL:
            return "unusually lucky" if off > 0 else "unusually unlucky"
        if abs(off) <= self.spread:
            return "about as expected"
        return f"{'lucky' if off > 0 else 'unlucky'}, within chance"

    def score(self) -> str:
        if not self.attempts:
            return self._height()
        return (
            f"{self.successes:,} of {counted(self.attempts, 'first throw')} succeeded, "
            f"where the odds give {self.expected:,.1f}."
        )

    def remarks(self) -> list[str]:
        said = []
        if abs(off := self.successes - self.expected) >= 1 and (tail := self.tail) < 0.4:
            how = "less than one time in a million"
            if tail > 1e-6:
                how = f"about one time in {round(float(f'{1 / tail:.2g}')):,}"
            said.append(f"Fair dice do this {'well' if off > 0 else 'badly'} {how}.")
        if self.rescued:
            said.append(f"Later moves saved {counted(self.rescued, 'failing throw')}.")
        if self.spoiled:
            said.append(f"Later moves spoiled {counted(self.spoiled, 'good throw')}.")
        return [*said, self._height()]

    def _height(self) -> str:
        return (
            f"Over {counted(self.throws, 'throw')} in all, the dice beat "
            f"{self.heights / self.throws:.0%} of what could have come up; 50% is par."
        )
