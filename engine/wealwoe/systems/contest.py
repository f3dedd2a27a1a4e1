"""Who wins two linked rolls."""

from wealwoe.errors import Refused
from wealwoe.field_types import Tie


def shared_system(first: str | None, second: str | None) -> str | None:
    """A system named on one side holds for both."""
    if first and second and first != second:
        raise Refused("bad-command", "Both rolls of a contest use one system. Name it once.")
    return first or second


def winner(first: int, second: int, tie: Tie) -> Tie:
    return tie if first == second else "first" if first > second else "second"


def has_won(won_by: Tie, *, first: bool) -> bool | None:
    """How a contest went for its first or its second roll. None is a draw."""
    return None if won_by == "draw" else (won_by == "first") == first


def needed(other: int, tie: Tie, *, first: bool) -> int:
    """The lowest score that beats the other side's."""
    return other if has_won(tie, first=first) else other + 1
