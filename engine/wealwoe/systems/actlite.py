"""Actlite: 2d6 against a passing score, with crits read from the kept pair."""

from wealwoe.field_types import Crit
from wealwoe.systems.system import (
    AGAINST_A_DC,
    Faces,
    Indexes,
    System,
    outcome_of,
    pairs_without_highest,
    reading,
)
from wealwoe.terms import Options, Reading, Terms

D6 = 6


def crits_of(pair: Faces, options: Options, *, success: bool) -> tuple[Crit, ...]:
    """A pair's crits, sorted by name."""
    ones = pair == (1, 1)
    if not success:
        return ("total-failure",) if ones else ()
    if pair == (D6, D6):
        return ("full", "half", "matching")
    if D6 in pair:
        return ("half",)
    return ("matching",) if pair[0] == pair[1] and (options.ones_match or not ones) else ()


class Actlite(System):
    fields = AGAINST_A_DC | {"advantage", "disadvantage", "effects"}

    def edge(self, terms: Terms) -> int:
        return terms.advantage - terms.disadvantage

    def sides(self, terms: Terms, options: Options) -> Faces:
        return (D6,) * (2 + abs(self.edge(terms)))

    def keepable(self, terms: Terms, options: Options, dice: Faces, edge: int) -> list[Indexes]:
        return pairs_without_highest(dice, max(0, -edge))

    def read(self, terms: Terms, options: Options, faces: Faces, shift: int = 0) -> Reading:
        kept, total = tuple(sorted(faces)), sum(faces) + terms.modifier
        if terms.dc is None:
            return reading(kept=kept, total=total)
        success = total >= terms.dc
        crits = crits_of(kept, options, success=success)
        return reading(
            kept=kept,
            total=total,
            degree=int(success),
            outcome=outcome_of(terms.kind, int(success)),
            crits=crits,
            effects=tuple(sorted(text for crit, text in terms.effects if crit in crits)),
            crit_damage=int("full" in crits and terms.kind == "attack"),
        )

    def worth(self, terms: Terms, options: Options, faces: Faces) -> tuple[int, ...]:
        """Success first; then, as 4 + 4 may be worth more than 6 + 4, effects and crits."""
        read = self.read(terms, options, faces)
        if not read.degree:
            return (0, sum(faces))
        return (1, len(read.effects), len(read.crits), sum(faces))
