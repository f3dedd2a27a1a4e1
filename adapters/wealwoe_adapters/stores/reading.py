"""Reading a log in either of its forms, a record at a time. Nothing is locked or changed."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TextIO

from wealwoe import limits
from wealwoe.log.frames import HEADER, MAGIC, Frames, check_header, name_other_kind
from wealwoe.log.records import Entry, Record, open_records
from wealwoe_adapters.text import first_bytes, marked_encoding, open_text


class Entries(Iterator[Entry]):
    """A file's entries. Once they run out, `torn` is the size of an unfinished last record."""

    def __init__(self, path: Path, opened: io.BufferedReader | None = None) -> None:
        # The generator does not refer back to this, so dropping this closes the file at once.
        self._tail = _Tail()
        self._entries = _read(path, self._tail, opened)

    def __iter__(self) -> Iterator[Entry]:
        return self._entries

    def __next__(self) -> Entry:
        return next(self._entries)

    @property
    def torn(self) -> int:
        return self._tail.size


class _Tail:
    size = 0


def read_entries(path: str | os.PathLike[str]) -> Entries:
    """The unchecked entries of a `.wwlog` or JSON Lines file, as an audit takes them."""
    return Entries(Path(path))


def read_log(path: str | os.PathLike[str]) -> Iterator[Record]:
    """The records of a `.wwlog` or JSON Lines file, each checked against the one before it."""
    return open_records(read_entries(path))


def looks_like_lines(start: bytes) -> bool:
    return start.decode(marked_encoding(start) or "utf-8", "replace").lstrip().startswith("{")


def is_framed(path: str | os.PathLike[str]) -> bool:
    """Whether this is a `.wwlog` that can be read at any place, as JSON or a pipe cannot."""
    return first_bytes(path, len(MAGIC)) == MAGIC


def _read(path: Path, tail: _Tail, opened: io.BufferedReader | None) -> Iterator[Entry]:
    with opened or path.open("rb") as file:
        start = file.peek(64)[:64]
        name_other_kind(start)
        if start[:1] in (b"", MAGIC[:1]):
            check_header(file.read(len(HEADER)))
            frames = Frames(file.read)
            yield from frames
            tail.size = frames.torn
        elif log := _log_in_evidence(file):
            yield from log()
        elif path.is_file():
            with open_text(path) as text:
                yield from _read_lines(text, tail)
        else:  # A pipe can be opened only once.
            with io.TextIOWrapper(file, marked_encoding(start) or "utf-8", "replace") as text:
                yield from _read_lines(text, tail)


def _log_in_evidence(file: io.BufferedReader) -> Callable[[], Iterable[Entry]] | None:
    from wealwoe.trust.evidence_file import MOST_BYTES, is_evidence, read_evidence

    return read_evidence(file.read(MOST_BYTES + 1)).entries if is_evidence(file.peek()) else None


def _read_lines(text: TextIO, tail: _Tail) -> Iterator[Entry]:
    from wealwoe.log.json_lines import Lines

    lines = Lines(iter(lambda: text.readline(limits.RECORD_BYTES + 1), ""))
    yield from lines
    tail.size = lines.torn
