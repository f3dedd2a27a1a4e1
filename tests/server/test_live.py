"""Following a table over a WebSocket."""

import random
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support.server import serving
from wealwoe_adapters.receipts import Receipt, is_signed
from wealwoe_adapters.server import Limits


def test_a_client_gets_records_then_its_state_then_its_reply(table):
    with table.live("gm", after=2) as gm, table.live("rogue") as rogue:
        assert rogue.hello == {"type": "hello", "seat": "rogue", "role": "player", "seq": 3}
        gm.until("presence", connected=["gm", "rogue"])
        assert [record["seq"] for record in gm.records] == [3]
        gm.seen.clear()
        reply = gm.send(do="call", seat="rogue", dc=12)
        assert [message["type"] for message in gm.seen] == ["record", "state", "reply"]
        assert reply["events"] == gm.records[0]["events"]
        assert "DC 12" in gm.seen[0]["lines"][0]
        legal = rogue.until("state", seq=4)["legal"]
        assert [move["do"] for move in legal] == ["throw"]
        assert rogue.send(**legal[0])["ok"]
        rogue.socket.close()
        gm.until("presence", connected=["gm"])


def test_a_client_that_keeps_reconnecting_misses_and_repeats_nothing(table):
    stop, chance, got = threading.Event(), random.Random(1), []

    def write(seat):
        while not stop.is_set():
            assert table.send(seat, do="dice", formula="1d6")["ok"]

    with ThreadPoolExecutor() as threads:
        writers = [threads.submit(write, seat) for seat in ("gm", "fighter")]
        try:
            for _ in range(25):
                with table.live("rogue", after=len(got)) as client:
                    for _ in range(chance.randrange(12)):
                        client.until("record")
                got += client.records
        finally:
            stop.set()
        for writer in writers:
            writer.result()
    with table.live("rogue", after=len(got)) as client:
        client.until("state")
    assert len(got) > 100
    assert got + client.records == table.get("gm", "records").json()["records"]


def test_a_command_sent_again_after_a_lost_reply_counts_once(table):
    with table.live("rogue") as client:
        client.say(do="dice", formula="9d20", id="k")
        first = client.until("record")["record"]
    with table.live("rogue", after=first["seq"]) as client:
        again = client.send(do="dice", formula="9d20", id="k")
    assert (again["seq"], again["events"], client.records) == (first["seq"], first["events"], [])


def test_bad_messages_leave_the_socket_open(table):
    with table.live("rogue") as client:
        for text in "{", "[]", "", b"\xff", '{"do": "rest", "ref": {}}', '{"ask": "odds", "x": 1}':
            client.socket.send(text)
            assert client.until("reply")["error"]["code"] == "bad-command"
        assert client.send(ask="state")["seq"] == 3


@pytest.mark.parametrize(("after", "code"), [(4, 4409), (-1, 4400), ("1", 4400)])
def test_a_greeting_with_a_bad_seq_is_refused(table, after, code):
    with table.socket() as client:
        client.say(token=table.tokens["gm"], after=after)
        assert (client.closing().code, client.seen) == (code, [])


def test_a_live_state_is_the_one_that_a_question_gets(table):
    moves = [{"do": "roll", "system": "d20", "dc": 10, "hidden": n == 20} for n in range(22)]
    moves += [{"do": "amend", "roll": 22, "dc": 30, "reason": "steep"}, {"do": "reveal"}]
    moves += [{"do": "undo", "reason": "too soon"}, {"do": "call", "seat": "rogue", "hidden_dc": 9}]
    with table.live("gm") as gm, table.live("rogue") as rogue:
        for move in moves:
            seq = table.send("gm", **move)["seq"]
            for seat, client in ("gm", gm), ("rogue", rogue):
                shown = client.until("state", seq=seq)["state"]
                assert shown == table.send(seat, ask="state")["state"]
                assert ("secrets" in shown) == (seat == "gm")


def test_one_device_of_the_witness_gets_a_throw_even_after_a_restart(tmp_path):
    def claim(table, seat, seq, device):
        with table.live(seat) as client:
            reply = client.send(claim=seq, device=device)
        return reply["ok"] or reply["error"]["code"]

    with serving(store := f"sqlite:{tmp_path}/tables.db") as server:
        table = server.table("rogue", "fighter")
        table.invite(None)
        seq = table.send("gm", do="dice", formula="1d6", witness="rogue")["seq"]
        for seat in ("gm", "fighter", None):
            assert claim(table, seat, seq, "phone") == "not-allowed"
        assert claim(table, "rogue", seq, None) == "bad-command"
        assert claim(table, "rogue", seq, "laptop") is True
    with serving(store) as server:
        table = table.through(server)
        assert claim(table, "rogue", seq, "phone") == "conflict"
        assert claim(table, "rogue", seq, "laptop") is True
        assert table.send("rogue", do="nonce", nonce="ab" * 32)["ok"]
        assert claim(table, "rogue", seq, "laptop") == "wrong-phase"
        seq = table.send("gm", do="dice", formula="1d6", witness="rogue")["seq"]
        assert claim(table, "rogue", seq, "phone") is True


def test_a_silent_witness_does_not_stop_the_game():
    with serving(limits=Limits(witness_seconds=0.1)) as server:
        table = server.table("rogue")
        with table.live("gm") as gm:
            seq = table.send("rogue", do="dice", formula="1d6", witness="rogue")["seq"]
            state = gm.until("state", seq=seq + 1)["state"]
    assert "rogue sent no nonce" in gm.records[-1]["command"]["reason"]
    assert (state["throws"], state["last"]["origins"][0]["grade"]) == ([], "host")


def test_a_store_that_goes_back_to_a_backup_is_noticed(tmp_path):
    with (
        serving(f"sqlite:{tmp_path}/tables.db") as server,
        closing(sqlite3.connect(tmp_path / "tables.db")) as database,
        closing(sqlite3.connect(":memory:")) as backup,
    ):
        table = server.table("rogue")
        database.backup(backup)
        with table.live("rogue") as client:
            assert client.send(do="dice", formula="1d6")["seq"] == 3
            backup.backup(database)
            assert table.send("gm", do="rest")["error"]["code"] == "unavailable"
            assert client.closing().code == 1013
        with table.socket() as client:
            client.say(token=table.tokens["rogue"], after=3)
            assert client.closing().code == 4409
        assert table.send("gm", do="rest")["seq"] == 3


def test_a_receipt_on_the_socket_pins_the_latest_record(table):
    with table.live("gm") as gm, table.live(None) as spectator:
        for _ in range(2):
            made = gm.send(do="dice", formula="1d6")
            line = spectator.send(ask="receipt")["receipt"]
            receipt = Receipt.parse(line)
            assert (receipt.count, receipt.head.hex()) == (made["seq"], made["hash"])
            assert is_signed(receipt)
            assert gm.send(ask="receipt")["receipt"] == line
            assert table.get("rogue", "receipt").json()["receipt"] == line


def test_a_heartbeat_is_answered_as_it_is_over_http(table):
    with table.live("gm") as gm:
        seq = table.send("rogue", do="dice", formula="1d6")["seq"]
        reply = gm.send(ask="records", limit=0)
        assert (reply["seq"], reply["records"]) == (seq, [])
        assert gm.send(ask="records", limit=False)["error"]["code"] == "bad-command"


def test_a_revoked_token_is_refused_at_once_at_a_table_that_is_followed(table):
    with table.live("gm"):
        assert table.get("rogue", "receipt").status_code == 200
        (own,) = (
            t["id"] for t in table.get("gm", "tokens").json()["tokens"] if t["seat"] == "rogue"
        )
        assert table.request("gm", "DELETE", f"tokens/{own}").status_code == 200
        assert [table.get("rogue", path).status_code for path in ("me", "receipt")] == [401, 401]
