"""Who wins two linked rolls."""

from wealwoe.field_types import Side, SystemName, Tie


def default_tie(system: SystemName | None, first: Side, second: Side) -> Tie:
    """The first roll takes a tie; with target dice, the player does."""
    if system == "dice-chain" and (first, second) == ("foes", "party"):
        return "second"
    return "first"


def winner(first: int, second: int, tie: Tie) -> Tie:
    return tie if first == second else "first" if first > second else "second"
