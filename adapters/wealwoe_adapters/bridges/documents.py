"""Lines and JSON values from a stream of text, within stated limits."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from wealwoe_adapters.bridges.found import Skipped, Unreadable

MOST_LINE = 1_000_000  #: Characters in a line of text or of a spreadsheet
MOST_JSON = 64_000_000  #: Characters in one JSON value, unless it has one message a line

_SPACE = re.compile(r"[\s\ufeff]*")
_JSON_AT_ONCE = re.compile(r'(?=\s*+(?:\{\s*+(?:"|$)|\[\s*+(?:[{\]]|"\{|$)))')
_JSON_BELOW_TITLE = re.compile(r'(?:\s*+[^\n]{1,200}+\n){1,3}?(?=\s*+(?:\[\s*+)?\{\s*+")')
_JSON_IN_SCRIPT = re.compile(
    r"\s*+(?:export default|(?:(?:export )?(?:const|let|var) )?[\w.$]{1,80}+ ?=)"
    r"(?=\s*+[\[{]\s*+[{\"])"
)
_BAD_JSON = (ValueError, RecursionError)


def lines(chunks: Iterable[str], most: int = MOST_LINE) -> Iterator[str]:
    """Lines with their ends. The last has none if the file has none."""
    held: list[str] = []
    size, number = 0, 1
    for chunk in chunks:
        *whole, rest = chunk.split("\n")
        for line in whole:
            if size + len(line) > most:
                raise _too_long(number, most)
            yield "".join([*held, line, "\n"])
            held, size, number = [], 0, number + 1
        held.append(rest)
        size += len(rest)
        if size > most:
            raise _too_long(number, most)
    if size:
        yield "".join(held)


def _too_long(number: int, most: int) -> Unreadable:
    return Unreadable(f"Line {number} is longer than the limit of {most:,} characters.")


def parsed(text: str) -> Any:
    """The JSON value of a text, or None."""
    try:
        return json.loads(text)
    except _BAD_JSON:
        return None


def json_lines(chunks: Iterable[str]) -> Iterator[tuple[str, Any] | Skipped]:
    """Each line's value. A bad line is skipped, unless it shows that the file was cut.

    A list with one message on each line is read in this way too, and so can be of any length.
    """
    in_list = False
    for number, line in enumerate(lines(chunks, MOST_JSON), 1):
        text = line.strip().lstrip("\ufeff").removesuffix(",")
        if text in ("[", "]"):
            in_list = text == "["
        if text in ("", "[", "]"):
            continue
        if in_list and text.endswith("}]"):
            text, in_list = text[:-1], False
        value = parsed(text)
        if value is not None:
            yield from _messages(value, f"line {number}")
        elif text.startswith("{") and not line.endswith("\n"):
            raise Unreadable(
                f"The file is cut short: it ends in the middle of line {number}. "
                "Save it again, or delete that line to import the rest."
            )
        else:
            yield Skipped(f"line {number}", "not valid JSON")
    if in_list:
        raise Unreadable("The file is cut short: its list of messages is never closed.")


def json_start(head: str) -> int | None:
    """Where a text's JSON starts: at once, in a script, or below a title or a code fence."""
    found = (
        _JSON_AT_ONCE.match(head) or _JSON_IN_SCRIPT.match(head) or _JSON_BELOW_TITLE.match(head)
    )
    return found.end() if found else None


def json_document(chunks: Iterable[str], start: int) -> Iterator[tuple[str, Any] | Skipped]:
    """The messages of a JSON list, or of several values that follow each other."""
    held, size = [], 0
    for chunk in chunks:
        held.append(chunk)
        size += len(chunk)
        if size > MOST_JSON:
            raise Unreadable(
                f"This JSON is longer than the limit of {MOST_JSON:,} characters. "
                "JSON Lines, with one message a line, can be of any length."
            )
    text = "".join(held).rstrip().removesuffix("```").removesuffix(";")
    del held
    for number, line in enumerate(text[:start].split("\n"), 1):
        if line.strip() and not _JSON_IN_SCRIPT.match(text):
            yield Skipped(f"line {number}", "not valid JSON")
    at, number = start, 0
    while (at := _skip_space(text, at)) < len(text):
        try:
            value, at = json.JSONDecoder().raw_decode(text, at)
        except json.JSONDecodeError as error:
            cut = error.msg.startswith("Unterminated") or not re.search(r"[\]}]", text[error.pos :])
            cause = "The file is cut short" if cut else "The file is not valid JSON"
            raise Unreadable(
                f"{cause}: it breaks off at line {error.lineno}, column {error.colno}."
            ) from error
        except _BAD_JSON as error:
            raise Unreadable("This JSON is nested too deeply, or has a huge number.") from error
        for _, message in _messages(value, ""):
            number += 1
            yield f"message {number}", message


def _skip_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _messages(value: Any, place: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and isinstance(value.get("messages"), list):
        value = value["messages"]
    if isinstance(value, list):
        for number, message in enumerate(value, 1):
            yield f"{place}, message {number}", message
    else:
        yield place, value


def objects(value: object) -> list[dict[str, Any]]:
    """The objects in what ought to be a list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_of(value: object) -> str:
    return value if isinstance(value, str) else ""
