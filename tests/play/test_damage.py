import pytest

from support.fights import attend, sound, story
from support.games import Game
from wealwoe import Damage
from wealwoe.notation.doubling import doubled, plus


def attack(game, faces, seat="rogue", **terms):
    terms = {"dc": 12, "damage": "1d8+4", **terms}
    game.do(seat, "roll", kind="attack", faces=faces, **terms)


def shares(game):
    return [share["amount"] for share in game.state["damage"][-1]["shares"]]


def test_damage_is_tied_to_its_attack_and_thrown_once():
    game = Game()
    attack(game, [6, 7], as_="Wren")
    assert game.table.legal("rogue") == (Damage(by="rogue", roll=1),)
    assert game.refused("ranger", "damage", roll=1) == "not-allowed"
    game.do("rogue", "damage", faces=[5])
    for roll in (1, 2):
        assert "Roll 2 is the damage of roll 1.\n" in story(game, roll)
        assert "Wren deals 9 damage." in story(game, roll)
    assert game.table.legal("rogue") == ()
    assert game.refused("rogue", "damage") == "not-allowed"
    game.do("gm", "undo", reason="wrong die")
    game.do("gm", "damage", for_="rogue", faces=[2])
    assert game.state["damage"][0]["total"] == 6
    assert [notice.code for notice in sound(game).notices] == ["undo", "acted-for"]


@pytest.mark.parametrize("dc", [7, None])
@pytest.mark.parametrize(
    ("rules", "faces", "formula"),
    [
        ("weal-woe", [8, 8], "2d8+4"),
        ("weal-woe", [8, 9], "1d8+4"),
        ("2d10-simple", [6, 6], "2d8+4"),
        ("d20", [20], "2d8+4"),
        ("d20", [19], "1d8+4"),
        ("actlite", [6, 6], "1d8+4+1"),
        ("actlite", [6, 5], "1d8+4"),
    ],
)
def test_a_critical_hit(rules, faces, formula, dc):
    game = Game(rules)
    attack(game, faces, dc=dc)
    game.do("rogue", "damage")
    assert game.state["last"]["formula"] == formula
    sound(game)


@pytest.mark.parametrize(
    ("text", "twice"),
    [
        ("d8 + 2D6[fire] - 1 slashing", "2d8 + 4D6[fire] - 1 slashing"),
        ("2d6ro<=2+3", "4d6ro<=2+3"),
        ("2d6kh1+3", "(2d6kh1+2d6kh1)+3"),
        ("(1d4)d6+1d8", "((1d4)d6+(1d4)d6)+2d8"),
        ("1d(1d4)", "(1d(1d4)+1d(1d4))"),
        ("5", "5"),
    ],
)
def test_doubling_a_formula(text, twice):
    assert doubled(text, None) == twice


def test_crit_damage_goes_before_a_comment():
    assert plus("1d6 [fire] of doom", 1, None) == "1d6 [fire]+1 of doom"


def test_a_miss_does_none_and_an_earlier_hit_is_not_taken_for_it():
    game = Game()
    attack(game, [6, 7])
    attack(game, [2, 3])
    assert "Roll 2 missed" in game.send("rogue", "damage")["error"]["message"]
    game.do("rogue", "damage", roll=1)


def test_a_formula_and_the_gms_ruling():
    game = Game("d20")
    attack(game, [15], damage=None)
    assert game.refused("rogue", "damage") == "bad-command"
    assert game.refused("rogue", "damage", formula="1d6", critical=True) == "not-allowed"
    assert game.refused("rogue", "damage", formula="1d6", hidden=True) == "not-allowed"
    game.do("gm", "damage", for_="rogue", formula="1d6", critical=True, faces=[2, 3])
    assert "which the GM rules a critical hit" in story(game, 1)


def test_damage_does_not_betray_a_hidden_ac():
    seen = []
    for ac in (5, 25):
        game = Game("2d10")
        game.do("gm", "call", seat="rogue", kind="attack", hidden_dc=ac, damage="1d8")
        game.do("rogue", "throw", faces=[6, 7])
        seen.append((game.table.legal("rogue"), game.do("rogue", "damage", faces=[5])["events"]))
        game.do("gm", "reveal")
        assert [n.code for n in sound(game).notices] == ["after-damage"] * (ac == 25)
    assert seen[0] == seen[1]


def test_the_audit_notes_an_attack_amended_after_its_damage():
    game = Game()
    attack(game, [6, 7])
    game.do("rogue", "damage")
    game.do("gm", "amend", roll=1, dc=18, reason="shield")
    notices = {notice.code: notice for notice in sound(game).notices}
    assert notices["after-damage"].rolls == (1, 2)


@pytest.mark.parametrize("witness", [None, "rogue"])
def test_hidden_damage_has_no_total_until_it_is_revealed(witness):
    game = Game("d20")
    attack(game, [15], seat="gm")
    game.do("gm", "damage", hidden=True, witness=witness)
    attend(game, "rogue")
    assert game.state["damage"][0]["total"] is None
    game.do("gm", "reveal")
    assert game.state["damage"][0]["total"] == game.state["last"]["total"] >= 5
    sound(game)


def test_cancelled_damage_can_be_thrown_again():
    game = Game("d20")
    attack(game, [15])
    game.do("rogue", "damage", witness="rogue")
    assert game.refused("rogue", "damage", roll=1) == "not-allowed"
    game.do("gm", "cancel", reason="no nonce")
    game.do("rogue", "damage")
    sound(game)


def test_a_volley_gives_each_hit_its_damage_in_turn():
    game = Game("d20")
    attack(game, [15, 3, 20], seat="gm", count=3)
    game.do("gm", "damage", faces=[1])
    game.do("gm", "damage", faces=[1, 2])
    assert game.refused("gm", "damage") == "not-allowed"
    members = game.state["groups"][0]["members"]
    assert [member["share"] for member in members] == ["deals 5", None, "deals 7"]


# A critical failure, a failure, a success and a critical success against DC 12.
SAVES = [2, 2, 3, 4, 6, 7, 8, 8]


@pytest.mark.parametrize(
    ("critical_saves", "evasion", "expected"),
    [
        (False, False, [7, 7, 3, 3]),
        (False, True, [3, 3, 0, 0]),
        (True, False, [14, 7, 3, 0]),
        (True, True, [7, 3, 0, 0]),
    ],
)
def test_shares(critical_saves, evasion, expected):
    game = Game("2d10", critical_saves=critical_saves)
    game.do("gm", "roll", count=4, kind="save", dc=12, evasion=evasion, faces=SAVES)
    game.do("rogue", "damage", formula="2d6", faces=[3, 4])
    assert shares(game) == expected
    sound(game)


def test_shares_wait_for_every_save_and_follow_reveals_and_amendments():
    game = Game("d20")
    game.do("gm", "call", seats=["rogue", "ranger"], kind="save", hidden_dc=12, damage="2d6")
    game.do("rogue", "throw", faces=[15])
    assert game.refused("gm", "damage") == "wrong-phase"
    game.do("ranger", "throw", faces=[11])
    assert game.refused("rogue", "damage", roll=1) == "not-allowed"
    game.do("gm", "damage", faces=[4, 5])
    assert shares(game) == [None, None]
    game.do("gm", "reveal")
    assert shares(game) == [4, 9]
    game.do("gm", "amend", roll=2, modifier=1, reason="bless")
    assert shares(game) == [4, 4]
    assert sorted(notice.code for notice in sound(game).notices) == ["after-damage", "amend"]


def test_a_single_save_and_damage_below_zero():
    game = Game("d20")
    game.do("rogue", "roll", kind="save", dc=12, faces=[3])
    game.do("gm", "damage", formula="1d4-3", faces=[1])
    assert shares(game) == [0]


def test_what_is_no_attack():
    game = Game()
    assert game.refused("rogue", "damage", formula="1d6") == "no-such-roll"
    game.do("rogue", "dice", formula="1d6")
    assert game.refused("rogue", "damage", roll=1, formula="1d6") == "not-allowed"
    assert game.refused("rogue", "damage", roll=9, formula="1d6") == "no-such-roll"


def test_a_verdict_settles_damage_while_the_dc_stays_hidden():
    game = Game("d20", auto_verdicts=True)
    game.do("gm", "roll", count=2, kind="save", hidden_dc=12, faces=[15, 3])
    game.do("rogue", "damage", formula="2d6", faces=[3, 4])
    assert shares(game) == [3, 7]
    game.do("gm", "call", seat="rogue", kind="attack", hidden_dc=25, damage="1d8")
    game.do("rogue", "throw", faces=[5])
    assert game.refused("rogue", "damage") == "not-allowed"
    sound(game)


def test_a_foes_damage_goes_to_the_new_gm():
    game = Game()
    attack(game, [6, 7], seat="gm", as_="Ogre")
    game.do("gm", "hand-over", to="rogue")
    assert game.table.legal("gm") == () and game.refused("gm", "damage", roll=1) == "not-allowed"
    game.do("rogue", "damage", faces=[5])
    assert "Ogre deals 9 damage." in story(game, 1)
