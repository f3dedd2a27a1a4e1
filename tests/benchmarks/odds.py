"""Advice beside trying every order of discards, and odds beside icepool. The answers must agree."""

from fractions import Fraction
from functools import cache
from itertools import combinations

import icepool
from measuring import race, show

from wealwoe import Add, Award, Call, Close, Join, Options, Table, Terms, Throw, answer
from wealwoe.systems.registry import SYSTEMS

TERMS = Terms(dc=17, modifier=3)
HELPERS = ("fighter", "ranger", "cleric")
FACES = (9, 4, 2, 7, 5, 10)  # all different, so that no two discards are alike
ORDER = (min, max, max, max)  # the GM adds first, then each helper


def main(added=(4, 10)):
    table = six_dice()
    advice(table, "rogue", "to add to", lambda: adding(FACES))
    table.send(Close(by="gm"))
    advice(table, "gm", "to discard from", lambda: discarding(FACES))
    for count in added:
        odds(table, count)


@cache
def succeeds(pair):
    return SYSTEMS["weal-woe"].read(TERMS, Options(), pair).degree >= 1


def six_dice():
    """A roll at its hardest: the roller can still add, spend inspiration or pass."""
    table = Table.start(gm="gm")
    for seat in ("rogue", *HELPERS):
        table.send(Join(by=seat))
    table.send(Award(by="gm", to="rogue"))
    grounds = {"favorable": True, "unfavorable": True, "helpers": HELPERS}
    table.send(Call(by="gm", seat="rogue", dc=TERMS.dc, modifier=TERMS.modifier, **grounds))
    table.send(Throw(by="rogue", faces=FACES[:2]))
    for seat, face in zip(("gm", *HELPERS), FACES[2:], strict=True):
        table.send(Add(by=seat, faces=(face,)))
    return table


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
    def ours():
        choices = answer(table, {"ask": "advice", "by": seat})["choices"]
        return [Fraction(choice["success"]) for choice in choices]

    compare(f"`advice` with 6 dice {what}", ours, "brute force", brute_force, "≤ 20 ms", rounds=20)


def odds(table, count):
    adds = ["woe" if place == count // 2 else "weal" for place in range(count)]

    def ours():
        question = {"ask": "odds", "dc": TERMS.dc, "modifier": TERMS.modifier, "adds": adds}
        return Fraction(answer(table, question)["odds"]["success"])

    def with_icepool():
        @cache
        def play(dice):
            if len(dice) == 2:
                return succeeds(dice)
            choose = max if adds[2 - len(dice)] == "weal" else min
            return choose(map(play, set(combinations(dice, len(dice) - 1))))

        return icepool.map(play, icepool.d10.pool(2 + count), star=False).probability(True)

    reach, rounds = ("≤ 100 ms", 5) if count <= 4 else ("≤ 10 s", 1)
    compare(f"`odds` with {count} added dice", ours, "icepool", with_icepool, reach, rounds=rounds)


def compare(measure, ours, name, theirs, reach, *, rounds):
    """The peer gives success alone, while the table also gives degrees, totals and the rest."""
    answers = []
    we, peer = race(lambda: answers.append(ours()), lambda: answers.append(theirs()), rounds=rounds)
    assert all(found == answers[0] for found in answers), answers[:2]
    show(measure, f"{we * 1e3:,.1f} ms", f"{name} {peer * 1e3:,.1f} ms", we / peer, reach)


if __name__ == "__main__":
    main()
