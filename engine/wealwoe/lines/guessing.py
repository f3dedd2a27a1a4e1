"""What a line may leave out, as the table shows it: who acts, on which roll, and a d10's 0."""

from collections.abc import Sequence

from wealwoe.errors import Refused
from wealwoe.field_types import Grade
from wealwoe.lines.combat import aimed
from wealwoe.lines.line import Unclear, written
from wealwoe.log.json_form import Json, command_from_json
from wealwoe.log.shapes import Malformed
from wealwoe.log.tags import NAME_OF
from wealwoe.narration.phrases import a_face, counted, dice, listed
from wealwoe.notation import Draw
from wealwoe.play.choices import keepable_by_faces
from wealwoe.play.decide import attempt
from wealwoe.play.legal import Rehearsal, legal
from wealwoe.state import OpenRoll, State
from wealwoe.systems.common import pick

_MOVES = {"throw", "aid", "add", "pass", "close", "discard", "keep", "portent", "vote"}
_MOVES |= {"inspire", "luck", "reroll", "withdraw"}


def completed(message: Json, state: State) -> Json:
    do = message.get("do")
    if do is None:
        return message
    if do == "damage":
        aimed(message, state)
        _unless_faces_are_plain(message, state)
    if do in _MOVES and state.gm:
        _find_move(message, state)
    elif "by" not in message and do in ("join", "prefer", "spend", "nonce"):
        message["by"] = _only_candidate(do, state)
    message.setdefault("by", state.gm)
    roll = state.open_roll(message.get("roll"))
    roll = roll or (state.open[0] if len(state.open) == 1 and "roll" not in message else None)
    if do == "discard" and "face" in message:
        _name_discard(message, roll)
    elif do == "keep" and "pair" in message:
        message["dice"] = _kept(message.pop("pair"), roll, state)
    elif do == "portent" and "pair" in message:
        message["pair"] = [face or 10 for face in message["pair"]]
    elif "faces" in message:
        _read_faces(message, state)
    return message


def _unless_faces_are_plain(message: Json, state: State) -> None:
    """One who has doubled the dice by hand, and thrown them, means just those."""
    if {"formula", "faces"} <= message.keys() and not message.keys() & {"roll", "for", "critical"}:
        tied, plain = ({"by": state.gm, **message, "do": do} for do in ("damage", "dice"))
        counts = [len(dice_for(each, state) or ()) for each in (tied, plain)]
        if counts[0] != counts[1] == len(message["faces"]):
            message["do"] = "dice"


def _find_move(message: Json, state: State) -> None:
    """Name the seat and the roll, where only one of each can make this move."""
    do, stand_in = message["do"], message.get("for")
    if stand_in:
        message.setdefault("by", state.gm)
    if "by" in message and ("roll" in message or len(state.open) < 2 or do == "vote"):
        return
    if stand_in:
        found = {(message["by"], r.roll) for r in state.open if stand_in in r.waiting_on}
    else:
        seats = [message["by"]] if "by" in message else [seat.name for seat in state.seats]
        moves = [move for seat in seats for move in legal(state, seat) if NAME_OF[type(move)] == do]
        found = {(move.by, getattr(move, "roll", 0)) for move in moves}
    found = {(seat, roll) for seat, roll in found if message.get("roll") in (None, roll)}
    who, rolls = sorted({seat for seat, _ in found}), sorted({roll for _, roll in found})
    if len(who) > 1:
        raise Unclear(f"Say who: {listed(who)} can each {do}, as in `{written(who[0])} {do}`.")
    if len(rolls) > 1:
        raise Unclear(f"Say which roll: {' or '.join(f'#{roll}' for roll in rolls)}.")
    if found:
        message["by"] = who[0]
        if len(state.open) > 1 and do != "vote":
            message["roll"] = rolls[0]
    elif "by" not in message and do != "close":
        raise Unclear(f"Nobody can {do} now. `moves` lists what can be done.")


def _only_candidate(do: str, state: State) -> str:
    witnesses = {pending.witness for pending in state.throws}
    if do == "nonce" and len(witnesses) < 2:
        return witnesses.pop() if witnesses else state.gm
    if do == "spend" and state.ten_dice != "party":
        return state.gm
    raise Unclear(f"Say who, as in `NAME {do}`.")


def _name_discard(message: Json, roll: OpenRoll | None) -> None:
    message["face"] = face = message["face"] or 10
    if roll and roll.phase == "discarding" and face not in (left := pick(roll.dice, roll.in_play)):
        raise Unclear(f"No die on the table shows {a_face(face)}. They show {listed(left)}.")


def _kept(faces: list[int], roll: OpenRoll | None, state: State) -> list[int]:
    if roll is None or roll.phase != "choosing":
        return [0, 1]  # the table refuses this, and says why
    wanted = sorted(face or 10 for face in faces)
    pairs = keepable_by_faces(state, roll)
    if tuple(wanted) not in pairs:
        choices = " or ".join(f"{low} {high}" for low, high in sorted(pairs))
        raise Unclear(f"{listed(wanted)} cannot be kept. Keep {choices}.")
    return list(pairs[tuple(wanted)])


class _Onlooker(Rehearsal):
    """Notes the dice that are asked for. Which follow a formula's first turns on those `typed`."""

    sides: tuple[int, ...] | None = None
    drawn: tuple[int, ...] = ()
    ran_out = False

    def __init__(self, typed: Sequence[int] = ()) -> None:
        self.typed = typed

    def throw(self, seq: int, sides: tuple[int, ...]) -> tuple[tuple[int, ...], Grade]:
        self.sides = sides
        return super().throw(seq, sides)

    def throw_on(self, seq: int, first: tuple[int, ...]) -> tuple[Draw, Grade]:
        self.sides = first
        made_up, grade = super().throw_on(seq, first)

        def draw(index: int, sides: int) -> int:
            if index >= len(self.typed):
                self.ran_out = True
                return made_up(index, sides)
            self.drawn += (sides,)
            return _as_marked(self.typed[index], sides)

        return draw, grade


def dice_for(message: Json, state: State) -> tuple[int, ...] | None:
    """The dice that a command would throw, by trying it. None if it is refused or throws none."""
    onlooker = _Onlooker(message.get("faces") or ())
    tried = {key: value for key, value in message.items() if key not in ("faces", "hidden_dc")}
    tried.pop("hidden", None)
    try:
        attempt(state, command_from_json(tried), onlooker)
    except (Refused, Malformed):
        return None
    if onlooker.drawn:
        return None if onlooker.ran_out else onlooker.drawn
    return onlooker.sides


def _read_faces(message: Json, state: State) -> None:
    sides, faces = dice_for(message, state), message["faces"]
    if sides is None:
        return
    if len(sides) != len(faces):
        advice = " A modifier has a sign, as in +3." if message["do"] == "roll" else ""
        wanted = counted(len(sides), "face")
        raise Unclear(f"This throws {dice(sides)}: type {wanted}, not {len(faces)}.{advice}")
    message["faces"] = list(map(_as_marked, faces, sides))


def _as_marked(face: int, sides: int) -> int:
    """A d10 is marked 0 for its 10, and percentile dice 00 for their 100."""
    return sides if face == 0 and sides in (10, 100) else face
