"""Typed lines about evenings and past rolls."""

from collections.abc import Iterable
from typing import get_args

from wealwoe.field_types import Outcome
from wealwoe.lines.line import Line
from wealwoe.log.json_form import Json
from wealwoe.log.records import Record
from wealwoe.views.history import Ending, Mark

SHOWN = 20
OUTCOMES = (*get_args(Outcome), *get_args(Ending), *get_args(Mark), "double", "won", "lost", "draw")


def session(line: Line) -> Json:
    return {"name": line.prose()} if line else {}


def find(line: Line) -> Json:
    """Names and outcomes come in any order, and the other words are a part of the label."""
    fields: Json = {"seats": [], "characters": [], "outcomes": []}
    while line:
        if seat := line.maybe_seat():
            fields["seats"].append(seat)
        elif line.take("as"):
            fields["characters"].append(line.name("a character", line.characters()))
        elif character := line.known(line.characters()):
            fields["characters"].append(character)
        elif outcome := line.keyword({word: word for word in OUTCOMES}):
            fields["outcomes"].append(outcome)
        else:
            fields["label"] = f"{fields.get('label', '')} {line.name('a label')}".strip()
    return fields


def answer(question: Json, log: Iterable[Record]) -> list[str]:
    from wealwoe.history import evenings, rolls

    if question["ask"] == "evenings":
        listed = [f"{each.title} ({evenings.records_of(each)})" for each in evenings.evenings(log)]
        return listed or ["Nothing has happened yet."]
    wanted = rolls.Wanted(
        seats=tuple(question["seats"]),
        characters=tuple(question["characters"]),
        label=question.get("label", ""),
        outcomes=tuple(question["outcomes"]),
    )
    count, found = rolls.latest(log, wanted, SHOWN)
    more = [f"These are the latest {SHOWN} of {count:,}."] if count > SHOWN else []
    return [*map(rolls.line, found), *more] or ["No roll fits."]
