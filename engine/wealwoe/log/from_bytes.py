"""A whole log that is already in memory, in either form."""

from codecs import BOM_UTF8
from collections.abc import Iterator

from wealwoe.log.frames import HEADER, Frames, check_header
from wealwoe.log.records import Entry


def entries_from_bytes(data: bytes) -> Iterator[Entry]:
    """The entries of a `.wwlog`, less any torn tail, or of whole JSON Lines in UTF-8."""
    data = bytes(memoryview(data))
    if data.removeprefix(BOM_UTF8).lstrip()[:1] in (b"{", b"["):
        from wealwoe.log.json_lines import entries_from_lines

        return entries_from_lines(line.decode(errors="replace") for line in data.splitlines())
    check_header(data[:64])
    return _Entries(data)


class _Entries(Iterator[Entry]):
    """Its `torn` lets an audit tell of an unfinished last record."""

    def __init__(self, data: bytes) -> None:
        chunks = iter([data[len(HEADER) :]])
        self._frames = Frames(lambda _: next(chunks, b""))
        self._entries = iter(self._frames)

    def __iter__(self) -> Iterator[Entry]:
        return self._entries

    def __next__(self) -> Entry:
        return next(self._entries)

    @property
    def torn(self) -> int:
        return self._frames.torn
