"""Sentences for verdicts, the hidden clock, and secrets whose roll is gone."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.events.secrets import ClockSecret
from wealwoe.narration import labels
from wealwoe.narration import phrases as say
from wealwoe.narration.phrases import tells
from wealwoe.state import Clock, State
from wealwoe.systems import wording
from wealwoe.terms import Reading

_CHECKS = "checks for an encounter in secret"
_SEALED = {
    "tick": _CHECKS,
    "check": _CHECKS,
    "encounter": "rolls on the encounter table in secret",
    "table": "sets a hidden encounter table",
    "timer": "sets or ends a hidden timer",
}


def verdict(event: e.VerdictGiven) -> str:
    """`a hit, with 1 crit damage`."""
    outcome = wording.verdict(Reading(outcome=event.outcome)).removeprefix(": ")
    return outcome + (f", with {event.crit_damage} crit damage" if event.crit_damage else "")


@tells(e.VerdictGiven)
def _verdict_given(event: e.VerdictGiven, state: State) -> str:
    whose = f"roll {event.roll}, {say.roller(state, event.roll)}"
    return f"The verdict on {whose}: {verdict(event)}."


@tells(e.StrayRevealed)
def _stray_revealed(event: e.StrayRevealed, state: State) -> str:
    what = f"DC {event.dc}"
    if event.grade:
        what = say.faces(event.faces) + say.source(event.grade)
    return f"{event.by} reveals what roll {event.roll} hid before a cancel or an undo: {what}."


@tells(e.ClockSealed)
def _clock_sealed(event: e.ClockSealed, state: State) -> str:
    return f"{event.by} {_SEALED[event.kind]}."


@tells(e.ClockRevealed)
def _clock_revealed(event: e.ClockRevealed, state: State) -> str:
    return f"{event.by} reveals record {event.record}. {clock_secret(event.secret)}"


def clock_secret(secret: ClockSecret) -> str:
    command, table, met = secret.command, secret.table, secret.met
    if isinstance(command, c.Timer):
        turns = f"gets {say.counted(command.turns, 'turn')}" if command.turns else "is ended"
        return f"The timer {say.quoted(command.name)} {turns}."
    if isinstance(command, c.EncounterTable):
        if table is None:
            return "There is no encounter table."
        entries = say.some([*map(say.quoted, table.entries)])
        return f"The encounter table, on a d{table.die}: {entries}."
    if isinstance(command, c.Encounter) and met:
        return encounter_rolled(met)
    text = labels.encounter(Clock(last=secret.last, roll_low=secret.roll_low))[0] or ""
    if people := secret.last and secret.last.people:
        text += f" The hex has up to {people:,} people."
    return f"{text} The alarm is at {secret.alarm}." if isinstance(command, c.Tick) else text


def encounter_rolled(event: e.EncounterRolled) -> str:
    alarm = f" + alarm {event.bonus}" if event.bonus else ""
    return f"On {event.face}{alarm}, the encounter table gives {say.quoted(event.entry)}."


@tells(e.SealLost)
def _seal_lost(event: e.SealLost, state: State) -> str:
    what = f"a secret of roll {event.roll}" if event.roll else "a hidden move on the clock"
    return f"The host has lost {what}, which stays sealed for ever."
