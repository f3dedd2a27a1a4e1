"""What follows the verbs that mend a mistake, dispute a roll, or only write into the log."""

import re
from hashlib import sha256
from typing import get_args

from wealwoe.field_types import Pool
from wealwoe.lines import fields as f
from wealwoe.lines.fields import ON_A_ROLL, THROWN, Fields, read_field
from wealwoe.lines.line import Line, Unclear
from wealwoe.lines.readers import bare_roll, on_a_roll
from wealwoe.log.json_form import Json
from wealwoe.state import POOL_DICE

AMEND: Fields = {
    **ON_A_ROLL,
    **{name: f.TERMS[name] for name in ("dc", "ac", "modifier", "helpers", "helper")},
}
_PENDING: Fields = {"throw": f.number("throw", "the number of the record that asked for it")}
_HEX_KEY = re.compile(r"[0-9a-f]{64}")


def _then_reason(line: Line, known: Fields, fields: Json | None = None) -> Json:
    fields = fields or {}
    while line:
        words = list(line.words)
        if line.peek() not in known and not line.at_sign():
            line.unglue()
        if not read_field(line, known, fields):
            line.words = words
            break
    line.take("because")
    return {**fields, "reason": line.prose() or "no reason given"}


def cancel(line: Line) -> Json:
    return _then_reason(line, ON_A_ROLL, bare_roll(line))


def amend(line: Line) -> Json:
    fields = _then_reason(line, AMEND, bare_roll(line))
    if not fields.keys() & {"dc", "modifier", "helpers"}:
        raise Unclear("Say what to amend: a DC, a modifier or the helpers.")
    if "roll" not in fields and not line.state.open and line.state.last:
        fields["roll"] = line.state.last.roll
    return fields


def undo(line: Line) -> Json:
    if line.at_number() and len(line.words) == 1:
        raise Unclear("`undo` takes back the latest command only. Repeat it to go further back.")
    return _then_reason(line, {})


def adjust(line: Line) -> Json:
    sizes = Json()
    while line.peek() in get_args(Pool) or (line.at_number() and len(sizes) < 2):
        pool = line.keyword({"weal": "weal", "woe": "woe"}) or ("woe" if sizes else "weal")
        f.put(sizes, pool, line.number("the pool's size"))
    if not sizes:
        line.missing("the size of the Weal pool")
    weal = sizes["weal"] if "weal" in sizes else POOL_DICE - sizes["woe"]
    if not 0 <= weal <= POOL_DICE or sizes.get("woe", POOL_DICE - weal) != POOL_DICE - weal:
        raise Unclear(f"The two pools hold {POOL_DICE} dice between them.")
    return _then_reason(line, {}, {"weal": weal})


def nonce(line: Line) -> Json:
    fields = Json()
    if line.peek() == "throw" and line.at_number(1):
        read_field(line, _PENDING, fields)
    said = line.rest("the witness's nonce: 64 hex digits, or any words")
    if not _HEX_KEY.fullmatch(said.lower()):
        said = sha256(said.encode(errors="replace")).hexdigest()
    return {**fields, "nonce": said.lower()}


def abandon(line: Line) -> Json:
    return _then_reason(line, {**_PENDING, **THROWN})


def declare_key(line: Line) -> Json:
    return {"key": line.rest("the public key, as 64 hex digits")}


def note(line: Line) -> Json:
    return {"text": line.prose("what to write")}


def objection(line: Line) -> Json:
    return _on_a_dispute(line, line.state.next_roll - 1, "Nothing has been rolled yet.")


def answer(line: Line) -> Json:
    waiting = line.state.objections
    return _on_a_dispute(
        line, waiting[-1].roll if waiting else 0, "No objection waits. Name a roll."
    )


def _on_a_dispute(line: Line, usual: int, otherwise: str) -> Json:
    line.take("to")
    fields = bare_roll(line)
    if not fields:
        read_field(line, ON_A_ROLL, fields)
    if not (fields or usual):
        raise Unclear(otherwise)
    return {"roll": usual, **fields, "text": line.prose("what to say")}


def import_roll(line: Line) -> Json:
    who, total = line.name("who rolled", line.characters()), line.number("the total")
    source = line.name("where it was rolled") if line.take("from") else "elsewhere"
    return {"imported": {"who": who, "total": total, "source": source, "label": line.rest()}}


def reveal(line: Line) -> Json:
    if line.keyword({"clock": True, "the-clock": True}):
        return {"clock": True}
    return on_a_roll(line)
