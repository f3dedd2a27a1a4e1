"""Advice, on the worked example and against playing every future out at a real table."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from support.games import Game
from wealwoe import Add, Close, Inspire, Luck, Reroll
from wealwoe.frozen import evolve
from wealwoe.odds import advise
from wealwoe.play.decide import decide
from wealwoe.play.legal import Rehearsal, legal


def advice(game, by, **fields):
    reply = game.ask("advice", by=by, **fields)
    assert reply["ok"], reply
    return reply["choices"]


def by_verb(game, by, **fields):
    return {choice["command"]["do"]: choice for choice in advice(game, by, **fields)}


@pytest.fixture
def climb():
    game = Game()
    game.do("gm", "adjust", weal=2, reason="carried over")
    helpers = ["fighter", "ranger"]
    game.do("gm", "call", seat="rogue", dc=13, modifier=3, unfavorable=True, helpers=helpers)
    game.do("rogue", "throw", faces=[6, 6])
    game.do("gm", "add", faces=[2])
    game.do("fighter", "add", faces=[2])
    return game


def test_the_rangers_die_lifts_the_rogue_from_nothing_to_seven_in_ten(climb):
    moves = by_verb(climb, "ranger")
    assert moves.keys() == {"add", "pass"}
    assert (moves["pass"]["success"], moves["add"]["success"]) == ("0/1", "7/10")
    assert (moves["pass"]["best"], moves["add"]["best"]) == (False, True)
    assert (moves["pass"]["weal"], moves["pass"]["woe"]) == (2, 8)
    assert (moves["add"]["weal"], moves["add"]["woe"]) == (1, 9)


def test_advice_says_which_die_to_discard(climb):
    climb.do("ranger", "pass")
    choices = advice(climb, "gm")
    assert [choice["success"] for choice in choices] == ["0/1", "0/1", "1/1", "1/1"]
    assert [choice["command"]["die"] for choice in choices if choice["best"]] == [0, 1]


def test_asking_appends_nothing_and_a_seat_with_no_move_gets_no_choices(climb):
    before = climb.table.state
    assert advice(climb, "rogue") == []
    assert climb.table.state is before


def test_a_move_that_hands_over_the_tenth_die_has_a_warning():
    game = Game()
    game.do("gm", "adjust", weal=9, reason="a good night")
    game.do("gm", "call", seat="rogue", dc=13, unfavorable=True)
    game.do("rogue", "throw", faces=[9, 7])
    moves = by_verb(game, "gm")
    assert moves["add"]["warning"] == "This hands the party its tenth die."
    assert (moves["add"]["tenth_die"], moves["pass"]["warning"]) == ("1/1", None)


def test_a_double_may_win_the_tenth_die_back():
    game = Game()
    game.do("gm", "adjust", weal=1, reason="a bad night")
    game.do("gm", "call", seat="rogue", dc=13, favorable=True)
    game.do("rogue", "throw", faces=[8, 2])
    add = by_verb(game, "rogue")["add"]
    assert add["warning"] == "This hands the GM the tenth die, with a chance of 9/10."
    assert add["gains_inspiration"] == "1/10"


def test_inspiration_is_not_promised_to_a_new_character_who_has_it():
    game = Game()
    game.do("gm", "call", seat="rogue", dc=13)
    game.do("rogue", "character", name="Wren")
    assert by_verb(game, "rogue")["throw"]["gains_inspiration"] == "1/10"
    game.do("gm", "award", to="rogue")
    assert by_verb(game, "rogue")["throw"]["gains_inspiration"] == "0/1"


def test_the_double_ten_is_weighed_as_if_the_vote_carries():
    game = Game()
    game.do("gm", "adjust", weal=10, reason="a good night")
    game.do("rogue", "roll", dc=18, faces=[1, 2])
    spend = by_verb(game, "rogue")["spend"]
    assert (spend["success"], spend["weal"], spend["woe"]) == ("1/1", 5, 5)
    game.do("rogue", "spend", option="double-ten")
    votes = {c["command"].get("agree"): c["success"] for c in advice(game, "fighter")}
    assert (votes[True], votes[False]) == ("1/1", "0/1")


def test_a_hidden_dc_does_not_show_in_advice():
    seen = []
    for dc in (5, 25):
        game = Game()
        game.do("gm", "call", seat="rogue", hidden_dc=dc, favorable=True)
        game.do("rogue", "throw", faces=[4, 7])
        seen.append(advice(game, "rogue"))
    assert seen[0] == seen[1]
    assert {choice["success"] for choice in seen[0]} == {None}


def test_in_a_contest_success_is_winning_it():
    game = Game("d20")
    game.do("gm", "contest", first={"seat": "rogue", "modifier": 2}, second={"seat": "gm"})
    assert by_verb(game, "rogue", roll=1)["throw"]["success"] == "247/400"
    game.do("gm", "throw", roll=2, faces=[18])
    assert by_verb(game, "rogue")["throw"]["success"] == "1/4"


@pytest.mark.parametrize(
    ("fields", "code"),
    [({"by": "rogue"}, "no-such-roll"), ({"by": "rogue", "roll": 7}, "no-such-roll")],
)
def test_advice_needs_an_open_roll(fields, code):
    assert Game().ask("advice", **fields)["error"]["code"] == code


def sent(state, move):
    return decide(state, move, Rehearsal())[1]


def played_out(state):
    """The state that a roll settles in if nobody adds, and each side discards or keeps its best."""
    if not state.open:
        return state
    (roll,) = state.open
    if roll.phase == "adding":
        return played_out(sent(state, Close(by="gm")))
    seat = roll.waiting_on[0]
    moves = [move for move in legal(state, seat) if type(move).__name__ in ("Discard", "Keep")]

    def worth(end):
        result = end.results[-1]
        return result.degree, result.total, result.double is not None

    choose = max if state.side_of(seat) == roll.side else min
    return choose((played_out(sent(state, move)) for move in moves), key=worth)


def futures(state, move):
    (roll,) = state.open
    throws = isinstance(move, Add | Luck | Inspire | Reroll)
    if not throws or (isinstance(move, Inspire) and roll.terms.disadvantage):
        return [played_out(sent(state, move))]
    dice = 2 if isinstance(move, Reroll) or not state.options.extra_dice else 1
    faces = product(range(1, 11), repeat=dice)
    return [played_out(sent(state, evolve(move, faces=thrown))) for thrown in faces]


def check_against_the_table(state, seat):
    choices = advise(state, seat)
    assert [choice.command for choice in choices] == list(legal(state, seat))
    character = state.open[0].character
    for choice in choices:
        if type(choice.command).__name__ == "Spend":
            continue
        ends = futures(state, choice.command)
        degrees = [end.results[-1].degree for end in ends]
        pools = Counter((end.weal, end.woe) for end in ends)
        held = character in state.inspiration and not isinstance(choice.command, Inspire)
        gains = sum(character in end.inspiration and not held for end in ends)
        assert choice.success == Fraction(sum(degree >= 1 for degree in degrees), len(ends))
        assert choice.expected_degree == Fraction(sum(degrees), len(ends))
        assert choice.pools == {key: Fraction(n, len(ends)) for key, n in pools.items()}
        assert choice.gains_inspiration == Fraction(gains, len(ends))


def play_at_random(game, chance):
    checked = 0
    while (state := game.table.state).open:
        seat = chance.choice(state.open[0].waiting_on)
        if state.open[0].phase != "called":
            check_against_the_table(state, seat)
            checked += 1
        moves = [m for m in legal(state, seat) if type(m).__name__ not in ("Spend", "Aid", "Close")]
        game.table.send(moves[0] if chance.random() < 0.5 else chance.choice(moves))
    return checked


def terms_at_random(chance):
    kind = chance.choice(["check", "attack", "save"])
    return {"dc": chance.randint(8, 20), "modifier": chance.randint(-1, 4), "kind": kind}


@pytest.mark.parametrize("seed", range(6))
def test_weal_and_woe_advice_is_what_the_table_then_does(seed):
    chance, game, checked = random.Random(seed), Game(fumbles=seed % 2 == 0), 0
    for _ in range(5):
        game.do("gm", "adjust", weal=chance.randint(0, 10), reason="a test")
        seat = chance.choice(["rogue", "rogue", "gm"])
        if chance.random() < 0.3 and "rogue" not in game.table.state.inspiration:
            game.do("gm", "award", to="rogue")
        grounds = {"favorable": chance.random() < 0.7, "unfavorable": True}
        game.do("gm", "call", seat=seat, **grounds, **terms_at_random(chance))
        checked += play_at_random(game, chance)
    assert checked >= 5


@pytest.mark.parametrize("seed", range(6))
def test_2d10_advice_is_what_the_table_then_does(seed):
    chance, checked = random.Random(seed), 0
    game = Game("2d10", extra_dice=seed % 3 > 0, degrees=seed % 2 > 0)
    for _ in range(5):
        if chance.random() < 0.5 and "rogue" not in game.table.state.inspiration:
            game.do("gm", "award", to="rogue")
        edge = {chance.choice(["advantage", "disadvantage"]): chance.randint(0, 1)}
        game.do("gm", "call", seat="rogue", luck=1, **edge, **terms_at_random(chance))
        checked += play_at_random(game, chance)
    assert checked >= 5


def test_a_halflings_reroll_is_weighed():
    game = Game("2d10")
    game.do("rogue", "roll", dc=12, halfling=True, faces=[2, 2])
    check_against_the_table(game.table.state, "rogue")
    assert by_verb(game, "rogue")["reroll"]["success"] == "9/20"


def test_actlite_advice_prefers_the_pair_with_a_crit():
    game = Game("actlite")
    game.do("rogue", "roll", dc=7, advantage=1, faces=[4, 4, 5])
    best = [choice for choice in advice(game, "rogue") if choice["best"]]
    assert [(c["command"]["dice"], c["crits"]) for c in best] == [([0, 1], {"matching": "1/1"})]


def test_advice_before_the_throw_weighs_a_portent_and_a_helper():
    game = Game("2d10")
    game.do("ranger", "foresee", faces=[9, 9])
    game.do("gm", "call", seat="rogue", dc=15)
    assert by_verb(game, "rogue")["throw"]["success"] == "23/100"
    moves = by_verb(game, "ranger")
    assert (moves["aid"]["success"], moves["portent"]["success"]) == ("467/1000", "1/1")


def test_dice_that_wait_on_a_witness_are_still_unknown():
    game = Game()
    game.do("gm", "call", seat="rogue", dc=15, favorable=True)
    game.do("rogue", "throw", witness="ranger")
    assert by_verb(game, "gm")["abandon"]["success"] == "23/100"


@pytest.mark.parametrize("system", ["weal-woe", "2d10", "d20", "dice-chain", "actlite"])
@pytest.mark.parametrize("hidden", [False, True])
def test_every_seat_gets_advice_all_through_a_contest(system, hidden):
    game, chance = Game(system), random.Random(1)
    extras = {"weal-woe": {"favorable": True, "unfavorable": True}, "dice-chain": {}}
    extra = extras.get(system, {"advantage": 1})
    foe = {"seat": "gm", **({"hidden": True} if hidden else extra)}
    game.do("gm", "contest", first={"seat": "rogue", **extra}, second=foe)
    while (state := game.table.state).open:
        for roll, seat in product(state.open, ("gm", "rogue", "ranger")):
            for choice in advise(state, seat, roll.roll):
                assert sum(choice.pools.values()) == 1
                assert 0 <= choice.success <= 1
        game.table.send(legal(state, chance.choice(state.open).waiting_on[0])[0])
