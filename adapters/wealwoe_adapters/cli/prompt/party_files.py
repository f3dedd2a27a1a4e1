"""A party's file, which only the prompt can reach."""

import os
from pathlib import Path

from wealwoe import limits
from wealwoe.lines.line import Unclear
from wealwoe.lines.party import looks_like_party
from wealwoe_adapters.text import open_text, sentence


def read(name: str) -> str:
    try:
        with open_text(Path(name).expanduser()) as file:
            text = file.read(limits.MESSAGE_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise Unclear(sentence(error)) from None
    if "\0" in text:
        raise Unclear(f"{name} is not text. Save the sheet as CSV, or copy its cells and paste.")
    return text


def save(name: str, text: str) -> None:
    """For its owner's eyes only, as it holds the hidden characters."""
    try:
        path = Path(name).expanduser()
        if path.exists() and not looks_like_party(read(name)):
            raise Unclear(f"{name} holds something other than a party. Choose another name.")
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        # Without the mark, Excel misreads accents.
        with open(descriptor, "w", encoding="utf-8-sig", newline="") as file:
            file.write(text)
    except (OSError, ValueError, RuntimeError) as error:
        raise Unclear(sentence(error)) from None
