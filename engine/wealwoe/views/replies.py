"""The replies to commands and questions, and the updates that a seat gets unasked."""

from collections.abc import Iterable
from typing import Annotated, Literal

from attrs import frozen

from wealwoe import field_types as t
from wealwoe.commands import Command
from wealwoe.events import Event
from wealwoe.frozen import evolve
from wealwoe.log.records import Record
from wealwoe.table import Table
from wealwoe.views.encoding import Reused, View
from wealwoe.views.rolls import Move, moves_of
from wealwoe.views.state import StateView, gm_view, view_of

ErrorCode = Annotated[str, "error code"]


@frozen(kw_only=True)
class Reason(View):
    code: ErrorCode
    message: str


@frozen(kw_only=True)
class Refusal(View):
    """A refused message changes nothing, and gets `{"ok": false, "error": {"code", "message"}}`.

    The `message` says what to do instead. If several codes apply, any one of them can be given.
    """

    ok: Literal[False] = False
    error: Reason

    @classmethod
    def of(cls, code: str, message: str) -> "Refusal":
        return cls(error=Reason(code=code, message=message))


@frozen(kw_only=True)
class Done(View):
    ok: Literal[True] = True


@frozen(kw_only=True)
class CommandReply(Done):
    """The record that a command made. On a WebSocket the state comes by itself, and not here."""

    seq: t.Count
    hash: t.Digest
    events: tuple[Event, ...]
    state: StateView | None = None


@frozen(kw_only=True)
class StateReply(Done):
    seq: t.Count
    state: StateView


@frozen(kw_only=True)
class RecordsReply(Done):
    seq: t.Count
    records: tuple[Record, ...]


@frozen(kw_only=True)
class LegalReply(Done):
    """`moves` are the same `commands`, with their labels."""

    seq: t.Count
    commands: tuple[Command, ...]
    moves: tuple[Move, ...]


@frozen(kw_only=True)
class SidesReply(Done):
    sides: t.Faces


@frozen(kw_only=True)
class RecordUpdate(View):
    """A record, with its sentences."""

    type: Literal["record"] = "record"
    record: Record
    lines: tuple[str, ...]


@frozen(kw_only=True)
class StateUpdate(Reused):
    """The table as a seat may see it. `moves` are the same commands as `legal`, with labels."""

    type: Literal["state"] = "state"
    seq: t.Count
    state: StateView
    legal: tuple[Command, ...]
    moves: tuple[Move, ...]


def state_updates(table: Table, seats: Iterable[str | None]) -> dict[str | None, StateUpdate]:
    """Each seat's update, and under None a spectator's. Those who have no move share one."""
    state = table.state
    watching = StateUpdate(seq=state.seq, state=view_of(state), legal=(), moves=())

    def update(seat: str | None) -> StateUpdate:
        own = watching
        if seat == state.gm:
            own = evolve(own, state=gm_view(own.state, table))
        if seat and (legal := table.legal(seat)):
            own = evolve(own, legal=legal, moves=moves_of(state, legal))
        return own

    return {seat: update(seat) for seat in set(seats)}
