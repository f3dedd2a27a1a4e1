"""Writers that are killed, and disks that fill or fail."""

import errno
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.stores import TABLE, entries, framed, play, sample
from wealwoe import Note, StoreError, Table
from wealwoe.auditing.audit import audit
from wealwoe_adapters.stores import FileStore, disk, open_shelf, open_table, read_log

# It prints a record's hash only once the store has acknowledged it.
WRITER = """
import sys
from wealwoe import Dice, StoreError, Table
from wealwoe_adapters.stores import open_shelf

url, room = sys.argv[1], int(sys.argv[2])
(table_id,) = (shelf := open_shelf(url)).tables()
table = Table(shelf.store(table_id))
if room:
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
try:
    while True:
        before = table.state
        hidden = not room and before.seq % 5 == 0
        print(table.send(Dice(by="gm", formula="30d6", hidden=hidden)).hash.hex(), flush=True)
except StoreError as error:
    assert table.state is before
    sys.exit(str(error))
"""


def start_writer(url, room=0):
    command = [sys.executable, "-c", WRITER, url, str(room)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def begin(url):
    with open_shelf(url) as shelf:
        play(Table(shelf.create(TABLE), table_id=TABLE), 3)


def survivors(url):
    """The hashes after the opening, of a log that audits clean and has lost no secret."""
    with open_shelf(url) as shelf:
        store = shelf.store(TABLE)
        table = Table(store)
        assert not audit(store.read()).findings
        assert None not in [roll.total for roll in table.secrets()]
        return [record.hash.hex() for record in table.read(3)]


@pytest.mark.slow
def test_a_killed_writer_loses_nothing_that_it_acknowledged(url):
    begin(url)
    moments, held = random.Random(7), []
    for _ in range(6):
        with start_writer(url) as writer:
            first = writer.stdout.readline()
            time.sleep(moments.uniform(0, 0.05))
            writer.kill()
            said = (first + writer.stdout.read()).split("\n")[:-1]
            assert said, writer.stderr.read()
        acknowledged, held = held + said, survivors(url)
        assert held[: len(acknowledged)] == acknowledged
        assert len(held) <= len(acknowledged) + 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
@pytest.mark.parametrize(("kind", "room"), [("file", 2000), ("sqlite", 100_000)])
def test_a_write_with_no_room_is_refused_and_loses_nothing(kind, room, tmp_path):
    begin(url := f"{kind}:{tmp_path / 'games'}")
    said, error = start_writer(url, room).communicate(timeout=60)
    assert error.startswith("Cannot ") and "Traceback" not in error
    assert survivors(url) == said.split() != []
    assert list(tmp_path.glob("games/*.torn-*")) == []


def test_a_failed_sync_takes_its_record_back_and_closes_the_writer(log, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    log.write_bytes(framed(sample(3)))
    with open_table(log) as table:
        with monkeypatch.context() as patch, pytest.raises(StoreError, match="No space left"):
            patch.setattr(disk, "sync", full)
            table.send(Note(by="gm", text="lost"))
        with pytest.raises(StoreError, match="Open it again"):
            table.send(Note(by="gm", text="too soon"))
        assert table.records == tuple(read_log(log)) == sample(3)
        assert table.state.seq == 3
    with open_table(log) as table:
        assert table.send(Note(by="gm", text="kept")).seq == 4


def test_a_full_sqlite_database_goes_on_once_there_is_room(tmp_path):
    with open_shelf(f"sqlite:{tmp_path / 'games'}") as shelf:
        store = shelf.create(TABLE)
        store.extend(sample(300)[:3])
        shelf.query("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match="disk is full"):
            store.extend(sample(300)[3:])
        assert list(store.read()) == entries(sample(3))
        shelf.query("PRAGMA max_page_count = 10000")
        store.extend(sample(300)[3:])
        assert list(store.read()) == entries(sample(300))


def test_a_new_log_and_each_record_are_synced_before_the_reply(log, monkeypatch):
    synced = []
    monkeypatch.setattr(disk, "sync", lambda descriptor: synced.append(os.fstat(descriptor)))
    with FileStore(log) as store:
        if sys.platform != "win32":
            assert os.path.samestat(synced[-1], Path(log.parent).stat())
        for record in sample(3):
            store.append(record)
            assert synced[-1].st_size == len(framed(sample(3)[: record.seq]))
