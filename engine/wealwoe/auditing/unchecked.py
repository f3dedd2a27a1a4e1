"""Auditing the rolls of a system that is not here, by taking its part from the record itself.

Only what a system decides is taken on trust: a roll's dice, those that count, and its reading and
score. That goes through the guard that any outside system does. All else is decided as ever.
"""

from collections.abc import Iterator
from typing import Any

from wealwoe import events as e
from wealwoe.auditing.remarks import Remark, numbered
from wealwoe.frozen import copier, evolve
from wealwoe.log.records import Record, reopened
from wealwoe.state import State
from wealwoe.systems.outside import SHARED_FIELDS, Guarded, Missing
from wealwoe.systems.registry import Systems, is_free
from wealwoe.systems.system import Faces, Indexes, System
from wealwoe.systems.table_system import TableSystem
from wealwoe.terms import Options, Reading, Terms

_reading_of = copier(Reading, but=("words",))
_THROWS = (e.DiceThrown, e.DiceSealed, e.ThrowRequested)
_READINGS = (e.RollSettled, e.RollReread)


class AuditedSystems(Systems):
    """The systems that an audit has, and stand-ins for the rest. It notes each stand-in's rolls."""

    turn: tuple[State, Record, str | None]
    """The state, the skimmed record, and a system's fault, after which none is trusted with it."""

    def __init__(self, known: Systems) -> None:
        super().__init__(())
        self._known = known
        self._unchecked: dict[tuple[str, int, str], dict[int, int]] = {}
        self._opened: Record | None = None

    def outside(self, name: str, version: int | None, roll: int | None) -> TableSystem:
        if not is_free(name):
            return Missing(name, None, f"No system can be called {name!r}.")
        before, skimmed, fault = self.turn
        if self._opened is None or self._opened.body is not skimmed.body:
            self._opened = reopened(skimmed)
        own = [event for event in self._opened.events if _bears_on(event, roll)]
        if version is None and (called := _first(own, e.RollCalled)):
            version = called.terms.version
        system = self._known.outside(name, version, roll)
        if system.installed and not fault:
            return system
        version = version or 1
        if roll is not None:
            why = fault or self._known.faults.get(name) or "It is not installed here."
            self._unchecked.setdefault((name, version, why), {}).setdefault(roll, skimmed.seq)
        return _StandIn(_Recorded(name, version, own, before.result(roll)))

    def notices(self, checked: int) -> Iterator[Remark]:
        for (name, version, why), seqs in self._unchecked.items():
            if rolls := sorted(roll for roll, seq in seqs.items() if seq <= checked):
                message = (
                    f"For {numbered('roll', rolls)}, only version {version} "
                    f"of the system {name} can check which dice were due and how they read. {why}"
                )
                seq = min(seqs.values())
                yield Remark(seq=seq, code="unchecked", message=message, rolls=tuple(rolls))


def _bears_on(event: e.Event, roll: int | None) -> bool:
    if type(event) is e.ContestDecided:
        return roll in (event.first, event.second)
    return roll is not None and getattr(event, "roll", None) == roll


def _first(events: list[e.Event], *kinds: type) -> Any:
    return next((event for event in events if type(event) in kinds), None)


class _Recorded(System):
    """Answers from one roll's events in one record. A made-up answer never matches the record."""

    uses = SHARED_FIELDS

    def __init__(self, name: str, version: int, events: list[e.Event], old: Reading | None) -> None:
        self.id, self.title, self.version, self.events = name, name, version, events
        decided = _first(events, e.ContestDecided)
        at = events.index(decided) if decided else len(events)
        self._read = _first(events[:at], *_READINGS) or old or Reading(total=0)
        self._final = _first(events[at:], *_READINGS)
        self._words = ""

    def sides(self, terms: Terms, options: Options) -> Faces:
        thrown = _first(self.events, *_THROWS)
        return tuple(thrown.sides) if thrown else (1,)

    def keepable(self, terms: Terms, options: Options, dice: Faces) -> list[Indexes]:
        if read := _first(self.events, *_READINGS):
            return [read.counted]
        return [(0, 1), (0, 1)]  # more than one, so the roller is waited for

    def read(self, terms: Terms, options: Options, faces: Faces) -> Reading:
        return self._given(self._read)

    def contested(
        self, terms: Terms, options: Options, read: Reading, won: bool | None
    ) -> Reading | None:
        return self._given(self._final) if self._final else None

    def word(self, terms: Terms, options: Options, read: Reading) -> str:
        return self._words or "-"

    def score(self, terms: Terms, options: Options, read: Reading) -> int:
        scored = _first(self.events, e.ContestScored)
        return int(scored.score) if scored else 0

    def _given(self, read: Reading) -> Reading:
        self._words = read.words
        return _reading_of(read, "")


class _StandIn(Guarded):
    def __init__(self, recorded: _Recorded) -> None:
        super().__init__(recorded)
        self._called = _first(recorded.events, e.RollCalled)

    def completed(self, terms: Terms) -> Terms:
        """Only the values that the command left to their defaults are taken from the record."""
        values = dict(self._called.terms.values if self._called else ()) | dict(terms.values)
        return evolve(terms, version=self.version, values=tuple(sorted(values.items())))

    def check_amendment(self, old: Terms, new: Terms, options: Options, *, thrown: bool) -> None:
        pass
