"""Two server processes on one PostgreSQL database."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from support.postgres import running_postgres
from support.server import serve_command, wait_for
from wealwoe.auditing.audit import audit
from wealwoe.trust.witness import Witness
from wealwoe_adapters.stores import read_entries

pytestmark = pytest.mark.postgres

SEATS = ("rogue", "fighter", "ranger", "bard")
# With polling this slow, only LISTEN/NOTIFY can bring the news.
SETTINGS = ("--limit", "poll_seconds=3600", "--limit", "burst=1000000")


@pytest.fixture(scope="module")
def postgres():
    with running_postgres() as database:
        yield database


@pytest.fixture
def servers(postgres, tmp_path):
    arguments = ("--store", postgres.new_database(), *SETTINGS)
    with serve_command(tmp_path, *arguments) as one, serve_command(tmp_path, *arguments) as two:
        yield one, two
    assert "Traceback" not in one.output() + two.output()


def test_seats_secrets_and_news_are_shared(servers):
    here = servers[0].table()
    there = here.through(servers[1])
    made = there.invite("rogue")
    with here.live("gm") as gm, there.live("rogue") as rogue:
        gm.until("presence", connected=["gm", "rogue"])
        gm.send(do="call", seat="rogue", hidden_dc=17)
        assert [move["do"] for move in rogue.until("state", seq=3)["legal"]] == ["throw"]
        assert there.send("gm", ask="state")["state"]["secrets"][0]["dc"] == 17

        witness = Witness("rogue", here.id)
        nonce = witness.see_json(here.send("rogue", do="throw", witness="rogue"))
        landed = rogue.send(**nonce)
        witness.see_json(landed)
        assert "witnessed" in [event.get("grade") for event in landed["events"]]
        assert gm.until("state", seq=5)["state"]["throws"] == []
        assert here.get("gm", "receipt").json() == there.get("gm", "receipt").json()

        assert here.request("gm", "DELETE", f"tokens/{made['id']}").is_success
        assert rogue.closing().code == 4401
        assert there.get("rogue", "me").status_code == 401


@pytest.mark.slow
def test_one_history_through_a_race_a_kill_and_a_database_crash(servers, postgres, tmp_path):
    tables = [servers[0].table(*SEATS, None)]
    tables.append(tables[0].through(servers[1]))
    acknowledged, stop = {}, threading.Event()

    def race(number, seat):
        """Each command goes to the other process than the last, and again until it is answered."""
        count = 0
        while not stop.is_set():
            count += 1
            key = f"{seat}-{count}"
            for _ in range(1000):
                number += 1
                try:
                    reply = tables[number % 2].send(seat, do="dice", formula="4d20", id=key)
                except httpx.TransportError:
                    continue
                if reply["ok"]:
                    break
                assert reply["error"]["code"] == "unavailable", reply
                time.sleep(0.05)
            acknowledged[key] = reply["seq"], reply["hash"], reply["events"]

    def play_on():
        goal = len(acknowledged) + 60
        wait_for(lambda: len(acknowledged) >= goal or any(racer.done() for racer in racers))

    with tables[1].live(None, after=0) as follower, ThreadPoolExecutor(len(SEATS)) as threads:
        racers = [threads.submit(race, *numbered) for numbered in enumerate(SEATS)]
        try:
            play_on()
            postgres.restart("immediate")
            play_on()
            servers[0].process.kill()
            play_on()
            postgres.restart()
            play_on()
        finally:
            stop.set()
        for racer in racers:
            racer.result()
        last = tables[1].send("gm", ask="state")["seq"]
        follower.until("state", seq=last)

    records = follower.records
    assert len(acknowledged) >= 240
    assert [record["seq"] for record in records] == list(range(1, 6 + len(acknowledged)))
    kept = {r["command"]["id"]: (r["seq"], r["hash"], r["events"]) for r in records[5:]}
    assert kept == acknowledged
    (log := tmp_path / "table.wwlog").write_bytes(tables[1].get("gm", "log").content)
    verdict = audit(read_entries(log))
    assert (verdict.ok, verdict.records, verdict.head.hex()) == (True, last, records[-1]["hash"])


@pytest.mark.slow
def test_while_the_database_is_down_a_command_is_told_to_try_again(postgres, tmp_path):
    with serve_command(tmp_path, "--store", postgres.new_database()) as server:
        table = server.table()
        postgres.stop()
        try:
            refused = table.request("gm", "POST", "messages", json={"do": "rest", "id": "k"})
        finally:
            postgres.start()
        assert refused.status_code == 503
        assert str(postgres.port) not in refused.text
        assert table.send("gm", do="rest", id="k")["seq"] == 2
