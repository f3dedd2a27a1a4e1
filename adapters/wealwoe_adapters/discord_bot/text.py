"""Lines as Discord's messages: within its length, and with users' text kept as text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from wealwoe.lines.pen import Pen
from wealwoe.printable import printable
from wealwoe_adapters.bridges.markup import escape_markdown
from wealwoe_adapters.bridges.post import MOST

_MARKS = {"strikethrough": "~~", "bold": "**"}
_PIECE = 600  # characters that fit a message, however many of them are escaped
_LINE = 400  # so that a roll's first and last lines fit together
_FENCE = "```"


def length(text: str) -> int:
    """In UTF-16 units, which is never less than Discord counts."""
    return len(text.encode("utf-16-le")) // 2


def shortened(text: str, most: int) -> str:
    """The middle goes, since a sentence ends with its result."""
    if length(text) <= most:
        return text
    half = (most - 1) // 2
    while length(short := f"{text[:half]}…{text[-half:]}") > most:
        half -= 1
    return short


class MarkdownPen(Pen):
    """A text that is too long for a line is cut short, or if it must stay `whole`, broken."""

    colour = True

    def __init__(self, *, whole: bool) -> None:
        self._whole = whole

    def text(self, text: str, **style: Any) -> str:
        text = printable(text)
        pieces = _pieces(text) if self._whole else [shortened(text, _LINE)]
        mark = next((mark for name, mark in _MARKS.items() if style.get(name)), "")
        drawn = (mark + escape_markdown(piece) + mark for piece in pieces if piece.strip())
        return " " * text.startswith(" ") + "\n".join(drawn)


def fitted(lines: Sequence[str], gap: str) -> str:
    """One message of the first line and as many of the last as fit, with `gap` for the rest."""
    if length(whole := "\n".join(lines)) <= MOST:
        return whole
    kept: list[str] = []
    for line in reversed(lines[1:]):
        if length("\n".join([lines[0], gap, line, *kept])) > MOST:
            break
        kept.insert(0, line)
    return "\n".join([lines[0], gap, *kept])


def paged(lines: Iterable[str], most: int = MOST) -> list[str]:
    pages: list[str] = []
    for line in (part for each in lines for part in each.split("\n")):
        if pages and length(pages[-1]) + 1 + length(line) <= most:
            pages[-1] += f"\n{line}"
        else:
            pages.append(line)
    return pages


def fenced(lines: Iterable[str]) -> list[str]:
    """Pages of code, which keeps columns in line. Nothing in them can close the fence."""
    safe = (
        piece.replace("``", "`\u200b`\u200b").replace("@", "@\u200b")
        for line in lines
        for piece in _pieces(printable(line))
    )
    return [f"{_FENCE}\n{page}\n{_FENCE}" for page in paged(safe, MOST - 2 * len(_FENCE) - 2)]


def _pieces(text: str) -> Iterator[str]:
    while len(text) > _PIECE:
        cut = text.rfind(" ", _PIECE // 2, _PIECE) + 1 or _PIECE
        yield text[:cut]
        text = text[cut:]
    yield text
