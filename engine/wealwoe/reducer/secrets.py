"""Verdicts, the hidden clock, and secrets whose roll is gone."""

from collections.abc import Iterator

from wealwoe import events as e
from wealwoe import limits
from wealwoe.events.secrets import ClockSecret
from wealwoe.frozen import evolve
from wealwoe.reducer.changes import change_result, on
from wealwoe.state import Clock, ClockPart, Draft, GameDraft, OpenRoll, Result, Stray, seals_of
from wealwoe.systems.clock import alarm_start
from wealwoe.terms import Options

_PARTS: dict[str, tuple[ClockPart, ...]] = {
    "tick": ("alarm", "check"),
    "check": ("check",),
    "encounter": ("check",),
    "table": ("table",),
    "timer": ("timers",),
}


@on(e.VerdictGiven)
def _verdict_given(state: Draft, event: e.VerdictGiven) -> None:
    change_result(
        state, event.roll, told=event, outcome=event.outcome, crit_damage=event.crit_damage
    )


def strays_of(roll: OpenRoll | Result) -> Iterator[Stray]:
    for seal, dice in zip(seals_of(roll), (None, roll.sealed), strict=True):
        if seal:
            options = roll.options if isinstance(roll, Result) else None
            yield Stray(
                roll=roll.roll,
                seat=roll.seat,
                terms=roll.terms,
                seal=seal,
                dice=dice,
                options=options,
            )


def keep_strays(state: Draft, *strays: Stray) -> None:
    """Each once, and none that is back in play."""
    held = {seal for roll in secret_rolls(state) for seal in seals_of(roll)}
    kept = {stray.seal: stray for stray in (*state.strays, *strays) if stray.seal not in held}
    state.strays = tuple(kept.values())[-limits.UNREVEALED :]


def keep_undone_secrets(state: Draft, undone: GameDraft) -> None:
    lost = (stray for roll in secret_rolls(undone) for stray in strays_of(roll))
    keep_strays(state, *undone.strays, *lost)
    moves = {move.record: move for move in (*state.sealed_moves, *undone.sealed_moves)}
    state.sealed_moves = tuple(moves[record] for record in sorted(moves))


def secret_rolls(game: GameDraft) -> tuple[OpenRoll | Result, ...]:
    return (*game.open, *game.unrevealed)


@on(e.StrayRevealed)
def _stray_revealed(state: Draft, event: e.StrayRevealed | e.SealLost) -> None:
    state.strays = tuple(stray for stray in state.strays if stray.seal != event.seal)


@on(e.ClockSealed)
def _clock_sealed(state: Draft, event: e.ClockSealed) -> None:
    clock = state.clock
    if event.kind == "table":
        clock = evolve(clock, table=None)
    elif event.throws:
        last = clock.last if event.kind == "encounter" else None
        clock = evolve(clock, last=last, met=None, over=False)
    hidden = dict(clock.hidden) | dict.fromkeys(_PARTS[event.kind], event.seal)
    state.clock = evolve(clock, hidden=tuple(sorted(hidden.items())))
    state.sealed_moves += (event,)


@on(e.ClockRevealed)
def _clock_revealed(state: Draft, event: e.ClockRevealed) -> None:
    state.clock = uncovered(state.clock, event.seal, event.secret, state.options)
    _forget_move(state, event.seal)


@on(e.SealLost)
def _seal_lost(state: Draft, event: e.SealLost) -> None:
    _stray_revealed(state, event)
    state.clock = _without_seal(state.clock, event.seal)
    _forget_move(state, event.seal)


def _forget_move(state: Draft, seal: bytes) -> None:
    state.sealed_moves = tuple(move for move in state.sealed_moves if move.seal != seal)


def uncovered(clock: Clock, seal: bytes, secret: ClockSecret, options: Options) -> Clock:
    """The clock with those parts in the open that are hidden under this seal."""
    parts = [part for part, under in clock.hidden if under == seal]
    if "alarm" in parts:
        then = alarm_start(evolve(options, roll_low=secret.roll_low))
        clock = evolve(clock, alarm=secret.alarm - then + alarm_start(options))
    if "check" in parts:
        clock = evolve(clock, last=secret.last, met=secret.met, roll_low=secret.roll_low)
    if "table" in parts:
        clock = evolve(clock, table=secret.table)
    if "timers" in parts:
        passed = clock.turn - secret.turn
        left = {name: turns - passed for name, turns in secret.timers if turns > passed}
        clock = evolve(clock, timers=tuple(sorted((left | dict(clock.timers)).items())))
    return _without_seal(clock, seal)


def _without_seal(clock: Clock, seal: bytes) -> Clock:
    return evolve(clock, hidden=tuple(part for part in clock.hidden if part[1] != seal))


def unhidden(clock: Clock, part: ClockPart) -> Clock:
    """Once a part is set in the open, what was hidden of it is only history."""
    if not clock.hidden:
        return clock
    return evolve(clock, hidden=tuple(each for each in clock.hidden if each[0] != part))
