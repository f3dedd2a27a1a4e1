"""The questions that can take seconds. They need no table, so another process can answer them."""

from collections.abc import Iterable

from attrs import frozen

from wealwoe import questions as q
from wealwoe import views
from wealwoe.errors import Refused
from wealwoe.log.json_form import Json
from wealwoe.log.records import Record
from wealwoe.log.shapes import Malformed
from wealwoe.protocol import refusal
from wealwoe.state import State
from wealwoe.views.lines import LinesReply
from wealwoe.views.replies import RecordsReply

Slow = q.AskRecords | q.AskRoll | q.AskOdds | q.AskAdvice | q.AskEvenings | q.AskRolls


@frozen
class SlowQuestion:
    """A question about the table as it stood. It can be pickled, and holds no secret.

    Any thread or process can work out `slow.answer(records)`, given `table.read(*slow.span)`.
    """

    _state: State
    _question: Slow | Json  # JSON if it was typed, and is to be answered in words

    @property
    def span(self) -> tuple[int, int]:
        """The records that `answer` needs, as `Table.read`'s `after` and `limit`."""
        seq = self._state.seq
        match self._question:
            case q.AskRecords(after=after, limit=limit):
                return min(after, seq), max(0, min(limit, seq - after))
            case q.AskRoll() | q.AskEvenings() | q.AskRolls():
                return 0, seq
            case {"ask": "roll" | "records" | "evenings" | "rolls"}:
                return 0, seq
        return seq, 0

    def answer(self, records: Iterable[Record] = ()) -> Json:
        try:
            return {"ok": True, **self._answer(records)}
        except (Refused, Malformed) as error:
            return refusal(error)

    def _answer(self, records: Iterable[Record]) -> Json:
        # Each is loaded when first asked for: most programs never need them.
        state = self._state
        match question := self._question:
            case q.AskRecords():
                return views.to_json(RecordsReply(seq=state.seq, records=tuple(records)))
            case q.AskRoll():
                from wealwoe.auditing.story import answer_roll

                return answer_roll(records, question.roll)
            case q.AskEvenings() | q.AskRolls():
                from wealwoe.history.answers import answer_history

                return answer_history(state.seq, question, records)
            case q.AskOdds():
                from wealwoe.odds.answers import answer_odds

                return answer_odds(state, question)
            case q.AskAdvice():
                from wealwoe.odds.answers import answer_advice

                return answer_advice(state, question)
        from wealwoe.lines.answers import slow_answer
        from wealwoe.lines.pen import Pen

        lines = slow_answer(state, question, records, Pen())
        return views.to_json(LinesReply(seq=state.seq, lines=tuple(lines)))


def only_reads(slow: SlowQuestion) -> bool:
    """Whether the answer is its records, with nothing to work out."""
    return isinstance(slow._question, q.AskRecords)
