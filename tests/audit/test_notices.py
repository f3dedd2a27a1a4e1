"""What is legal but worth a look, and the story of a roll that was mended."""

import pytest

from support.every_kind import every_kind
from support.hosts import Hosted, audit, notices
from wealwoe import events as e
from wealwoe.auditing.story import roll_story


@pytest.fixture
def game():
    game = Hosted()
    game.do("gm", "call", seat="rogue", dc=12, favorable=True, unfavorable=True)
    return game


def last_notice(game):
    found = game.audit()
    assert found.ok
    return found.notices[-1].code, found.notices[-1].message


def test_a_throw_for_a_player_who_is_present(game):
    game.do("gm", "throw", for_="rogue")
    assert last_notice(game) == ("acted-for", "gm sent `throw` for rogue, who was present.")


def test_a_window_closed_on_a_player(game):
    game.do("rogue", "throw", faces=[2, 5])
    game.do("gm", "close")
    assert last_notice(game) == (
        "closed-on",
        "gm closed roll 1's window while it waited on rogue. Dice already seen: 2, 5.",
    )


def test_a_player_marked_away_while_awaited(game):
    game.do("gm", "away", seat="fighter")
    assert notices(game.audit()) == []
    game.do("gm", "away", seat="rogue")
    assert last_notice(game) == (
        "marked-away",
        "gm marked rogue away while the game waited on them.",
    )


@pytest.mark.parametrize(
    ("face", "total", "code"), [(4, 9, "imported-sum"), (7, 9, "imported-fault"), (4, 6, None)]
)
def test_an_imported_roll(game, face, total, code):
    roll = {"who": "Ann", "source": "avrae", "modifier": 2, "total": total}
    game.do("gm", "import", imported=roll | {"dice": [{"face": face, "sides": 6}]})
    assert notices(game.audit()) == [(7, code)] * bool(code)


def test_undos_in_a_row_each_name_what_they_took_back(game):
    game.do("rogue", "throw", faces=[2, 5])
    game.do("gm", "add", faces=[1])
    game.do("rogue", "note", text="Ouch.")
    game.do("gm", "undo", reason="one")
    game.do("gm", "undo", reason="two")
    assert [notice.message for notice in game.audit().notices[1:]] == [
        "gm undid record 8, gm's `add` (roll 1): “one”. Dice already seen: 1.",
        "gm undid record 7, rogue's `throw` (roll 1): “two”. Dice already seen: 2, 5.",
    ]


def test_a_story_keeps_what_was_undone_apart_from_what_stands(game):
    game.do("rogue", "throw", faces=[2, 5])
    game.do("gm", "undo", reason="cocked")
    game.do("rogue", "throw", faces=[7, 8])
    game.do("gm", "close")
    game.do("gm", "amend", roll=1, dc=20, reason="ice")
    story = roll_story(game.records, 1)
    thrown = [(m.event.faces, m.undone_by) for m in story.moments if type(m.event) is e.DiceThrown]
    assert thrown == [((2, 5), 8), ((7, 8), None)]
    assert [(die.face, die.counted) for die in story.dice] == [(7, True), (8, True)]
    assert (story.declared.terms.dc, story.terms.dc, story.result.outcome) == (12, 20, "failure")


def test_every_roll_of_a_game_with_every_event_has_a_story_that_adds_up():
    records = every_kind().records
    assert audit(records).ok
    called = [x.roll for r in records for x in r.events if type(x) is e.RollCalled]
    stories = [roll_story(records, number) for number in called]
    assert {"settled", "cancelled"} <= {story.status for story in stories}
    for story in stories:
        assert story.to_json()["lines"]
        if story.result and story.result.counted:
            own = [die for die in story.dice if not die.bonus]
            assert [die.face for die in own] == list(story.result.dice)
            counted = sorted(die.face for die in own if die.counted)
            assert counted == sorted(story.result.dice[at] for at in story.result.counted)
