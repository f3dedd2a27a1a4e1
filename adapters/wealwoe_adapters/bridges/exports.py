"""A game as Markdown, as CSV, or as Foundry chat messages. Each can be imported again."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from wealwoe import events as e
from wealwoe.history.stretch import WHOLE, Stretch
from wealwoe.log.records import Record
from wealwoe.narration import narrate
from wealwoe.state import State
from wealwoe_adapters.bridges import games, workings
from wealwoe_adapters.bridges.found import Die, tidy
from wealwoe_adapters.bridges.games import Played
from wealwoe_adapters.bridges.markup import (
    escape_foundry,
    escape_markdown,
    foundry_name,
    guard_cell,
)
from wealwoe_adapters.text import printable

_COLUMNS = (
    *("Number", "Timestamp", "Character", "Seat", "Label", "System"),
    *("Dice", "Modifier", "Total", "DC", "Outcome"),
)
_ROLL_TYPE = 5
# A recap gives each roll one line, and leaves out the table's bookkeeping.
_UNTOLD = (
    *(e.RollCalled, e.RollWaiting, e.DiceThrown, e.SeatPassed, e.WindowShut, e.DieDiscarded),
    *(e.DiceKept, e.RollSettled, e.RollReread, e.RollImported, e.DiceRevealed, e.ContestScored),
    *(e.VoteWaiting, e.VoteCast, e.WaitPreferred, e.KeyDeclared, e.AlarmChanged),
    *(e.ThrowRequested, e.ThrowWitnessed, e.DiceContinued, e.FormulaWorked),
)


def as_markdown(
    records: Iterable[Record], stretch: Stretch = WHOLE, title: str = ""
) -> Iterator[str]:
    """The lines of a recap, in the Markdown that Discord and CommonMark share."""
    for at, entry in enumerate(games.entries(records, _tell, stretch)):
        if at == 0:
            yield f"# Recap: {escape_markdown(title)}\n\n" if title else "# Recap\n\n"
        if isinstance(entry, str):
            yield f"- {escape_markdown(entry)}\n"
            continue
        roll = entry.roll
        label = f", *{text}*" if (text := escape_markdown(roll.label)) else ""
        dice = workings.write(roll.dice, entry.constant)
        total = "?" if roll.total is None else roll.total
        reading = f" · {escape_markdown(entry.reading)}" if entry.reading else ""
        yield f"- 🎲 **{escape_markdown(roll.who) or '?'}**{label}: {dice} = `{total}`{reading}\n"


def _tell(event: e.Event, before: State) -> str | None:
    return None if isinstance(event, _UNTOLD) else narrate(event, before)


def as_csv(records: Iterable[Record], stretch: Stretch = WHOLE) -> Iterator[str]:
    """The lines of a sheet with one row for each roll."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")

    def line(cells: Iterable[str | float | None]) -> str:
        writer.writerow([guard_cell(printable(c)) if isinstance(c, str) else c for c in cells])
        text = buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()
        return text

    yield line(_COLUMNS)
    for played in games.rolls(records, stretch):
        roll = played.roll
        dice = workings.write(roll.dice, played.constant)
        yield line(
            (
                *(played.number, roll.when.text, roll.who, played.seat, roll.label),
                *(played.system or roll.source, dice, roll.modifier, roll.total),
                *(played.dc, played.outcome),
            )
        )


def as_foundry(
    records: Iterable[Record],
    left_out: Callable[[Played], None] = lambda played: None,
    *,
    version: int = 12,
    stretch: Stretch = WHOLE,
) -> Iterator[str]:
    """The lines of a JSON list of chat messages, in the shape of this version of Foundry.

    Foundry cannot show an imported roll with no total or no die size: those go to `left_out`.
    """
    # Versions 10 and 11 draw dice only for the type ROLL. From 12, a type is a system's own text.
    kind = {"type": _ROLL_TYPE} if version < 12 else {}
    opening = "["
    for played in games.rolls(records, stretch):
        if played.roll.total is None or any(die.sides is None for die in played.roll.dice):
            left_out(played)
            continue
        yield f"{opening}\n{json.dumps(kind | foundry_message(played))}"
        opening = ","
    yield "[]\n" if opening == "[" else "\n]\n"


def foundry_message(played: Played) -> dict[str, Any]:
    """The data of a ChatMessage in version 12 and later."""
    roll = played.roll
    facts = {"roll": played.number, "seat": played.seat, "dc": played.dc, "outcome": played.outcome}
    return {
        "speaker": {"alias": foundry_name(roll.who)},
        **({} if roll.when.ms is None else {"timestamp": roll.when.ms}),
        "flavor": escape_foundry(" · ".join(filter(None, (roll.label, played.reading)))),
        "content": str(roll.total),
        "rolls": [json.dumps(_roll(played))],
        "whisper": [],
        "blind": False,
        "flags": {"wealwoe": facts | {"who": roll.who}},
    }


def _roll(played: Played) -> dict[str, Any]:
    # Each term with its sign and its text. No modifier is written: at our table, people choose.
    parts: list[tuple[str, str, dict[str, Any]]] = []
    for (sides, minus, thrown), dice in workings.runs(played.roll.dice):
        results = [_result(die, minus) for die in dice]
        term = _term("Die", number=len(dice), faces=sides, modifiers=[], results=results)
        text = f"{len(dice)}d{sides}"
        if not thrown:
            term["options"], text = (
                {"flavor": workings.NOT_THROWN},
                f"{text}[{workings.NOT_THROWN}]",
            )
        parts.append(("-" if minus else "+", text, term))
    if played.constant or not parts:
        size = tidy(abs(played.constant))
        sign = "-" if played.constant < 0 else "+"
        parts.append((sign, str(size), _term("NumericTerm", number=size)))
    if parts[0][0] == "-":
        parts.insert(0, ("+", "0", _term("NumericTerm", number=0)))
    signed = ((_term("OperatorTerm", operator=sign), term) for sign, _, term in parts)
    return {
        "class": "Roll",
        "options": {},
        "dice": [],
        "formula": " ".join(f"{sign} {text}" for sign, text, _ in parts)[2:],
        "total": played.roll.total,
        "evaluated": True,
        "terms": [term for pair in signed for term in pair][1:],
    }


def _term(kind: str, **fields: Any) -> dict[str, Any]:
    return {"class": kind, "options": {}, "evaluated": True, **fields}


def _result(die: Die, minus: bool) -> dict[str, Any]:
    result: dict[str, Any] = {"result": die.face, "active": die.kept}
    if not die.kept:
        result["discarded"] = True
    if die.value is not None and not minus:
        result["count"] = die.value
    return result
