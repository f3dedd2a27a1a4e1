import json

import msgpack
import pytest

from support.games import Game
from wealwoe import DamagedLog, LogError, MemoryStore, NewerLog, Table, replay
from wealwoe.log.json_lines import entries_from_lines, record_to_json
from wealwoe.log.records import GENESIS, open_records, record_hash
from wealwoe.play.versions import RULES_VERSION


def chained(bodies):
    previous = GENESIS
    for seq, body in enumerate(bodies, 1):
        previous = record_hash(previous, seq, body)
        yield seq, body, previous


def after_a_start(raw):
    body = raw if isinstance(raw, bytes) else msgpack.packb(raw)
    return chained([Game().table.records[0].body, body])


@pytest.mark.parametrize(
    "raw",
    [
        [0, [2, "rogue"], [127, "rogue"]],
        [0, [127, "rogue"], [3, "rogue"]],
        [0, [2, "rogue"], [3, "rogue", "a new field"]],
        [0, [5, "gm", 9], [6, "gm", 9]],
    ],
    ids=["event", "command", "field", "choice"],
)
def test_what_this_version_does_not_know_asks_for_a_newer_one(raw):
    with pytest.raises(NewerLog, match="newer version"):
        replay(open_records(after_a_start(raw)))


@pytest.mark.parametrize(
    "raw",
    [
        b"",
        b"\xc1",
        b"\xdd\xff\xff\xff\xff",
        b"\x91" * 5000,
        b"\x93\x00\x92\x02\xa1\xff\x92\x03\xa1\xff",
        {"a": 1},
        [0, [2, "rogue"]],
        [-1, [2, "rogue"], [3, "rogue"]],
        [0.5, [2, "rogue"], [3, "rogue"]],
        [0, [], [3, "rogue"]],
        [0, [2, "rogue"], [3]],
        [0, [2, "rogue"], [3, 7]],
        [0, [2, "rogue"], [[3], "rogue"]],
        [0, [2, "rogue"], [11, "rogue", 99]],
    ],
    ids=lambda raw: repr(raw)[:40],
)
def test_a_well_hashed_record_that_makes_no_sense_is_damage(raw):
    with pytest.raises(DamagedLog) as damage:
        replay(open_records(after_a_start(raw)))
    assert damage.value.seq == 2


def test_a_game_by_newer_rules_replays_but_is_not_played_on():
    raw = msgpack.unpackb(Game().table.records[0].body)
    raw[2][3] = RULES_VERSION + 1
    entries = list(chained([msgpack.packb(raw)]))
    assert replay(open_records(entries)).gm == "gm"
    with pytest.raises(NewerLog, match=f"version {RULES_VERSION + 1} of the rules"):
        Table(MemoryStore(entries))


def test_saving_json_lines_again_is_not_tampering():
    records = Game(players=("盗賊\u2028",)).table.records
    shown = [json.dumps(record_to_json(r), sort_keys=True, ensure_ascii=False) for r in records]
    lines = ["\ufeff" + shown[0] + "\r\n", " \r\n", shown[1], ""]
    assert tuple(open_records(entries_from_lines(lines))) == records


@pytest.mark.parametrize(
    "change",
    [
        {"time": 1},
        {"seq": 3},
        {"seq": "2"},
        {"hash": "zz"},
        {"events": {}},
        {"events": [{"type": "seat-joined", "by": "bard"}]},
        {"events": [{"type": "seat-joined", "by": 3}]},
        {"remark": "added"},
    ],
    ids=str,
)
def test_a_changed_line_is_damage_at_that_record(change):
    shown = [record_to_json(record) for record in Game().table.records]
    shown[1] |= change
    with pytest.raises(DamagedLog) as damage:
        list(open_records(entries_from_lines(map(json.dumps, shown))))
    assert damage.value.seq == 2


@pytest.mark.parametrize("line", ["Dear diary", '{"do": "start", "by": "gm"}', "[1]"])
def test_other_text_is_not_a_log(line):
    with pytest.raises(LogError, match="not a wealwoe log"):
        list(entries_from_lines([line]))
