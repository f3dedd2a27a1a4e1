"""A seat's moves on open rolls, votes and damage, found by trying each on the real rules."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter

from wealwoe import commands as c
from wealwoe.errors import Refused
from wealwoe.events import VerdictGiven
from wealwoe.field_types import Grade
from wealwoe.notation import Draw
from wealwoe.play.choices import keepable_by_faces
from wealwoe.play.damage import latest_for
from wealwoe.play.decide import attempt
from wealwoe.play.versions import RULES_VERSION
from wealwoe.state import OpenRoll, Result, State
from wealwoe.systems.system import Indexes
from wealwoe.systems.weal_woe import grounds
from wealwoe.trust import proofs

_DAMAGE = attrgetter("terms.damage")


class Rehearsal:
    """A host for trying a command out: its dice show their lowest face, and it keeps nothing."""

    def rules_version(self) -> int:
        return RULES_VERSION

    def founding(self) -> tuple[bytes, bytes | None]:
        return bytes(16), None

    def throw(self, seq: int, sides: tuple[int, ...]) -> tuple[tuple[int, ...], Grade]:
        return tuple(min(1, n) for n in sides), "host"

    def throw_on(self, seq: int, first: tuple[int, ...]) -> tuple[Draw, Grade]:
        # Not the lowest face, which a formula may reroll for ever.
        return partial(proofs.derive_face, b"", b""), "host"

    def commit(
        self, digest: Callable[[bytes], bytes], content: bytes = b"", salt: bytes | None = None
    ) -> bytes:
        return bytes(32)

    def opening(self, commitment: bytes) -> tuple[bytes, bytes] | None:
        return None

    def verdict(self, state: State, result: Result) -> VerdictGiven | None:
        return None


def legal(state: State, by: str) -> tuple[c.Command, ...]:
    """The ready-to-send moves that a seat has now. Pairs of equal faces are listed once.

    The GM's include those of players who are away. A `nonce` is never listed: its witness makes it.
    """
    return tuple(move for move in _candidates(state, by) if _accepted(state, move))


def _accepted(state: State, command: c.Command) -> bool:
    try:
        attempt(state, command, Rehearsal())
    except Refused:
        return False
    return True


def _candidates(state: State, by: str) -> Iterator[c.Command]:
    if state.proposal:
        yield c.Vote(by=by, agree=True)
        yield c.Vote(by=by, agree=False)
    for roll in state.open:
        yield from _on_roll(state, roll, by)
    if any(map(_DAMAGE, state.results)) and (hit := latest_for(state, by)):
        yield c.Damage(by=by, roll=hit)
    if by == state.gm:
        for pending in state.throws:
            yield c.Abandon(by=by, throw=pending.throw, reason=f"{pending.witness} sent no nonce")


def _on_roll(state: State, roll: OpenRoll, by: str) -> Iterator[c.Command]:
    number = roll.roll
    awaited = state.seat(roll.waiting_on[0]) if roll.waiting_on else None
    for_ = awaited.name if awaited and awaited.away and by == state.gm else None
    if roll.phase == "called":
        if roll.seat in (by, for_):
            yield c.Throw(by=by, roll=number, for_=for_)
        if by in roll.terms.helpers:
            yield c.Withdraw(by=by, roll=number)
        elif by not in (roll.seat, state.gm):
            yield c.Aid(by=by, roll=number)
        for pair in sorted({tuple(sorted(p.pair)) for p in state.portents if p.by == by}):
            yield c.Portent(by=by, roll=number, pair=pair)
    elif roll.phase == "adding":
        for place, ground in enumerate(grounds(state, roll, by)):
            yield c.Add(by=by, roll=number, ground=ground if place else None)
        if by == roll.seat:
            yield c.Inspire(by=by, roll=number)
        if by in roll.waiting_on:
            yield c.Pass(by=by, roll=number)
        if by == state.gm:
            yield c.Close(by=by, roll=number)
    elif roll.phase == "discarding" and (for_ or by) in roll.waiting_on:
        for die in roll.in_play:
            yield c.Discard(by=by, roll=number, die=die, for_=for_)
    elif roll.phase == "choosing" and roll.seat in (by, for_):
        for kept in _pairs(state, roll):
            yield c.Keep(by=by, roll=number, dice=kept if len(kept) == 2 else None, for_=for_)
        yield c.Luck(by=by, roll=number)
        yield c.Inspire(by=by, roll=number)
        yield c.Reroll(by=by, roll=number)
    if state.ten_dice == roll.side:
        yield c.Spend(by=by, roll=number, option="double-ten")


def _pairs(state: State, roll: OpenRoll) -> list[Indexes]:
    try:
        return sorted(keepable_by_faces(state, roll).values())
    except Refused:  # its system is missing, or at fault
        return []
