import itertools

import pytest

from support.fights import attend, sound, story
from support.games import Game


def order(game):
    return [(place["name"], place["total"]) for place in game.state["initiative"]["order"]]


def turns(game, many):
    seen = []
    for _ in range(many):
        game.do("gm", "next")
        seen.append((game.state["initiative"]["round"], game.state["turn"]))
    return seen


def fight():
    game = Game(players=("ann", "ben"))
    game.do("ann", "character", name="Wren", rolls={"initiative": {"modifier": 3}})
    game.do("gm", "initiative", foes=[{"name": "Ogre", "modifier": -1}], faces=[9, 9, 2, 3, 5, 6])
    return game


def test_one_command_rolls_for_everyone_and_next_counts_rounds():
    game = fight()
    assert order(game) == [("Wren", 21), ("Ogre", 10), ("ben", 5)]
    assert (game.pools, game.state["inspiration"], game.state["open"]) == ((5, 5), [], [])
    assert turns(game, 4) == [(1, "Wren"), (1, "Ogre"), (1, "ben"), (2, "Wren")]
    assert "The order is Wren (21), Ogre (10) and ben (5)." in story(game, 1)
    game.do("gm", "end-encounter")
    assert game.state["initiative"] is None
    assert game.refused("gm", "next") == "wrong-phase"
    assert sound(game).notices == ()


def test_a_player_ends_only_their_own_turn():
    game = fight()
    assert game.refused("ann", "next") == "not-allowed"
    turns(game, 1)
    assert game.refused("ben", "next") == "not-allowed"
    game.do("ann", "next")
    assert game.state["turn"] == "Ogre"


@pytest.mark.parametrize("removed", [False, True])
def test_a_shift_ends_by_itself_even_if_its_character_is_gone(removed):
    game = fight()
    turns(game, 2)
    game.do("gm", "adjust", weal=0, reason="a bad day")
    game.do("gm", "spend", option="shift")
    if removed:
        game.do("gm", "initiative", remove=["Ogre"])
    assert turns(game, 2) == [(1, "ben"), (2, "Wren")]
    assert game.state["shift"] == -1
    assert turns(game, 1) == [(2, "ben" if removed else "Ogre")]
    assert game.state["shift"] == 0
    sound(game)


def test_latecomers_take_their_places_and_turn_jumps():
    game = fight()
    turns(game, 2)
    game.do("cy", "join")
    game.do("gm", "initiative", foes=[{"name": "Rat", "count": 2}], faces=[10, 9, 3, 4])
    game.do("gm", "initiative", foes=[{"name": "Rat", "count": 1}], faces=[1, 2])
    game.do("gm", "initiative", faces=[1, 1])
    assert turns(game, 6) == [
        *((1, name) for name in ("Rat 2", "ben", "Rat 3", "cy")),
        *((2, name) for name in ("Wren", "Rat 1")),
    ]
    game.do("gm", "turn", of="Rat 3")
    assert turns(game, 1) == [(2, "cy")]
    assert game.refused("gm", "initiative", foes=[{"name": "Ogre"}]) == "not-allowed"
    assert game.refused("gm", "initiative") == "bad-command"
    assert game.refused("gm", "initiative", remove=["Oger"]) == "bad-command"
    game.do("gm", "rest")
    assert game.state["initiative"] is None
    sound(game)


def test_a_tie_goes_to_the_higher_modifier_and_then_to_a_fair_lot():
    game = Game("d20", players=("ann",))
    game.do("gm", "initiative", foes=[{"name": "Ogre", "modifier": 1}], faces=[10, 9])
    assert order(game) == [("Ogre", 10), ("ann", 10)]
    first = []
    for face in itertools.islice(itertools.cycle(range(1, 21)), 100):
        game.do("gm", "end-encounter")
        game.do("gm", "initiative", foes=[{"name": "Ogre"}], faces=[face, face])
        first.append(game.table.state.initiative.places[0].name)
    assert 35 <= first.count("ann") <= 65


@pytest.mark.parametrize(
    ("rules", "saved", "formula"),
    [
        ("d20", {"modifier": 2, "advantage": 2}, "2d20kh1+2"),
        ("2d10", {"modifier": -1, "disadvantage": 1}, "3d10kl2-1"),
        ("actlite", {"bonus": "1d4"}, "2d6+(1d4)"),
        ("dice-chain", {"modifier": 2}, "1d8"),
        ("weal-woe", {"formula": "1d20+5"}, "1d20+5"),
    ],
)
def test_the_dice_are_the_tables_own_even_for_a_hidden_monster(rules, saved, formula):
    game = Game(rules, players=())
    game.do("gm", "character", name="Lich", hidden=True, rolls={"initiative": saved})
    game.do("gm", "initiative", foes=[{"name": "lich"}])
    assert (game.state["last"]["as"], game.state["last"]["formula"]) == ("Lich", formula)
    sound(game)


def test_the_away_are_left_out_and_a_players_modifier_can_be_given():
    game = Game("d20")
    game.do("ranger", "away")
    game.do("gm", "initiative", players=[{"name": "rogue", "modifier": 4}], faces=[7, 5])
    assert order(game) == [("rogue", 9), ("fighter", 7)]


def test_witnessed_initiative_is_proved_and_undone_whole():
    game = Game()
    foes = [{"name": "Lair", "formula": "20"}, {"name": "Rat", "count": 2}]
    game.do("gm", "initiative", foes=foes, witness="rogue")
    assert game.refused("gm", "initiative", foes=[{"name": "Bat"}]) == "wrong-phase"
    attend(game, "rogue")
    assert len(order(game)) == 6
    assert ("Lair", 20) in order(game)
    assert sound(game).throws["witnessed"] == 5
    game.do("gm", "undo", reason="too soon")
    assert game.state["initiative"] is None


def test_a_place_follows_its_characters_new_name():
    game = fight()
    game.do("gm", "next")
    game.do("ann", "character", name="Wren", rename="Lark")
    game.do("ann", "next")
    assert turns(game, 2) == [(1, "ben"), (2, "Lark")]
