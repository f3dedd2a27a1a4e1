"""Our own logs, when they are handed to a command that also takes other files."""

from collections.abc import Callable, Iterator
from pathlib import Path

from wealwoe.errors import LogError
from wealwoe.log.frames import MAGIC
from wealwoe.log.json_lines import EXCERPT
from wealwoe.log.records import Record, open_records
from wealwoe_adapters.stores import read_entries
from wealwoe_adapters.text import first_bytes, open_text

TORN = "The log's last record is unfinished, as after a crash, and is left out."


def is_log(path: Path) -> bool:
    """Whether a file is meant as a log, in either form, sound or not."""
    if not path.is_file():
        return False  # a pipe can be read only once
    if _is_binary(path):
        return True
    with open_text(path) as text:
        first = text.read(1 << 16).lstrip().partition("\n")[0]
    is_record = first.startswith("{") and '"seq"' in first and '"command"' in first
    return is_record or first.startswith(f'{{"{EXCERPT}"')  # which is refused as one


def whole_log(path: Path, warn: Callable[[str], None]) -> Iterator[Record]:
    """A log's records. A torn .wwlog was never more than these, but cut JSON Lines were."""
    entries = read_entries(path)
    yield from open_records(entries)
    if entries.torn and path.is_file() and not _is_binary(path):
        raise LogError(
            "The file is cut short: it ends in the middle of a record. "
            "Export it again, or delete its last line to use the rest."
        )
    if entries.torn:
        warn(TORN)


def _is_binary(path: Path) -> bool:
    return MAGIC[1:6] in (first_bytes(path, len(MAGIC)) or b"")
