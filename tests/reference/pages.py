"""Every page of docs/reference, and their index."""

import re
from pathlib import Path

from reference import commandline, javascript, layouts, protocol, python, server, tables
from reference.markdown import table
from reference.objects import Objects

FOLDER = Path(__file__).parents[2] / "docs" / "reference"
_MARK = "<!-- Written by `python tests/reference`. Change the code, and run that. -->"


def pages():
    """Each file's name and text."""
    objects = Objects()
    written = {
        "command-line.md": commandline.page(),
        "typed-lines.md": tables.typed_lines(),
        "audit.md": tables.audit(objects),
        "limits.md": tables.limits(),
        "protocol.md": protocol.messages(objects),
        "events.md": protocol.events(objects),
        "server.md": server.page(objects),
        "objects.md": objects.page(),  # after the pages that refer to them
        "python.md": python.page(),
        "javascript.md": javascript.page(),
        "layouts.md": layouts.page(),
    }
    blocks = {name: [*filter(None, page)] for name, page in written.items()}
    blocks["README.md"] = [*_index(blocks)]
    return {name: "\n\n".join([*page, _MARK]) + "\n" for name, page in blocks.items()}


def _index(blocks):
    yield "# Reference"
    yield "These pages are for looking things up. They are generated from the code."
    rows = (
        (f"[{title.removeprefix('# ')}]({name})", re.split(r"(?<=\.)\s", opening)[0])
        for name, (title, opening, *_) in blocks.items()
    )
    yield table(("Page", "Holds"), rows)
