"""Snapshots make resuming and seeking quick, and are only a cache."""

import shutil

import pytest
from attrs import evolve

from support.games import fixed_table
from support.stores import TABLE, flipped, framed, play, sample
from wealwoe import DamagedLog, LogError, Note, StoreError, Table, Undo, replay
from wealwoe.auditing.audit import audit
from wealwoe.log import snapshot
from wealwoe.log.replay import states
from wealwoe_adapters.stores import (
    FileStore,
    open_shelf,
    open_table,
    read_entries,
    resume_table,
    state_at,
)

RECORDS = sample(2100)
STATES = {state.seq: state for _, _, state in states(RECORDS)}
SLOTS = (0, 1000, 2000)


@pytest.fixture
def store(shelf):
    return filled(shelf.create(TABLE))


@pytest.fixture
def cached(log):
    with FileStore(log) as store:
        filled(store)
    return log.with_name("game.wwlog.cache")


def filled(store, records=RECORDS):
    store.extend(records)
    resume_table(store)
    return store


class Counting:
    def __init__(self, store):
        self._store, self.count = store, 0

    def __getattr__(self, name):
        return getattr(self._store, name)

    def read(self, after=0, limit=None):
        for entry in self._store.read(after, limit):
            self.count += 1
            yield entry


def saved(state, head=None):
    return snapshot.encode(snapshot.Snapshot(state, head or RECORDS[state.seq - 1].hash, {}))


def test_every_state_survives_a_snapshot():
    for seq in range(1, 70):
        assert snapshot.decode(saved(STATES[seq])).state == STATES[seq]


def test_a_snapshot_that_is_cut_or_has_a_flipped_bit_is_not_read():
    data = saved(STATES[8])
    for at in range(len(data)):
        assert snapshot.decode(data[:at]) is snapshot.decode(flipped(data, at, at % 8)) is None


def test_resuming_and_seeking_read_only_what_follows_a_snapshot(store):
    assert resume_table(counting := Counting(store)).state == STATES[2100]
    assert counting.count < 5
    for seq in (1, 999, 1000, 1001, 1999, 2000, 2050, 2100):
        assert state_at(counting := Counting(store), seq) == STATES[seq]
        assert counting.count < seq % 1000 + 5
    assert state_at(store) == STATES[2100]
    for seq in (-1, 2101, 2**53 - 1, 2**70):
        with pytest.raises(LogError, match="no record"):
            state_at(store, seq)


def test_play_keeps_snapshots_as_it_goes_with_retry_keys_and_undo():
    store = open_shelf("memory:").create(TABLE)
    live = play(resume_table(store, seed=1), 1003)
    resumed = resume_table(counting := Counting(store))
    assert (resumed.state, resumed.head) == (live.state, live.head)
    assert counting.count < 10
    assert resumed.send(Note(by="gm", text="Scene 6 🎲", id="note 6")).seq == 7
    for _ in range(8):
        resumed.send(Undo(by="gm", reason="back past the snapshot"))
    assert resumed.state == Table(store).state


SPOILED = {
    "damaged": lambda data: flipped(data, len(data) // 2),
    "cut": lambda data: data[:-1],
    "empty": lambda _: b"",
    "another history": lambda _: saved(replay(sample(20, 2)), sample(20, 2)[-1].hash),
    "past the end": lambda _: saved(evolve(STATES[5], seq=9000), RECORDS[-1].hash),
}


@pytest.mark.slow
def test_a_stale_or_damaged_snapshot_is_ignored(store):
    sound = {slot: store.get_snapshot(slot) for slot in SLOTS}
    for name, spoil in SPOILED.items():
        for slot in SLOTS:
            store.put_snapshot(slot, spoil(sound[slot]))
        assert state_at(store, 1500) == STATES[1500], name
        assert state_at(store) == resume_table(store).state == STATES[2100], name
    store.put_snapshot(1000, saved(STATES[2050]))
    assert state_at(store, 1500) == STATES[1500], "in the wrong slot"


def test_a_snapshot_of_another_edition_is_ignored(monkeypatch):
    data = saved(STATES[8])
    monkeypatch.setattr(snapshot, "_EDITION", snapshot._EDITION + 1)
    assert snapshot.decode(data) is None


def test_a_snapshot_that_cannot_be_kept_fails_no_command():
    def refuse(*_):
        raise StoreError("The disk is full.")

    store = open_shelf("memory:").create(TABLE)
    store.extend(RECORDS[:999])
    store.put_snapshot = refuse
    assert resume_table(store).send(Note(by="gm", text="kept")).seq == 1000


def test_the_audit_takes_no_word_of_a_snapshot(log, cached):
    honest = audit(read_entries(log))
    forged = evolve(STATES[2100], weal=9, woe=9)
    for name in ("snapshot-0", "snapshot-1000", "snapshot-2000"):
        (cached / name).write_bytes(saved(forged))
    assert state_at(log) == forged, "this forgery is good enough to fool a seek"
    assert audit(read_entries(log)) == honest
    assert not honest.findings


@pytest.mark.parametrize("records", [RECORDS[:1500], sample(30, 2)], ids=["backup", "another"])
def test_a_log_that_was_replaced_ignores_the_old_cache(log, cached, records):
    log.write_bytes(framed(records))
    with open_table(log) as table:
        assert state_at(log) == table.state == replay(records)


def test_a_cache_hides_no_damage_in_its_log(log, cached):
    log.write_bytes(flipped(log.read_bytes(), len(framed(RECORDS[:1200])) + 10))
    for use in (FileStore, state_at, lambda path: state_at(path, 2050)):
        with pytest.raises(DamagedLog, match="Record 1201 "):
            use(log)
    assert state_at(log, 1200) == STATES[1200]


@pytest.mark.parametrize("harm", ["deleted", "damaged", "a file in its place"])
def test_a_lost_cache_loses_nothing(log, cached, harm):
    if harm == "damaged":
        for path in cached.iterdir():
            path.write_bytes(flipped(path.read_bytes(), 30))
    else:
        shutil.rmtree(cached)
        if harm != "deleted":
            cached.touch()
    assert state_at(log, 1500) == STATES[1500]
    with FileStore(log) as store:
        assert fixed_table(store).state == resume_table(store).state == STATES[2100]
    assert (cached / "snapshot-2000").exists() == (harm != "a file in its place")
