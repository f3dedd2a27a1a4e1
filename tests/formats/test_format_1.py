"""These files are what format 1 means. They are never regenerated: a new format adds its own."""

import json
from pathlib import Path

import pytest

from support.scenarios import contains
from wealwoe import MemoryStore, Table, answer, entries_from_bytes, replay
from wealwoe.auditing.audit import audit
from wealwoe.log.json_lines import entries_from_lines, record_to_json
from wealwoe.log.records import open_records
from wealwoe.log.tags import COMMANDS, EVENTS
from wealwoe.views import state_view
from wealwoe_adapters.receipts import verify

HERE = Path(__file__).parent
ENTRIES = list(entries_from_bytes((HERE / "format-1.wwlog").read_bytes()))
LINES = (HERE / "format-1.jsonl").read_text("utf-8").splitlines()
EXPECTED = json.loads((HERE / "format-1.json").read_text("utf-8"))


def test_it_replays_to_its_state_and_head():
    records = list(open_records(ENTRIES))
    assert (len(records), records[-1].hash.hex()) == (EXPECTED["records"], EXPECTED["head"])
    assert contains(state_view(replay(records)), EXPECTED["state"])


def test_each_form_gives_the_other():
    assert list(entries_from_lines(LINES)) == ENTRIES
    for record, line in zip(open_records(ENTRIES), LINES, strict=True):
        assert contains(record_to_json(record), json.loads(line))


def test_it_audits_clean():
    assert not audit(ENTRIES).findings


def test_it_can_be_played_on():
    table = Table(MemoryStore(ENTRIES))
    reply = answer(table, {"do": "pass", "by": "fighter"})
    assert reply["state"]["open"][0]["waiting_on"] == ["rogue"]
    reply = answer(table, {"do": "pass", "by": "rogue"})
    assert reply["state"]["open"][0]["phase"] == "discarding"


def test_the_game_that_went_on_under_rules_2_audits_clean_with_its_signatures():
    entries = list(entries_from_bytes((HERE / "rules-2.wwlog").read_bytes()))
    found = audit(entries, verify=verify)
    assert found.findings == () and found.commands["signed"] > 0
    assert answer(Table(MemoryStore(entries)), {"do": "note", "by": "gm", "text": "On."})["ok"]


@pytest.mark.parametrize("kinds", [COMMANDS, EVENTS], ids=["commands", "events"])
def test_the_kept_logs_hold_every_kind(kinds):
    logs = [open_records(entries_from_bytes(path.read_bytes())) for path in HERE.glob("*.wwlog")]
    held = {type(part) for log in logs for r in log for part in (r.command, *r.events)}
    assert [name for _, name, cls in kinds if cls not in held] == []
