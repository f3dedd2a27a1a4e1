"""Deciding a recorded command again, with the dice and secrets that its own events show."""

from collections.abc import Callable

from wealwoe import events as e
from wealwoe import notation
from wealwoe.errors import Refused
from wealwoe.events.trust import whole_throws
from wealwoe.field_types import Grade
from wealwoe.log.tags import TAG_OF
from wealwoe.notation import Draw
from wealwoe.play import hidden_clock
from wealwoe.play.legal import Rehearsal
from wealwoe.play.versions import known_rules
from wealwoe.state import Result, State, seals_of
from wealwoe.trust import proofs

# A host throws nothing better than these. Any other grade has to be earned by the rules.
_OWN_GRADES = ("host", "seeded")
_SEALED_GRADES = (*_OWN_GRADES, "typed")
_UNSEEN_SECRET = bytes(proofs.SECRET_BYTES)

_FOUNDING = (e.TableStarted, e.KeyDeclared, e.RulesUpgraded)
_THROWS = (e.DiceThrown, e.DiceSealed, e.ThrowRequested, e.ThrowWitnessed)
REVEALS = (e.DcRevealed, e.DiceRevealed, e.StrayRevealed, e.ClockRevealed)
FROM_THE_HOST = frozenset(
    TAG_OF[kind] for kind in (*_FOUNDING, *_THROWS, *REVEALS, e.VerdictGiven, e.DiceContinued)
)
"""The tags of the events that a `RecordedHost` reads."""


class RecordedHost(Rehearsal):
    """Answers from one record's events. Where they hold no answer, it gives a rehearsal's.

    A made-up answer never passes: it comes back in the decided events, which then differ.
    """

    __slots__ = ("_events", "_seals", "_state")

    def __init__(self, state: State, events: tuple[e.Event, ...]) -> None:
        self._state, self._events = state, events
        self._seals = 0

    def rules_version(self) -> int:
        for event in self._events:
            if type(event) is e.TableStarted or type(event) is e.RulesUpgraded:
                return known_rules(event.rules_version)
        return self._state.rules_version

    def founding(self) -> tuple[bytes, bytes | None]:
        table, key = super().founding()
        for event in self._events:
            if type(event) is e.TableStarted:
                table = event.table
            elif type(event) is e.KeyDeclared:
                key = event.key
        return table, key

    def throw(self, seq: int, sides: tuple[int, ...]) -> tuple[tuple[int, ...], Grade]:
        for event in self._events:
            if type(event) is e.DiceThrown and len(event.faces) == len(sides):
                return event.faces, event.grade if event.grade in _OWN_GRADES else "host"
            if type(event) is e.DiceSealed and event.source in _SEALED_GRADES:
                # Nothing public follows from a hidden roll's faces, so any will do.
                return super().throw(seq, sides)[0], event.source
        # A group's one throw is shared out among its rolls.
        thrown = [event for event in self._events if type(event) is e.DiceThrown]
        faces = tuple(face for event in thrown for face in event.faces)
        if thrown and len(faces) == len(sides):
            return faces, thrown[0].grade if thrown[0].grade in _OWN_GRADES else "host"
        return super().throw(seq, sides)

    def throw_on(self, seq: int, first: tuple[int, ...]) -> tuple[Draw, Grade]:
        for event in self._events:
            if type(event) is e.DiceThrown:
                grade = event.grade if event.grade in _OWN_GRADES else "host"
                return notation.rolling.drawing(event.faces), grade
        return super().throw_on(seq, first)[0], self.throw(seq, first)[1]

    def commit(
        self, digest: Callable[[bytes], bytes], content: bytes = b"", salt: bytes | None = None
    ) -> bytes:
        made = [
            event.commitment if isinstance(event, e.ThrowRequested) else event.seal
            for event in self._events
            if type(event) is e.ThrowRequested or type(event) is e.DiceSealed
        ][self._seals :]
        self._seals += 1
        return made[0] if made else super().commit(digest)

    def opening(self, commitment: bytes) -> tuple[bytes, bytes] | None:
        for event in whole_throws(self._events):
            if type(event) is e.ThrowWitnessed:
                return event.secret or _UNSEEN_SECRET, b""
            if type(event) is e.DcRevealed or type(event) is e.DiceRevealed:
                if self._sealed(event) == commitment:
                    return event.salt, content_of(event)
            elif isinstance(event, e.StrayRevealed | e.ClockRevealed) and event.seal == commitment:
                return event.salt, content_of(event)
        return None

    def verdict(self, state: State, result: Result) -> e.VerdictGiven | None:
        given = [event for event in self._events if type(event) is e.VerdictGiven]
        return next((event for event in given if event.roll == result.roll), None)

    def _sealed(self, event: e.DcRevealed | e.DiceRevealed) -> bytes | None:
        """The seal that a reveal has to open."""
        roll = self._state.held_roll(event.roll)
        if roll is None:
            raise Refused("no-such-roll", f"Roll {event.roll} has nothing to reveal.")
        dc, dice = seals_of(roll)
        return dc if isinstance(event, e.DcRevealed) else dice


def content_of(event: e.DcRevealed | e.DiceRevealed | e.StrayRevealed | e.ClockRevealed) -> bytes:
    """What a reveal says was inside its seal."""
    if isinstance(event, e.ClockRevealed):
        return hidden_clock.content_of(event.secret)
    if isinstance(event, e.DcRevealed):
        return proofs.dc_content(event.dc)
    if isinstance(event, e.StrayRevealed) and event.dc is not None:
        return proofs.dc_content(event.dc)
    return proofs.faces_content(event.faces)
