"""2d10 in place of the d20: doubles, degrees of success, and advantage by dice or by pairs."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType

from wealwoe.systems import wording
from wealwoe.systems.common import fifth_edition_edge, pairs_without_highest, pick
from wealwoe.systems.degrees import DEGREE, SWING, read_pair
from wealwoe.systems.system import A_SUM, Faces, Indexes
from wealwoe.systems.table_system import Limit, Preset, TableSystem
from wealwoe.terms import Options, Reading, Terms

D10 = 10
PAIR = (D10, D10)
MOST_LEVELS = 8
MOST_HALFLING_LEVELS = 6
MOST_PAIRS_OUT = 3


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
        return read_pair(terms, options, faces, self.by_degrees(terms, options), self.shift)

    def as_a_hit(self, terms: Terms, options: Options, read: Reading) -> Reading:
        return Reading(outcome="critical" if SWING[read.double] + self.shift > 0 else "hit")

    def score(self, terms: Terms, options: Options, read: Reading) -> int:
        swing = SWING[read.double] + self.shift if self.by_degrees(terms, options) else 0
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
