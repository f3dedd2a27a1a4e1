import json
from urllib.parse import quote

import pytest

from support.imports import dice_of, found, only, rolls, skipped
from wealwoe_adapters.bridges import Note, Roll, Unreadable

OUT = {"active": False, "discarded": True}


def die(faces, *results, modifiers=(), number=None, kind="Die"):
    results = [r if isinstance(r, dict) else {"result": r, "active": True} for r in results]
    return {
        "class": kind,
        "number": number or len(results),
        "faces": faces,
        "modifiers": list(modifiers),
        "results": results,
    }


def roll(total, *terms, **more):
    def term(t):
        if isinstance(t, dict):
            return t
        if isinstance(t, str):
            return {"class": "OperatorTerm", "operator": t}
        return {"class": "NumericTerm", "number": t}

    return {"class": "D20Roll", "formula": "f", "total": total, "terms": [*map(term, terms)]} | more


def message(*made, **more):
    fields = {"speaker": {"alias": "rogue"}, "timestamp": 1700000000000, "author": "abc"}
    return json.dumps(fields | {"rolls": [json.dumps(r) for r in made]} | more) + "\n"


ADVANTAGE = roll(19, die(10, 7, {"result": 2} | OUT, 9, modifiers=["kh2"]), "+", 3)


@pytest.mark.parametrize(
    "text",
    [
        message(ADVANTAGE),
        message(roll=json.dumps(ADVANTAGE)),
        message(rolls=[ADVANTAGE]),
        f"[{message(ADVANTAGE)}]",
        f"[\n{message(ADVANTAGE)},\n{message()}]",
        json.dumps(json.loads(message(ADVANTAGE)), indent=2),
        message(content=f'<a class="inline-result" data-roll="{quote(json.dumps(ADVANTAGE))}">'),
    ],
    ids=["new", "v9", "objects", "list", "list-of-lines", "indented", "inline"],
)
def test_each_shape_of_message(text):
    got = only(Roll, text)
    assert dice_of(got) == [(7, 10, True), (2, 10, False), (9, 10, True)]
    assert (got.who, got.when.ms, got.total, got.modifier) == ("rogue", 1700000000000, 19, 3)
    assert got.faults == got.unchecked == ()


POOL = {
    "class": "PoolTerm",
    "modifiers": ["kh"],
    "rolls": [roll(3, die(8, 3)), roll(5, die(6, 5))],
    "results": [{"result": 3} | OUT, {"result": 5, "active": True}],
}


@pytest.mark.parametrize(
    ("made", "dice"),
    [
        (roll(5, POOL), [(3, 8, False), (5, 6, True)]),
        (roll(12, {"roll": roll(6, die(6, 4), "+", 2)}, "*", 2), [(4, 6, True)]),
        (roll(2, {"fn": "floor", "rolls": [roll(2.5, die(6, 5), "/", 2)]}), [(5, 6, True)]),
        (roll(8, 4, "*", 2, dice=[die(6, 4)]), [(4, 6, True)]),
        (roll(4, {"roll": roll(4, die(6, 4))}, dice=[die(6, 4)]), [(4, 6, True)]),
        (
            roll(9, die(20, 9, {"result": 15, "active": True, "discarded": True})),
            [(9, 20, True), (15, 20, False)],
        ),
        (
            roll(4, die(6, {"result": 1, "active": False}, 4, modifiers=["r1"], number=1)),
            [(1, 6, False), (4, 6, True)],
        ),
        (roll(8, die(6, 6, 2, modifiers=["x"], number=1)), [(6, 6, True), (2, 6, True)]),
        (roll(10, die(20, {"result": 4, "count": 10}, modifiers=["min10"])), [(4, 20, True)]),
        (roll(1, die(6, {"result": 5, "count": 1}, modifiers=["cs>4"])), [(5, 6, True)]),
        (roll(-1, die(3, -1, 0, kind="FateDie")), [(1, 3, True), (2, 3, True)]),
        (roll(0, die(2, 0, kind="Coin")), [(1, 2, True)]),
        (roll(7.14, die(20, 5), "+", 2.14), [(5, 20, True)]),
        (roll(5, die(6, 5, number=roll(1, die(4, 1)))), [(1, 4, True), (5, 6, True)]),
        (roll(4, terms=[die(6, 5), "-", 1]), [(5, 6, True)]),
    ],
)
def test_terms(made, dice):
    got = only(Roll, message(made))
    assert (dice_of(got), got.total, got.faults) == (dice, made["total"], ())


@pytest.mark.parametrize(
    ("made", "fault"),
    [
        (ADVANTAGE | {"total": 20}, "The total is 20, but the roll comes to 19."),
        (roll(7, die(6, 7)), "A d6 has no face 7."),
        (
            roll(18, die(20, 18, {"result": 3} | OUT, modifiers=["kl"])),
            "2d20kl should keep 3, but kept 18.",
        ),
        (roll(5, POOL | {"modifiers": ["kl"]}), "The total is 5, but the roll comes to 3."),
    ],
)
def test_a_failed_check_is_named(made, fault):
    assert only(Roll, message(made)).faults == (fault,)


def test_a_modifier_of_a_game_system_is_unchecked_not_a_fault():
    got = only(Roll, message(roll(99, die(20, 4, 9, modifiers=["adv"], number=1))))
    assert (got.faults, got.modifier) == ((), None)
    assert "cannot follow 1d20adv" in got.unchecked[0]


def test_what_is_skipped():
    text = message(roll(3, 3)) + message(rolls=["{"]) + message(roll(None, die(6, 2)))
    text += message(ADVANTAGE, _id="a") + message(ADVANTAGE, _id="a", flags={"edited": True})
    assert [(s.place, s.reason) for s in skipped(text)] == [
        ("line 1", "a sum without dice"),
        ("line 2", "its roll is not valid JSON"),
        ("line 3", "a roll with no total"),
        ("line 5", "the same message and roll as line 4"),
    ]


def test_whispers_are_pointed_out_and_markup_is_taken_off():
    text = message(ADVANTAGE, whisper=["gm"], flavor="<b>Climb</b> &amp; jump", speaker={})
    assert "Whispered" in only(Note, text).text
    assert [(r.who, r.label) for r in rolls(text)] == [("abc", "Climb & jump")]


def test_the_text_export_is_refused_with_its_cause():
    text = "[3/4/2025, 8:15:02 PM] rogue\n1d20 + 3 = 14\n" + "-" * 27 + "\n"
    with pytest.raises(Unreadable, match="text export, which has lost the dice"):
        found(text * 2)


def test_a_cut_list_is_refused():
    whole = json.dumps([json.loads(message(ADVANTAGE))] * 2, indent=1)
    for end in range(3, len(whole), 7):
        with pytest.raises(Unreadable, match="cut short"):
            found(whole[:end])


@pytest.mark.parametrize(
    ("made", "more"),
    [
        (roll(2, die(10, 7, 9)) | {"class": "PoolRoll"}, {}),
        (roll(2, die(10, 7, 9, kind="HungerDie")), {}),
        (roll(0, die(10, 0, kind="ZeroDie")), {}),
        (roll(9, die(6, {"result": 6, "exploded": True}, 3, number=1)), {}),
        (roll(1, die(6, {"result": 5, "success": True})), {}),
        (roll(9, die(20, {"result": 4, "reliable": 9})), {}),
        (roll(2, die(6, 5, 3, modifiers=["ms>6"])), {}),
        (roll(14, die(6, 6, 6, modifiers=["x1=6"], number=1), "+", 1), {}),
        (roll(-5, die(6, 5, number=-1)), {}),
        (roll(5, POOL | {"modifiers": []}), {}),
        (roll(2, die(10, 7, 9)), {"content": '<div class="card"><h4>2 Successes</h4></div>'}),
        (roll(16, die(10, 7, 9, number=1)), {"content": "<form>Pushed</form>"}),
    ],
)
def test_a_roll_that_a_game_system_touched_never_fails(made, more):
    got = only(Roll, message(made, **more))
    assert (got.faults, got.modifier, len(got.unchecked)) == ((), None, 1)


def test_a_game_systems_roll_that_adds_up_is_checked():
    got = only(Roll, message(roll(17, die(10, 7, 9), "+", 1) | {"class": "PoolRoll"}))
    assert (got.unchecked, got.modifier) == ((), 1)


@pytest.mark.parametrize(
    "text",
    [
        message(roll(6, die(6, 6), options={"maximize": True})),
        message(roll(6, die(6, 6)), content='<div class="table-draw">'),
        message(roll(6, die(6, 6)), flags={"better-rolltables": {}}),
    ],
)
def test_dice_that_a_rule_or_a_table_chose_are_not_thrown(text):
    assert [die.thrown for die in only(Roll, text).dice] == [False]


def test_a_die_larger_than_ours_is_still_checked():
    assert only(Roll, message(roll(9000, die(10_000, 8999)))).faults
