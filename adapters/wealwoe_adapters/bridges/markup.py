"""Users' text on its way into a chat or a spreadsheet, where it must stay text, and back."""

import html
import re

from wealwoe_adapters.text import printable

_ZERO_WIDTH = "\u200b"
_MARKUP = re.compile(
    r"""[\\`*_~|<>\[\]#&=$]
    | :(?=\S)                   # an emoji's name, or a link
    | (?<=\w)\.(?=[^\W\d])      # a bare domain
    | \((?=\d)                  # dice with faces, which would be imported as a roll
    | ^[-+] | (?<=^\d)[.)] | (?<=^\d\d)[.)] | (?<=^\d\d\d)[.)]   # a list""",
    re.VERBOSE,
)
_ESCAPED = re.compile(r"\\([^\w\s]|_)")
# A spreadsheet in another locale splits at semicolons or tabs, whatever the quotes say.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"(?=['\"\s]{0,200}[-=+@＝＋－＠])"
_UNGUARDED = re.compile(_CELL_START + _FORMULA)
_GUARDED = re.compile(_CELL_START + "'" + _FORMULA)


def escape_markdown(text: str) -> str:
    """Text that mentions nobody, links nowhere and formats nothing, in Discord or CommonMark."""
    text = _MARKUP.sub(lambda found: "\\" + found[0], printable(text).strip())
    # Discord notifies @everyone even behind a backslash.
    return text.replace("@", "@" + _ZERO_WIDTH)


def unescape_markdown(text: str) -> str:
    return _ESCAPED.sub(r"\1", text.replace("@" + _ZERO_WIDTH, "@"))


def escape_foundry(text: str) -> str:
    """HTML in which Foundry finds no tag, no [[inline roll]] and no @Document link."""
    return re.sub(r"[@\[]", rf"\g<0>{_ZERO_WIDTH}", html.escape(printable(text)))


def unescape_foundry(text: str) -> str:
    return re.sub(rf"(?<=[@\[]){_ZERO_WIDTH}", "", text)


def foundry_name(text: str) -> str:
    """Foundry escapes a speaker's name itself, but some versions of dnd5e write it as HTML."""
    return text.translate(str.maketrans('<>"', "‹›”"))


def guard_cell(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would take for a formula."""
    return _UNGUARDED.sub(r"\1'", text)


def unguard_cell(text: str) -> str:
    return _GUARDED.sub(r"\1", text)
