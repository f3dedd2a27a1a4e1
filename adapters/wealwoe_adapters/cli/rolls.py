"""`wealwoe rolls`: find rolls in a log."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from wealwoe import limits
from wealwoe.history.rolls import Wanted, find_rolls, latest, line
from wealwoe.narration.phrases import counted
from wealwoe.views import to_json
from wealwoe.views.history import FoundRoll
from wealwoe_adapters import dates
from wealwoe_adapters.bridges.logs import whole_log
from wealwoe_adapters.cli.forged_logs import explaining_forgery
from wealwoe_adapters.cli.stretches import stretch_options
from wealwoe_adapters.picking import Asked
from wealwoe_adapters.text import printable


@click.command("rolls", short_help="Find rolls by seat, character, label, outcome and date.")
@click.argument("log", type=click.Path(path_type=Path))
@click.option("--seat", "seats", multiple=True, metavar="NAME", help="Rolled by this seat.")
@click.option(
    "--character", "--as", "characters", multiple=True, metavar="NAME", help="As this one."
)
@click.option("--label", default="", metavar="TEXT", help="With this in its label.")
@click.option(
    "--outcome",
    "outcomes",
    multiple=True,
    metavar="WORD",
    help="success, failure, hit, miss, critical, fumble, critical-success, critical-failure, "
    "double, won, lost, draw or a system's own; or hidden, revealed, amended, undone, redone, "
    "cancelled, open, settled, typed or imported.",
)
@stretch_options
@click.option(
    "--last", type=click.IntRange(1, limits.TURNS), metavar="N", help="Only the latest N that fit."
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each.")
def command(
    log: Path,
    seats: tuple[str, ...],
    characters: tuple[str, ...],
    label: str,
    outcomes: tuple[str, ...],
    asked: Asked,
    last: int | None,
    as_json: bool,
) -> None:
    """List the rolls of LOG that fit every option, each as it ended.

    Case is ignored. Give --seat, --character or --outcome again to take either.

    `success` and `failure` include hits, misses and criticals. A roll is `redone` if it settled
    again after an undo. Rolls come in the order called, but one that stays open or secret for about
    2,000 more comes when it ends. A cancelled or undone roll shows its secret only if that was
    revealed soon after; `audit` has the rest.
    """
    stretch = asked.pick(log).stretch if asked.one_evening else asked.dates
    wanted = Wanted(
        seats=seats, characters=characters, label=label, outcomes=outcomes, stretch=stretch
    )
    records, count = whole_log(log, lambda warning: click.echo(warning, err=True)), 0
    with explaining_forgery(log):
        found: Iterable[FoundRoll]
        found = latest(records, wanted, last)[1] if last else find_rolls(records, wanted)
        for roll in found:
            count += 1
            if as_json:
                sys.stdout.write(f"{json.dumps(to_json(roll))}\n")
            else:
                sys.stdout.write(f"{dates.when(roll.time, asked.zone)}  {printable(line(roll))}\n")
    if not as_json:
        sys.stdout.flush()
        period = f" {asked.period}" if asked.period else ""
        click.echo(f"{counted(count, 'roll') if count else 'No roll fits'}{period}.", err=True)
