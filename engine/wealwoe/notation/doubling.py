"""What a critical hit makes of a formula."""

from wealwoe.field_types import Dialect
from wealwoe.notation.grammar import extent, parse
from wealwoe.notation.tree import Dice

_ON_THE_WHOLE_TERM = ("unique", "unique-once", "add-one")


def doubled(text: str, dialect: Dialect | None) -> str:
    """Every die twice, and the numbers once: `1d8+4` is `2d8+4`."""
    end = len(text)
    for term in sorted(parse(text, dialect).terms, key=lambda t: (-t.at - len(t.text), t.at)):
        if term.at + len(term.text) <= end:  # or it is inside another, as in (1d4)d6
            text = text[: term.at] + _twice(term) + text[term.at + len(term.text) :]
            end = term.at
    return text


def plus(text: str, number: int, dialect: Dialect | None) -> str:
    end = extent(text, dialect)
    return f"{text[:end]}+{number}{text[end:]}"


def _twice(term: Dice) -> str:
    # Twice `2d6kh1` is not `4d6kh1`.
    apart = any(step.by_rank or step.kind in _ON_THE_WHOLE_TERM for step in term.steps)
    if apart or not isinstance(term.number, int) or not isinstance(term.sides, int):
        return f"({term.text}+{term.text})"
    return f"{2 * term.number}{term.text[term.die - term.at :]}"
