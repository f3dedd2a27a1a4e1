"""`wealwoe simulate`: whole evenings, played through the real engine."""

import json
from pathlib import Path
from typing import Any

import click

from wealwoe_adapters.cli.odds_tables.arguments import read_share
from wealwoe_adapters.cli.rules import Rules

_HABIT = click.Choice(["never", "always", "when-it-matters"])


@click.command(
    "simulate",
    short_help="Play evenings of rolls, and report on the pools.",
    context_settings={"show_default": True},
)
@click.option(
    "--rolls",
    type=click.IntRange(1, 100_000_000),
    default=2000,
    metavar="N",
    help="How many checks, attacks and saves to play.",
)
@click.option(
    "--seed", metavar="S", help="The same seed plays the same game.  [default: a new one]"
)
@click.option(
    "--log", type=click.Path(path_type=Path), metavar="FILE", help="Keep the game in this new log."
)
@click.option("--party", type=_HABIT, default="when-it-matters", help="When the players spend.")
@click.option("--gm", type=_HABIT, default="when-it-matters", help="When the GM spends.")
@click.option("--players", type=click.IntRange(1, 8), default=4, help="The size of the party.")
@click.option(
    "--share",
    callback=read_share,
    default="2/3",
    metavar="SHARE",
    help="The players' share of the rolls.",
)
@click.option(
    "--evening",
    type=click.IntRange(0),
    default=60,
    metavar="N",
    help="Rolls between long rests. With 0, nobody rests.",
)
@click.option("--rules", type=Rules(), default="weal-woe")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(seed: str | None, log: Path | None, as_json: bool, **asked: Any) -> None:
    """Play evenings of exploring and fighting through the real engine.

    Reports the pools' spread, how often each side reaches ten dice, and success rates.

    A side's habit says when it spends pool dice, inspiration, luck and the double 10.
    `when-it-matters` spends to move the chance of success by 3/10 or more, if that makes the other
    side's tenth die no likelier. All but `never` spend ten dice on a shift at the next combat turn,
    and all discard and keep as well as they can.

    These rates are our own choice. Scenes have 6 to 14 rolls. Two in five are fights, where one
    roll in five is a save. DCs are 10 to 17 and modifiers 0 to 5 (in Actlite, 6 to 10 and 0 to 2).
    Each circumstance, or advantage and disadvantage, applies to one roll in five. A quarter of the
    players' checks have a helper, and one player has a feature. Under 2d10, one is a halfling with
    a luck point on one roll in ten.

    The pools' standard error comes from how evenings differ, or blocks of 1,000 rolls if nobody
    rests, and needs five of them. In JSON, each estimate has a `value` and an `error`.
    """
    import secrets

    from wealwoe.odds.simulation import Plan
    from wealwoe_adapters.cli.odds_tables import evenings
    from wealwoe_adapters.cli.odds_tables.screen import draw
    from wealwoe_adapters.terminal.painter import Painter, Progress

    plan = Plan(**{**asked, "share": float(asked["share"])})
    seed = str(secrets.randbelow(10**6)) if seed is None else seed
    with Progress("Playing", "rolls", plan.rolls) as progress:
        report = evenings.play(plan, seed, log, lambda _: progress.advance())
    if as_json:
        click.echo(json.dumps(evenings.as_json(plan, seed, report)))
        return
    painter = Painter()
    draw(evenings.sheets(plan, seed, report), painter)
    if log:
        painter.echo("\n" + painter.text(f"The game is in {log}."))
