"""The engine's `answer`, which also answers `odds` for a plain dice `formula`."""

from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING

from wealwoe import dispatcher
from wealwoe.log.json_form import Json
from wealwoe.log.records import Record
from wealwoe.questions import AskOdds
from wealwoe.slow_questions import SlowQuestion
from wealwoe.state import State
from wealwoe.systems.plain import PLAIN
from wealwoe.table import Table
from wealwoe.views import to_json

if TYPE_CHECKING:
    from wealwoe.odds import ContestOdds, Odds

__all__ = ["answer"]


def answer(table: Table, message: object) -> Json:
    """The reply to a message, given as an object or as its JSON text."""
    with closing(Dispatcher(table)) as opened:
        return opened.answer(message)


class Dispatcher(dispatcher.Dispatcher):
    def _begin(self, given: object, sender: str | None, brief: bool) -> Json | SlowQuestion:
        begun = super()._begin(given, sender, brief)
        return begun if isinstance(begun, dict) else _WithFormulas(begun._state, begun._question)


class _WithFormulas(SlowQuestion):
    def _answer(self, records: Iterable[Record]) -> Json:
        state, question = self._state, self._question
        if isinstance(question, AskOdds):
            from wealwoe.odds.answers import odds_reply

            return to_json(odds_reply(odds_for(state, question)))
        if isinstance(question, dict) and question.get("ask") == "odds":
            from wealwoe.lines import chances
            from wealwoe.lines.pen import Pen

            return {"seq": state.seq, "lines": chances.answer(state, question, Pen(), odds_for)}
        return super()._answer(records)


def odds_for(state: State, question: AskOdds) -> "Odds | ContestOdds":
    # Each is loaded when first asked for, and icepool only for a formula.
    if question.system == PLAIN.id or (question.system is None and question.formula is not None):
        from wealwoe_adapters.cli.odds_tables.formulas import formula_odds

        return formula_odds(question)
    from wealwoe.odds import answers

    return answers.odds_for(state, question)
