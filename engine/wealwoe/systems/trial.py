"""The contract's game: seeded rolls of every kind at a real table, checked as they are made."""

from collections.abc import Sequence
from itertools import count
from typing import Any, TypeVar

from wealwoe import commands as c
from wealwoe.auditing.audit import audit
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.host.dice import SeededDice
from wealwoe.log.replay import states
from wealwoe.narration import narrate_record
from wealwoe.odds.chances import roll_odds
from wealwoe.state import Result
from wealwoe.systems.common import pick
from wealwoe.systems.fields import Field
from wealwoe.systems.outside import SystemFault
from wealwoe.systems.registry import SYSTEMS
from wealwoe.systems.system import Faces, System
from wealwoe.table import Table
from wealwoe.terms import Contestant

T = TypeVar("T")

_SHARED: dict[str, Sequence[object]] = {
    "kind": ("check", "attack", "save"),
    "dc": (None, 2, 7, 7, 12, 20),
    "modifier": (-3, 0, 0, 2, 5),
    "advantage": (0, 0, 1, 2),
    "disadvantage": (0, 0, 0, 1),
    "formula": ("2d6 + 3", "4d6kh3"),
}
_WAYS: tuple[dict[str, Any], ...] = ({}, {"witness": "ann"}, {"hidden": True})


class Trial:
    def __init__(self, system: System | type[System], seed: int) -> None:
        self._given = [] if system in SYSTEMS.values() else [system]
        self._dice, self._draws = SeededDice(seed), count()
        try:
            self._table = Table.start("gm", seed=seed, systems=self._given)
        except ValueError as error:
            raise AssertionError(str(error)) from None
        self._table.send(c.Join(by="ann"))
        known = list(self._table.state.systems)
        self._system = known[-1] if self._given else known[known.index(system)]  # type: ignore[arg-type]

    def run(self, rolls: int) -> None:
        played, refusal = 0, None
        for n in range(rolls):
            try:
                self._contest() if n % 5 == 4 else self._roll(typed=n % 5 == 3, way=n % 5 % 3)
                played += 1
            except SystemFault as fault:
                raise AssertionError(fault.message) from fault
            except Refused as error:  # its own `check` may turn any roll down
                refusal = error
        _require(played, f"It refused every roll, the last with: {refusal}")
        self._check_log()

    def _roll(self, *, typed: bool, way: int) -> None:
        table, fields = self._table, self._fields()
        if typed:
            table.send(c.Call(by="gm", seat="ann", **fields))
            sides = self._system.sides(table.state.open[0].terms, table.state.options)
            faces = tuple(self._one_of((min(1, size), size)) for size in sides)
            table.send(c.Throw(by="ann", faces=faces))
        else:
            table.send(c.Roll(by="gm", **fields, **_WAYS[way]))
        self._finish()
        result = table.state.results[-1]
        self._check_order(result)
        self._check_odds(result)

    def _contest(self) -> None:
        first, second = (Contestant(seat=seat, **self._fields(but="dc")) for seat in ("ann", "gm"))
        self._table.send(c.Contest(by="gm", first=first, second=second))
        self._finish()

    def _finish(self) -> None:
        table = self._table
        while table.state.open:
            seat = table.state.open[0].waiting_on[0]
            if table.state.throws:
                table.send(c.Nonce(by=seat, nonce=table.head))
                continue
            moves = [move for move in table.legal(seat) if type(move) in (c.Throw, c.Keep, c.Pass)]
            # With no legal move, the table's refusal of the plain one says what is wrong.
            called = table.state.open[0].phase == "called"
            plain = (c.Throw if called else c.Keep)(by=seat, roll=table.state.open[0].roll)
            table.send(moves[0] if moves and type(moves[0]) is not c.Keep else plain)
        if table.state.unrevealed:
            table.send(c.Reveal(by="gm"))

    def _check_order(self, result: Result) -> None:
        system, terms, options = self._system, result.terms, result.options
        if system.ordered or len(set(system.sides(terms, options))) > 1:
            return

        def outcome(dice: Faces) -> object:
            kept = system.best(terms, options, dice, system.keepable(terms, options, dice))
            read = system.read(terms, options, pick(dice, kept))
            return read.total, read.degree, read.outcome, system.score(terms, options, read)

        orders = (result.dice, result.dice[::-1], tuple(sorted(result.dice)))
        _require(
            len(set(map(outcome, orders))) == 1,
            f"It sets `ordered` to False, but {result.dice} reads otherwise in another order.",
        )

    def _check_odds(self, result: Result) -> None:
        try:
            odds = roll_odds(evolve(result.terms, hidden=False), systems=self._given)
        except SystemFault:
            raise
        except Refused:  # too many throws to work out
            return
        _require(result.total in odds.totals, f"Its odds rule out {result.dice}, which was played.")

    def _check_log(self) -> None:
        records = self._table.records
        found = audit(records, systems=self._given)
        if remarks := [*found.findings, *(n for n in found.notices if n.code == "unchecked")]:
            raise AssertionError(
                f"Deciding its rolls again gave another game. {remarks[0].message}"
            )
        _require(audit(records, systems=()).ok, "Its log fails an audit that lacks it.")
        for before, record, _ in states(records):
            _require(narrate_record(record, before), f"Record {record.seq} has no sentence.")

    def _fields(self, but: str = "") -> dict[str, Any]:
        system = self._system
        fields = {name: self._one_of(some) for name, some in _SHARED.items() if name in system.uses}
        fields.pop(but, None)
        values = sorted((field.name, self._one_of(_tried(field))) for field in system.fields)
        return {"system": system.id, "values": tuple(values), **fields}

    def _one_of(self, things: Sequence[T]) -> T:
        (face,) = self._dice.throw(next(self._draws), (len(things),))
        return things[face - 1]


def _tried(field: Field) -> Sequence[object]:
    """A field's ends, and the values about its default."""
    if field.type != "number":
        return field.choices or (False, True)
    near = range(int(field.default) - 2, int(field.default) + 4)
    return [field.low, field.high, *(n for n in near if field.low <= n <= field.high)]


def _require(holds: object, message: str) -> None:
    if not holds:
        raise AssertionError(message)
