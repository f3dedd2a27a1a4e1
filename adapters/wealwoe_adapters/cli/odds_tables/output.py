"""Where the figures of `wealwoe odds` go: the screen, JSON, CSV, and a plot."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from wealwoe.errors import WealwoeError
from wealwoe.log.json_form import Json
from wealwoe_adapters.cli.odds_tables import sheets as forms
from wealwoe_adapters.cli.odds_tables.screen import draw
from wealwoe_adapters.cli.odds_tables.sheets import Sheet
from wealwoe_adapters.terminal.painter import Painter
from wealwoe_adapters.text import first_bytes, printable


def show(
    sheets: Sequence[Sheet],
    reply: Json | None = None,
    *,
    as_json: bool,
    as_csv: bool,
    plot: Path | None = None,
) -> None:
    """`reply` stands in for the sheets' own JSON."""
    if as_json and as_csv:
        raise click.UsageError("Give either --json or --csv, not both.")
    if plot:
        _save(sheets, plot)
    if as_json:
        click.echo(json.dumps(reply or forms.as_json(sheets)))
    elif as_csv:
        click.echo(forms.as_csv(sheets), nl=False)
    else:
        draw(sheets, Painter())
    if plot:
        click.echo("\n" + printable(f"The plot is in {plot}."), err=as_json or as_csv)


def _save(sheets: Sequence[Sheet], path: Path) -> None:
    from wealwoe_adapters.bridges.saving import new_file
    from wealwoe_adapters.cli.odds_tables.plots import SIGNATURE, picture

    form = path.suffix.lower().removeprefix(".")
    if form not in ("png", "svg"):
        raise WealwoeError(f"A plot is a .png or an .svg file, and {path} is neither.")
    # An earlier plot is drawn over. Any other file, such as a campaign's map, is left alone.
    ours = SIGNATURE.encode() in (first_bytes(path, 2048) or b"")
    with new_file(path, replace=ours) as out:
        out.write(picture(sheets, form))
