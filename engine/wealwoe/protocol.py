"""Reading a message: a command, a question or a typed line, within the limits."""

from typing import Any

from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.log import json_form
from wealwoe.log.json_form import Json
from wealwoe.log.json_lines import strict_json
from wealwoe.log.shapes import Malformed
from wealwoe.questions import QUESTIONS, Say
from wealwoe.senders import signed
from wealwoe.views import to_json
from wealwoe.views.replies import Refusal


def read_message(message: object, sender: str | None) -> Any:
    """An object or its JSON text, as its class. With no `sender`, its `by` is believed."""
    if isinstance(message, str | bytes):
        message = parse_message(message)
    if not isinstance(message, dict) or message.keys().isdisjoint(("do", "ask", "say")):
        raise Malformed("A message must be a JSON object with a `do` or an `ask`, or a `say`.")
    if sender is not None:
        message = signed(message, sender)
    if "do" in message:
        return json_form.command_from_json(message)
    if "ask" in message:
        return json_form.tagged_from_json(message, "ask", QUESTIONS, "question")
    return json_form.from_json(message, Say, "`say`")


def refusal(error: Refused | Malformed) -> Json:
    code = error.code if isinstance(error, Refused) else "bad-command"
    return to_json(Refusal.of(code, str(error)))


def parse_message(text: str | bytes) -> object:
    """One message's JSON, within the limits, or `Refused`."""
    if len(text) > limits.MESSAGE_BYTES:
        raise Refused(
            "bad-command", f"A message can be {limits.MESSAGE_BYTES:,} bytes at most. Send less."
        )
    try:
        text = text if isinstance(text, str) else text.decode()
        message = strict_json(text.lstrip("\ufeff"))
    except UnicodeDecodeError as error:
        raise Refused(
            "bad-command", f"Byte {error.start + 1} of this message is not UTF-8. Send UTF-8."
        ) from None
    except Malformed as error:
        raise Refused("bad-command", str(error)) from None
    if text.count("[") + text.count("{") > limits.NESTING and _too_deep(message):
        raise Refused("bad-command", f"JSON can be nested {limits.NESTING} deep at most.")
    return message


def _too_deep(message: object) -> bool:
    level = [message]
    for _ in range(limits.NESTING):
        level = [
            item
            for value in level
            if isinstance(value, dict | list)
            for item in (value.values() if isinstance(value, dict) else value)
        ]
    return any(isinstance(value, dict | list) for value in level)
