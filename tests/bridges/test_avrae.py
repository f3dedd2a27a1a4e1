import json
import random
import re

import d20
import pytest

from support.imports import dice_of, found, only, rolls, skipped
from wealwoe_adapters.bridges import Note, Unreadable

MODIFIERS = ["kh2", "kl1", "kh1", "pl1", "ph1", "k>2", "p<3", "p1", "k3", "rr1", "ro1", "ro<3"]
MODIFIERS += ["rol1", "e4", "e>3", "ra4", "rah1", "mi2", "ma3"]
SHAPES = ["{a}", "{a} + 3", "{a} - {b}", "{a} [fire] + {b} [cold] - 1", "({a} + 2) / 2", "-{a}"]
SHAPES += ["({a}) * 2 + {b}", "({a}, {b} + 1, 4)kh1", "({a}, {b})pl1 + 2", "{a} // 3", "{a} >= 9"]
SHAPES += ["{a} + 0.5", "({a})kh1 + 1", "{a} % 3 - -2", "({a},)", "0d6 + {a}"]


def printed_by_d20(count, modifiers, shapes):
    """Rolls of the real library. It throws with the module `random`, which is put back."""
    choose, before = random.Random(1), random.getstate()

    def term():
        steps = "".join(choose.choices(modifiers, k=choose.choice([0, 1, 1, 2, 2, 3])))
        return f"{choose.randint(1, 6)}d{choose.choice([4, 6, 10, 20])}{steps}"

    random.seed(2)
    made = []
    while len(made) < count:
        try:
            made.append(d20.roll(choose.choice(shapes).format(a=term(), b=term())))
        except d20.TooManyRolls:
            continue
    random.setstate(before)
    return made


def true_dice(node, kept=True):
    kept = kept and node.kept
    if isinstance(node, d20.Dice):
        for die in node.values:
            for face in die.values:
                yield face.values[0], node.size, kept and die.kept and face.kept
    else:
        for child in node.children:
            yield from true_dice(child, kept)


@pytest.mark.slow
def test_thousands_of_real_rolls_import_unchanged_with_no_false_alarm():
    made = printed_by_d20(5000, MODIFIERS, SHAPES)
    imported = rolls("\n".join(map(str, made)))
    assert len(imported) == len(made)
    for roll, real in zip(imported, made, strict=True):
        assert (dice_of(roll), roll.total) == (list(true_dice(real.expr)), real.total), str(real)
        assert roll.faults == (), str(real)


def test_every_changed_total_is_caught():
    made = printed_by_d20(500, MODIFIERS, SHAPES[:7])
    lines = [re.sub(r"`.*`", f"`{roll.total + 1}`", str(roll)) for roll in made]
    assert [len(roll.faults) for roll in rolls("\n".join(lines))] == [1] * 500


def test_text_copied_without_its_markup_keeps_the_same_dice():
    made = printed_by_d20(500, ["kh2", "kl1", "pl1", "k>2"], SHAPES[:4])
    made += printed_by_d20(200, [""], ["4d6ro<3kh3", "3d4rr1", "3d6e6kh2", "4d6mi3pl1"])
    imported = rolls("\n".join(re.sub(r"[~*`]", "", str(roll)) for roll in made))
    for roll, real in zip(imported, made, strict=True):
        assert [die[:2] for die in dice_of(roll)] == [die[:2] for die in true_dice(real.expr)]
        # Nothing says which of two equal dice was struck.
        assert sorted(dice_of(roll)) == sorted(true_dice(real.expr))
    assert not any(roll.faults for roll in imported)


def test_lost_strike_outs_are_mentioned_or_refused():
    assert "strike-outs" in only(Note, "2d20kh1 (4, 18) + 5 = 23").text
    assert "strike-outs are lost" in skipped("3d6ro1e6 (1, 6, 2, 3, 4) = 15")[0].reason


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("1d20 (21) + 1 = `22`", "A d20 has no face 21."),
        ("1d6 (0) = `0`", "A d6 has no face 0."),
        ("1d20 (11) + 1 = `13`", "The total is 13, but the roll comes to 12."),
        ("2d20kl1 (~~4~~, 18) = `18`", "2d20kl1 should keep 4, but kept 18."),
        ("2d20kh1 (4, 18) = `22`", "2d20kh1 should keep 18, but kept 4, 18."),
        ("4d6pl1 (1, ~~2~~, 3, 4) = `8`", "4d6pl1 should keep 2, 3, 4, but kept 1, 3, 4."),
        ("2d6 (3, 4, 5) = `12`", "2d6 throws 2 dice, but 3 came up."),
        ("2d6ro1kh1 (~~1~~, ~~5~~, 3) = `3`", "2d6ro1kh1 should keep 5, but kept 3."),
        ("(~~1d6 (5)~~, 1d6 (2))kh1 = `2`", "The total is 2, but the roll comes to 5."),
    ],
)
def test_a_failed_check_is_named(text, fault):
    assert rolls(text)[0].faults == (fault,)


def test_what_a_die_counts_for():
    (roll,) = rolls("1d20mi10 (**7 -> 10**) - 1d4 (3) + 1d% (0) + 2 = `9`")
    assert [(d.face, d.sides, d.counts_for) for d in roll.dice] == [
        (7, 20, 10),
        (3, 4, -3),
        (10, 10, 0),
    ]
    assert (roll.modifier, roll.formula, roll.faults) == (2, "1d20mi10 - 1d4 + 1d% + 2", ())
    assert rolls("(1d8 (5) + 2) / 2 = `3`")[0].modifier is None


def test_rolls_inside_sentences():
    text = "Orc2 hits for 1d6 (2) + 1 = `3`, and (at last) again: 1d6 (5) = `5`.\n- 1d4 (2) = `2`"
    assert [(r.total, r.faults) for r in rolls(text)] == [(3, ()), (5, ()), (2, ())]


def test_what_is_skipped_has_a_place_and_a_reason():
    text = "takes 2d6 damage\n**THP**: 4 = `4`\nit takes 2d6 (7) damage\n1d6 (2) and 1d4 (1) = `3`"
    assert [(s.place, s.reason.partition(":")[0]) for s in skipped(text)] == [
        ("line 2", "a sum without dice"),
        ("line 3", "dice with no total"),
        ("line 4", "words interrupt its arithmetic"),
    ]


def message(**fields):
    return json.dumps({"author_name": "Avrae", "author_bot": True, "embeds": []} | fields) + "\n"


def test_who_rolled_in_embeds():
    embed = {
        "title": "The Rogue casts Burning Hands!",
        "fields": [
            {"name": "Meta", "value": "**Damage**: 3d6 (2, 3, 4) [fire] = `9`"},
            {"name": "OR1", "value": "**DEX Save**: 1d20 (5) = `5`\n**Damage**: 1d4 (2) = `2`"},
        ],
    }
    text = message(embeds=[embed], created_at=1700000000.25)
    text += message(content="OR2 was added to combat with initiative 1d20 (8) + 1 = `9`.")
    assert [(r.who, r.label) for r in rolls(text)] == [
        ("The Rogue", "Damage"),
        ("OR1", "DEX Save"),
        ("The Rogue", "Damage"),
        ("OR2", "Initiative"),
    ]
    assert rolls(text)[0].when.ms == 1700000000250


def test_the_roll_command_in_an_exported_channel():
    content = "<@7>  :game_die:\n**Result**: 2d20kh1 (~~3~~, 15) + 2\n**Total**: 17"
    sent = {"id": "1045815133278064730", "content": content, "author": {"name": "Avrae"}}
    sent["mentions"] = [{"id": "7", "name": "fighter"}]
    (roll,) = rolls(json.dumps({"guild": {}, "messages": [sent]}, indent=2))
    assert (roll.who, roll.total, roll.when.text) == ("fighter", 17, "2022-11-25T21:35:58.079Z")


def test_ids_that_a_float_would_confuse_are_different_messages():
    text = "".join(message(message_id=2**60 + n, content="1d6 (2) = `2`") for n in (0, 1, 0))
    assert len(rolls(text)) == 2
    assert [(s.place, s.reason) for s in skipped(text)] == [
        ("line 3", "the same message and roll as line 1")
    ]


def test_who_rolled_in_pasted_text():
    text = """Avrae
APP
 — Today at 8:15 PM
@rogue  🎲
Result: 1d20 (15) + 2
Total: 17
Avrae — Today at 8:16 PM
Fighter attacks with a Net!
OR1
To Hit: 1d20 (12) + 5 = 17
STR Save: 1d20 (3) = 3
[2024-02-01 20:17] Avrae
ranger: 1d8 (4) = `4`
1d8 (5) = `5`
"""
    assert [r.who for r in rolls(text)] == ["rogue", "Fighter", "OR1", "ranger", "unknown"]


def test_a_damaged_line_is_skipped_and_a_cut_file_is_refused():
    line = message(content="1d6 (2) = `2`")
    assert skipped(line[:20] + "\n" + line)[0].place == "line 1"
    with pytest.raises(Unreadable, match="cut short: it ends in the middle of line 2"):
        found(line + line[:20])


def test_a_spelling_that_another_bot_reads_otherwise_is_unchecked():
    (roll,) = rolls("2d20k1 (~~4~~, 18) = `18`")
    assert (roll.faults, roll.unchecked) == (
        (),
        ("The roll is not checked: dice rollers disagree on 2d20k1.",),
    )
