"""What follows the verbs of play. A reader gives the fields of its message, or of several."""

import re
from collections.abc import Callable
from typing import get_args

from wealwoe.field_types import Ground, Spending, Tie
from wealwoe.lines import fields as f
from wealwoe.lines import formulas
from wealwoe.lines.fields import ON_A_ROLL, THROWN, Fields, read_field, read_fields
from wealwoe.lines.formulas import formula, starts_formula, starts_signed_dice
from wealwoe.lines.line import SEAT_A_PLAYER, Line, Unclear, Word, brief, rolls_of, same_name
from wealwoe.lines.systems import OUR_WORDS, outside_words
from wealwoe.log.json_form import Json
from wealwoe.systems.registry import is_free

Reader = Callable[[Line], Json | list[Json]]

VERSUS = ("vs", "vs.", "versus", "against")


def plain(known: Fields) -> Reader:
    return lambda line: read_fields(line, known)


FOR: Fields = {"for": f.seat("for")}
_OWN = ("modifier", "favorable", "favourable", "fav", "unfavorable", "unfavourable", "unfav")
THROW: Fields = {**ON_A_ROLL, **THROWN, **FOR, **{word: f.TERMS[word] for word in _OWN}}
ADD: Fields = {**ON_A_ROLL, **THROWN, **f.flags("ground", get_args(Ground))}
TIE: Fields = {"tie": lambda line, to: f.put(to, "tie", line.choice(get_args(Tie), "a tie rule"))}


def call(line: Line) -> list[Json]:
    state = line.state
    line.take("on")
    if line.take("all", "everyone"):
        called = [{"seat": s.name} for s in state.seats if s.name != state.gm and not s.away]
        if not called:
            raise Unclear(f"No player is present. {SEAT_A_PLAYER}.")
    else:
        called = [_roller(line) or {"seat": line.seat()}]
        while line.take("and") | bool(another := _roller(line)):
            called += [another] if another else []
    words = line.words
    # Read for each, as a word may be one character's saved roll and another's mere label.
    return [_terms_of(line, roller, words, {}) for roller in called]


def _roller(line: Line) -> Json | None:
    """A seat, or a character, which stands for the seat that plays it."""
    if seat := line.maybe_seat():
        return {"seat": seat}
    seats = {sheet.name: sheet.seat or line.state.gm for sheet in line.state.cast if sheet.name}
    name = line.known(list(seats))
    return {"seat": seats[name], "as": name} if name else None


def _terms_of(line: Line, roller: Json, words: list[Word], more: Fields) -> Json:
    line.words, line.roller, line.character = list(words), roller["seat"], roller.get("as", "")
    return roller | f.read_terms(line, more)


def throw(line: Line) -> Json:
    names = {roll.character for roll in line.state.open}
    sheets = [sheet for sheet in line.state.cast if sheet.name in names] or line.state.cast
    saved = rolls_of(sheets)
    fields = Json()
    f.read_use(line, saved, fields)
    return read_fields(line, THROW, fields)


def aid(line: Line) -> Json:
    seat, fields = line.maybe_seat(), read_fields(line, ON_A_ROLL)
    if seat is not None and "roll" not in fields:
        rolls = [roll.roll for roll in line.state.open if roll.seat == seat]
        if len(rolls) != 1:
            raise Unclear(f"{seat} has {'several open rolls' if rolls else 'no open roll'}.")
        fields["roll"] = rolls[0]
    return fields


def starts_plain_dice(line: Line) -> bool:
    """Among a roll's fields, a word such as `2d10`, `d20+3` or `2d6-stat` names a system."""
    word = line.peek()
    if not starts_formula(line) or re.split("[-+]", word)[0] in OUR_WORDS:
        return False
    return not (is_free(word) and word in outside_words(line.state))


def has_dc(line: Line) -> bool:
    """A check's dice may then be written as a formula: `1d20+4 dc 12` is a d20 roll at +4."""
    keys = " ".join(word.key for word in line.words)
    if not re.search(r"(?<![^ ])(dc|ac|vs)( [=:])? ?[0-9]", keys):
        return False
    if re.fullmatch(r"1d20([-+][0-9]+)?", line.peek()):
        word = line.words[0]
        line.words[0] = word._replace(text=word.text[1:], key=word.key[1:], start=word.start + 1)
    return True


def roll(line: Line) -> Json:
    has_dc(line)
    if starts_plain_dice(line):
        return {"do": "dice", **dice(line)}
    return f.read_terms(line, THROWN)


def dice(line: Line) -> Json:
    if has_dc(line):
        if starts_plain_dice(line) or not starts_formula(line):
            raise Unclear(
                "Plain dice have no DC. A check is `roll +4 dc 12`, and a label goes in quotes."
            )
        return {"do": "roll", **f.read_terms(line, THROWN)}
    known = {**THROWN, **f.HIDDEN}
    fields, parts, label = Json(), list[str](), list[str]()
    while line:
        word = line.words[0]
        if parts and not word.key:
            f.put(fields, "label", line.words.pop(0).text)
        elif parts and (doubled := formulas.with_advantage(line, parts[0], label)):
            parts[0] = doubled
        elif (
            parts
            and not (label and line.at_number())
            and (faces := formulas.fate_faces(line, parts))
        ):
            f.put(fields, "faces", faces)
        elif parts and (line.at_sign() or starts_signed_dice(line)):
            parts.append(formula(line))  # as in `1d8 fire + 1d6 cold`
        elif parts and line.peek() == "as" and not label:
            read_field(line, f.TERMS, fields)
        elif label and line.at_number():
            label.append(line.words.pop(0).text)  # after a label, faces need their =
        elif (parts or not line.at_number()) and read_field(line, known, fields):
            continue
        elif not parts:
            parts.append(formula(line))
            # A hidden roll's comment stays one: its label would be public.
            if "hidden" not in fields and word.key:
                label += formulas.comment(line, word.start + len(parts[0])).split()
        elif starts_formula(line) and not label:
            raise Unclear(f"Put + or - before {brief(word.text)}. If it is the label, quote it.")
        else:
            label.append(line.words.pop(0).text)
    if not parts:
        line.missing("a formula, such as 2d6+3")
    if label:
        f.put(fields, "label", " ".join(label))
    return {"formula": " ".join(parts), **fields}


def contest(line: Line) -> Json:
    first = _roller(line) or {"seat": line.seat("the first seat")}
    end = next((at for at, word in enumerate(line.words) if word.key in VERSUS), len(line.words))
    rest = line.words[end:]
    first = _terms_of(line, first, line.words[:end], {})
    line.words = rest
    if not line.take(*VERSUS):
        line.missing("`vs` and the second seat")
    second = _roller(line) or {"seat": line.seat("the second seat")}
    second = _terms_of(line, second, line.words, TIE)
    tie = {"tie": second.pop("tie")} if "tie" in second else {}
    return {"first": first, "second": second, **tie}


def discard(line: Line) -> Json:
    known = {**ON_A_ROLL, **FOR, "faces": f.faces, "die": f.number("die", "the die's place")}
    line.take("the", "face")
    fields = read_fields(line, known)
    if "die" in fields:
        if fields["die"] < 1:
            raise Unclear("Dice are counted from 1, left to right.")
        fields["die"] -= 1
    faces = fields.pop("faces", [])
    if len(faces) + ("die" in fields) != 1:
        raise Unclear("Name one die to discard, by its face.")
    return {**fields, "face": faces[0]} if faces else fields


def pair(known: Fields) -> Reader:
    def read(line: Line) -> Json:
        line.take("best")
        fields = read_fields(line, {**known, "faces": f.faces})
        if "faces" in fields:
            fields["pair"] = fields.pop("faces")
            if len(fields["pair"]) != 2:
                raise Unclear("Name two dice by their faces.")
        return fields

    return read


def bare_roll(line: Line) -> Json:
    return {"roll": line.number("a roll's number")} if line.at_number() else {}


def on_a_roll(line: Line) -> Json:
    line.take("all")
    return read_fields(line, ON_A_ROLL, bare_roll(line))


def spend(line: Line) -> Json:
    option = line.keyword({"double-10": "double-ten", "break": "lucky-break"})
    option = option or line.choice(get_args(Spending), "a way to spend ten dice")
    if option == "lucky-break":
        return {"option": option, "text": line.prose("what the lucky break is")}
    return read_fields(line, ON_A_ROLL, {"option": option})


def vote(line: Line) -> Json:
    return {"agree": line.choice(("yes", "no"), "a vote") == "yes"}


def character(name: str) -> Reader:
    def read(line: Line) -> Json:
        line.take(name)
        said = line.rest("a character's name")
        return {name: same_name(said, line.characters()) or said}

    return read


def rest(line: Line) -> Json:
    return read_fields(line, {"long": f.flag("long"), "short": f.flag("long", False)})
