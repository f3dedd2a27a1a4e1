"""Text on its way in from a saved file, and on its way out to a terminal."""

import codecs
import io
from pathlib import Path
from typing import TextIO

from wealwoe.printable import printable as printable
from wealwoe.saved_text import marked_encoding as marked_encoding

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
