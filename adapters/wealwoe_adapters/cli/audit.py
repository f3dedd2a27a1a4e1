"""`wealwoe audit`: check a log, and tell one roll's story."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wealwoe.errors import Refused, WealwoeError
from wealwoe.log.records import Entry
from wealwoe_adapters.terminal.painter import Painter, Progress

if TYPE_CHECKING:
    from wealwoe.auditing.audit import Audit
    from wealwoe.auditing.story import Story
    from wealwoe.trust.evidence import Receipt, ThrowNote

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("audit", short_help="Check a log against the rules, or tell one roll's story.")
@click.argument("log", type=_FILE)
@click.option("--roll", type=click.IntRange(1), metavar="N", help="Tell this roll's whole story.")
@click.option(
    "--receipt",
    "receipts",
    multiple=True,
    metavar="R",
    help="Hold the log against a line from `wealwoe receipt`. Repeat it for several.",
)
@click.option(
    "--notes",
    multiple=True,
    type=_FILE,
    metavar="FILE",
    help="Hold the log against a witness's notes, or a file of receipts. Repeat it for several.",
)
@click.option("--html", type=_FILE, metavar="FILE", help="Also write the report as one web page.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    log: Path,
    roll: int | None,
    receipts: tuple[str, ...],
    notes: tuple[Path, ...],
    html: Path | None,
    as_json: bool,
) -> None:
    """Check LOG's chain, decide every command again, and name the first bad record.

    LOG may be in either form, and needs no secrets beside it. A finding is a fault. A notice is
    legal but worth a look, such as an undo.

    The exit status is 0 with no finding, 1 with one, and 2 if LOG cannot be read as a log.
    """
    from wealwoe.auditing.audit import audit
    from wealwoe_adapters.cli.verdict import tell_audit
    from wealwoe_adapters.receipts import is_signed

    given = [receipt for text in receipts for receipt in _read_receipts(text)]
    kept = [note for path in notes for note in _read_notes(path)]
    if html:
        _check_page(html, log)
    with _rereadable(log, needed=bool(roll or html)) as path:
        with Progress("Auditing", "records") as progress:
            found = audit(_Counted(path, progress), receipts=given, notes=kept, is_signed=is_signed)
        story = _story(path, roll, found) if roll else None
        if html:
            _write_page(html, path, roll, found)
    if as_json:
        told = {"roll": story and story.to_json()} if roll else {}
        click.echo(json.dumps(found.to_json() | told))
    else:
        painter = Painter()
        tell_audit(painter, found, roll, story)
        if html:
            painter.echo(painter.text(f"The report is in {html}."))
    sys.exit(0 if found.ok else 1)


class _Counted:
    """A file's entries, which show progress and still tell the audit of a torn tail."""

    def __init__(self, path: Path, progress: Progress) -> None:
        from wealwoe_adapters.stores import read_entries

        self._entries, self._progress = read_entries(path), progress

    def __iter__(self) -> Iterator[Entry]:
        return self._progress.track(self._entries)

    @property
    def torn(self) -> int:
        return self._entries.torn


def _read_receipts(text: str) -> "list[Receipt]":
    from wealwoe.trust.evidence import BadEvidence, receipts_in

    if os.path.isfile(text):
        raise BadEvidence(f"{text} is a file. Give a file of receipts with --notes.")
    return receipts_in(text)


def _read_notes(path: Path) -> "list[ThrowNote | Receipt]":
    from wealwoe import limits
    from wealwoe.trust.evidence import BadEvidence, read_notes
    from wealwoe_adapters.text import open_text, printable

    def warn(what: str) -> None:
        click.echo(printable(f"{click.format_filename(path)}: {what}"), err=True)

    try:
        with open_text(path) as text:
            lines = iter(lambda: text.readline(limits.MESSAGE_BYTES + 2), "")
            notes = list(
                read_notes(lines, cut=lambda n: warn(f"Line {n} is cut short, and left out."))
            )
    except BadEvidence as error:
        raise BadEvidence(f"{path}: {error}") from None
    if not notes:
        warn("It holds no notes.")
    return notes


@contextmanager
def _rereadable(log: Path, *, needed: bool) -> Iterator[Path]:
    """A story or a page reads the log again, and a pipe can be read only once."""
    if not needed or log.is_file():
        yield log
        return
    import shutil
    import tempfile

    with log.open("rb") as pipe, tempfile.TemporaryDirectory() as folder:
        with (copy := Path(folder, "log")).open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield copy


def _story(path: Path, roll: int, found: "Audit") -> "Story | None":
    """The story, as far as the log is sound. None if the roll lies past a bad record."""
    from wealwoe.auditing.story import roll_story
    from wealwoe_adapters.stores import read_log

    try:
        with Progress(f"Following roll {roll}", "records", found.checked) as progress:
            return roll_story(progress.track(islice(read_log(path), found.checked)), roll)
    except Refused:
        if found.ok:
            raise
        return None


def _check_page(page: Path, log: Path) -> None:
    """Only an earlier page is ever replaced: a slip of the hand must not cost a log or its key."""
    own = {os.path.realpath(log) + suffix for suffix in ("", ".secrets", ".cache")}
    if os.path.realpath(page) in own or (page.exists() and not _is_page(page)):
        raise WealwoeError(f"{page} is not a web page, and is left as it is. Name another file.")


def _is_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(14).lower() in (b"", b"<!doctype html")


def _write_page(page: Path, log: Path, roll: int | None, found: "Audit") -> None:
    from wealwoe_adapters.bridges.saving import new_file
    from wealwoe_adapters.reports import dispute_report
    from wealwoe_adapters.stores import read_entries

    with new_file(page, replace=True) as file:
        file.write(dispute_report(lambda: read_entries(log), roll=roll, audit=found).encode())
