"""What live clients are sent. Each text is built once, however many clients there are."""

from collections.abc import Iterable

from wealwoe.table import Table
from wealwoe.views.replies import state_updates


class Scene:
    """The table after one record, as each of the connected seats may see it."""

    def __init__(self, table: Table, seats: Iterable[str | None]) -> None:
        self.seq = table.state.seq
        # Encoded at once, in the turn's thread, while the views are still in its core's cache.
        self._pieces = {seat: each.pieces for seat, each in state_updates(table, seats).items()}

    def shows(self, seat: str | None) -> bool:
        return seat in self._pieces

    def text(self, seat: str | None) -> str:
        return "".join(self._pieces[seat])
