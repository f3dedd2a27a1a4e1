"""2d10 in place of the d20: doubles, degrees of success, and advantage by dice or by pairs."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType

from wealwoe.field_types import Double
from wealwoe.frozen import maker
from wealwoe.systems import wording
from wealwoe.systems.system import (
    A_SUM,
    Faces,
    Indexes,
    fifth_edition_edge,
    outcome_of,
    pairs_without_highest,
    pick,
)
from wealwoe.systems.table_system import Limit, Preset, TableSystem
from wealwoe.terms import Options, Reading, Terms

D10 = 10
PAIR = (D10, D10)
DEGREE = 5  # the points that one degree is worth
MOST_LEVELS = 8
MOST_HALFLING_LEVELS = 6
MOST_PAIRS_OUT = 3
_SWING: dict[Double | None, int] = {"high": 1, "low": -1, None: 0}
_reading = maker(Reading)


def double_of(faces: Faces) -> Double | None:
    if faces[0] != faces[1]:
        return None
    return "high" if faces[0] >= 6 else "low"


class TwoD10(TableSystem):
    id = title = "2d10"
    about = "Two d10s in the d20's place, with degrees of success, extra dice and inspiration."
    uses = A_SUM | {"advantage", "disadvantage", "luck", "halfling", "evasion", "helpers"}
    uses |= {"degrees"}
    presets: Mapping[str, Preset] = MappingProxyType(
        {
            "2d10-simple": Preset(
                title="simple 2d10",
                about="Two d10s in the d20's place, and little else.",
                off=("degrees", "extra_dice", "inspiration"),
            )
        }
    )
    doubles = True
    summed = (2, D10)
    ordered = False
    edge = staticmethod(fifth_edition_edge)

    def __init__(self, shift: int = 0) -> None:
        self.shift = shift

    def by_degrees(self, terms: Terms, options: Options) -> bool:
        return bool(options.degrees) if terms.degrees is None else terms.degrees

    def extra(self, options: Options) -> Faces:
        """What one level of advantage, a luck point or inspiration throws."""
        return (D10,) if options.extra_dice else PAIR

    def sides(self, terms: Terms, options: Options) -> Faces:
        edge = self.edge(terms)
        return PAIR + self.extra(options) * abs(edge) if edge else PAIR

    def keepable(self, terms: Terms, options: Options, dice: Faces) -> list[Indexes]:
        return self.keepable_at(terms, options, dice, self.edge(terms))

    def keepable_at(self, terms: Terms, options: Options, dice: Faces, edge: int) -> list[Indexes]:
        if len(dice) == 2:
            return [(0, 1)]
        out = max(0, -edge)
        if options.extra_dice:
            return pairs_without_highest(dice, out)
        pairs: list[Indexes] = [(first, first + 1) for first in range(0, len(dice), 2)]
        pairs.sort(key=lambda pair: (self.worth(terms, options, pick(dice, pair)), pair))
        return [pairs[-1 - out]]

    def read(self, terms: Terms, options: Options, faces: Faces) -> Reading:
        total, double = faces[0] + faces[1] + terms.modifier, double_of(faces)
        if terms.dc is None:
            degree = None
        elif self.by_degrees(terms, options):
            degree = _degree(terms, options, total - terms.dc, _SWING[double] + self.shift)
        elif terms.kind == "attack" and double:
            degree = 2 if double == "high" else 0
        else:
            degree = int(total >= terms.dc)
        return _reading(
            kept=faces if faces[0] <= faces[1] else faces[::-1],
            total=total,
            degree=degree,
            outcome=outcome_of(terms.kind, degree),
            double=double,
        )

    def as_a_hit(self, terms: Terms, options: Options, read: Reading) -> Reading:
        return Reading(outcome="critical" if _SWING[read.double] + self.shift > 0 else "hit")

    def score(self, terms: Terms, options: Options, read: Reading) -> int:
        swing = _SWING[read.double] + self.shift if self.by_degrees(terms, options) else 0
        return (read.total or 0) + DEGREE * swing

    def odds_limits(self, terms: Terms, options: Options) -> Iterator[Limit]:
        edge, whose = self.edge(terms), "a halfling's " if terms.halfling else ""
        what = f"levels of {whose}advantage or disadvantage, helpers and luck points together"
        yield MOST_HALFLING_LEVELS if terms.halfling else MOST_LEVELS, what, abs(edge) + terms.luck
        if not options.extra_dice:
            yield MOST_PAIRS_OUT, "levels of disadvantage with `extra_dice` off", -edge

    def word(self, terms: Terms, options: Options, read: Reading) -> str:
        text = wording.arithmetic(read, terms)
        text += f", on a {read.double} double" if read.double else ""
        if read.degree is None:
            return text
        if self.shift:
            text += f", shifted {'up' if self.shift > 0 else 'down'}"
        text += wording.verdict(read)
        if terms.kind == "check" and self.by_degrees(terms, options):
            text += " (degree 0, a near miss)" if read.degree == 0 else f" (degree {read.degree})"
        return text


def _degree(terms: Terms, options: Options, margin: int, swing: int) -> int:
    if terms.kind == "check":
        degree = margin // DEGREE + 1 + swing
        return _within(-2, 3, degree) if options.degree_cap else degree
    degree = int(margin >= 0) + swing
    if terms.kind == "attack":
        return _within(-1 if options.fumbles else 0, 2, degree)
    if options.critical_saves:
        return _within(-1, 2, degree + terms.evasion)
    return _within(0, 1, degree)


def _within(low: int, high: int, degree: int) -> int:
    return low if degree < low else high if degree > high else degree
