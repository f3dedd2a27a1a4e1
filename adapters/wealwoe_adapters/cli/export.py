"""`wealwoe export`: a log in another form."""

import codecs
import json
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import click

from wealwoe.history.stretch import WHOLE
from wealwoe.log.frames import HEADER, frame
from wealwoe.log.records import Record
from wealwoe_adapters.cli.forged_logs import explaining_forgery
from wealwoe_adapters.cli.stretches import stretch_options
from wealwoe_adapters.picking import Asked, Picked
from wealwoe_adapters.text import printable

_FORMS = ("jsonl", "markdown", "csv", "foundry", "foundry-11", "wwlog")
_BY_SUFFIX = {".md": "markdown", ".csv": "csv", ".wwlog": "wwlog"}


@click.command("export", short_help="Write a log as JSON Lines, Markdown, CSV or for Foundry.")
@click.argument("log", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(_FORMS, case_sensitive=False),
    help="jsonl and wwlog hold the whole log; markdown is a recap; csv and foundry hold the rolls."
    " foundry is for version 12 and later, and foundry-11 for 10 and 11."
    "  [default: jsonl, unless --output ends in .md, .csv or .wwlog]",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write to this new file, not to standard output.",
)
@stretch_options
def command(log: Path, form: str | None, output: Path | None, asked: Asked) -> None:
    """Write LOG, which may be in either form, in another form.

    An evening or a range of dates is an excerpt, which cannot be replayed or audited.

    The CSV has the columns Number, Timestamp, Character, Seat, Label, System, Dice, Modifier,
    Total, DC and Outcome. With --output it starts with a byte order mark, for Excel. The Markdown
    is not split into posts. wwlog needs --output, whose file appears whole or not at all.

    A target die is listed as not kept, and a bought double 10 or a portent is marked [not thrown].
    For Foundry, discarded dice are inactive with no modifier, since a person chose them, and
    imported rolls with no total or die size are left out and counted.
    """
    form = form or _BY_SUFFIX.get(output.suffix.lower() if output else "", "jsonl")
    if form == "wwlog" and output is None:
        raise click.UsageError("A .wwlog is not text. Name a file for it with --output FILE.")
    if form == "wwlog" and asked:
        raise click.UsageError("A .wwlog is always a whole log. Give an excerpt another --format.")
    picked = asked.pick(log) if asked else None
    with explaining_forgery(log):
        _write(log, form, output, picked)
    if picked:
        note = f"This is an excerpt ({picked.title}). Only the whole log can be audited."
        click.echo(printable(note), err=True)


def _write(log: Path, form: str, output: Path | None, picked: Picked | None) -> None:
    from wealwoe_adapters.bridges.logs import whole_log
    from wealwoe_adapters.bridges.saving import new_file

    records = whole_log(log, lambda warning: click.echo(warning, err=True))
    # Nothing is written for a file that is no log at all.
    first = next(records, None)
    parts = _encoded(chain([first], records) if first else (), form, picked)
    if output is None:
        # As bytes, so that the text is UTF-8 whatever the console's encoding.
        sys.stdout.buffer.writelines(parts)
        sys.stdout.buffer.flush()
        return
    with new_file(output) as file:
        if form == "csv":
            file.write(codecs.BOM_UTF8)  # without it, Excel misreads any name beyond ASCII
        file.writelines(parts)


def _encoded(records: Iterable[Record], form: str, picked: Picked | None) -> Iterator[bytes]:
    stretch, title = (picked.stretch, picked.title) if picked else (WHOLE, "")
    if form == "wwlog":
        yield HEADER
        yield from (frame(record.body, record.hash) for record in records)
    elif form == "jsonl":
        from wealwoe.log.json_lines import EXCERPT, record_to_line

        if picked:
            about = {"of": title, "first": stretch.first, "last": stretch.last}
            yield f"{json.dumps({EXCERPT: about | {'whole_log': picked.records}})}\n".encode()
            records = filter(stretch.holds, records)
        yield from (f"{record_to_line(record)}\n".encode() for record in records)
    else:
        from wealwoe_adapters.bridges import exports

        left_out: list[int] = []
        if form.startswith("foundry"):
            version = 11 if form == "foundry-11" else 12
            lines = exports.as_foundry(
                records, lambda _: left_out.append(1), version=version, stretch=stretch
            )
        elif form == "csv":
            lines = exports.as_csv(records, stretch)
        else:
            lines = exports.as_markdown(records, stretch, title)
        yield from (line.encode() for line in lines)
        if left_out:
            click.echo(
                f"Imported rolls with no total or no die size are left out ({len(left_out):,}): "
                "Foundry cannot show them.",
                err=True,
            )
