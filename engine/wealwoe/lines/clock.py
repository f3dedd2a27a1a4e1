"""What follows each verb of the clock."""

import re
from typing import get_args

from wealwoe.field_types import (
    Population,
    Terrain,
)
from wealwoe.lines import fields as f
from wealwoe.lines.fields import THROWN, Fields, read_fields
from wealwoe.lines.line import Line, same_name
from wealwoe.log.json_form import Json

CLOCK_DICE: Fields = {**THROWN, "hidden": f.flag("hidden"), "secret": f.flag("hidden")}


TICK: Fields = {**CLOCK_DICE, "resting": f.flag("resting"), "rest": f.flag("resting")}


TRAVEL: Fields = {**CLOCK_DICE, **f.flags("terrain", get_args(Terrain)), "road": f.flag("road")}


CHECK: Fields = {
    **CLOCK_DICE,
    **f.flags("population", get_args(Population)),
    "modifier": f.number("modifier", "the modifier"),
    "bands": f.number("bands", "3 or 5"),
    "people": f.number("people", "the number of people"),
    "hex": f.flag("hex"),
}


def timer(line: Line) -> Json:
    if line and line.words[-1].key in ("turn", "turns"):
        line.words.pop()
    last = line.words[-1:]
    del line.words[-1:]
    name = line.rest("the timer's name and its turns")
    line.words = last
    turns = 0 if line.take("off", "end") else line.number("the number of turns, or `off`")
    return {"name": same_name(name, dict(line.state.clock.timers)) or name, "turns": turns}


def travel(line: Line) -> Json:
    fields = read_fields(line, TRAVEL)
    return (
        fields if "terrain" in fields else {"terrain": line.choice(get_args(Terrain), "a terrain")}
    )


def encounter_table(line: Line) -> Json:
    if len(line.words) == 1 and line.take("clear"):
        return {"entries": []}
    fields = {"die": line.die("the die")} if re.fullmatch(r"d[0-9]+", line.peek()) else {}
    line.take(":", "=")
    if not line:
        line.missing("the entries, with commas between them, or `clear`")
    words, entries = line.words, []
    line.words = []
    for word, following in zip(words, [*words[1:], None], strict=True):
        line.words.append(word)
        gap = line.text[word.end : following.start] if following else ","
        if set(gap) & set(",，、") or (following and not word.key and not following.key):
            entries.append(line.rest())
    return {"entries": entries, **fields}
