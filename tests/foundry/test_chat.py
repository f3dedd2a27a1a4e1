"""The route that tells the module what to post, change and delete."""

import json

import pytest

from support.every_kind import every_kind
from support.server import serving
from wealwoe.log.replay import states
from wealwoe_adapters.bridges import exports, foundry_chat, foundry_dice


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


class Chat:
    """A table, and what has changed in its chat since the last look."""

    def __init__(self, server, rules="d20", **options):
        self.table, self.seq = server.table("ann", rules=rules, typed_dice=True, **options), 0

    def do(self, seat, do, /, **fields):
        reply = self.table.send(seat, do=do, **fields)
        assert reply["ok"], reply
        return reply["seq"]

    def look(self):
        """By roll: its total, its flavor and the record that it settled in, or None."""
        reply = self.table.get("ann", "foundry", after=self.seq).json()
        self.seq, self.messages = reply["seq"], {}
        found = {}
        for change in reply["changes"]:
            data = self.messages[change["roll"]] = json.loads(change["message"] or "null")
            found[change["roll"]] = data and (data["content"], data["flavor"], change["settled"])
        return found


def test_a_settled_roll_has_its_faces_as_roll_data(server):
    chat = Chat(server)
    seq = chat.do("ann", "roll", modifier=3, advantage=1, dc=13, label="Climb", faces=[4, 15])
    assert chat.look() == {1: ("18", "Climb · success against DC 13", seq)}
    read = foundry_dice.amount(chat.messages[1]["rolls"][0])
    assert [(die.sides, die.face, die.kept) for die in read.dice] == [(20, 4, 0), (20, 15, 1)]
    assert (read.value, chat.look()) == (18, {})


def test_an_open_roll_waits_until_it_settles(server):
    chat = Chat(server, "weal-woe")
    chat.do("gm", "call", seat="ann", favorable=True)
    chat.do("ann", "throw", faces=[2, 5])
    assert chat.look() == {}
    seq = chat.do("ann", "pass")
    assert chat.look() == {1: ("7", "", seq)}


def test_an_amendment_changes_the_message_and_undos_take_each_back(server):
    chat = Chat(server)
    seq = chat.do("ann", "roll", dc=13, faces=[12])
    chat.do("gm", "amend", roll=1, modifier=2, reason="Guidance")
    assert chat.look() == {1: ("14", "success against DC 13", seq)}
    chat.do("ann", "note", text="An undo passes over this.")
    chat.do("gm", "undo", reason="A slip")
    assert chat.look() == {1: ("12", "failure against DC 13", None)}
    chat.do("gm", "undo", reason="A slip")
    assert chat.look() == {1: None}


def test_a_hidden_roll_is_not_there_until_it_is_revealed(server):
    chat = Chat(server, auto_verdicts=True)
    chat.do("gm", "roll", hidden=True, dc=5, faces=[17])
    assert chat.look() == {}
    for _ in range(25):  # It leaves the latest results.
        chat.do("ann", "dice", formula="d4")
    assert 1 not in chat.look()
    seq = chat.do("gm", "reveal", roll=1)
    assert chat.look() == {1: ("17", "success against DC 5", seq)}


def test_a_hidden_dc_is_not_there_until_it_is_revealed(server):
    chat = Chat(server)
    seq = chat.do("gm", "roll", hidden_dc=987, faces=[17])
    assert chat.look() == {1: ("17", "", seq)}
    assert chat.messages[1]["flags"]["wealwoe"]["dc"] is None
    chat.do("gm", "verdict", roll=1)
    assert chat.look() == {1: ("17", "failure", None)}
    chat.do("gm", "reveal", roll=1)
    assert chat.look() == {1: ("17", "failure against DC 987", None)}


def test_one_record_can_settle_more_rolls_than_the_state_keeps(server):
    chat = Chat(server)
    seq = chat.do("gm", "roll", count=24, faces=[*range(1, 13)] * 2)
    assert chat.look() == {n + 1: (str(n % 12 + 1), "", seq) for n in range(24)}
    chat.do("gm", "undo", reason="A slip")
    assert chat.look() == dict.fromkeys(range(1, 25))


def test_a_speakers_name_is_safe_even_where_it_is_taken_for_html(server):
    chat = Chat(server)
    chat.do("ann", "roll", **{"as": '" onload="x"><b>'})
    chat.look()
    assert chat.messages[1]["speaker"] == {"alias": "” onload=”x”›‹b›"}


def test_a_mark_past_the_end_is_told_where_the_log_ends(server):
    chat = Chat(server)
    last, chat.seq = chat.do("ann", "roll"), 500
    assert (chat.look(), chat.seq) == ({}, last)


@pytest.mark.parametrize("stride", [1, 7, 10_000])
def test_the_chat_ends_as_the_export_does_however_often_it_looks(stride):
    records = every_kind().records
    steps, chat = list(states(records)), {}
    for after in range(0, len(steps), stride):
        found = foundry_chat.changes(lambda a, b: steps[a:b], after, after + stride)
        chat |= {n: data for n, (data, settled) in found.items() if settled or n in chat}
    exported = json.loads("".join(exports.as_foundry(records)))
    wanted = {data["flags"]["wealwoe"]["roll"]: data["rolls"] for data in exported}
    wanted.pop(None, None)  # Imported rolls are not posted.
    assert len(wanted) > 10
    assert {n: data["rolls"] for n, data in chat.items() if data} == wanted
