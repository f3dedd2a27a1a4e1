"""Typed lines through the server."""

import pytest

from support.server import serving
from wealwoe_adapters.server import Limits


def test_a_line_is_its_tokens(table):
    assert "DC 777" in table.send("gm", say="call rogue secret dc 777")["lines"][1]
    for line in ("gm reveal", "secrets", "fighter roll"):
        assert table.send("rogue", say=line)["error"]["code"] == "not-allowed"
    assert table.send("gm", say="declare-key " + "ab" * 32)["error"]["code"] == "not-allowed"
    with table.live("rogue") as rogue:
        reply = rogue.send(say="5 9", id="k")
        assert "state" not in reply
        assert reply["events"] == rogue.records[-1]["events"]
        assert rogue.send(say="5 9", id="k")["events"] == reply["events"]
        assert "DC 777" not in str(rogue.seen)


def test_a_line_is_retried_long_after(table):
    first = table.send("rogue", say="roll d20", id="k")
    with table.live("gm") as gm:
        for _ in range(70):
            assert gm.send(do="note", text="time passes")["ok"]
    assert table.send("rogue", say="roll d20", id="k")["lines"] == first["lines"]


@pytest.mark.parametrize(
    ("line", "shown"), [("odds 2d6", "7.00 on average"), ("log 1", "4 + 5"), ("story", "4 + 5")]
)
def test_a_typed_question_is_answered(line, shown, table):
    table.send("rogue", say="roll = 4 5")
    with table.live("rogue") as rogue:
        assert shown in "\n".join(rogue.send(say=line)["lines"])


def test_a_slow_line_goes_to_a_worker():
    with serving(limits=Limits(question_seconds=1e-6)) as server:
        table = server.table("rogue")
        assert table.send("rogue", say="odds dc 10")["error"]["code"] == "too-large"
        assert table.send("rogue", say="help")["ok"]
