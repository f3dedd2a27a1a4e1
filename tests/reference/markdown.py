"""The code's own words, as Markdown.

Classes and functions have docstrings. A field, a constant or an entry in a list has a comment that
starts with `#:`, above it or after it, as Sphinx reads them.
"""

import inspect
import re
import textwrap
from functools import cache

_CODE = re.compile(r"(`[^`]*`)")
_NAMED = re.compile(r'\s*"?([\w-]+)')


def prose(text):
    """Running text on one line, in which only `code` is markup."""
    parts = _CODE.split(" ".join(text.split()))
    parts[::2] = [re.sub(r"([<*]|\](?=\())", r"\\\1", part) for part in parts[::2]]
    return "".join(parts)


def blocks(text):
    """A text's paragraphs. One that is indented, or that click must not wrap, is kept as it is."""
    for paragraph in filter(None, inspect.cleandoc(text or "").split("\n\n")):
        if paragraph.startswith(("\b", " ")):
            yield fenced(textwrap.dedent(paragraph.strip().removeprefix("\b\n")))
        else:
            yield prose(paragraph)


def fenced(text):
    return f"```text\n{text.strip(chr(10))}\n```"


def about(thing):
    """A thing's own docstring, on one line."""
    return prose(thing.__doc__ or "")


def table(headings, rows):
    """With no column that is empty throughout."""
    rows = [[str(cell).replace("|", "\\|") for cell in row] for row in rows]
    used = [n for n in range(len(headings)) if any(row[n] for row in rows)]
    lines = [f"| {' | '.join(row[n] for n in used)} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(used) + "|", *lines[1:]]) if rows else ""


def listed(names):
    return ", ".join(f"`{name}`" for name in names)


@cache
def notes(owner):
    """The `#:` comments of a module, or of a class and its parents, by the name that each is on."""
    found = {}
    for source in reversed(getattr(owner, "__mro__", [owner])):
        if getattr(source, "__module__", source.__name__).startswith("wealwoe"):
            found |= notes_in(inspect.getsource(source))
    return found


def notes_in(source):
    found, words = {}, []
    for line in source.splitlines():
        code, marked, comment = line.partition("#:")
        words += [comment] if marked else []
        if name := _NAMED.match(code):
            found |= {name[1]: prose(" ".join(words))} if words else {}
            words = []
    return found
