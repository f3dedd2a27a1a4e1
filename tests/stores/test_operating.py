"""What an operator does to a shelf: naming it, checking it, deleting from it, and backing it up."""

import errno
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner

from support.games import fixed_table
from support.stores import OTHER, TABLE, entries, play, sample
from wealwoe import Note, Start, StoreError, Table
from wealwoe_adapters.cli.main import main
from wealwoe_adapters.stores import Shelf, backups, disk, open_shelf
from wealwoe_adapters.stores.places import place_of

posix = pytest.mark.skipif(sys.platform == "win32", reason="It needs POSIX's limits and users")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def fill(shelf, count=30):
    for table_id in TABLE, OTHER:
        store = shelf.create(table_id)
        play(fixed_table(store=store, table_id=table_id), count)
        store.put_secret(b"tokens", b"secret of " + table_id.hex().encode())
        store.put_snapshot(0, b"a snapshot")


def contents(url):
    with open_shelf(url, readonly=True) as shelf:
        stores = {table_id: shelf.store(table_id) for table_id in shelf.tables()}
        return {
            table_id: (list(store.read()), {n: store.get_secret(n) for n in store.secret_names()})
            for table_id, store in stores.items()
        }


def test_a_deleted_table_leaves_nothing_and_takes_no_other_with_it(shelf, tmp_path):
    fill(shelf)
    held = shelf.store(TABLE)
    table = Table(held)
    assert [shelf.delete(TABLE), shelf.delete(TABLE)] == [True, False]
    assert (shelf.tables(), shelf.store(TABLE), held.secret_names()) == ([OTHER], None, [])
    for write in (lambda: table.send(Note(by="gm", text="x")), lambda: held.put_secret(b"a", b"b")):
        with pytest.raises(StoreError):
            write()
    assert shelf.tables() == [OTHER]
    assert Table(shelf.store(OTHER)).send(Note(by="gm", text="on we go")).seq == 31
    for path in tmp_path.rglob("*"):
        assert TABLE.hex() not in path.name
        assert path.is_dir() or b"secret of " + TABLE.hex().encode() not in path.read_bytes()
    again = shelf.create(TABLE)
    assert (list(again.read()), again.secret_names(), again.get_snapshot(0)) == ([], [], None)


def test_a_reader_cannot_delete_and_is_not_ready(url):
    with open_shelf(url) as shelf:
        shelf.create(TABLE)
        shelf.check()
        with open_shelf(url, readonly=True) as reader:
            for write in (lambda: reader.delete(TABLE), reader.check):
                with pytest.raises(StoreError, match="read"):
                    write()
        assert shelf.tables() == [TABLE]


def test_a_shelf_written_before_deleting_existed_still_works():
    class Mine(Shelf):
        create = store = tables = close = lambda *_: None

    Mine().check()
    with pytest.raises(StoreError, match="cannot delete"):
        Mine().delete(TABLE)


@posix
@pytest.mark.parametrize("kind", ["file", "sqlite"])
def test_a_check_notices_a_full_disk_and_a_store_that_has_gone(kind, tmp_path, monkeypatch):
    with open_shelf(f"{kind}:{tmp_path / 'in' / 'games'}") as shelf:
        with monkeypatch.context() as patch, pytest.raises(StoreError, match="No space left"):
            patch.setattr(shutil, "disk_usage", lambda _: type("Usage", (), {"free": 0}))
            shelf.check()
        shelf.check()
        shutil.rmtree(tmp_path / "in")
        with pytest.raises(StoreError, match="No such file"):
            shelf.check()


def test_a_folders_log_goes_on_after_a_failed_write(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with open_shelf(f"file:{tmp_path}") as shelf:
        table = play(fixed_table(store=shelf.create(TABLE), table_id=TABLE), 5)
        with monkeypatch.context() as patch:
            patch.setattr(disk, "sync", full)
            for _ in range(2):
                with pytest.raises(StoreError, match="No space left"):
                    table.send(Note(by="gm", text="lost"))
        assert table.send(Note(by="gm", text="kept")).seq == 6
        assert shelf.store(TABLE).secret_names() != []


@posix
def test_a_folders_log_that_was_moved_is_not_begun_anew(tmp_path):
    with open_shelf(f"file:{tmp_path}") as shelf:
        table = play(fixed_table(store=shelf.create(TABLE), table_id=TABLE), 5)
        log = tmp_path / f"{TABLE.hex()}.wwlog"
        log.rename(tmp_path / "away")
        for _ in range(2):
            with pytest.raises(StoreError):
                table.send(Note(by="gm", text="lost"))
        assert not log.exists()
        (tmp_path / "away").rename(log)
        assert table.send(Note(by="gm", text="kept")).seq == 6


@posix
@pytest.mark.parametrize(("kind", "name"), [("file", ".secrets"), ("sqlite", "games")])
def test_sqlite_says_why_it_cannot_write_and_goes_on(kind, name, tmp_path):
    script = f"""
import resource
from wealwoe import StoreError
from wealwoe_adapters.stores import open_shelf
store = open_shelf({f"{kind}:{tmp_path}/games"!r}).create(bytes(16))
resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
try:
    store.put_secret(b"big", bytes(300_000))
except StoreError as error:
    print(error)
store.put_secret(b"small", b"fits")
print(store.secret_names())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.endswith(
        f"{name}: this process may not make a file of over 200,000 bytes (ulimit -f). "
        "All that it held is safe. Put that right, then try again.\n[b'small']\n"
    ), done.stderr


@pytest.mark.postgres
def test_a_commit_whose_loss_shows_late_is_still_found(postgres, monkeypatch):
    import psycopg

    from wealwoe_adapters.stores import postgres as module

    real, clock = psycopg.Connection.transaction, time.monotonic

    @contextmanager
    def unanswered(connection):
        monkeypatch.setattr(psycopg.Connection, "transaction", real)
        with real(connection):
            yield
        connection.close()
        later = type("Clock", (), {"monotonic": lambda: clock() + 25})
        monkeypatch.setattr(module, "time", later)
        raise psycopg.OperationalError("The connection was lost.")

    with open_shelf(postgres.new_database()) as shelf:
        (store := shelf.create(TABLE)).extend(sample(4)[:3])
        monkeypatch.setattr(psycopg.Connection, "transaction", unanswered)
        store.append(sample(4)[3])
        assert list(store.read()) == entries(sample(4))


@posix
def test_urls_mean_what_their_writers_mean(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for url, meant in {
        "sqlite:///wealwoe.db": ("sqlite", "wealwoe.db"),
        "sqlite:///./my-games/a.db": ("sqlite", "./my-games/a.db"),
        "sqlite:///../a.db": ("sqlite", "../a.db"),
        "sqlite:///my-games/a.db": ("sqlite", "my-games/a.db"),
        f"sqlite://{tmp_path}/new/a.db": ("sqlite", f"{tmp_path}/new/a.db"),
        f"sqlite:///{tmp_path}/a.db": ("sqlite", f"{tmp_path}/a.db"),
        "sqlite:/wealwoe.db": ("sqlite", "/wealwoe.db"),
        "sqlite::memory:": ("memory", ""),
        "sqlite:///:memory:": ("memory", ""),
        "PostgreSQL://me@db/games": ("postgresql", "postgresql://me@db/games"),
    }.items():
        kind, where = place_of(url)
        assert (kind, where.replace("//", "/", kind == "sqlite")) == meant, url
    monkeypatch.setattr(os.path, "exists", {"/wealwoe.db", ":memory:"}.__contains__)
    assert place_of("sqlite:///wealwoe.db") == ("sqlite", "/wealwoe.db")
    assert place_of("sqlite::memory:") == ("sqlite", ":memory:")


@posix
@pytest.mark.parametrize("with_wal", [False, True])
def test_a_database_is_read_in_a_folder_that_cannot_be_written(with_wal, tmp_path):
    script = """
import os, sys
import wealwoe_adapters.stores.sqlite
from wealwoe_adapters.stores import open_shelf
if os.geteuid() == 0:  # root can write anywhere
    os.setuid(65534)
with open_shelf(sys.argv[1], readonly=True) as shelf:
    print([len(list(shelf.store(table).read())) for table in shelf.tables()])
"""
    with tempfile.TemporaryDirectory() as name:  # where another user can reach it
        folder = Path(name)
        with open_shelf(f"sqlite:{tmp_path}/games") as shelf:
            fill(shelf)
            if with_wal:
                shutil.copyfile(tmp_path / "games", folder / "games")
                shutil.copyfile(tmp_path / "games-wal", folder / "games-wal")
        if not with_wal:
            shutil.copyfile(tmp_path / "games", folder / "games")
        for path in (*folder.iterdir(), folder):
            path.chmod(0o555)
        command = [sys.executable, "-c", script, f"sqlite:{folder}/games"]
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "[30, 30]\n", done.stderr


def test_tables_are_listed_and_one_is_deleted_by_its_whole_id(url):
    with open_shelf(url) as shelf:
        fill(shelf)
        shelf.create(bytes(16))
        Table(shelf.create(b"\xff" * 16), clock=lambda: 86_400_000).send(Start(by="Ada"))
        rows = [
            json.loads(line)
            for line in run("tables", "--store", url, "--json").output.split("\n")[:-1]
        ]
        assert [(row["records"], row["seats"]) for row in rows] == [
            (0, 0),
            (30, 3),
            (30, 3),
            (1, 1),
        ]
        last = run("tables", "--store", url).output.splitlines()[-1]
        assert last.split() == ["ff" * 16, "1", "1970-01-02T00:00:00Z", "weal-woe", "1", "Ada"]
    assert "give the whole id" in run("tables", "--store", url, "--delete", "ff").output
    assert run("tables", "--store", url, "--delete", "ff" * 16).exit_code == 0
    assert list(contents(url)) == [bytes(16), TABLE, OTHER]


def test_a_backup_is_one_private_file_that_replaces_nothing(url, tmp_path):
    with open_shelf(url) as shelf:
        fill(shelf)
    backup = tmp_path / "backups" / "monday.db"
    assert "Saved 2 tables (60 records)" in run("backup", backup, "--store", url).output
    assert contents(f"sqlite:{backup}") == contents(url)
    assert list(backup.parent.iterdir()) == [backup]
    assert sys.platform == "win32" or backup.stat().st_mode & 0o777 == 0o600
    assert "exists already" in run("backup", backup, "--store", url).output


def test_a_restore_brings_back_what_is_missing_and_undoes_nothing(url, tmp_path):
    with open_shelf(url) as shelf:
        fill(shelf)
    backup, before = tmp_path / "backup.db", contents(url)
    run("backup", backup, "--store", url)
    with open_shelf(url) as shelf:
        shelf.delete(TABLE)
        shelf.store(OTHER).put_secret(b"tokens", b"one was revoked")
    said = run("restore", backup, "--store", url).output
    assert said == "Restored 1 table (30 records). 1 needed nothing.\n"
    before[OTHER][1][b"tokens"] = b"one was revoked"
    assert contents(url) == before
    with open_shelf(url) as shelf:
        shelf.delete(TABLE)
        Table(shelf.create(TABLE)).send(Start(by="another"))
    refused = run("restore", backup, "--store", url, "--table", TABLE.hex()[:6])
    assert refused.exit_code == 2 and "another record 1" in refused.output


def test_a_backup_outlasts_a_damaged_table_and_one_deleted_meanwhile(tmp_path, monkeypatch):
    with open_shelf(f"sqlite:{tmp_path}/games") as shelf:
        fill(shelf)
        shelf.query("UPDATE wealwoe_records SET body = hash WHERE seq = 6 AND table_id = ?", TABLE)
        done = run("backup", tmp_path / "one.db", "--store", f"sqlite:{tmp_path}/games")
        assert done.exit_code == 2 and f"Table {TABLE.hex()}: Record 6" in done.output
        assert [len(log) for log, _ in contents(f"sqlite:{tmp_path}/one.db").values()] == [5, 30]

        copy_log = backups.copy_log
        monkeypatch.setattr(
            backups, "copy_log", lambda *a, **k: (shelf.delete(TABLE), copy_log(*a, **k))[1]
        )
        assert backups.back_up(shelf, tmp_path / "two.db") == ({OTHER: 30}, {})
        assert list(contents(f"sqlite:{tmp_path}/two.db")) == [OTHER]
