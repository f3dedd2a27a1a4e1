"""`wealwoe audit`: check a log, and tell one roll's story."""

import json
import os
import sys
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wealwoe.errors import Refused, WealwoeError
from wealwoe.log.records import open_records
from wealwoe_adapters.terminal.painter import Painter, Progress
from wealwoe_adapters.text import first_bytes

if TYPE_CHECKING:
    from wealwoe.auditing.audit import Audit
    from wealwoe.auditing.story import Story
    from wealwoe.auditing.together import Log
    from wealwoe.trust.evidence import Receipt
    from wealwoe.trust.evidence_file import Evidence

_FILE = click.Path(dir_okay=False, path_type=Path)
_LONG_BYTES = 1_500_000  # a shorter log is done by the time that a worker has started
_MOST_JOBS = 4  # one process replays every record, and cannot keep more than three workers busy


@click.command("audit", short_help="Check a log against the rules, or tell one roll's story.")
@click.argument("log", type=_FILE)
@click.argument("more", type=_FILE, nargs=-1)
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
@click.option(
    "--jobs",
    type=click.IntRange(1, 32),
    metavar="N",
    help="Use this many processes. The report is the same with any number.  "
    f"[default: one for each core, up to {_MOST_JOBS}, if LOG is a file of {_LONG_BYTES / 1e6} MB "
    "or more]",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    log: Path,
    more: tuple[Path, ...],
    roll: int | None,
    receipts: tuple[str, ...],
    notes: tuple[Path, ...],
    html: Path | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Check LOG's chain, decide every command again, and name the first bad record.

    LOG is a log in either form, or a player's evidence file, and needs no secrets beside it. MORE
    are other players' files, whenever they were saved. A finding is a fault. A notice is legal but
    worth a look, such as an undo.

    The exit status is 0 with no finding, 1 with one, and 2 if LOG cannot be read as a log.

    --notes takes a witness's notes, as JSON Lines or indented, or a saved chat with receipts in it,
    however they are wrapped. It may be UTF-8, UTF-16 or Windows-1252, of up to 100 million
    characters. A broken receipt or note is an error, but a note that a crash cut short is left out
    with a warning.

    With --roll, the whole log is still checked, and an undo or cancel of the roll before is shown
    too, as that may have been a first try. --html replaces only a web page. The page stays small
    and says what it left out, while the printed audit has everything.
    """
    from wealwoe.auditing.together import audit_files
    from wealwoe_adapters.cli.verdict import tell_audit
    from wealwoe_adapters.receipts import is_signed, verify

    given = [receipt for text in receipts for receipt in _read_receipts(text)]
    kept = [_read_notes(path) for path in notes]
    if html:
        _check_page(html, log)
    once = not (roll or html or more or any(file.entries for file in kept))
    files = [_read_log(log, once=once), *(_read_log(path, once=False) for path in more), *kept]
    run = _on_cores(log, jobs)
    with Progress("Auditing", "records") as progress:
        found, judged = audit_files(
            files, receipts=given, track=progress.track, run=run, is_signed=is_signed, verify=verify
        )
    story = _story(judged, roll, found) if roll else None
    if html:
        _write_page(html, judged, roll, found, click.format_filename(log, shorten=True))
    if as_json:
        told = {"roll": story and story.to_json()} if roll else {}
        click.echo(json.dumps(found.to_json() | told))
    else:
        painter = Painter()
        tell_audit(painter, found, roll, story)
        if html:
            painter.echo(painter.text(f"The report is in {html}."))
    sys.exit(0 if found.ok else 1)


def _on_cores(log: Path, jobs: int | None) -> "partial[Audit] | None":
    """Several processes may need the log twice, and a pipe gives it once."""
    if not log.is_file():
        return None
    if jobs is None and log.stat().st_size >= _LONG_BYTES:
        usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        jobs = min(usable, _MOST_JOBS)
    if jobs is None or jobs == 1:
        return None
    from wealwoe_adapters.cores import audit_on_cores

    return partial(audit_on_cores, jobs=jobs)


def _read_receipts(text: str) -> "list[Receipt]":
    from wealwoe.trust.evidence import BadEvidence, receipts_in

    if os.path.isfile(text):
        raise BadEvidence(f"{text} is a file. Give a file of receipts with --notes.")
    return receipts_in(text)


def _read_log(path: Path, *, once: bool) -> "Evidence":
    """A bare log is streamed, unless it comes down a pipe and is to be read more than `once`."""
    from wealwoe.trust.evidence_file import (
        MOST_BYTES,
        Evidence,
        holds_a_log,
        is_evidence,
        read_evidence,
    )
    from wealwoe_adapters.stores.reading import Entries

    name, file = click.format_filename(path), path.open("rb")
    evidence = is_evidence(file.peek())
    if once and not evidence and not path.is_file():
        return Evidence(name=name, entries=lambda: Entries(path, file))
    with file:
        if path.is_file() and not evidence and (once or holds_a_log(file.peek())):
            os.lseek(file.fileno(), 0, os.SEEK_SET)  # On macOS, each /dev/stdin shares its place.
            return Evidence(name=name, entries=lambda: Entries(path))
        return read_evidence(file.read(MOST_BYTES + 1), name)


def _read_notes(path: Path) -> "Evidence":
    from wealwoe import limits
    from wealwoe.trust.evidence import BadEvidence, read_notes
    from wealwoe.trust.evidence_file import SNIFFED, Evidence, is_evidence
    from wealwoe_adapters.text import open_text, printable

    if (start := first_bytes(path, SNIFFED)) and is_evidence(start):
        return _read_log(path, once=False)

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
    return Evidence(name=click.format_filename(path), notes=tuple(notes))


def _story(log: "Log", roll: int, found: "Audit") -> "Story | None":
    """The story, as far as the log is sound. None if the roll lies past a bad record."""
    from wealwoe.auditing.story import roll_story

    try:
        with Progress(f"Following roll {roll}", "records", found.checked) as progress:
            return roll_story(progress.track(islice(open_records(log()), found.checked)), roll)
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
    start = first_bytes(path, 14)
    return start is not None and start.lower() in (b"", b"<!doctype html")


def _write_page(page: Path, log: "Log", roll: int | None, found: "Audit", name: str) -> None:
    from wealwoe_adapters.bridges.saving import new_file
    from wealwoe_adapters.reports import dispute_report

    with new_file(page, replace=True) as file:
        file.write(dispute_report(log, roll=roll, audit=found, log_name=name).encode())
