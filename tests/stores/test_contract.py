"""What every store promises: memory, log files, SQLite and PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from support.games import fixed_table
from support.stores import OTHER, TABLE, entries, play, sample
from wealwoe import Note, StaleLog, StoreError, Table, replay
from wealwoe.auditing.audit import audit
from wealwoe.log.store import read_records
from wealwoe_adapters.stores import open_shelf


@pytest.fixture
def store(shelf):
    return shelf.create(TABLE)


def test_a_new_store_is_empty(store):
    assert list(store.read()) == store.secret_names() == []
    assert (store.get_secret(b"seed"), store.get_snapshot(0)) == (None, None)


def test_a_game_is_the_same_in_every_store(store):
    table = play(fixed_table(store, table_id=TABLE), 40)
    assert list(store.read()) == entries(sample(40))
    assert replay(read_records(store)) == Table(store).state == table.state
    assert not audit(store.read()).findings


def test_any_stretch_can_be_read(store):
    store.extend(sample(2100))
    whole = entries(sample(2100))
    for after in (0, 1, 99, 100, 101, 999, 1000, 1100, 2099, 2100, 2101, 2**53, 2**70):
        assert list(store.read(after)) == whole[after:]
        for limit in (0, 1, 1000, 1001, 2**70):
            assert list(store.read(after, limit)) == whole[after : after + limit]


@pytest.mark.parametrize(
    "wrong",
    [lambda: sample(7)[4], lambda: sample(7)[6], lambda: sample(7, seed=2)[5]],
    ids=["a repeat", "a gap", "another history"],
)
def test_a_record_must_follow_the_last(store, wrong):
    store.extend(sample(7)[:5])
    with pytest.raises(StaleLog):
        store.append(wrong())
    store.append(sample(7)[5])
    assert list(store.read()) == entries(sample(6))


def test_a_batch_with_a_gap_adds_nothing(store):
    with pytest.raises(StaleLog):
        store.extend(sample(5)[:2] + sample(5)[3:])
    store.extend([])
    assert list(store.read()) == []


def test_racing_tables_make_one_history(shelf, store):
    store.extend(sample(3))

    def write(name):
        table = Table(shelf.store(TABLE))
        return [table.send(Note(by="gm", text=f"{name}{n}")) for n in range(10)]

    with ThreadPoolExecutor(4) as pool:
        acknowledged = [record for sent in pool.map(write, "abcd") for record in sent]
    assert list(store.read(3)) == sorted(entries(acknowledged))
    assert replay(read_records(store)).seq == 43


def test_secrets_are_any_bytes(store):
    secrets = {b"\0\xff": b"", b"'; DROP TABLE x; --?%s": bytes(range(256)), b"": b"\0" * 100_000}
    for name, value in secrets.items():
        store.put_secret(name, b"old")
        store.put_secret(name, value)
    assert {name: store.get_secret(name) for name in store.secret_names()} == secrets
    assert store.secret_names() == sorted(secrets)


def test_racing_swaps_lose_no_update(shelf, store):
    assert store.swap_secret(b"tally", None, b"")
    assert not store.swap_secret(b"tally", None, b"lost")

    def add(mark):
        own = shelf.store(TABLE)
        while not own.swap_secret(b"tally", old := own.get_secret(b"tally"), old + bytes([mark])):
            pass

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(20)))
    assert sorted(store.get_secret(b"tally")) == list(range(20))


def test_tables_share_nothing(shelf):
    other, store = shelf.create(OTHER), shelf.create(TABLE)
    store.extend(sample(3))
    store.put_secret(b"name", b"value")
    store.put_snapshot(0, b"old")
    store.put_snapshot(0, b"state")
    assert shelf.store(TABLE).get_snapshot(0) == b"state"
    assert (list(other.read()), other.secret_names(), other.get_snapshot(0)) == ([], [], None)
    assert shelf.tables() == [TABLE, OTHER]


def test_an_id_is_sixteen_bytes_and_is_taken_once(shelf, store):
    store.extend(sample(3))
    with pytest.raises(StoreError, match="already a table"):
        shelf.create(TABLE)
    with pytest.raises(ValueError, match="16 bytes"):
        shelf.create(b"short")
    assert [shelf.store(unknown) for unknown in (OTHER, b"", b"../x" * 99)] == [None] * 3
    assert list(shelf.store(TABLE).read()) == entries(sample(3))


def test_a_seeded_game_goes_on_after_a_break_as_if_there_had_been_none(url):
    with open_shelf(url) as shelf:
        play(fixed_table(shelf.create(TABLE), table_id=TABLE), 10)
    for stop in (11, 25, 40):
        with open_shelf(url) as shelf:
            table = play(Table(shelf.store(TABLE)), stop)
            faces, secrets = thrown(table.records), table.secrets()
    unbroken = play(fixed_table(table_id=TABLE), 40)
    assert faces == thrown(unbroken.records) != thrown(sample(40, seed=2))
    assert totals(secrets) == totals(unbroken.secrets()) != []


def totals(rolls):
    return [roll.total for roll in rolls if hasattr(roll, "total")]


def thrown(records):
    return [event.faces for r in records for event in r.events if hasattr(event, "faces")]


def test_a_reader_follows_a_writer_and_cannot_write(url):
    with open_shelf(url) as writing:
        store = writing.create(TABLE)
        store.extend(sample(5)[:3])
        with open_shelf(url, readonly=True) as reading:
            seen = reading.store(TABLE)
            store.append(sample(5)[3])
            store.put_secret(b"name", b"value")
            assert (list(seen.read()), seen.get_secret(b"name")) == (entries(sample(4)), b"value")
            for write in (
                lambda: seen.append(sample(5)[4]),
                lambda: seen.put_secret(b"name", b"other"),
                lambda: reading.create(OTHER),
            ):
                with pytest.raises(StoreError, match="read"):
                    write()
        assert (list(store.read()), writing.tables()) == (entries(sample(4)), [TABLE])


def test_reading_creates_no_store(url, tmp_path):
    with pytest.raises(StoreError):
        open_shelf(url, readonly=True)
    assert list(tmp_path.iterdir()) == []


def test_a_closed_store_takes_no_record(url):
    with open_shelf(url) as shelf:
        store = shelf.create(TABLE)
    with pytest.raises(StoreError, match="closed"):
        store.append(sample(3)[0])


@pytest.mark.parametrize("kind", ["file", "sqlite"])
def test_only_postgresql_takes_a_second_server(kind, tmp_path):
    url = f"{kind}:{tmp_path / 'new' / 'é ?#%41'}"
    with open_shelf(url) as shelf:
        with pytest.raises(StoreError, match="Another program serves"):
            open_shelf(url)
        shelf.create(TABLE)
    with open_shelf(url) as shelf:
        assert shelf.tables() == [TABLE]
    assert (tmp_path / "new" / "é ?#%41").exists()


@pytest.mark.parametrize("text", ["", "games.sqlite", "sqlite:", "mysql://me:hunter2@127.0.0.1/x"])
def test_a_wrong_url_is_told_the_right_forms(text):
    with pytest.raises(StoreError, match="sqlite:PATH") as refusal:
        open_shelf(text)
    assert "hunter2" not in str(refusal.value)
