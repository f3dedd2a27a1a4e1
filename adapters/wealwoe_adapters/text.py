"""Text on its way in from a saved file, and on its way out to a terminal."""

import io
import os
from pathlib import Path
from typing import TextIO

from wealwoe.printable import printable as printable
from wealwoe.saved_text import marked_encoding as marked_encoding
from wealwoe.saved_text import unmarked_encoding

_CHUNK = 1 << 20


def sentence(error: Exception) -> str:
    """An error's text, without the number and the quotes that the system's have."""
    if not isinstance(error, OSError):
        return str(error)
    where = f"{error.filename}: " if error.filename else ""
    return f"{where}{error.strerror or error}."


def open_text(path: Path) -> TextIO:
    """Open a file as people save it: UTF-8, UTF-16 or Windows-1252, with any line ending.

    Bytes that fit none of these read as U+FFFD, so that a reader can name the line.
    """
    file = path.open("rb")
    encoding = marked_encoding(file.peek(4)[:4])
    if encoding is None and path.is_file():
        encoding = unmarked_encoding(iter(lambda: file.read(_CHUNK), b""))
        file.seek(0)
    return io.TextIOWrapper(file, encoding=encoding or "utf-8", errors="replace")


def first_bytes(path: str | os.PathLike[str], size: int) -> bytes | None:
    """None if there is no such file, or if it is a pipe, which a look would use up."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file.read(size)
