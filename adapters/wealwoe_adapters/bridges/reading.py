"""Tells what kind of file this is from its contents, and hands it to its reader."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any, TextIO

from attrs import evolve

from wealwoe.saved_text import decoded
from wealwoe_adapters.bridges import archives, avrae, chats, documents, foundry, roll20, worlds
from wealwoe_adapters.bridges.choices import Choices
from wealwoe_adapters.bridges.found import NO_ROLL, Found, Note, Roll, Skipped, Unreadable, excerpt
from wealwoe_adapters.bridges.sheets import grid, tally, workbooks
from wealwoe_adapters.bridges.sheets.rows import NoFaces, Sheet
from wealwoe_adapters.bridges.where import LEFT_OUT, Where
from wealwoe_adapters.bridges.workings import STARTS_DICE
from wealwoe_adapters.text import open_text

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CHUNK = 1 << 18
_FOREIGN = {
    b"%PDF": "a PDF. Save the rolls as text, CSV or a web page",
    b"\x1f\x8b": "a gzip archive. Unpack it first",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"SQLite format": "an SQLite database",
    b"{\\rtf": "rich text (.rtf). Save it as plain text",
}
_KINDS = (
    "wealwoe reads Avrae messages, Foundry worlds and chat messages, Roll20 chat archives, "
    "spreadsheets and tallies of one die"
)
_HTML = re.compile(r"^\s*<(?:!doctype html|html|head|body|div|meta|!--)", re.I | re.M)
_NUMBERS = re.compile(r"\d+[,;: ]+\d[\d,;: …]*")
_FOUNDRY_TEXT = re.compile(r"^\[[^\]\n]{0,40}:\d\d[^\]\n]{0,9}\] .*\n(?:.*\n){0,20}?-{20,}$", re.M)


def read_file(
    path: Path,
    *,
    sides: int | None = None,
    where: Sequence[str] = (),
    columns: Sequence[str] = (),
    sheets: Sequence[str] = (),
) -> Iterator[Found]:
    """Everything found in a file or a Foundry world's folder, in its order, as it is read.

    `sides` is the size of dice whose size the file does not give; `where` holds COLUMN=VALUE,
    `columns` NAME=ROLE, and `sheets` the names of the sheets to read in a workbook.
    Raises `Unreadable`, perhaps after some rolls, if the file is foreign, cut short or too large.
    """
    choices = Choices(sides, Where(where), columns, sheets)
    if path.is_dir():
        yield from narrowed(_messages(worlds.in_folder(path)), choices)
        return
    worlds.refuse_part(path)
    with open_text(path) as stream:
        assert isinstance(stream, io.TextIOWrapper) and isinstance(stream.buffer, io.BufferedReader)
        start = stream.buffer.peek(16)
        _refuse_foreign(start)
        if start.startswith((_ZIP, _XLS)):
            yield from _read_packed(archives.seekable(stream.buffer), start, choices)
        else:
            yield from _read(stream, choices)


def read_data(
    data: str | bytes,
    *,
    sides: int | None = None,
    where: Sequence[str] = (),
    columns: Sequence[str] = (),
    sheets: Sequence[str] = (),
) -> Iterator[Found]:
    """As `read_file`, for text, or for the bytes of a file."""
    choices = Choices(sides, Where(where), columns, sheets)
    if isinstance(data, bytes):
        if data.startswith((_ZIP, _XLS)):
            yield from _read_packed(io.BytesIO(data), data[:4], choices)
            return
        _refuse_foreign(data)
        data = decoded(data)
    yield from _read(io.StringIO(data.removeprefix("\ufeff"), newline=None), choices)


def _refuse_foreign(start: bytes) -> None:
    for mark, kind in _FOREIGN.items():
        if start.startswith(mark):
            raise Unreadable(f"This file is {kind}.")


def _read_packed(file: IO[bytes], start: bytes, choices: Choices) -> Iterator[Found]:
    if start.startswith(_ZIP):
        with archives.opened(file) as archive:
            if not workbooks.is_workbook(archive):
                yield from narrowed(_messages(worlds.in_archive(archive)), choices)
                return
            workbooks.refuse_huge(archive)
    yield from workbooks.read(file, choices)
    choices.where.insist()


def _read(stream: TextIO, choices: Choices) -> Iterator[Found]:
    head = stream.read(_CHUNK)
    if not head.strip() and len(head) < _CHUNK:
        raise Unreadable("The file is empty.")
    if "\0" in head:
        raise Unreadable(f"This file is not text. {_KINDS}.")
    chunks = chain([head], iter(lambda: stream.read(_CHUNK), ""))
    lines = head.split("\n")[:1000]
    if avrae.RECAP.search(head):
        found = _pasted(chunks, head)
    elif _is_json_lines(lines):
        found = _messages(documents.json_lines(chunks))
    elif (start := documents.json_start(head)) != 0 and _is_html(lines):
        found = roll20.read(chunks)
    elif start is not None:
        found = _messages(documents.json_document(chunks, start))
    elif (header := grid.csv_header(lines)) and chats.is_export(header):
        found = chats.read(header, grid.csv_rows(documents.lines(chunks), header))
    elif STARTS_DICE.search(head) and not (header and len(header.known) > 1):
        found = _pasted(chunks, head)  # a line of chat, such as "roll", can look like a header
    elif not choices.columns and tally.is_tally(lines, header):
        found = tally.read(documents.lines(chunks), choices.sides)
    elif header and not _FOUNDRY_TEXT.search(head):
        choices.refuse_sheets()
        try:
            sheet = Sheet.of(header, grid.csv_rows(documents.lines(chunks), header), choices)
        except NoFaces as hint:
            raise _no_rolls(head, str(hint)) from None
        yield from sheet.read(f"line {header.line or 1}")
        choices.where.insist()
        return
    else:
        found = _pasted(chunks, head)
    yield from narrowed(found, choices)


def narrowed(found: Iterable[Found], choices: Choices) -> Iterator[Found]:
    """Apply the options to rolls that do not come in columns of their own."""
    choices.refuse_columns()
    sides, where = choices.sides, choices.where
    for item in found:
        if not isinstance(item, Roll):
            yield item
        elif where and not where.picks({"who": item.who, "label": item.label}):
            yield Note(item.place, LEFT_OUT)
        elif sides and "d?" in item.formula:
            dice = (evolve(die, sides=sides) if die.sides is None else die for die in item.dice)
            yield evolve(item, dice=tuple(dice))
        else:
            yield item
    where.insist()


def _is_json_lines(lines: Sequence[str]) -> bool:
    first = [line.rstrip() for line in lines if line.strip()][:5]
    if len(first) > 1 and first[0] == "[" and first[1].startswith('{"'):
        return isinstance(documents.parsed(first[1].removesuffix(",")), dict)
    if not first or first[0].strip() in ("[", "{") or re.match(r"\s*\[\s*\{", first[0]):
        return False
    if len(first) == 1 and first[0].startswith('{"'):
        return True  # perhaps longer than the part that we have seen
    return any(isinstance(documents.parsed(line), dict) for line in first)


def _is_html(lines: Sequence[str]) -> bool:
    return _HTML.search("\n".join([line for line in lines if line.strip()][:5])) is not None


def _pasted(chunks: Iterable[str], head: str) -> Iterator[Found]:
    seen = False
    for item in avrae.read_pasted(documents.lines(chunks)):
        seen = seen or not isinstance(item, Note)
        yield item
    if not seen:
        raise _no_rolls(head)


def _no_rolls(head: str, hint: str = "") -> Unreadable:
    if _FOUNDRY_TEXT.search(head):
        return Unreadable(
            "This is Foundry's text export, which has lost the dice. "
            "Import the world's folder instead."
        )
    start = excerpt(head.strip().partition("\n")[0])
    if _NUMBERS.fullmatch(start):
        return Unreadable(
            f"This file starts '{start}', and no header says what the numbers are. Give --sides N, "
            "name the columns as in --column A=face --column B=count, or add a header."
        )
    return Unreadable(
        f"No rolls were found in this file, which starts '{start}'. {hint or f'{_KINDS}.'}"
    )


def _messages(values: Iterable[tuple[str, Any] | Skipped]) -> Iterator[Found]:
    known = strange = False
    # Foundry appends a message again whenever it changes, and chat exports can overlap.
    earlier: dict[int, str] = {}
    for entry in values:
        if isinstance(entry, Skipped):
            strange = True
            yield entry
            continue
        place, message = entry
        if isinstance(message, str):
            message = documents.parsed(message)
        if isinstance(message, dict) and foundry.is_message(message):
            found, identity = [*foundry.read_message(message, place)], foundry.identity(message)
        elif isinstance(message, dict) and avrae.is_message(message):
            found, identity = [*avrae.read_message(message, place)], avrae.identity(message)
        else:
            strange = True
            yield Skipped(place, "not a message of Avrae or Foundry")
            continue
        known = True
        if not found:
            yield Note(place, NO_ROLL)
        for at, item in enumerate(found):
            if identity and isinstance(item, Roll):
                first = earlier.setdefault(hash((identity, at, item.dice, item.total)), place)
                if first != place:
                    item = Skipped(place, f"the same message and roll as {first}")
            yield item
    if strange and not known:
        raise Unreadable(
            f"This kind of file is not read: it is JSON, but it holds no chat messages of Discord "
            f"or Foundry. {_KINDS}."
        )
