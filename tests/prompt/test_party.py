"""Characters in typed lines, and a party from a spreadsheet."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.games import Game, fixed_table
from wealwoe import Dispatcher
from wealwoe.lines.line import Unclear
from wealwoe.lines.parser import parse
from wealwoe.table import seen_by
from wealwoe_adapters.cli.prompt.session import Session
from wealwoe_adapters.terminal.painter import Painter

ROLLS = {
    "Dex Save": {"kind": "save", "modifier": -1},
    "Rapier": {"kind": "attack", "modifier": 7, "damage": "1d8+4"},
}
WREN = {"do": "character", "by": "gm", "name": "Wren", "seat": "ann", "rolls": ROLLS}


@pytest.fixture
def game():
    game = Game(players=("ann", "ben"), player_circumstances=True)
    game.do("ann", "character", name="Wren", rolls=ROLLS)
    game.do("gm", "character", name="Big Ogre", hidden=True, rolls={"club": {"modifier": 6}})
    return game


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("ann roll rapier ac 15 fav", {"use": "Rapier", "dc": 15, "favorable": True}),
        ("ann roll use dex save +0 luck 0 no-evasion",
         {"use": "Dex Save", "modifier": 0, "luck": 0, "evasion": False}),
        ("wren roll rapier in the dark", {"as": "Wren", "label": "Rapier in the dark"}),
        ('ann roll rapier "lunge"', {"use": "Rapier", "label": "lunge"}),
        ("ben roll use rope", {"label": "use rope"}),
        ("ben roll damage control", {"label": "damage control"}),
        ("ben roll attack damage 1d6+2 dc 12", {"damage": "1d6+2", "dc": 12}),
        ("roll club as big ogre", {"use": "club", "as": "Big Ogre"}),
        ("call wren dex save", {"seat": "ann", "use": "Dex Save"}),
        ("ann dice 1d4 as wren", {"do": "dice", "as": "Wren"}),
        ("roll 1d20+4 dc 12 = 9", {"system": "d20", "modifier": 4, "dc": 12, "faces": [9]}),
        ("1d20 - 1 ac 12", {"do": "roll", "system": "d20", "modifier": -1}),
        ("roll 2d10 pass-fail", {"degrees": False}),
        ("ann character Wren: dex save -1, rapier 7 1d8+4 piercing, luck 2, drop Rapier",
         {"luck": 2, "rolls": {"dex save": ROLLS["Dex Save"], "rapier": ROLLS["Rapier"],
                               "Rapier": None}}),
        ("character Old Moss: for ben, fireball 8d6, feature Second Wind",
         {"name": "Old Moss", "seat": "ben", "features": ["Second Wind"],
          "rolls": {"fireball": {"formula": "8d6"}}}),
    ],
)  # fmt: skip
def test_a_line_is_read(game, line, fields):
    (message,) = parse(line, seen_by(game.table, "gm"))
    assert {key: message.get(key) for key in fields} == fields


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("ann roll rapir", "Did you mean `Rapier`"),
        ("roll 8d6 dc 15", "Plain dice have no DC"),
        ("ann character Wren: halflng", "no trait"),
        ("ann character Wren: drop axe", "no roll `axe`"),
    ],
)
def test_a_slip_is_named(game, line, why):
    with pytest.raises(Unclear, match=why):
        parse(line, game.table.state)


def test_a_call_uses_each_seats_own_roll_or_leaves_the_modifier_open(game):
    desk = Dispatcher(game.table)
    for seat, line in (("gm", "call all dex save dc 9"), ("ben", "throw +3 4 5"), ("ann", "4 5")):
        assert desk.answer_for(seat, {"say": line})["ok"]
    assert [result.total for result in game.table.state.results] == [12, 8]


def test_only_the_gms_lines_know_a_hidden_character(game):
    desk = Dispatcher(game.table)
    for message in ({"say": "party"}, {"ask": "party"}, {"ask": "completions", "line": "roll as "}):
        assert "Ogre" in str(desk.answer_for("gm", message))
        for seat in ("ann", None):
            assert "Ogre" not in str(desk.answer_for(seat, message))
    by_name, by_number = (desk.answer_for("gm", {"say": f"odds {x} dc 8"}) for x in ("club", "+6"))
    assert by_name["lines"] == by_number["lines"]
    assert not desk.answer_for("gm", {"say": "party save /anywhere"})["ok"]


@pytest.mark.parametrize(
    "text",
    [
        "name,seat,Dex Save,Rapier\nWren,ann,-1,+7 1d8+4",
        "\ufeffName\tPlayer\tLevel\tDex Save\tRapier\r\nWren\tANN\t5\t−1\t+7/1d8+4\r\n\t\t\t\t\r\n",
        'Our party;;;\n\nCharacter;Name;Dex Save;Rapier\nWren;ann;-1,0;"+7 to hit; 1d8+4"',
        "name, seat, Class, Dex Save, Rapier damage, Rapier\nWren, ann, Rogue, d20-1, 1d8+4, 7.0",
        "| Name | Player | Dex Save | Rapier |\n|---|---|---|---|\n| Wren | ann | -1 | 7, 1d8+4 |",
        "Name,Wren\nPlayer,ann\nDex Save,'-1\nRapier,7 1d8+4 piercing\n",
    ],
)
def test_a_party_is_read_as_people_keep_it(game, text):
    assert game.ask("party", by="gm", text=text)["commands"] == [WREN]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Wren,ann,5", "row of headings"),
        ("name,STR\nMoss,16", "Give its modifier, +3"),
        ("name,stealth\nMoss,3\nOwl,lots", "Owl's `stealth`"),
        ("name,stealth\nMoss,3\nmoss,4", "two rows"),
        ("name,axe\nMoss,+7, 1d8", "more cells"),
        ("name,axe,Axe\nMoss,1,2", "Two columns"),
        ("name,axe\nMoss,1\nWren,2", "played by ann"),
    ],
)
def test_a_party_that_cannot_be_taken_whole_is_refused(game, text, why):
    assert why in game.ask("party", by="ben", text=text)["error"]["message"]


NAMES = st.text("abé =+-@'\",;|#:", min_size=1, max_size=6).map(lambda name: f"{name.strip()}z")
SAVED = st.fixed_dictionaries(
    {},
    optional={
        "kind": st.sampled_from(["attack", "save"]),
        "modifier": st.integers(-20, 20).filter(bool),
        "damage": st.sampled_from(["1d8+4", "2d6 + 1d4 [fire]", "5", "4d6kh3"]),
        "bonus": st.sampled_from(["1d4", "-1d4"]),
        "advantage": st.just(1),
        "system": st.sampled_from(["d20", "2d10"]),
        "effects": st.just({"half": "is, in a word, hurt"}),
    },
) | st.just({"formula": "8d6"})


@settings(max_examples=60, deadline=None)
@given(NAMES, st.sampled_from(["dex save", "level", "luck", "=x", "a damage", "str"]), SAVED)
def test_a_saved_party_is_safe_in_a_spreadsheet_and_reads_back(name, roll, saved):
    old, new = Game(), Game()
    old.do("gm", "character", name=name, hidden=True, luck=1, features=["=1"], rolls={roll: saved})
    old.do("rogue", "character", name="Wren", halfling=True, rolls={"bow": {"modifier": -2}})
    text = old.ask("party", by="gm")["csv"]
    for cell in (cell for row in csv.reader(io.StringIO(text)) for cell in row):
        assert not cell.startswith(("=", "+", "@", "-")) or cell[1:].isdigit()
    for command in new.ask("party", by="gm", text=text)["commands"]:
        new.do(command.pop("by"), command.pop("do"), **command)
    shown = [game.ask("state", by="gm")["state"]["characters"] for game in (old, new)]
    assert shown[0] == shown[1]


def test_the_prompt_carries_a_party_to_the_next_table(game, tmp_path):
    path, other = tmp_path / "my party.csv", tmp_path / "notes.txt"
    other.write_text("do not lose")
    first = Session(game.table, {}, Painter(io.StringIO()), at_prompt=False)
    first.enter(f"party save {path}")
    with pytest.raises(Unclear, match="other than a party"):
        first.enter(f"party save {other}")
    for at_prompt in (False, True):
        second = Session(fixed_table(), {}, Painter(io.StringIO()), at_prompt=at_prompt)
        second.enter(f"party {path}")
        second.enter("wren roll rapier = 1 2")
        assert [sheet.name for sheet in second.table.state.cast] == ["Wren", ""]
        assert second.table.state.last.total == 10
        assert second.table.state.options.skip_when_winning == at_prompt
