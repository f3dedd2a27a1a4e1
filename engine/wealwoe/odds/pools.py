"""Where balancing alone takes the pools, when nobody spends and nobody rests."""

from fractions import Fraction

from wealwoe.odds.bags import sequences
from wealwoe.state import POOL_DICE
from wealwoe.systems.two_d10 import PAIR
from wealwoe.systems.weal_woe import balances


def long_run_pools(share: Fraction) -> dict[int, Fraction]:
    """The chance of each Weal count in the long run, given the players' share of the rolls.

    The count moves one die at a time, so it crosses each step as often one way as the other.
    """
    rises = [share * _gaining_throws(weal) for weal in range(POOL_DICE)]
    falls = [(1 - share) * _gaining_throws(POOL_DICE - weal) for weal in range(1, POOL_DICE + 1)]
    weights = []
    for weal in range(POOL_DICE + 1):
        weight = Fraction(1)
        for flow in (*rises[:weal], *falls[weal:]):
            weight *= flow
        weights.append(weight)
    return {weal: weight / sum(weights) for weal, weight in enumerate(weights)}


def _gaining_throws(own: int) -> int:
    return sum(balances(pair, own, POOL_DICE - own) for pair in sequences(PAIR))
