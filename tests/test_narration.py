import pytest

from support.every_kind import every_kind
from support.games import Game
from support.scenarios import SCENARIOS, steps
from wealwoe import Table, answer, apply, events
from wealwoe.log.replay import states
from wealwoe.log.tags import EVENTS
from wealwoe.narration import narrate, narrate_events, narrate_record

BOOKKEEPING = {events.DeviceAdded, events.RollWaiting, events.VoteWaiting, events.ContestScored}


def played(path):
    table = Table(seed=1)
    for step in steps(path):
        answer(table, step["send"])
    return table


def story(table):
    return [
        line
        for before, record, _ in states(table.read())
        for line in narrate_record(record, before)
    ]


def last_lines(game):
    *_, (before, record, _) = states(game.table.read())
    return narrate_record(record, before)


def rare_game():
    """What the scenarios leave out."""
    game = Game()
    game.do("gm", "declare-key", key="ab" * 32)
    game.do("rogue", "away")
    game.do("rogue", "back")
    game.do("gm", "note", text="The bridge is out.")
    game.do("gm", "grant", seat="rogue", feature="bless")
    game.do("gm", "revoke", seat="rogue", feature="bless")
    game.do("gm", "contest", first={"seat": "rogue"}, second={"seat": "gm", "as": "ogre"})
    game.do("rogue", "throw", roll=1, faces=[3, 4])
    game.do("gm", "throw", faces=[5, 1])
    game.do("gm", "contest", first={"seat": "rogue"}, second={"seat": "gm"})
    game.do("gm", "cancel", roll=4, reason="it flees")
    game.do("ranger", "foresee", faces=[9, 2])
    game.do("ranger", "portent")
    game.do("ranger", "foresee")
    game.do("gm", "rest", long=True)
    game.do("gm", "encounter-table", entries=["rats", "a ghoul"])
    game.do("gm", "encounter", faces=[2])
    game.do("gm", "roll", witness="rogue")
    game.do("rogue", "nonce", nonce="00" * 32)
    game.do("gm", "tick", witness="rogue")
    game.do("gm", "abandon", reason="asleep")
    game.do("gm", "roll", hidden=True, hidden_dc=12, faces=[4, 9])
    game.do("gm", "reveal")
    game.do("gm", "import", imported={"who": "rogue", "source": "avrae", "total": 7})
    game.do("gm", "roll", hidden=True)
    game.table._store._secrets.clear()
    game.do("gm", "reveal")
    return game.table


def test_every_kind_of_event_is_told_or_is_bookkeeping():
    seen, told = set(), set()
    for table in [*map(played, SCENARIOS), rare_game(), every_kind()]:
        for before, record, _ in states(table.read()):
            seen |= {type(event) for event in record.events}
            for event, sentence in narrate_events(record, before):
                told.add(type(event))
                assert sentence.endswith((".", "”")), sentence
                assert "None" not in sentence and "  " not in sentence, sentence
    assert seen == {kind for _, _, kind in EVENTS}
    assert seen - told == BOOKKEEPING


def test_the_worked_example_reads_as_a_story():
    (path,) = (path for path in SCENARIOS if "worked" in path.name)
    assert story(played(path))[4:] == [
        "gm sets the pools to Weal 2 and Woe 8: “carried over”.",
        "Roll 1: gm calls on rogue for a check “climb” at +3 against DC 13, "
        "in unfavorable circumstances.",
        "fighter helps rogue.",
        "ranger helps rogue.",
        "rogue throws 6 and 6 (typed in).",
        "gm adds a Woe die for the unfavorable circumstances.",
        "gm throws a 2 (typed in): the dice are 6, 6 and 2.",
        "fighter adds a Weal die as a helper.",
        "fighter throws a 2 (typed in): the dice are 6, 6, 2 and 2.",
        "ranger passes.",
        "gm discards a 6, and a die goes to the Weal pool.",
        "fighter discards a 2, and a die goes to the Woe pool.",
        "Roll 1, rogue: 2 + 6 = 8, and +3 makes 11 against DC 13: "
        "a failure (degree 0, a near miss).",
        "Roll 2: ranger makes a check “stealth” at +6 against DC 10.",
        "ranger throws 3 and 3 (typed in).",
        "Roll 2, ranger: 3 + 3 = 6, and +6 makes 12 against DC 10, on a low double: "
        "a failure (degree 0, a near miss).",
        "The double 3 is more than the 2 in the Weal pool, so a die moves from Woe to Weal.",
        "ranger gains inspiration from the double.",
        "The party takes a short rest.",
        "The pools go back to 5 and 5.",
    ]


@pytest.mark.parametrize(
    ("fields", "result"),
    [
        (
            {"system": "d20", "kind": "attack", "dc": 25, "faces": [20]},
            "20 against DC 25: a critical hit",
        ),
        (
            {"system": "dice-chain", "modifier": 2, "td": 4, "faces": [3, 7]},
            "7 against the target die's 3: a success",
        ),
        (
            {"system": "actlite", "dc": 7, "effects": {"half": "bleed"}, "faces": [6, 2]},
            "2 + 6 = 8 against DC 7: a success, with a half crit and “bleed”",
        ),
        ({"system": "plain", "formula": "2d6 - 1", "faces": [6, 2]}, "2d6 - 1 comes to 7"),
        ({"modifier": -1, "faces": [9, 2]}, "2 + 9 = 11, and -1 makes 10"),
    ],
)
def test_each_system_shows_its_arithmetic(fields, result):
    game = Game()
    game.do("rogue", "roll", **fields)
    assert last_lines(game)[-1] == f"Roll 1, rogue: {result}."


def test_a_secret_is_not_told_until_it_is_revealed():
    game = Game()
    game.do("gm", "roll", hidden=True, hidden_dc=17, faces=[4, 9])
    assert not {"4", "9", "7"} & set("".join(last_lines(game)))
    game.do("gm", "reveal")
    assert "4 + 9 = 13 against DC 17: a failure" in last_lines(game)[-1]


def test_a_roll_is_named_only_while_several_are_open():
    game = Game()
    for seat in ("rogue", "ranger"):
        game.do("gm", "call", seat=seat)
    game.do("rogue", "throw", roll=1, faces=[1, 2])
    assert last_lines(game)[0] == "rogue throws 1 and 2 for roll 1 (typed in)."
    game.do("ranger", "throw", faces=[1, 2])
    assert last_lines(game)[0] == "ranger throws 1 and 2 (typed in)."


def test_users_text_is_left_raw():
    assert last_lines(Game(players=["<b>\x1b[31m"])) == ["<b>\x1b[31m joins the table."]


def test_an_event_alone_is_told_as_in_its_record():
    game = Game()
    state = game.table.state
    game.do("rogue", "roll", dc=10, faces=[7, 7])
    told = []
    for event in game.table.records[-1].events:
        told.append(narrate(event, state))
        state = apply(state, event)
    assert list(filter(None, told)) == last_lines(game)
