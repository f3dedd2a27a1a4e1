"""A formula among a line's words. The dice grammar says where it ends."""

import re
from contextlib import suppress

from wealwoe.errors import Refused
from wealwoe.lines.line import Line, Unclear
from wealwoe.log.json_form import Json
from wealwoe.notation.grammar import extent, parse
from wealwoe.notation.rolling import roll

_DIE = r"[0-9]*d(?:[0-9%(]|f(?![a-z])|f[kd])"
_FORMULA = re.compile(rf"(?:[0-9.]+[-+*×/])?(?:{_DIE}|(?:floor|ceil|round|abs|min|max)?[({{])")
_SIGNED = re.compile(rf"[-+]{_DIE}")
# An = that follows no comparison or modifier brings the faces, as in 2d6=3 4.
_FACES = re.compile(r"\[[^\]]*\]|[<>!=]=|(?<![dD][fF])(?<=[a-gi-km-z])=|(=|:)", re.IGNORECASE)
_MARK = re.compile(r"[-+]1(?![0-9])|[1-9][0-9]*|[-+0]")
_ONE_D20 = re.compile(r"1?d20(?=$|[-+\s])", re.IGNORECASE)
_KEEPS = {"adv": "kh1", "advantage": "kh1", "dis": "kl1", "disadv": "kl1", "disadvantage": "kl1"}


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


def with_advantage(line: Line, text: str, label: list[str]) -> str | None:
    """`1d20+5 adv` throws two d20s. As a mere label, the word would cost the roller a die."""
    if line.peek() not in _KEEPS or label[-1:] in (["no"], ["without"]):
        return None
    if not (found := _ONE_D20.match(text)):
        if label or text.lower().startswith("2d20"):
            return None
        raise Unclear(
            f"`{line.peek()}` needs a formula that starts with 1d20. If it is the label, quote it."
        )
    return f"2d20{_KEEPS[line.words.pop(0).key]}{text[found.end() :]}"


def comment(line: Line, end: int) -> str:
    """The words of a `# comment` or a `// comment` that stands straight after a formula."""
    found = re.match(r"\s+(?:#+|//)\s*(.*)", line.text[end:], re.DOTALL)
    if found is None or (line and line.peek()[:2] != "//"):
        return ""
    line.words.clear()
    return found[1].strip()


def fate_faces(line: Line, parts: list[str]) -> list[int] | None:
    """Take typed faces, if they come next and this formula has Fate dice: `- 0 +` or `-1 0 1`."""
    if not (line.at_number() or line.peek() in ("=", ":", "faces")):
        return None
    try:
        formula = parse(" ".join(parts), line.state.options.dialect)
    except Refused:
        return None
    if not formula.has_fate:
        return None
    line.take("faces")
    line.take("=", ":")
    typed: list[str] = []
    while line.peek() and not _MARK.sub("", line.peek()):
        typed += _MARK.findall(line.words.pop(0).key)
    if not typed or any(len(mark) > 4 for mark in typed):
        line.missing("the faces that were thrown")
    faces = [int(mark if mark[-1].isdigit() else f"{mark}1") for mark in typed]

    def draw(at: int, sides: int) -> int:
        if at == len(faces):
            raise Refused("bad-command", "")  # the table will say what is missing
        if sides == 3 and faces[at] > 1:
            raise Unclear(f"A Fate die shows -, 0 or +, not {faces[at]}.")
        faces[at] += 2 * (sides == 3)
        return min(sides, max(1, faces[at] or sides))

    with suppress(Refused):
        roll(formula, draw)
    if min(faces) < 0:
        raise Unclear("There is a - where no Fate die is thrown.")
    return faces


def _before_faces(text: str) -> str:
    return text[: next((found.start() for found in _FACES.finditer(text) if found[1]), None)]


def _taken(line: Line, end: int) -> str:
    """The text of the words that begin before `end`."""
    words = [word for word in line.words if word.start < end]
    del line.words[: len(words)]
    return line.text[words[0].start : words[-1].end]
