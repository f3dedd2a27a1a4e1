"""Sheets as tables and bars on a terminal."""

import shutil
import textwrap
from collections.abc import Sequence
from fractions import Fraction
from math import floor

from wealwoe_adapters.cli.odds_tables.sheets import Cell, Column, Sheet
from wealwoe_adapters.terminal.painter import Painter

_GAP = "  "
_LONGEST_BAR = 40
_LONGEST_FRACTION = 27


def draw(sheets: Sequence[Sheet], painter: Painter) -> None:
    width = max(40, min(120, shutil.get_terminal_size((100, 24)).columns))
    for place, sheet in enumerate(sheets):
        if place:
            painter.echo()
        for line in textwrap.wrap(sheet.title, width):
            painter.echo(painter.text(line, bold=True))
        if not sheet.title_only:
            _draw_table(sheet, painter, width)
        for note in sheet.notes:
            for line in textwrap.wrap(note, width, break_on_hyphens=False):
                painter.echo(painter.text(line))


def percent(chance: Fraction | float) -> str:
    """Never 0% for what can happen, nor 100% for what can fail."""
    if chance in (0, 1):
        return f"{float(chance):.0%}"
    shown = f"{decimal(100 * Fraction(chance), 1)}%"
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(shown, shown)


def decimal(value: Fraction, places: int = 2) -> str:
    """Halves round up, as people do it. A float would round 56.25 down."""
    scale = 10**places
    return f"{floor(value * scale + Fraction(1, 2)) / scale:.{places}f}"


def _shown(column: Column, cell: Cell) -> str:
    if not isinstance(cell, Fraction):
        return "" if cell is None else str(cell)
    return percent(cell) if column.kind == "chance" else decimal(cell)


def _draw_table(sheet: Sheet, painter: Painter, width: int) -> None:
    texts = [[col.name, *(_shown(col, c) for c in sheet.column(col.name))] for col in sheet.columns]
    lefts = [
        column.kind == "label" and not isinstance(cell, int)
        for column, cell in zip(sheet.columns, sheet.rows[0], strict=True)
    ]
    figures = sheet.column(sheet.bars) if sheet.bars else []
    fractions = ["exactly", *("" if cell is None else str(cell) for cell in figures)]
    if figures and not sheet.sampled and max(map(len, fractions)) <= _LONGEST_FRACTION:
        after = sheet.place(sheet.bars or "") + 1
        texts.insert(after, fractions)
        lefts.insert(after, True)
    first, *rest = (_aligned(text, left) for text, left in zip(texts, lefts, strict=True))
    blocks = _blocks(first, rest, width)
    bars = _bars(figures, width - len(blocks[-1][0]) - len(_GAP) - 1)
    for block in blocks:
        if block is not blocks[0]:
            painter.echo()
        painter.echo(painter.text(block[0].rstrip(), dim=True))
        for place, line in enumerate(block[1:]):
            if block is blocks[-1] and bars and bars[place]:
                painter.echo(painter.text(line + _GAP) + painter.text(bars[place], fg="cyan"))
            else:
                painter.echo(painter.text(line.rstrip()))


def _aligned(texts: list[str], left: bool) -> list[str]:
    width = max(map(len, texts))
    return [text.ljust(width) if left else text.rjust(width) for text in texts]


def _blocks(first: list[str], rest: list[list[str]], width: int) -> list[list[str]]:
    """The table's lines. Columns that do not fit go on below, beside the rows' names again."""
    blocks = [first]
    for column in rest:
        if blocks[-1] is not first and len(blocks[-1][0] + _GAP + column[0]) > width:
            blocks.append(first)
        blocks[-1] = [line + _GAP + text for line, text in zip(blocks[-1], column, strict=True)]
    return blocks


def _bars(figures: list[Cell], room: int) -> list[str]:
    sizes = [cell if isinstance(cell, Fraction) else Fraction(0) for cell in figures]
    if room < 5 or not any(sizes):
        return []
    scale = min(room, _LONGEST_BAR) / max(sizes)
    return ["█" * round(size * scale) for size in sizes]
