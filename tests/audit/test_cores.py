"""An audit that is shared out gives exactly the report of one that is not."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from itertools import cycle
from pathlib import Path

import pytest
from attrs import evolve

from support.commandline import COMMAND, wealwoe
from support.every_kind import every_kind
from support.games import Game
from support.hosts import audit, changed, faults, framed, rehashed, replaced, saved
from support.secret_games import clock_move, next_message
from support.systems import ALL, game_with
from support.verifier import Campaign
from wealwoe import LogError, answer, entries_from_bytes, replay
from wealwoe import events as e
from wealwoe.auditing.stretches import Shared, is_plain
from wealwoe.log.records import record_hash
from wealwoe_adapters import cores
from wealwoe_adapters.receipts import is_signed, verify

OLD = sorted((Path(__file__).parents[1] / "formats").glob("**/*.wwlog"))
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="It finds the workers in /proc.")


@cache
def secret_game(seed):
    table, rng = Game().table, random.Random(seed)
    for number in range(300):
        do, fields = clock_move(rng)
        others = [{"do": do, "by": "gm", **fields}, {"do": "reveal", "by": "gm"}]
        message = rng.choices([next_message(rng, table), *others], (20, 2, 1))[0]
        answer(table, message | {"id": f"key-{number}"})
    return list(table.records)


@cache
def signed_game():
    return Campaign().play(40)


def outside_game():
    game = game_with()
    for system in "weal-woe", "2d6-stat", "weal-woe", "2d6-stat", "weal-woe":
        game.do("gm", "call", seat="ann", system=system)
        game.do("ann", "throw", roll=game.table.state.next_roll - 1)
    return list(game.table.records)


def outcome(run, *arguments, **how):
    try:
        return run(*arguments, **how)
    except LogError as error:
        return type(error), str(error)


class Instant:
    """A worker in this process, which has room for the stretches that `turns` says."""

    turns, plain = cycle([True]), 0

    def __init__(self, plain):
        self._plain, self._sound, self.has_failed = plain, True, False

    start = stop = lambda self: None
    has_room = property(lambda self: self._sound and next(self.turns))

    def give(self, name, job):
        self._sound = outcome(is_plain, *job) is True
        if self._sound:
            self._plain.add(name)
            Instant.plain += 1

    def finish(self):  # It owns up only now, so the audit runs on into whatever was forged.
        return self._sound


@pytest.fixture
def same(monkeypatch):
    """The audit of a log's bytes, which must not depend on where stretches end, or who has them."""
    monkeypatch.setattr(cores, "_Worker", Instant)

    def check(
        data, ways=((1, [True]), (1, [True, False]), (700, [True]), (400, [False, True])), **how
    ):
        data = data if isinstance(data, bytes) else framed(data)
        how = {"is_signed": is_signed, "verify": verify} | how
        alone = outcome(audit, entries_from_bytes(data), **how)
        for size, turns in ways:
            monkeypatch.setattr(cores, "STRETCH_BYTES", size)
            Instant.turns, Instant.plain = cycle(turns), 0
            assert (
                outcome(cores.audit_on_cores, lambda: entries_from_bytes(data), 2, **how) == alone
            )
        return alone

    return check


def test_every_kind_of_record_can_be_vouched_for(same):
    records = list(every_kind().read())
    assert same(rehashed(records)).notices
    same(rehashed(records), [(1, [True])])
    assert Instant.plain == len(records)


@pytest.mark.parametrize("seed", range(3))
def test_secrets_witnesses_and_undos(same, seed):
    found = same(rehashed(secret_game(seed)))
    assert found.ok and found.throws["witnessed"] and found.notices
    assert Instant.plain


@pytest.mark.parametrize("path", OLD, ids=lambda path: path.stem)
def test_logs_of_earlier_versions(same, path):
    assert same(path.read_bytes()).ok


def test_signatures_notes_and_receipts(same):
    game = signed_game()
    kept = {"notes": list(game.witnesses["ann"].notes), "receipts": [game.receipt()]}
    entries = list(game.store.read())
    found = same(entries, **kept)
    assert found.ok and found.confirmed and found.commands["signed"] > 30
    assert Instant.plain > 5
    assert same(entries, verify=None).commands["unchecked"] > 30
    assert faults(same(entries[:-3], **kept)) == [(len(entries) - 2, "cut")]


def test_a_verdict_that_is_belied_in_a_later_stretch(same):
    game = Game("d20")
    game.do("gm", "roll", hidden_dc=11, faces=[15])
    game.do("gm", "verdict")
    told = game.table.state.seq
    game.do("gm", "reveal")
    records = changed(list(game.table.records), told, e.VerdictGiven, outcome="failure", good=False)
    assert faults(same(rehashed(records))) == [(told + 1, "false-verdict")]


def test_a_system_that_is_here_and_one_that_is_not(same):
    entries = rehashed(outside_game())
    assert not same(entries, systems=ALL).notices
    assert [notice.code for notice in same(entries, systems=()).notices] == ["unchecked"]


def spoilt(records, seq):
    """The log with each kind of fault at one record."""
    record, entries = records[seq - 1], rehashed(records)
    data, at = framed(entries), len(framed(entries[: seq - 1]))
    yield rehashed(replaced(records, seq, events=record.events * 2))
    yield rehashed(
        replaced(records, seq, events=(e.CommandUndone(by="gm", record=1, reason="x"),) * 60)
    )
    yield rehashed(records[: seq - 1] + records[seq:])
    yield rehashed(records[:seq] + records[seq - 1 :])
    yield rehashed(
        replaced(records, seq, command=evolve(record.command, id=records[-1].command.id))
    )
    if signature := record.command.signature:
        command = evolve(
            record.command, signature=evolve(signature, salt=bytes(len(signature.salt)))
        )
        yield rehashed(replaced(records, seq, command=command))
    for body in b"\xc1", b"\x93\0\x91\xcd\x27\x0f\x91\1":  # no msgpack, and a newer command
        yield [*entries[: seq - 1], (seq, body, record_hash(record.previous, seq, body))]
    yield data[: at + 12]
    for place in at + 1, at + 12:  # in its length, and in its body
        yield data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


@pytest.mark.slow
@pytest.mark.parametrize("game", [lambda: secret_game(0), lambda: signed_game().table.records])
def test_every_kind_of_fault_at_every_place_in_a_stretch(same, game):
    records, codes = list(game())[:14], set()
    for seq in range(1, len(records) + 1):
        for log in spoilt(records, seq):
            found = same(log)
            codes |= {found[0]} if isinstance(found, tuple) else {f.code for f in found.findings}
    assert len(codes) >= 4 and {"damaged", "against-rules"} < codes


def test_a_stretch_starts_from_the_audits_own_state():
    entries, offered = rehashed(secret_game(0)), []
    audit(Shared(entries, lambda stretch: offered.append(stretch) or False, 1000))
    assert len(offered) > 5
    for stretch in offered:
        assert stretch.before == replay(entries, stretch.entries[0][0] - 1)
        assert sum(len(body) for _, body, _ in stretch.entries[:-1]) < 1000


@pytest.fixture
def workers(monkeypatch):
    """Real workers, which have started before the audit does, and take every small stretch."""
    started = []

    class Eager(cores._Worker):
        has_room = property(lambda self: not self._ended)

        def start(self):
            super().start()
            started.append(self)
            with self._changed:
                assert self._changed.wait_for(lambda: self._started, 60)

    monkeypatch.setattr(cores, "_Worker", Eager)
    monkeypatch.setattr(cores, "STRETCH_BYTES", 1000)
    yield started
    assert all(worker._process.returncode is not None for worker in started)


@pytest.mark.slow
@pytest.mark.parametrize("forged", [False, True])
def test_the_command_says_the_same_with_real_workers(tmp_path, workers, forged):
    records = list(signed_game().table.records)
    if forged:
        records = replaced(records, 30, events=records[29].events * 2)
    log = saved(tmp_path / "game.wwlog", rehashed(records))
    alone, shared = (wealwoe("audit", log, "--jobs", jobs, "--roll", 1) for jobs in (1, 3))
    assert (shared.exit_code, shared.output) == (int(forged), alone.output)
    assert len(workers) == 2 and len(workers[0]._plain) > 3


@pytest.mark.slow
def test_a_worker_that_dies_only_costs_time(workers):
    entries = rehashed(replaced(secret_game(0), 100, events=secret_game(0)[99].events * 2))

    def log():
        for entry in entries:
            if entry[0] == 90:
                workers[0]._process.kill()
            yield entry

    found = cores.audit_on_cores(log, 2, verify=verify)
    assert found == audit(entries) and found.checked == 99


@pytest.mark.parametrize("python", ["", "no-such-python"])
def test_a_host_that_cannot_start_a_process(monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.setattr(cores, "STRETCH_BYTES", 1000)
    entries = rehashed(secret_game(0))
    assert cores.audit_on_cores(lambda: entries, 4) == audit(entries)


def test_only_a_long_log_gets_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    log, asked = tmp_path / "game.wwlog", []
    monkeypatch.setattr(
        cores, "audit_on_cores", lambda _, jobs, **how: asked.append(jobs) or audit([])
    )
    for size, jobs in (1_499_999, []), (1_500_000, [4]):
        log.write_bytes(framed([]).ljust(size, b"\0"))
        assert (wealwoe("audit", log).exit_code, asked) == (0, jobs)


@pytest.mark.slow
def test_a_pipe_is_read_once():
    records = secret_game(0)
    data = framed(rehashed(replaced(records, 50, events=records[49].events * 2)))
    command = [*COMMAND, "audit", "/dev/stdin", "--jobs", "2", "--json"]
    printed = subprocess.run(command, input=data, capture_output=True).stdout
    assert json.loads(printed) == audit(entries_from_bytes(data)).to_json()


WAITING = """
import signal, time
from wealwoe_adapters import cores
from wealwoe_adapters.cli.main import main

def waiting(*_, **__):
    print(flush=True)
    time.sleep(600)

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts without it.
cores.audit = waiting
main()
"""


@LINUX
@pytest.mark.slow
@pytest.mark.parametrize("how", ["ctrl-c", "killed"])
def test_no_worker_outlives_the_audit(tmp_path, how):
    log = saved(tmp_path / "game.wwlog", rehashed(secret_game(0)))
    command = [sys.executable, "-c", WAITING, "audit", log, "--jobs", "3"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        process.stdout.readline()
        pids = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        os.killpg(process.pid, signal.SIGINT) if how == "ctrl-c" else process.kill()
        said = process.communicate(timeout=60)[1].strip()
    assert (len(pids), said) == (2, b"Aborted!" if how == "ctrl-c" else b"")
    deadline = time.monotonic() + 60
    for pid in pids:
        with suppress(FileNotFoundError, ProcessLookupError):
            while ") Z " not in Path(f"/proc/{pid}/stat").read_text():
                assert time.monotonic() < deadline
                time.sleep(0.05)
