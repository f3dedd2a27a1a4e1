import copy
import pickle

import attrs
import pytest

from support.games import Game, fixed_table
from wealwoe import (
    Call,
    Contest,
    Contestant,
    Dice,
    Join,
    LogError,
    MemoryStore,
    Options,
    Refused,
    Rest,
    Reveal,
    Roll,
    StoreError,
    Table,
    Throw,
    Undo,
    answer,
    apply,
    audit,
    replay,
)


def seated(**setup):
    table = Table.start(gm="gm", **setup)
    table.send(Join(by="rogue"))
    return table


def test_the_front_door():
    table = seated()
    table.send(Call(by="gm", seat="rogue", dc=13, modifier=3, favorable=True))
    table.send(Throw(by="rogue"))
    assert table.state.open[0].waiting_on == ("rogue",)
    assert replay(table.records, to=3).open[0].phase == "called"
    assert replay(table.records, to=0).seq == 0
    for to in (-1, 5):
        with pytest.raises(LogError, match="no record"):
            replay(table.records, to=to)


def test_the_state_is_immutable_all_the_way_down():
    table = seated()
    table.send(Call(by="gm", seat="rogue", features={"rogue": "Lucky"}, helpers=[]))
    record = table.send(Throw(by="rogue", faces=[3, 4]))
    assert hash(table.state) == hash(replay(table.records))
    for value, field in ((table.state, "weal"), (table.state.open[0], "dice"), (record, "seq")):
        with pytest.raises(attrs.exceptions.FrozenInstanceError):
            setattr(value, field, 0)


def test_apply_leaves_its_argument_alone():
    table = seated()
    before = table.state
    copy = attrs.evolve(before)
    after = before
    for event in table.send(Roll(by="rogue", faces=(9, 9))).events:
        after = apply(after, event)
    assert (after.weal, after.inspiration) == (6, ("rogue",))
    assert before == copy


@pytest.mark.parametrize(
    ("command", "named"),
    [
        (Roll(by="rogue", dc="3"), "`dc`"),
        (Roll(by="rogue", modifier=False), "`modifier`"),
        (Roll(by="rogue", modifier=0.0), "`modifier`"),
        (Roll(by="gm", favorable=1), "`favorable`"),
        (Roll(by="rogue", faces=(True, 2)), "`faces[0]`"),
        (Roll(by="rogue", label="\ud800"), "`label`"),
        (Roll(by=None), "`by`"),
        (Roll(by="gm", features=(("gm", "a"), ("gm", "b"))), "`features`"),
        (Contest(by="gm", first=Contestant(seat=3), second=Contestant(seat="gm")), "`first.seat`"),
        ({"do": "rest", "by": "gm"}, "answer"),
    ],
)
def test_python_values_are_as_strict_as_json(command, named):
    with pytest.raises(Refused) as refusal:
        seated().send(command)
    assert refusal.value.code == "bad-command"
    assert named in refusal.value.message


def test_options_may_be_a_class_or_a_dict():
    for options in (Options(fumbles=True), {"fumbles": True}):
        assert Table.start("gm", "2d10", options).state.options.fumbles


def test_the_log_says_where_dice_came_from():
    def grade(table, **fields):
        return table.send(Roll(by="rogue", **fields)).events[1].grade

    assert grade(seated()) == "host"
    assert grade(seated(seed=7)) == "seeded"
    assert grade(seated(seed=7), faces=(1, 2)) == "typed"


def test_a_seeded_game_resumes_with_the_dice_it_would_have_thrown():
    def faces(table):
        return [table.send(Roll(by="gm", system="d20")).events[1].faces for _ in range(10)]

    unbroken, store = seated(seed="moonlit ford"), MemoryStore()
    wanted = faces(unbroken) + faces(unbroken)
    assert faces(seated(seed="moonlit ford", store=store)) + faces(Table(store)) == wanted
    assert len(set(wanted)) > 5
    assert faces(seated(seed="another")) != wanted[:10]
    shown = [answer(unbroken, {"ask": ask, "by": "gm"}) for ask in ("state", "records")]
    assert "moonlit" not in repr([shown, unbroken.state, [r.body for r in unbroken.records]])


def test_a_retry_key_outlives_a_restart_and_an_undo():
    store = MemoryStore()
    table = seated(store=store)
    first = table.send(Roll(by="rogue", id="a", at=2))
    table.send(Undo(by="gm", reason="cocked die"))
    resumed = Table(store)
    assert resumed.send(Roll(by="rogue", id="a", at=2)) == first
    assert resumed.state.seq == 4
    assert resumed.send(Roll(by="gm", id="a")).seq == 5


def test_a_retry_knows_the_secrets_that_the_log_leaves_out():
    game = Game()
    sent = {"id": "a", "hidden": True, "hidden_dc": 12, "faces": [3, 4]}
    seq = game.do("gm", "roll", **sent)["seq"]
    assert game.do("gm", "roll", **sent)["seq"] == seq
    assert game.refused("gm", "roll", **sent | {"hidden_dc": 13}) == "conflict"
    assert game.refused("gm", "roll", **sent | {"faces": [4, 3]}) == "conflict"


def test_the_state_moves_only_after_the_append():
    class FullDisk(MemoryStore):
        full = False

        def append(self, record):
            if self.full:
                raise StoreError("The disk is full.")
            super().append(record)

    store = FullDisk()
    table = seated(store=store)
    before, store.full = table.state, True
    with pytest.raises(StoreError):
        table.send(Roll(by="rogue", id="a"))
    assert table.state is before
    store.full = False
    assert table.send(Roll(by="rogue", id="a")).seq == 3


def test_a_table_that_is_behind_catches_up_and_decides_again():
    store = MemoryStore()
    one, two = seated(store=store), Table(store)
    one.send(Call(by="gm", seat="rogue"))
    with pytest.raises(Refused, match="still open"):
        two.send(Rest(by="gm"))
    assert two.send(Throw(by="rogue")).seq == 4
    assert (one.refresh(), one.head) == (1, two.head)


def test_the_same_inputs_give_the_same_log():
    def head():
        table = fixed_table()
        for message in ({"do": "start"}, {"do": "roll", "hidden": True}, {"do": "reveal"}):
            assert answer(table, {"by": "gm", **message})["ok"]
        return table.head

    assert head() == head()


@pytest.mark.parametrize(
    "setup", [{"table_id": b"short"}, {"key": b"short"}, {"clock": lambda: 1.5}]
)
def test_a_wrong_argument_is_named(setup):
    with pytest.raises(ValueError, match=next(iter(setup))):
        Table.start("gm", **setup)


def test_a_command_is_frozen_however_it_was_built():
    class Mine(Roll):
        pass

    for command in (Roll(by="gm", dc=3), Mine(by="gm", dc=3)):
        assert type(command) in (Roll, Mine)
        with pytest.raises(AttributeError):
            command.dc = 4
    with pytest.raises(TypeError, match=r"Roll.*by name"):
        Roll("d20", by="gm")
    with pytest.raises(TypeError, match=r"Roll.*unexpected keyword argument 'cd'"):
        Roll(by="gm", cd=3)


def test_a_damaged_seed_is_named():
    store = MemoryStore()
    store.put_secret(b"seed", b"\xff")
    with pytest.raises(StoreError, match="seed"):
        Table(store)


def test_commands_and_events_show_their_fields():
    assert repr(Join(by="rogue")) == "Join(by='rogue', id=None, at=None, meta=(), signature=None)"
    assert "by='gm', id=None, at=None, meta=(), signature=None, seat='rogue'" in repr(
        Call(by="gm", seat="rogue")
    )
    table = Table.start(gm="gm")
    assert repr(table.send(Join(by="rogue")).events) == "(SeatJoined(by='rogue'),)"


@pytest.mark.parametrize("row", [list, tuple])
@pytest.mark.parametrize("blob", [bytes, bytearray, memoryview])
def test_entries_may_be_rows_as_a_database_driver_gives_them(row, blob):
    table = Table.start(gm="gm", rules="d20")
    table.send(Roll(by="gm"))
    rows = [row((record.seq, blob(record.body), blob(record.hash))) for record in table.read()]
    assert replay(rows) == Table(MemoryStore(rows)).state == table.state
    assert audit(rows).ok
    assert list(Table(MemoryStore(rows)).read(1)) == list(table.read(1))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_of_a_table_plays_on_alone_with_its_dice_and_secrets(duplicate):
    table = Table.start(gm="gm", rules="d20", seed=1, clock=int)
    table.send(Roll(by="gm", hidden=True))
    other = duplicate(table)
    for command in Reveal(by="gm"), Roll(by="gm"):
        assert other.send(command) == table.send(command)
    other.send(Roll(by="gm", hidden=True))
    other.send(Reveal(by="gm"))
    assert (len(other.records), len(table.records)) == (6, 4)
    assert audit(other.read()).ok and other.state.last.total


def test_a_dice_source_may_give_a_list():
    class Loaded:
        grade, faces = "host", iter([6, 2, 6, 1])

        def throw(self, seq, sides):
            return [next(self.faces) for _ in sides]

    table = Table.start(gm="gm", dice=Loaded())
    table.send(Dice(by="gm", formula="2d6!"))
    assert table.state.last.total == 15
