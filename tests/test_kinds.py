"""What the author of a new command or event could forget."""

import pytest

import wealwoe
from support.every_kind import every_kind
from support.games import Game
from wealwoe import Join, Table, audit
from wealwoe.log.json_lines import entries_from_lines, record_to_line
from wealwoe.log.records import open_records
from wealwoe.log.tags import COMMANDS, EVENTS


def test_every_command_is_exported():
    for _, name, cls in COMMANDS:
        assert cls.__name__ in wealwoe.__all__ and getattr(wealwoe, cls.__name__) is cls, name


def test_one_game_decides_applies_and_audits_every_kind():
    records = every_kind().records
    held = {type(part) for record in records for part in (record.command, *record.events)}
    assert [name for _, name, cls in (*COMMANDS, *EVENTS) if cls not in held] == []
    assert audit(records).findings == ()


def test_every_kind_comes_back_from_json_lines():
    records = every_kind().records
    assert tuple(open_records(entries_from_lines(map(record_to_line, records)))) == records


def test_meta_is_kept_in_the_record_and_changes_nothing_else():
    plain, marked = Game(), Game()
    expected = plain.do("rogue", "roll", dc=13)
    reply = marked.do("rogue", "roll", dc=13, meta={"token": "t-7", "message": ""})
    assert (reply["events"], marked.table.state) == (expected["events"], plain.table.state)
    *_, last = open_records(entries_from_lines(map(record_to_line, marked.table.read())))
    assert dict(last.command.meta) == {"token": "t-7", "message": ""}
    assert audit(marked.table.read()).ok


def test_python_may_give_meta_as_a_dict():
    record = Table.start(gm="gm").send(Join(by="ann", meta={"user": "42"}))
    assert record.command.meta == (("user", "42"),)


@pytest.mark.parametrize("meta", [{"a": 1}, {"a": "x" * 201}, dict.fromkeys("abcdefghi", ""), "a"])
def test_meta_is_a_few_short_texts(meta):
    assert Game().refused("rogue", "note", text="Hello.", meta=meta) == "bad-command"
