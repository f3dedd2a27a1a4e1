"""What could come next on a half-typed line."""

import re

from wealwoe.commands.base import GM_ONLY
from wealwoe.lines.line import Line, Unclear, fold, written
from wealwoe.lines.systems import fields_for, outside_words
from wealwoe.lines.verbs import SPELLINGS, VERBS, Verb
from wealwoe.log.tags import NAME_OF
from wealwoe.play.legal import legal
from wealwoe.senders import SPECTATOR
from wealwoe.state import State

_GM_COMMANDS = {NAME_OF[kind] for kind in GM_ONLY}
_GM_VERBS = {"secrets"} | {v.name for v in VERBS.values() if v.sends.get("do") in _GM_COMMANDS}
_BEFORE_A_SEAT = {"for", "on", "target", "witness", "helper", "helpers", "feature", "vs"}
_ABOUT_SEATS = {"away", "back", "call", "contest", "grant", "revoke", "moves", "hint"}
_BEING_TYPED = re.compile(r'(?:[^"]|"[^"]*")*?("[^"]*|[^\s,"]*)', re.DOTALL)
_LONGEST = 1000


def completions(typed: str, state: State, sender: str | None = None) -> tuple[str, dict[str, str]]:
    """The word that is being typed, and each word that it could become, with a note on it."""
    found = _BEING_TYPED.fullmatch(typed) if len(typed) < _LONGEST else None
    word = found[1] if found else ""
    try:
        offered = _offered(Line(typed[: len(typed) - len(word)], state), sender) if found else {}
    except Unclear:
        offered = {}
    start = fold(word).lstrip('"')
    return word, {k: v for k, v in offered.items() if fold(k).lstrip('"').startswith(start)}


def _offered(line: Line, sender: str | None) -> dict[str, str]:
    state = line.state
    seats = {written(seat.name): "seat" for seat in state.seats}
    last = line.words[-1].key if line else ""
    seat = line.maybe_seat()
    line.character = "" if seat else line.known([s.name for s in state.cast if s.name]) or ""
    line.roller = seat or sender or state.gm
    verb = line.keyword(SPELLINGS)
    if verb is None:
        if line:
            return {}
        if sender is not None:
            return _senders_verbs(state, sender) if seat in (None, sender) else {}
        return _verbs(state, seat) if seat else seats | _verbs(state, None)
    if verb.name == "character" and not line:
        return {written(sheet.name): "character" for sheet in state.cast if sheet.name}
    if last == "as" or (verb.name in ("turn", "award") and not line):
        return {written(name): "character" for name in line.characters()}
    if last in _BEFORE_A_SEAT or (verb.name in _ABOUT_SEATS and not line):
        return seats
    rolls = {f"#{roll.roll}": roll.character for roll in state.open if len(state.open) > 1}
    if verb.name in ("start", "set"):
        rolls |= {name: system.title for name, system in outside_words(state).items()}
    elif "dc" in verb.words:
        fields = fields_for(line)
        if last in fields and fields[last].choices:
            return dict.fromkeys(map(written, fields[last].choices), fields[last].label)
        rolls |= {name: system.title for name, system in outside_words(state).items()}
        rolls |= {word: field.label for word, field in fields.items()}
    if "dc" in verb.words or verb.name == "throw":
        line.roller = line.maybe_seat() or line.roller
        rolls |= {written(name): "saved roll" for name in line.saved_rolls()}
    return _own_words(verb, state) | dict.fromkeys(verb.words, "") | rolls


def _verbs(state: State, seat: str | None) -> dict[str, str]:
    """The moves that this seat has now come first."""
    ready = [NAME_OF[type(move)] for move in legal(state, seat)] if seat else []
    names = [name for name in VERBS if seat in (None, state.gm) or name not in _GM_VERBS]
    if state.seq > 1:
        names.remove("start")
    return {name: SPELLINGS[name].summary for name in (*ready, *names)}


def _senders_verbs(state: State, sender: str) -> dict[str, str]:
    useless = {"quit", "start" if state.gm else "", "join" if state.seat(sender) else ""}
    if sender == SPECTATOR:
        useless |= {"moves", "hint", *(name for name, verb in VERBS.items() if "do" in verb.sends)}
    return {name: note for name, note in _verbs(state, sender).items() if name not in useless}


def _own_words(verb: Verb, state: State) -> dict[str, str]:
    match verb.name:
        case "help":
            return _verbs(state, None)
        case "timer":
            return {written(name): "timer" for name, _ in state.clock.timers}
        case "revoke":
            return {written(grant.feature): grant.seat for grant in state.grants}
        case "discard" | "keep":
            return {str(roll.dice[die]): "face" for roll in state.open for die in roll.in_play}
    return {}
