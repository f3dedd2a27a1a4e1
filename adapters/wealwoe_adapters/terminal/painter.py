"""What every command shows on a terminal: colour, wrapped lines and progress.

Only click is imported, so that a command that draws still starts quickly.
"""

import os
import re
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self, TextIO, TypeVar

import click

from wealwoe.lines.pen import MARGIN, Pen, width

T = TypeVar("T")

_PLAIN_MARKS = str.maketrans({"●": "#", "○": "o", "·": ".", "“": '"', "”": '"', "█": "#"})
_MARGIN = re.compile(r" *[0-9]+  | +")


def wants_colour(stream: TextIO) -> bool:
    """Colour is for a terminal, or for `FORCE_COLOR`. `NO_COLOR` overrules both."""
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR", "0") not in ("", "0"):
        return True
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wrapped(line: str, columns: int) -> str:
    """A line broken at spaces, each further part under the text that follows its margin."""
    if width(line) <= columns:
        return line
    margin = _MARGIN.match(click.unstyle(line))
    indent = " " * min(len(margin[0]) + 2 if margin else 0, columns // 3)
    parts, used = list[str](), 0
    for gap, word in re.findall(r"( *)([^ ]+)", line):
        if used > len(indent) and used + len(gap) + width(word) > columns:
            gap, used = f"\n{indent}", len(indent) + width(word)
        else:
            used += len(gap) + width(word)
        parts += gap, word
    return "".join(parts)


def _columns(stream: TextIO) -> int:
    try:
        return os.get_terminal_size(stream.fileno()).columns or 80
    except (OSError, ValueError):
        return 80


class Painter(Pen):
    """Draws for one stream. `text` makes users' text safe, and `echo` prints what was drawn."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self.stream = stream or sys.stdout
        self.colour = wants_colour(self.stream)
        self._terminal = self.stream.isatty()
        self._unicode = (self.stream.encoding or "utf-8").lower().startswith("utf")

    def text(self, text: str, **style: Any) -> str:
        """Text with its control characters spelt out, in one of `click.style`'s styles."""
        text = super().text(text)
        if not self._unicode:
            text = text.translate(_PLAIN_MARKS)
        return click.style(text, **style) if style and text and self.colour else text

    def echo(self, line: str = "") -> None:
        click.echo(self.fit(line), file=self.stream, color=self.colour)

    def indent(self, lines: Iterable[str]) -> None:
        """Print drawn lines beside the margin that holds records' numbers."""
        for line in lines:
            self.echo(MARGIN + line if line else "")

    def fit(self, lines: str) -> str:
        """On a terminal, long lines break between words. In a pipe they stay whole."""
        if not self._terminal:
            return lines
        columns = _columns(self.stream)
        return "\n".join(wrapped(line, columns) for line in lines.split("\n"))


class Progress:
    """A line on standard error, if that is a terminal and the work turns out to be long.

    with Progress("Replaying", "records") as progress:
        for record in progress.track(records): ...
    """

    def __init__(
        self,
        doing: str,
        unit: str,
        total: int | None = None,
        *,
        shown: bool = True,
        patience: float = 0.5,
    ) -> None:
        self._doing, self._unit, self._total = doing, unit, total
        self._shown = shown and sys.stderr.isatty()
        self._due = time.monotonic() + patience
        self._done = self._width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        if self._width:
            self._draw(" " * self._width + "\r")

    def track(self, items: Iterable[T]) -> Iterator[T]:
        """The items, each counted as it passes."""
        return self._counting(items) if self._shown else iter(items)

    def advance(self) -> None:
        self._done += 1
        if not self._shown or time.monotonic() < self._due:
            return
        self._due = time.monotonic() + 0.1
        line = f"{self._doing}: {self._done:,} {self._unit}"
        if self._total:
            share = min(1, self._done / self._total)
            line = f"{self._doing} [{'#' * int(20 * share):<20}] {self._done:,}"
            line += f" of {self._total:,} {self._unit}"
        self._width = max(self._width, len(line))
        self._draw(line)

    def _counting(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            yield item
            self.advance()

    def _draw(self, line: str) -> None:
        sys.stderr.write(f"\r{line}")
        sys.stderr.flush()


@contextmanager
def busy(doing: str, second: float = 1) -> Iterator[None]:
    """Count the seconds on a terminal, for work that has no steps to count."""
    if not sys.stderr.isatty():
        yield
        return
    done = threading.Event()

    def count() -> None:
        with Progress(doing, "s", patience=0) as progress:
            while not done.wait(second):
                progress.advance()

    counter = threading.Thread(target=count, daemon=True)
    counter.start()
    try:
        yield
    finally:
        done.set()
        counter.join()
