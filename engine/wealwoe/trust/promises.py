"""How a commitment binds a formula whose number of dice is not known beforehand.

The formula is the last line of the throw's label, which every commitment already covers. So a
client that knows no formulas still checks the commitment and the first dice.
"""

import re
from typing import cast, get_args

from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.field_types import Dialect
from wealwoe.notation.grammar import Formula, parse

_MARK = "\nformula"
_PROMISE = re.compile(rf"(?: in ({'|'.join(get_args(Dialect))}))?: (.+)", re.DOTALL)


def promising(label: str, text: str, dialect: Dialect | None) -> str:
    line = f"{_MARK}{f' in {dialect}' if dialect else ''}: {' '.join(text.splitlines())}"
    if len(line) > limits.TEXT:
        raise Refused("bad-command", "This formula is too long to be witnessed. Shorten it.")
    return label[: limits.TEXT - len(line)] + line


def promising_nothing(label: str) -> str:
    """A label in which a person's own words cannot pass for a formula."""
    return label.replace(_MARK, " formula")


def promised(label: str) -> Formula | None:
    _, mark, line = label.rpartition(_MARK)
    found = _PROMISE.fullmatch(line) if mark else None
    try:
        return parse(found[2], cast("Dialect | None", found[1])) if found else None
    except Refused:
        return None
