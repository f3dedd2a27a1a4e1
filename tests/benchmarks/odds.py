"""Advice beside trying every order of discards, and odds beside icepool. The answers must agree.

Added dice have no peer. A double counts for more or less than its sum, so the best discard is not
always the lowest die, and icepool's quick pools give another answer.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations

import icepool
from measuring import race, show
from tasks import FACES, TERMS, adding_dice, advising, alone, six_dice

from wealwoe import Close, Options, answer
from wealwoe.systems.registry import SYSTEMS

ORDER = (min, max, max, max)  # the GM adds first, then each helper


def main(added=(4, 10)):
    table = six_dice()
    advice(table, "rogue", "to add to", lambda: adding(FACES))
    table.send(Close(by="gm"))
    advice(table, "gm", "to discard from", lambda: discarding(FACES))
    for count in added:
        reach, rounds = ("≤ 100 ms", 5) if count <= 4 else ("≤ 10 s", 2)
        (we,) = race(adding_dice(table, count), rounds=rounds)
        show(f"`odds` with {count} added dice", f"{we * 1e3:,.1f} ms", "", None, reach)
    for pool in (4, 6, 3), (12, 10, 4):
        formula(table, *pool)


@cache
def succeeds(pair):
    return SYSTEMS["weal-woe"].read(TERMS, Options(), pair).degree >= 1


def every_order(dice, order):
    if not order:
        return succeeds(dice)
    return order[0]([every_order(left, order[1:]) for left in combinations(dice, len(dice) - 1)])


def adding(dice):
    def one_more():
        return Fraction(sum(every_order((*dice, n), (*ORDER, max)) for n in range(1, 11)), 10)

    return [one_more(), one_more(), every_order(dice, ORDER)]


def discarding(dice):
    return [every_order(dice[:at] + dice[at + 1 :], ORDER[1:]) for at in range(len(dice))]


def advice(table, seat, what, brute_force):
    """The peer gives success alone, while the table also gives degrees, totals and the rest."""
    ours = advising(table, seat)
    assert [Fraction(choice["success"]) for choice in ours()["choices"]] == brute_force()
    we, peer = race(ours, brute_force, rounds=20)
    theirs = f"brute force {peer * 1e3:,.1f} ms"
    show(f"`advice` with 6 dice {what}", f"{we * 1e3:,.1f} ms", theirs, we / peer, "≤ 20 ms")


def formula(table, count, sides, kept):
    """Both remember their answers, so each is timed in a new process, after a smaller question."""
    text, theirs = f"{count}d{sides}kh{kept}", icepool.d(sides).highest(count, kept)
    totals = answer(table, {"ask": "odds", "formula": text})["odds"]["totals"]
    assert totals == {str(total): str(theirs.probability(total)) for total in theirs}
    turns = [[alone(task, count, sides, kept) for task in ("pool", "icepool")] for _ in range(5)]
    we, peer = map(min, zip(*turns, strict=True))
    theirs = f"icepool's pool {peer * 1e3:,.1f} ms"
    show(f"`odds` of {text}", f"{we * 1e3:,.1f} ms", theirs, we / peer, "")


if __name__ == "__main__":
    main()
