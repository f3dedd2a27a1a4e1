"""The lines with which people come and go."""

from wealwoe.lines.line import Line
from wealwoe.log.json_form import Json


def remove(line: Line) -> list[Json]:
    return [{"seat": seat} for seat in line.seats()]


def rename(line: Line) -> Json:
    """Only `to` tells a seat from the first word of a name, as in `rename Ann Lee`."""
    words, seat = list(line.words), line.maybe_seat()
    if line.peek() != "to":
        line.words, seat = words, None
    line.take("to")
    whose = {"seat": seat} if seat else {}
    if len(line.words) == 1 and line.take("none"):
        return whose
    return {**whose, "name": line.rest("the name to show, or `none`")}


def hand_over(line: Line) -> Json:
    if len(line.words) > 1:
        line.take("to")
    return {"to": line.seat("the new GM")}
