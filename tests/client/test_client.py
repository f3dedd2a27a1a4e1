"""The Python client and `wealwoe play LINK`, against a real server."""

import json
import logging
import os
import ssl
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from support.proxies import certificate, free_port
from support.server import PATIENCE, serve_command, serving, wait_for
from wealwoe import Join, Refused, Roll, Table, WealwoeError, audit, limits
from wealwoe_adapters.client import Client, Disconnected
from wealwoe_adapters.receipts import is_signed, verify
from wealwoe_adapters.server import create_app
from wealwoe_adapters.stores import open_shelf

WEALWOE = [sys.executable, "-c", "from wealwoe_adapters.cli.main import main; main()"]
SIMPLE = {"rules": "2d10-simple"}


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


@pytest.fixture
def table(server):
    return server.table("ann", "bo", typed_dice=True, **SIMPLE)


@pytest.fixture
def sit(tmp_path):
    with ExitStack() as stack:
        yield lambda table, seat, device="laptop", **how: stack.enter_context(
            Client(table.link(seat), folder=tmp_path / device, **how)
        )


def checked(client, *others):
    client.receipt()
    notes = [note for each in (client, *others) for note in each.notes]
    found = audit(client.read(), notes=notes, is_signed=is_signed, verify=verify)
    assert found.ok, found.findings
    return found


def codes(found):
    return [notice.code for notice in found.notices]


def test_a_player_rolls_witnesses_and_signs(table, sit):
    ann = sit(table, "ann")
    record = ann.send(Roll(by="ann", dc=10))
    assert (record.seq, ann.state.last.throws[0].grade) == (4, "witnessed")
    assert ann.say("roll +3 dc 13 = 6 0") == [] and ann.state.last.total == 19
    assert "55" in " ".join(ann.say("odds dc 11"))
    assert ann.ask({"ask": "state"})["seq"] == 6
    found = checked(ann)
    assert (found.confirmed, found.commands["signed"], found.notices) == ({4}, 3, ())
    assert ann.alarms == ()


def test_a_player_witnesses_the_gms_hidden_roll(table, sit):
    ann, gm = sit(table, "ann"), sit(table, "gm")
    seen = []
    ann.subscribe(lambda record, before: seen.append((before.seq, record.seq)))
    gm.send({"do": "roll", "hidden": True, "hidden_dc": 12})
    assert gm.wait(lambda state: state.last)
    gm.say("character Ogre hidden club attack +6")
    gm.send({"do": "reveal"})
    wait_for(lambda: len(seen) == 4)
    assert seen == [(3, 4), (4, 5), (5, 6), (6, 7)]
    found = checked(ann)
    assert [found.sender(seq) for seq in range(4, 8)] == ["sealed", "signed", "sealed", "signed"]
    assert (found.confirmed, ann.alarms) == ({4}, ())


def test_everyone_rolls_at_once(table, sit):
    clients = [sit(table, seat) for seat in ("ann", "bo", "gm")]
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda client: [client.say("roll") for _ in range(4)], clients))
    assert clients[0].wait(lambda state: len(state.results) == 12)
    found = checked(*clients[:2])
    assert (len(found.confirmed), found.commands["signed"], found.notices) == (12, 24, ())


def test_refusals_name_their_cause(table, sit):
    ann = sit(table, "ann")
    for act, code in [
        (lambda: ann.send({"do": "undo", "reason": "no"}), "not-allowed"),
        (lambda: ann.send({"do": "rol"}), "bad-command"),
        (lambda: ann.send(Roll(by="bo")), "not-allowed"),
        (lambda: ann.say("frobnicate"), "bad-command"),
        (lambda: ann.ask({"do": "roll"}), "bad-command"),
    ]:
        with pytest.raises(Refused) as refused:
            act()
        assert refused.value.code == code
    table.invite(None)
    with pytest.raises(Refused, match="spectator"):
        sit(table, None).send({"do": "roll"})


def test_a_message_that_the_server_cannot_read_is_refused_and_not_waited_for(table, sit):
    ann = sit(table, "ann", timeout=PATIENCE)
    deep = json.loads("[" * 200 + "]" * 200)
    for dc, cause in (deep, "nested"), ("1" * limits.MESSAGE_BYTES, "bytes at most"):
        with pytest.raises(Refused, match=cause):
            ann.ask({"ask": "odds", "dc": dc})


def test_the_key_is_kept_for_its_owner_alone_and_a_second_device_is_vouched_for(table, sit):
    with sit(table, "ann") as first:
        first.say("roll")
    again, phone = sit(table, "ann"), sit(table, "ann", "phone")
    assert again.key == first.key != phone.key and again.notes == first.notes
    if os.name == "posix":
        modes = {stat.S_IMODE(path.stat().st_mode) for path in again.folder.iterdir()}
        assert modes == {0o600}
    phone.say("roll")
    assert again.wait(lambda state: state.seq == 7)
    assert codes(checked(again, phone)) == ["new-device"]
    again.say(f"vouch {phone.key.hex()}")
    found = checked(again, phone)
    assert (found.notices, found.confirmed, found.commands["signed"]) == ((), {4, 6}, 5)


@pytest.mark.parametrize("second", ["laptop", "phone"])
def test_two_clients_of_one_seat_give_one_nonce(table, sit, second):
    clients = sit(table, "ann"), sit(table, "ann", second)
    for rolls in range(1, 5):
        assert table.send("gm", do="roll", witness="ann")["ok"]
        assert all(c.wait(lambda state, n=rolls: len(state.results) == n) for c in clients)
    assert len(checked(*clients).confirmed) == 4


def test_the_gm_acts_as_a_player_through_a_second_link(table, sit):
    ann = sit(table, "ann")
    ann.say("note Hello")
    made = table.invite("ann")
    table.send("ann", do="roll", faces=[1, 1])
    table.request("gm", "DELETE", f"tokens/{made['id']}")
    table.invite("gm"), table.invite("cy")
    found = checked(ann)
    assert [(n.seq, n.code) for n in found.notices] == [(5, "second-link"), (6, "unsigned")]


def test_only_a_link_after_the_first_is_recorded(tmp_path):
    with serving(store := f"sqlite:{tmp_path / 'tables.db'}") as server:
        table = server.table(**SIMPLE)
    with open_shelf(store) as shelf:  # a seat with no link, as in a log brought in
        Table(shelf.store(bytes.fromhex(table.id))).send(Join(by="ann"))
    with serving(store) as server:
        table = table.through(server)
        made = table.invite("ann")
        assert table.send("gm", ask="state")["seq"] == 2
        table.request("gm", "DELETE", f"tokens/{made['id']}")
        table.invite("ann")
        (record,) = table.send("gm", ask="records", after=2)["records"]
        assert record["command"] == {"do": "link", "by": "gm", "seat": "ann"}


def test_a_restart_in_mid_throw_loses_nothing(tmp_path, sit):
    store, port = f"sqlite:{tmp_path / 'tables.db'}", free_port()
    with ThreadPoolExecutor() as threads:
        with serving(store, port=port) as first:
            table = first.table("ann", **SIMPLE)
            ann = sit(table, "ann")
            ann.say("roll")
        wait_for(lambda: ann.status == "reconnecting")
        rolling = threads.submit(ann.send, {"do": "roll"})
        with serving(store, port=port):
            assert rolling.result(PATIENCE).seq == 5
            assert (checked(ann).confirmed, ann.alarms) == ({3, 5}, ())


def test_a_log_that_was_wound_back_raises_an_alarm(tmp_path, sit):
    database, port = tmp_path / "tables.db", free_port()
    with serving(f"sqlite:{database}", port=port) as server:
        table = server.table("ann", **SIMPLE)
    backup = database.read_bytes()
    with serving(f"sqlite:{database}", port=port), sit(table, "ann") as ann:
        ann.say("roll")
    database.write_bytes(backup)
    with serving(f"sqlite:{database}", port=port):
        assert sit(table, "ann").alarms == (
            (3, "The log no longer holds this record as you saw it."),
        )


def test_it_works_under_a_path(sit):
    app = create_app("memory:")
    with serving(app=Starlette(routes=[Mount("/dice", app)])) as outer:
        table = type(outer)(f"{outer.url}/dice").table("ann", **SIMPLE)
        with sit(table, "ann") as ann:
            assert ann.send({"do": "roll"}).seq == 3


def test_it_works_over_tls_and_trusts_no_stranger(tmp_path, sit):
    cert, key = certificate(tmp_path)
    trust = ssl.create_default_context(cafile=cert)
    with serve_command(tmp_path, "--tls-cert", cert, "--tls-key", key, trust=trust) as server:
        table = server.table("ann", **SIMPLE)
        with pytest.raises(Disconnected, match="not trusted"):
            sit(table, "ann")
        with sit(table, "ann", ssl=trust) as ann:
            ann.say("roll")
            assert checked(ann).confirmed == {3}


def test_no_token_is_ever_shown(table, sit, caplog):
    caplog.set_level(logging.DEBUG, "websockets.client")
    token, made = table.tokens["bo"], table.invite("ann")
    for broken in (f"#token={token}", table.link("bo")[:-1], table.link("bo").replace("tab", "")):
        with pytest.raises(WealwoeError, match="link") as raised:
            Client(broken)
        assert token[:-1] not in str(raised.value)
    ann = sit(table, "ann")
    table.request("gm", "DELETE", f"tokens/{made['id']}")
    with pytest.raises(Disconnected, match="revoked"):
        ann.wait(lambda _: False)
    assert made["token"] not in caplog.text + repr(vars(ann))


def wealwoe(folder, *arguments, lines=""):
    settings = os.environ | {"WEALWOE_HOME": str(folder)}
    return subprocess.run(
        [*WEALWOE, *arguments],
        input=lines,
        capture_output=True,
        text=True,
        env=settings,
        cwd=folder,
    )


def test_a_script_is_played_as_the_seat_and_leaves_evidence(table, tmp_path):
    done = wealwoe(tmp_path, "play", table.link("ann"), lines="roll +3 dc 13\nbo roll\nroll\n")
    assert (done.returncode, "Line 2: " in done.stderr) == (2, True)
    assert "ann" in done.stdout and table.tokens["ann"] not in done.stdout + done.stderr
    (evidence,) = tmp_path.glob("*/evidence.json")
    assert str(evidence) in done.stdout
    found = json.loads(wealwoe(tmp_path, "audit", evidence, "--json").stdout)
    assert (found["ok"], found["confirmed"], found["pinned"]) == (True, 1, 5)
    assert found["commands"]["signed"] == 2


def test_leaving_ends_a_script_well(table, tmp_path):
    done = wealwoe(tmp_path, "play", table.link("ann"), lines="leave\nroll\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert "You have left this table." in done.stdout and "Seats: ann" not in done.stdout


def test_a_link_that_the_shell_cut_makes_no_file(table, tmp_path):
    done = wealwoe(tmp_path, "play", table.link("ann").partition("&")[0])
    assert (done.returncode, "in quotes" in done.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []
