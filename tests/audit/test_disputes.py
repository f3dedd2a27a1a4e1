"""Objections, and tables that ask for a witness, on every screen."""

import pytest

from support.hosts import Hosted, notices
from wealwoe import answer
from wealwoe.auditing.story import roll_story
from wealwoe.auditing.verdict import verdict_of
from wealwoe.log.replay import states
from wealwoe.narration import narrate_record
from wealwoe_adapters.reports import dispute_report

MARK = "Not witnessed"


@pytest.fixture
def game():
    return Hosted("2d10", extra_dice=False, inspiration=False)


def said(game):
    return [" ".join(narrate_record(record, before)) for before, record, _ in states(game.records)]


@pytest.mark.parametrize("fate", ["settled", "cancelled", "undone"])
def test_any_roll_can_be_disputed_however_old(game, fate):
    game.do("gm", "call", seat="rogue", dc=10)
    if fate == "settled":
        game.do("rogue", "throw", faces=[1, 2])
    else:
        game.do("gm", "cancel" if fate == "cancelled" else "undo", reason="no")
    receipt = game.receipt()
    for _ in range(80):
        game.do("fighter", "roll")
    game.do("rogue", "object", roll=1, text="<b>too high</b>")
    assert [each.roll for each in game.table.state.objections] == [1]
    game.do("gm", "answer", roll=1, text="It was raining.")
    assert game.table.state.objections == ()
    lines = [
        "rogue objects to roll 1: “<b>too high</b>”.",
        "gm answers on roll 1: “It was raining.”",
    ]
    story, found = roll_story(game.records, 1), game.audit(receipts=[receipt])
    assert (story.status, list(story.reply().lines[-2:])) == (fate, lines)
    assert [(n.code, n.message) for n in found.notices[-2:]] == [
        ("objection", lines[0]),
        ("answer", lines[1]),
    ]
    assert "has not been rewritten" in verdict_of(found, story).lines[-1]
    for roll in (1, None):
        page = dispute_report(game.store.read, roll=roll)
        assert "&lt;b&gt;too high" in page
        assert "It was raining." in page


def test_an_undo_passes_over_a_dispute(game):
    game.do("rogue", "roll", faces=[1, 2])
    game.do("rogue", "object", roll=1, text="I slipped")
    game.do("gm", "undo", reason="fair")
    story = roll_story(game.records, 1)
    assert (story.status, len(game.table.state.objections)) == ("undone", 1)
    assert "rogue objects to roll 1: “I slipped”." in story.reply().lines


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ({"text": " \u200b\n"}, "bad-command"),
        ({"text": ""}, "bad-command"),
        ({"roll": 2}, "no-such-roll"),
        ({"do": "answer"}, "not-allowed"),
    ],
)
def test_what_is_refused(game, message, code):
    game.do("rogue", "roll")
    reply = answer(game.table, {"do": "object", "by": "rogue", "roll": 1, "text": "no", **message})
    assert reply["error"]["code"] == code


@pytest.mark.parametrize(
    ("line", "roll"),
    [
        ("object 1 too high", 1),
        ("object to roll 1: too high", 1),
        ("dispute #1 too high", 1),
        ("object too high", 2),
    ],
)
def test_typed_lines(game, line, roll):
    game.do("rogue", "roll")
    game.do("rogue", "roll")
    reply = answer(game.table, {"say": line, "by": "rogue"})
    assert reply["lines"] == [f"rogue objects to roll {roll}: “too high”."]
    reply = answer(game.table, {"say": "answer it stands", "by": "gm"})
    assert reply["lines"] == [f"gm answers on roll {roll}: “it stands”."]


@pytest.mark.parametrize("how", [{}, {"faces": [3, 4]}, {"hidden": True}])
def test_an_unwitnessed_throw_is_marked_everywhere_once_the_table_asks(game, how):
    game.do("gm", "roll", **how)
    game.do("gm", "set-options", options={"require_witness": True})
    game.witnessed("gm", "roll", hidden="hidden" in how)
    reply = game.do("gm", "roll", **how)
    assert [MARK in result["tags"] for result in reply["state"]["results"]] == [False, False, True]
    assert [seq for seq, text in enumerate(said(game), 1) if MARK in text] == [10]
    found = game.audit()
    assert [(n.seq, n.rolls) for n in found.notices if n.code == "unwitnessed"] == [(10, (3,))]
    for roll, marked in ((2, False), (3, True), (None, True)):
        assert ("nobody witnessed" in dispute_report(game.store.read, roll=roll)) is marked


def test_a_throw_on_no_roll_needs_a_witness_too(game):
    game.do("gm", "set-options", options={"require_witness": True})
    game.do("gm", "encounter-check", faces=[3])
    assert (notices(game.audit()), MARK in said(game)[-1]) == ([(7, "unwitnessed")], True)


def test_a_report_from_the_host_has_no_tick(game):
    game.witnessed("rogue", "roll", dc=10)
    own, hosts = (dispute_report(game.store.read, roll=1, by_host=by) for by in (False, True))
    assert ("✓" in own, "✓" in hosts, ">Proven<" in hosts) == (True, False, False)
    assert "The host says: Roll 1 followed the rules" in hosts
    assert "To check it elsewhere" in hosts
