"""Logs whose hashes were recomputed after a change: the rules catch them, at the right record."""

import msgpack
import pytest
from attrs import evolve, fields, has

from support.every_kind import every_kind
from support.games import fixed_table
from support.hosts import audit, changed, faults, rehashed, replaced
from support.scenarios import SCENARIOS, steps
from wealwoe import Add, DamagedLog, NewerLog, Throw, answer
from wealwoe import events as e
from wealwoe.auditing.judge import Judge
from wealwoe.auditing.recorded import FROM_THE_HOST
from wealwoe.auditing.remarks import Remark
from wealwoe.log.records import make_record, open_records, record_hash, reopened
from wealwoe.log.shapes import Malformed
from wealwoe.play.versions import RULES_VERSION

THROW, GM_ADDS, FIGHTER_ADDS, GM_DISCARDS, SETTLES, BALANCES = 9, 10, 11, 13, 14, 15


def played(path):
    table = fixed_table()
    for step in steps(path):
        answer(table, step["send"])
    return list(table.records)


@pytest.fixture(scope="module")
def records():
    return played(next(path for path in SCENARIOS if path.stem == "weal-woe-worked-example"))


def caught(forged):
    found = audit(rehashed(forged))
    (finding,) = found.findings
    assert (found.ok, found.records, found.checked) == (False, len(forged), finding.seq - 1)
    return finding.seq, finding.message


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_an_honest_game_is_clean(path):
    records = played(path)
    found = audit(rehashed(records))
    assert (found.findings, found.checked, found.head) == ((), len(records), records[-1].hash)


def test_a_second_die_from_one_seat(records):
    again = records[GM_ADDS - 1]
    assert again.command == Add(by="gm", faces=(2,))
    seq, message = caught([*records[:GM_ADDS], again, *records[GM_ADDS:]])
    assert seq == GM_ADDS + 1
    assert message.startswith("The rules do not allow gm's `add` here: gm has added a die")


def test_a_second_die_slipped_into_the_same_record(records):
    events = records[GM_ADDS - 1].events
    seq, message = caught(replaced(records, GM_ADDS, events=events[:2] + events))
    assert seq == GM_ADDS
    assert "the log has `die-added`" in message


def test_a_missing_pool_move(records):
    events = tuple(x for x in records[BALANCES - 1].events if type(x) is not e.PoolsBalanced)
    assert caught(replaced(records, BALANCES, events=events)) == (
        BALANCES,
        "After ranger's `roll`, the rules give `pools-balanced` (roll 2, face 3, to weal), "
        "which the log lacks here.",
    )


def test_a_discard_that_goes_to_the_wrong_pool(records):
    assert caught(changed(records, GM_DISCARDS, e.DieDiscarded, to="woe")) == (
        GM_DISCARDS,
        "After gm's `discard`, the log says to woe (in `die-discarded`), "
        "but the rules give to weal.",
    )


@pytest.mark.parametrize("typed", [(11, 6), None], ids=["typed", "thrown by the host"])
def test_a_face_of_11(records, typed):
    forged = changed(
        records, THROW, e.DiceThrown, faces=(11, 6), grade="typed" if typed else "host"
    )
    assert caught(changed(forged, THROW, Throw, faces=typed)) == (
        THROW,
        "The rules do not allow rogue's `throw` here: A d10 cannot show 11.",
    )


def test_a_wrong_total(records):
    assert caught(changed(records, SETTLES, e.RollSettled, total=13)) == (
        SETTLES,
        "After fighter's `discard`, the log says total 13 (in `roll-settled`), "
        "but the rules give total 11.",
    )


def test_only_the_first_bad_record_is_named(records):
    forged = changed(records, BALANCES, e.RollSettled, total=20)
    assert caught(changed(forged, FIGHTER_ADDS, e.DieAdded, pool="woe"))[0] == FIGHTER_ADDS


@pytest.mark.parametrize("grade", ["witnessed", "sealed", "imported", "typed"])
def test_a_grade_that_was_not_earned(records, grade):
    forged = changed(changed(records, THROW, Throw, faces=None), THROW, e.DiceThrown, grade=grade)
    assert caught(forged)[0] == THROW


def test_a_retry_that_was_played_twice(records):
    forged = changed(records, GM_ADDS, Add, id="once")
    forged = replaced(
        forged, GM_DISCARDS, command=evolve(records[GM_DISCARDS - 1].command, id="once")
    )
    assert faults(audit(rehashed(forged))) == [(GM_DISCARDS, "repeated-key")]


def test_a_change_that_was_not_rehashed_is_damage(records):
    entries = rehashed(records)
    seq, body, _ = rehashed(changed(records, SETTLES, e.RollSettled, total=13))[SETTLES - 1]
    entries[seq - 1] = seq, body, entries[seq - 1][2]
    found = audit(entries)
    assert (faults(found), found.records) == ([(SETTLES, "damaged")], SETTLES - 1)


def with_last_body(records, body):
    entries = rehashed(records)
    return [*entries[:-1], (len(entries), body, record_hash(entries[-2][2], len(entries), body))]


def test_a_second_encoding_of_the_same_record(records):
    body = records[-1].body
    longer = b"\xdc\x00" + bytes([body[0] & 0x0F]) + body[1:]
    assert msgpack.unpackb(longer) == msgpack.unpackb(body)
    assert faults(audit(with_last_body(records, longer))) == [(len(records), "not-canonical")]


def test_a_newer_log_is_not_called_a_forgery(records):
    body = msgpack.packb([*msgpack.unpackb(records[-1].body), [30_000]])
    with pytest.raises(NewerLog):
        audit(with_last_body(records, body))
    with pytest.raises(NewerLog):
        audit(rehashed(changed(records, 1, e.TableStarted, rules_version=RULES_VERSION + 1)))


def other_values(value):
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield value + 1
    elif isinstance(value, str):
        yield from (other for other in ("gm", "rogue", "woe", "host") if other != value)
    elif isinstance(value, bytes):
        yield bytes([value[0] ^ 1]) + value[1:]
    elif isinstance(value, tuple) and value:
        yield value[1:]
        yield from ((first, *value[1:]) for first in other_values(value[0]))
    elif has(type(value)):
        yield from (other for _, other in with_one_field_changed(value))
    if value is not None:
        yield None


def with_one_field_changed(thing):
    for field in fields(type(thing)):
        for value in other_values(getattr(thing, field.name)):
            yield field.name, evolve(thing, **{field.name: value})


# What a host is free to make up when it writes the record. Later records and receipts bind it.
HOSTS_WORD = {
    (e.TableStarted, "table"),
    (e.TableStarted, "rules_version"),  # a newer one is refused, not judged
    (e.RulesUpgraded, "rules_version"),
    (e.KeyDeclared, "key"),
    (e.ThrowRequested, "commitment"),
    (e.DiceSealed, "seal"),
    (e.DiceSealed, "source"),
    (e.DiceThrown, "faces"),
    (e.DiceThrown, "grade"),
    *((e.VerdictGiven, name) for name in ("outcome", "good", "crit_damage")),  # until the reveal
}


def test_no_event_of_any_kind_can_be_dropped_doubled_or_changed():
    honest, tried = Judge(), 0
    for record in every_kind().read():
        for at, event in enumerate(record.events):
            swaps = [(), (event, event)] + [
                (other,)
                for name, other in with_one_field_changed(event)
                if (type(event), name) not in HOSTS_WORD
                or (type(event) is e.DiceThrown and event.grade not in ("host", "seeded"))
            ]
            for swap in swaps:
                events = record.events[:at] + swap + record.events[at + 1 :]
                try:
                    made = make_record(record.seq, record.previous, 0, record.command, events)
                    (forged,) = open_records(
                        [(made.seq, made.body, made.hash)],
                        made.seq - 1,
                        made.previous,
                        only=FROM_THE_HOST,
                    )
                    reopened(forged)
                except (Malformed, DamagedLog):
                    continue  # it cannot even be written, or is plain damage
                judge = Judge()
                judge.state = honest.state
                # A host need not name a key, and one that runs older code upgrades nothing.
                optional = e.KeyDeclared if record.seq == 1 else e.RulesUpgraded
                if (type(event), swap) != (optional, ()):
                    finding = judge.take(forged)
                    assert isinstance(finding, Remark), (record.seq, event, swap)
                    assert finding.seq == record.seq
                    tried += 1
        assert honest.take(record) == record
    assert tried > 1000
