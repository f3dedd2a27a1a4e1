"""The dispatcher of a served table, with the refusals that only a server needs."""

from wealwoe.commands import Command, DeclareKey, HandOver
from wealwoe.dispatcher import Dispatcher
from wealwoe.errors import Refused
from wealwoe.host.spelling import spelling
from wealwoe.state import State
from wealwoe.table import Table
from wealwoe.views import to_text
from wealwoe_adapters.server.history import History
from wealwoe_adapters.server.tokens import Tokens


class Served(Dispatcher):
    def __init__(self, table: Table, history: History, tokens: Tokens) -> None:
        super().__init__(table)
        self._history, self._tokens = history, tokens

    def take_texts(self, most: int) -> list[str]:
        """The messages of the last few new records. Their states would be most of a room's size."""
        new = [self._recent.pop() for _ in range(min(most, len(self._recent)))]
        self._recent.clear()
        return [to_text(played.update()) for played in reversed(new)]

    def _vet(self, command: Command) -> None:
        if isinstance(command, DeclareKey):
            raise Refused(
                "not-allowed", "The server signs this table's receipts, with its own key."
            )
        state = self._table.state
        if isinstance(command, HandOver) and command.by == state.gm:
            to = spelling(state, command.to)
            if state.seat(to) and all(h.seat != to for h in self._tokens.holders().values()):
                raise Refused("not-allowed", f"{to} has no link to be the GM by. Make one first.")

    def _state_at(self, seq: int) -> State:
        ((before, _, _),) = self._history.steps(seq, seq + 1)
        return before
