"""A roll's fields, in any order: `"climb" +3 dc 13 unfavorable helpers fighter = 6 6`."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, get_args

from wealwoe.field_types import Crit, Kind
from wealwoe.lines.formulas import bonus, formula, starts_formula, starts_signed_dice
from wealwoe.lines.line import Line, Unclear, brief, nearest
from wealwoe.lines.systems import OUR_WORDS, fields_for, outside_words
from wealwoe.log.json_form import Json
from wealwoe.systems import fields as declared

Field = Callable[[Line, Json], None]
Fields = Mapping[str, Field]

_ON_OR_OFF = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}
_CHECKED_WORDS = 100  # of a label with no quotes, for slips: each costs a search
_A_DC = re.compile("[da]c[-+0-9]*")
_FILLERS = ("a", "an", "and", "at", "by", "for", "in", "to", "with")


def put(fields: Json, name: str, value: Any) -> None:
    if fields.setdefault(name, value) != value:
        raise Unclear(f"This line gives `{name}` twice. Give it once.")


def on_or_off(line: Line) -> bool:
    """What follows a switch's name. With nothing, it is on."""
    line.take("=", ":")
    return line.keyword(_ON_OR_OFF) is not False


def flags(name: str, choices: tuple[str, ...]) -> Fields:
    return {choice: flag(name, choice) for choice in choices}


def flag(name: str, value: Any = True) -> Field:
    return lambda line, fields: put(fields, name, value)


def number(name: str, what: str) -> Field:
    return lambda line, fields: put(fields, name, line.number(what))


def seat(name: str) -> Field:
    return lambda line, fields: put(fields, name, line.seat())


def faces(line: Line, fields: Json) -> None:
    line.take("=", ":")
    if not line.at_number():
        line.missing("the faces that were thrown")
    if "faces" in fields:
        raise Unclear("Type the faces together, after `=`. A modifier has a sign, as in +3.")
    fields["faces"] = line.numbers("a face")


def _levels(name: str) -> Field:
    def read(line: Line, fields: Json) -> None:
        ahead = int(line.peek() == "=")
        # In `adv 2` the number counts levels; in `adv 2 6 9` it is the first of the faces.
        counts = line.at_number(ahead) and not line.at_number(ahead + 1)
        fields[name] = fields.get(name, 0) + (line.number(name) if counts else 1)

    return read


def _against(line: Line, fields: Json) -> None:
    if line.at_number():
        put(fields, "dc", line.number("the DC"))
    elif line.peek()[:1] == "d" and line.peek()[1:].isdigit():
        put(fields, "td", line.die("the target die"))


def _unsure(line: Line, fields: Json) -> None:
    # A secret that is published by a misreading cannot be taken back.
    raise Unclear("Hide which? `secret dc 15` hides the DC, and `dc 15 hidden` hides the dice.")


def helpers(line: Line, fields: Json) -> None:
    line.take("by", "from")
    fields["helpers"] = [] if line.take("none") else fields.get("helpers", []) + line.seats()


def _feature(line: Line, fields: Json) -> None:
    put(fields.setdefault("features", {}), line.seat(), line.name("the feature's name"))


def _effect(line: Line, fields: Json) -> None:
    crit = line.choice(get_args(Crit), "a crit")
    put(fields.setdefault("effects", {}), crit, line.name("the effect"))


def _own(field: declared.Field) -> Field:
    def read(line: Line, fields: Json) -> None:
        value: object
        if field.type == "number":
            value = line.number(f"a number for `{field.name}`")
        else:
            value = (
                line.choice(field.choices, f"a choice of `{field.name}`")
                if field.choices
                else on_or_off(line)
            )
        put(fields.setdefault("values", {}), field.name, value)

    return read


def damage(line: Line, fields: Json) -> None:
    line.take("=", ":")
    if not line:
        line.missing("the damage, such as 1d8+4")
    put(fields, "damage", formula(line))


def own_terms(line: Line) -> Fields:
    """The own fields of the outside system that a line is about."""
    return {word: _own(field) for word, field in fields_for(line).items()}


def outside_terms(line: Line) -> Fields:
    """The outside systems' names, and the fields of the one that a line is about."""
    names = {name: flag("system", name) for name in outside_words(line.state)}
    return {**names, **own_terms(line)} if names else {}


THROWN: Fields = {"=": faces, "faces": faces, "witness": seat("witness")}
HIDDEN: Fields = {"hidden": flag("hidden"), "secret": flag("hidden")}
ON_A_ROLL: Fields = {"roll": number("roll", "a roll's number")}
TERMS: Fields = {
    **{kind: flag("kind", kind) for kind in get_args(Kind)},
    **{word: flag("system", system.id) for word, system in OUR_WORDS.items()},
    "dc": number("dc", "the DC"),
    "ac": number("dc", "the AC"),
    "vs": _against,
    "against": _against,
    "secret-dc": number("hidden_dc", "the DC"),
    **HIDDEN,
    "modifier": number("modifier", "the modifier"),
    "bonus": bonus,
    "td": lambda line, fields: put(fields, "td", line.die("the target die")),
    "as": lambda line, fields: put(fields, "as", line.name("a character", line.characters())),
    "label": lambda line, fields: put(fields, "label", line.name("the label")),
    **dict.fromkeys(("favorable", "favourable", "fav"), flag("favorable")),
    **dict.fromkeys(("unfavorable", "unfavourable", "unfav"), flag("unfavorable")),
    **dict.fromkeys(("advantage", "adv"), _levels("advantage")),
    **dict.fromkeys(("disadvantage", "disadv", "dis"), _levels("disadvantage")),
    **dict.fromkeys(("helpers", "helper", "aid", "aided"), helpers),
    **dict.fromkeys(("target", "on"), seat("target")),
    "feature": _feature,
    "effect": _effect,
    "luck": number("luck", "the number of luck points"),
    "halfling": flag("halfling"),
    "evasion": flag("evasion"),
    "no-halfling": flag("halfling", False),
    "no-evasion": flag("evasion", False),
    **dict.fromkeys(("pass-fail", "pass-or-fail", "no-degrees"), flag("degrees", False)),
    "by-degrees": flag("degrees"),
}


def read_field(line: Line, known: Fields, fields: Json) -> bool:
    """Read one of the `known` fields, if one comes next."""
    key = line.peek()
    if "secret-dc" in known and line.take("hidden-dc", "hidden-ac", "secret-ac"):
        field: Field | None = known["secret-dc"]
    elif "secret-dc" in known and key in ("hidden", "secret") and _A_DC.fullmatch(line.peek(1)):
        line.take(key)
        line.unglue()
        field = known["secret-dc"] if key == "secret" and line.take("dc", "ac") else _unsure
    elif key.startswith("#") and "roll" in known:
        line.words[0] = line.words[0]._replace(key=key[1:])
        field = known["roll"]
    elif line.at_number():
        field = known.get("faces")
    elif known.get("bonus") is bonus and starts_signed_dice(line):
        field = known["bonus"]
    elif known.get(key) is bonus and not re.match(
        r"[=:]?[-+]?[0-9]*d[0-9%]", line.peek(1) + line.peek(2)
    ):
        field = None  # a word of the label, as in `bonus action`
    elif line.at_sign():
        field = known.get("modifier")
    else:
        field = line.keyword(known)
    if field:
        field(line, fields)
    return field is not None


def read_fields(line: Line, known: Fields, fields: Json | None = None) -> Json:
    """Read to the end of the line."""
    fields = {} if fields is None else fields
    while line:
        if not (read_field(line, known, fields) or line.take(*_FILLERS) or line.unglue()):
            line.unknown(known)
    return fields


def read_terms(line: Line, more: Fields, until: Collection[str] = ()) -> Json:
    """A roll's fields and `more`. Quoted text, or words that mean nothing else, are its label."""
    known, fields, label = {**TERMS, **more}, Json(), list[str]()
    strange = (word.key for word in line.words if word.key and word.key not in known)
    if line.state.rules not in OUR_WORDS or any(re.search("[a-z]", key) for key in strange):
        known |= outside_terms(line)
    joints: list[str] | None = None  # the fillers since a label's last word: `jump in a barrel`
    saved, after_use = line.saved_rolls(), False
    while line and line.peek() not in until:
        word = line.words[0]
        if not label and "use" not in fields and read_use(line, saved, fields):
            after_use, joints = True, []
        elif _read_damage(line, fields) or read_field(line, known, fields):
            joints = None
        elif line.take(*_FILLERS):
            joints = None if joints is None else [*joints, word.text]
        elif not line.unglue():
            if word.key and len(label) < _CHECKED_WORDS:
                _check_label(line, known, [] if label or after_use else saved)
            label += [*(joints or ()), line.words.pop(0).text]
            joints = []
    if label:
        run_on = after_use and not _quoted(line, label[0])
        put(fields, "label", " ".join([fields["use"], *label] if run_on else label))
    return fields


def _quoted(line: Line, text: str) -> bool:
    return any(word.text == text and not word.key for word in Line(line.text, line.state).words)


def read_use(line: Line, saved: list[str], fields: Json) -> bool:
    """`rapier` or `use rapier`. With no saved rolls, `use` is a word like any other."""
    if saved and line.take("use"):
        put(fields, "use", line.name("a saved roll", saved))
    elif saved and (name := line.known(saved)):
        put(fields, "use", name)
    return "use" in fields


def _read_damage(line: Line, fields: Json) -> bool:
    """Only before dice, since a label may have the word."""
    words = list(line.words)
    if line.take("damage", "dmg") and (starts_formula(line) or (line and not line.peek())):
        damage(line, fields)
        return True
    line.words = words
    return False


def _check_label(line: Line, known: Fields, saved: list[str]) -> None:
    text = line.words[0].text
    if line.at_number():
        raise Unclear(
            f"What is {brief(text)}? A modifier has a sign, as in +3, and a DC is `dc 13`."
        )
    if seat := line.maybe_seat():
        advice = f"Say `on {seat}` for a target, or `helper {seat}`."
    elif (close := nearest(text, [*known, *saved], cutoff=0.75)) and close != line.peek():
        advice = f"Did you mean `{close}`?"
    elif not text[0].isalpha() or any(letter.isdigit() for letter in text):
        advice = "See `help roll`."
    else:
        return
    raise Unclear(f"{brief(text)} does not belong here. {advice} If it is the label, quote it.")
