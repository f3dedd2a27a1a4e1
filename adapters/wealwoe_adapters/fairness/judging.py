"""Sorts raw faces by person, die size and kind of dice, and tests each group."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal

from attrs import Factory, define, frozen

from wealwoe.errors import WealwoeError
from wealwoe_adapters.fairness import statistics

Origin = Literal["engine", "typed", "imported"]
"""A person's own dice and the engine's are different dice, and are never counted together."""

MOST_SIDES = 1000  #: Sides of a die that `fairness` tests
MOST_GROUPS = 2000  #: Groups of throws that `fairness` tests in one file


class Untestable(WealwoeError):
    """The dice of a file cannot be tested as asked. The text says what to change."""


@frozen
class Group:
    """One person's throws of one size of die, and what the tests say of them."""

    who: str
    sides: int
    origin: Origin
    counts: tuple[int, ...]
    """How often each face came up, from 1."""
    p_sum: float
    p_uneven: float
    """Both after Holm's correction over every test of the report."""
    _tests: int

    @property
    def count(self) -> int:
        return sum(self.counts)

    @property
    def mean(self) -> float:
        return sum(face * count for face, count in enumerate(self.counts, 1)) / self.count

    @property
    def chi_square(self) -> float:
        return statistics.chi_square(self.counts)

    @property
    def p(self) -> float:
        return min(self.p_sum, self.p_uneven)

    @property
    def flags(self) -> tuple[str, ...]:
        lean = "runs high" if self.mean > (self.sides + 1) / 2 else "runs low"
        tested = ((lean, self.p_sum), ("uneven", self.p_uneven))
        return tuple(flag for flag, p in tested if p <= statistics.RATE)

    @property
    def suspect(self) -> bool:
        return bool(self.flags)

    @property
    def doubled_caught(self) -> float:
        """The chance of a flag if the top face came up twice as often as it should."""
        return statistics.power(self.count, self.sides, self._tests).doubled

    @property
    def detectable_factor(self) -> float | None:
        """How many times too often it must come up for a likely flag. None: no bias would do."""
        return statistics.power(self.count, self.sides, self._tests).factor


@frozen
class Report:
    """Every group, flagged ones first, and a count of each thing that was left out or assumed."""

    groups: tuple[Group, ...]
    notes: Mapping[str, int]


@define
class Faces:
    """A running count of faces. Its size does not grow with the number of throws."""

    counts: dict[tuple[str, int, Origin], list[int]] = Factory(dict)
    notes: Counter[str] = Factory(Counter)

    def add(self, who: str, sides: int, origin: Origin, face: int) -> None:
        key = who, sides, origin
        if sides < 2:
            self.notes["Dice with a single face are left out."] += 1
        elif sides > MOST_SIDES:
            self.notes[f"Dice of more than {MOST_SIDES:,} sides are left out."] += 1
        elif not 1 <= face <= sides:
            self.notes["Faces that their die does not have are left out."] += 1
        elif key in self.counts:
            self.counts[key][face - 1] += 1
        elif len(self.counts) < MOST_GROUPS:
            self.counts[key] = [int(each == face) for each in range(1, sides + 1)]
        else:
            raise Untestable(
                f"There are more than {MOST_GROUPS:,} pairs of a person and a die, which is the "
                "limit. Pick some with --where or --sides."
            )


def judge(faces: Faces) -> Report:
    tests = 2 * len(faces.counts)
    raw = []
    for counts in faces.counts.values():
        raw += [statistics.sum_p(counts), statistics.uneven_p(counts, tests)]
    adjusted = statistics.holm(raw)
    groups = [
        Group(who, sides, origin, tuple(counts), adjusted[2 * at], adjusted[2 * at + 1], tests)
        for at, ((who, sides, origin), counts) in enumerate(faces.counts.items())
    ]
    groups.sort(key=lambda group: (not group.suspect, group.who, group.sides, group.origin))
    return Report(tuple(groups), dict(faces.notes))
