"""Opening a table, and the seats around it."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.play.handlers import handles
from wealwoe.play.people import own_or_gms, require_undisplayed
from wealwoe.play.step import Step, named_player, named_seat, require_room
from wealwoe.state import Seat, State
from wealwoe.systems.clock import alarm_start
from wealwoe.systems.registry import resolve_options


@handles(c.Start)
def start(step: Step, command: c.Start) -> None:
    if step.state.gm:
        raise Refused("wrong-phase", "This table has started. `join` it, or begin another log.")
    step.state.systems.named(command.rules)
    options = resolve_options(command.rules, command.options)
    table, key = step.host.founding()
    step.emit(
        e.TableStarted(
            by=command.by,
            table=table,
            rules_version=step.state.rules_version,
            rules=command.rules,
            options=options,
        )
    )
    if key is not None:
        step.emit(e.KeyDeclared(by=command.by, key=key))
    if alarm := alarm_start(options):
        step.emit(e.AlarmChanged(alarm=alarm))


@handles(c.Join)
def join(step: Step, command: c.Join) -> None:
    state = step.state
    if state.seat(command.by):
        raise Refused("not-allowed", f"{command.by} already has a seat. Join under another name.")
    require_undisplayed(state, command.by)
    require_room(len(state.seats), limits.SEATS, "seats", "Begin another table.")
    step.emit(e.SeatJoined(by=command.by))


@handles(c.Away)
def away(step: Step, command: c.Away) -> None:
    state = step.state
    seat = _own_or_gms(state, command)
    if seat.away:
        raise Refused("wrong-phase", f"{seat.name} is already away. They can come `back`.")
    awaited = (
        any(seat.name in roll.waiting_on for roll in state.open)
        or any(seat.name == pending.witness for pending in state.throws)
        or (state.proposal is not None and seat.name in state.proposal.waiting_on)
    )
    step.emit(e.SeatLeft(by=command.by, seat=seat.name, awaited=awaited))


@handles(c.Back)
def back(step: Step, command: c.Back) -> None:
    seat = _own_or_gms(step.state, command)
    if not seat.away:
        raise Refused("wrong-phase", f"{seat.name} is not away, and can just play on.")
    step.emit(e.SeatReturned(by=command.by, seat=seat.name))


def _own_or_gms(state: State, command: c.Away | c.Back) -> Seat:
    return named_player(state, own_or_gms(state, command.by, command.seat), "away")


@handles(c.Prefer)
def prefer(step: Step, command: c.Prefer) -> None:
    step.emit(e.WaitPreferred(by=command.by, wait=command.wait))


@handles(c.Grant)
def grant(step: Step, command: c.Grant) -> None:
    named_seat(step.state, command.seat)
    require_room(len(step.state.grants), limits.GRANTS, "grants", "`revoke` one first.")
    step.emit(
        e.FeatureGranted(by=command.by, seat=command.seat, feature=command.feature, on=command.on)
    )


@handles(c.Revoke)
def revoke(step: Step, command: c.Revoke) -> None:
    held = [grant.feature for grant in step.state.grants if grant.seat == command.seat]
    if command.feature not in held:
        named_seat(step.state, command.seat)
        advice = f"Name one of: {', '.join(held)}." if held else "There is nothing to revoke."
        raise Refused("bad-command", f"{command.seat} has no grant {command.feature!r}. {advice}")
    step.emit(e.FeatureRevoked(by=command.by, seat=command.seat, feature=command.feature))
