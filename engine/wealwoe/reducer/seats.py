"""Seats and their grants, and undo."""

from typing import Any

from attrs import fields

from wealwoe import events as e
from wealwoe.frozen import evolve
from wealwoe.reducer.changes import game_of, on
from wealwoe.reducer.secrets import keep_undone_secrets
from wealwoe.state import Draft, Game, Seat


def _change_seat(state: Draft, name: str, **changes: Any) -> None:
    state.seats = tuple(evolve(s, **changes) if s.name == name else s for s in state.seats)


@on(e.TableStarted)
def _started(state: Draft, event: e.TableStarted) -> None:
    state.table, state.rules, state.options = event.table, event.rules, event.options
    state.gm, state.seats = event.by, (Seat(name=event.by),)
    state.rules_version = event.rules_version


@on(e.RulesUpgraded)
def _upgraded(state: Draft, event: e.RulesUpgraded) -> None:
    state.rules_version = event.rules_version


@on(e.OptionsSet)
def _options_set(state: Draft, event: e.OptionsSet) -> None:
    state.rules, state.options = event.rules, event.options


@on(e.KeyDeclared)
def _key_declared(state: Draft, event: e.KeyDeclared) -> None:
    state.key = event.key


@on(e.SeatJoined)
def _joined(state: Draft, event: e.SeatJoined) -> None:
    new = Seat(name=event.by, since=state.last_left)
    state.seats = tuple(sorted((*state.seats, new), key=lambda seat: seat.name))


@on(e.SeatVacated)
def _vacated(state: Draft, event: e.SeatVacated) -> None:
    state.seats = tuple(seat for seat in state.seats if seat.name != event.seat)
    state.last_left = state.seq


@on(e.SeatRenamed)
def _renamed(state: Draft, event: e.SeatRenamed) -> None:
    _change_seat(state, event.seat, display_name=event.name)


@on(e.TableHandedOver)
def _handed_over(state: Draft, event: e.TableHandedOver) -> None:
    state.gm, state.earlier = event.to, ()


@on(e.SeatLeft, e.SeatReturned)
def _presence(state: Draft, event: e.SeatLeft | e.SeatReturned) -> None:
    _change_seat(state, event.seat, away=type(event) is e.SeatLeft)


@on(e.WaitPreferred)
def _preferred(state: Draft, event: e.WaitPreferred) -> None:
    _change_seat(state, event.by, wait=event.wait)


@on(e.FeatureGranted, e.FeatureRevoked)
def _granted(state: Draft, event: e.FeatureGranted | e.FeatureRevoked) -> None:
    others = tuple(g for g in state.grants if (g.seat, g.feature) != (event.seat, event.feature))
    state.grants = (*others, event) if isinstance(event, e.FeatureGranted) else others


@on(e.CommandUndone)
def _undone(state: Draft, event: e.CommandUndone) -> None:
    *earlier, game = state.earlier
    now, seq = game_of(state), state.seq
    for field in fields(Game):
        setattr(state, field.name, getattr(game, field.name))
    state.seq, state.earlier = seq, tuple(earlier)
    keep_undone_secrets(state, now)
    # Whoever saw a roll or vote before the undo has not seen it as it is now.
    state.open = tuple(r if r in now.open else evolve(r, changed=seq) for r in game.open)
    state.results = tuple(r if r in now.results else evolve(r, changed=seq) for r in game.results)
    if game.proposal and game.proposal != now.proposal:
        state.proposal = evolve(game.proposal, changed=seq)
