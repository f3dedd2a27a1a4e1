"""People come and go: leaving, display names, and a new GM."""

import re
from unicodedata import normalize

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.play.handlers import handles
from wealwoe.play.scenes import require_nothing_open
from wealwoe.play.step import Step, named_player, named_seat
from wealwoe.state import OpenRoll, State

# Listed, since Unicode's own classes grow, and an audit must decide as the host did.
_UNSEEN = re.compile(
    "[\\s\x00-\x1f\x7f-\x9f\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff]"
)


@handles(c.Leave)
def leave(step: Step, command: c.Leave) -> None:
    state = step.state
    name = own_or_gms(state, command.by, command.seat)
    if name == state.gm:
        raise Refused("not-allowed", "A table needs its GM. `hand-over` the table first.")
    named_seat(state, name)
    for pending in state.throws:
        if name in (pending.witness, pending.by):
            raise Refused(
                "wrong-phase",
                f"A throw waits for {pending.witness}'s nonce. Wait, or have the GM `abandon` it.",
            )
    for roll in state.open:
        if name in _needed(roll):
            raise Refused(
                "wrong-phase",
                f"Roll {roll.roll} still needs {name}. Finish it, or have the GM `cancel` it.",
            )
    step.emit(e.SeatVacated(by=command.by, seat=name))


def require_seated(state: State, rolls: tuple[OpenRoll, ...]) -> None:
    """An undo must not bring back a roll that nobody is left to finish."""
    for roll in rolls:
        for name in _needed(roll):
            if not state.seat(name):
                raise Refused(
                    "wrong-phase",
                    f"That would open roll {roll.roll} again, and it needs {name}, who has left. "
                    "Seat them again first, or use `amend` or `adjust`.",
                )


def _needed(roll: OpenRoll) -> list[str]:
    """The roller, and whoever has added a die and has yet to discard."""
    return [roll.seat, *(add.by for add in roll.adds[len(roll.adds) - len(roll.in_flight) :])]


@handles(c.Rename)
def rename(step: Step, command: c.Rename) -> None:
    state, shown = step.state, command.name
    seat = named_seat(state, own_or_gms(state, command.by, command.seat))
    if shown is not None:
        if not _look(shown):
            raise Refused("bad-command", "That `name` would show nothing. Leave it out for none.")
        for other in state.seats:
            names = (other.name, other.display_name or "", other.label)
            if other is not seat and _look(shown) in map(_look, names):
                raise Refused("not-allowed", f"That could pass for {other.label}. Choose another.")
    name = None if shown == seat.name else shown
    step.emit(e.SeatRenamed(by=command.by, seat=seat.name, name=name))


def require_undisplayed(state: State, name: str) -> None:
    for seat in state.seats:
        if seat.display_name and _look(name) in (_look(seat.display_name), _look(seat.label)):
            raise Refused("not-allowed", f"That could pass for {seat.label}. Choose another name.")


def _look(name: str) -> str:
    return _UNSEEN.sub("", normalize("NFKC", name).casefold())


@handles(c.HandOver)
def hand_over(step: Step, command: c.HandOver) -> None:
    state = step.state
    if named_player(state, command.to, "handed the table").away:
        raise Refused("not-allowed", f"{command.to} is away. Name a player who is present.")
    require_nothing_open(state)
    if state.proposal:
        raise Refused("wrong-phase", "The party is voting. Wait for the vote to end.")
    step.emit(e.TableHandedOver(by=command.by, to=command.to))


def own_or_gms(state: State, by: str, seat: str | None) -> str:
    name = seat or by
    if by not in (name, state.gm):
        raise Refused("not-allowed", f"Only {name} or the GM can do that. Ask one of them.")
    return name
