"""Sealing a hidden move on the clock, before its command is decided and recorded."""

from wealwoe import commands as c
from wealwoe.host.hidden_characters import require_unsealed
from wealwoe.play import hidden_clock as clock
from wealwoe.play.step import Host
from wealwoe.play.throws import sealer
from wealwoe.state import State


def screened(state: State, command: c.Command, host: Host) -> c.Command:
    if command.by != state.gm or not isinstance(command, clock.Move):
        return command
    require_unsealed(command)
    if not (clock.is_hidden(state, command) or _names_hidden_timer(state, command, host)):
        return command
    content = clock.content_of(clock.played(state, command, host))
    return clock.recorded(command, host.commit(sealer(state.table, content), content))


def _names_hidden_timer(state: State, command: clock.Move, host: Host) -> bool:
    timers = dict(clock.hidden_timers(state, host))
    return isinstance(command, c.Timer) and timers.get(command.name, 0) > 0
