"""The exact chance of each total of a formula.

Dice that a step treats one by one are worked out once and summed. Where dice are compared with
each other, every bag (sorted values) that they can make is followed.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial, reduce
from math import trunc
from typing import NamedTuple

from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.notation.arithmetic import whole, work_out
from wealwoe.notation.grammar import Formula
from wealwoe.notation.tree import (
    CHAINING,
    CHOOSING,
    THROWING,
    Call,
    Chain,
    Dice,
    Group,
    Node,
    Step,
    Value,
)
from wealwoe.notation.weights import Weights, Work

MOST_DICE = 100  #: A formula's dice
MOST_TOTALS = 2000  #: A formula's possible totals
MOST_FACES_SORTED = 600  #: A formula's dice times sides, over the groups that keep or drop
RARE = 1_000_000
"""Explosions are followed until only one die in so many would go on."""

Bag = tuple[Value, ...]
Bags = dict[Bag, int]


class Chances(NamedTuple):
    """Totals in rising order. With a `cutoff`, no die explodes more often than that."""

    totals: dict[int, Fraction]
    cutoff: int | None


def chances(formula: Formula) -> Chances:
    """Raises `Refused` if the formula is too large, or if some throw of it has no total."""
    require_within(sizes(formula))
    odds = _Odds()
    odds.depth = max((odds.depth_for(term) for term in formula.terms), default=0)
    ways: Counter[int] = Counter()
    for value, weight in odds.of(formula.root).items():
        ways[trunc(value)] += weight
    scale = sum(ways.values())
    odds.charge(len(ways) * (8 + scale.bit_length() // 100), scale.bit_length())
    totals = {total: Fraction(ways[total], scale) for total in sorted(ways)}
    return Chances(totals, odds.depth or None)


def cutoff_note(cutoff: int) -> str:
    times = "once" if cutoff == 1 else f"{cutoff} times"
    return f"These odds let a die explode {times} at most. At most one in {RARE:,} would go on."


def require_within(bounds: Iterable[tuple[int, str, int]]) -> None:
    for most, what, asked in bounds:
        if asked > most:
            raise too_large(most, what, asked)


def too_large(limit: int, what: str, asked: int) -> Refused:
    has = f"{asked:,}" if asked < 10**15 else "far more"
    return Refused(
        "bad-command",
        f"Odds are worked out for {limit:,} {what} at most, and this has {has}. Ask for less.",
    )


def sizes(formula: Formula) -> Iterator[tuple[int, str, int]]:
    """The most that odds are worked out for, of what, and how many the formula has."""
    dice, totals, faces = 0, 1, 0
    for term in formula.terms:
        if isinstance(term.number, int) and isinstance(term.sides, int):
            kept = len(_window(term.number, [s for s in term.steps if s.is_window]))
            dice += term.number
            counted = any(step.kind == "count" for step in term.steps)
            totals += kept * (2 if counted else max(0, term.sides - 1))
            faces += term.number * term.sides if 0 < kept < term.number else 0
    yield from (
        (MOST_DICE, "plain dice", dice),
        (MOST_TOTALS, "possible totals", totals),
        (MOST_FACES_SORTED, "faces (dice times sides) under keep or drop", faces),
    )


class _Odds(Work):
    depth = 0

    def depth_for(self, term: Dice) -> int:
        depth = 0
        for size in self.of(term.sides) if any(s.kind in CHAINING for s in term.steps) else ():
            sides = whole(size, limits.SIDES, "sides")
            values = term.values(sides)
            for step in term.steps_for(sides):
                self.charge(len(values))
                if step.kind in CHAINING and (taken := sum(map(step.takes, values))):
                    depth = max(depth, 1)
                    while taken ** (depth + 1) * RARE > len(values) ** (depth + 1):
                        depth += 1
                        self.charge(1000)
        return depth

    def of(self, node: Node) -> Weights:
        if isinstance(node, Dice):
            return self.mixed((w, term.total(n)) for w, n, term in self._sizes(node))
        if isinstance(node, Group):
            if not node.steps:
                return reduce(self.added, map(self.of, node.members), {0: 1})
            parts = [self._member(member, pooled=node.pooled) for member in node.members]
            return _Term(self, (), node.steps).finish(parts, 0)
        if isinstance(node, Chain):
            total = self.of(node.parts[0])
            for sign, part in zip(node.signs, node.parts[1:], strict=True):
                total = self._applied(sign, total, self.of(part))
            return total
        if isinstance(node, Call):
            first, *rest = map(self.of, node.parts)
            if rest:
                return reduce(partial(self._applied, node.name), rest, first)
            return self.paired(first, {0: 1}, lambda value, _: work_out(node.name, value), 10)
        return {node: 1}

    def _applied(self, name: str, a: Weights, b: Weights) -> Weights:
        if name in ("+", "-"):
            return self.added(a, b if name == "+" else {-value: w for value, w in b.items()})
        return self.paired(a, b, partial(work_out, name), 4)

    def _member(self, member: Node, *, pooled: bool) -> Bags:
        if pooled and isinstance(member, Dice):
            return self.mixed((w, term.bags(n)) for w, n, term in self._sizes(member))
        return {(value,): weight for value, weight in self.of(member).items()}

    def _sizes(self, dice: Dice) -> Iterable[tuple[int, int, "_Term"]]:
        numbers = self.of(dice.number)
        for size, weight in self.of(dice.sides).items():
            sides = whole(size, limits.SIDES, "sides")
            term = _Term(self, dice.values(sides), dice.steps_for(sides))
            for number, more in numbers.items():
                yield weight * more, whole(number, MOST_DICE, "dice in its odds"), term


class _Term:
    """Dice with these values, and the steps that they go through."""

    def __init__(self, odds: _Odds, values: Sequence[int], steps: Sequence[Step]) -> None:
        self.odds, self.steps = odds, steps
        self.fresh: Bags = dict(Counter((value,) for value in values))
        self.becomes, self.adds = cache(self._becomes), cache(self._adds)
        self.run, self.run_adds = cache(self._run), cache(self._run_adds)
        joint = [at for at, step in enumerate(steps) if _is_joint(step)]
        # The steps before `start`, and from `end` on, take one die at a time.
        self.start, self.end = (joint[0], joint[-1] + 1) if joint else (len(steps), 0)

    def total(self, number: int) -> Weights:
        odds, steps = self.odds, self.steps
        if not self.end:
            return odds.repeated(odds.then(self.fresh, lambda bag: self.adds(0, bag[0])), number)
        one, middle = self._one(), steps[self.start : self.end]
        settled = not any(step.kind in THROWING for step in steps[self.end :])
        if settled and all(step.is_window for step in middle):
            if all(len(bag) == 1 for bag in one):
                values = {bag[0]: weight for bag, weight in one.items()}
                return odds.ranked(values, number, _window(number, middle), self._worth)
            if self.start == 1 and steps[0].kind == "explode":
                *lower, top = sorted({bag[0] for bag in self.fresh})
                if lower and not any(map(steps[0].takes, lower)):
                    return self._exploded_and_ranked(one, number, top)
        return self.finish([one] * number, self.start)

    def _worth(self, value: Value) -> int:
        return int(next(iter(self.adds(self.end, value))))

    def _exploded_and_ranked(self, one: Bags, number: int, top: Value) -> Weights:
        """As in `10d10!kh5`: the pool is some top faces, above dice that lack that face."""
        odds = self.odds
        lower = {value: weight for (value,), weight in self.fresh.items() if value != top}
        # One number holds both counts, so that adding two dice adds each.
        base = number + 1
        counts: Weights = odds.then(one, lambda bag: {bag.count(top) * base + (bag[0] != top): 1})
        ranked = cache(lambda dice, kept: odds.ranked(lower, dice, kept, self._worth))

        def share(both: Value) -> dict[tuple[int, range, int], int]:
            tops, dice = divmod(int(both), base)
            odds.charge(tops + dice)
            kept = _window(tops + dice, self.steps[self.start : self.end])
            below = range(kept.start, min(kept.stop, dice))
            return {(dice if below else 0, below, len(kept) - len(below)): 1}

        def total(parts: tuple[int, range, int]) -> Weights:
            dice, below, tops = parts
            return odds.added(ranked(dice, below), {tops * self._worth(top): 1})

        return odds.then(odds.then(odds.repeated(counts, number), share), total)

    def bags(self, number: int) -> Bags:
        return self._through([self._one()] * number, self.start, len(self.steps))

    def finish(self, parts: list[Bags], start: int) -> Weights:
        """The total of these independent parts, taken together through the steps from `start`."""
        odds, end = self.odds, self.end

        def total(bag: Bag) -> Weights:
            return reduce(odds.added, (self.adds(end, value) for value in bag), {0: 1})

        if not end:
            return reduce(odds.added, (odds.then(part, total) for part in parts), {0: 1})
        return odds.then(self._through(parts, start, end), total)

    def _one(self) -> Bags:
        """What one die has become when the first joint step is reached."""
        bags = self.fresh
        for at in range(self.start):
            bags = self.odds.then(bags, partial(self._step, at))
        return bags

    def _through(self, parts: list[Bags], start: int, end: int) -> Bags:
        first = self.steps[start] if start < end else None
        bags: Bags = {(): 1}
        if first and first.kind.startswith("unique") and all(len(b) == 1 for p in parts for b in p):
            for part in parts:
                pairs = self.odds.paired(bags, part, lambda bag, die: bag + die)
                bags = self.odds.then(pairs, partial(self._unique, first))
            start += 1
        elif first and first.kind == "keep" and first.is_window:
            # What falls out of the highest few never comes back.
            how, few = first.picks[0].how, int(first.picks[0].number)
            kept = slice(few) if how == "l" or not few else slice(-few, None)
            for part in parts:
                bags = self.odds.paired(bags, part, lambda a, b: _joined(a, b)[kept])
        else:
            bags = self._together(parts)
        for at in range(start, end):
            bags = self.odds.then(bags, partial(self._step, at))
        return bags

    def _together(self, parts: Iterable[Bags]) -> Bags:
        return reduce(lambda a, b: self.odds.paired(a, b, _joined), parts, {(): 1})

    def _step(self, at: int, bag: Bag) -> Bags:
        step = self.steps[at]
        self.odds.charge(4 + len(bag))
        if step.kind in CHOOSING:
            return {_without(bag, step.dropped(bag)): 1}
        if not _is_joint(step):
            return self._together(self.becomes(at, value) for value in bag)
        if step.kind.startswith("unique"):
            raise Refused(
                "bad-command", "Odds of unique dice need `u` before keeps and explosions."
            )
        taken = step.among(bag)
        if step.kind == "add-one":
            return self._together([{bag: 1}] + [self.fresh] * bool(taken))
        if step.kind == "explode":
            return self._explode_ranked(step, (), bag, 0)
        if step.kind == "reroll":  # it takes the highest none, or it would never end
            return self._together(self.becomes(at, value) for value in bag)
        return self._together([{_without(bag, taken): 1}] + [self.fresh] * len(taken))

    def _explode_ranked(self, step: Step, done: Bag, rest: Bag, depth: int) -> Bags:
        self.odds.charge(30 + 10 * depth)
        taken = [at - len(done) for at in step.among(done + rest) if at >= len(done)]
        if not taken or 0 < self.odds.depth == depth:
            return {_joined(done, rest): 1}
        if depth == MOST_DICE:
            raise too_large(MOST_DICE, "explosions in a row", depth + 1)
        done = _joined(done, tuple(rest[at] for at in taken))
        thrown = self._together([{_without(rest, taken): 1}] + [self.fresh] * len(taken))
        return self.odds.then(thrown, lambda bag: self._explode_ranked(step, done, bag, depth + 1))

    def _unique(self, step: Step, bag: Bag) -> Bags:
        """The last of the bag is the die that is looked at."""
        earlier = bag[:-1]

        def repeats(value: Value) -> bool:
            return value in earlier and (not step.picks or step.takes(value))

        if not repeats(bag[-1]):
            return {_joined(bag, ()): 1}
        stands = self.fresh if step.kind == "unique-once" else self._fresh_but(repeats)
        return self._together([{earlier: 1}, stands])

    def _fresh_but(self, again: Callable[[Value], bool]) -> Bags:
        self.odds.charge(len(self.fresh))
        if stands := {bag: weight for bag, weight in self.fresh.items() if not again(bag[0])}:
            return stands
        raise Refused("bad-command", "Some throws of this formula would never end.")

    def _becomes(self, at: int, value: Value) -> Bags:
        """The dice that one die is, after a step that looks at no other."""
        step = self.steps[at]
        if step.kind in ("min", "max"):
            return {(step.clamp(value),): 1}
        if step.kind == "count":
            return {(step.score(value),): 1}
        if step.kind in CHOOSING:
            return {_without((value,), step.dropped((value,))): 1}
        if not step.takes(value):
            return {(value,): 1}
        if step.kind.startswith("reroll"):
            return self.fresh if step.kind == "reroll-once" else self._fresh_but(step.takes)
        return self._with(step, value, self.run(at))

    def _run(self, at: int) -> Bags:
        """The dice that one explosion adds, built from the last of them back."""
        step = self.steps[at]
        less = "penetrate" in step.kind
        run: Bags = {(): 1}
        for _ in range(self.odds.depth if step.kind in CHAINING else 1):
            run = self.odds.mixed(
                [
                    (weight, self._with(step, face - less, run if step.takes(face) else {(): 1}))
                    for (face,), weight in self.fresh.items()
                ]
            )
        return run

    def _with(self, step: Step, value: Value, run: Bags) -> Bags:
        if step.kind.startswith("compound"):
            return self.odds.paired({(value,): 1}, run, lambda a, b: (sum(a + b),))
        return self.odds.paired({(value,): 1}, run, _joined)

    def _adds(self, at: int, value: Value) -> Weights:
        """What one die adds to the total, through the steps from `at`, none of which is joint."""
        odds = self.odds
        if at == len(self.steps):
            return {value: 1}
        step = self.steps[at]
        if step.kind in ("explode", "penetrate") and step.takes(value):
            return odds.added(self.adds(at + 1, value), self.run_adds(at))
        return odds.then(
            self.becomes(at, value),
            lambda bag: reduce(odds.added, (self.adds(at + 1, each) for each in bag), {0: 1}),
        )

    def _run_adds(self, at: int) -> Weights:
        """`_run` as a sum: where several faces explode, its bags would be too many."""
        odds, step = self.odds, self.steps[at]
        run: Weights = {0: 1}
        for _ in range(odds.depth):
            parts = []
            for (face,), weight in self.fresh.items():
                own = self.adds(at + 1, face - (step.kind == "penetrate"))
                parts.append((weight, odds.added(own, run) if step.takes(face) else own))
            run = odds.mixed(parts)
        return run


def _is_joint(step: Step) -> bool:
    return step.by_rank or step.kind in ("add-one", "unique", "unique-once")


def _window(dice: int, steps: Iterable[Step]) -> range:
    """The ranks that are left after keeping and dropping the highest and lowest."""
    ranks: Bag = tuple(range(dice))
    for step in steps:
        ranks = _without(ranks, step.dropped(ranks))
    return range(int(ranks[0]), int(ranks[-1]) + 1) if ranks else range(0)


def _joined(a: Bag, b: Bag) -> Bag:
    return tuple(sorted(a + b))


def _without(bag: Bag, places: Sequence[int]) -> Bag:
    return tuple(value for at, value in enumerate(bag) if at not in places)
