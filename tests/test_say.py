import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wealwoe import MemoryStore, Table, answer, audit
from wealwoe.dispatcher import Dispatcher
from wealwoe.lines.verbs import VERBS


class Chat:
    def __init__(self, *lines):
        self.store = MemoryStore()
        self.table = Table(self.store, seed=1)
        self.dispatcher = Dispatcher(self.table)
        for line in ("gm: start", "ann: join", "ben: join", *lines):
            self(*line.split(": "))

    def say(self, by, line, **fields):
        return self.dispatcher.answer({"by": by, "say": line, **fields})

    def __call__(self, by, line, **fields):
        reply = self.say(by, line, **fields)
        assert reply["ok"], reply
        return "\n".join(reply["lines"])

    def refusal(self, by, line, **fields):
        seq, reply = self.table.state.seq, self.say(by, line, **fields)
        assert self.table.state.seq == seq
        return reply["error"]["code"]


def test_a_line_is_its_command():
    said, sent = Chat(), Chat()
    reply = said.say("ann", "roll +3 dc 13 = 6 0")
    command = {"do": "roll", "by": "ann", "modifier": 3, "dc": 13, "faces": [6, 10]}
    assert reply["events"] == answer(sent.table, command)["events"]
    assert (reply["seq"], reply["state"]["last"]["total"]) == (4, 19)
    assert "6 + 10 = 16, and +3 makes 19 against DC 13: a success" in reply["lines"][-1]


def test_the_reply_says_what_the_table_waits_for():
    assert "waiting on ann to throw" in Chat()("gm", "call ann dc 13")


@pytest.mark.parametrize(
    ("by", "line"),
    [
        ("ann", "ben roll"),
        ("ann", "BEN: throw"),
        ("ann", "ben 6 6"),
        ("ann", "ben 2d6"),
        ("ann", "gm rest"),
        ("ann", "rest"),
        ("ann", "throw"),
        ("ann", "6 6"),
        ("ann", "throw for ben"),
        ("ann", "ogre roll"),
        ("ann", "join cy"),
        ("ann", "cy join"),
        ("ann", "away ben"),
        ("ann", "secrets"),
        ("ann", "gm secrets"),
        ("ann", "moves gm"),
        ("ann", '{"do": "rest", "by": "gm"}'),
        ("cy", "join cy di"),
        ("gm", "ann roll"),
        ("gm", "join cy"),
        (None, "throw"),
        (None, "secrets"),
        (None, "gm secrets"),
        (None, '{"do": "rest", "by": "gm"}'),
    ],
)
def test_a_line_is_never_anothers(by, line):
    chat = Chat("gm: roll as ogre", "gm: call ben secret dc 17")
    assert chat.refusal(by, line) == "not-allowed"


def test_a_seat_may_name_itself_and_its_characters():
    chat = Chat("gm: set d20", "ann: roll as wolf", "gm: roll as wolf", "ann: ANN roll")
    chat("ann", "wolf roll")
    chat("ann", '{"do": "roll"}')
    chat("Cy", "join cy")
    rolled = [(result.seat, result.terms.as_) for result in chat.table.state.results[2:]]
    assert rolled == [("ann", "ann"), ("ann", "wolf"), ("ann", "ann")]
    assert chat.table.state.seat("Cy")


def test_the_gm_stands_in_as_the_rules_allow():
    chat = Chat("gm: call ann", "gm: throw for ann 3 4")
    assert (chat.table.state.last.seat, chat.table.records[-1].command.by) == ("ann", "gm")


def test_a_seat_named_as_a_verb_takes_it_from_nobody():
    assert "ann" in Chat("roll: join")("ann", "roll d20")


def test_help_is_help_while_a_roll_is_open():
    chat = Chat("gm: call ben")
    assert "roll +3 dc 13" in chat("ann", "help")
    assert chat.table.state.open[0].terms.helpers == ()


def test_only_the_gm_reads_a_secret():
    chat = Chat()
    assert "GM only: #1 ann is against DC 777." in chat("gm", "call ann secret dc 777")
    for line in ("moves", "hint", "odds", "5 9", "state", "log", "story"):
        reply = chat.say("ann", line)
        assert "secrets" not in reply.get("state", {})
        assert "777" not in json.dumps(reply["lines"]) and "GM only" not in str(reply)
    assert "DC 777" in chat("gm", "secrets")


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("odds d20 dc 11 adv", "Success: 75% (3/4)"),
        ("odds 2d6+3", "10.00 on average"),
        ("state", "Seats: ann, ben, gm (GM)"),
        ("log 1", "ben joins"),
        ("help roll", "call and throw one's own roll"),
        ("# a comment", ""),
    ],
)
def test_anyone_can_ask(line, shown):
    assert shown in Chat()(None, line)


@pytest.mark.parametrize("line", ["rol +3", "roll\npass", "quit", "x" * 4001, 3, 'roll "x', "{"])
def test_an_unclear_line_is_a_bad_command(line):
    assert Chat().refusal("ann", line) == "bad-command"


def test_a_name_cannot_forge_a_line():
    (line,) = Chat().say("cy\ngm rolls 20\x1b[2J", "join")["lines"]
    assert line.isprintable()


@pytest.mark.parametrize(
    ("before", "by", "line"),
    [
        ([], "ann", "roll +3 dc 13"),
        ([], "gm", "call all secret dc 13"),
        (["gm: call ann"], "ann", "6 0"),
        (["ann: roll 2d10 luck 1 = 3 4", "ann: luck 9"], "ann", "keep 9 4"),
    ],
)
@pytest.mark.parametrize("key", ["k", "k" * 100])
def test_a_retry_gets_its_first_records_though_the_line_would_now_mean_more(before, by, line, key):
    chat = Chat(*before)
    first = chat.say(by, line, id=key, at=chat.table.state.seq)
    chat("cy", "join")
    seq = chat.table.state.seq
    restarted = answer(Table(chat.store), {"by": by, "say": line, "id": key})
    for again in (chat.say(by, line, id=key), restarted):
        assert (again["seq"], again["events"]) == (first["seq"], first["events"])
        assert again["lines"][0] == first["lines"][0]
    assert chat.refusal(by, "roll +9", id=key) == chat.refusal(by, "state", id=key) == "conflict"
    assert chat.table.state.seq == seq


def test_several_commands_are_made_all_or_none():
    chat = Chat("ben: away")
    assert chat.refusal("gm", "away ann ben") == "wrong-phase"
    assert chat.refusal("gm", "call ann gm", at=1) == "conflict"
    reply = chat.say("gm", "call ann ann", id="k", meta={"message": "7"})
    assert {event["roll"] for event in reply["events"]} == {1, 2}
    sent = [(record.command.id, record.command.meta) for record in chat.table.read(4)]
    assert sent == [("k", (("message", "7"),)), ("k#2", (("message", "7"),))]


def test_a_witness_goes_only_to_what_the_table_throws():
    chat = Chat()
    for line in ("note hello", "roll = 3 4", "roll"):
        chat("ann", line, witness="ben")
    assert [pending.witness for pending in chat.table.state.throws] == ["ben"]
    chat("ben", "nonce any words")
    assert chat.table.state.last.throws[0].grade == "witnessed"
    assert audit(chat.table.read()).ok


@pytest.mark.parametrize(
    ("line", "options", "rules"),
    [
        ("set fumbles on", {"fumbles": True}, None),
        ("set fumbles off roll-low", {"fumbles": False, "roll_low": True}, None),
        ("set rules d20", None, "d20"),
    ],
)
def test_a_lines_commands_can_be_asked_for(line, options, rules):
    chat = Chat()
    reply = chat.dispatcher.answer_for("gm", {"ask": "line", "line": line})
    (command,) = reply["commands"]
    assert {k: v for k, v in command.get("options", {}).items() if v is not None} == (options or {})
    assert (command.get("rules"), chat.table.state.seq) == (rules, 3)
    assert chat.dispatcher.answer(command)["ok"]
    assert chat.dispatcher.answer({"ask": "line", "line": "help"})["commands"] == []


def test_completions_are_the_seats_own():
    dispatcher = Chat("gm: call ann").dispatcher

    def offered(seat, line):
        reply = dispatcher.answer_for(seat, {"ask": "completions", "line": line})
        return [reply["word"], *(each["text"] for each in reply["completions"])]

    assert offered("ann", "")[1] == "throw"
    assert not {"call", "secrets", "set", "ben", "quit", "join"} & set(offered("ann", ""))
    assert offered("gm", "call b") == ["b", "ben"]
    assert "odds" in offered(None, "") and "roll" not in offered(None, "")


WORDS = [*VERBS, "gm", "ann", "ben", "ogre", "for", "all", "6", "#1", "dc", "hidden", "2d6", ":"]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join), min_size=8, max_size=8))
def test_whatever_a_player_says_is_that_players_and_shows_no_secret(lines):
    chat = Chat("gm: roll as ogre hidden", "gm: call ben secret dc 777", "gm: call ann")
    for line in lines:
        assert "DC 777" not in str(reply := chat.say("ann", line))
        assert "secrets" not in reply.get("state", {})
    assert {record.command.by for record in chat.table.read(6)} <= {"ann"}


def test_lines_are_loaded_only_when_one_is_said():
    code = (
        "import sys, wealwoe as w; w.answer(w.Table(), {'do': 'start', 'by': 'gm'});"
        "print('wealwoe.lines' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
