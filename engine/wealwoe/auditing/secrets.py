"""What a host says from behind a seal: verdicts, and moves on the clock.

Each is kept with the table as it then stood, and judged by that once its seals are opened. So no
later amendment, undo or change of options can spoil an honest one, or save a false one.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from wealwoe import events as e
from wealwoe.auditing.recorded import REVEALS, RecordedHost, content_of
from wealwoe.auditing.remarks import Remark, numbered
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.log.records import Record
from wealwoe.narration.secrets import verdict
from wealwoe.play import hidden_clock
from wealwoe.play.verdicts import true_verdict
from wealwoe.state import Result, State, seals_of
from wealwoe.systems.registry import Systems
from wealwoe.trust import proofs
from wealwoe.trust.signatures import unsigned

Openings = dict[bytes, tuple[bytes, bytes]]

WATCHED = frozenset({e.VerdictGiven, e.ClockSealed, *REVEALS})
"""Only a record with one of these events has anything for `Claims` to take."""


class _Revealed(RecordedHost):
    """A host that knows just the secrets that have been published."""

    def __init__(self, state: State, openings: Openings, *thrown: e.DiceThrown) -> None:
        super().__init__(state, thrown)
        self._openings = openings

    def opening(self, commitment: bytes) -> tuple[bytes, bytes] | None:
        return self._openings.get(commitment)


class _Told(NamedTuple):
    seq: int
    given: e.VerdictGiven
    result: Result
    opened: Openings


class Claims:
    """`systems` are those that are really here: no verdict is judged by a stand-in."""

    def __init__(self, systems: Systems) -> None:
        self._systems = systems
        self._told: dict[bytes, list[_Told]] = {}  # under a seal that has yet to be opened
        self._unjudged: list[_Told] = []
        self._moves: dict[bytes, tuple[Record, State]] = {}

    def take(
        self, before: State, record: Record, events: Sequence[e.Event], after: State
    ) -> Remark | None:
        """The finding, if this record's secrets belie an earlier one."""
        return next(self._judged(before, record, events, after), None)

    def notices(self, checked: int) -> Iterator[Remark]:
        told = [each for each in chain(self._unjudged, *self._told.values()) if each.seq <= checked]
        if told:
            rolls = tuple(sorted({each.result.roll for each in told}))
            message = (
                f"A verdict on {numbered('roll', rolls)} is only the host's "
                "word. It takes the roll's secrets, and its system, to check one."
            )
            seq = min(each.seq for each in told)
            yield Remark(seq=seq, code="unchecked-verdict", message=message, rolls=rolls)
        if seqs := tuple(record.seq for record, _ in self._moves.values()):
            message = (
                f"What the GM did on the hidden clock in {numbered('record', seqs)} "
                "is unchecked. It takes a reveal of the clock, with no secret lost."
            )
            yield Remark(seq=seqs[0], code="unchecked-clock", message=message, records=seqs)

    def _judged(
        self, before: State, record: Record, events: Sequence[e.Event], after: State
    ) -> Iterator[Remark]:
        reveals = [event for event in events if isinstance(event, REVEALS)]
        shown = [(event.salt, content_of(event)) for event in reveals]
        openings = {proofs.seal(before.table, *opening): opening for opening in shown}
        for event in events:
            if isinstance(event, e.VerdictGiven) and (result := after.result(event.roll)):
                self._wait(_Told(record.seq, event, result, {}), {})
            elif isinstance(event, e.ClockSealed):
                then = evolve(self._bare(before), clock=before.clock, options=before.options)
                self._moves[event.seal] = record, then
            elif isinstance(event, e.ClockRevealed):
                yield from self._judge_move(record.seq, event, openings)
        for seal in openings:
            for told in self._told.pop(seal, ()):
                if not self._wait(told, openings):
                    yield from self._judge_verdict(record.seq, told, self._bare(after))

    def _wait(self, told: _Told, openings: Openings) -> bool:
        """Whether a verdict must wait for another seal to be opened."""
        seals = [seal for seal in seals_of(told.result) if seal]
        told.opened.update({seal: openings[seal] for seal in seals if seal in openings})
        for seal in seals:
            if seal not in told.opened:
                self._told.setdefault(seal, []).append(told)
                return True
        return False

    def _bare(self, state: State) -> State:
        return State(
            table=state.table, gm=state.gm, rules_version=state.rules_version, systems=self._systems
        )

    def _judge_verdict(self, seq: int, told: _Told, state: State) -> Iterator[Remark]:
        try:
            true = true_verdict(state, told.result, _Revealed(state, told.opened))
        except Refused:  # its system is missing, or at fault
            self._unjudged.append(told)
            return
        if true != evolve(told.given, by=None):
            roll = told.result.roll
            message = (
                f"Record {told.seq} gave roll {roll} the verdict of {verdict(told.given)}, but "
                f"by what is revealed here it was {verdict(true) if true else 'none at all'}."
            )
            yield Remark(
                seq=seq, code="false-verdict", message=message, rolls=(roll,), records=(told.seq,)
            )

    def _judge_move(self, seq: int, event: e.ClockRevealed, openings: Openings) -> Iterator[Remark]:
        if event.seal not in self._moves:
            return  # revealed again, after an undo
        (record, state), secret = self._moves[event.seal], event.secret
        if any(seal not in openings for _, seal in state.clock.hidden):
            return  # it built on a secret that is lost
        del self._moves[event.seal]
        thrown = e.DiceThrown(
            by=state.gm,
            purpose="clock",
            sides=secret.sides,
            faces=secret.faces,
            grade=secret.grade or "host",
        )
        move, host = secret.command, _Revealed(state, openings, thrown)
        try:
            if (
                isinstance(move, hidden_clock.Move)
                and hidden_clock.recorded(move, event.seal) == unsigned(record.command)
                and hidden_clock.played(state, move, host) == secret
            ):
                return
            why = "The rules give something else."
        except Refused as refusal:
            why = refusal.message
        message = f"What record {record.seq} did on the hidden clock is against the rules. {why}"
        yield Remark(seq=seq, code="false-clock", message=message, records=(record.seq,))
