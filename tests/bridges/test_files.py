"""Small invented files in the shapes of real ones, each with its exact result."""

from pathlib import Path

import pytest

from wealwoe_adapters.bridges import Note, Roll, Skipped, Unreadable, read_file
from wealwoe_adapters.fairness import examine_file

FILES = Path(__file__).parent / "files"


def read(name, sides=None):
    found = list(read_file(FILES / name, sides=sides))
    assert not [item for item in found if isinstance(item, Skipped)]
    return [item for item in found if isinstance(item, Roll)]


def faces(rolls):
    return [tuple(die.face for die in roll.dice) for roll in rolls]


def sizes(rolls):
    return [die.sides for roll in rolls for die in roll.dice]


def failed(rolls):
    return [roll.place for roll in rolls if roll.faults]


def test_foundry_drops_nothing_when_a_drop_would_take_every_die():
    rolls = read("foundry-drop-all.db")
    assert (faces(rolls), sizes(rolls)) == ([(4,), (6, 3), (5, 2), (6, 1)], [6] * 7)
    assert [die.face for roll in rolls for die in roll.dice if not die.kept] == [5]
    assert failed(rolls) == ["line 4"]
    assert not any(roll.unchecked for roll in rolls)


def test_a_die_that_a_game_system_added_leaves_the_roll_unchecked():
    rolls = read("foundry-system-rerolls.db")
    assert faces(rolls) == [(9, 5, 4, 1), (10, 8, 7, 2), (7, 3), (9, 8, 4)]
    assert (sizes(rolls), failed(rolls)) == ([10] * 13, ["line 4"])
    assert [bool(roll.unchecked) for roll in rolls] == [True, True, False, False]


def test_draws_from_a_table_are_no_evidence():
    report = examine_file(FILES / "foundry-table-draws.db")
    (group,) = report.groups
    assert (group.counts, group.suspect) == ((0, 0, 1, 0, 1, 1, 0, 1, 0, 0), False)
    assert report.notes["Faces that a rule set are left out."] == 18
    assert [count for note, count in report.notes.items() if "on the table" in note] == [3]


def test_a_column_for_each_die():
    rolls = read("column-per-die.csv", 6)
    columns = {"Red": [2, 6, 4, 3], "Blue": [5, 1, 4, 6], "Old_Bone": [3, 4, 1, 5]}
    assert {who: [r.dice[0].face for r in rolls if r.who == who] for who in columns} == columns
    assert sizes(rolls) == [6] * 12
    groups = examine_file(FILES / "column-per-die.csv", sides=6).groups
    assert {group.who: group.count for group in groups} == dict.fromkeys(columns, 4)


@pytest.mark.parametrize(
    ("name", "expected", "fails"),
    [
        ("faces-in-one-cell.csv", [(2, 5), (1, 6), (4, 3), (6, 6)], []),
        ("cell-and-roll-columns.csv", [(3, 1), (5, 2), (4, 6)], []),
        ("die1-die2-sum.csv", [(2, 6), (4, 4), (5, 1), (3, 2)], ["line 5"]),
        ("dotted-die-columns.csv", [(3, 6, 1, 4), (2, 2, 5, 6), (5, 1, 4, 3)], []),
        ("row-number-two-dice.csv", [(5, 6), (6, 3), (4, 4), (2, 6), (6, 1)], []),
        ("row-number-dice.csv", [(5,), (6,), (2,), (6,), (3,)], []),
        ("d1-d2.csv", [(3, 5), (1, 2), (6, 4), (2, 6)], []),
    ],
)
def test_sheets_of_d6(name, expected, fails):
    rolls = read(name, 6)
    assert (faces(rolls), set(sizes(rolls)), failed(rolls)) == (expected, {6}, fails)
    assert not any(roll.unchecked for roll in rolls)
    first = next(read_file(FILES / name, sides=6))
    assert isinstance(first, Note) and first.text.startswith("The sheet is read so")


def test_dice_without_totals():
    rolls = read("dice-without-totals.csv")
    assert (faces(rolls), sizes(rolls)) == (
        [(13,), (2, 6, 3), (7, 2), (5, 17)],
        [20, 6, 6, 6, 20, 4, 20, 20],
    )
    assert [(r.who, r.total, r.faults) for r in rolls] == [("ann", None, ()), ("ben", None, ())] * 2


def test_percentile_rows():
    rolls = read("percentile-rows.csv")
    assert faces(rolls) == [(7,), (10,), (4,), (10,), (9,), (1,), (2,), (5,)]
    assert (sizes(rolls), failed(rolls)) == ([10] * 6 + [6] * 2, [])
    assert [roll.total for roll in rolls[2:6]] == [40, 0, 90, 10]


@pytest.mark.parametrize("heading", ["observed", "times-rolled", "rolls", "total"])
def test_a_table_of_counts_whatever_the_count_is_called(heading):
    (group,) = examine_file(FILES / f"counts-{heading}.csv", sides=6).groups
    assert (group.counts, group.flags) == ((9, 12, 10, 11, 11, 57), ("runs high", "uneven"))


def test_a_discord_channel_as_csv():
    rolls = read("discord-chat.csv")
    assert (faces(rolls), sizes(rolls)) == ([(14,), (6, 11), (3, 5)], [20, 20, 20, 6, 6])
    assert [(r.who, r.total) for r in rolls] == [("ann", 17), ("ben", 12), ("ann", 8)]
    assert ([die.kept for die in rolls[1].dice], failed(rolls)) == ([False, True], [])
    assert rolls[0].when.ms == 1715626860000


def test_a_script_of_another_tool_is_not_called_broken():
    with pytest.raises(Unreadable, match="This kind of file is not read"):
        read("beyond-log.js")
