"""`wealwoe evenings`: the evenings of a log."""

import json
from pathlib import Path

import click

from wealwoe.history.evenings import records_of
from wealwoe.views import to_json
from wealwoe_adapters import dates
from wealwoe_adapters.cli.stretches import stretch_options
from wealwoe_adapters.picking import Asked
from wealwoe_adapters.text import printable


@click.command("evenings")
@click.argument("log", type=click.Path(path_type=Path))
@stretch_options
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each.")
def command(log: Path, asked: Asked, as_json: bool) -> None:
    """List the evenings of a game. The GM starts each with `session`."""
    for evening in asked.pick(log).evenings:
        played = dates.between(evening.began, evening.ended, asked.zone)
        line = printable(f"{evening.title} · {played} · {records_of(evening)}")
        click.echo(json.dumps(to_json(evening)) if as_json else line)
