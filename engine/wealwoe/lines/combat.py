"""A fight in lines: `call all dex save dc 15`, `damage`, `initiative Goblin x4 +2, Ogre -1`."""

import re

from wealwoe.errors import Refused
from wealwoe.lines import fields as f
from wealwoe.lines import readers as r
from wealwoe.lines.fields import ON_A_ROLL, THROWN, read_field, read_fields
from wealwoe.lines.formulas import formula, starts_formula
from wealwoe.lines.line import Line, Unclear
from wealwoe.log.json_form import Json
from wealwoe.play.damage import is_shared, latest_for, targets_of
from wealwoe.state import State

_TIMES = re.compile(r"[x×]([0-9]{1,9})")
DAMAGE: f.Fields = {
    **ON_A_ROLL,
    **r.FOR,
    **dict.fromkeys(("critical", "crit"), f.flag("critical")),
    **dict.fromkeys(("no-critical", "no-crit"), f.flag("critical", False)),
}


def call(line: Line) -> list[Json]:
    """One group, unless its seats cannot share their terms, as when one seat has two rolls."""
    calls, state = r.call(line), line.state
    seats = [each["seat"] for each in calls]
    if len(seats) < 2 or len(set(seats)) < len(seats):
        return calls
    terms = [
        {k: v for k, v in each.items() if k != "seat" and (k, v) != ("as", state.known_as(seat))}
        for seat, each in zip(seats, calls, strict=True)
    ]
    # For a seat that lacks the saved roll, its name was read as a label.
    model = next((each for each in terms if "use" in each), terms[0])
    uses = {each["use"].casefold() for each in terms if "use" in each}
    if len(uses) > 1 or any(each.get("as") != model.get("as") for each in terms):
        return calls
    return [{"seats": seats, **model}]


def roll(line: Line) -> Json:
    if not r.starts_plain_dice(line):
        for at in range(len(line.words)):
            if count := _count(line, at):
                return {**r.roll(line), "count": count}
    return r.roll(line)


def _count(line: Line, at: int = 0) -> int | None:
    """Take `x4` or `count 4`, if it is there."""
    if times := _TIMES.fullmatch(line.peek(at)):
        said, size = times[1], 1
    elif line.peek(at) == "count" and line.at_number(at + 1) and len(line.peek(at + 1)) < 10:
        said, size = line.peek(at + 1), 2
    else:
        return None
    if not int(said):
        raise Unclear("A count is at least 1.")
    del line.words[at : at + size]
    return int(said)


def damage(line: Line) -> Json:
    fields = Json()
    while not line.at_number() and read_field(line, DAMAGE, fields):
        pass
    known = {**DAMAGE, **THROWN, **f.HIDDEN}
    if not line.at_number():  # a bare number is a formula, and faces follow =
        words = list(line.words)
        try:
            return read_fields(line, known, dict(fields))
        except Unclear:  # so there is a formula
            line.words = words
    for word in [word for word in line.words if re.fullmatch(r"#[0-9]{1,15}", word.key)]:
        f.put(fields, "roll", int(word.key[1:]))
        line.words.remove(word)
        # Left in the text, it would be read as the formula's comment.
        line.text = line.text[: word.start].ljust(word.end) + line.text[word.end :]
    dice = r.dice(line)
    return {"do": "dice", **dice} if "as" in dice or "do" in dice else {**dice, **fields}


def aimed(message: Json, state: State) -> None:
    """Say whose damage it is. A formula that no roll is waiting for is plain dice."""
    if "formula" in message and not message.keys() & {"roll", "for", "critical"}:
        try:
            targets_of(state, message.get("by", state.gm), None, with_formula=True)
        except Refused:
            message["do"] = "dice"
    elif not message.keys() & {"by", "for"}:
        latest = (latest_for(state, seat.name) or 0 for seat in state.seats)
        number = message.get("roll") or max(latest, default=0)
        hit = state.open_roll(number) or state.remembered(number)
        if hit and not is_shared(state, hit):
            message["by"] = hit.seat


def initiative(line: Line) -> Json:
    state, fields = line.state, Json()
    placed = [place.name for place in state.initiative.places] if state.initiative else []
    if line.take("remove", "drop"):
        names = [_name(line, placed + line.characters())]
        while line.take("and") | bool(line):
            names.append(_name(line, placed + line.characters()))
        return {"remove": names}
    players = [seat.name for seat in state.seats if seat.name != state.gm]
    players += [sheet.name for sheet in state.cast if sheet.seat]
    while line:
        if _is_leading_count(line) or not (read_field(line, THROWN, fields) or line.take("and")):
            entrant = _entrant(line)
            fields.setdefault("players" if entrant["name"] in players else "foes", []).append(
                entrant
            )
    return fields


def _is_leading_count(line: Line) -> bool:
    return line.at_number() and len(line.words) > 1 and line.words[1].text[:1].isalpha()


def _entrant(line: Line) -> Json:
    entrant: Json = {"count": line.number("how many")} if _is_leading_count(line) else {}
    entrant["name"] = _name(line, line.characters())
    while line:
        if count := _count(line):
            f.put(entrant, "count", count)
        elif line.at_sign():
            f.put(entrant, "modifier", line.number("the modifier"))
        elif line.take("at") or starts_formula(line):
            f.put(entrant, "formula", formula(line) if line else line.missing("a total"))
        else:
            break
    return entrant


def _name(line: Line, known: list[str]) -> str:
    """A known or quoted name, or else the words up to a comma, a number or a field."""
    if not line or line.peek() in ("=", ":") or line.at_sign():
        line.missing("a name")
    if name := line.known(known):
        return name
    words = [line.words.pop(0)]
    while (
        words[0].key
        and re.fullmatch(r"[^\W\d_][^\d]*", line.peek())
        and line.peek() not in (*THROWN, "and", "at", "count")
        and line.text[words[-1].end : line.words[0].start].isspace()
    ):
        words.append(line.words.pop(0))
    return " ".join(word.text for word in words)
