"""One game as version 1 of each store kept it. The files are never regenerated."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from support.postgres import running_postgres
from support.server import HostedTable, serving
from wealwoe import Call, Dice, Nonce
from wealwoe.auditing.audit import audit
from wealwoe_adapters.cli.main import main
from wealwoe_adapters.receipts import make_receipt
from wealwoe_adapters.stores import FileStore, open_shelf, resume_table

KEPT = Path(__file__).parent / "stores-1"
EXPECTED = json.loads((KEPT / "expected.json").read_text("utf-8"))
TABLE = bytes.fromhex(EXPECTED["table"])


def faces(record):
    return next(list(event.faces) for event in record.events if hasattr(event, "faces"))


def play_on(store):
    """Each step needs another of the secrets: the key, the two seals, the throw's and the seed."""
    table = resume_table(store)
    assert make_receipt(store, table.state, table.head) == EXPECTED["receipt"]
    assert [roll.total for roll in table.secrets() if roll.roll == 1] == [EXPECTED["hidden_total"]]
    assert table.send(Call(by="gm", seat="rogue", hidden_dc=17, id="the lock")).seq == 4
    witnessed = table.send(Nonce(by="rogue", nonce=bytes(range(32))))
    assert faces(witnessed) == EXPECTED["witnessed_faces"]
    assert faces(table.send(Dice(by="gm", formula="4d100"))) == EXPECTED["seeded_faces"]
    assert not audit(store.read()).findings


@pytest.fixture
def copies(tmp_path):
    return shutil.copytree(KEPT, tmp_path / "kept")


def test_a_log_and_its_secrets_file(copies):
    with FileStore(copies / "game.wwlog") as store:
        play_on(store)


def test_a_sqlite_database(copies):
    with open_shelf(f"sqlite:{copies / 'tables.sqlite'}") as shelf:
        assert shelf.tables() == [TABLE]
        play_on(shelf.store(TABLE))


def test_a_backup_of_the_database_is_restored_and_played_on(copies):
    for command, store in ("backup", "sqlite:{}/tables.sqlite"), ("restore", "file:{}/tables"):
        arguments = [command, str(copies / "backup.db"), "--store", store.format(copies)]
        assert CliRunner().invoke(main, arguments).exit_code == 0
    with open_shelf(f"file:{copies}/tables") as shelf:
        play_on(shelf.store(TABLE))


def test_a_seats_link_still_works(copies):
    url = f"sqlite:{copies / 'tables.sqlite'}"
    hashed = b"0602f3204dd586bae4b5d3737377aa4e36ba559d2e6649c807595058135b2265"
    with open_shelf(url) as shelf:
        shelf.store(TABLE).put_secret(b"tokens", b'[["0123456789abcdef", "rogue", "%s"]]' % hashed)
    with serving(url) as server:
        me = HostedTable(server, TABLE.hex(), {"rogue": "a-kept-token"}).get("rogue", "me")
    assert (me.json()["seat"], me.json()["role"]) == ("rogue", "player")


@pytest.mark.postgres
def test_a_postgresql_database():
    with running_postgres() as server:
        import psycopg

        with psycopg.connect(server.url()) as connection:
            connection.execute((KEPT / "postgresql.sql").read_text("utf-8"))
        with open_shelf(server.url()) as shelf:
            play_on(shelf.store(TABLE))
