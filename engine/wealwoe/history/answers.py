"""The `evenings` and `rolls` questions, answered in JSON."""

from collections.abc import Iterable

from wealwoe.history.evenings import evenings
from wealwoe.history.rolls import Wanted, latest
from wealwoe.history.stretch import Stretch
from wealwoe.log.json_form import Json
from wealwoe.log.records import Record
from wealwoe.questions import AskEvenings, AskRolls
from wealwoe.views import to_json
from wealwoe.views.history import EveningsReply, RollsReply


def answer_history(seq: int, asked: AskEvenings | AskRolls, records: Iterable[Record]) -> Json:
    if isinstance(asked, AskEvenings):
        found = evenings(records, Stretch(since=asked.since, until=asked.until))
        return to_json(EveningsReply(seq=seq, evenings=tuple(found)))
    wanted = Wanted(
        seats=asked.seats,
        characters=asked.characters,
        label=asked.label,
        outcomes=asked.outcomes,
        stretch=Stretch(first=asked.first, last=asked.last, since=asked.since, until=asked.until),
    )
    count, rolls = latest(records, wanted, asked.limit)
    return to_json(RollsReply(seq=seq, found=count, rolls=tuple(rolls)))
