"""Text on its way in from a saved file, and on its way out to a terminal."""

import codecs
import io
from pathlib import Path
from typing import TextIO

from wealwoe.printable import printable as printable

_CHUNK = 1 << 20
# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def sentence(error: Exception) -> str:
    """An error's text, without the number and the quotes that the system's have."""
    if not isinstance(error, OSError):
        return str(error)
    where = f"{error.filename}: " if error.filename else ""
    return f"{where}{error.strerror or error}."


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a text's first bytes announce, by a byte order mark or by their zeros."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if len(start) >= 4 and start[1] == start[3] == 0 and start[0] and start[2]:
        return "utf-16-le"
    if len(start) >= 4 and start[0] == start[2] == 0 and start[1] and start[3]:
        return "utf-16-be"
    return None


def open_text(path: Path) -> TextIO:
    """Open a file as people save it: UTF-8, UTF-16 or Windows-1252, with any line ending.

    Bytes that fit none of these read as U+FFFD, so that a reader can name the line.
    """
    file = path.open("rb")
    encoding = marked_encoding(file.peek(4)[:4])
    if encoding is None:
        encoding = "utf-8" if not path.is_file() or _is_utf8(file) else "cp1252"
    return io.TextIOWrapper(file, encoding=encoding, errors="replace")


def _is_utf8(file: io.BufferedReader) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        # Never told that the text is final: a file cut inside a character is still UTF-8.
        while chunk := file.read(_CHUNK):
            decoder.decode(chunk)
    except UnicodeDecodeError:
        return False
    finally:
        file.seek(0)
    return True
