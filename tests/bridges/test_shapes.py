"""How a sheet's shape is told, and when it cannot be."""

import random
import re
import shlex

import pytest

from support.imports import dice_of, found, rolls, skipped
from wealwoe_adapters.bridges import Unreadable


def sheet(text):
    return text.replace(" / ", "\n") + "\n"


def told(text, **options):
    """Each roll as "who:faces", without a roller who is not known."""
    made = rolls(sheet(text), **options)
    assert not any(roll.faults for roll in made)
    said = (f"{roll.who}:{'+'.join(str(die.face) for die in roll.dice)}" for roll in made)
    return " ".join(said).replace("unknown:", "")


def numbered(heading, values):
    return f"{heading} / " + " / ".join(f"{at},{value}" for at, value in enumerate(values, 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Trial,Ann,Ben / 1,4,2 / 2,6,", "Ann:4 Ben:2 Ann:6"),
        ("Wurf;Ann;Ben / 1;4;2 / 2;6;1 / 3;1;1", "Ann:4 Ben:2 Ann:6 Ben:1 Ann:1 Ben:1"),
        (",Red,Blue / 0,4,2 / 1,6,NA", "Red:4 Blue:2 Red:6"),
        ("Rolls / Red,Blue / 4,2", "Red:4 Blue:2"),
        ("Red,Blue,Both / 4,2,6 / 6,5,11 / 1,2,3", "4+2 6+5 1+2"),
        ("red_die,yellow_die,sum / 4,2,6 / 6,5,11", "4+2 6+5"),
        ("Red,Blue / 4,2 / 6,1 / 5,5 / 15,8", "Red:4 Blue:2 Red:6 Blue:1 Red:5 Blue:5"),
        ("Red,Blue / 4,2 / Red,Blue / 6,1", "Red:4 Blue:2 Red:6 Blue:1"),
        ("Red,Blue / -,(pips) / 4.00E+00,2", "Red:4 Blue:2"),
        ("```csv / Red,Blue / 4,2 / ```", "Red:4 Blue:2"),
        ("Tag,Red,Blue / 5/13/24,4,2 / 5/14/24,6,6", "Red:4 Blue:2 Red:6 Blue:6"),
        ("Ann,4,2,6 / Ben,1,5", "Ann:4 Ann:2 Ann:6 Ben:1 Ben:5"),
        ("Face,Count / 1,2 / 2,1 / ,3", "1 1 2"),
        ("D1,D2 / 4, / 5,", "4 5"),
        (",0 / 0,4 / 1,2 / 2,6 / 3,6", "4 2 6 6"),
        ("Low,High" + " / 1,4 / 6,6" * 10, " ".join(["1+4 6+6"] * 10)),
        ("Die 1,Die 2,Die 3,Sum / 1,2,4,7 / 6,6,1,13 / 2,,2,9", "1+2+4 6+6+1 2+2"),
        ("Roll,Dice / ,5 / 2,6 / 3,2 / 4,6 / 5,3", "5 6 2 6 3"),
        ("Die 1,Die 2,Sum / 1,2,3 / 6,5,11 / 3.5,3.5,7", "1+2 6+5"),
        ("Player,Red,Tan,Total / ann,4,2,6 / ben,1,1,2", "ann:4+2 ben:1+1"),
        ("Dice,Rolls,Total / 2d6,1 2,3 / 2d6,4 4,8 / 2d6+1,6 5,12", "1+2 4+4 6+5"),
        (numbered("d6,Rolls", [1, 0, 0, 2, 0, 1]), "1 4 4 6"),
        (numbered("Result,Rolls", [1, 1, 1, 2, 1, 1]), "1 2 3 4 4 5 6"),
        ("Player,Score / ann,4 / ben,2", "ann:4 ben:2"),
        ("Roll,Result / 1,4 / 2,6 / 3,1", "4 6 1"),
        ("Roll #,Value / 1,4 / 2,6", "4 6"),
        ("Count,Roll / 1,4 / 2,6 / 3,4 / 4,1", "4 6 4 1"),
        ("Die,Result / red,4 / blue,6", "red:4 blue:6"),
        ("Die,Result / 1,4 / 1,6 / 2,5", "1:4 1:6 2:5"),
        ("Player,First Die,Second Die,Result / ann,4,2,6", "ann:4+2"),
        ("Dice_1,Dice_2,DiceSum / 4,2,6", "4+2"),
        ("Roll 1,Roll 2,Natural / 4,2,4 / ,,5", "4+2 5"),
        ('Dice,Total / "[4, 2]",6 / 3-5,8 / 1+1,2 / 6/2,8 / 2;2,4', "4+2 3+5 1+1 6+2 2+2"),
        ("Rolls,Sum / 4.2,6 / 05-Mar,8 / 2024-01-02,3", "4+2 3+5 1+2"),
        ("Rolls;Sum / 4,2;6 / 3,5;8", "4+2 3+5"),
        ("id,user,roll / 1,ann,2d6 (4, 2) / 2,ben,1d6 (3) + 1 = 4", "ann:4+2 ben:3"),
        ("4,2,6,1 / 3,3,5", "4 2 6 1 3 3 5"),
        ("Player,1,2,3,4 / ann,4,2,6,6", "ann:4+2+6+6"),
        (numbered("Number;Frequency", [1, 0, 0, 2, 0, 1]).replace(",", ";"), "1 4 4 6"),
        (numbered("Face,Hits", [1, 0, 0, 2, 0, 1]), "1 4 4 6"),
        (numbered("Augenzahl,Anzahl", [1, 0, 0, 2, 0, 1]), "1 4 4 6"),
        (numbered("Roll,Number of Rolls", [1, 0, 0, 2, 0, 1]), "1 4 4 6"),
        (numbered("Side,Observed,Expected", ["2,1", "0,1", "1,1", "0,1"]), "1 1 3"),
        (
            numbered("Face,Red,Blue,Total", ["1,0,1", "0,1,1", "0,0,0", "1,0,1"]),
            "Red:1 Blue:2 Red:4",
        ),
        ("Face,Seen / 6,2 / 2,1 / 1,0 / 3,0 / 5,0 / 4,0", "6 6 2"),
        ("1,1 / 2,0 / 3,0 / 4,2 / 5,0 / 6,1", "1 4 4 6"),
        (
            "Die,1,2,3,4,5,6,Total / red,1,0,0,2,0,0,3 / tan,0,0,0,0,1,0,1",
            "red:1 red:4 red:4 tan:5",
        ),
        ("Player,1s,2s,3s,4s,5s,6s / ann,1,1,1,1,1,1", "ann:1 ann:2 ann:3 ann:4 ann:5 ann:6"),
    ],
)
def test_shapes(text, expected):
    assert told(text, sides=6) == expected


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        (numbered("Number,Red", [1, 1, 1, 1, 1, 2]), ["1 2 3 4 5 6 6", "1 1 1 1 1 2"]),
        ("Die,1,2,3,4,5,6 / a,1,1,1,1,1,2", ["a:1 a:2 a:3 a:4 a:5 a:6 a:6", "a:1+1+1+1+1+2"]),
        ("Face,Count / 4,2 / 4,1 / 6,1", ["4 4 4 6", "4 4 6"]),
        ("Roll,Dice / 1,5 / 2,3", ["1 2", "5 3"]),
        ("Roll,Value / 4,2 / 1,6", ["2 6"]),
        ("Who;Rolls / a;1,6 / a;4,3", ["a:1+6 a:4+3"]),
        ("Red,Odd one / 4,9 / 2,3", ["Odd one:9 Odd one:3", "Red:4 Odd one:9 Red:2 Odd one:3"]),
    ],
)
def test_two_readings_stop_the_import_and_the_flags_that_it_names_work(text, readings):
    with pytest.raises(Unreadable) as stop:
        found(sheet(text), sides=6)
    offers = re.findall(r"(?:--column (?:'[^']*'|[^\s,.]+) ?)+", str(stop.value))
    sides = 10 if "Odd" in text else 6
    assert [told(text, sides=sides, columns=shlex.split(o)[1::2]) for o in offers] == readings


@pytest.mark.parametrize(
    ("text", "sides", "cause"),
    [
        ("Roll,Count / " + " / ".join(f"{n},5" for n in range(2, 13)), 12, "sums of several dice"),
        ("sum,count / 2,1 / 3,2 / 4,3", 6, "Sums of several dice"),
        ("Roll / " + " / ".join(str(n % 11 + 2) for n in range(0, 700, 7)), 12, "nothing below 2"),
        ("Who,d20 / a,23 / a,14 / a,21 / a,25", None, "may hold totals"),
        (numbered("Roll,Sum", [7, 9, 4, 7, 11, 6, 8, 2]), 6, "'Sum' holds totals"),
        (numbered("Roll,Mood", "abcdefgh"), 6, "row numbers"),
        ("Die,Result / d20,23 / d20,4 / d8,11 / d6,9", None, "above its die in 3 rows"),
        ("Die,Modifier,Result / d20,3,17", None, "beside a modifier"),
        ("Num dice,Sides,Result / 2,6,7 / 2,6,11 / 2,6,9", None, "above its die"),
        (numbered("Roll,Total", [7, 9, 4, 7, 11, 6]), 6, "or only number the throws"),
        ("Red,Blue / 4,2", None, "--sides N"),
        ("Roll / -1 / 2 / -3 / 0 / -1", None, "which no die does"),
        ("Ann,Ben" + " / 7,3 / 11,20 / 20,5" * 20, 20, "none is below 3"),
        (",".join(["7,3,11,18,9,5"] * 20), 20, "none is below 3"),
        (
            "A,B / " + " / ".join(f"{n % 4 * 5 + 5},{n * 5 % 6 + 1}" for n in range(30)),
            20,
            "not clear",
        ),
    ],
)
def test_numbers_that_are_no_faces_are_not_tested_as_faces(text, sides, cause):
    with pytest.raises(Unreadable, match=cause):
        found(sheet(text), sides=sides)


@pytest.mark.parametrize("rows", [3, 5, 6, 7, 20, 100])
@pytest.mark.parametrize("heading", ["Roll,Die 1,Die 2", "Roll,Dice", "No,Red,Blue", "Throw,Face"])
def test_honest_throws_beside_row_numbers_are_read_exactly(heading, rows):
    throws = random.Random(1)
    for _ in range(20):
        made = [[throws.randint(1, 6) for _ in heading.split(",")[1:]] for _ in range(rows)]
        text = numbered(heading, [",".join(map(str, row)) for row in made])
        got = [die.face for roll in rolls(sheet(text), sides=6) for die in roll.dice]
        assert got == [face for row in made for face in row], text


def test_a_total_that_follows_a_rule_of_its_own_is_unchecked():
    made = rolls(sheet("Roll 1,Roll 2,Total / 4,17,22 / 9,3,14 / 5,12,17"), sides=20)
    assert [(roll.faults, len(roll.unchecked)) for roll in made] == [((), 1)] * 3


def test_a_result_that_includes_its_formulas_modifier_is_no_face():
    assert "may be a total" in skipped(sheet("Dice,Result / 1d20+5,23"))[0].reason


@pytest.mark.parametrize(
    ("die", "shown", "dice"),
    [
        ("d%", [47, 40, 0], [(47, 100), (40, 100), (100, 100)]),
        ("d%", [100, 40], [(10, 10), (4, 10)]),
        ("d100", [40], [(40, 100)]),
        ("d100", [10, 20, 90, 0, 40, 40], [(n, 10) for n in (1, 2, 9, 10, 4, 4)]),
    ],
)
def test_percentile_dice_are_told_by_what_they_show(die, shown, dice):
    text = "Die,Result\n" + "d4,1\n" * 2500 + "".join(f"{die},{face}\n" for face in shown)
    assert [dice_of(roll)[0][:2] for roll in rolls(text)[2500:]] == dice


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": ["Green=die"]}, "the columns are: Red, Blue"),
        ({"columns": ["Red=dice"]}, "The roles are: face, die"),
        ({"sheets": ["Red"]}, "is not one"),
    ],
)
def test_a_choice_that_cannot_work_says_why(options, cause):
    with pytest.raises(Unreadable, match=cause):
        found("Red,Blue\n4,2\n", **options)


def test_dice_with_no_total_accuse_nobody():
    text = "1, ann, 0d6 (2, 5)\n2, ann, 2d6 (7)\n3, ann, 1d20 (23)\nben: 1d20 (7) + 3\n"
    assert [(r.who, r.total, r.faults, len(r.unchecked)) for r in rolls(text)] == [
        ("ann", None, (), 1),
        ("ben", None, (), 0),
    ]
    assert [item.place for item in skipped(text)] == ["line 2", "line 3"]


def test_columns_have_a_limit():
    with pytest.raises(Unreadable, match="limit of 20,000 columns"):
        found("4,2," * 10_001 + "\n", sides=6)


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        ("Roll,Advantage / 19,yes / 4,no / 7,", [False, True, True]),
        ("Roll,Advantage,Disadvantage / 2,no,yes / 4,no,no", [False, True]),
        ("Roll,Adv/Dis / 19,adv / 2,dis / 7,normal", [False, False, True]),
        ("Roll,Type / 19,Stealth (advantage) / 4,no advantage / 7,Disarm", [False, True, True]),
        ("Roll 1,Roll 2,Mode / 19,3,advantage", [True, True]),
        ("Roll,Kept,Mode / 19,yes,advantage / 3,no,advantage", [True, True]),
        ("Natural,Type / 3,Damage / 4,Attack", [False, True]),
        ("Natural,Die,Type / 3,d8,Damage", [True]),
    ],
)
def test_a_face_that_was_chosen_or_is_of_another_die_is_no_evidence(text, evidence):
    assert [die.thrown for roll in rolls(sheet(text), sides=20) for die in roll.dice] == evidence
