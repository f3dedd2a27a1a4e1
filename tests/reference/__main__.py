"""Writes docs/reference from the code: `python tests/reference`."""

import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).parents[1])

from reference.pages import FOLDER, pages  # noqa: E402

for name, text in pages().items():
    (FOLDER / name).write_text(text, "utf-8", newline="\n")
