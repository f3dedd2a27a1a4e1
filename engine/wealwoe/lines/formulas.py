"""A formula among a line's words. The dice grammar says where it ends."""

import re

from wealwoe.errors import Refused
from wealwoe.lines.line import Line, Unclear
from wealwoe.log.json_form import Json
from wealwoe.notation.grammar import extent

_DIE = r"[0-9]*d(?:[0-9%(]|f(?![a-z])|f[kd])"
_FORMULA = re.compile(rf"(?:[0-9.]+[-+*×/])?(?:{_DIE}|(?:floor|ceil|round|abs|min|max)?[({{])")
_SIGNED = re.compile(rf"[-+]{_DIE}")
# An = that follows no comparison or modifier brings the faces, as in 2d6=3 4.
_FACES = re.compile(r"\[[^\]]*\]|[<>!=]=|(?<![dD][fF])(?<=[a-gi-km-z])=|(=|:)", re.IGNORECASE)


def starts_formula(line: Line) -> bool:
    return bool(_FORMULA.match(line.peek()))


def starts_signed_dice(line: Line) -> bool:
    apart = line.peek() in ("+", "-")
    return bool(_SIGNED.match(line.peek() + line.peek(1) * apart))


def formula(line: Line) -> str:
    """Take the words that make one formula. If none does, the table will say what is wrong."""
    unquoted = next((at for at, word in enumerate(line.words) if at and not word.key), None)
    words = line.words[:unquoted]
    if not words[0].key:
        return line.words.pop(0).text
    text = _before_faces(line.text[words[0].start : words[-1].end])
    try:
        length = extent(text, line.state.options.dialect)
    except Refused:
        length = len(text)
    return _taken(line, words[0].start + max(1, length))


def bonus(line: Line, fields: Json) -> None:
    """`+1d4`, `- 1d4` or `bonus 1d4`. Several add up."""
    line.take("=", ":")
    sign = line.words.pop(0).key if line.peek() in ("+", "-") else ""
    if not (starts_formula(line) or starts_signed_dice(line)):
        raise Unclear("A bonus is dice, as in +1d4.")
    start = line.words[0].start
    dice = sign + _taken(line, start + len(_before_faces(line.text[start:].split(None, 1)[0])))
    joint = " " if dice[0] in "+-−–" else " +"
    fields["bonus"] = fields["bonus"] + joint + dice if "bonus" in fields else dice.lstrip("+")


def _before_faces(text: str) -> str:
    return text[: next((found.start() for found in _FACES.finditer(text) if found[1]), None)]


def _taken(line: Line, end: int) -> str:
    """The text of the words that begin before `end`."""
    words = [word for word in line.words if word.start < end]
    del line.words[: len(words)]
    return line.text[words[0].start : words[-1].end]
