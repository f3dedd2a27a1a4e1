"""What follows the verbs about seats: coming and going, names and grants."""

from typing import get_args

from wealwoe import limits
from wealwoe.field_types import Scope, Wait
from wealwoe.lines.line import Line, same_name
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


def join(line: Line) -> list[Json]:
    seats, joining = [seat.name for seat in line.state.seats], list[Json]()
    while line:
        name = line.name("a name", seats)
        joining.append({"by": name})
        if len(seats) <= limits.SEATS:  # the rest are refused, and would only slow the reading
            seats.append(name)
        line.take("and")
    return joining or [{}]


def presence(line: Line) -> list[Json]:
    return remove(line) if line else [{}]


def prefer(line: Line) -> Json:
    return {"wait": line.choice(get_args(Wait), "a way to wait")}


def _feature(line: Line, seat: str, name: str) -> str:
    held = [grant.feature for grant in line.state.grants if grant.seat == seat]
    return same_name(name, held) or name


def grant(line: Line) -> Json:
    seat, scope = line.seat(), {}
    if len(line.words) > 1 and line.words[-1].key in get_args(Scope):
        scope = {"on": line.words.pop().key}
        if line.words[-1].key == "on":
            line.words.pop()
    return {"seat": seat, "feature": _feature(line, seat, line.rest("the feature's name")), **scope}


def revoke(line: Line) -> Json:
    seat = line.seat()
    return {"seat": seat, "feature": _feature(line, seat, line.rest("the feature's name"))}
