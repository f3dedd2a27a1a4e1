"""The options that say how another tool's file is read, for `import` and `fairness`."""

from collections.abc import Callable

import click


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    where = click.option(
        "--where",
        multiple=True,
        metavar="COLUMN=VALUE",
        help="Take only these rows, in any letter case. Every kind of file has the columns 'who' "
        "and 'label'. Repeat it: values for one column are alternatives, and all columns must "
        "match.",
    )
    column = click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="NAME=ROLE",
        help="What a sheet's column holds: face, die, count, sides, total, modifier, who, label, "
        "kept, date, time or ignore. NAME is its heading, its letter, or * for the other numbers.",
    )
    sheet = click.option(
        "--sheet", "sheets", multiple=True, metavar="NAME", help="Read this sheet of a workbook."
    )
    return where(column(sheet(command)))
