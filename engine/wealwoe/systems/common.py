"""What several systems do alike: picking dice, advantage, and naming an outcome."""

from itertools import combinations

from wealwoe.field_types import Kind, Outcome
from wealwoe.systems.system import Faces, Indexes
from wealwoe.terms import Terms

_OUTCOMES: dict[Kind, dict[int, Outcome]] = {
    "attack": {2: "critical", 1: "hit", 0: "miss", -1: "fumble"},
    "save": {2: "critical-success", 1: "success", 0: "failure", -1: "critical-failure"},
}


def pick(dice: Faces, indexes: Indexes) -> Faces:
    if len(indexes) == 2:  # as for most rolls
        return dice[indexes[0]], dice[indexes[1]]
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
