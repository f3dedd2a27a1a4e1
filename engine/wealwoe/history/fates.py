"""Following each roll of a log to its end, through amendments, reveals and undos."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Literal

from attrs import frozen

from wealwoe import events as e
from wealwoe.frozen import evolve
from wealwoe.history.ledger import LASTING, Ledger
from wealwoe.history.stretch import time_of
from wealwoe.log.records import Record
from wealwoe.reducer import CHANGES, begin
from wealwoe.reducer.changes import new_reading
from wealwoe.state import OpenRoll, Result, State, seals_of
from wealwoe.systems.contest import has_won
from wealwoe.systems.weal_woe import shift_for
from wealwoe.terms import ImportedRoll, Options, Terms
from wealwoe.views.history import Ending, Mark

Contest = Literal["won", "lost", "draw"]
_CONTEST: dict[bool | None, Contest] = {True: "won", False: "lost", None: "draw"}
_MARKS: dict[type, Mark] = {
    e.RollAmended: "amended",
    e.DiceRevealed: "revealed",
    e.DcRevealed: "revealed",
}


@frozen(kw_only=True)
class Thrown:
    """How a roll stood when its own dice were thrown, with a hidden DC once that is revealed."""

    terms: Terms
    options: Options
    shift: int


@frozen(kw_only=True)
class Fate:
    """`seq` and `time` are those of the record that settled the roll, or else that called it."""

    roll: OpenRoll | Result
    seq: int
    time: int
    status: Ending = "open"
    marks: tuple[Mark, ...] = ()
    thrown: Thrown | None = None
    contest: Contest | None = None


@frozen(kw_only=True)
class Imported:
    roll: ImportedRoll
    seq: int
    time: int


class Fates:
    """Takes a log's records in turn, and gives each roll back once nothing can change it."""

    def __init__(self) -> None:
        self._ledger: Ledger[Fate | Imported] = Ledger()
        self._undone: dict[Hashable, Fate] = {}

    def take(self, before: State, record: Record, after: State) -> Iterator[Fate | Imported]:
        state = begin(before, record.command)
        for place, event in enumerate(record.events):
            number = getattr(event, "roll", None)
            leaving = _leaving(state, event)
            CHANGES[type(event)](state, event)
            if type(event) is e.StrayRevealed:
                self._reveal_stray(event, record.seq)
            elif number is not None:
                self._follow(number, event, record, state, leaving)
            elif type(event) is e.RollImported:
                entry = Imported(roll=event.imported, seq=record.seq, time=time_of(record))
                self._ledger.put((record.seq, place), LASTING, entry)
            elif type(event) is e.ContestDecided:
                for own in (event.first, event.second):
                    if isinstance(fate := self._ledger.get(own), Fate):
                        end = _CONTEST[has_won(event.winner, first=own == event.first)]
                        self._ledger.put(own, record.seq, evolve(fate, contest=end))
            elif type(event) is e.CommandUndone:
                self._undo(event.record)
        return self._ended(self._ledger.release(after))

    def rest(self) -> Iterator[Fate | Imported]:
        return self._ended(self._ledger.rest())

    def _follow(
        self,
        number: int,
        event: e.Event,
        record: Record,
        state: State,
        leaving: OpenRoll | Result | None,
    ) -> None:
        roll = state.held_roll(number) or leaving
        fate = self._ledger.get(number)
        if roll and type(event) is e.RollCalled:
            fate = Fate(roll=roll, seq=record.seq, time=record.time)
        elif roll and isinstance(fate, Fate):
            fate = _changed(fate, roll, event, state)
        else:
            return
        if type(event) is e.RollSettled:
            redone: tuple[Mark, ...] = ("redone",) if self._undone.pop(number, None) else ()
            fate = evolve(fate, seq=record.seq, time=record.time, marks=fate.marks + redone)
        self._ledger.put(number, record.seq, fate)

    def _reveal_stray(self, event: e.StrayRevealed, seq: int) -> None:
        """A roll that a cancel or an undo took from play is never read, but shows its secret."""
        standing = self._ledger.get(event.roll)
        fate = standing or self._undone.get(event.roll)
        if isinstance(fate, Fate) and event.seal in seals_of(fate.roll):
            roll = fate.roll
            terms = (
                roll.terms if event.dc is None else evolve(roll.terms, dc=event.dc, dc_seal=None)
            )
            roll = evolve(roll, terms=terms, dice=event.faces or roll.dice)
            fate = evolve(fate, roll=roll, marks=tuple(dict.fromkeys((*fate.marks, "revealed"))))
            if standing:
                self._ledger.put(event.roll, seq, fate)
            else:
                self._undone[event.roll] = fate

    def _undo(self, record: int) -> None:
        for key, was in self._ledger.undo(record).items():
            now = self._ledger.get(key)
            reopened = isinstance(was.roll, Result) and now and isinstance(now.roll, OpenRoll)
            if isinstance(was, Fate) and (now is None or reopened):
                self._undone.setdefault(key, was)

    def _ended(
        self, released: Iterable[tuple[Hashable, Fate | Imported | None]]
    ) -> Iterator[Fate | Imported]:
        for key, fate in released:
            undone = self._undone.pop(key, None)
            if fate:
                yield fate
            elif undone:
                yield evolve(undone, status="undone")


def _leaving(state: State, event: e.Event) -> OpenRoll | Result | None:
    """A roll as an event leaves it, if the state may then forget it, as it does an old secret."""
    if type(event) is e.RollReread and (result := state.result(event.roll)):
        return evolve(result, **new_reading(event))
    return state.open_roll(event.roll) if type(event) is e.RollCancelled else None


def _changed(fate: Fate, roll: OpenRoll | Result, event: e.Event, state: State) -> Fate:
    status: Ending = "cancelled" if type(event) is e.RollCancelled else "open"
    if isinstance(roll, Result):
        status = "hidden" if roll.total is None else "settled"
    marks, thrown = fate.marks, fate.thrown
    if (mark := _MARKS.get(type(event))) and mark not in marks:
        marks += (mark,)
    first = type(event) is e.DiceSealed or (type(event) is e.DiceThrown and event.purpose == "base")
    # After a portent or a double 10, all that is thrown is a bonus.
    if first and isinstance(roll, OpenRoll) and not roll.fixed:
        shift = shift_for(state, roll.side) if state.system(roll).pools else 0
        thrown = Thrown(terms=roll.terms, options=state.options, shift=shift)
    elif type(event) is e.DcRevealed and thrown:
        thrown = evolve(thrown, terms=evolve(thrown.terms, dc=event.dc, dc_seal=None))
    return evolve(fate, roll=roll, status=status, marks=marks, thrown=thrown)
