"""What follows each word that asks a question."""

import re
from typing import get_args

from wealwoe.field_types import Pool
from wealwoe.frozen import evolve
from wealwoe.lines import fields as f
from wealwoe.lines.fields import ON_A_ROLL, Fields, read_fields
from wealwoe.lines.line import Line, Unclear
from wealwoe.lines.readers import TIE, VERSUS, dice, has_dc, on_a_roll, starts_plain_dice
from wealwoe.lines.systems import OUR_WORDS
from wealwoe.log.json_form import Json, from_json, to_json
from wealwoe.log.shapes import fields_of
from wealwoe.play.filling import filled
from wealwoe.state import State
from wealwoe.systems.registry import system_of, uses_pools
from wealwoe.terms import Terms


def _adds(line: Line, fields: Json) -> None:
    pools = {pool: pool for pool in get_args(Pool)}
    adds = fields.setdefault("adds", [])
    adds.append(line.choice(pools, "a pool"))
    while line.peek() in pools:
        adds.append(line.choice(pools, "a pool"))


ODDS: Fields = {"adds": _adds, "add": _adds, "foes": f.flag("side", "foes")}


def odds(line: Line) -> Json:
    if not line or line.peek().startswith("#"):
        return _odds_of_open_roll(line.state, read_fields(line, ON_A_ROLL).get("roll"))
    has_dc(line)
    if starts_plain_dice(line):
        if {word.key for word in line.words} & {"dc", *VERSUS}:
            raise Unclear("Plain dice have no DC. Ask without it, and read `or more`.")
        return dice(line)
    for at, word in enumerate(line.words):
        if word.key in VERSUS and _starts_a_rival(line, at + 1):
            line.words[at] = word._replace(key="versus")
    fields = _with_character(line, f.read_terms(line, ODDS, ("versus",)))
    if line.take("versus"):
        fields["against"] = _with_character(line, f.read_terms(line, {**ODDS, **TIE}))
        if "tie" in fields["against"]:
            fields["tie"] = fields["against"].pop("tie")
    systems = [terms.get("system") for terms in (fields, fields.get("against", {}))]
    system = systems[0] or systems[1] or system_of(line.state.rules)
    return {**fields, "shift": _shift(line.state, system)}


def _with_character(line: Line, fields: Json) -> Json:
    """Filled in here, since a slow question is answered without the hidden characters."""
    if "use" not in fields:
        return fields
    own = {field.key for field in fields_of(Terms)} & fields.keys()
    terms = from_json({key: fields[key] for key in own}, Terms, "`odds`")
    terms = evolve(terms, as_=terms.as_ or line.character or None)
    return fields | to_json(filled(line.state, line.roller, terms))


def _shift(state: State, system: str | None) -> int:
    return state.shift if uses_pools(system) else 0


def _starts_a_rival(line: Line, at: int) -> bool:
    """`vs +2` is a rival's roll, where `vs 13` and `vs d8` are a DC and a target die."""
    word = line.peek(at)
    if not re.fullmatch(r"(d|dc|td|ac)?[0-9]*", word):
        return True
    if word not in OUR_WORDS:
        return False
    # It is a system's name and a die: the die, where the roll is one of target dice.
    before = "-".join(word.key for word in line.words[:at])
    named = [system for name, system in OUR_WORDS.items() if name in before]
    table = OUR_WORDS.get(line.state.rules)
    if any(system.target_dice for system in named):
        return False
    return OUR_WORDS[word] in named or not (table and table.target_dice)


def _odds_of_open_roll(state: State, number: int | None) -> Json:
    rolls = [roll for roll in state.open if number in (None, roll.roll)]
    if not rolls:
        raise Unclear("No such roll is open. Describe one, as in `odds +3 dc 13`.")
    roll = rolls[0]
    if len(rolls) > 1 or roll.dice or state.contest_of(roll.roll):
        return {"ask": "advice", "roll": number}
    terms = {key: value for key, value in to_json(roll.terms).items() if key != "dc_seal"}
    return {**terms, "side": roll.side, "shift": _shift(state, roll.terms.system)}


def about_a_seat(line: Line) -> Json:
    line.take("for")
    seat = line.maybe_seat()
    return {**({"by": seat} if seat else {}), **on_a_roll(line)}


def story(line: Line) -> Json:
    fields = on_a_roll(line)
    if line.state.next_roll == 1:
        raise Unclear("Nothing has been rolled yet.")
    return fields or {"roll": line.state.next_roll - 1}


def log(line: Line) -> Json:
    latest = line.number("how many records to show") if line else 10
    if latest < 1:
        raise Unclear("Ask for at least one record.")
    return {"after": max(0, line.state.seq - latest)}


def how(line: Line) -> Json:
    return {"sides": line.die("a die, such as d14")}


def topic(line: Line) -> Json:
    return {"topic": line.rest()}
