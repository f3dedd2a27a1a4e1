import pytest

from support.games import Game


@pytest.mark.parametrize(
    ("formula", "faces", "total"),
    [
        ("2d6+3", [1, 6], 10),
        (" 2 D 6 [fire] − 1d4 [resisted] ", [5, 6, 4], 7),
        ("-d4 + 10", [3], 7),
        ("4d6kh3", [1, 5, 3, 6], 14),
        ("4d6 KL 1", [2, 5, 3, 6], 2),
        ("4d6dl1", [1, 5, 3, 6], 14),
        ("4d6pl1", [1, 5, 3, 6], 14),
        ("4d6dh2", [1, 5, 3, 6], 4),
        ("4d6ph", [1, 5, 3, 6], 9),
        ("3d20dh1dl1", [20, 1, 9], 9),
        ("2d6kh5", [2, 3], 5),
        ("2d6dl5", [2, 3], 0),
        ("2d6kh1 - 2d4kl1", [2, 5, 4, 1], 4),
        ("4d6dl1dl1", [1, 5, 3, 6], 11),
        ("4d6dl1kh2", [1, 5, 3, 6], 11),
        ("4d6dl1kl1", [1, 5, 3, 6], 3),
        ("4d6dl1kh5", [1, 5, 3, 6], 14),
        ("4d6dl1dh5", [1, 5, 3, 6], 0),
        ("d4 + 2d6kl1 + 2d8kh1", [1, 6, 5, 2, 8], 14),
        ("1000000", [], 1_000_000),
        ("0d6", [], 0),
        ("d0 + 2", [0], 2),
        ("d%", [100], 100),
        ("7", [], 7),
    ],
)
def test_formulas(formula, faces, total):
    game = Game()
    game.do("rogue", "dice", formula=formula, faces=faces)
    assert game.state["last"]["total"] == total


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("2d6?", "'?' (character 4)"),
        ("2d6 3", "'3' (character 5): + or - should come next."),
        ("2d6 +", "read at its end: dice such as 2d6, or a whole number, should come next."),
        ("2d6 [fire", "'[fire'"),
        ("2d6*", "at its end"),
        ("2d", "'d'"),
        (" ", "at its end"),
        ("٣d6", "character 1"),
        ("5000000d10", "1,000 dice"),
        ("600d6 + 401d6", "1,000 dice"),
        ("d1001", "1,000 sides"),
        ("1000001", "1,000,000"),
        ("9" * 1999, "1,000,000"),
    ],
)
def test_what_cannot_be_read_is_shown(formula, shown):
    error = Game().send("rogue", "dice", formula=formula)["error"]
    assert error["code"] == "bad-command"
    assert shown in error["message"]


def test_the_largest_throw_works_and_doubles_touch_nothing():
    game = Game()
    game.do("rogue", "dice", formula="1000d1000")
    assert game.state["last"]["total"] == sum(game.state["last"]["dice"]) > 1000
    game.do("rogue", "dice", formula="2d10", faces=[9, 9])
    assert (game.pools, game.state["inspiration"]) == ((5, 5), [])
    assert game.refused("gm", "amend", roll=2, modifier=1, reason="more") == "not-allowed"


def test_a_percentile_die_has_a_hundred_sides():
    assert Game().do("rogue", "dice", formula="d%")["events"][1]["sides"] == [100]
