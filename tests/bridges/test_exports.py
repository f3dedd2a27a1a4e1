import csv
import io
import json
import random
import re
from collections import Counter

import pytest
from markdown_it import MarkdownIt

from support.games import Game
from support.imports import dice_of, found, rolls
from support.systems import game_with
from wealwoe import ImportRoll, Refused
from wealwoe_adapters.bridges import Roll, Skipped, Unreadable, exports, games
from wealwoe_adapters.bridges.markup import guard_cell, unguard_cell
from wealwoe_adapters.bridges.saving import as_imported
from wealwoe_adapters.fairness import examine

FORMATS = [exports.as_markdown, exports.as_csv, exports.as_foundry]
HOSTILE = [
    "@everyone",
    "<@123> <#1> <t:1>",
    "**a** _b_ ~~c~~ ||d|| `e`",
    "[x](https://example.org) www.example.org",
    "# big",
    "1. one",
    "=1+1",
    "+1",
    "-2;=3",
    "'=x",
    "@SUM(A1)",
    "1d20 (20) = `20`",
    "a, face, who, total",
    'say "hi": now\\',
    "<img src=x onerror=y> [[/r 1d6]] &amp;",
    "Рыцарь 🎲",
]


def exported(game, form):
    return "".join(form(game.table.records))


def told(game, form):
    return [(r.who, dice_of(r), r.total) for r in rolls(exported(game, form))]


def settled(game):
    return [(p.roll.who, dice_of(p.roll), p.roll.total) for p in games.rolls(game.table.records)]


def climb(game):
    game.do("gm", "call", seat="rogue", dc=13, modifier=3, label="climb", unfavorable=True)
    game.do("rogue", "throw", faces=[6, 5])
    game.do("gm", "add", faces=[2])
    game.do("gm", "discard", face=6)


@pytest.mark.parametrize("form", FORMATS)
def test_each_system_comes_back_with_its_faces_kept_dice_and_total(form):
    game = Game()
    climb(game)
    game.do("gm", "dice", formula="3d6kh2 - 1d4 - 1", faces=[1, 5, 4, 3])
    game.do("gm", "dice", formula="-1d4", faces=[3])
    game.do("gm", "roll", system="d20", as_="orc", advantage=1, modifier=-1, faces=[4, 17])
    game.do("rogue", "roll", system="dice-chain", td=8, faces=[3, 3])
    game.do("rogue", "roll", system="dice-chain", td=4, modifier=-6, faces=[0, 2])
    game.do("rogue", "roll", system="actlite", dc=7, disadvantage=1, faces=[6, 2, 3])
    assert told(game, form) == [
        ("rogue", [(6, 10, False), (5, 10, True), (2, 10, True)], 10),
        ("gm", [(1, 6, False), (5, 6, True), (4, 6, True), (3, 4, True)], 5),
        ("gm", [(3, 4, True)], -3),
        ("orc", [(4, 20, False), (17, 20, True)], 16),
        ("rogue", [(3, 6, True), (3, 8, False)], 3),
        ("rogue", [(0, 0, True), (2, 4, False)], 0),
        ("rogue", [(6, 6, False), (2, 6, True), (3, 6, True)], 5),
    ]
    assert not any(roll.faults or roll.unchecked for roll in rolls(exported(game, form)))


@pytest.mark.parametrize("form", FORMATS)
def test_a_game_is_exported_as_it_finally_stands(form):
    game = Game("d20")
    game.do("rogue", "roll", dc=10, faces=[9])
    game.do("gm", "amend", roll=1, modifier=2, reason="blessed")
    game.do("gm", "amend", roll=1, modifier=7, reason="a slip")
    game.do("gm", "undo", reason="a slip")
    game.do("fighter", "roll", faces=[1])
    game.do("gm", "undo", reason="not their turn")
    game.do("gm", "call", seat="ranger")
    assert told(game, form) == [("rogue", [(9, 20, True)], 11)]


@pytest.mark.parametrize("form", FORMATS)
def test_a_hidden_roll_is_exported_only_once_revealed(form):
    game = Game("d20")
    game.do("rogue", "roll", faces=[9])
    game.do("gm", "roll", hidden=True, faces=[17])
    for _ in range(300):
        game.do("gm", "dice", formula="1d4", faces=[1])
    assert [roll for roll in told(game, form) if roll[2] == 17] == []
    game.do("gm", "reveal")
    assert told(game, form)[-1] == ("gm", [(17, 20, True)], 17)


@pytest.mark.parametrize("form", FORMATS)
def test_a_double_ten_is_marked_as_not_thrown(form):
    game = Game()
    game.do("gm", "adjust", weal=0, reason="set up")
    game.do("gm", "roll", faces=[3, 4], modifier=1)
    game.do("gm", "spend", option="double-ten")
    (roll,) = rolls(exported(game, form))
    assert [(d.face, d.kept, d.thrown) for d in roll.dice] == [
        *[(3, False, True), (4, False, True)],
        *[(10, True, False)] * 2,
    ]
    assert (roll.total, roll.faults) == (21, ())


@pytest.mark.parametrize("rules", ["weal-woe", "2d10"])
def test_a_long_random_game_comes_back_as_the_engine_settled_it(rules):
    game, choose = Game(rules), random.Random(3)
    edge = "favorable" if rules == "weal-woe" else "halfling"
    final = {}
    for _ in range(900):
        state = game.table.state
        moves = [move for seat in state.seats for move in game.table.legal(seat.name)]
        if choose.random() < 0.1:
            game.send("gm", "undo", reason="why not")
        elif state.last and choose.random() < 0.1:
            number = choose.choice(state.results).roll
            game.send("gm", "amend", roll=number, modifier=choose.randint(-3, 3), reason="oops")
        elif moves:
            try:
                game.table.send(choose.choice(moves))
            except Refused:
                continue
        else:
            game.do("gm", "call", seat="rogue", dc=12, helpers=["fighter"], **{edge: True})
        after = game.table.state
        oldest = min((r.roll for r in after.results), default=0)
        final = {number: r for number, r in final.items() if number < oldest}
        final |= {r.roll: r for r in after.results}
    expected = [(list(r.kept), r.total) for _, r in sorted(final.items())]
    assert len(expected) > 50
    for form in FORMATS:
        back = rolls(exported(game, form))
        assert [(sorted(d.face for d in r.dice if d.kept), r.total) for r in back] == expected
        assert told(game, form) == settled(game)


@pytest.mark.parametrize("form", FORMATS)
def test_imported_rolls_are_exported_again(form):
    game = Game()
    original = rolls("a: 1d20mi10 (7 -> 10) - 1d4 (3) = `7`\nb: (1d8 (5)) / 2 = `2`\n1d6 (2) = `9`")
    for roll in original:
        game.table.send(ImportRoll(by="gm", imported=as_imported(roll)))
    back = rolls(exported(game, form))
    assert [(r.who, r.dice, r.total, r.faults) for r in back] == [
        (r.who, r.dice, r.total, r.faults) for r in original
    ]


def test_a_roll_with_no_total_or_size_survives_where_it_can():
    game, left_out = Game(), []
    (roll,) = rolls("Who,Natural,Total\nrogue,20,Nat20\n")
    game.table.send(ImportRoll(by="gm", imported=as_imported(roll)))
    for form in exports.as_markdown, exports.as_csv:
        assert told(game, form) == [("rogue", [(20, None, True)], None)]
    assert "".join(exports.as_foundry(game.table.records, left_out.append)) == "[]\n"
    assert len(left_out) == 1


@pytest.fixture
def hostile():
    game = Game("d20", players=HOSTILE)
    for text in HOSTILE:
        game.do(text, "roll", label=text, faces=[7])
        game.do(text, "note", text=f"{text}\n{text}")
    return game


@pytest.mark.parametrize("form", FORMATS)
def test_any_name_comes_back_as_it_was_and_forges_no_roll(hostile, form):
    items = found(exported(hostile, form))
    assert not any(isinstance(item, Skipped) for item in items)
    assert [(r.who, r.label, r.total) for r in items if isinstance(r, Roll)] == [
        (text, text, 7) for text in HOSTILE
    ]


def test_a_name_in_markdown_formats_nothing_and_mentions_nobody(hostile):
    text = exported(hostile, exports.as_markdown)
    lines = [t for t in MarkdownIt().enable("strikethrough").parse(text) if t.type == "inline"]
    shapes = {tuple(c.type for c in line.children if c.type != "text") for line in lines}
    assert shapes == {(), ("strong_open", "strong_close", "em_open", "em_close", "code_inline")}
    assert len(lines) == text.count("\n") - 1
    assert not re.search(r"@\w|(?<!\\)[<|]|https:|www\.", text)


def test_no_cell_can_become_a_formula(hostile):
    hostile.do("gm", "dice", formula="-1d4", faces=[3])
    text = exported(hostile, exports.as_csv)
    for delimiter in ",;":
        for row in csv.reader(io.StringIO(text), delimiter=delimiter):
            for cell in row:
                assert re.fullmatch(r"-\d+", cell) or not cell.strip().startswith(tuple("=+-@"))


@pytest.mark.parametrize("text", [*HOSTILE, "''=x", " =x", "a;'-b", "plain"])
def test_a_guarded_cell_reads_back(text):
    assert unguard_cell(guard_cell(text)) == text


def test_foundry_gets_messages_whose_rolls_are_json_strings(hostile):
    game = Game()
    climb(game)
    (message,) = json.loads(exported(game, exports.as_foundry))
    roll = json.loads(message["rolls"][0])
    assert (message["speaker"], message["flavor"]) == (
        {"alias": "rogue"},
        "climb · failure against DC 13",
    )
    assert (roll["formula"], roll["total"], roll["evaluated"]) == ("3d10 + 3", 10, True)
    assert [term["class"] for term in roll["terms"]] == ["Die", "OperatorTerm", "NumericTerm"]
    assert roll["terms"][0]["results"][0] == {"result": 6, "active": False, "discarded": True}
    flavors = [message["flavor"] for message in json.loads(exported(hostile, exports.as_foundry))]
    assert not re.search(r"<|\[\[|@\w", " ".join(flavors))


def test_a_foundry_export_that_was_cut_between_messages_is_refused(hostile):
    with pytest.raises(Unreadable, match="never closed"):
        found(exported(hostile, exports.as_foundry).removesuffix("]\n"))


def test_the_recap_tells_what_stands():
    game = Game()
    climb(game)
    game.do("gm", "timer", name="torch", turns=3)
    game.do("gm", "note", text="The rope frays")
    game.do("gm", "undo", reason="no light")
    text = exported(game, exports.as_markdown)
    assert (
        "- 🎲 **rogue**, *climb*: 3d10 (~~6~~, 5, 2) + 3 = `10` · failure against DC 13\n" in text
    )
    assert "The rope frays" in text
    assert "no light" in text
    assert "torch" not in text


NOTATION = [
    ("2d6!", [6, 2, 3], [(6, 6, True), (2, 6, True), (3, 6, True)], 11),
    ("2d6ro<=2", [1, 5, 2], [(1, 6, False), (5, 6, True), (2, 6, True)], 7),
    ("1d4!p", [4, 1], [(4, 4, True), (1, 4, True)], 4),
    ("1d4!!", [4, 3], [(4, 4, True), (3, 4, True)], 7),
    ("3dF", [1, 2, 3], [(1, 3, True), (2, 3, True), (3, 3, True)], 0),
    ("2 - 2dF", [1, 3], [(1, 3, True), (3, 3, True)], 2),
    ("3d6>=5f1", [1, 5, 3], [(1, 6, True), (5, 6, True), (3, 6, True)], 0),
    ("1d20min10", [4], [(4, 20, True)], 10),
    ("(1d8+4)*2", [3], [(3, 8, True)], 14),
    ("{1d8,1d6}kh1", [3, 5], [(3, 8, False), (5, 6, True)], 5),
]


@pytest.mark.parametrize("form", FORMATS)
def test_the_whole_notation_and_a_bonus_come_back_and_pass_their_checks(form):
    game = Game("d20")
    for formula, faces, _, _ in NOTATION:
        game.do("gm", "dice", formula=formula, faces=faces)
    game.do("gm", "roll", modifier=3, bonus="-1d4", faces=[12, 2])
    bane = [(12, 20, True), (2, 4, True)], 13
    back = rolls(exported(game, form))
    assert [(dice_of(r), r.total) for r in back] == [*(case[2:] for case in NOTATION), bane]
    assert not any(roll.faults or roll.unchecked for roll in back)


@pytest.mark.parametrize("hidden", [False, True])
def test_fairness_counts_every_face_of_a_formula_or_a_bonus_once(hidden):
    game = Game("d20")
    for _ in range(10):
        game.do("gm", "dice", formula="3d4!ro1 + 2dF", hidden=hidden)
        game.do("gm", "roll", bonus="1d6!", hidden=hidden)
    for number in range(1, 21) if hidden else ():
        game.do("gm", "reveal", roll=number)
    shown = Counter(die[:2] for _, dice, _ in settled(game) for die in dice)
    groups = examine(game.table.records).groups
    counted = {(f, g.sides): n for g in groups for f, n in enumerate(g.counts, 1) if n}
    assert counted == shown
    assert shown.total() > 70  # some exploded


@pytest.mark.parametrize("form", FORMATS)
def test_an_outside_system_is_exported_from_its_log_alone(form):
    game = game_with()
    game.do("ann", "roll", system="d6-pool", values={"pool": 3}, faces=[6, 2, 6])
    assert told(game, form) == [("ann", [(6, 6, True), (2, 6, False), (6, 6, True)], 6)]
    assert "critical success" in exported(game, form)
    assert [group.counts for group in examine(game.table.records).groups] == [(0, 1, 0, 0, 0, 2)]
