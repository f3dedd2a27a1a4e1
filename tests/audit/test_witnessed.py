"""Witnessed dice: every throw of every system, and what can go wrong between its records."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest
from attrs import evolve

from support.hosts import Hosted, audit, changed, event_of, notices
from wealwoe import MemoryStore, StoreError, Table, answer
from wealwoe import events as e
from wealwoe.commands import Throwing
from wealwoe.log.tags import COMMANDS
from wealwoe.trust import proofs
from wealwoe.trust.evidence import read_notes
from wealwoe.trust.witness import Dispute, Witness
from wealwoe_adapters.stores import read_entries

WEALWOE = [sys.executable, "-c", "from wealwoe_adapters.cli.main import main; main()"]


def do(by, what, **fields):
    return {"do": what, "by": by, **fields}


FAVOURED = [do("gm", "call", seat="rogue", dc=12, favorable=True, unfavorable=True)]
IN_THE_WINDOW = [*FAVOURED, do("rogue", "throw", faces=[2, 5])]
INSPIRED = [do("gm", "award", to="rogue")]
TWO_D10 = {"system": "2d10", "dc": 12}
# What leads up to a throw, and then the command that throws.
THROWS = {
    "weal-woe": [do("rogue", "roll", dc=12, label="Überfall 🎲")],
    "2d10": [do("rogue", "roll", **TWO_D10, advantage=2)],
    "d20": [do("rogue", "roll", system="d20", dc=12, disadvantage=1)],
    "dice-chain": [do("rogue", "roll", system="dice-chain", dc=12, modifier=2)],
    "actlite": [do("rogue", "roll", system="actlite", dc=12, advantage=1)],
    "plain": [do("fighter", "dice", formula="4d6kh3 - d4 + d1000")],
    "the GM's": [do("gm", "roll", dc=12)],
    "called": [*FAVOURED, do("rogue", "throw")],
    "for a player": [*FAVOURED, {**do("gm", "throw"), "for": "rogue"}],
    "contest": [
        do("gm", "contest", first={"seat": "rogue"}, second={"seat": "gm"}),
        do("gm", "throw", roll=2),
    ],
    "weal die": [*IN_THE_WINDOW, do("rogue", "add")],
    "woe die": [*IN_THE_WINDOW, do("gm", "add")],
    "inspiration die": [*INSPIRED, *IN_THE_WINDOW, do("rogue", "inspire")],
    "2d10 inspiration": [
        *INSPIRED,
        do("rogue", "roll", **TWO_D10, faces=[2, 5]),
        do("rogue", "inspire"),
    ],
    "luck": [do("rogue", "roll", **TWO_D10, luck=1, faces=[2, 5]), do("rogue", "luck")],
    "reroll": [do("rogue", "roll", **TWO_D10, halfling=True, faces=[1, 1]), do("rogue", "reroll")],
    "portent": [do("fighter", "foresee")],
    "tick": [do("gm", "tick")],
    "travel": [do("gm", "travel", terrain="forest")],
    "flat check": [do("gm", "encounter-check", modifier=3)],
    "encounter": [do("gm", "encounter-table", entries=["rats", "a dragon"]), do("gm", "encounter")],
    "damage": [
        do("rogue", "roll", kind="attack", damage="2d6", faces=[3, 8]),
        do("rogue", "damage"),
    ],
    "initiative": [do("gm", "initiative"), do("gm", "initiative", foes=[{"name": "Ogre"}])],
    "thrown anew": [do("rogue", "roll", witness="fighter"), do("gm", "abandon", reason="silent")],
}
every_throw = pytest.mark.parametrize("messages", THROWS.values(), ids=THROWS)


def requested(messages, store=None):
    game = Hosted(store=store)
    *before, last = messages
    for message in (*before, {**last, "witness": "rogue"}):
        reply = answer(game.table, message)
        assert reply["ok"], reply
    return game


def test_every_command_that_throws_is_tried():
    throwing = {name for _, name, kind in COMMANDS if issubclass(kind, Throwing)}
    assert {messages[-1]["do"] for messages in THROWS.values()} == throwing


@every_throw
def test_a_witnessed_throw_plays_as_the_same_dice_typed_would(messages):
    game = requested(messages)
    request = event_of(game.records[-1], e.ThrowRequested)
    assert not any(type(event) is e.DiceThrown for event in game.records[-1].events)
    (record,) = game.witness.attend(game.table)
    thrown, secret = event_of(record, e.DiceThrown), event_of(record, e.ThrowWitnessed).secret
    (note,) = game.witness.notes
    assert thrown.grade == "witnessed"
    assert thrown.faces == proofs.witnessed_faces(
        secret, note.commitment, note.nonce, request.sides
    )
    found = game.audit(notes=game.witness.notes)
    assert (found.ok, found.confirmed, found.throws["witnessed"]) == (True, {request.throw}, 1)

    typed = Hosted()
    for message in (*messages[:-1], {**messages[-1], "faces": list(thrown.faces)}):
        assert answer(typed.table, message)["ok"]
    assert json.dumps(game.state).replace("witnessed", "typed") == json.dumps(
        typed.state | {"key": game.state["key"]}
    )


@every_throw
def test_a_lost_secret_ends_in_an_abandonment_and_a_new_throw(messages):
    game = requested(messages)
    del game.store._secrets[game.table.state.throws[0].commitment]
    lost, second = game.witness.attend(game.table)
    assert event_of(lost, e.ThrowAbandoned).reason == "the host lost its secret"
    assert lost.command.nonce != second.command.nonce
    assert event_of(second, e.DiceThrown).grade == "witnessed"
    found = game.audit(notes=game.witness.notes)
    assert (found.ok, found.confirmed, game.table.state.throws) == (True, {lost.seq}, ())
    assert (lost.seq, "abandoned") in notices(found)


@every_throw
def test_a_silent_witness_never_blocks_the_game(messages):
    game = requested(messages)
    assert (game.seq, "pending-throw") in notices(game.audit())
    game.do("gm", "away", seat="rogue")
    (abandon,) = (move for move in game.table.legal("gm") if type(move).__name__ == "Abandon")
    record = game.table.send(abandon)
    assert (event_of(record, e.DiceThrown).grade, game.table.state.throws) == ("seeded", ())
    assert game.audit().ok


class Failing(MemoryStore):
    failing = False

    def append(self, record):
        if self.failing:
            raise StoreError("The disk is full.")
        super().append(record)


@every_throw
def test_after_a_crash_between_the_records_the_same_nonce_finishes_the_throw(messages):
    game = requested(messages, Failing())
    game.store.failing = True
    with pytest.raises(StoreError):
        game.witness.attend(game.table)
    game.store.failing = False
    (noted,) = game.witness.notes
    witness = Witness("rogue", game.state["table"], notes=game.lines)
    (record,) = witness.attend(Table(game.store))
    assert record.command.nonce == noted.nonce
    assert game.audit(notes=witness.notes).confirmed == {noted.seq}


def test_a_damaged_secret_counts_as_lost():
    game = requested(THROWS["weal-woe"])
    name = game.table.state.throws[0].commitment
    game.store.put_secret(name, b"\0" + game.store.get_secret(name)[1:])
    assert len(game.witness.attend(game.table)) == 2
    assert game.audit().ok


def test_a_store_that_keeps_no_secrets_does_not_trap_the_witness():
    game = requested(THROWS["weal-woe"])
    game.store.get_secret = lambda name: None
    assert len(game.witness.attend(game.table)) == 2
    game.do("gm", "abandon", reason="the store is broken")
    assert game.table.state.last.roll == 1


def test_a_pending_throw_holds_its_die_and_its_roll():
    game = requested(THROWS["weal die"])
    assert (game.pools, game.state["open"][0]["phase"]) == ((4, 5), "throwing")
    assert game.refused("gm", "add") == "wrong-phase"
    assert game.refused("gm", "amend", dc=20, reason="too easy") == "wrong-phase"
    assert game.refused("gm", "undo", reason="no") == "wrong-phase"
    assert game.refused("fighter", "nonce", nonce="07" * 32) == "not-allowed"
    assert game.refused("rogue", "nonce", nonce="07") == "bad-command"
    game.witness.attend(game.table)
    game.do("gm", "undo", reason="both records go")
    assert (game.pools, game.state["open"][0]["dice"]) == ((5, 5), [2, 5])
    assert game.audit().notices[-1].records == (8, 9)


def test_a_witness_is_a_present_player_and_the_dice_are_not_typed():
    game = Hosted()
    game.do("ranger", "away")
    assert game.refused("rogue", "roll", witness="gm") == "not-allowed"
    assert game.refused("rogue", "roll", witness="ranger") == "not-allowed"
    assert game.refused("rogue", "roll", witness="nobody") == "bad-command"
    assert game.refused("rogue", "roll", witness="rogue", faces=[1, 2]) == "bad-command"


def test_a_retried_nonce_gets_its_first_record_back():
    game = requested(THROWS["weal-woe"])
    request = game.records[-1]
    first = game.table.send(game.witness.see(request))
    assert game.table.send(game.witness.see(request)) == first
    assert len(game.lines) == 1


def test_no_nonce_leaves_before_its_note_is_kept():
    game = requested(THROWS["weal-woe"])

    def full_disk(line):
        raise OSError("No space left on device")

    witness = Witness("rogue", game.table.state.table, keep=full_disk)
    with pytest.raises(OSError, match="No space"):
        witness.attend(game.table)
    assert (witness.notes, len(game.table.state.throws)) == ((), 1)


def test_notes_cut_at_any_byte_by_a_crash_do_not_stop_the_witness():
    game = Hosted()
    game.witnessed("rogue", "roll")
    game.witnessed("rogue", "roll", label='a } and a "quote" \\')
    request, (first, second) = game.records[-2], game.lines
    for size in range(len(second) - 1):
        file = [first + second[:size]]
        witness = Witness("rogue", game.table.state.table, notes=file[0], keep=file.append)
        nonce = witness.see(request).nonce
        again = Witness("rogue", game.table.state.table, notes="".join(file))
        assert [note.seq for note in again.notes] == [6, 8]
        assert again.see(request).nonce == nonce


def test_a_commitment_shown_in_a_second_record_gets_no_nonce():
    game = Hosted()
    game.witnessed("rogue", "roll")
    (again,) = changed([game.records[5]], 1, e.ThrowRequested, throw=8)
    with pytest.raises(Dispute, match="repeats the commitment"):
        game.witness.see(evolve(again, seq=8))


def test_after_a_restored_backup_the_witness_objects_once_and_plays_on():
    game = Hosted()
    game.witnessed("rogue", "roll")
    game.rewind(5)
    game.do("rogue", "roll", witness="rogue")
    with pytest.raises(Dispute, match="two different records 6"):
        game.witness.attend(game.table)
    assert len(game.witness.attend(game.table)) == 1
    assert len({note.nonce for note in game.witness.notes}) == 2


@pytest.mark.parametrize(
    "reply", [{"events": 3}, {"events": [{}]}, {"events": [], "seq": 1, "hash": "zz"}]
)
def test_a_reply_that_is_no_record_is_a_dispute(reply):
    with pytest.raises(Dispute, match="not a record"):
        Witness("rogue", bytes(16)).see_json(reply)


@contextmanager
def running(log):
    """`wealwoe run`, which is killed at the end, with no chance to tidy up."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*WEALWOE, "run", str(log)], **pipes) as process:

        def send(message):
            print(json.dumps(message), file=process.stdin, flush=True)
            reply = json.loads(process.stdout.readline())
            assert reply["ok"], (message, reply)
            return reply

        try:
            yield send
        finally:
            process.kill()


def seated(send, lines):
    table = send(do("gm", "start"))["state"]["table"]
    for player in ("rogue", "fighter"):
        send(do(player, "join"))
    return Witness("rogue", table, keep=lines.append)


def test_every_throw_through_wealwoe_run(tmp_path):
    log, lines = tmp_path / "game.wwlog", []
    with running(log) as send:
        witness = seated(send, lines)
        for *before, last in THROWS.values():
            for message in before:
                opened = send(message)["state"]["open"]
            on_roll = {"roll": opened[-1]["roll"]} if "roll" in last else {}
            reply = send(witness.see_json(send({**last, **on_roll, "witness": "rogue"})))
            assert witness.see_json(reply) is None
            assert [x["grade"] for x in reply["events"] if x["type"] == "dice-thrown"] == [
                "witnessed"
            ]
            # Undone, since the dice are real: a double would leave inspiration behind.
            while send({"ask": "state"})["state"]["undos"]:
                send(do("gm", "undo", reason="next"))
    found = audit(read_entries(log), notes=read_notes(lines))
    assert (found.ok, len(found.confirmed)) == (True, len(THROWS))


@pytest.mark.parametrize("secrets_lost", [False, True])
def test_wealwoe_run_is_killed_between_the_two_records(tmp_path, secrets_lost):
    log, lines = tmp_path / "game.wwlog", []
    with running(log) as send:
        nonce = seated(send, lines).see_json(send(do("rogue", "roll", witness="rogue")))
    if secrets_lost:
        (tmp_path / "game.wwlog.secrets").unlink()
    with running(log) as send:
        state = send({"ask": "state"})["state"]
        witness = Witness("rogue", state["table"], notes=lines, keep=lines.append)
        (pending,) = state["throws"]
        (request,) = send({"ask": "records", "after": pending["throw"] - 1})["records"]
        assert witness.see_json(request) == nonce
        while nonce:
            nonce = witness.see_json(reply := send(nonce))
    assert [die["grade"] for die in reply["state"]["last"]["origins"]] == ["witnessed"] * 2
    found = audit(read_entries(log), notes=read_notes(lines))
    assert (found.ok, found.confirmed) == (True, {4 + secrets_lost})
