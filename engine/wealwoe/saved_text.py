"""Text as people save it: UTF-8, UTF-16 or Windows-1252."""

import codecs
from collections.abc import Iterable

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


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


def unmarked_encoding(chunks: Iterable[bytes]) -> str:
    """A text that is cut inside a character is still UTF-8, if an earlier one shows that it is.

    If none does, that is as likely a last letter such as Windows-1252's é.
    """
    decoder, shown = codecs.getincrementaldecoder("utf-8")(), False
    try:
        for chunk in chunks:
            shown |= not decoder.decode(chunk).isascii()
        decoder.decode(b"", final=not shown)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def decoded(data: bytes) -> str:
    return data.decode(marked_encoding(data) or unmarked_encoding([data]), "replace")
