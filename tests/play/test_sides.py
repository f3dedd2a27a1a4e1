import pytest

from support.games import Game


@pytest.mark.parametrize(
    ("command", "sides"),
    [
        ({"do": "roll", "system": "dice-chain", "td": 8, "modifier": -1}, [5, 8]),
        ({"do": "roll", "hidden_dc": 12, "witness": "rogue"}, [10, 10]),
        ({"do": "dice", "formula": "1d4 + 2d6", "faces": [9]}, [4, 6, 6]),
        ({"do": "tick", "resting": True}, [6, 20]),
        ({"do": "rest"}, []),
    ],
)
def test_a_question_says_which_dice_a_command_would_throw(command, sides):
    game = Game()
    before = game.table.state
    assert game.ask("sides", command={**command, "by": "gm"})["sides"] == sides
    assert game.table.state is before


def test_it_is_refused_as_the_command_would_be():
    assert (
        Game().ask("sides", command={"do": "throw", "by": "gm"})["error"]["code"] == "no-such-roll"
    )
