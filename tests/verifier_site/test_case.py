"""What the verifier's worker runs, here under CPython."""

import asyncio
import json

import pytest

from support.hosts import changed, rehashed
from support.verifier import Campaign, log_of
from wealwoe import replay
from wealwoe.events import RollCalled
from wealwoe.views import state_view
from wealwoe_adapters.web.verifier.case import Desk


@pytest.fixture(scope="module")
def game():
    return Campaign().play(520)


def ask(desk, question, *contents, **fields):
    text = json.dumps({"ask": question, **fields})
    return json.loads(asyncio.run(desk.answer(text, contents)))


def test_a_browser_with_no_ed25519_neither_accuses_nor_credits_the_host(game):
    reply = ask(Desk(lambda *_: None, None), "check", game.evidence("ann"), names=["ann.json"])
    signed = sum(bool(record.command.signature) for record in game.table.read())
    assert f"left 1 receipt and {signed} signed commands unchecked" in reply["caveat"]
    assert reply["verdict"]["faults"] == []
    proven = " ".join(reply["verdict"]["proven"]).lower()
    assert "receipt" not in proven and "signed" not in proven


def test_progress_is_told_and_each_past_state_is_the_replayed_one(game):
    shares, last = [], game.table.state.seq
    desk = Desk(lambda _, share: shares.append(share), None)
    ask(desk, "check", log_of(game.store.read()), names=["game.wwlog"])
    assert shares == [seq / last for seq in (1, 251, 501)]
    *_, read = (ask(desk, "read") for _ in range(3))
    assert read["end"]["state"] == state_view(game.table.state)
    for seq in (1, 250, 251, 500, last):
        past = ask(desk, "state", to=seq)
        assert past["state"] == state_view(replay(game.table.read(), seq))
        assert ask(desk, "story", after=seq - 1, limit=1)["lines"] == [past["lines"]]
    assert ask(desk, "rolls", most=1)["found"] == game.table.state.last.roll
    assert [found["roll"] for found in ask(desk, "rolls", most=5, roll=7)["rolls"]] == [7]


def test_a_roll_past_the_first_fault_is_neither_told_nor_denied(game):
    forged = rehashed(changed(list(game.table.read()), 6, RollCalled, seat="gm"))
    desk = Desk(lambda *_: None, None)
    assert ask(desk, "check", log_of(forged), names=["game.wwlog"])["records"] == 5
    assert ask(desk, "read")["end"]["seq"] == 5
    assert "roll 1 cannot be confirmed" in ask(desk, "roll", roll=1)["verdict"]["headline"]
