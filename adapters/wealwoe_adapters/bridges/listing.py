"""What an import found, as lines for a person or as JSON."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from wealwoe.narration.phrases import counted
from wealwoe_adapters.bridges.found import Die, Found, Note, Roll
from wealwoe_adapters.text import printable

_IN_MEMORY = 1 << 22
_MOST_NOTES = 100
_OTHER_NOTES = "Other notes."


class Listing:
    """Holds the output back until the whole file has been read, on disk if it is long.

    So a file that turns out to be cut short prints its error and nothing else.
    """

    def __init__(self, stack: ExitStack, *, as_json: bool) -> None:
        self._as_json = as_json
        self._parts: dict[str, IO[str]] = {
            part: stack.enter_context(SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="utf-8"))  # noqa: SIM115
            for part in ("rolls", "skipped", "failed")
        }
        self.counts: Counter[str] = Counter()
        self._sources: dict[str, None] = {}
        self._notes: dict[str, tuple[str, int]] = {}

    def add(self, item: Found) -> None:
        if isinstance(item, Note):
            self._note(item.text, item.place)
        elif not isinstance(item, Roll):
            data = {"place": item.place, "reason": item.reason}
            self._write("skipped", data if self._as_json else f"  {item.place}: {item.reason}")
        else:
            self._sources[item.source] = None
            self._write("rolls", _roll_json(item) if self._as_json else _roll_line(item))
            if item.faults:
                self._write("failed", f"  {item.place}, {item.who}: {' '.join(item.faults)}")
            self.counts["unchecked"] += bool(item.unchecked)
            for reason in item.unchecked:
                self._note(reason, item.place)
            if any(die.sides is None for die in item.dice):
                hint = " Give it with --sides." if item.source in ("spreadsheet", "tally") else ""
                self._note(
                    f"The die's size is not known, so faces are not checked.{hint}", item.place
                )

    def _note(self, text: str, place: str) -> None:
        if text not in self._notes and len(self._notes) >= _MOST_NOTES:
            text = _OTHER_NOTES
        first, count = self._notes.get(text, (place, 0))
        self._notes[text] = first, count + 1

    def _write(self, part: str, entry: str | dict[str, Any]) -> None:
        if isinstance(entry, str):
            self._parts[part].write(printable(entry) + "\n")
        else:
            self._parts[part].write((",\n" if self.counts[part] else "\n") + json.dumps(entry))
        self.counts[part] += 1

    def _held(self, part: str) -> Iterator[str]:
        self._parts[part].seek(0)
        return iter(lambda: self._parts[part].read(1 << 16), "")

    def output(self) -> Iterator[str]:
        return self._json() if self._as_json else self._text()

    def _json(self) -> Iterator[str]:
        yield '{"rolls": ['
        yield from self._held("rolls")
        yield '],\n"skipped": ['
        yield from self._held("skipped")
        notes = [
            {"note": text, "count": count, "first": first}
            for text, (first, count) in self._notes.items()
        ]
        counts = {name: self.counts[name] for name in ("rolls", "failed", "unchecked", "skipped")}
        yield f'],\n"notes": {json.dumps(notes)},\n"counts": {json.dumps(counts)}}}\n'

    def _text(self) -> Iterator[str]:
        yield from self._held("rolls")
        for part, title in (("skipped", "Skipped"), ("failed", "Failed a check")):
            if self.counts[part]:
                yield f"\n{title}:\n"
                yield from self._held(part)
        if self._notes:
            yield "\nNotes:\n"
        for text, (first, count) in self._notes.items():
            more = f" and {count - 1:,} more" if count > 1 else ""
            yield printable(f"  {first}{more}: {text}") + "\n"
        rolls, kinds = self.counts["rolls"], ", ".join(self._sources)
        yield f"\n{counted(rolls, 'roll')} read"
        yield printable(f" ({kinds}): " if kinds else ": ")
        yield (
            f"{self.counts['failed']:,} failed a check, {self.counts['unchecked']:,} could not be "
            f"fully checked. {self.counts['skipped']:,} skipped.\n"
        )


def _roll_json(roll: Roll) -> dict[str, Any]:
    return {
        "who": roll.who,
        "total": roll.total,
        "dice": [
            {"sides": die.sides, "face": die.face, "kept": die.kept}
            | ({} if die.value is None else {"value": die.value})
            | ({} if die.thrown else {"thrown": False})
            for die in roll.dice
        ],
        "modifier": roll.modifier,
        "formula": roll.formula,
        "label": roll.label,
        "when": roll.when.ms,
        "time": roll.when.text,
        "source": roll.source,
        "place": roll.place,
        "faults": roll.faults,
        "unchecked": roll.unchecked,
    }


def _roll_line(roll: Roll) -> str:
    faces = f"({', '.join(map(_face, roll.dice))})"
    total = "" if roll.total is None else f"= {roll.total}"
    what = " ".join(filter(None, (roll.formula, faces, total)))
    parts = roll.place, roll.when.text, roll.who, what, roll.label, "FAILS" * bool(roll.faults)
    return "  ".join(filter(None, parts))


def _face(die: Die) -> str:
    value = "" if die.value is None else f" as {die.value}"
    return f"{die.face}{value}" if die.kept else f"{die.face} dropped"
