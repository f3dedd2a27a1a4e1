"""Other people's systems at a table, at a table that lacks them, and in an audit."""

import pickle
from fractions import Fraction
from itertools import product

import pytest
from attrs import evolve

from support.games import Game, fixed_table
from support.hosts import changed, event_of, rehashed, replaced
from support.systems import ALL, D6Pool, Duel, TwoD6Stat, game_with
from wealwoe import MemoryStore, Refused, Roll, Start, Table, Terms, answer, audit, replay
from wealwoe import events as e
from wealwoe.log import wire
from wealwoe.log.json_lines import entries_from_lines, record_to_line
from wealwoe.log.replay import states
from wealwoe.log.shapes import Malformed
from wealwoe.narration import narrate_record
from wealwoe.odds import contest_odds, roll_odds
from wealwoe.systems import Field, Reading

STAT = {"system": "2d6-stat", "values": {"stat": 2}}


def told(records):
    return [
        line for before, record, _ in states(records) for line in narrate_record(record, before)
    ]


def said(game, by, line):
    reply = answer(game.table, {"by": by, "say": line})
    assert reply["ok"], reply
    return reply


@pytest.fixture(scope="module")
def records():
    """Every way to make, change and take back an outside roll. Record 3 is the first."""
    game = game_with(rules="2d6-stat")
    game.do("ann", "roll", values={"stat": 2}, faces=[3, 4])
    game.do("gm", "amend", roll=1, modifier=1, reason="forgot")
    game.do("ann", "roll", system="d6-pool", values={"pool": 3}, witness="ann")
    game.do("ann", "nonce", nonce="07" * 32)
    game.do("gm", "roll", system="duel", hidden=True, hidden_dc=9)
    game.do("gm", "reveal")
    game.do("gm", "contest", first={"seat": "ann", "system": "duel"}, second={"seat": "gm"})
    game.do("ann", "throw", roll=4, faces=[2, 7, 8])
    game.do("gm", "throw", roll=5, faces=[1, 7, 7])
    game.do("ann", "keep", roll=4)
    game.do("gm", "keep", dice=[1, 2])
    game.do("gm", "amend", roll=5, modifier=2, reason="forgot")
    game.do("gm", "undo", reason="no")
    game.do("ann", "roll", system="d20", dc=5)
    game.do("gm", "set-options", rules="d6-pool")
    return list(game.table.records)


@pytest.mark.parametrize(
    ("faces", "total", "outcome"),
    [
        ([2, 2], 6, "miss"),
        ([2, 3], 7, "weak hit"),
        ([3, 4], 9, "weak hit"),
        ([4, 4], 10, "strong hit"),
    ],
)
def test_the_three_bands(faces, total, outcome):
    last = game_with().do("ann", "roll", faces=faces, **STAT)["state"]["last"]
    assert (last["total"], last["outcome"], last["version"]) == (total, outcome, 1)


def test_a_log_tells_its_rolls_with_no_system_at_hand(records):
    assert told(records[:4])[2:] == [
        "Roll 1: ann makes a check, with stat 2.",
        "ann throws 3 and 4 on 2d6 (typed in).",
        "Roll 1, ann: 3 + 4 = 7, and +2 makes 9: a weak hit.",
        "gm amends roll 1 to +1 in place of +0: “forgot”.",
        "Roll 1, ann, now reads: 3 + 4 = 7, and +3 makes 10: a strong hit.",
    ]
    terms = event_of(records[4], e.RollCalled).terms
    assert (terms.system, terms.version) == ("d6-pool", 1)
    assert dict(terms.values) == {"pool": 3, "push": False, "risk": "normal"}


def test_a_contest_changes_readings_and_an_amendment_changes_them_back(records):
    for seq, outcomes in ((13, ["riposte", None]), (14, [None, "riposte"])):
        assert [result.outcome for result in replay(records, seq).results[-2:]] == outcomes


def test_json_lines_and_snapshots_keep_it_all(records):
    lines = map(record_to_line, records)
    assert list(entries_from_lines(lines)) == [(r.seq, r.body, r.hash) for r in records]
    table = Table(MemoryStore(records), systems=ALL)
    resumed = Table(MemoryStore(records), snapshot=table.snapshot(), systems=ALL)
    assert resumed.state == table.state == pickle.loads(pickle.dumps(table.state))
    resumed.send(Roll(by="ann"))


def test_one_of_our_names_has_one_encoding():
    assert wire.dump(Terms(system="d20")) == [2]
    with pytest.raises(Malformed):
        wire.load(("d20",), Terms)


def test_a_name_as_text_makes_a_command_too_long_for_release_1():
    assert wire.dump(Start(by="gm", rules="d20")) == [1, "gm", 3]
    assert wire.dump(Start(by="gm", rules="duel")) == [1, "gm", "duel", None, None, None, None]


def test_an_audit_checks_what_it_has_and_lists_the_rest(records):
    def unchecked(systems):
        found = audit(records, systems=systems)
        assert found.ok and found.checked == len(records) and found.throws["witnessed"] == 1
        return [notice.rolls for notice in found.notices if notice.code == "unchecked"]

    later = type("Later", (TwoD6Stat,), {"version": 2, "word": lambda *_: "other words"})
    assert unchecked(ALL) == unchecked([*ALL, later]) == []
    assert unchecked([]) == [(1,), (2,), (3, 4, 5)]
    assert unchecked([later, D6Pool, Duel]) == [(1,)]
    assert unchecked([type("Broken", (TwoD6Stat,), {"read": lambda *_: 1 / 0}), *ALL[1:]]) == [(1,)]


def test_a_forged_reading_fails_only_where_its_system_is(records):
    forged = rehashed(changed(records[:3], 3, e.RollSettled, total=12))
    assert [finding.seq for finding in audit(forged, systems=ALL).findings] == [3]
    assert [notice.code for notice in audit(forged, systems=[]).notices] == ["unchecked"]


def with_event(records, seq, event):
    return replaced(records, seq, events=(*records[seq - 1].events, event))


def with_terms(records, **fields):
    terms = evolve(event_of(records[2], e.RollCalled).terms, **fields)
    return changed(records, 3, e.RollCalled, terms=terms)


FORGERIES = {
    "pools": (3, lambda r: with_event(r, 3, e.PoolsBalanced(roll=1, face=6, to="weal"))),
    "inspiration": (
        3,
        lambda r: with_event(
            changed(r, 3, e.RollSettled, double="high"),
            3,
            e.InspirationGained(character="ann", roll=1),
        ),
    ),
    "another roll": (6, lambda r: with_event(r, 6, e.RollReread(roll=1, seat="ann", total=12))),
    "typed faces": (3, lambda r: changed(r, 3, e.DiceThrown, faces=(6, 6))),
    "witnessed faces": (6, lambda r: changed(r, 6, e.DiceThrown, faces=(6, 6, 6))),
    "revealed faces": (8, lambda r: changed(r, 8, e.DiceRevealed, faces=(8, 8, 8))),
    "a die not thrown": (3, lambda r: changed(r, 3, e.RollSettled, counted=(0, 5))),
    "a value": (3, lambda r: with_terms(r, values=(("stat", 5),))),
    "no version": (3, lambda r: with_terms(r, version=None)),
    "the winner": (13, lambda r: changed(r, 13, e.ContestDecided, winner="second")),
    "the dice kept": (13, lambda r: changed(r, 13, e.RollSettled, counted=(0, 1))),
    "one of our names": (
        3,
        lambda r: changed(with_terms(r, system="2d10-simple"), 3, Roll, system="2d10-simple"),
    ),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_missing_system_hides_no_other_forgery(records, name):
    seq, forge = FORGERIES[name]
    assert [f.seq for f in audit(rehashed(forge(records)), systems=[]).findings] == [seq]


def test_a_table_that_lacks_a_system_plays_on():
    store = MemoryStore()
    game = game_with(rules="duel", store=store)
    game.do("gm", "call", seat="ann")
    game.do("ann", "roll")
    game.do("ann", "roll", witness="ann")
    game = Game.at(fixed_table(store, systems=[]))
    assert [roll["sides"] for roll in game.state["open"]] == [[], [], []]
    assert game.table.legal("ann") == ()
    for do, fields in (
        ("throw", {"roll": 1}),
        ("keep", {"roll": 2}),
        ("nonce", {"nonce": "01" * 32}),
    ):
        assert (
            "Version 1 of the system 'duel'" in game.send("ann", do, **fields)["error"]["message"]
        )
    assert game.refused("ann", "roll") == "bad-command"
    game.do("ann", "roll", system="d20")
    for roll in (1, 2, 3):
        game.do("gm", "cancel", roll=roll, reason="gone")
    game.do("gm", "set-options", rules="d20")
    assert audit(game.table.records, systems=[]).ok and audit(game.table.records, systems=ALL).ok


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"system": "2d6-stats"}, "Did you mean `2d6-stat`?"),
        ({**STAT, "values": {"stat": 9}}, "`stat` must be a whole number from -3 to 5, not 9."),
        ({**STAT, "values": {"stat": True}}, "not true"),
        ({**STAT, "values": {"sat": 1}}, "Did you mean `stat`?"),
        ({**STAT, "values": {"stat": [1]}}, "a whole number, true or false, or text"),
        ({**STAT, "dc": 7}, "does not use `dc`"),
        ({**STAT, "hidden_dc": 7}, "does not use `hidden_dc`"),
        ({**STAT, "version": 2}, "Version 2 of the system '2d6-stat' is not installed"),
        ({"system": "d20", "values": {"stat": 1}}, "does not use `values`"),
    ],
)
def test_bad_fields_are_named(fields, message):
    assert message in game_with().send("gm", "roll", **fields)["error"]["message"]


@pytest.mark.parametrize("rules", ["nothing", "plain", "target-dice"])
def test_a_table_starts_only_with_rules_that_it_has(rules):
    with pytest.raises(Refused, match=rules):
        Table.start("gm", rules, systems=ALL)
    assert game_with().refused("gm", "set-options", rules=rules) == "bad-command"


def test_a_registry_belongs_to_its_table():
    game_with().do("ann", "roll", **STAT)
    assert game_with([]).refused("ann", "roll", **STAT) == "bad-command"


@pytest.mark.parametrize(
    ("method", "given"),
    [
        ("check", ZeroDivisionError),
        ("sides", (6, 5000)),
        ("sides", ()),
        ("sides", "2d6"),
        ("keepable", [(0, 9)]),
        ("keepable", [(0,), (1,)]),
        ("keepable", [None]),
        ("read", KeyError),
        ("read", 7),
        ("read", Reading()),
        ("read", Reading(total=1.5)),
        ("read", Reading(total=2, double="high")),
        ("word", ""),
        ("word", "\ud800"),
        ("word", "long" * 1000),
    ],
)
def test_a_faulty_system_is_named_and_changes_nothing(method, given):
    def faulty(*_, **__):
        if isinstance(given, type):
            raise given
        return given

    game = game_with([type("Faulty", (TwoD6Stat,), {method: faulty})])
    assert game.refused("ann", "roll", **STAT) == "not-allowed"
    message = game.send("ann", "roll", **STAT)["error"]["message"]
    assert message.startswith(f"The system 2d6-stat is at fault in `{method}`")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"id": "d20"}, "wealwoe's own"),
        ({"id": "2d10-simple"}, "wealwoe's own"),
        ({"id": "Two Dice"}, "`id`"),
        ({"id": "d6-pool"}, "two systems"),
        ({"version": 0}, "`version`"),
        ({"uses": ("helpers",)}, "`uses`"),
        ({"fields": (Field("dc", "DC"),)}, "taken"),
        ({"fields": (Field("stat", "Stat", 9, high=3),)}, "default"),
    ],
)
def test_a_system_that_is_declared_wrongly_is_turned_away(changes, message):
    with pytest.raises(ValueError, match=message):
        Table(systems=[D6Pool, type("Wrong", (TwoD6Stat,), changes)])


def test_odds_are_exact():
    odds = game_with().ask("odds", **STAT)["odds"]
    assert odds["outcomes"] == {"miss": "1/6", "weak hit": "5/12", "strong hit": "5/12"}
    pool = roll_odds(Terms(system="d6-pool", values={"pool": 10}), systems=ALL).outcomes
    assert pool["failure"] == Fraction(1, 2) ** 10
    assert pool["full success"] == 10 * Fraction(5**9, 6**10)
    duel = contest_odds(Terms(system="duel"), Terms(), systems=ALL)
    best = [sum(sorted(dice)[1:]) for dice in product(range(1, 9), repeat=3)]
    wins = Fraction(sum(ours >= theirs for ours in best for theirs in best), len(best) ** 2)
    assert duel.winner["first"] == duel.first.outcomes["riposte"] == wins


def test_odds_refuse_too_many_throws():
    huge = type("Huge", (Duel,), {"sides": lambda *_: (1000,) * 1000})
    assert "50,000" in game_with([huge]).ask("odds", system="duel")["error"]["message"]


def test_typed_lines_read_names_and_fields():
    game = game_with()
    last = said(game, "ann", "roll 2d6-stat stat +2 +1 = 3 4")["state"]["last"]
    assert (last["values"], last["total"]) == ({"stat": 2}, 10)
    rolls = said(game, "gm", "contest ann pool 3 push vs gm d6-pool risk high")["state"]["open"]
    assert [roll["values"] for roll in rolls] == [
        {"pool": 3, "push": True, "risk": "normal"},
        {"pool": 1, "push": False, "risk": "high"},
    ]
    said(game, "gm", "undo")
    assert said(game, "ann", "roll push")["state"]["last"]["label"] == "push"
    said(game, "gm", "set rules 2d6-stat")
    assert said(game, "ann", "roll sneak stat=-1")["state"]["last"]["values"] == {"stat": -1}
    assert "strong hit" in "".join(said(game, "ann", "odds stat 1")["lines"])
    assert "from -3 to 5" in "".join(said(game, "ann", "help roll")["lines"])
    for line, offered in (
        ("roll st", "stat"),
        ("roll d6-pool risk h", "high"),
        ("roll du", "duel"),
    ):
        reply = game.ask("completions", by="ann", line=line)
        assert [each["text"] for each in reply["completions"]] == [offered]
