"""A party as a spreadsheet has it: a row for each character, and a column for each roll."""

import csv
import re
from collections.abc import Iterable
from typing import NamedTuple

from wealwoe import limits
from wealwoe.characters import Sheet
from wealwoe.lines.characters import read_saved, typed_saved
from wealwoe.lines.line import Line, Unclear, brief, fold, same_name
from wealwoe.log.json_form import Json
from wealwoe.state import State

Rows = list[list[str]]

_NAMES = ("character", "character name", "pc", "monster", "creature", "name")
_HEADINGS = {
    **dict.fromkeys(("seat", "player", "player name", "played by"), "seat"),
    **dict.fromkeys(("luck", "luck points"), "luck"),
    **dict.fromkeys(("features", "feature", "weal features"), "features"),
    **{name: name for name in ("halfling", "evasion", "hidden")},
}
# What a tabletop keeps, and would otherwise pass for a modifier.
_NOT_ROLLS = re.compile(
    r"#|id|no\.?|age|level|lvl|xp|cr|ac|armou?r class|(max |current |temp )?(hp|hit points)|speed|"
    r"hit dice|gold|gp|notes?|class|race|species|prof(iciency)?( bonus)?|passive .*|.*\b(dc|score)"
)
_ABILITY = re.compile(
    r"str(ength)?|dex(terity)?|con(stitution)?|int(elligence)?|wis(dom)?|cha(risma)?"
)
_LEAST_SCORE = 8
_YES = ("yes", "y", "true", "x", "1", "on", "✓", "✔")
_NO = ("no", "n", "false", "0", "off")
_BLANK = ("", "-", "n/a", "none")
_ACTIVE = "=+-@\t\r'"  # a spreadsheet runs a cell that starts so, or drops the apostrophe
_OWN_ROLL = "roll: "  # marks a roll whose name would be read as another kind of column


class Party(NamedTuple):
    commands: list[Json]
    left_out: list[str]


def looks_like_party(text: str) -> bool:
    return len(rows := _from_header(text)) > 1 and min(len(rows[0]), len(rows[1])) > 1


def read_party(text: str, state: State, by: str) -> Party:
    """A `character` command for each row. An empty cell leaves what is there."""
    if len(text) > limits.MESSAGE_BYTES:
        raise Unclear(f"A party can have {limits.MESSAGE_BYTES:,} characters of text at most.")
    rows = _from_header(text)
    if len(rows) < 2:
        raise Unclear(
            "A party needs a row of headings, one of them `name`, and a row for each character."
        )
    headings, *body = _upright(rows)
    if len(body) > limits.CHARACTERS:
        raise Unclear(f"A table can have {limits.CHARACTERS} characters at most.")
    body = [row for row in body if row != headings]
    for row in body:
        if any(row[len(headings) :]):
            raise Unclear(
                f"The row of {brief(row[0])} has more cells than there are headings. "
                "Put quotes around a cell that has a comma."
            )
    body = [(row + [""] * len(headings))[: len(headings)] for row in body]
    roles = _roles(headings, body)
    left_out = [heading for heading, role in zip(headings, roles, strict=True) if not role]
    commands: dict[str, Json] = {}
    for row in body:
        name = row[roles.index("name")]
        cells = [(r, h, cell) for r, h, cell in zip(roles, headings, row, strict=True) if r]
        cells = [each for each in cells if each[0] != "name" and fold(each[2]) not in _BLANK]
        if (not cells and set(roles) - {"name", ""}) or fold(name) in ("total", "average"):
            left_out.append(name)  # a heading between the rows, or a note below them
        elif not name:
            raise Unclear(f"The row with {brief(cells[0][2] if cells else '')} has no name.")
        elif fold(name) in commands:
            raise Unclear(f"{brief(name)} has two rows. Give each character one.")
        else:
            commands[fold(name)] = _command(state, by, name, cells)
    if not commands:
        raise Unclear("No row has both a name and something to save.")
    return Party(list(commands.values()), [each for each in left_out if each])


def party_text(state: State) -> str:
    """The characters that have names in this state, as CSV that `read_party` reads."""
    sheets = [sheet for sheet in state.cast if sheet.name]
    rolls = list({name.casefold(): name for s in sheets for name, _ in s.rolls}.values())
    fixed = ["name", "seat", "hidden", "luck", "halfling", "evasion", "features"]
    rows = [fixed + [name if _role(name) == "roll" else _OWN_ROLL + name for name in rolls]]
    rows += [_row(sheet, rolls) for sheet in sheets]
    return "".join(",".join(map(_safe, row)) + "\r\n" for row in rows)


def _row(sheet: Sheet, rolls: Iterable[str]) -> list[str]:
    hidden, halfling, evasion = (
        "yes" if on else "" for on in (sheet.seal, sheet.halfling, sheet.evasion)
    )
    saved = (sheet.saved(name) for name in rolls)
    return [
        *(sheet.name, sheet.seat or "", hidden, str(sheet.luck), halfling, evasion),
        "; ".join(sheet.features),
        *(typed_saved(*roll) if roll else "" for roll in saved),
    ]


def _safe(cell: str) -> str:
    if cell.lstrip(" ")[:1] in tuple(_ACTIVE) and not re.fullmatch("-[0-9]+", cell):
        cell = f"'{cell}"
    return '"' + cell.replace('"', '""') + '"' if re.search('[",;|\t\r\n]', cell) else cell


def _tidied(cell: str) -> str:
    cell = cell.strip().strip("\ufeff\u200b")
    return cell[1:] if cell[:1] == "'" and cell[1:].lstrip()[:1] in tuple(_ACTIVE) else cell


def _from_header(text: str) -> Rows:
    """The rows from the headings on, by the separator that gives the most headings."""
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", text.lstrip("\ufeff"))
    best: Rows = []
    for separator in "\t,;|":
        try:
            read = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            continue
        rows = [list(map(_tidied, row)) for row in read]
        rows = [row for row in rows if any(cell.strip("-:") for cell in row)]
        starts = [at for at, row in enumerate(rows) if any(_key(cell) in _NAMES for cell in row)]
        if starts:
            start = max(starts[:3], key=lambda at: sum(map(bool, rows[at])))  # past a title
            if not best or len(rows[start]) > len(best[0]):
                best = rows[start:]
    return best


def _upright(rows: Rows) -> Rows:
    """Turn a sheet that has a column for each character."""

    def known(cells: Iterable[str]) -> bool:
        return any(_key(cell) in _HEADINGS or _key(cell).endswith(" save") for cell in cells)

    if _key(rows[0][0]) not in _NAMES or known(rows[0]) or not known(row[0] for row in rows):
        return rows
    return [[row[at] if at < len(row) else "" for row in rows] for at in range(len(rows[0]))]


def _key(heading: str) -> str:
    return fold(heading.replace("_", " ")).strip("*:? ")


def _role(heading: str) -> str:
    key = _key(heading)
    if heading.startswith(_OWN_ROLL):
        return "own"
    if key in _NAMES:
        return "name"
    if key.endswith((" damage", " dmg")):
        return "damage"
    if _ABILITY.fullmatch(key):
        return "ability"
    return _HEADINGS.get(key) or ("" if not key or _NOT_ROLLS.fullmatch(key) else "roll")


def _roles(headings: list[str], body: Rows) -> list[str]:
    """What each column holds, or nothing if it is left out."""
    keys, roles = list(map(_key, headings)), list(map(_role, headings))
    if twice := [key for at, key in enumerate(keys) if key in keys[:at] and roles[at]]:
        raise Unclear(f"Two columns are headed {brief(twice[0])}. Rename one.")
    names = sorted(
        (at for at, r in enumerate(roles) if r == "name"), key=lambda at: _NAMES.index(keys[at])
    )
    for at in names[1:]:  # beside `character`, a `name` is the player's
        roles[at] = "seat" if keys[at] == "name" and "seat" not in roles else ""
    for at, role in enumerate(roles):
        if role in ("roll", "ability") and not any(re.search(r"\d", row[at]) for row in body):
            roles[at] = ""
    return roles


def _command(state: State, by: str, name: str, cells: list[tuple[str, str, str]]) -> Json:
    command: Json = {"do": "character", "by": by, "name": name}
    seats = [seat.name for seat in state.seats]
    if by == state.gm and (seat := same_name(name, seats)):
        command["seat"] = seat
    rolls: dict[str, tuple[str, str]] = {}
    for role, heading, cell in sorted(cells, key=lambda each: each[0] == "damage"):
        try:
            if role == "seat":
                command[role] = same_name(cell, seats) or cell
            elif role == "features":
                command[role] = [each.strip() for each in cell.split(";") if each.strip()]
            elif role == "luck":
                command[role] = _whole(Line(_plain(cell), state))
            elif role in _HEADINGS:
                command[role] = _yes_or_no(cell)
            else:
                _add_roll(rolls, role, heading, cell)
        except Unclear as error:
            raise Unclear(f"{name}'s {brief(heading)}: {error}") from None
    command["rolls"] = {roll: _saved(state, name, roll, text) for roll, text in rolls.values()}
    return command


def _add_roll(rolls: dict[str, tuple[str, str]], role: str, heading: str, cell: str) -> None:
    name, text = " ".join(heading.removeprefix(_OWN_ROLL).split()), _plain(cell)
    if role == "ability" and text.isdecimal() and len(text) < 9 and int(text) >= _LEAST_SCORE:
        raise Unclear(
            f"{text} looks like a score. Give its modifier, {(int(text) - 10) // 2:+}, "
            f"or head the column `{heading} score` to leave it out."
        )
    if role == "damage":
        weapon = _key(name).rpartition(" ")[0]
        for attack in (weapon, f"{weapon} attack", f"{weapon} to hit"):
            if attack in rolls:
                rolls[attack] = rolls[attack][0], f"{rolls[attack][1]} damage {text}"
                return
    rolls[_key(name)] = name, text


def _plain(cell: str) -> str:
    """Without a spreadsheet's dressing: `5.0`, `=+5`, and the score in `16 (+3)`."""
    cell = re.sub(r"^[0-9]+ *\(([-+−–][0-9]+)\)$", r"\1", cell.removeprefix("="))
    cell = re.sub(r"^([-+−–]?[0-9]+)[.,]0+$", r"\1", cell)
    return re.sub(r"^([-+−–]?[0-9]+)(?: to hit)? *[/;] *(?=[0-9]*d)", r"\1 ", cell)


def _saved(state: State, who: str, name: str, text: str) -> Json:
    try:
        line = Line(text, state)
        roll = read_saved(line, name)
        if line or not roll.keys() - {"kind"}:
            raise Unclear(f"{brief(text)} is not a modifier, such as +5, or an attack: +7 1d8+4.")
    except Unclear as error:
        raise Unclear(f"{who}'s {brief(name)}: {error}") from None
    return roll


def _whole(line: Line) -> int:
    number = line.number("a whole number")
    if line:
        line.unknown()
    return number


def _yes_or_no(cell: str) -> bool:
    if fold(cell) not in (*_YES, *_NO):
        raise Unclear(f"Write yes or no, not {brief(cell)}.")
    return fold(cell) in _YES
