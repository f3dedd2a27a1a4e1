"""What only SQLite and PostgreSQL do: schemas, and several servers over one database."""

import queue
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from support.stores import OTHER, TABLE, entries, framed, sample
from wealwoe import DamagedLog, Note, StoreError, Table
from wealwoe.auditing.audit import audit
from wealwoe_adapters.stores import open_shelf, open_table, state_at

databases = pytest.mark.parametrize(
    "url", ["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)], indirect=True
)


def change(url, statement):
    with open_shelf(url) as shelf:
        shelf.create(TABLE).extend(sample(10))
        shelf.query(statement)


@databases
@pytest.mark.parametrize("readonly", [False, True])
def test_a_newer_schema_is_refused(url, readonly):
    change(url, "UPDATE wealwoe_schema SET version = 2")
    with pytest.raises(StoreError, match="schema version 2: a newer version of wealwoe"):
        open_shelf(url, readonly=readonly)


@databases
@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM wealwoe_records WHERE seq = 6",
        "UPDATE wealwoe_records SET body = hash WHERE seq = 6",
        "UPDATE wealwoe_records SET body = 'edited by hand' WHERE seq = 6",
        "DELETE FROM wealwoe_records WHERE seq >= 6",
    ],
    ids=["a lost row", "other bytes", "text", "lost last rows"],
)
def test_a_changed_row_is_damage_at_that_record(url, harm):
    change(url, harm)
    with open_shelf(url) as shelf:
        store = shelf.store(TABLE)
        assert state_at(store, 5).seq == 5
        with pytest.raises(DamagedLog, match="Record 6 "):
            Table(store).send(Note(by="gm", text="played on"))


@pytest.mark.parametrize("kind", ["a log", "another program's database"])
def test_a_foreign_file_is_not_made_into_a_database(kind, tmp_path):
    path = tmp_path / "theirs"
    if kind == "a log":
        path.write_bytes(framed(sample(10)))
    else:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("CREATE TABLE recipes (name)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=r"not a (wealwoe )?database"):
        open_shelf(f"sqlite:{path}")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.postgres
def test_servers_that_start_together_and_race_make_one_history(postgres):
    url = postgres.new_database()
    with ThreadPoolExecutor(3) as pool:
        shelves = list(pool.map(open_shelf, [url] * 3))
        shelves[0].create(TABLE).extend(sample(3))

        def write(shelf):
            table = Table(shelf.store(TABLE))
            return [table.send(Note(by="gm", text="mine")) for _ in range(15)]

        acknowledged = [record for sent in pool.map(write, shelves) for record in sent]
    assert list(shelves[1].store(TABLE).read(3)) == sorted(entries(acknowledged))
    assert not audit(shelves[2].store(TABLE).read()).findings
    for shelf in shelves:
        shelf.close()


@pytest.mark.postgres
def test_a_server_is_woken_by_anothers_writes_even_across_a_crash(postgres):
    url, woken = postgres.new_database(), queue.Queue()
    with open_shelf(url) as here, open_shelf(url) as there:
        here.watch(woken.put)
        theirs, ours = there.create(TABLE), here.store(TABLE)
        here.create(OTHER).put_secret(b"our own writes", b"wake nobody here")
        theirs.extend(sample(5)[:3])
        assert woken.get(timeout=30) == TABLE
        theirs.put_secret(b"name", b"value")
        assert woken.get(timeout=30) == TABLE
        postgres.restart("immediate")
        assert woken.get(timeout=30) == TABLE, "it may have missed news while it was cut off"
        theirs.append(sample(5)[3])
        assert woken.get(timeout=30) == TABLE
        assert (list(ours.read()), ours.get_secret(b"name")) == (entries(sample(4)), b"value")


@pytest.mark.postgres
def test_a_commit_whose_answer_was_lost_is_not_doubled(postgres, monkeypatch):
    import psycopg

    real = psycopg.Connection.transaction

    @contextmanager
    def unanswered(connection):
        monkeypatch.undo()
        with real(connection):
            yield
        connection.close()
        raise psycopg.OperationalError("The connection was lost.")

    with open_shelf(postgres.new_database()) as shelf:
        (store := shelf.create(TABLE)).extend(sample(3))
        table = Table(store)
        monkeypatch.setattr(psycopg.Connection, "transaction", unanswered)
        assert table.send(Note(by="gm", text="once")).seq == len(list(store.read())) == 4


@pytest.mark.postgres
@pytest.mark.parametrize("password", ["hunter2", "hun@ter2", "hun/ter2", "hun%ter2"])
def test_an_error_never_shows_the_password(postgres, password):
    with pytest.raises(StoreError) as refusal:
        open_shelf(postgres.url("missing").replace("@", f":{password}@"))
    assert "ter2" not in str(refusal.value)


@pytest.mark.parametrize("name", ["games.sqlite", "game.wwlog.secrets"])
def test_a_schema_whose_text_is_damaged_gets_a_plain_error(name, log):
    def use():
        with open_shelf(f"sqlite:{log.parent / 'games.sqlite'}"), open_table(log):
            pass

    use()
    path = log.with_name(name)
    path.write_bytes(path.read_bytes().replace(b"CREATE TABLE", b"CREATE T\xc1BLE"))
    with pytest.raises(StoreError, match=f"{name}.* is damaged"):
        use()
