"""`wealwoe odds`: exact chances, for one roll or as ready-made tables."""

import json
import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar, get_args

import click
from attrs import evolve

from wealwoe import State, limits
from wealwoe.field_types import Dialect, Kind, Side, Terrain, Tie
from wealwoe.systems.registry import INSTALLED
from wealwoe_adapters.cli.odds_tables import arguments
from wealwoe_adapters.cli.odds_tables.asking import formula_of, options_of, question_of
from wealwoe_adapters.cli.odds_tables.output import show
from wealwoe_adapters.cli.rules import Rules

F = TypeVar("F", bound=Callable[..., None])

_NUMBER = click.IntRange(-limits.MODIFIER, limits.MODIFIER)
_LEVELS = click.IntRange(0, limits.ADVANTAGE)
_MOST_COLUMNS = 20

_options = click.option(
    "--option",
    "-o",
    "options",
    multiple=True,
    callback=arguments.read_options,
    metavar="OPTION",
    help="A table option, such as fumbles, no-degrees or chain=4,6,8. Give one for each.",
)
_dialect = click.option(
    "--dialect",
    type=click.Choice(get_args(Dialect), case_sensitive=False),
    help="Whose meaning a formula has, where dice rollers disagree.",
)
_json = click.option("--json", "as_json", is_flag=True, help="Print exact fractions as JSON.")


def _outputs(command: F) -> F:
    plot = click.option(
        "--plot", type=click.Path(path_type=Path), metavar="FILE", help="Also draw a .png or .svg."
    )
    csv = click.option("--csv", "as_csv", is_flag=True, help="Print CSV, one figure to a line.")
    return _json(csv(plot(command)))


def _number(*names: str, **more: Any) -> Callable[[F], F]:
    return click.option(*names, type=_NUMBER, metavar="N", **more)


def _levels(name: str, help: str) -> Callable[[F], F]:
    """A count that is 1 when the flag stands alone."""
    return click.option(name, type=_LEVELS, is_flag=False, flag_value=1, metavar="[N]", help=help)


def _pool_dice(name: str, help: str) -> Callable[[F], F]:
    return click.option(
        name, multiple=True, callback=arguments.read_list, metavar="POOLS", help=help
    )


def _values(*names: str, help: str) -> Callable[[F], F]:
    return click.option(
        *names, multiple=True, callback=arguments.read_values, metavar="NAME=VALUE", help=help
    )


class _Views(click.Group):
    """`roll` need not be named: `wealwoe odds --dc 13` and `wealwoe odds 3d6` mean it.

    A view may come after its flags, as in `wealwoe odds --json compare`.
    """

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        views = [at for at, word in enumerate(args) if word in self.commands]
        if args and args[0] not in ctx.help_option_names:
            if views and args[0].startswith("-"):
                args = [args[views[0]], *args[: views[0]], *args[views[0] + 1 :]]
            elif (
                re.search(r"^-|[0-9%]|^[dD][fF]$", args[0]) or args[0].lower() in INSTALLED.rules()
            ):
                args = ["roll", *args]
        return super().parse_args(ctx, args)


@click.group("odds", cls=_Views, short_help="Exact chances, as tables, bars and plots.")
def command() -> None:
    """Exact chances, as tables, bars and plots.

    \b
    wealwoe odds --dc 13 --modifier 3 --adds woe,weal
    wealwoe odds d20 --modifier 2 --vs 3
    wealwoe odds 4d6kh3
    wealwoe odds compare --plot systems.png

    --json gives each table's rows under its name, or for one roll the reply to the `odds` question.
    --csv has the columns table, row, column, value, numerator and denominator: a fraction takes two
    cells, because a spreadsheet reads 3/10 as a date. --plot needs the extra `plot`, and replaces
    an earlier plot but no other file.
    """


@command.command()
@click.argument("formula", nargs=-1, metavar="[SYSTEM|FORMULA]")
@click.option(
    "--system",
    "--rules",
    type=Rules(),
    help="[default: weal-woe]",
)
@_number("--dc", help="The number to meet or beat.")
@_number("--modifier", "-m", help="What is added to the dice.")
@click.option("--bonus", metavar="DICE", help="Extra dice for the total, such as 1d4 or -1d4.")
@click.option("--kind", type=click.Choice(get_args(Kind)), help="[default: check]")
@_pool_dice("--adds", "Pool dice in the order thrown, such as woe,weal.")
@click.option("--side", type=click.Choice(get_args(Side)), help="Who rolls.  [default: party]")
@click.option("--shift", type=click.IntRange(-1, 1), help="The shift for the party.")
@_levels("--advantage", "Levels of advantage.")
@_levels("--disadvantage", "Levels of disadvantage.")
@_levels("--luck", "Luck points, under 2d10.")
@click.option("--halfling", is_flag=True, help="May reroll a low double, under 2d10.")
@click.option("--evasion", is_flag=True, help="A degree more on a save, with critical_saves.")
@click.option("--td", metavar="DIE", help="The target die, under dice-chain.")
@_values("--value", "values", help="One of an installed system's own fields, such as stat=2.")
@click.option("--vs", metavar="N|FORMULA", help="A contest, against this modifier or formula.")
@click.option("--vs-bonus", metavar="DICE", help="The other roll's extra dice.")
@_pool_dice("--vs-adds", "Pool dice added to the other roll.")
@_levels("--vs-advantage", "The other roll's advantage.")
@_levels("--vs-disadvantage", "The other roll's disadvantage.")
@_values("--vs-value", "vs_values", help="One of the other roll's own fields.")
@click.option("--tie", type=click.Choice(get_args(Tie)), help="Who takes a contest's tie.")
@_dialect
@_options
@_outputs
def roll(
    formula: tuple[str, ...], as_json: bool, as_csv: bool, plot: Path | None, **flags: Any
) -> None:
    """One roll, contest or FORMULA. This is the default.

    2d10 and d20 alone name their systems, as at the prompt. For plain dice, write 2d10+0.

    With a FORMULA, --dc is a total to reach. A bonus is seen before any choice is made. To count
    inspiration's die, add one more from the roller's own pool. In a contest neither roller sees the
    other's dice; of two halflings, the first plays against the second's best solo play, and the
    second answers that.
    """
    from wealwoe.odds import Odds
    from wealwoe.odds.answers import odds_for, odds_json
    from wealwoe_adapters.cli.odds_tables import one_roll

    dice = formula_of(" ".join(formula), flags)
    # Plain dice have no DC at a table, but here one is just a total to reach.
    target = flags.pop("dc") if dice and flags["vs"] is None else None
    question = question_of(dice, flags)
    odds = odds_for(State(systems=INSTALLED), question)
    if target is not None and isinstance(odds, Odds):
        odds = evolve(odds, success=one_roll.at_least(odds.totals, [target])[0])
        question = evolve(question, dc=target)
    sheets = one_roll.sheets(question, odds)
    show(sheets, {"odds": odds_json(odds)}, as_json=as_json, as_csv=as_csv, plot=plot)


@command.command()
@click.argument("formulas", nargs=-1, metavar="[FORMULA]...")
@_number("--modifier", "-m", default=0, help="Added to every roll.")
@_dialect
@_outputs
def compare(
    formulas: tuple[str, ...], modifier: int, dialect: Dialect | None, **output: Any
) -> None:
    """d20, 2d10 and 3d6 side by side, or up to 20 formulas."""
    from wealwoe_adapters.cli.odds_tables import views

    show(views.compare(_few(formulas, "formulas"), modifier, dialect), **output)


@command.command("target-dice")
@_number("--dc", "dcs", multiple=True, help="A row. Give one for each.  [default: 5 to 25]")
@_number("--modifier", "-m", "modifiers", multiple=True, help="A column.  [default: -3 to 3]")
@_options
@_outputs
def target_dice(
    dcs: tuple[int, ...], modifiers: tuple[int, ...], options: dict[str, Any], **output: Any
) -> None:
    """Target dice against DCs, beside the d20."""
    from wealwoe_adapters.cli.odds_tables import views

    rows, columns = sorted(set(dcs)) or range(5, 26), _few(modifiers, "modifiers") or range(-3, 4)
    show(views.target_dice(rows, columns, options_of(options)), **output)


@command.command()
@_number("--dc", default=7, help="The passing score.  [default: 7]")
@_number("--modifier", "-m", default=0, help="What is added to the dice.")
@_options
@_outputs
def crits(dc: int, modifier: int, options: dict[str, Any], **output: Any) -> None:
    """Actlite's crits, by advantage."""
    from wealwoe_adapters.cli.odds_tables import views

    show(views.crits(dc, modifier, options_of(options)), **output)


@command.command()
@_number("--modifier", "-m", "modifiers", multiple=True, help="A flat check.  [default: 0 to 5]")
@_options
@_outputs
def encounters(modifiers: tuple[int, ...], options: dict[str, Any], **output: Any) -> None:
    """Turns until an encounter, for each kind of check."""
    from wealwoe_adapters.cli.odds_tables import views

    show(views.waits(_few(modifiers, "modifiers") or range(6), options_of(options)), **output)


@command.command()
@click.argument("hexes", nargs=-1, callback=arguments.read_route, metavar="HEX...")
@_options
@_outputs
def route(hexes: list[tuple[Terrain, bool]], options: dict[str, Any], **output: Any) -> None:
    """The chance of an encounter along a route.

    A HEX is plains, forest or mountains, then +road if it has one, then :N for several. A route
    has 200 hexes at most.

    \b
    wealwoe odds route plains+road:2 forest mountains
    """
    from wealwoe_adapters.cli.odds_tables import views

    show(views.route(hexes, options_of(options)), **output)


@command.command()
@click.option(
    "--share",
    callback=arguments.read_share,
    default="2/3",
    metavar="SHARE",
    help="The players' share of the rolls.  [default: 2/3]",
)
@_outputs
def pools(share: Fraction, **output: Any) -> None:
    """The long-run spread of the Weal and Woe pools."""
    from wealwoe_adapters.cli.odds_tables import views

    show(views.pools(share), **output)


@command.command()
@click.argument("dice", nargs=-1, metavar="[DIE]...")
@_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def throw(dice: tuple[str, ...], options: dict[str, Any], as_json: bool) -> None:
    """How to throw an odd die, such as d14, with ordinary dice.

    Any die up to a d1000 has a recipe that makes each face equally likely. Read a d10's 0 as 10.
    With no DIE, every odd die of the target-dice chain.
    """
    from wealwoe_adapters.cli.odds_tables import views

    ways = views.throws(list(map(arguments.read_die, dice)), options_of(options))
    if as_json:
        click.echo(json.dumps(ways))
    else:
        formatter = click.HelpFormatter()
        formatter.write_dl(list(ways.items()))
        click.echo(formatter.getvalue(), nl=False)


def _few(given: tuple[Any, ...], what: str) -> list[Any]:
    distinct = list(dict.fromkeys(given))
    if len(distinct) > _MOST_COLUMNS:
        raise click.UsageError(f"A table can have {_MOST_COLUMNS} {what} at most.")
    return distinct
