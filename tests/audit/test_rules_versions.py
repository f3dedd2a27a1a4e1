from pathlib import Path

import pytest
from attrs import evolve

from support.games import Game
from wealwoe import MemoryStore, NewerLog, Note, Refused, Table, Vote, audit, events, replay
from wealwoe.log.records import make_record
from wealwoe.play.versions import RULES_VERSION
from wealwoe_adapters.stores import read_log

OLD = tuple(read_log(Path(__file__).parents[1] / "formats" / "format-1.wwlog"))
NOTE = Note(by="gm", text="Later.")
WRITTEN = events.NoteWritten(by="gm", text="Later.")


def followed_by(records, *happened):
    last = records[-1]
    return [*records, make_record(last.seq + 1, last.hash, last.time, NOTE, happened)]


def test_a_new_game_has_the_latest_rules_and_no_upgrade():
    table = Game().table
    assert table.state.rules_version == table.records[0].events[0].rules_version == RULES_VERSION
    assert events.RulesUpgraded not in {type(e) for r in table.read() for e in r.events}


def test_the_upgrade_rides_last_in_the_first_new_record():
    table = Table(MemoryStore(OLD))
    with pytest.raises(Refused):
        table.send(Vote(by="gm", agree=True))
    assert table.state.rules_version == 1
    record = table.send(NOTE)
    assert record.seq == len(OLD) + 1
    assert record.events == (WRITTEN, events.RulesUpgraded(rules_version=RULES_VERSION))
    assert table.send(NOTE).events == (WRITTEN,)
    assert audit(table.read()).ok
    assert replay(table.read()) == table.state


def test_an_undo_leaves_the_upgrade():
    game = Game.at(Table(MemoryStore(OLD)))
    game.do("gm", "award", to="rogue")
    game.do("gm", "undo", reason="a slip")
    assert game.table.state.rules_version == RULES_VERSION
    assert audit(game.table.read()).ok


@pytest.mark.parametrize("version", [1, RULES_VERSION])
def test_a_game_cannot_go_back_to_older_rules_or_upgrade_twice(version):
    records = followed_by(
        Game().table.records, WRITTEN, events.RulesUpgraded(rules_version=version)
    )
    assert [finding.seq for finding in audit(records).findings] == [len(records)]


def test_later_rules_replay_but_are_neither_judged_nor_played():
    records = followed_by(OLD, WRITTEN, events.RulesUpgraded(rules_version=RULES_VERSION + 1))
    assert replay(records) == evolve(
        replay(followed_by(OLD, WRITTEN)), rules_version=RULES_VERSION + 1
    )
    with pytest.raises(NewerLog):
        audit(records)
    with pytest.raises(NewerLog):
        Table(MemoryStore(records))


def test_an_undo_counts_a_group_that_it_settles_from_version_3_on():
    *before, undo = old = [*read_log(Path(__file__).parents[1] / "formats" / "undo-2.wwlog")]
    assert [type(event) for event in undo.events[1:]] == [events.RollSettled] * 2
    assert audit(old).ok
    table = Table(MemoryStore(before))
    assert table.send(undo.command).events == (
        *undo.events,
        events.GroupCounted(first=1, last=2, successes=1, rolls=2),
        events.RulesUpgraded(rules_version=RULES_VERSION),
    )
    assert audit(table.read()).ok
