"""Each spelling, with faces whose total was worked out by hand."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wealwoe.errors import Refused
from wealwoe.notation.checking import check
from wealwoe.notation.grammar import parse
from wealwoe.notation.rolling import roll, roll_faces


@pytest.mark.parametrize(
    ("dialect", "formula", "faces", "total"),
    [
        ("avrae", "2d6ro<3", [2, 3, 1], 4),
        ("roll20", "2d6ro<3", [2, 3, 1, 6], 7),
        (None, "2d6ro<=2", [2, 3, 1], 4),
        (None, "2d6rr<3", [2, 3, 1, 6], 9),
        (None, "1d6ro1ro2", [1, 2], 2),
        ("foundry", "1d6r1r2", [1, 2, 5], 5),
        ("foundry", "1d6r1", [1, 1], 1),
        ("roll20", "1d6r1", [1, 1, 4], 4),
        (None, "4d6rol1", [3, 2, 5, 6, 1], 15),
        (None, "1d6!", [6, 6, 2], 14),
        (None, "1d6! + 1d4", [6, 5, 4], 15),
        (None, "1d6e6", [6, 1], 7),
        (None, "1d6x", [6, 1], 7),
        (None, "1d6x6", [6, 1], 7),
        (None, "1d6xo", [6, 6], 12),
        (None, "2d6ra6", [6, 6, 6], 18),
        (None, "1d6!>=5", [5, 6, 4], 15),
        (None, "2d6!!kh1", [6, 5, 6, 1], 13),
        (None, "2d6kh1!", [6, 5, 1], 6),
        (None, "2d6kh1e6", [6, 5, 1], 7),
        (None, "1d6!p", [6, 6, 1], 11),
        (None, "2d6!!pkh1", [6, 5, 3], 8),
        (None, "3d6mi2ma5", [1, 6, 3], 10),
        (None, "3d6min2max5", [1, 6, 3], 10),
        (None, "3d6u", [2, 2, 4, 2, 5], 11),
        (None, "2d20k1", [4, 17], 17),
        (None, "2d20k", [4, 17], 17),
        ("avrae", "3d6k3", [3, 6, 3], 6),
        (None, "3d6k=3", [3, 6, 3], 6),
        (None, "4d6d1", [1, 5, 3, 6], 14),
        (None, "4d6p1", [1, 1, 3, 6], 9),
        (None, "4d6k>3", [1, 5, 3, 6], 11),
        (None, "4d6kh2kl1", [1, 5, 3, 6], 5),
        ("avrae", "4d6kh2kl1", [1, 5, 3, 6], 12),
        ("foundry", "2d6dl2", [2, 3], 5),
        (None, "5d10>=8", [8, 10, 7, 1, 9], 3),
        (None, "5d10>=8f1", [8, 10, 7, 1, 9], 2),
        ("roll20", "3d6>4f<2", [4, 2, 5], 1),
        ("foundry", "3d6cs>4", [4, 2, 5], 1),
        ("foundry", "3d6cs>3df<3", [4, 2, 5], 1),
        ("foundry", "3d6cf<3", [4, 2, 1], 2),
        ("roll20", "1d20cs>19cf<2+1", [19], 20),
        ("avrae", "3d6>4", [4, 2, 5], 1),
        (None, "(3d6)>=11", [4, 2, 5], 1),
        (None, "1d20+5>=15", [9], 0),
        (None, "4dF+1", [1, 2, 3, 3], 2),
        (None, "2dF.1", [1, 5], -1),
        (None, "8d6/2", [1] * 7 + [2], 4),
        (None, "-1d6/2", [5], -2),
        (None, "-1d6//2", [5], -3),
        (None, "1d6/2 + 1d6÷2", [1, 1], 1),
        (None, "(1d8+4)*2", [3], 14),
        (None, "(1d8+4) × 2", [3], 14),
        (None, "3d6x10", [1, 2, 3], 60),
        (None, "2d6 x 2", [2, 3], 10),
        (None, "floor(1d6/2) + ceil(1d6/2) + round(1d6/2)", [3, 3, 5], 6),
        (None, "max(1, 1d4-3)", [1], 1),
        (None, "1d6*1.5", [3], 4),
        (None, "2^1d4", [3], 8),
        (None, "(1d4, 1d6+1, 3)kh1", [4, 4], 5),
        (None, "{1d4, 1d6+1}kl1", [4, 4], 4),
        (None, "{2d4+1d6+1}kh2", [4, 1, 3], 8),
        ("foundry", "{2d4+1d6+1}kh2", [4, 1, 3], 9),
        (None, "{1d6, 2d6}>=5", [5, 1, 3], 1),
        ("roll20", "{3d20+5}>21", [16, 15, 20], 2),
        (None, "(1d4)d6", [2, 6, 5], 11),
        (None, "(1+1)d(2*3)", [6, 5], 11),
        (None, "1d20+-5", [7], 2),
        (None, "d00", [100], 100),
    ],
)
def test_totals(dialect, formula, faces, total):
    assert roll_faces(parse(formula, dialect), faces).total == total


@pytest.mark.parametrize(
    "comment", ["dex save", "fire", "keep the dragon held", "for 2 rounds", "dc 15", "élan", "s"]
)
@pytest.mark.parametrize("formula", ["1d20", "1d20+6", "2d20kh1", "1d6!", "(1d4)", "1d8 [x]"])
@pytest.mark.parametrize("mark", ["", "# ", "// "])
def test_words_after_a_formula_are_its_comment(formula, mark, comment):
    read = parse(f"{formula} {mark}{comment}")
    assert (read.root, read.comment) == (parse(formula).root, comment)


@pytest.mark.parametrize(
    ("formula", "spellings"),
    [
        ("2d6ro<3", ["2d6ro<=2", "2d6ro<=3"]),
        ("4d6r1kh3", ["4d6ro1kh3", "4d6rr1kh3"]),
        ("5d10>7", ["5d10>=8", "5d10>=7"]),
        ("1d6!>4", ["1d6!>=5", "1d6!>=4"]),
        ("1d20cs>19", ["1d20>=20", "1d20"]),
        ("2d6x2", ["2d6*2", "2d6!=2"]),
    ],
)
def test_an_ambiguous_spelling_is_refused_with_one_for_each_reading(formula, spellings):
    with pytest.raises(Refused) as refusal:
        parse(formula)
    for spelling in spellings:
        assert f"write `{spelling}`" in refusal.value.message
        parse(spelling)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        *((f, "never end") for f in ["1d1!", "1d6rr<7", "1d6!>=1", "2d6rrl1", "7d6u", "d0!"]),
        ("1d2rr1rr2", "never end"),
        ("1000d6!", "1,000 dice"),
        ("1d6/(2-2)", "divides by zero"),
        ("9^9^9", "no number"),
        ("(" * 50 + "1" + ")" * 50, "40 deep"),
        ("1d6" + "mi2" * 21, "20 modifiers"),
        ("1d6mi1000001", "1,000,000"),
        ("1d20 d6", "character 6"),
        ("1d8 fire + 1d6", "[brackets]"),
        ("4d6kj3", "character 5"),
        ("(1d6+1)!", "kept, dropped or counted"),
    ],
)
def test_refusals(formula, cause):
    with pytest.raises(Refused) as refusal:
        parse(formula)
    assert cause in refusal.value.message


def test_every_face_says_why_it_counts_or_not():
    rolled = roll_faces(parse("3d6ro1e6mi3kh3 + 2d10>=8"), [1, 6, 2, 4, 5, 9, 3])
    assert [(die.face, die.why, die.value, die.exploded) for die in rolled.dice] == [
        (1, "rerolled", 1, False),
        (6, "kept", 6, True),
        (2, "dropped", 3, False),
        (4, "kept", 4, False),
        (5, "kept", 5, False),
        (9, "success", 1, False),
        (3, "miss", 0, False),
    ]


@pytest.mark.parametrize(
    ("dialect", "formula", "shown", "verdict", "counts"),
    [
        ("avrae", "2d6ro<3", [[1, 2, 5]], "understood", [False, True, True]),
        ("foundry", "2d6r<3", [[1, 5, 2]], "understood", [False, True, True]),
        ("roll20", "2d6!kh1", [[6, 2, 3]], "understood", [True, False, False]),
        ("roll20", "2d6r1", [[1, 1, 4, 1, 3]], "understood", [False, False, True, False, True]),
        ("foundry", "2d6 + 1d4", [[1], [2, 3]], "wrong", None),
        ("foundry", "1d6x", [[6]], "wrong", None),
        ("foundry", "1d6x2>4", [[6, 6, 6]], "not-understood", None),
        ("foundry", "3d6even", [[1, 2, 3]], "not-understood", None),
        ("foundry", "3d6ms>10", [[1, 2, 3]], "not-understood", None),
        ("roll20", "2d6!r1", [[1, 6, 2, 3]], "not-understood", None),
    ],
)
def test_another_tools_roll(dialect, formula, shown, verdict, counts):
    checked = check(formula, dialect, shown)
    assert checked.verdict == verdict
    assert (checked.rolled and [die.counts for die in checked.rolled.dice]) == counts


PIECES = [
    *[
        "0",
        "1",
        "2",
        "6",
        "1000",
        "1.5",
        "d",
        "d6",
        "d2",
        "2d4",
        "dF",
        "d%",
        "+",
        "-",
        "*",
        "/",
        "//",
        "%",
        "^",
        "(",
        ")",
        "{",
        "}",
        ",",
        "[",
        "]",
        "!",
        "!!",
        "!p",
        "<",
        ">",
        "<=",
        "=",
        "==",
        "!=",
    ],
    *[
        "k",
        "kh",
        "kl",
        "p",
        "d",
        "dl",
        "r",
        "rr",
        "ro",
        "ra",
        "e",
        "x",
        "u",
        "uo",
        "mi",
        "ma",
        "f",
        "cs",
        "cf",
        "h",
        "l",
        "floor(",
        "sqrt(",
        "log(",
        "max(",
        "pow(",
        "#",
    ],
    " ",
]


@settings(max_examples=600, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=9).map("".join),
    st.sampled_from(["", "1d6", "(2d4", "{3d6"]),
    st.sampled_from([None, "avrae", "roll20", "foundry"]),
)
def test_any_text_is_read_or_refused_and_a_safe_formula_always_has_a_total(text, start, dialect):
    try:
        formula = parse(start + text, dialect)
    except Refused:
        return
    rng = random.Random(text)
    try:
        rolled = roll(formula, lambda _, sides: rng.randint(min(1, sides), sides))
    except Refused:
        assert not formula.safe
        return
    assert rolled.sides[: None if formula.fixed else len(formula.first)] == formula.first
    assert roll_faces(formula, rolled.faces).value == rolled.value


@pytest.mark.parametrize(
    "text", ["(1d4)d6!", "(1d6)d6ro1", "(2d4kh1)d8rr1", "1d(1d20)", "20d6!", "1d100/1d10"]
)
def test_an_ordinary_formula_can_be_witnessed(text):
    assert parse(text).safe


@pytest.mark.parametrize("text", ["(1d4)d1!", "(1d8)d6u", "(1d900)d6!", "(1d4-2)d6", "6/(1d4-1)"])
def test_one_that_some_throw_leaves_without_a_total_cannot(text):
    assert not parse(text).safe
