"""`wealwoe import`: rolls from another tool's file."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import click

from wealwoe_adapters.cli.file_options import file_options
from wealwoe_adapters.cli.sides import Sides
from wealwoe_adapters.text import printable


@click.command("import", short_help="Read and check the rolls in another tool's file.")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the rolls as JSON.")
@click.option(
    "--log", type=click.Path(path_type=Path), metavar="FILE", help="Also write them as a new log."
)
@click.option(
    "--sides",
    type=Sides(1, 1000),
    metavar="N",
    help="The die's size, where a sheet or a tally does not give it.",
)
@file_options
def command(
    file: Path,
    as_json: bool,
    log: Path | None,
    sides: int | None,
    where: tuple[str, ...],
    columns: tuple[str, ...],
    sheets: tuple[str, ...],
) -> None:
    """Read the rolls in FILE, check them, and say what was skipped.

    FILE holds Avrae messages (JSON, CSV or pasted text), a Foundry world (its folder, a zip or
    its messages), a Roll20 chat archive, a spreadsheet (CSV, .xlsx or .ods), a tally of one die,
    or anything that `wealwoe export` writes.

    Text may be UTF-8, UTF-16 or Windows-1252. The exit status is 0 if FILE was read, even if rolls
    fail. Otherwise it is 2, with no rolls printed and no log written. --log refuses a file that
    exists.

    A sheet's cells may be separated by commas, semicolons, tabs or bars, and its header may stand
    below a title. These are the roles of its columns, with some usual headings and cells:

    \b
    face        Natural, Face, Die 1, Roll  12; Nat20; 3, 5; 2d6 (3, 4) + 1
    die         d20; with --sides, any      one face, which is a roll
    count       Count; or 1, 2, 3, ...      1035; 1,035; 1.035
    sides       Sides, Die                  20; d20; 2d6; wooden d6; d%
    total       Total, Sum                  checked if nearly all rows add up
    modifier    Modifier, Bonus
    who         Character, Player, Name
    kept        Kept                        no, false or 0 for a dropped die
    label       Label, Type of Roll, Skill
    date, time  Timestamp, Date, Time       2024-02-01 20:15; 16.03.2024

    Rows with no face, and rows that sum up the others, are skipped. A date with two readings, such
    as 01/02/2024, stays text. A lone face that had advantage or disadvantage, by its label or a
    column, is left out of tests of fairness. Faces that a spreadsheet took for a fraction (1,6) or
    a date (3-5) are read as faces if the total, the other cells or --column says so. Among several
    sheets, a sheet's name gives the roller, or the die if it is such as d20. In a tally, # starts
    a comment.

    --json prints `rolls`, `skipped` (each a `place` and `reason`), `notes` (each a `note`, `count`
    and `first` place) and `counts`. A roll has `who`, `total`, `dice`, `modifier`, `formula`,
    `label`, `when` (milliseconds since 1970), `time` (as written), `source`, `place`, `faults` and
    `unchecked`. What the file does not give is null, or `unknown` for who. A total may have a
    fraction, which a log rounds down.

    A die has `sides`, `kept` and the `face` that came up. It also has a `value` if it counts for
    something else, and `thrown` false if a rule set it. A Fate die is a d3, a coin a d2, and a d%
    of tens a d10.
    """
    from wealwoe_adapters.bridges import games, logs, reading, saving
    from wealwoe_adapters.bridges.choices import Choices
    from wealwoe_adapters.bridges.found import Found, Roll
    from wealwoe_adapters.bridges.listing import Listing
    from wealwoe_adapters.bridges.where import Where

    found: Iterator[Found]
    if logs.is_log(file):
        records = logs.whole_log(file, lambda warning: click.echo(warning, err=True))
        rolls = (played.roll for played in games.rolls(records))
        found = reading.narrowed(rolls, Choices(sides, Where(where), columns, sheets))
    else:
        found = reading.read_file(file, sides=sides, where=where, columns=columns, sheets=sheets)
    with ExitStack() as spools:
        listing = Listing(spools, as_json=as_json)
        with ExitStack() as files:
            writer = saving.ImportLog(files.enter_context(saving.new_file(log))) if log else None
            for item in found:
                listing.add(item)
                if writer and isinstance(item, Roll) and (note := writer.add(item)):
                    listing.add(note)
        for text in listing.output():
            click.echo(text, nl=False)
    if log:
        click.echo(printable(f"The rolls are in {log}, graded as imported."), err=as_json)
