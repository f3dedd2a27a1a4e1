import json
import pickle

import pytest

from wealwoe import Join, MemoryStore, Note, SlowQuestion, Table, answer
from wealwoe.dispatcher import RECENT, Dispatcher
from wealwoe_adapters import answering


@pytest.fixture
def table():
    table = Table.start(gm="gm", seed=1)
    table.send(Join(by="ann"))
    table.send(Join(by="ben"))
    return table


def test_the_two_public_answers_are_one():
    assert answering.answer is answer


def test_answer_leaves_nothing_subscribed(table):
    answer(table, {"ask": "state"})
    assert not table._subscribers


@pytest.mark.parametrize(
    ("seat", "message"),
    [
        ("ann", {"do": "roll", "by": "ben"}),
        ("ann", '{"ask": "state", "by": "gm"}'),
        ("ann", {"say": "secrets", "by": "gm"}),
        ("ann", {"ask": "line", "line": "rest", "by": "gm"}),
        ("gm", {"do": "roll", "by": "ann"}),
        (None, {"do": "note", "text": "hi"}),
        (None, {"ask": "state", "by": "gm"}),
        (None, {"ask": "legal"}),
        (None, {"say": "roll"}),
    ],
)
def test_a_seat_speaks_for_no_other(seat, message, table):
    assert Dispatcher(table).answer_for(seat, message)["error"]["code"] == "not-allowed"
    assert table.state.seq == 3


def test_each_seat_gets_the_records_and_its_own_state(table):
    dispatcher = Dispatcher(table)
    reply = dispatcher.answer_for("gm", {"do": "call", "seat": "ann", "hidden_dc": 777})
    table.send(Note(by="ben", text="from elsewhere"))
    updates = dispatcher.updates()
    assert set(updates) == {"gm", "ann", "ben", None}
    for seat, (called, noted, state) in updates.items():
        assert called["record"]["hash"] == reply["hash"]
        assert "from elsewhere" in noted["lines"][0]
        assert (state["type"], state["seq"]) == ("state", 5)
        assert ('"dc": 777' in json.dumps(updates[seat])) == (seat == "gm")
    assert [move["do"] for move in updates["ann"][-1]["legal"]] == ["throw"]
    assert updates[None][-1]["legal"] == []
    assert dispatcher.updates(["ann"]) == {"ann": []}


@pytest.mark.parametrize("count", [3, RECENT + 5])
def test_updates_miss_nothing_that_another_writer_appended(count):
    store = MemoryStore()
    table = Table.start(gm="gm", store=store)
    other, dispatcher = Table(store), Dispatcher(table)
    told = [answer(other, {"by": "gm", "say": "roll d20"})["lines"] for _ in range(count)]
    table.refresh()
    assert [update["lines"] for update in dispatcher.updates([None])[None][:-1]] == told


def test_a_subscriber_can_ask_for_the_updates(table):
    seen = []
    table.subscribe(lambda _: seen.extend(dispatcher.updates(["ann"])["ann"]))
    dispatcher = Dispatcher(table)
    dispatcher.answer({"by": "ann", "say": "note one"})
    dispatcher.answer({"by": "ann", "say": "note two"})
    assert [update["type"] for update in seen] == ["record", "state"] * 2


@pytest.mark.parametrize(
    "message",
    [
        {"ask": "odds", "dc": 13},
        {"ask": "advice"},
        {"ask": "roll", "roll": 1},
        {"ask": "roll", "roll": 9},
        {"ask": "records", "after": 2},
        *({"say": line} for line in ("odds dc 13", "odds 2d6", "hint", "story", "log 2", "how d7")),
    ],
)
def test_a_slow_question_is_answered_elsewhere_as_the_table_stood(message, table):
    dispatcher = Dispatcher(table)
    dispatcher.answer_for("gm", {"say": "call ann dc 13 favorable"})
    dispatcher.answer_for("ann", {"say": "3 4"})
    wanted, slow = dispatcher.answer_for("ann", message), dispatcher.begin("ann", message)
    assert isinstance(slow, SlowQuestion)
    assert wanted["ok"] == (message.get("roll") != 9)
    assert dispatcher.answer_for("ann", {"say": "pass"})["ok"]
    assert pickle.loads(pickle.dumps(slow)).answer(table.read(*slow.span)) == wanted


def test_a_brief_reply_has_no_state(table):
    reply = Dispatcher(table).begin("ann", {"do": "roll"}, brief=True)
    assert set(reply) == {"ok", "seq", "hash", "events"}
