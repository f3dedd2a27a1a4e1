import pytest

from support.imports import dice_of, found, only, rolls, skipped
from wealwoe_adapters.bridges import Note, Roll, Unreadable

SHEET = """\
,Time,Character,Type of Roll,Total Value,Natural Value
0,00:35:40,Rogue,Stealth,Nat20,20
1,00:36:00,Fighter,Attack,17,12
2,00:37:00,Fighter,Damage,9,
3,00:38:00,Rogue,Attack,Unknown,Unknown
4,00:39:00,Rogue,Attack,Nat1,
"""


def test_a_sheet_gives_faces_and_does_not_make_up_totals_or_sizes():
    assert [(r.who, r.when.text, r.total, dice_of(r)) for r in rolls(SHEET)] == [
        ("Rogue", "00:35:40", None, [(20, None, True)]),
        ("Fighter", "00:36:00", 17, [(12, None, True)]),
        ("Rogue", "00:39:00", None, [(1, None, True)]),
    ]
    assert [(s.place, s.reason) for s in skipped(SHEET)] == [
        ("line 4", "no natural value"),
        ("line 5", "no natural value: 'Unknown'"),
    ]


def test_sides_lets_the_faces_be_checked():
    assert [r.faults for r in rolls(SHEET, sides=12)] == [("A d12 has no face 20.",), (), ()]


@pytest.mark.parametrize(
    ("where", "faces"),
    [
        (["type of roll=ATTACK"], [12, 1]),
        (["Type of Roll=Attack", "Character=Rogue"], [1]),
        (["label=Attack", "label=Stealth"], [20, 12, 1]),
    ],
)
def test_where(where, faces):
    assert [r.dice[0].face for r in rolls(SHEET, where=where)] == faces


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("Class=Rogue", "the columns are: .*type of roll"),
        ("Character=Rouge", "No row matches Character=Rouge.*Rogue, Fighter"),
        ("Rogue", "takes COLUMN=VALUE"),
    ],
)
def test_a_where_that_cannot_work_says_why(where, cause):
    with pytest.raises(Unreadable, match=cause):
        found(SHEET, where=[where])


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("Player,Die,Face\ngm,d8,3\n", [(3, 8, True)]),
        ("player;sides;natural_value\ngm;8;3,0\n", [(3, 8, True)]),
        ("Name,d20,d6\ngm,14,2\ngm,,5\n", [(14, 20, True), (2, 6, True), (5, 6, True)]),
        ("Who,Dice,Faces\ngm,2d6,3 4\n", [(3, 6, True), (4, 6, True)]),
        ("Face,Count\n1,2\n2,0\n3,1\n", [(1, None, True)] * 2 + [(3, None, True)]),
        ("Face,Sides,Kept\n0,10,no\n", [(10, 10, False)]),
        ("sep=;\nRolls\n\nWho;Roll\ngm;4\n", [(4, None, True)]),
        ("d20\n4\n", [(4, 20, True)]),
    ],
)
def test_other_columns(text, dice):
    assert [die for roll in rolls(text) for die in dice_of(roll)] == dice


def test_sums_and_natural_values_are_checked():
    text = "Natural,Modifier,Total\n12,+3,15\n12,-1,12\n19,,Nat20\n"
    assert [r.faults for r in rolls(text)] == [
        (),
        ("The total is 12, but the roll comes to 11.",),
        ("The total says Nat20, but the natural value is 19.",),
    ]


def test_a_vague_column_is_never_read_silently():
    assert "'Roll': the face, before any modifier" in only(Note, "Who,Roll\ngm,4\n").text
    with pytest.raises(Unreadable, match="--column Result=face"):
        found("Roll,Result\n1,14\n")


def test_only_a_date_with_one_reading_becomes_a_time():
    text = "Date,Face\n2024-02-01,3\n01/02/2024,3\n"
    assert [r.when.ms for r in rolls(text)] == [1706745600000, None]


def test_a_row_with_a_stray_comma_is_not_misread():
    assert "3 cells under a header of 2" in skipped("Who,Face\nrogue,2,5\ngm,1\n")[0].reason


@pytest.mark.parametrize("tail", ["5,00:40:00,Ro", '5,00:40:00,"Rogue, the'])
def test_a_cut_sheet_is_refused(tail):
    with pytest.raises(Unreadable, match=r"cut short.*line 7"):
        found(SHEET + tail)


def test_counts_have_a_limit():
    with pytest.raises(Unreadable, match="limit of 1,000,000"):
        found("Face,Count\n1,999999999\n")


def test_a_tally_ignores_the_numbers_in_its_comments():
    text = "# bought 2015, roll 1 of 2\n# 11 20 18\n18\n\n3 # cocked, 4?\n7\noops\n1\n"
    assert [r.dice[0].face for r in rolls(text)] == [18, 3, 7, 1]
    assert [(s.place, s.reason) for s in skipped(text)] == [("line 7", "not one face: 'oops'")]


def test_a_zero_on_a_d10_is_its_ten():
    assert dice_of(only(Roll, "0\n", sides=10)) == [(10, 10, True)]
    assert only(Roll, "0\n", sides=6).faults == ("A d6 has no face 0.",)


@pytest.mark.parametrize("word", ["Total", "AVERAGE", "Sum:"])
def test_a_row_that_sums_up_is_no_roll(word):
    text = f"Date,Player,Natural\n,a,4\n,b,7\n{word},,11\n"
    assert [r.dice[0].face for r in rolls(text)] == [4, 7]
    assert skipped(text)[0].reason == f"a row that sums up the others: '{word}'"


@pytest.mark.parametrize(
    ("written", "minutes"),
    [
        *((day, 0) for day in ("16/03/2024", "3/16/2024", "16.03.2024", "16 Mar 2024")),
        ("3/16/2024 8:15 PM", 1215),
        ("Mar 16, 2024, 12:05:00\u202fam", 5),
        ("2024-03-16 8:15", 495),
    ],
)
def test_dates_as_spreadsheets_write_them(written, minutes):
    assert only(Roll, f'Date,Face\n"{written}",3\n').when.ms == 1710547200000 + minutes * 60_000


def test_a_failed_formula_in_a_tally_is_skipped_not_taken_for_a_comment():
    text = "#DICE of 2024\n3\n#DIV/0!\n4\n#N/A\n5\n6\n"
    assert [item.place for item in skipped(text)] == ["line 3", "line 5"]


@pytest.mark.parametrize(
    ("delimiter", "count", "throws"),
    [
        (",", '"1,035"', 1035),
        (",", '"1,000"', 1000),
        (";", "1.035", 1035),
        (";", "1.000", 1000),
        (";", "1,035", 1035),
        (";", "1\u202f035", 1035),
        (";", "1'035", 1035),
        ("\t", "1,035", 1035),
        (",", "", 0),
        (",", "-", 0),
    ],
)
def test_a_count_as_a_spreadsheet_formats_it(delimiter, count, throws):
    sheet = f"Face{delimiter}Count\n1{delimiter}{count}\n2{delimiter}3\nTotal{delimiter}many\n"
    assert [roll.dice[0].face for roll in rolls(sheet)] == [1] * throws + [2] * 3


@pytest.mark.parametrize(
    "row", ["2,1,035", "2,about 35", "2,#REF!", "2,-4", "2,3.5", "2,35.000", "two,35", ",35"]
)
def test_a_table_of_counts_is_not_read_without_one_of_its_faces(row):
    with pytest.raises(Unreadable, match="counts cannot be read at line 3"):
        found(f"Face,Count\n1,30\n{row}\n3,31\n")


def test_a_column_that_may_name_the_roller_is_not_passed_over_silently():
    def notes(heading):
        return [item.text for item in found(f"{heading},d20\nAnn,12\n") if isinstance(item, Note)]

    assert notes("Spieler")[1:] == [
        "No column is known to name the roller. If one does, give --column Spieler=who."
    ]
    assert notes("Rolled by")[1:] == []


@pytest.mark.parametrize("text", ["12, 3, 20\n4, 4, 18\n", "1: 35\n2: 39\n", "1\t35\n2\t39\n"])
def test_rows_of_bare_numbers_are_told_what_they_lack(text):
    with pytest.raises(Unreadable, match="add a header"):
        found(text)
