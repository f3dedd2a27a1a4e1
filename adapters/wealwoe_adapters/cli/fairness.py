"""`wealwoe fairness`: do anyone's dice stand out?"""

import json
import shutil
import textwrap
from pathlib import Path

import click

from wealwoe_adapters.cli.file_options import file_options
from wealwoe_adapters.cli.sides import Sides
from wealwoe_adapters.cli.stretches import stretch_options
from wealwoe_adapters.picking import Asked
from wealwoe_adapters.text import printable


@click.command("fairness", short_help="Test the dice of a log or an imported file for bias.")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--sides",
    type=Sides(2, 1000),
    metavar="N",
    help="Test dice of this size only. A sheet or a tally that gives no size needs it.",
)
@file_options
@stretch_options
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option(
    "--html", type=click.Path(path_type=Path), metavar="FILE", help="Also write it as a web page."
)
def command(
    file: Path,
    sides: int | None,
    where: tuple[str, ...],
    columns: tuple[str, ...],
    sheets: tuple[str, ...],
    asked: Asked,
    as_json: bool,
    html: Path | None,
) -> None:
    """Test every face in FILE for bias, by person and die size.

    FILE is a log in either form, or anything that `wealwoe import` reads.

    A log also has the column 'grade' for --where. A file with no die sizes is refused if more than
    a tenth of its faces are above --sides. --html replaces only an earlier report. The same file
    always gets the same report, and the exit status is 0 even if a die is flagged.

    --json prints `summary`, `rate`, `notes` and `groups`, flagged ones first. A group has `who`,
    `sides`, `origin`, `count`, `counts` (of each face, from 1), `mean`, `chi_square`, the corrected
    `p_sum` and `p_uneven`, the smaller as `p`, and the verdict as `suspect`, `flags` and `words`.
    `doubled_caught` is the chance of a flag if the top face came up twice too often.
    `detectable_factor` is how many times too often it must come up to be flagged 80% of the time,
    or null.
    """
    from wealwoe_adapters.bridges.logs import is_log
    from wealwoe_adapters.bridges.saving import new_file
    from wealwoe_adapters.fairness import examine_file, page, sentences

    stretch, title = asked.dates, asked.period
    if asked and (is_log(file) or not file.exists()):
        stretch, _, _, title = asked.pick(file)
    elif asked.one_evening:
        raise click.UsageError("Only a log has evenings. Pick other files' rolls by their dates.")
    report = examine_file(
        file, sides=sides, where=where, columns=columns, sheets=sheets, stretch=stretch
    )
    if html:
        with new_file(html, replace=page.may_replace(html)) as out:
            out.write(
                page.as_html(report, f"{file.name} ({title})" if title else file.name).encode()
            )
    if as_json:
        click.echo(json.dumps(sentences.as_json(report)))
    else:
        if title:
            click.echo(printable(f"{title[:1].upper()}{title[1:]}.") + "\n")
        width = min(100, max(60, shutil.get_terminal_size().columns))
        for line in sentences.as_text(report):
            is_bar = line.startswith(" ")
            click.echo(line if is_bar else textwrap.fill(line, width, break_on_hyphens=False))
    if html:
        click.echo("\n" + printable(f"The report is in {html}."), err=as_json)
