"""What a seat, or a spectator, may send: nothing in another's name."""

from wealwoe.errors import Refused
from wealwoe.log.json_form import Json

SPECTATOR = ""  # no seat can have this name
_FOR_SEATS = ("legal", "advice")


def signed(message: Json, sender: str) -> Json:
    """The message with its sender as `by`, or `Refused`."""
    by = sender or None
    if message.get("by") not in (None, by):
        who = f"the seat {sender}" if sender else "a spectator"
        raise Refused("not-allowed", f"You are {who}, and speak for no other. Leave out `by`.")
    if not sender and ("do" in message or message.get("ask") in _FOR_SEATS):
        raise Refused("not-allowed", "A spectator can only watch. Ask the GM for a seat.")
    return {**message, "by": by}
