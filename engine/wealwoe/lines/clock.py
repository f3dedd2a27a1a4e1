"""What follows each verb of the clock."""

import re
from typing import get_args

from wealwoe.field_types import Population, Terrain
from wealwoe.lines import fields as f
from wealwoe.lines.fields import THROWN, Fields, read_fields
from wealwoe.lines.line import Line, Unclear, same_name
from wealwoe.log.json_form import Json

CLOCK_DICE: Fields = {**THROWN, **f.HIDDEN}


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
# A secret that is published by a misreading cannot be taken back, so a person is asked.
# A script goes on as it always did, with the word as part of a name.
_UNSURE = "To hide it, say `{}`. If `hidden` is part of a name, put that name in quotes."


def timer(line: Line) -> Json:
    fields = Json()
    if line and line.words[-1].key in f.HIDDEN:
        line.words.pop()
        fields["hidden"] = True
    elif not line.scripted and any(word.key == "hidden" for word in line.words):
        raise Unclear(_UNSURE.format("timer NAME TURNS hidden"))
    if line and line.words[-1].key in ("turn", "turns"):
        line.words.pop()
    last = line.words[-1:]
    del line.words[-1:]
    name = line.rest("the timer's name and its turns")
    line.words = last
    turns = 0 if line.take("off", "end") else line.number("the number of turns, or `off`")
    return {"name": same_name(name, dict(line.state.clock.timers)) or name, "turns": turns} | fields


def travel(line: Line) -> Json:
    fields = read_fields(line, TRAVEL)
    if "terrain" not in fields:
        line.missing(f"a terrain ({', '.join(get_args(Terrain))})")
    return fields


def encounter_table(line: Line) -> Json:
    fields, first = Json(), line.peek(int(line.peek()[1:].isdigit()))  # after a die
    if line.peek() in f.HIDDEN and line.peek(1) == ":":
        del line.words[:2]
        fields["hidden"] = True
    elif line and not line.scripted and "hidden" in (first, line.words[-1].key):
        raise Unclear(_UNSURE.format("encounter-table hidden: ENTRY, ENTRY"))
    if len(line.words) == 1 and line.take("clear"):
        return {"entries": [], **fields}
    if re.fullmatch(r"d[0-9]+", line.peek()):
        fields["die"] = line.die("the die")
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
