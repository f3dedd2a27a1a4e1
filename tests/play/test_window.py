import pytest

from support.games import Game, event_types


def waiting(game):
    return game.state["open"][0]["waiting_on"] if game.state["open"] else None


def thrown(game, seat="rogue", faces=(3, 4), **fields):
    game.do("gm", "call", seat=seat, **fields)
    return game.do(seat, "throw", faces=list(faces))


@pytest.mark.parametrize(
    ("seat", "fields", "seats"),
    [
        ("rogue", {}, None),
        ("rogue", {"favorable": True}, ["rogue"]),
        ("rogue", {"unfavorable": True}, ["gm"]),
        ("rogue", {"helpers": ["ranger", "fighter"]}, ["fighter", "ranger"]),
        ("rogue", {"features": {"gm": "Curse", "ranger": "Bless"}}, ["gm", "ranger"]),
        ("gm", {"favorable": True}, ["gm"]),
        ("gm", {"unfavorable": True}, ["fighter", "ranger", "rogue"]),
        ("gm", {"unfavorable": True, "target": "ranger"}, ["ranger"]),
        ("gm", {"target": "ranger"}, None),
    ],
)
def test_who_may_add(seat, fields, seats):
    game = Game()
    thrown(game, seat, **fields)
    assert waiting(game) == seats


@pytest.mark.parametrize(
    ("on", "covered"),
    [("own", {"ranger"}), ("side", {"ranger", "rogue"}), ("any", {"ranger", "rogue", "gm"})],
)
@pytest.mark.parametrize("roller", ["ranger", "rogue", "gm"])
def test_what_a_grant_covers(on, covered, roller):
    game = Game()
    game.do("gm", "grant", seat="ranger", feature="Guidance", on=on)
    thrown(game, roller)
    assert waiting(game) == (["ranger"] if roller in covered else None)


def test_revoking_a_grant_lets_its_roll_move_on():
    game = Game()
    game.do("gm", "grant", seat="ranger", feature="Guidance", on="side")
    thrown(game)
    assert game.refused("gm", "revoke", seat="ranger", feature="Bless") == "bad-command"
    assert "roll-settled" in event_types(game.do("gm", "revoke", seat="ranger", feature="Guidance"))


def test_the_first_ground_is_used_unless_another_is_named():
    game = Game()
    thrown(game, "gm", unfavorable=True, features={"rogue": "Cutting Words"})
    assert game.refused("rogue", "add", ground="aid") == "no-ground"
    added = game.do("rogue", "add", ground="feature", faces=[1])["events"][0]
    assert (added["ground"], added["feature"], added["pool"]) == (
        "feature",
        "Cutting Words",
        "weal",
    )
    assert waiting(game) == ["fighter", "ranger"]
    assert game.do("ranger", "add", faces=[1])["events"][0]["ground"] == "circumstance"
    assert game.state["open"][0]["phase"] == "discarding"


def test_a_seat_that_passed_may_still_add_but_not_pass_again():
    game = Game()
    thrown(game, favorable=True, unfavorable=True)
    game.do("rogue", "pass")
    assert game.refused("rogue", "pass") == "not-allowed"
    game.do("rogue", "add", faces=[9])
    assert [origin["pool"] for origin in game.state["open"][0]["origins"]] == [None, None, "weal"]


@pytest.mark.parametrize(
    ("faces", "seats"), [((9, 8), ["gm"]), ((1, 2), ["rogue"])], ids=["success", "failure"]
)
def test_when_losing_asks_only_the_side_that_is_behind(faces, seats):
    game = Game()
    for seat in ("gm", "rogue"):
        game.do(seat, "prefer", wait="when-losing")
    thrown(game, faces=faces, dc=10, favorable=True, unfavorable=True)
    assert waiting(game) == seats
    game.do(seats[0], "add", faces=[5])
    assert waiting(game) == sorted({"gm", "rogue"} - set(seats))


def test_when_losing_asks_if_there_is_no_dc_and_never_does_not():
    game = Game()
    game.do("rogue", "prefer", wait="when-losing")
    game.do("gm", "prefer", wait="never")
    thrown(game, faces=(9, 8), favorable=True, unfavorable=True)
    assert waiting(game) == ["rogue"]


def test_closing_names_who_was_still_awaited():
    game = Game()
    thrown(game, favorable=True, unfavorable=True)
    game.do("gm", "add", faces=[1])
    shut = game.do("gm", "close")["events"][0]
    assert (shut["by"], shut["on"]) == ("gm", ["rogue"])
    assert game.refused("rogue", "add") == "wrong-phase"
    assert game.refused("gm", "close") == "wrong-phase"


@pytest.mark.parametrize("which", [{}, {"die": 0, "face": 3}, {"die": 3}, {"face": 10}])
def test_a_discard_names_one_die_on_the_table(which):
    game = Game()
    thrown(game, favorable=True)
    game.do("rogue", "add", faces=[9])
    assert game.refused("rogue", "discard", **which) == "bad-command"


def test_a_passing_ten_is_never_announced():
    game = Game()
    game.do("gm", "adjust", weal=9, reason="carried over")
    thrown(game, "gm", faces=(4, 7), favorable=True)
    game.do("gm", "add", faces=[4])
    reply = game.do("gm", "discard", face=7)
    assert event_types(reply) == ["die-discarded", "roll-settled", "pools-balanced"]
    assert game.pools == (9, 1)


def test_a_die_that_comes_back_reopens_another_roll_to_its_side():
    game = Game()
    game.do("gm", "adjust", weal=0, reason="carried over")
    thrown(game, favorable=True, unfavorable=True)
    assert waiting(game) == ["gm"]
    game.do("fighter", "roll", faces=[1, 1])
    assert waiting(game) == ["gm", "rogue"]


def test_helpers_forgo_their_own_attempt_but_not_a_save():
    game = Game()
    game.do("gm", "call", seat="rogue")
    game.do("fighter", "aid")
    assert game.refused("fighter", "aid") == "not-allowed"
    assert game.refused("rogue", "aid") == "not-allowed"
    assert game.refused("gm", "aid") == "not-allowed"
    assert game.refused("fighter", "roll", kind="attack") == "not-allowed"
    game.do("fighter", "roll", kind="save", faces=[1, 2])
    game.do("fighter", "dice", formula="d6")
    game.do("gm", "amend", helpers=[], reason="untrained")
    game.do("fighter", "roll", faces=[1, 2])


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"seat": "gm", "helpers": ["rogue"]}, "not-allowed"),
        ({"seat": "rogue", "helpers": ["rogue"]}, "not-allowed"),
        ({"seat": "rogue", "helpers": ["ranger", "ranger"]}, "bad-command"),
        ({"seat": "rogue", "helpers": ["bard"]}, "bad-command"),
        ({"seat": "gm", "target": "gm"}, "not-allowed"),
        ({"seat": "rogue", "features": {"bard": "Song"}}, "bad-command"),
        ({"seat": "bard"}, "bad-command"),
        ({"seat": "rogue", "luck": 1}, "not-allowed"),
    ],
)
def test_a_call_names_real_seats_in_their_roles(fields, code):
    assert Game().refused("gm", "call", **fields) == code


def test_advantage_points_to_circumstances():
    assert "favorable" in Game().send("rogue", "roll", advantage=1)["error"]["message"]


def test_the_roller_may_spend_inspiration_and_add_as_well():
    game = Game()
    game.do("gm", "award", to="rogue")
    thrown(game, favorable=True)
    game.do("rogue", "add", faces=[9])
    game.do("rogue", "inspire", faces=[8])
    game.do("rogue", "discard", face=3)
    assert game.pools == (4, 6)
    game.do("rogue", "discard", face=4)
    assert (game.pools, game.state["last"]["kept"]) == ((4, 6), [8, 9])


def test_nobody_aids_their_own_roll_or_the_gms():
    for roller in ("rogue", "gm"):
        game = Game()
        game.do("gm", "call", seat=roller, kind="save")
        assert game.refused("rogue", "aid") == "not-allowed"


def test_the_log_says_whom_the_gm_discarded_for():
    game = Game()
    thrown(game, favorable=True)
    game.do("rogue", "add", faces=[9])
    game.do("rogue", "away")
    discarded = game.do("gm", "discard", for_="rogue", face=3)["events"][0]
    assert (discarded["by"], discarded["for"], discarded["to"]) == ("gm", "rogue", "woe")


@pytest.mark.parametrize(("favorable", "feature"), [(False, "Curse"), (True, None)])
def test_a_die_names_its_granted_feature_only_if_that_was_its_ground(favorable, feature):
    game = Game()
    game.do("gm", "grant", seat="gm", feature="Curse", on="side")
    thrown(game, "gm", favorable=favorable)
    assert game.do("gm", "add")["events"][0]["feature"] == feature


@pytest.mark.parametrize(("on", "seats"), [("side", None), ("any", ["gm"])])
def test_the_gms_side_is_the_foes(on, seats):
    game = Game()
    game.do("gm", "grant", seat="gm", feature="Curse", on=on)
    thrown(game)
    assert waiting(game) == seats


@pytest.mark.parametrize(("roller", "faces"), [("rogue", (4, 6)), ("gm", (4, 5))])
def test_when_losing_counts_the_shift(roller, faces):
    game = Game(players=("rogue",))
    game.do("gm", "adjust", weal=0, reason="carried over")
    game.do("gm", "turn", of="ogre")
    game.do("gm", "spend", option="shift")
    for seat in ("gm", "rogue"):
        game.do(seat, "prefer", wait="when-losing")
    thrown(game, roller, faces, dc=10, favorable=True, unfavorable=True)
    assert waiting(game) == ["rogue"]


def test_balancing_takes_the_other_pools_last_die_and_no_more():
    game = Game(inspiration=False)
    game.do("gm", "adjust", weal=8, reason="carried over")
    thrown(game, unfavorable=True)
    game.do("gm", "add", faces=[1])
    for _ in range(2):
        game.do("fighter", "roll", faces=[10, 10])
        assert game.pools == (9, 0)


def test_a_refusal_says_who_or_what_could_move_instead():
    game = Game()
    thrown(game, favorable=True)
    game.do("rogue", "add", faces=[9])
    assert game.send("rogue", "throw")["error"]["message"].endswith("is up to rogue.")
    message = game.send("rogue", "discard", face=1)["error"]["message"]
    assert message.endswith("one of: die 0 (a 3), die 1 (a 4), die 2 (a 9).")
    game.do("gm", "call", seat="gm")
    assert game.send("gm", "close")["error"]["message"].endswith("them: 1, 2.")
