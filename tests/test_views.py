"""The views' wording, and their encoding."""

import gc
import json

import pytest

from support.scenarios import SCENARIOS, steps
from wealwoe import Table, answer
from wealwoe.systems import Field, Reading, System
from wealwoe.views import encoding, keeping, state_view, to_json, to_text, view_of
from wealwoe.views.replies import state_updates


class Game:
    def __init__(self, rules="weal-woe", **options):
        self.table = Table()
        self.do("start", rules=rules, options=options)
        self.do("join", "ann")
        self.do("join", "bo")

    def do(self, do, by="gm", **fields):
        reply = answer(self.table, {"do": do, "by": by, **fields})
        assert reply["ok"], reply
        return reply["state"]

    def ask(self, ask, **fields):
        return answer(self.table, {"ask": ask, **fields})


def test_a_roll_is_worded_from_its_call_to_its_result():
    game = Game()
    (roll,) = game.do("call", seat="ann", dc=13, modifier=-1, favorable=True)["open"]
    assert roll["tags"] == ["DC 13", "−1", "Favorable"]
    assert roll["waiting"] == "Waiting on ann to throw."
    assert roll["waiting_on_you"] == "Waiting on you to throw."
    game.do("throw", "ann", faces=[2, 8])
    moves = game.ask("legal", by="ann")["moves"]
    assert [(move["label"], move["roll"]) for move in moves] == [("Add a Weal die", 1), ("Pass", 1)]
    game.do("add", "ann", faces=[8])
    choices = game.ask("advice", by="ann")["choices"]
    assert [choice["label"] for choice in choices] == [f"Discard the {n}" for n in (2, 8, 8)]
    result = game.do("discard", "ann", die=0)["last"]
    assert [origin["label"] for origin in result["origins"]] == ["", "", "Weal"]
    assert (result["verdict"], result["good"], result["bought"]) == ("Success", True, False)
    assert result["reading_tags"] == ["Degree 2", "High double"]
    assert result["sum"].startswith("8 + 8 = 16, and -1 makes 15 against DC 13")


def test_a_result_is_worded_under_its_own_options():
    game = Game("2d10-simple")
    assert game.do("roll", "ann", dc=9, faces=[4, 6])["last"]["reading_tags"] == []
    game.do("set-options", options={"degrees": True})
    results = game.do("roll", "ann", dc=9, faces=[4, 6])["results"]
    assert [result["reading_tags"] for result in results] == [[], ["Degree 1"]]


def test_a_result_names_its_system_once_the_table_has_another():
    game = Game("d20")
    assert game.do("roll", "ann", faces=[4])["last"]["tags"] == []
    state = game.do("set-options", rules="actlite")
    assert (state["title"], state["last"]["tags"]) == ("Actlite", ["d20"])


def test_only_the_gm_is_told_a_hidden_dc():
    game = Game()
    game.do("call", seat="ann", hidden_dc=17)
    updates = state_updates(game.table, ["gm", "ann", None])
    assert updates["gm"].state.secrets[0].tags == ("Hidden DC 17",)
    for seat in ("ann", None):
        state = to_json(updates[seat])["state"]
        assert "secrets" not in state
        assert (state["open"][0]["tags"], state["open"][0]["dc"]) == (["Hidden DC"], None)


def test_a_helpers_own_roll_says_what_holds_it_up():
    game = Game()
    game.do("call", seat="ann", helpers=["bo"])
    own = game.do("call", seat="bo")["open"][1]
    assert own["waiting"] == "Waiting on roll 1, which bo is helping with."
    assert own["waiting_on_you"] is None


def test_each_roll_of_a_contest_has_a_line():
    game = Game("d20")
    game.do("contest", first={"seat": "ann"}, second={"seat": "bo"})
    game.do("throw", "ann", roll=1, faces=[12])
    (contest,) = game.do("throw", "bo", roll=2, faces=[7])["contests"]
    assert contest["first_text"] == "Contest with bo: won, 12 to 7."
    assert contest["second_text"] == "Contest with ann: lost, 7 to 12."


@pytest.mark.parametrize("end", ["end-encounter", "rest"])
def test_an_encounters_banner_goes_when_it_ends(end):
    game = Game()
    banner = "An encounter! The check: 20, where 20 or more brings one."
    assert game.do("tick", faces=[20])["clock"]["banner"] == banner
    clock = game.do(end)["clock"]
    assert (clock["banner"], clock["last"]["encounter"]) == (None, True)
    assert game.do("undo", reason="too soon")["clock"]["banner"] == banner


def test_a_low_check_is_worded_as_it_was_made():
    game = Game(roll_low=True)
    game.do("tick", faces=[9])
    clock = game.do("set-options", options={"roll_low": False})["clock"]
    assert clock["banner"] == "All quiet. The check: 9, where 1 or less brings one."


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_the_text_of_an_update_is_its_json(path):
    table = Table()
    for step in steps(path):
        answer(table, step["send"])
        for update in state_updates(table, [None, *(s.name for s in table.state.seats)]).values():
            assert json.loads(to_text(update)) == to_json(update)


@pytest.mark.parametrize("has_c", [True, False])
def test_a_text_is_what_the_json_module_writes(has_c, monkeypatch):
    if not has_c:
        monkeypatch.setattr(json.encoder, "c_make_encoder", None)
    value = {"é\ud800": [2**70, 0.5, None, True, (), {"a": '"\n🎲'}]}
    assert encoding._writer()(value) == json.dumps(value, separators=(",", ":"))


def test_a_results_view_is_kept_for_as_long_as_the_result():
    game = Game()
    own = game.do("dice", formula="1d6")["last"]
    own["dice"].append("the caller's own")
    own["origins"][0].clear()
    first = view_of(game.table.state).last
    game.do("dice", formula="1d6")
    assert view_of(game.table.state).results[0] is first
    assert state_view(game.table.state)["results"][0] == json.loads(to_text(first))
    del game
    gc.collect()
    assert not any(made.view is first for made in keeping._made.values())


class Coin(System):
    id, title, about = "coin", "lucky coin", "Heads or tails."
    fields = (Field("call", "Your call", "heads", choices=("heads", "tails")),)

    def sides(self, terms, options):
        return (2,)

    def read(self, terms, options, faces):
        return Reading(kept=faces, total=faces[0], degree=1, outcome="well called")

    def word(self, terms, options, read):
        return "it lands as called"


def test_a_form_can_be_built_from_the_systems_before_a_table_starts():
    reply = answer(Table(systems=[Coin]), {"ask": "systems"})
    rules, systems = ({each["id"]: each for each in reply[key]} for key in ("rules", "systems"))
    assert [each["title"] for each in rules.values()] == [
        *("Weal and Woe", "2d10", "Simple 2d10", "d20", "Target dice", "Actlite", "Lucky coin")
    ]
    assert len({each["about"] for each in rules.values()} - {""}) == len(rules)
    simple = rules["2d10-simple"]
    assert (simple["system"], simple["options"]["degrees"]) == ("2d10", False)
    assert {"name": "fumbles", "label": "Fumbles"} in reply["options"]
    assert "chain" not in [option["name"] for option in reply["options"]]
    assert systems["actlite"]["dc_label"] == "Score"
    (field,) = systems["coin"]["fields"]
    assert (field["label"], field["type"]) == ("Your call", "choice")
    assert (field["default"], field["choices"]) == ("heads", ["heads", "tails"])


def test_an_outside_systems_roll_is_worded():
    table = Table(systems=[Coin])
    assert (
        answer(table, {"do": "start", "by": "gm", "rules": "coin"})["state"]["title"]
        == "Lucky coin"
    )
    answer(table, {"do": "set-options", "by": "gm", "rules": "d20"})
    result = answer(table, {"do": "roll", "by": "gm", "system": "coin"})["state"]["last"]
    assert result["tags"] == ["Lucky coin", "Call heads"]
    assert (result["verdict"], result["good"]) == ("Well called", True)
    assert result["sum"] == "it lands as called"
