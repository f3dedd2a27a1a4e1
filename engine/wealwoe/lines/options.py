"""What follows `start` and `set`: the rules, and the table's options."""

import re
from typing import get_args

from attrs import fields as attributes

from wealwoe.field_types import DialectChange, RulesName
from wealwoe.lines import fields as f
from wealwoe.lines.fields import Fields, read_fields
from wealwoe.lines.line import Line
from wealwoe.lines.systems import outside_words
from wealwoe.log.json_form import Json
from wealwoe.terms import Options

SWITCHES = [
    field.name.replace("_", "-")
    for field in attributes(Options)
    if field.name not in ("chain", "dialect")
]


def _switch(name: str, on: bool) -> f.Field:
    def read(line: Line, fields: Json) -> None:
        f.put(fields.setdefault("options", {}), name.replace("-", "_"), f.on_or_off(line) and on)

    return read


def _chain(line: Line, fields: Json) -> None:
    sizes = [line.die("the chain's dice")]
    while re.fullmatch(r"d?[0-9]+", line.peek()):
        sizes.append(line.die("a die"))
    f.put(fields.setdefault("options", {}), "chain", sizes)


def _dialect(line: Line, fields: Json) -> None:
    named = line.choice(get_args(DialectChange), "a dialect")
    f.put(fields.setdefault("options", {}), "dialect", named)


OPTIONS: Fields = {
    **{name: _switch(name, on=True) for name in SWITCHES},
    **{f"no-{name}": _switch(name, on=False) for name in SWITCHES},
    "chain": _chain,
    "dialect": _dialect,
}


START: Fields = {**f.flags("rules", get_args(RulesName)), **OPTIONS}


def settings(line: Line) -> Json:
    fields = read_fields(line, {**_starting(line), "rules": lambda *_: None})
    if not fields:
        line.missing("an option, or `rules` and their name")
    return fields


def start(line: Line) -> Json:
    return read_fields(line, _starting(line))


def _starting(line: Line) -> Fields:
    if all(word.key in START for word in line.words):
        return START
    return {**START, **f.flags("rules", tuple(outside_words(line.state)))}
