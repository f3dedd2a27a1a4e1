"""What the user said about a file, beside its name."""

from collections.abc import Sequence

from attrs import frozen

from wealwoe_adapters.bridges.found import Unreadable
from wealwoe_adapters.bridges.where import Where


@frozen
class Choices:
    sides: int | None
    where: Where
    columns: Sequence[str] = ()
    sheets: Sequence[str] = ()

    def refuse_sheets(self) -> None:
        if self.sheets:
            raise Unreadable("--sheet picks from a workbook, and this file is not one.")

    def refuse_columns(self) -> None:
        self.refuse_sheets()
        if self.columns:
            raise Unreadable("--column is for a spreadsheet, and this file is not read as one.")
