"""Characters in a line: `character Wren: dex save +5, rapier +7 1d8+4, luck 3, halfling`."""

import re
from collections.abc import Iterator

from wealwoe.characters import SavedRoll
from wealwoe.lines import fields as f
from wealwoe.lines.formulas import formula, starts_formula, starts_signed_dice
from wealwoe.lines.line import Line, Unclear, Word, brief, fold, same_name, written
from wealwoe.lines.pen import Pen
from wealwoe.log.json_form import Json
from wealwoe.narration.characters import saved_roll, traits
from wealwoe.play.filling import named_sheet
from wealwoe.state import State

_NOISE = (
    *("to", "hit", "and", "with", "/", ";"),
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing"),
    *("poison", "psychic", "radiant", "slashing", "thunder"),
)
_A_D20 = re.compile(r"1?d20(?=[-+][0-9]+$|$)")
_SHARED = ("check", "attack", "save", "modifier", "bonus", "effect")
_EDGES = ("advantage", "adv", "disadvantage", "dis")


def _switch(name: str, *, on: bool = True) -> f.Field:
    return lambda line, fields: f.put(fields, name, f.on_or_off(line) and on)


def _feature(line: Line, fields: Json) -> None:
    held = fields.setdefault("features", [])
    if not line.take("none"):
        held.append(line.rest("the feature's name"))


def _drop(line: Line, fields: Json) -> None:
    fields.setdefault("rolls", {})[line.rest("the roll to drop")] = None


def _seat(line: Line, fields: Json) -> None:
    f.put(fields, "seat", line.name("a seat", [seat.name for seat in line.state.seats]))


def _rename(line: Line, fields: Json) -> None:
    line.take("to")
    f.put(fields, "rename", line.rest("the new name"))


TRAITS: f.Fields = {
    "luck": f.number("luck", "the number of luck points"),
    **{name: _switch(name) for name in ("halfling", "evasion", "hidden")},
    **{f"no-{name}": _switch(name, on=False) for name in ("halfling", "evasion")},
    "shown": f.flag("hidden", False),
    "feature": _feature,
    **dict.fromkeys(("seat", "for"), _seat),
    "rename": _rename,
    "drop": _drop,
    "remove": f.flag("remove"),
}
_ROLL: f.Fields = {
    **{word: f.TERMS[word] for word in _SHARED + _EDGES},
    **dict.fromkeys(("damage", "dmg"), f.damage),
    "dice": lambda line, fields: f.put(fields, "formula", formula(line)),
    "system": lambda line, fields: f.put(fields, "system", line.name("a system")),
}


def character(line: Line) -> Json:
    fields = _named(line)
    for clause in _clauses(line):
        line.words = clause
        while line:
            if trait := line.keyword(TRAITS):
                trait(line, fields)
            elif not line.take("and"):
                name = _roll_name(line)
                f.put(fields.setdefault("rolls", {}), name, read_saved(line, name))
    old = named_sheet(line.state, fields.get("name", ""), line.roller)
    if old and fields.get("features"):
        fields["features"] = list(dict.fromkeys([*old.features, *fields["features"]]))
    for name, roll in fields.get("rolls", {}).items():
        if roll is None and not (old and old.saved(name)):
            raise Unclear(f"There is no roll {brief(name)} to drop.")
    return fields


def read_saved(line: Line, name: str) -> Json:
    """A saved roll's fields, up to the first word that is none. `+7 1d8+4` is an attack."""
    roll = Json()
    known = {**_ROLL, **f.own_terms(line)}
    if line and (d20 := _A_D20.match(line.peek())):  # how many sheets write a modifier
        line.words[0] = line.words[0]._replace(key=line.peek()[d20.end() :] or "modifier")
    while line:
        if line.at_number():
            f.put(roll, "modifier", line.number("the modifier"))
        elif "damage" in roll and (line.at_sign() or starts_signed_dice(line)):
            roll["damage"] += f" {formula(line)}"
        elif starts_formula(line):
            f.put(roll, "damage" if "modifier" in roll else "formula", formula(line))
            if line.peek() in ("damage", "dmg"):
                line.words.pop(0)
        elif not (f.read_field(line, known, roll) or line.take(*_NOISE)):
            break
    if "kind" not in roll and (kind := _usual_kind(name, roll.get("damage"))) != "check":
        roll["kind"] = kind
    return roll


def typed_saved(name: str, roll: SavedRoll) -> str:
    """What `read_saved` reads as this roll. It is a bare number, or starts with a letter."""
    words = [f"damage {_formula(roll.damage)}"] if roll.damage else []
    words += [f"dice {_formula(roll.formula)}"] if roll.formula else []
    words += [f"bonus {''.join(roll.bonus.split())}"] if roll.bonus else []
    words += [f"advantage {roll.advantage}"] if roll.advantage else []
    words += [f"disadvantage {roll.disadvantage}"] if roll.disadvantage else []
    words += [f"system {roll.system}"] if roll.system else []
    words += [f"effect {crit} {written(text)}" for crit, text in roll.effects]
    words += [f"{fold(key)} {str(value).lower() if type(value) is bool else value}"
              for key, value in roll.values]  # fmt: skip
    if not words and roll.kind == _usual_kind(name, None):
        return str(roll.modifier)
    if roll.formula and (roll.kind, roll.modifier) == (_usual_kind(name, None), 0):
        return " ".join(words)
    return " ".join([roll.kind, f"{roll.modifier:+}", *words])


def listing(state: State, pen: Pen) -> Iterator[str]:
    for sheet in state.cast:
        notes = [sheet.seat or state.gm, *(["hidden"] if sheet.seal else []), *traits(sheet)]
        if sheet.name:
            yield pen.text(sheet.name, bold=True) + pen.text(f" ({', '.join(notes)})")
            yield from (pen.text(f"  {name} {saved_roll(roll)}") for name, roll in sheet.rolls)


def _formula(text: str) -> str:
    """In quotes, unless it plainly ends where it seems to."""
    return text if re.fullmatch(r"[0-9]*d[0-9]+([-+][0-9]+)?", text) else _quoted(text)


def _usual_kind(name: str, damage: str | None) -> str:
    words = set(fold(name).split())
    if words & {"save", "saving"}:
        return "save"
    return "attack" if damage or "attack" in words else "check"


def _named(line: Line) -> Json:
    """A name of several words needs no quotes before a colon. `#5` is a character's number."""
    if re.fullmatch("#[0-9]+", line.peek()):
        return {"number": int(line.words.pop(0).key[1:])}
    names = [sheet.name for sheet in line.state.cast if sheet.name]
    keys = [word.key for word in line.words]
    if ":" in keys[1:5] and not TRAITS.keys() & keys[1 : keys.index(":")]:
        line.words, after = line.words[: keys.index(":")], line.words[keys.index(":") + 1 :]
        name, line.words = line.rest("the character's name"), after
        return {"name": same_name(name, names) or name}
    return {"name": line.name("the character's name", names)}


def _clauses(line: Line) -> list[list[Word]]:
    clauses: list[list[Word]] = [[]]
    for word in line.words:
        if clauses[-1] and set(line.text[clauses[-1][-1].end : word.start]) & set(",，、"):
            clauses.append([])
        clauses[-1].append(word)
    line.words = []
    return clauses


def _roll_name(line: Line) -> str:
    words: list[str] = []
    while line and not (line.at_number() or line.at_sign() or starts_formula(line)):
        if line.take(":", "="):
            break
        words.append(line.words.pop(0).text)
    if not words:
        raise Unclear(f"Name the roll before {brief(line.words[0].text)}, as in `stealth +5`.")
    if not line:
        raise Unclear(f"{brief(' '.join(words))} is no trait. If it is a roll, give its modifier.")
    return " ".join(words)


def _quoted(text: str) -> str:
    return written(text) if written(text) != text else f'"{text}"'


def party(line: Line) -> Json:
    if line.take("save"):
        return {"save": line.prose("a file's name")}
    return {"file": line.prose()} if line else {}
