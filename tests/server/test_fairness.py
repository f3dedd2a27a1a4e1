"""One user does not hold up the others. Order and counts are checked, never time."""

import asyncio
import threading
from functools import partial

import pytest

from support.server import serving
from wealwoe_adapters.server import Limits, limits
from wealwoe_adapters.server.replies import Denied
from wealwoe_adapters.server.sharing import Asker, FairThreads
from wealwoe_adapters.server.workers import Workers


def order_of(names, dropped=()):
    """A name is a table's letter, a token's, and a number. All are queued before the first ends."""
    queued, done = threading.Event(), []

    async def main():
        threads = FairThreads(1, "test")
        tasks = {
            name: asyncio.create_task(
                threads.run(
                    Asker(*name[:2]), partial(lambda n: queued.wait() and done.append(n), name)
                )
            )
            for name in names.split()
        }
        await asyncio.sleep(0)
        for name in dropped:
            tasks.pop(name).cancel()
        queued.set()
        await asyncio.gather(*tasks.values())
        threads.close()

    asyncio.run(main())
    return " ".join(done)


def test_turns_go_round_the_tables_and_then_their_tokens():
    assert order_of("As1 As2 As3 Ap1 Bq1 Bq2 Cr1") == "As1 Bq1 Cr1 Ap1 Bq2 As2 As3"


def test_a_job_whose_asker_left_is_not_started_and_frees_its_turn():
    assert order_of("As1 As2 Bq1 As3", dropped=["As1", "Bq1"]) == "As1 As2 As3"


def test_a_table_has_one_thread_at_a_time():
    async def main():
        threads, free, started = FairThreads(2, "test"), threading.Event(), []
        held = [
            asyncio.create_task(
                threads.run(Asker("A", token), lambda: started.append(0) or free.wait())
            )
            for token in "pq"
        ]
        await asyncio.sleep(0)
        await threads.run(Asker("B", "r"), lambda: None)
        assert len(started) <= 1
        free.set()
        await asyncio.gather(*held)
        threads.close()

    asyncio.run(main())


@pytest.mark.slow
def test_a_cheap_job_passes_jobs_that_never_end():
    async def main():
        workers = Workers(2, 3600)
        endless = [
            asyncio.create_task(workers.run(Asker(table, "s"), exec, "while True: pass"))
            for table in "AB"
        ]
        try:
            while len(workers._last._all) < 2:
                await asyncio.sleep(0.01)
            for asker in Asker("C", "p"), Asker("A", "p"), Asker("A", "s"):
                assert await workers.run(asker, sum, [1, 2]) == 3
            middling = (
                "import time\nt = time.process_time()\nwhile time.process_time() < t + 0.3: 0"
            )
            await workers.run(Asker("A", "p"), exec, middling, {})
            assert not any(task.done() for task in endless)
        finally:
            for task in endless:
                task.cancel()
            workers.close()

    asyncio.run(asyncio.wait_for(main(), 120))


def test_a_spectators_full_queue_neither_refuses_nor_holds_a_player():
    dear = {"ask": "odds", "formula": "100d20", "against": {"formula": "100d20"}}
    with serving(limits=Limits(questions_per_table=4)) as server:
        table = server.table("rogue", None, typed_dice=True)
        table.send("rogue", do="roll", dc=13, faces=[4, 6])
        with table.live(None) as spectator:
            for ref in range(5):
                spectator.say(**dear, ref=ref)
            assert spectator.until("reply")["error"]["code"] == "rate-limited"
            assert table.send("rogue", ask="odds", dc=10)["ok"]
            spectator.say(ask="state", ref="after")
            spectator.until("reply", ref="after")
            assert sum(message["type"] == "reply" for message in spectator.seen) < 6


@pytest.fixture
def slept(monkeypatch):
    """The waits that sizes impose, on a clock that moves only by them."""
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(limits, "asyncio", type("Asyncio", (), {"sleep": sleep}))
    monkeypatch.setattr(limits, "time", type("Time", (), {"monotonic": lambda: sum(waits)}))
    return waits


@pytest.mark.parametrize("how", ["download", "records", "reply", "socket", "catching up"])
def test_large_replies_are_paid_for_by_their_size(how, slept):
    with serving(
        limits=Limits(burst=100, requests_per_second=50, bytes_per_request=1000)
    ) as server:
        table = server.table("rogue")
        for _ in range(20):
            table.send("gm", do="note", text="x" * 2000)
        for _ in range(4):
            if how == "download":
                assert table.get("rogue", "log", format="jsonl").text.count("\n") == 22
            elif how == "records":
                assert len(table.get("rogue", "records").json()["records"]) == 22
            elif how == "reply":
                assert table.send("rogue", do="dice", formula="1000d1000")["ok"]
                assert table.send("rogue", do="dice", formula="1000d1000")["ok"]
            else:
                with table.live("rogue", after=0 if how == "catching up" else None) as rogue:
                    rogue.until("state")
                    for _ in range(2 * (how == "socket")):
                        assert rogue.send(do="dice", formula="1000d1000")["ok"]
        waited = sum(slept)
        assert waited > 0.5
        assert table.get("gm", "me").is_success and sum(slept) == waited


def test_only_a_few_requests_may_wait_off_a_debt():
    async def main():
        sizes = limits.Sizes(Limits())
        sizes.charge("greedy", 10**9)
        assert sizes.debt("greedy") <= 10 and sizes.debt("other") == 0
        waiting = [asyncio.create_task(sizes.admit("greedy")) for _ in range(4)]
        await asyncio.sleep(0)
        with pytest.raises(Denied, match="large replies"):
            await sizes.admit("greedy")
        assert not any(task.done() for task in waiting)

    asyncio.run(main())
