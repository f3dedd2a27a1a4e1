"""What players keep outside the log: the host's receipts, and a witness's notes."""

import json
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import TypeVar

from attrs import frozen

from wealwoe import limits
from wealwoe.errors import WealwoeError
from wealwoe.field_types import Digest, Faces, Number, TableId, Text
from wealwoe.log import json_form
from wealwoe.log.json_lines import strict_json
from wealwoe.log.shapes import Malformed, fields_of

__all__ = ["BadEvidence", "Receipt", "ThrowNote", "read_notes"]

_RECEIPT = re.compile(
    r"wwr1\.([0-9a-f]{32})\.([1-9][0-9]{0,14})\.([0-9a-f]{64})\.([0-9a-f]{64})\.([0-9a-f]{128})"
)
# What a chat or a mail puts into a long line: breaks, quoting, and invisible break points.
_WRAPPING = re.compile(r"[\s>\\\u00ad\u200b-\u200f\u2060\ufeff]+")
# A receipt's start, or enough of its middle to show that one was meant.
_TRACE = re.compile(r"wwr[0-9]+\.|[0-9a-f]{32}\.[0-9a-f]{32}")
_JSON = re.compile(r"\s*(\[\s*)?\{\s*(\"|$)")
_STRING = re.compile(r'"(\\.|[^"\\])*"?')
_FILE = 100_000_000
_FORM = (
    "A receipt starts with `wwr1.`, has six parts between dots, and ends in 128 hex digits. "
    "Copy the whole line."
)


class BadEvidence(WealwoeError):
    """Some text is not the receipt or the note that it was given as."""


@frozen(kw_only=True)
class Receipt:
    """The host's signed word that a table's first `count` records end in the hash `head`."""

    table: bytes
    count: int
    head: bytes
    key: bytes
    signature: bytes = b""

    @staticmethod
    def parse(text: str) -> "Receipt":
        """The one receipt in a text, however a chat has wrapped or quoted it."""
        first, *others = receipts_in(text)
        if others:
            raise BadEvidence("This holds several receipts. Give each one by itself.")
        return first

    @property
    def message(self) -> bytes:
        """The bytes that are signed."""
        return b"ww1/receipt\0" + self.table + self.count.to_bytes(8) + self.head

    def __str__(self) -> str:
        rest = ".".join(part.hex() for part in (self.head, self.key, self.signature))
        return f"wwr1.{self.table.hex()}.{self.count}.{rest}"


@frozen(kw_only=True)
class ThrowNote:
    """A witness saw record `seq` ask for a throw, and answered with `nonce`.

    The audit needs none of the optional fields. They let a restarted witness check the result.
    """

    table: TableId
    seq: Number
    hash: Digest
    commitment: Digest
    nonce: Digest
    roll: Number | None = None
    label: Text | None = None
    sides: Faces | None = None


@frozen(kw_only=True)
class Keeper:
    """Who saved an evidence file, and the notes that they held when its log had `records`.

    `partial` says that they know of notes which are not among these.
    """

    seat: str | None
    device: str | None
    partial: bool
    records: int
    notes: tuple[ThrowNote | Receipt, ...]


def reach(note: ThrowNote | Receipt) -> int:
    """The record that a note or a receipt pins."""
    return note.count if isinstance(note, Receipt) else note.seq


def note_line(note: ThrowNote | Receipt) -> str:
    if isinstance(note, Receipt):
        return json.dumps({"receipt": str(note)})
    return json.dumps({key: v for key, v in json_form.to_json(note).items() if v is not None})


def receipts_in(text: str) -> list[Receipt]:
    """Every receipt in a text, which must hold at least one, and no broken one."""
    if len(text) > limits.MESSAGE_BYTES:
        raise BadEvidence("This is far too long for a receipt. Give only the receipt's line.")
    if found := list(_receipts([(0, text)])):
        return found
    raise BadEvidence(f"{json_form.describe(text)} is not a receipt. {_FORM}")


def read_notes(
    lines: Iterable[str], *, cut: Callable[[int], object] | None = None
) -> Iterator[ThrowNote | Receipt]:
    """The notes and receipts in a file's lines: JSON Lines, indented JSON, or a saved chat.

    A note that stops short, as after a crash, is an error, or is left out and has its line number
    handed to `cut`.
    """
    numbered = _numbered(lines.splitlines() if isinstance(lines, str) else lines)
    chat: list[tuple[int, str]] = []
    noted = False
    for number, line in numbered:
        if _JSON.match(line):
            noted = True
            yield from _notes(number, _whole(line, numbered), cut)
        elif '"nonce"' in line:
            raise BadEvidence(
                f"Line {number} is only part of a witness's note, or has text around it."
            )
        elif line.strip() not in ("[", "]", "[]"):
            chat.append((number, line))
    receipts = list(_receipts(chat))
    if chat and not (noted or receipts):
        raise BadEvidence(f"Line {chat[0][0]} is no witness's note or receipt, nor is any other.")
    yield from receipts


Kept = TypeVar("Kept", bound=ThrowNote | Receipt | Keeper)


def as_notes(
    kept: Iterable[Kept | str], *, cut: Callable[[int], object] | None = None
) -> list[Kept | ThrowNote | Receipt]:
    """Notes, whether they are given as those or as the lines that hold them."""
    items = kept.splitlines() if isinstance(kept, str) else list(kept)
    lines = [item for item in items if isinstance(item, str)]
    return [*(item for item in items if not isinstance(item, str)), *read_notes(lines, cut=cut)]


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    size = 0
    for number, line in enumerate(lines, 1):
        if len(line) > limits.MESSAGE_BYTES:
            raise BadEvidence(f"Line {number} is far too long for a witness's note.")
        if (size := size + len(line)) > _FILE:
            raise BadEvidence(f"Notes can be {_FILE:,} characters at most. Split the file.")
        # Files that were joined together carry a mark at the start of each.
        if (text := line.lstrip("\ufeff").rstrip()).strip():
            yield number, text


def _whole(first: str, rest: Iterator[tuple[int, str]]) -> str:
    """A line of JSON, with the rest of its object if a formatter has spread that over several."""
    lines = [first]
    if first.strip() == "{":
        for _, line in rest:
            if len(lines) == 1 and _JSON.match(line):
                return _whole(line, rest)  # the brace was all that a crash left of a note
            lines.append(line)
            if line.removesuffix(",") == first.replace("{", "}"):
                break
    return "".join(lines).removesuffix(",")


def _notes(
    number: int, text: str, cut: Callable[[int], object] | None
) -> Iterator[ThrowNote | Receipt]:
    try:
        try:
            shown = strict_json(text)
        except Malformed:
            if not cut or "}" in _STRING.sub("", text) or text.count('"table"') > 1:
                raise
            cut(number)
            return
        yield from map(note_from_json, shown if isinstance(shown, list) else [shown])
    except (Malformed, BadEvidence) as error:
        raise BadEvidence(f"Line {number} is not a witness's note. {error}") from None


def note_from_json(shown: object) -> ThrowNote | Receipt:
    if not isinstance(shown, dict):
        raise Malformed("Each note must be one JSON object.")
    if "receipt" in shown:
        return Receipt.parse(str(shown["receipt"]))
    # A client may keep more in its notes than we read.
    known = {field.key: shown[field.key] for field in fields_of(ThrowNote) if field.key in shown}
    return json_form.from_json(known, ThrowNote, "A note")


def _receipts(lines: list[tuple[int, str]]) -> Iterator[Receipt]:
    """The receipts in numbered lines, which may run on from one line to the next."""
    parts = [_WRAPPING.sub("", line).lower() for _, line in lines]
    bare, at = "".join(parts), 0
    while trace := _TRACE.search(bare, at):
        if not (found := _RECEIPT.match(bare, trace.start())):
            number, _ = lines[bisect(list(accumulate(map(len, parts))), trace.start())]
            where = f"The receipt in line {number}" if number else "This receipt"
            raise BadEvidence(f"{where} is cut short or mistyped. {_FORM}")
        table, head, key, signature = (bytes.fromhex(found[part]) for part in (1, 3, 4, 5))
        yield Receipt(table=table, count=int(found[2]), head=head, key=key, signature=signature)
        at = found.end()
