"""The engine's `answer`, which also answers `odds` for a plain dice `formula`."""

from typing import TYPE_CHECKING

from wealwoe import protocol
from wealwoe.errors import Refused
from wealwoe.log import json_form
from wealwoe.log.json_form import Json
from wealwoe.log.shapes import Malformed
from wealwoe.questions import QUESTIONS, AskOdds
from wealwoe.state import State
from wealwoe.table import Table

if TYPE_CHECKING:
    from wealwoe.odds import ContestOdds, Odds

__all__ = ["answer"]


def answer(table: Table, message: object) -> Json:
    """The reply to a command or a question, given as an object or as its JSON text."""
    try:
        if isinstance(message, str | bytes):
            parsed = protocol.parse_message(message)
            if not isinstance(parsed, dict):
                return protocol.answer(table, message)
            message = parsed
        if not isinstance(message, dict) or message.get("ask") != "odds" or "do" in message:
            return protocol.answer(table, message)
        question = json_form.tagged_from_json(message, "ask", QUESTIONS, "question")
        return {"ok": True, **answer_odds(table.state, question)}
    except Malformed as error:
        return protocol.refusal(Refused("bad-command", str(error)))
    except Refused as error:
        return protocol.refusal(error)


def answer_odds(state: State, question: AskOdds) -> Json:
    from wealwoe.odds.answers import odds_json

    return {"odds": odds_json(odds_for(state, question))}


def odds_for(state: State, question: AskOdds) -> "Odds | ContestOdds":
    # Each is loaded when first asked for, and icepool only for a formula.
    if question.system == "plain" or (question.system is None and question.formula is not None):
        from wealwoe_adapters.cli.odds_tables.formulas import formula_odds

        return formula_odds(question)
    from wealwoe.odds import answers

    return answers.odds_for(state, question)
