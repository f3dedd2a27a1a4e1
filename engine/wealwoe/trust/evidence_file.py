"""The evidence file: a log, and one player's notes and receipts, all as of one record."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable
from itertools import islice

from attrs import frozen

from wealwoe.errors import LogError, WealwoeError
from wealwoe.log import frames
from wealwoe.log.from_bytes import entries_from_bytes
from wealwoe.log.json_lines import Lines, strict_json
from wealwoe.log.records import Entry
from wealwoe.log.shapes import Malformed
from wealwoe.saved_text import decoded
from wealwoe.trust.evidence import (
    BadEvidence,
    Keeper,
    Receipt,
    ThrowNote,
    note_from_json,
    note_line,
    reach,
    read_notes,
)

__all__ = ["Evidence", "evidence_text", "read_evidence"]

FORMAT = 1
MOST_BYTES = 1 << 29
SNIFFED = 1024

_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    "seat": ((str, type(None)), "text or null"),
    "device": ((str, type(None)), "text or null"),
    "partial": ((bool, type(None)), "true or false"),
    "notes": ((list,), "a list"),
    "receipts": ((list,), "a list"),
    "log": ((str,), "text"),
}
_EVIDENCE = re.compile(rf'\s*\{{\s*"(evidence|{"|".join(_KEYS)})"\s*:')
_RECORD = re.compile(r'[\s[]*\{[^}]*"(format|command|events|excerpt)"\s*:')
_LINE_END = re.compile(r"\r\n?")


@frozen(kw_only=True)
class Evidence:
    """What one file holds. `entries` reads its log anew, and only an evidence file has `keeper`."""

    name: str = ""
    entries: Callable[[], Iterable[Entry]] | None = None
    notes: tuple[ThrowNote | Receipt, ...] = ()
    keeper: Keeper | None = None


def is_evidence(start: bytes) -> bool:
    """Whether an evidence file begins so, in whatever order a formatter has put its keys."""
    return bool(_EVIDENCE.match(decoded(start[:SNIFFED])))


def holds_a_log(start: bytes) -> bool:
    return start[:1] in (b"", frames.MAGIC[:1]) or bool(_RECORD.match(decoded(start[:SNIFFED])))


def read_evidence(data: bytes, name: str = "") -> Evidence:
    """An evidence file, a log in either form, or notes and receipts. An error names the file."""
    try:
        return _read(bytes(data), name)
    except WealwoeError as error:
        if not name:
            raise
        raise BadEvidence(f"{name}: {error}") from error


def evidence_text(
    log: bytes,
    notes: Iterable[ThrowNote | Receipt],
    *,
    seat: str | None,
    count: int | None = None,
    held: Iterable[ThrowNote | Receipt] = (),
    partial: bool = False,
) -> str:
    """An evidence file of the `.wwlog` in `log`, as of record `count`, or of its last.

    `held` are the notes from before the log was asked for. They go in even if the log falls short
    of them, which is how a cut shows. Later `notes` go in only if the log reaches them.
    """
    held = list(held)
    last = None if count is None else max([count, *map(reach, held)])
    frames.check_header(log[:64])
    kept = [frames.frame(*entry[1:]) for entry in islice(entries_from_bytes(log), last)]
    items = dict.fromkeys([*held, *(n for n in notes if reach(n) <= (last or len(kept)))])
    shown = {
        "evidence": FORMAT,
        "seat": seat,
        "device": None,
        "partial": partial,
        "notes": [json.loads(note_line(item)) for item in items if isinstance(item, ThrowNote)],
        "receipts": [str(item) for item in items if isinstance(item, Receipt)],
        "log": b64encode(frames.HEADER + b"".join(kept)).decode(),
    }
    return f"{json.dumps(shown)}\n"


def _read(data: bytes, name: str) -> Evidence:
    if len(data) > MOST_BYTES:
        raise BadEvidence(f"A file of evidence can be {MOST_BYTES:,} bytes at most.")
    frames.name_other_kind(data[:64])
    if data[:1] in (b"", frames.MAGIC[:1]):
        frames.check_header(data[:64])
        return Evidence(name=name, entries=lambda: entries_from_bytes(data))
    text = decoded(data)
    if is_evidence(data):
        return _evidence(text, name)
    text = _LINE_END.sub("\n", text)
    if holds_a_log(data):
        lines = re.findall(r"[^\n]+\n?|\n", text)
        next(iter(Lines(lines)))
        return Evidence(name=name, entries=lambda: Lines(lines))
    return Evidence(name=name, notes=tuple(read_notes(text.split("\n"))))


def _evidence(text: str, name: str) -> Evidence:
    try:
        shown = strict_json(text)
        version = shown.get("evidence") if isinstance(shown, dict) else None
        if not isinstance(shown, dict) or type(version) is not int or version < 1:
            raise Malformed("`evidence` must be its format's number, such as 1.")
        if version > FORMAT:
            raise BadEvidence(
                f"This evidence file has format {version}. Read it with a newer version of wealwoe."
            )
        for key, (kinds, wanted) in _KEYS.items():
            if type(shown.get(key)) not in kinds:
                raise Malformed(f"`{key}` must be {wanted}.")
        notes = (
            *map(note_from_json, shown["notes"]),
            *(Receipt.parse(str(receipt)) for receipt in shown["receipts"]),
        )
        log = _log(shown["log"])
        entries = entries_from_bytes(log)
        records = sum(1 for _ in entries)
        if getattr(entries, "torn", 0):
            raise Malformed("Its log stops inside a record.")
    except (Malformed, LogError) as error:
        raise BadEvidence(
            f"This evidence file is cut short or damaged, so get it again. {error}"
        ) from error
    keeper = Keeper(
        seat=shown.get("seat"),
        device=shown.get("device"),
        partial=bool(shown.get("partial")),
        records=records,
        notes=notes,
    )
    return Evidence(name=name, entries=lambda: entries_from_bytes(log), notes=notes, keeper=keeper)


def _log(text: str) -> bytes:
    try:
        log = b64decode(text, validate=True)
    except ValueError as error:
        raise Malformed("`log` is not base64.") from error
    frames.check_header(log[:64])
    return log
