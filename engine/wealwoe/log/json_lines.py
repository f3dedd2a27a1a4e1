"""The JSON Lines form: one record a line, which converts back to the very same bytes."""

import json
import re
from collections.abc import Iterable, Iterator

from wealwoe import limits
from wealwoe.errors import DamagedLog, LogError, NewerLog
from wealwoe.log import json_form, wire
from wealwoe.log.json_form import Json
from wealwoe.log.records import FORMAT, Entry, Record, encode_body
from wealwoe.log.shapes import Malformed, Unknown

EXCERPT = "excerpt"  # the key of the line that heads some records of a log
_KEYS = {"seq", "time", "command", "events", "hash"}
_SPREAD = re.compile(r"[{[]$|\[\s*\{")


def record_to_json(record: Record) -> Json:
    return {
        **({"format": FORMAT} if record.seq == 1 else {}),
        "seq": record.seq,
        "time": record.time,
        "command": json_form.to_json(record.command),
        "events": [json_form.to_json(event) for event in record.events],
        "hash": record.hash.hex(),
    }


def record_to_line(record: Record) -> str:
    """ASCII only, so that no editor's encoding and no terminal can make anything else of it."""
    return json.dumps(record_to_json(record))


def entries_from_lines(lines: Iterable[str]) -> Iterator[Entry]:
    """Blank lines, byte order marks and the order of keys mean nothing."""
    seq = 0
    for number, line in enumerate(lines, 1):
        if not (text := line.strip().lstrip("\ufeff")):
            continue
        seq += 1
        if seq == 1 and _SPREAD.match(text):
            raise LogError(
                "This is not a wealwoe log: it is indented JSON or an array, and a log has one "
                "record a line. If it was one, `jq -c .` or `jq -c '.[]'` puts it back."
            )
        try:
            shown = strict_json(text)
        except Malformed as error:
            if seq == 1:
                raise LogError(f"This is not a wealwoe log: line {number} is not JSON.") from error
            raise DamagedLog(seq, f"line {number} is not whole, valid JSON") from error
        if isinstance(shown, dict) and EXCERPT in shown:
            raise LogError(
                f"Line {number} says that this is an excerpt. It is not a whole log, so it cannot "
                "be replayed or audited. Ask for the whole log."
            )
        if seq == 1 and not (isinstance(shown, dict) and {"seq", "hash"} <= shown.keys()):
            is_message = isinstance(shown, dict) and shown.keys() & {"do", "ask"}
            advice = " It is a message: give those to `wealwoe run` on standard input."
            raise LogError(
                f"This is not a wealwoe log: line {number} is not a record."
                + advice * bool(is_message)
            )
        yield entry_from_json(shown, seq)


class Lines:
    """The entries in a file's lines. Once they run out, `torn` is the size of a cut last line."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines, self._count = lines, 0
        self.torn = 0

    def __iter__(self) -> Iterator[Entry]:
        for entry in entries_from_lines(self._whole()):
            self._count += 1
            yield entry
        if not self._count:
            raise LogError("This file is blank, so it is not a wealwoe log.")

    def _whole(self) -> Iterator[str]:
        for line in self._lines:
            if len(line) > limits.RECORD_BYTES:
                cause = f"line is longer than {limits.RECORD_BYTES:,} characters"
                if self._count:
                    raise DamagedLog(self._count + 1, f"its {cause}")
                raise LogError(f"This is not a wealwoe log: its first {cause}.")
            if self._count and _stops_short(line):
                self.torn = len(line)
                return
            yield line


def _stops_short(line: str) -> bool:
    """Whether this is a last line that was cut, rather than a whole one with something wrong."""
    if line.endswith("\n") or not line.lstrip().startswith("{"):
        return False
    try:
        json.JSONDecoder().raw_decode(line.lstrip())
    except json.JSONDecodeError as error:
        # The parser got as far as the last word, or the last string, and found no end to it.
        rest = error.doc[error.pos :]
        return error.msg.startswith("Unterminated") or not any(mark in rest for mark in ',"]}')
    except (ValueError, RecursionError):
        pass
    return False


def entry_from_json(shown: object, seq: int) -> Entry:
    """A record's JSON form as a store's entry, unchecked. `seq` names it in an error."""
    if not isinstance(shown, dict):
        raise DamagedLog(seq, "it is not a JSON object")
    version = shown.get("format", FORMAT)
    if type(version) is int and version > FORMAT:
        raise NewerLog(f"This log has format {version}")
    if shown.keys() - {"format"} != _KEYS or version != FORMAT:
        raise DamagedLog(seq, f"its keys are not {', '.join(sorted(_KEYS))}")
    try:
        numbered, time, events = shown["seq"], shown["time"], shown["events"]
        if not all(type(n) is int and 0 <= n <= limits.WHOLE_NUMBER for n in (numbered, time)):
            raise Malformed("`seq` and `time` must be whole numbers.")
        if type(events) is not list or type(shown["hash"]) is not str:
            raise Malformed("`events` must be a list, and `hash` text.")
        command = wire.dump(json_form.command_from_json(shown["command"]))
        body = encode_body(time, command, map(json_form.event_from_json, events))
        return numbered, body, bytes.fromhex(shown["hash"])
    except Unknown as error:
        raise NewerLog(f"Record {seq} holds something unknown ({error})") from error
    except Malformed as error:
        raise DamagedLog(seq, str(error).removesuffix(".")) from error
    except ValueError as error:
        raise DamagedLog(seq, "its hash is not hex") from error


def strict_json(text: str) -> object:
    """JSON with no repeated key, since two readers could each take another of its values."""
    try:
        return _STRICT.decode(text)
    except json.JSONDecodeError as error:
        raise Malformed(f"This is not JSON: {error.msg} at character {error.pos + 1}.") from error
    except RecursionError as error:
        raise Malformed(f"JSON can be nested {limits.NESTING} deep at most.") from error
    except ValueError as error:
        raise Malformed("A number in this JSON is far too long.") from error


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise Malformed(f"The key {json_form.describe(key)} stands twice. Give it once.")
        found[key] = value
    return found


_STRICT = json.JSONDecoder(object_pairs_hook=_unique)
