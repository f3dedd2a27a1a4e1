"""Actlite: 2d6 against a passing score, with crits read from the kept pair."""

from collections.abc import Iterator
from types import MappingProxyType
from typing import get_args

from wealwoe.field_types import Crit
from wealwoe.frozen import evolve
from wealwoe.systems import wording
from wealwoe.systems.common import outcome_of, pairs_without_highest
from wealwoe.systems.system import A_SUM, Faces, Indexes
from wealwoe.systems.table_system import Limit, TableSystem
from wealwoe.terms import Options, Reading, Terms

D6 = 6
MOST_LEVELS = 12  #: Actlite: net advantage or disadvantage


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


class Actlite(TableSystem):
    id = "actlite"
    title = "Actlite"
    about = "2d6 against a passing score, with three kinds of crit."
    uses = A_SUM | {"advantage", "disadvantage", "effects"}
    dc_label = "Score"
    ordered = False
    summed = (2, D6)
    crits = get_args(Crit)
    usual = MappingProxyType({"dc": (6, 10), "modifier": (0, 2)})

    def edge(self, terms: Terms) -> int:
        return terms.advantage - terms.disadvantage

    def sides(self, terms: Terms, options: Options) -> Faces:
        return (D6,) * (2 + abs(self.edge(terms)))

    def keepable(self, terms: Terms, options: Options, dice: Faces) -> list[Indexes]:
        return pairs_without_highest(dice, max(0, -self.edge(terms)))

    def read(self, terms: Terms, options: Options, faces: Faces) -> Reading:
        kept, total = tuple(sorted(faces)), sum(faces) + terms.modifier
        if terms.dc is None:
            return Reading(kept=kept, total=total)
        degree = int(total >= terms.dc)
        read = Reading(
            kept=kept, total=total, degree=degree, outcome=outcome_of(terms.kind, degree)
        )
        return _with_crits(terms, options, read, success=bool(degree))

    def contested(self, terms: Terms, options: Options, read: Reading, won: bool | None) -> Reading:
        """The winner succeeds and the loser fails. In a draw neither does, so nobody crits."""
        return read if won is None else _with_crits(terms, options, read, success=won)

    def as_a_hit(self, terms: Terms, options: Options, read: Reading) -> Reading:
        return _with_crits(terms, options, Reading(kept=read.kept), success=True)

    def needing(self, terms: Terms, score: int) -> Terms:
        return evolve(terms, dc=score)

    def worth(self, terms: Terms, options: Options, faces: Faces) -> tuple[int, ...]:
        """Success first; then, as 4 + 4 may be worth more than 6 + 4, effects and crits."""
        read = self.read(terms, options, faces)
        if not read.degree:
            return (0, sum(faces))
        return (1, len(read.effects), len(read.crits), sum(faces))

    def odds_limits(self, terms: Terms, options: Options) -> Iterator[Limit]:
        yield MOST_LEVELS, "levels of net advantage or disadvantage", abs(self.edge(terms))

    def word(self, terms: Terms, options: Options, read: Reading) -> str:
        text = super().word(terms, options, read)
        gains = [wording.crit_name(crit) for crit in read.crits]
        gains += [f"{read.crit_damage} crit damage"] if read.crit_damage else []
        gains += [wording.quoted(effect) for effect in read.effects]
        return f"{text}, with {wording.listed(gains)}" if gains else text


def _with_crits(terms: Terms, options: Options, read: Reading, *, success: bool) -> Reading:
    crits = crits_of(read.kept, options, success=success)
    if not crits:
        return read
    return evolve(
        read,
        crits=crits,
        effects=tuple(sorted(text for crit, text in terms.effects if crit in crits)),
        crit_damage=int("full" in crits and terms.kind == "attack"),
    )
