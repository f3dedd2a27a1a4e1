"""Commands that their seats' devices sign: what a host takes, and what an audit makes of them."""

import json
from pathlib import Path

import pytest
from attrs import evolve

from support.devices import Device
from support.games import fixed_table
from support.hosts import faults, notices
from wealwoe import (
    Abandon,
    Amend,
    Call,
    Cancel,
    Character,
    Join,
    Link,
    MemoryStore,
    Note,
    Refused,
    Roll,
    Start,
    Table,
    Throw,
    Undo,
    Vouch,
    answer,
    audit,
    limits,
)
from wealwoe.auditing.story import roll_story
from wealwoe.auditing.verdict import verdict_of
from wealwoe.log.json_form import command_from_json, to_json
from wealwoe.narration import narrate_record
from wealwoe.trust import signatures
from wealwoe_adapters.receipts import verify

VECTORS = json.loads((Path(__file__).parents[1] / "vectors" / "signatures.json").read_bytes())


def started(seed=1):
    table = fixed_table(seed=seed, verify=verify)
    for command in (Start(by="gm", rules="2d10-simple"), Join(by="ann"), Join(by="bo")):
        table.send(command)
    return table


@pytest.fixture
def table():
    return started()


@pytest.fixture
def ann():
    return Device("ann", 1)


@pytest.fixture
def gm():
    return Device("gm", 9)


def checked(table):
    return audit(table.read(), verify=verify)


def refusal(table, command):
    seq = table.state.seq
    with pytest.raises(Refused) as refused:
        table.send(command)
    assert table.state.seq == seq
    return refused.value.code


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["command"]["do"])
def test_the_vectors(vector):
    device, wanted = Device("", vector["private"]), vector["signature"]
    signed = signatures.sign(
        command_from_json(vector["command"]),
        table=bytes.fromhex(vector["table"]),
        seen=wanted["seen"],
        head=bytes.fromhex(vector["head"]),
        key=device.key,
        salt=bytes.fromhex(wanted["salt"]),
        signer=device.private.sign,
    )
    assert to_json(signed.signature) == wanted | {"digest": None}


def test_a_key_is_declared_with_its_first_command_and_outlasts_an_undo(table, ann):
    before = table.state
    record = ann.send(table, Roll(by="ann", dc=10, at=3))
    assert (record.seq, to_json(record.events[-1])["type"]) == (4, "device-added")
    assert narrate_record(record, before) == narrate_record(
        evolve(record, events=record.events[:-1]), before
    )
    table.send(Undo(by="gm", reason="oops"))
    assert [(d.seat, d.key, d.standing) for d in table.state.devices] == [("ann", ann.key, "own")]
    found = checked(table)
    assert [found.sender(seq) for seq in (3, 4, 5)] == ["host", "signed", "host"]
    assert (found.ok, found.commands["signed"], found.commands["host"]) == (True, 1, 4)


def test_a_retry_counts_once_however_it_is_signed(table, ann):
    command = Roll(by="ann", id="k", dc=10)
    signed = ann.sign(table, command)
    first = table.send(signed)
    table.send(Roll(by="gm"))
    assert table.send(signed) == ann.send(table, command) == table.send(command) == first
    assert refusal(table, ann.sign(table, evolve(command, dc=11))) == "conflict"


@pytest.mark.parametrize("change", [{"by": "bo"}, {"id": "other"}, {"id": None}, {"dc": 5}])
def test_a_signature_fits_no_other_command(table, ann, change):
    assert refusal(table, evolve(ann.sign(table, Roll(by="ann")), **change)) == "bad-signature"


@pytest.mark.parametrize(
    "change",
    [
        {"seen": 2},
        {"seen": 4},
        {"value": b"\5" * 64},
        {"key": b"\1" + bytes(31), "value": b"\1" + bytes(63)},
        {"salt": None},
        {"text": "[]"},
        {"text": "{"},
        {"text": '{"do":"roll","do":"roll"}'},
        {"text": None, "salt": None, "digest": bytes(32)},
    ],
)
def test_a_broken_signature_is_refused(table, ann, change):
    signed = ann.sign(table, Roll(by="ann"))
    broken = evolve(signed, signature=evolve(signed.signature, **change))
    assert refusal(table, broken) == "bad-signature"


def test_a_signature_fits_no_other_table(table, ann):
    assert refusal(started(seed=2), ann.sign(table, Roll(by="ann"))) == "bad-signature"


def test_a_host_that_cannot_check_takes_no_signature(table, ann):
    bare = Table(MemoryStore(table.read()))
    assert refusal(bare, ann.sign(bare, Roll(by="ann"))) == "cannot-verify"


def test_a_throw_that_names_no_roll_cannot_move_to_another(table, ann):
    table.send(Call(by="gm", seat="ann", dc=5))
    held = ann.sign(table, Throw(by="ann"))
    table.send(Cancel(by="gm", reason="a harder one"))
    table.send(Call(by="gm", seat="ann", dc=20))
    assert refusal(table, held) == "stale"


def test_a_move_is_stale_once_its_own_roll_changes(table, ann):
    for _ in range(2):
        table.send(Call(by="gm", seat="ann", dc=10))
    first, second = (ann.sign(table, Throw(by="ann", roll=roll)) for roll in (1, 2))
    table.send(Amend(by="gm", roll=1, dc=20, reason="it was harder"))
    assert refusal(table, first) == "stale"
    table.send(second)
    assert checked(table).sender(7) == "signed"


def test_players_may_act_at_once_but_nothing_waits_for_the_gm_or_for_long(table, ann):
    first, second = (ann.sign(table, Roll(by="ann")) for _ in range(2))
    note, late = (ann.sign(table, Note(by="ann", text="Hello.")) for _ in range(2))
    table.send(Roll(by="bo"))
    table.send(first)
    table.send(Roll(by="gm"))
    assert refusal(table, second) == "stale"
    while table.state.seq < 3 + limits.SIGNED_BEHIND:
        table.send(Note(by="bo", text="Hm."))
    table.send(note)
    assert refusal(table, late) == "stale"
    found = checked(table)
    assert (found.ok, found.commands["signed"]) == (True, 2)


def test_a_respelt_name_is_still_signed(table, gm):
    table.send(Join(by="Zo\u00eb"))
    record = gm.send(table, Call(by="gm", seat="Zoe\u0308"))
    assert (record.command.seat, checked(table).sender(record.seq)) == ("Zo\u00eb", "signed")


def test_secrets_stay_out_of_what_is_published(table, gm, ann):
    commands = [
        (gm, Call(by="gm", seat="ann", hidden_dc=987)),
        (ann, Throw(by="ann", faces=(3, 4))),
        (gm, Roll(by="gm", hidden=True, faces=(7, 9))),
        (gm, Character(by="gm", name="Lich", hidden=True)),
        (gm, Roll(by="gm", dc=4)),
    ]
    sent = []
    for device, command in commands:
        sent.append(device.sign(table, command))
        assert table.send(sent[-1]) == table.send(sent[-1])
    found = checked(table)
    grades = [found.sender(seq) for seq in range(4, 9)]
    assert grades == ["sealed", "signed", "sealed", "sealed", "signed"]
    assert found.ok and "unsigned" not in {notice.code for notice in found.notices}
    log = b"".join(record.body for record in table.read())
    for command, grade in zip(sent, grades, strict=True):
        shown = [part in log for part in (command.signature.salt, command.signature.text.encode())]
        assert shown == [grade == "signed"] * 2


def test_a_second_device_plays_at_once_and_is_believed_once_vouched_for(table, ann):
    laptop, stranger = Device("ann", 2), Device("ann", 3)
    for device in (ann, laptop, stranger):
        device.send(table, Roll(by="ann"))
    found = checked(table)
    assert notices(found) == [(5, "new-device"), (6, "new-device")]
    assert [found.sender(seq) for seq in (4, 5, 6)] == ["signed", "unvouched", "unvouched"]
    for voucher in (laptop.sign, lambda _, command: command):
        assert refusal(table, voucher(table, Vouch(by="ann", key=stranger.key))) == "not-allowed"
    ann.send(table, Vouch(by="ann", key=laptop.key))
    laptop.send(table, Vouch(by="ann", key=stranger.key, mine=False))
    found = checked(table)
    assert notices(found) == [(6, "new-device"), (8, "disowned")]
    assert [found.sender(seq) for seq in (4, 5, 6)] == ["signed", "signed", "unvouched"]


def test_every_roll_of_a_strange_device_is_worth_a_look(table, ann):
    stranger = Device("ann", 2)
    for device in (ann, stranger, stranger, ann):
        device.send(table, Roll(by="ann"))
    found = checked(table)
    tones = [verdict_of(found, roll_story(table.read(), roll)).tone for roll in (1, 2, 3, 4)]
    assert tones == ["good", "look", "look", "good"]


def test_keys_stay_bounded_and_the_first_is_not_pushed_out(table, ann):
    for number in range(1, 3 * limits.SEAT_DEVICES):
        Device("ann", number).send(table, Note(by="ann", text="A new phone."))
    assert len(table.state.devices) == limits.SEAT_DEVICES
    assert table.state.device("ann", ann.key).standing == "own"
    assert Table(MemoryStore(table.read()), snapshot=table.snapshot()).state == table.state


def test_what_a_server_sends_for_the_gm_is_not_called_unsigned(table, gm):
    gm.send(table, Roll(by="gm", witness="ann"))
    table.send(Abandon(by="gm", reason="silent"))
    table.send(Link(by="gm", seat="ann"))
    assert notices(checked(table)) == [(5, "abandoned"), (6, "second-link")]


def test_signatures_can_be_handed_out_and_are_unchecked_until_then(table, ann):
    for _ in range(3):
        ann.send(table, Roll(by="ann"))
    due = []
    found = audit(table.read(), verify=due.append)
    assert found == audit(table.read())
    assert (found.ok, found.commands["unchecked"], found.commands["signed"]) == (True, 3, 0)
    assert found.with_signatures({each.seq: verify(each) for each in due}) == checked(table)
    partly = found.with_signatures({4: True, 5: False, 1: False})
    assert [partly.sender(seq) for seq in (4, 5, 6)] == ["signed", "host", "unchecked"]
    assert faults(partly) == [(5, "false-signature")]


def test_a_signed_game_with_every_sort_of_secret_accuses_nobody(table):
    devices = {seat: Device(seat, number) for number, seat in enumerate(("gm", "ann", "bo"), 1)}
    for by, line in [
        ("gm", "character Ogre hidden club attack +6 damage 2d8"),
        ("gm", '{"do": "roll", "as": "Ogre", "use": "club attack", "count": 2, "dc": 1}'),
        ("gm", '{"do": "call", "seats": ["ann", "bo"], "hidden_dc": 12}'),
        ("ann", "throw"),
        ("bo", "throw = 4 5"),
        ("gm", '{"do": "timer", "name": "ambush", "turns": 3, "hidden": true}'),
        ("gm", '{"do": "tick", "hidden": true}'),
        ("gm", '{"do": "reveal", "clock": true}'),
        ("gm", "reveal"),
        ("bo", "leave"),
        ("bo", '{"do": "join"}'),
        ("gm", "hand-over ann"),
        ("ann", '{"do": "roll", "hidden": true, "faces": [2, 9]}'),
        ("gm", "roll"),
    ]:
        (message,) = answer(table, {"ask": "line", "by": by, "line": line})["commands"]
        devices[by].send(table, command_from_json(message))
        if "timer" in line:
            log = b"".join(record.body for record in table.read())
            assert [
                word for word in (b"ambush", b"rolls", b'"use"', b"hidden_dc") if word in log
            ] == []
    found = checked(table)
    assert found.ok and not {"unsigned", "new-device"} & {n.code for n in found.notices}
    assert found.commands["signed"] + found.commands["sealed"] == 14
