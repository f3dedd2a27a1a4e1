"""What live clients are sent. Each text is built once, however many clients there are."""

from collections.abc import Iterable

from wealwoe.table import Table
from wealwoe.views import to_text
from wealwoe.views.replies import state_updates


class Scene:
    """The table after one record, as each of the connected seats may see it."""

    def __init__(self, table: Table, seats: Iterable[str | None]) -> None:
        self.seq = table.state.seq
        self._updates = state_updates(table, seats)

    def shows(self, seat: str | None) -> bool:
        return seat in self._updates

    def text(self, seat: str | None) -> str:
        return to_text(self._updates[seat])
