"""One command being decided, and the checks that most commands share."""

from collections.abc import Callable
from typing import Protocol

from wealwoe import commands as c
from wealwoe.commands import Command, OnRoll
from wealwoe.errors import Refused
from wealwoe.events import Event, VerdictGiven
from wealwoe.field_types import Grade, Phase
from wealwoe.notation import Draw
from wealwoe.reducer.changes import CHANGES
from wealwoe.reducer.drafts import begin
from wealwoe.state import OpenRoll, Result, Seat, State
from wealwoe.trust import proofs

_DOING: dict[Phase, str] = {
    "called": "has not been thrown",
    "throwing": "waits for its witness's nonce",
    "adding": "is open for added dice",
    "discarding": "is at its discards",
    "choosing": "waits for its roller to keep two dice",
}


class Host(Protocol):
    """All that deciding cannot work out for itself. The audit plays this part from the log."""

    def rules_version(self) -> int:
        """The version of the rules that the host plays by. A game never goes back to an older."""

    def founding(self) -> tuple[bytes, bytes | None]:
        """A new table's id, and the public key that signs its receipts, if it has one."""

    def throw(self, seq: int, sides: tuple[int, ...]) -> tuple[tuple[int, ...], Grade]: ...

    def throw_on(self, seq: int, first: tuple[int, ...]) -> tuple[Draw, Grade]:
        """Throw the `first` dice, and then as many more as are asked for."""

    def commit(
        self, digest: Callable[[bytes], bytes], content: bytes = b"", salt: bytes | None = None
    ) -> bytes:
        """Keep a salt, fresh unless given, and `content`. Returns the salt's `digest`."""

    def opening(self, commitment: bytes) -> tuple[bytes, bytes] | None:
        """The salt and content behind a commitment, unless they are lost."""

    def verdict(self, state: State, result: Result) -> VerdictGiven | None:
        """The outcome of a roll with a secret, if it has one and the secret is at hand."""


class Step:
    """Gathers a record's events. `state` is a draft that always shows all of them applied."""

    __slots__ = ("events", "host", "state")

    def __init__(self, state: State, command: Command, host: Host) -> None:
        self.state = begin(state, command, host.rules_version())
        self.events: list[Event] = []
        self.host = host

    def emit(self, event: Event) -> None:
        self.events.append(event)
        CHANGES[type(event)](self.state, event)


def opened_seal(step: Step, seal: bytes | None) -> tuple[bytes, bytes] | None:
    opening = step.host.opening(seal) if seal else None
    if opening and proofs.seal(step.state.table, *opening) != seal:
        raise Refused(
            "not-allowed", "What is revealed is not what was sealed. It must stay hidden."
        )
    return opening


def require_room(held: int, limit: int, what: str, advice: str) -> None:
    if held >= limit:
        raise Refused("not-allowed", f"A table can have {limit:,} {what} at most. {advice}")


def named_seat(state: State, name: str) -> Seat:
    seat = state.seat(name)
    if seat is None:
        seats = ", ".join(seat.name for seat in state.seats)
        raise Refused("bad-command", f"There is no seat {name!r}. Name one of: {seats}.")
    return seat


def named_player(state: State, name: str, role: str) -> Seat:
    if name == state.gm:
        raise Refused("not-allowed", f"The GM cannot be {role}. Name a player.")
    return named_seat(state, name)


def find_roll(state: State, number: int | None) -> OpenRoll:
    """The open roll of that number, or the only open roll."""
    if number is None and len(state.open) == 1:
        return state.open[0]
    if roll := state.open_roll(number):
        return roll
    if not state.open:
        raise Refused("no-such-roll", "No roll is open. Start one with `roll` or `call`.")
    numbers = ", ".join(str(roll.roll) for roll in state.open)
    if number is None:
        raise Refused("ambiguous-roll", f"Several rolls are open. Name one of them: {numbers}.")
    raise Refused("no-such-roll", f"Roll {number} is not open. Name an open one: {numbers}.")


def addressed_roll(state: State, command: OnRoll) -> OpenRoll:
    """As `find_roll`, but among several a seat's own move finds the only one that is theirs."""
    rolls = state.open
    if len(rolls) == 1 and command.roll in (None, rolls[0].roll):
        return rolls[0]
    if command.roll is None and len(rolls) > 1:
        seat = getattr(command, "for_", None) or command.by
        own = [roll for roll in rolls if _is_theirs(roll, seat, command)]
        if len(own) == 1:
            return own[0]
    return find_roll(state, command.roll)


def _is_theirs(roll: OpenRoll, seat: str, command: OnRoll) -> bool:
    match command:
        case c.Throw() | c.Inspire() | c.Luck() | c.Reroll() | c.Keep():
            return roll.seat == seat
        case c.Add():
            return roll.phase == "adding" and (seat == roll.seat or seat in roll.waiting_on)
        case c.Pass():
            return roll.phase == "adding" and seat in roll.waiting_on
        case c.Discard():
            return roll.phase == "discarding" and seat in roll.waiting_on
        case c.Withdraw():
            return seat in roll.terms.helpers
    return False


def movable_roll(state: State, command: OnRoll) -> OpenRoll:
    """The roll that a command addresses, unless a vote or a pending throw holds it still."""
    roll = addressed_roll(state, command)
    if state.proposal and state.proposal.roll == roll.roll:
        raise Refused(
            "wrong-phase",
            f"The party is voting on a double 10 for roll {roll.roll}. Wait for the vote to end.",
        )
    if roll.phase == "throwing":
        raise not_now(roll, "Send the `nonce`, or have the GM `abandon` the throw.")
    return roll


def require_phase(roll: OpenRoll, phase: Phase) -> None:
    if roll.phase != phase:
        raise not_now(roll, f"The next move is up to {', '.join(roll.waiting_on)}.")


def not_now(roll: OpenRoll, advice: str) -> Refused:
    return Refused("wrong-phase", f"Roll {roll.roll} {_DOING[roll.phase]}. {advice}")


def acting_seat(state: State, by: str, for_: str | None, *, own_choice: bool = False) -> str:
    """The seat whose move this is. The GM makes a player's `own_choice` only if they are away."""
    if for_ is None:
        return by
    if by != state.gm:
        raise Refused("not-allowed", "Only the GM can act `for` a player. Leave that field out.")
    if not named_player(state, for_, "stood in for").away and own_choice:
        raise Refused(
            "not-allowed", f"{for_} is present and chooses for themself. Wait, or mark them `away`."
        )
    return for_


def require_roller(roll: OpenRoll, seat: str) -> None:
    if seat != roll.seat:
        raise Refused("not-allowed", f"Roll {roll.roll} belongs to {roll.seat}. Leave it to them.")


def no_table() -> Refused:
    return Refused("wrong-phase", "There is no table yet. The GM opens one with `start`.")


def still_open(roll: OpenRoll) -> Refused:
    return Refused("wrong-phase", f"Roll {roll.roll} is still open. Finish or `cancel` it first.")


def which_rolls(state: State) -> str:
    last = state.next_roll - 1
    return f"Name one from 1 to {last}." if last else "Nothing has been rolled yet."
