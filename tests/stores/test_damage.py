"""Logs that are cut, or have a bit flipped, at every byte."""

from bisect import bisect_right

import pytest

from support.stores import entries, flipped, framed, lines, sample
from wealwoe import DamagedLog, LogError, Table, entries_from_bytes, replay
from wealwoe.auditing.audit import audit
from wealwoe.log.frames import HEADER, frame
from wealwoe.log.records import open_records
from wealwoe_adapters.stores import FileStore, read_entries, read_log, state_at

RECORDS = sample(10)
DATA = framed(RECORDS)
ENDS = [len(framed(RECORDS[:count])) for count in range(len(RECORDS) + 1)]

pytestmark = pytest.mark.usefixtures("unsynced")


def until_damage(records):
    sound = []
    try:
        sound.extend(records)
    except LogError as error:
        return tuple(sound), error
    return tuple(sound), None


def test_a_cut_loses_only_the_unfinished_record(log):
    for size in range(len(HEADER), len(DATA) + 1):
        log.write_bytes(DATA[:size])
        whole = bisect_right(ENDS, size) - 1
        tail = DATA[ENDS[whole] : size]
        read = read_entries(log)
        assert (list(read), read.torn) == (entries(RECORDS[:whole]), len(tail))
        assert state_at(log) == replay(RECORDS[:whole])
        assert log.read_bytes() == DATA[:size], "a reader repairs nothing"
        with FileStore(log) as store:
            assert (store.torn, log.read_bytes()) == (len(tail), DATA[: ENDS[whole]])
            store.extend(RECORDS[whole:])
        assert log.read_bytes() == DATA
        if tail:
            assert store.torn_file.read_bytes() == tail
            store.torn_file.unlink()
        assert list(log.parent.iterdir()) == [log]


def test_a_cut_inside_the_header_leaves_a_new_log(log):
    for size in range(len(HEADER)):
        log.write_bytes(DATA[:size])
        with pytest.raises(LogError, match="header" if size else "empty"):
            list(read_log(log))
        with FileStore(log) as store:
            store.extend(RECORDS)
        assert log.read_bytes() == DATA


def test_every_flipped_bit_is_found_at_its_record():
    for at in range(len(HEADER), len(DATA)):
        seq = bisect_right(ENDS, at)
        for bit in range(8):
            sound, error = until_damage(open_records(entries_from_bytes(flipped(DATA, at, bit))))
            assert (sound, error.seq) == (RECORDS[: seq - 1], seq)


@pytest.mark.slow
def test_a_flipped_bit_is_never_repaired_away(log):
    for at in range(len(DATA)):
        log.write_bytes(damaged := flipped(DATA, at, at % 8))
        seq = bisect_right(ENDS, at)
        for use in (FileStore, state_at, lambda path: list(read_log(path))):
            with pytest.raises(DamagedLog if seq else LogError) as refusal:
                use(log)
            assert getattr(refusal.value, "seq", 0) == seq
        if seq:
            assert state_at(log, seq - 1) == replay(RECORDS[: seq - 1])
            assert audit(read_entries(log)).findings[0].seq == seq
        assert (log.read_bytes(), list(log.parent.iterdir())) == (damaged, [log])


def test_a_bad_header_is_refused_even_for_the_state_before_any_record(log):
    for data in DATA[: len(HEADER) - 1], flipped(DATA, len(HEADER) - 1, 1):
        log.write_bytes(data)
        with pytest.raises(LogError):
            state_at(log, 0)


def test_json_lines_cut_at_any_byte_lose_only_the_unfinished_line(log):
    text = lines(RECORDS[:5]).encode()
    for size in range(text.index(b"\n"), len(text) + 1):
        log.write_bytes(text[:size])
        assert tuple(read_log(log)) == RECORDS[: text[: size + 1].count(b"\n")], text[:size]


@pytest.mark.slow
def test_a_flipped_bit_in_json_lines_never_gives_another_game(log):
    text = lines(RECORDS[:5]).encode()
    for at in range(len(text)):
        log.write_bytes(flipped(text, at, at % 8))
        read = read_entries(log)
        sound, error = until_damage(open_records(read))
        assert sound == RECORDS[: len(sound)]
        assert error or read.torn or len(sound) == 5, text[: at + 1]


@pytest.mark.parametrize("landed", [0, 3, 8, 20])
def test_zeros_that_a_power_cut_left_are_an_unfinished_record(log, landed):
    log.write_bytes(DATA[: ENDS[5] + landed] + bytes(300_000))
    with FileStore(log) as store:
        assert (Table(store).state, store.torn) == (replay(RECORDS[:5]), landed + 300_000)


@pytest.mark.parametrize(
    "middle",
    [bytes(ENDS[6] - ENDS[5]), b"", DATA[ENDS[4] : ENDS[6]], frame(RECORDS[5].body, bytes(32))],
    ids=["zeros", "left out", "a repeat", "a blank hash"],
)
def test_a_wrong_stretch_before_sound_records_is_damage(log, middle):
    log.write_bytes(damaged := DATA[: ENDS[5]] + middle + DATA[ENDS[6] :])
    with pytest.raises(DamagedLog, match="Record 6 is damaged"):
        FileStore(log)
    assert log.read_bytes() == damaged


def test_each_cut_tail_is_kept_and_told_of(log, caplog):
    for extra in (5, 9):
        log.write_bytes(DATA[: ENDS[3] + extra])
        FileStore(log).close()
    assert [path.stat().st_size for path in sorted(log.parent.glob("*.torn-*"))] == [5, 9]
    assert "goes on from record 3, and they are in game.wwlog.torn-2" in caplog.text
