"""What live clients are sent. Each text is built once, however many clients there are."""

from collections.abc import Iterable

from wealwoe.frozen import evolve
from wealwoe.log.json_form import to_json
from wealwoe.log.json_lines import record_to_json
from wealwoe.log.records import Record
from wealwoe.narration import narrate_record
from wealwoe.protocol import secrets_view
from wealwoe.state import Result, State
from wealwoe.table import Table
from wealwoe.views import result_view, state_view
from wealwoe_adapters.server.replies import dumps


def record_text(record: Record, before: State) -> str:
    lines = narrate_record(record, before)
    return dumps({"type": "record", "record": record_to_json(record), "lines": lines})


class Scene:
    """The table after one record, as each of the connected seats may see it."""

    def __init__(self, table: Table, seats: Iterable[str | None], before: "Scene | None") -> None:
        """Results are most of a state, and seldom change: their texts come from `before`."""
        state = table.state
        self.seq = state.seq
        self._legal = {
            seat: dumps([to_json(move) for move in table.legal(seat)] if seat else [])
            for seat in seats
        }
        self._gm = state.gm if state.gm in self._legal else ""
        self._secrets = dumps(secrets_view(table)) if self._gm else ""
        # Each result is held with its text, so that its id cannot pass to another.
        known = before._results if before else {}
        self._results: dict[int, tuple[Result, str]] = {
            id(result): known.get(id(result)) or (result, dumps(result_view(state, result)))
            for result in state.results
        }
        texts = [text for _, text in self._results.values()]
        rest = state_view(evolve(state, results=()))
        del rest["results"], rest["last"]
        last = texts[-1] if texts else "null"
        self._public = f'{dumps(rest)[:-1]},"results":[{",".join(texts)}],"last":{last}'

    def shows(self, seat: str | None) -> bool:
        return seat in self._legal

    def text(self, seat: str | None) -> str:
        secrets = f',"secrets":{self._secrets}' if seat == self._gm else ""
        state = f"{self._public}{secrets}}}"
        return f'{{"type":"state","seq":{self.seq},"state":{state},"legal":{self._legal[seat]}}}'
