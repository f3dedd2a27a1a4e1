"""The one interface that every rule system fills. Play, odds and the audit all go through it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import combinations
from typing import ClassVar

from wealwoe.field_types import Kind, Outcome
from wealwoe.frozen import maker
from wealwoe.terms import Options, Reading, Terms

Faces = tuple[int, ...]
Indexes = tuple[int, ...]

# Every system but plain dice takes these.
AGAINST_A_DC = frozenset({"kind", "dc", "modifier"})

_OUTCOMES: dict[Kind, dict[int, Outcome]] = {
    "attack": {2: "critical", 1: "hit", 0: "miss", -1: "fumble"},
    "save": {2: "critical-success", 1: "success", 0: "failure", -1: "critical-failure"},
}

reading = maker(Reading)


class System(ABC):
    """A way to turn dice into a result."""

    fields: ClassVar[frozenset[str]]
    """The roll's fields that it uses, beside the system, character, label and `hidden`."""

    pools: ClassVar[bool] = False
    """Whether its rolls take Weal and Woe dice, balance the pools and feel a shift."""

    doubles: ClassVar[bool] = False
    """Whether it reads a pair of d10s, which can give inspiration or be a portent."""

    def check(self, terms: Terms, options: Options, *, contest: bool) -> None:  # noqa: B027
        """Refuse fields that make no sense together."""

    def edge(self, terms: Terms) -> int:
        """Net advantage, which is below zero for disadvantage."""
        return 0

    @abstractmethod
    def sides(self, terms: Terms, options: Options) -> Faces:
        """The dice of the first throw, in the order thrown."""

    def keepable(self, terms: Terms, options: Options, dice: Faces, edge: int) -> list[Indexes]:
        """Each set of dice that may count, earliest first. The roller chooses among several."""
        return [tuple(range(len(dice)))]

    @abstractmethod
    def read(self, terms: Terms, options: Options, faces: Faces, shift: int = 0) -> Reading:
        """What the faces that count, in the order thrown, come to."""

    def score(self, terms: Terms, options: Options, read: Reading, shift: int = 0) -> int:
        """What a reading is compared by, in a contest or where there is no DC."""
        return read.total or 0

    def worth(self, terms: Terms, options: Options, faces: Faces) -> tuple[int, ...]:
        """Orders the sets that could be kept: by degree, then by sum."""
        read = self.read(terms, options, faces)
        return (
            self.score(terms, options, read) if read.degree is None else read.degree,
            sum(faces),
        )

    def best(self, terms: Terms, options: Options, dice: Faces, sets: Sequence[Indexes]) -> Indexes:
        """The set that is worth most; of equals, the earliest."""
        if len(sets) == 1:
            return sets[0]
        return max(sets, key=lambda kept: self.worth(terms, options, pick(dice, kept)))


def pick(dice: Faces, indexes: Indexes) -> Faces:
    return tuple([dice[index] for index in indexes])


def pairs_without_highest(dice: Faces, out: int) -> list[Indexes]:
    """Every pair that is left once the `out` highest dice are gone; of equal dice, the later."""
    rising = sorted(range(len(dice)), key=dice.__getitem__)
    return list(combinations(sorted(rising[: len(dice) - out]), 2))


def fifth_edition_edge(terms: Terms) -> int:
    """Each helper is one more advantage, and any of each cancels all of both."""
    advantage = terms.advantage + len(terms.helpers)
    return 0 if advantage and terms.disadvantage else advantage - terms.disadvantage


def outcome_of(kind: Kind, degree: int | None) -> Outcome | None:
    if degree is None:
        return None
    if kind == "check":
        return "success" if succeeds(degree) else "failure"
    return _OUTCOMES[kind][degree]


def succeeds(degree: int) -> bool:
    return degree >= 1
