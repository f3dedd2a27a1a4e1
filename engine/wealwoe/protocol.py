"""JSON messages in, JSON replies out: the one vocabulary of every adapter."""

from typing import Any

from wealwoe import limits, views
from wealwoe import questions as q
from wealwoe.errors import Refused
from wealwoe.log import json_form
from wealwoe.log.json_form import Json, to_json
from wealwoe.log.json_lines import record_to_json, strict_json
from wealwoe.log.shapes import Malformed
from wealwoe.play.step import named_seat
from wealwoe.table import Table
from wealwoe.views.replies import LegalReply


def answer(table: Table, message: object) -> Json:
    """The reply to a command or a question, given as an object or as its JSON text.

    Whatever is wrong with the message is in the reply. Only a store that fails raises.
    """
    try:
        if isinstance(message, str | bytes):
            message = parse_message(message)
        if isinstance(message, dict) and "ask" in message and "do" not in message:
            question = json_form.tagged_from_json(message, "ask", q.QUESTIONS, "question")
            return {"ok": True, **_answer_question(table, question)}
        if not isinstance(message, dict) or "do" not in message:
            raise Malformed("A message must be a JSON object with a `do` or an `ask`.")
        record = table.send(json_form.command_from_json(message))
    except Malformed as error:
        return refusal(Refused("bad-command", str(error)))
    except Refused as error:
        return refusal(error)
    return {
        "ok": True,
        "seq": record.seq,
        "hash": record.hash.hex(),
        "events": [to_json(event) for event in record.events],
        "state": view_for(table, record.command.by),
    }


def refusal(error: Refused) -> Json:
    return {"ok": False, "error": {"code": error.code, "message": error.message}}


def view_for(table: Table, seat: str | None) -> Json:
    """The state as a seat may see it: the GM's also has `secrets`."""
    secrets = table.secrets() if seat == table.state.gm else None
    return views.to_json(views.view_of(table.state, secrets))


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


def _answer_question(table: Table, question: Any) -> Json:
    # Stories and odds are loaded when first asked for: most programs never need them.
    state = table.state
    if not state.gm and isinstance(question, q.AskLegal | q.AskAdvice):
        raise Refused("wrong-phase", "There is no table yet. The GM opens one with `start`.")
    match question:
        case q.AskState():
            return {"seq": state.seq, "state": view_for(table, question.by)}
        case q.AskRecords():
            records = table.read(question.after, question.limit)
            return {"seq": state.seq, "records": [record_to_json(record) for record in records]}
        case q.AskLegal():
            named_seat(state, question.by)
            legal = table.legal(question.by)
            moves = views.moves_of(state, legal)
            return views.to_json(LegalReply(seq=state.seq, commands=legal, moves=moves))
        case q.AskRoll():
            from wealwoe.auditing.story import answer_roll

            return answer_roll(table.read(), question.roll)
        case q.AskOdds():
            from wealwoe.odds.answers import answer_odds

            return answer_odds(state, question)
        case _:
            from wealwoe.odds.answers import answer_advice

            return answer_advice(state, question)
