"""A table changes its mind."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.play.clock import set_alarm
from wealwoe.play.handlers import handles
from wealwoe.play.scenes import require_nothing_open
from wealwoe.play.step import Step
from wealwoe.systems.clock import alarm_start
from wealwoe.systems.registry import resolve_options
from wealwoe.terms import OptionChanges, changed_options, option_differences


@handles(c.SetOptions)
def set_options(step: Step, command: c.SetOptions) -> None:
    state = step.state
    if command.rules is None and command.options in (None, OptionChanges()):
        raise Refused("bad-command", "Say what to change: some `options`, or the `rules`.")
    require_nothing_open(state)
    if command.rules:
        state.systems.named(command.rules)
    rules, was = command.rules or state.rules, state.options
    # Simple 2d10 is no more than three options, so they come and go with those rules.
    implied = option_differences(resolve_options(state.rules, None), resolve_options(rules, None))
    options = resolve_options(rules, changed_options(evolve(was, **implied), command.options))
    step.emit(e.OptionsSet(by=command.by, rules=rules, options=options))
    # Rolling low counts the alarm from 1, so it moves by as much to keep an encounter's chance.
    set_alarm(step, state.clock.alarm + alarm_start(options) - alarm_start(was))
