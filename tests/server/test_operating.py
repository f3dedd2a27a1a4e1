"""Deleting, backing up, readiness and metrics, on a server that is in play."""

import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from prometheus_client.parser import text_string_to_metric_families

from support.postgres import running_postgres
from support.server import bearer, serve_command, serving, wait_for
from wealwoe.auditing.audit import audit
from wealwoe.trust.witness import Witness
from wealwoe_adapters.cli.main import main
from wealwoe_adapters.receipts import Receipt, is_signed
from wealwoe_adapters.server import Limits
from wealwoe_adapters.stores import open_shelf, read_entries

KINDS = ["file", "sqlite", pytest.param("postgres", marks=pytest.mark.postgres)]


@pytest.fixture(scope="module")
def postgres():
    with running_postgres() as database:
        yield database


@pytest.fixture
def new_store(request, tmp_path):
    def make(kind, name="tables"):
        if kind == "postgres":
            return request.getfixturevalue("postgres").new_database()
        return "memory:" if kind == "memory" else f"{kind}:{tmp_path / name}"

    return make


def delete(table, seat):
    return table.server.http.delete(f"/tables/{table.id}", headers=bearer(table.tokens[seat]))


def closed_as_deleted(client):
    frame = client.closing()
    return (frame.code, frame.reason) == (4401, "This table was deleted.")


@pytest.mark.parametrize("kind", ["memory", *KINDS])
def test_the_gm_deletes_a_table_and_its_clients_are_told(kind, new_store):
    with serving(url := new_store(kind)) as server:
        table, other = server.table("rogue", None), server.table()
        table.send("gm", do="dice", formula="1d6", hidden=True)
        table.send("rogue", do="dice", formula="1d6", witness="rogue")
        assert [delete(table, seat).status_code for seat in ("rogue", None)] == [403, 403]
        with table.live("gm") as gm, table.live(None) as spectator:
            assert delete(table, "gm").json() == {"ok": True}
            assert closed_as_deleted(gm) and closed_as_deleted(spectator)
        assert table.get("rogue", "log").status_code == delete(table, "gm").status_code == 401
        assert other.send("gm", do="rest")["ok"]
        if kind != "memory":
            with open_shelf(url, readonly=True) as shelf:
                assert shelf.tables() == [bytes.fromhex(other.id)]


@pytest.mark.postgres
def test_other_processes_hear_of_a_deletion(postgres):
    url, unpolled = postgres.new_database(), Limits(poll_seconds=3600)
    with serving(url, limits=unpolled) as one, serving(url, limits=unpolled) as two:
        first, second = one.table("rogue"), one.table()
        with first.through(two).live("rogue") as rogue, second.live("gm") as gm:
            assert delete(first, "gm").is_success
            assert closed_as_deleted(rogue)
            done = CliRunner().invoke(main, ["tables", "--store", url, "--delete", second.id])
            assert done.exit_code == 0 and closed_as_deleted(gm)
    with open_shelf(url) as shelf:
        for part in "tables", "records", "secrets":
            assert shelf.query(f"SELECT count(*) FROM wealwoe_{part}") == [(0,)]


@pytest.mark.parametrize("kind", KINDS)
def test_a_backup_taken_in_play_is_restored_and_played_on(kind, new_store, tmp_path):
    url, anew, backup = new_store(kind), new_store(kind, "anew"), str(tmp_path / "backup.db")
    with serving(url, limits=Limits(burst=100_000)) as server, ThreadPoolExecutor(1) as threads:
        quiet, busy = server.table("rogue"), server.table()
        quiet.send("gm", do="call", seat="rogue", hidden_dc=17)
        witness = Witness("rogue", quiet.id)
        nonce = witness.see_json(quiet.send("rogue", do="throw", witness="rogue"))
        receipt, stop, seqs = quiet.get("gm", "receipt").json(), threading.Event(), []

        def play():
            while not stop.is_set():
                seqs.append(busy.send("gm", do="dice", formula="1d6", hidden=True)["seq"])

        playing = threads.submit(play)
        try:
            before = wait_for(lambda: len(seqs) > 3 and seqs[-1])
            saved = CliRunner().invoke(main, ["backup", backup, "--store", url])
        finally:
            stop.set()
        playing.result()
    assert saved.exit_code == 0, saved.output
    assert CliRunner().invoke(main, ["restore", backup, "--store", anew]).exit_code == 0
    with serving(anew) as server:
        quiet, busy = quiet.through(server), busy.through(server)
        assert quiet.get("rogue", "receipt").json() == receipt
        assert quiet.send("gm", ask="state")["state"]["secrets"][0]["dc"] == 17
        assert "witnessed" in [
            event.get("grade") for event in quiet.send("rogue", **nonce)["events"]
        ]
        now = busy.send("gm", ask="state")
        assert now["seq"] >= before
        assert None not in [roll["total"] for roll in now["state"]["secrets"]]
        for table in quiet, busy:
            assert table.send("gm", do="note", text="on we go")["ok"]
            assert is_signed(Receipt.parse(table.get("gm", "receipt").json()["receipt"]))
            (log := tmp_path / "game.wwlog").write_bytes(table.get("gm", "log").content)
            assert audit(read_entries(log)).ok


@pytest.mark.skipif(sys.platform != "linux", reason="It limits another process's files")
def test_after_a_failed_write_one_that_fits_is_taken(tmp_path):
    import resource

    with serve_command(tmp_path, "--store", "file:tables") as server:
        table = server.table("rogue")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (32_768, 32_768))
        with table.live("rogue") as rogue:
            big = {"do": "encounter-table", "entries": ["x" * 2000] * 20}
            assert table.request("gm", "POST", "messages", json=big).status_code == 503
            assert table.send("gm", do="rest")["seq"] == 3
            assert rogue.until("record")["record"]["command"]["do"] == "rest"
        assert "File too large" in server.output()


@pytest.mark.parametrize("kind", KINDS)
def test_ready_touches_the_store(kind, new_store, request, tmp_path, monkeypatch):
    with serving(new_store(kind, "in/tables")) as server:
        assert server.http.get("/ready").json() == {"ok": True}
        if kind == "postgres":
            monkeypatch.setattr("wealwoe_adapters.stores.postgres.PATIENCE", 0.1)
            (database := request.getfixturevalue("postgres")).stop()
            request.addfinalizer(database.start)
        else:
            shutil.rmtree(tmp_path / "in")
        refused = server.http.get("/ready")
        assert refused.status_code == 503 and "tables" not in refused.text
        assert server.http.get("/health").is_success


def test_metrics_count_and_name_nobody():
    with serving(key="sesame") as server:
        table = server.table("rogue")
        server.http.get("/tables/stranger/me")
        with table.live("rogue") as rogue:
            rogue.send(do="note", text="x"), rogue.send(do="nonsense")
            text = server.http.get("/metrics", headers=bearer("sesame")).text
    samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
    found = {(s.name, s.labels.get("route"), s.labels.get("status")): s.value for s in samples}
    assert (
        found.items()
        >= {
            ("wealwoe_requests_total", "/tables", "201"): 1,
            ("wealwoe_requests_total", "/tables/{table}/me", "401"): 1,
            ("wealwoe_requests_total", "live", "200"): 1,
            ("wealwoe_requests_total", "live", "400"): 1,
            ("wealwoe_request_seconds_count", "live", None): 2,
            ("wealwoe_sockets", None, None): 1,
            ("wealwoe_tables_in_memory", None, None): 1,
        }.items()
    )
    for private in table.id[:12], *table.tokens.values(), "rogue", "stranger", "sesame":
        assert private not in text


@pytest.mark.parametrize(
    ("keys", "opens"),
    [({}, []), ({"key": "a"}, ["a"]), ({"key": "a", "metrics_key": "b"}, ["b"])],
)
def test_metrics_are_never_public(keys, opens):
    with serving(**keys) as server:
        tried = None, "a", "b", server.table().tokens["gm"]
        replies = {key: server.http.get("/metrics", headers=bearer(key)) for key in tried}
        assert [key for key, reply in replies.items() if reply.status_code != 401] == opens
