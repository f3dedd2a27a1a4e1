"""Zip archives, within a stated size. Nothing is unpacked under a name that the archive gives."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from wealwoe_adapters.bridges.found import Unreadable

MOST_BYTES = 500_000_000  #: Bytes of a Foundry world's chat, unpacked


def seekable(file: IO[bytes]) -> IO[bytes]:
    """An archive's index is at its end, so one that comes through a pipe is held whole."""
    if file.seekable():
        return file
    data = file.read(MOST_BYTES + 1)
    refuse_past([len(data)], MOST_BYTES, "This piped file")
    return io.BytesIO(data)


@contextmanager
def opened(file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise Unreadable("This archive has a password. Unpack it first.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise Unreadable(
            f"This archive or workbook is cut short, damaged or packed in a rare way ({error})."
        ) from error


def refuse_past(sizes: Iterable[int], most: int, what: str) -> None:
    if sum(sizes) > most:
        raise Unreadable(f"{what} is larger than the limit of {most // 1_000_000:,} MB.")
