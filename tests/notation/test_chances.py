"""A formula's odds agree with trying every throw on the evaluator, and with icepool."""

from collections import Counter
from fractions import Fraction

import icepool
import pytest

from wealwoe.errors import Refused
from wealwoe.notation.chances import chances
from wealwoe.notation.grammar import parse
from wealwoe.notation.rolling import roll


class Another(Exception):
    pass


def every_throw(formula, most):
    """The chance of each total in throws of `most` faces or fewer, and the chance of the rest."""
    totals, beyond, waiting = Counter(), Fraction(0), [((), Fraction(1))]
    while waiting:
        faces, chance = waiting.pop()

        def draw(at, sides, faces=faces):
            if at == len(faces):
                raise Another(sides)
            return faces[at]

        try:
            totals[roll(formula, draw).total] += chance
        except Another as another:
            (sides,) = another.args
            if len(faces) == most:
                beyond += chance
            else:
                waiting += [((*faces, face + 1), chance / sides) for face in range(sides)]
    return totals, beyond


ENDING = """
    2d6+3 4d4kh3 4d4dh1dl1 3d4kl1-2d3kh1 2d6ro<=2 3d4ro1kh2 3d4kh2ro<=2 3d4rol1 3d4rol2kh1 3d4ra4
    3d3xo 3d3xokh2 3d4mi2ma3 3d4kh2mi3 3d4k>2 3d4p1kl1 4d4>=3f1 4d4kh2>=3 4dF 3dFkh1 2dF.1 3d4uo
    3d4/2 (1d4+4)*2 1d4/3+1d4/3 -2d4//3 1d6%4 1d4*1d4 2^1d4 round(2d4/3) max(1d4,1d6,2) (2d4)>=5
    (1d4,1d6,3)kh1 (1d4,2d3)p<3 {1d4,2d3,2}>=3 {2d3+2d4+1}kh2 {1d4/2,1d3}kl1 (1d3)d3 2d(1d3)kh1
    (1d3)d3dl1 2d3eh1 3d3el1 sqrt(2d4)*10 3d3ro1kl2ro3kh1 (1d2,1d3,1d4)kh2kl1 0d6! 2d4kh0
"""


@pytest.mark.parametrize(
    ("text", "dialect"),
    [*((text, None) for text in ENDING.split()), ("4d3kh1kl1", "avrae"), ("3d4p1dl2", "foundry")],
)
def test_formulas_that_end_have_exactly_the_odds_of_every_throw(text, dialect):
    formula = parse(text, dialect)
    totals, beyond = every_throw(formula, 20)
    assert not beyond
    assert chances(formula).totals == totals


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "2d4!",
        "2d4!kh2",
        "3d6!dl1",
        "3d6!kl2",
        "3d6!dh1dl1",
        "3d6!kh2>=5",
        "2d4!1kh2",
        "2d4!!kh1",
        "2d4!p",
        "2d4!pkl1",
        "2d4!!pdl1",
        "2d4rr1",
        "2d4rr1kh1",
        "2d4!>=4>=3",
        "2d4kh1e4",
        "3d6u",
        "2d4e4ro1",
        "2d4!!>=4>=6",
        "{1d4!+1d3}kh1",
        "(1d4!,1d3)kh1",
    ],
)
def test_formulas_that_may_run_on_are_within_the_throws_not_tried(text):
    formula = parse(text)
    totals, beyond = every_throw(formula, 9)
    found = chances(formula).totals
    assert beyond < Fraction(1, 100) and sum(found.values()) == 1
    assert all(0 <= found[total] - totals[total] <= beyond for total in {*found, *totals})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3d6!", lambda cut: 3 @ icepool.d6.explode(depth=cut)),
        ("2d10!>=8", lambda cut: 2 @ icepool.d10.explode([8, 9, 10], depth=cut)),
        ("5d10!!kh3", lambda cut: icepool.d10.explode(depth=cut).highest(5, 3)),
        ("10d10!kh5", lambda cut: icepool.d10.explode_to_pool(10, depth=cut).highest(5).sum()),
        ("2d6rr<3", lambda _: 2 @ icepool.d6.reroll([1, 2], depth="inf")),
        ("20d6kh10", lambda _: icepool.d6.highest(20, 10)),
        ("100d20", lambda _: 100 @ icepool.d20),
    ],
)
def test_against_icepool(text, expected):
    totals, cutoff = chances(parse(text))
    die = expected(cutoff)
    assert totals == {total: Fraction(n, die.denominator()) for total, n in die.items()}
    assert (cutoff is not None) == ("!" in text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("101d6", "100 plain dice"),
        ("1d1000*1d1000", "steps"),
        ("30d20rol9", "steps"),
        ("1d100!>=3", "steps"),
        ("1d6/(1d2-1)", "divides by zero"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(Refused, match=cause):
        chances(parse(text))
