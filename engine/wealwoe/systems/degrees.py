"""What a pair of d10s comes to: its double, and its degree of success."""

from wealwoe.field_types import Double
from wealwoe.frozen import maker
from wealwoe.systems.common import outcome_of
from wealwoe.systems.system import Faces
from wealwoe.terms import Options, Reading, Terms

DEGREE = 5  # the points that one degree is worth
SWING: dict[Double | None, int] = {"high": 1, "low": -1, None: 0}
_reading = maker(Reading)


def double_of(faces: Faces) -> Double | None:
    if faces[0] != faces[1]:
        return None
    return "high" if faces[0] >= 6 else "low"


def read_pair(
    terms: Terms, options: Options, faces: Faces, by_degrees: bool, shift: int
) -> Reading:
    total, double = faces[0] + faces[1] + terms.modifier, double_of(faces)
    if terms.dc is None:
        degree = None
    elif by_degrees:
        degree = _degree(terms, options, total - terms.dc, SWING[double] + shift)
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
