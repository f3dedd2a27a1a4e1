"""The compiled build beside its Python. `.ci/compiled` runs these."""

import gc
import pkgutil
import random
import sys
from functools import cache
from importlib import import_module

import attrs
import msgpack
import pytest

import wealwoe
from support.every_kind import every_kind
from wealwoe import Call, Refused, Roll, State, Table, Terms, audit, limits, replay
from wealwoe.events import DiceThrown
from wealwoe.frozen import copier, evolve, maker
from wealwoe.log import wire
from wealwoe.log.shapes import fields_of
from wealwoe.odds.simulation import Plan, simulate
from wealwoe.play import rolls
from wealwoe.state import Draft


class Text(str):
    pass


EDGES = {0, 1, 2, 4, 10, 16, 32, limits.NAME, limits.TEXT, limits.SIDES, limits.MODIFIER}
SIZES = sorted({edge + step for edge in EDGES for step in (-1, 0, 1)} - {-1})
NUMBERS = [sign * n for n in (*SIZES, 2**30, 2**53 - 1, 2**53, 2**64) for sign in (1, -1)]
ODD = [
    *(None, True, False, 1.0, [], [1], {}, Text("gm"), "é", "\ud800", "d20", "check", "host"),
    *((None,), (True,), ("gm",), ("",), ("half",), ((),), (("a", "b"),), (-1,), (2**53,), Terms()),
    *NUMBERS,
    *(unit * size for unit in ("a", b"a", (1,)) for size in SIZES),
]


def python_of(stand_in):
    assert type(stand_in).__name__ == "Quick"
    return stand_in.__get__(None, object)


def agree(stand_in, *args, **named):
    def outcome(function):
        try:
            return repr(function(*args, **named))  # which tells False from 0
        except Exception as error:
            return type(error), str(error)

    assert outcome(stand_in) == outcome(python_of(stand_in))


@cache
def one_of_each():
    found = {}

    def walk(value):
        if attrs.has(type(value)):
            found[type(value)] = value
            walk(attrs.astuple(value, recurse=False))
        elif type(value) is tuple:
            for each in value:
                walk(each)

    table = every_kind()
    for record in table.read():
        walk((record.command, record.events))
    walk(table.state.earlier[-1])
    return list(found.values())


def test_dumping_agrees_whatever_a_field_holds():
    assert len(one_of_each()) > 130
    for value in one_of_each():
        dumper = wire.dumpers[type(value)]
        agree(dumper, value)
        agree(dumper, object.__new__(type(value)))
        agree(dumper, None)
        bare = evolve(
            value, **{f.name: f.default for f in fields_of(type(value)) if not f.required}
        )
        for field in fields_of(type(value)):
            for odd in ODD:
                agree(dumper, evolve(bare, **{field.name: odd}))


def test_loading_agrees_whatever_a_place_holds():
    for value in one_of_each():
        loader = wire.loaders[type(value)]
        raw = msgpack.unpackb(msgpack.packb(wire.dump(value)), use_list=False)
        assert loader(raw) == value
        agree(loader, list(raw))
        padded = raw + (None,) * (len(fields_of(type(value))) + 2 - len(raw))
        for place in range(len(padded)):
            agree(loader, padded[:place])
            for odd in ODD:
                agree(loader, (*padded[:place], odd, *raw[place + 1 :]))


def test_copying_agrees_whatever_it_is_given():
    copy = copier(Terms, but=("dc",))
    sources = None, Roll(by="gm", modifier=2), Call(by="gm", seat="gm"), Terms(label="a")
    for source in (*sources, object.__new__(Terms), State(), None):
        agree(copy, source, 3)
        agree(copy, source, dc=3)
        agree(copy, source)


def test_constructing_agrees_whatever_it_is_given():
    make, given = maker(DiceThrown), ("gm", "base", (6,), (2,), "host", 1, "ann", "one too many")
    for count in range(len(given) + 1):
        for named in {}, {"by": "gm"}, {"roll": 4}, {"grade": "typed"}, {"rol": 4}:
            agree(make, *given[:count], **named)
    for named in {}, {"by": "gm", "cd": 3}:
        with pytest.raises(TypeError, match=r"Roll.*'(by|cd)'"):
            Roll(**named)
    assert Roll(**{"".join("by"): "gm", "dc": 3}) == evolve(Roll(by="gm"), dc=3)


def compiled_modules():
    names = [found.name for found in pkgutil.walk_packages(wealwoe.__path__, "wealwoe.")]
    modules = {name: import_module(name) for name in names}
    return {name for name, module in modules.items() if not module.__file__.endswith(".py")}


def test_nothing_public_is_compiled_and_no_compiled_class_has_a_python_heir():
    compiled = compiled_modules()
    assert "wealwoe.play.rolls" in compiled
    for public in wealwoe, wealwoe.events, wealwoe.narration, wealwoe.odds, wealwoe.systems:
        homes = {getattr(getattr(public, name), "__module__", "") for name in public.__all__}
        assert not homes & compiled
    for name in compiled:
        for value in vars(sys.modules[name]).values():
            if isinstance(value, type) and value.__module__ == name:
                assert {heir.__module__ for heir in value.__subclasses__()} <= compiled


def refuse(*_):
    raise Refused("not-allowed", "Changed.")


@pytest.mark.parametrize(
    "owner, name, changed",
    [
        (rolls, "first_gm_field", refuse),  # a global
        (limits, "OPEN_ROLLS", 0),  # another module's
        (Draft, "system", refuse),  # a method
        (Terms, "hidden_dc", property(refuse)),  # a field
        (Draft, "next_roll", property(Draft.next_roll.__get__, refuse)),  # a field that is written
    ],
)
def test_a_lookup_forgets_what_has_changed(monkeypatch, owner, name, changed):
    table, roll = Table.start(gm="gm", rules="d20"), Roll(by="gm")
    table.send(roll)
    with monkeypatch.context() as patch, pytest.raises(Refused):
        patch.setattr(owner, name, changed)
        table.send(roll)
    assert table.send(roll).seq == 3


def test_neither_play_nor_refusals_leak():
    def held():
        table = Table(seed=1)
        simulate(table, Plan(rolls=300), random.Random(1))
        assert audit(table.read()).ok and replay(table.read()) == table.state
        for _ in range(300):
            agree(wire.dumpers[Roll], Roll(by=name, helpers=(name, 1), label=name))
            agree(wire.loaders[Terms], (1, name, 10**9))
            agree(make, name, roll=name)
        del table
        gc.collect()
        return sys.getallocatedblocks(), [*map(sys.getrefcount, (name, State, Terms, DiceThrown))]

    name, make = "".join("wren"), maker(DiceThrown)
    held()
    (blocks, references), (later_blocks, later_references) = held(), held()
    assert later_references == references
    assert later_blocks - blocks < 150
