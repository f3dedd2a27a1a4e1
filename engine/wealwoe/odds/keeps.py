"""Rolls in which the roller alone chooses: what to keep, and under 2d10 luck and a reroll."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from math import lcm

from wealwoe.odds.bags import bags, faces_of, sequences
from wealwoe.odds.reader import Reader
from wealwoe.systems.common import pick
from wealwoe.systems.degrees import double_of
from wealwoe.systems.system import Faces
from wealwoe.systems.two_d10 import D10, PAIR

Ways = Counter[Faces]
_THROWS_OF_A_PAIR = D10 * D10


def first_throws(reader: Reader) -> Iterator[tuple[Faces, int]]:
    """Each first throw, with its number of ways."""
    sides = reader.system.sides(reader.terms, reader.options)
    if reader.system.ordered or len(set(sides)) > 1:
        return ((dice, 1) for dice in sequences(sides))
    return bags(len(sides), sides[0])


def keepable_faces(reader: Reader, dice: Faces, edge: int) -> list[Faces]:
    sets = reader.system.keepable_at(reader.terms, reader.options, dice, edge)
    if len(sets) == 1:
        return [pick(dice, sets[0])]
    return [(dice[first], dice[second]) for first, second in sets]


def best_faces(reader: Reader, dice: Faces, edge: int) -> Faces:
    sets = keepable_faces(reader, dice, edge)
    return sets[0] if len(sets) == 1 else max(sets, key=reader.worth)


def best_kept(reader: Reader) -> Ways:
    """In how many throws the best dice to keep show each set of faces."""
    edge, kept = reader.system.edge(reader.terms), Ways()
    for dice, ways in first_throws(reader):
        kept[best_faces(reader, dice, edge)] += ways
    return kept


class _Dice:
    """2d10 with `extra_dice` on. A hand is every die thrown, in rising order."""

    def __init__(self, reader: Reader, edge: int) -> None:
        self.reader, self.edge = reader, edge
        self.ways_to_grow = D10

    def thrown(self, levels: int) -> Ways:
        return Counter(dict(bags(2 + levels, D10)))

    def grown(self, hand: Faces) -> list[tuple[Faces, int]]:
        return [(tuple(sorted((*hand, face))), 1) for face in faces_of(D10)]

    def kept(self, hand: Faces) -> Faces:
        return best_faces(self.reader, hand, self.edge)


class _Pairs(_Dice):
    """2d10 with `extra_dice` off. A hand is only the best pairs, as no other can come to count."""

    def __init__(self, reader: Reader, edge: int) -> None:
        super().__init__(reader, edge)
        self.ways_to_grow = _THROWS_OF_A_PAIR
        self._held = 1 + max(0, -edge)
        # Pairs of one sum that are not doubles all read alike, so one stands for the rest.
        alike: dict[tuple[int, bool], Faces] = {}
        self._pairs = Counter(
            alike.setdefault((sum(pair), double_of(pair) is None), pair) for pair in sequences(PAIR)
        )
        worth = reader.system.worth
        self._rank = {pair: worth(reader.terms, reader.options, pair) for pair in self._pairs}
        self._grown = cache(self._grow)

    def thrown(self, levels: int) -> Ways:
        hands: Ways = Counter(self._pairs)
        for _ in range(levels):
            hands = _all_grown(self, hands)
        return hands

    def grown(self, hand: Faces) -> list[tuple[Faces, int]]:
        return self._grown(hand)

    def _grow(self, hand: Faces) -> list[tuple[Faces, int]]:
        ranks = [self._rank[hand[at : at + 2]] for at in range(0, len(hand), 2)]
        hands: Ways = Counter()
        for pair, ways in self._pairs.items():
            # Of equal pairs the later ranks higher, so a new one goes after its equals.
            at = 2 * sum([rank <= self._rank[pair] for rank in ranks])
            hands[(hand[:at] + pair + hand[at:])[-2 * self._held :]] += ways
        return list(hands.items())


def _all_grown(throws: _Dice, hands: Mapping[Faces, int]) -> Ways:
    larger: Ways = Counter()
    for hand, ways in hands.items():
        for grown, more in throws.grown(hand):
            larger[grown] += ways * more
    return larger


def _throws(reader: Reader, edge: int) -> _Dice:
    return (_Dice if reader.options.extra_dice else _Pairs)(reader, edge)


def _kept_with_luck(reader: Reader, edge: int, luck: int) -> Ways:
    """One more die never leaves a worse pair, so with no reroll to lose every point is spent."""
    throws, kept = _throws(reader, edge), Ways()
    for hand, ways in throws.thrown(abs(edge) + luck).items():
        kept[throws.kept(hand)] += ways
    return kept


def two_d10_kept(reader: Reader) -> Ways:
    """In how many ways a 2d10 roll ends on each pair, with luck and a reroll used at their best."""
    terms = reader.terms
    edge = reader.system.edge(terms)
    if not terms.halfling:
        return _kept_with_luck(reader, edge, terms.luck)
    throws = _throws(reader, edge)
    return Halfling(reader, throws, terms.luck).play(throws.thrown(abs(edge)))


def with_reroll(reader: Reader, kept: Ways) -> Ways:
    """The same pairs, with each that a halfling does well to throw again thrown again."""
    return Halfling(reader, _Dice(reader, 0), 0).play(kept)


class Halfling:
    """Chooses between a luck point, the reroll and keeping, by what each is expected to bring.

    Everything is counted in whole numbers. With `luck` points left, a hand has
    `ways_to_grow ** luck * 100` futures, whichever way it is played.
    """

    def __init__(self, reader: Reader, throws: _Dice, luck: int) -> None:
        self._throws, self._luck = throws, luck
        self._kept = cache(throws.kept)
        self._plan = cache(self._best_plan)
        self._prizes = _prizes(reader, self._futures(luck))
        self._rerolls = [_kept_with_luck(reader, 0, left) for left in range(luck + 1)]
        self._reroll_prizes = [
            sum(self._prizes[pair] * ways for pair, ways in kept.items()) for kept in self._rerolls
        ]

    def play(self, hands: Mapping[Faces, int]) -> Ways:
        ends = Ways()
        for left in range(self._luck, -1, -1):
            moves: dict[str, Ways] = {"keep": Ways(), "reroll": Ways(), "luck": Ways()}
            for hand, ways in hands.items():
                moves[self._plan(hand, left)[1]][hand] = ways
            for hand, ways in moves["keep"].items():
                ends[self._kept(hand)] += ways * self._futures(left)
            rerolled = moves["reroll"].total()
            for pair, ways in self._rerolls[left].items():
                ends[pair] += ways * rerolled
            hands = _all_grown(self._throws, moves["luck"])
        return ends

    def _futures(self, left: int) -> int:
        return int(self._throws.ways_to_grow**left) * _THROWS_OF_A_PAIR

    def _best_plan(self, hand: Faces, left: int) -> tuple[int, str]:
        pair = self._kept(hand)
        plans = [(self._prizes[pair] * self._futures(left), "keep")]
        if double_of(pair) == "low":
            plans.append((self._reroll_prizes[left], "reroll"))
        if left:
            grown = self._throws.grown(hand)
            plans.append((sum([self._plan(h, left - 1)[0] * ways for h, ways in grown]), "luck"))
        return max(plans, key=lambda plan: plan[0])


def _prizes(reader: Reader, futures: int) -> dict[Faces, int]:
    """A number for each pair whose sums rank plans: by success, then by degree, then by sum."""
    success = {pair: reader.success(reader.read(pair)) or Fraction(0) for pair in sequences(PAIR)}
    scale = lcm(*(chance.denominator for chance in success.values()))
    # Wide enough that no lesser aim, summed over every future, outweighs one step of a greater.
    step = _THROWS_OF_A_PAIR * futures
    prizes = {}
    for pair, chance in success.items():
        degree, total = reader.system.worth(reader.terms, reader.options, pair)
        prizes[pair] = (int(chance * scale) * step + degree) * step + total
    return prizes
