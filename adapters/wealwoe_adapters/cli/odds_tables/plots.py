"""Sheets as a picture, by matplotlib."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from fractions import Fraction
from itertools import cycle
from typing import TYPE_CHECKING

from wealwoe_adapters.cli.odds_tables.screen import percent
from wealwoe_adapters.cli.odds_tables.sheets import Cell, Chart, Sheet
from wealwoe_adapters.extras import require
from wealwoe_adapters.text import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIGNATURE = "Plotted by wealwoe odds"

# Lines differ by their marks too, for print and for readers who cannot tell the colours apart.
_MARKS = "os^Dv<>PX*h"
_MOST_MARKED_POINTS = 40
_MOST_LABELLED_BARS = 21
_MOST_TICKS = 25
# `$` in a formula's note is not mathematics, and the same figures must give the same file.
_STYLE = {"text.parse_math": False, "svg.hashsalt": "wealwoe", "axes.axisbelow": True}


def picture(sheets: Sequence[Sheet], form: str) -> bytes:
    """A PNG or an SVG with one panel for each chart."""
    matplotlib = require("matplotlib", extra="plot")
    from matplotlib.figure import Figure

    charts = [(sheet, chart) for sheet in sheets for chart in sheet.charts]
    out = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=(9, 5 if len(charts) == 1 else 3.8 * len(charts)))
        figure.set_layout_engine("constrained")
        if sheets[0].title_only:
            figure.suptitle(_title(sheets[0].title), fontweight="bold")
        for place, (sheet, chart) in enumerate(charts, 1):
            _draw(figure.add_subplot(len(charts), 1, place), sheet, chart)
        about = {"Creator": SIGNATURE, "Date": None} if form == "svg" else {"Software": SIGNATURE}
        figure.savefig(out, format=form, dpi=120, metadata=about)
    return out.getvalue()


def _draw(axes: "Axes", sheet: Sheet, chart: Chart) -> None:
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    labels = sheet.column(sheet.columns[0].name)
    places = [label for label in labels if isinstance(label, int)]
    if len(places) < len(labels):
        places = list(range(len(labels)))
        axes.set_xticks(places, [str(label) for label in labels])
    elif max(places) - min(places) < _MOST_TICKS:
        axes.set_xticks(range(min(places), max(places) + 1))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    (_lines if chart.style == "lines" else _bars)(axes, places, sheet, chart)
    name = sheet.columns[0].name
    title = ", ".join(filter(None, (sheet.title, chart.subtitle)))
    axes.set(title=_title(title), xlabel="DC" if name == "dc" else name, ylabel="chance")
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    if len(chart.series) > 1 or chart.style == "lines":
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def _lines(axes: "Axes", places: list[int], sheet: Sheet, chart: Chart) -> None:
    for place, (name, mark) in enumerate(zip(chart.series, cycle(_MARKS), strict=False)):
        axes.plot(
            places,
            _heights(sheet.column(name)),
            label=textwrap.shorten(printable(name), 30),
            marker=mark if len(places) <= _MOST_MARKED_POINTS else "",
            markersize=4,
            linestyle="-" if place < 10 else "--",  # the colours come round again
            clip_on=False,
        )


def _bars(axes: "Axes", places: list[int], sheet: Sheet, chart: Chart) -> None:
    count = len(chart.series)
    width = (0.8 if len(places) <= _MOST_MARKED_POINTS else 1) / count
    for place, name in enumerate(chart.series):
        aside, heights = (place - (count - 1) / 2) * width, _heights(sheet.column(name))
        bars = axes.bar([at + aside for at in places], heights, width, label=name)
        if len(places) * count <= _MOST_LABELLED_BARS:
            axes.bar_label(bars, list(map(percent, heights)), fontsize=8, padding=2)
    axes.margins(y=0.1)


def _heights(cells: list[Cell]) -> list[float]:
    return [float(cell) if isinstance(cell, Fraction) else 0.0 for cell in cells]


def _title(text: str) -> str:
    return textwrap.fill(printable(text), 80, max_lines=3)
