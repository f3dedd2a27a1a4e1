"""What can be said of a formula before it is thrown."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.notation.arithmetic import DIVIDING, whole, work_out
from wealwoe.notation.tree import (
    CHAINING,
    COMPARE,
    THROWING,
    Call,
    Chain,
    Dice,
    Group,
    Node,
    Step,
    Value,
)

Span = tuple[Value, Value]

# A run of rerolls this many times its usual length comes less than once in 10^13.
_LONG_RUN = 30


def first_dice(terms: Sequence[Dice]) -> tuple[tuple[int, ...], bool]:
    """The sides of the dice that are sure to be thrown first, and whether they are all."""
    first: list[int] = []
    for term in terms:
        if not (isinstance(term.number, int) and isinstance(term.sides, int)):
            return tuple(first), False
        first += [term.sides] * term.number
        if term.number and any(step.kind in THROWING for step in term.steps):
            return tuple(first), False
    return tuple(first), True


def ends_surely(terms: Sequence[Dice]) -> bool:
    """Whether the dice stay within the limit. Raises `Refused` if as a rule they would not."""
    usual = unlucky = Fraction(0)
    sure = True
    for term in terms:
        known = isinstance(term.number, int) and isinstance(term.sides, int)
        try:
            most = whole(_span(term.number)[1], limits.DICE, "dice")
            faces, longest = Fraction(most), Fraction(0)
            if isinstance(term.sides, int):
                faces, longest = _faces(term, most, term.sides)
            else:
                sure &= not any(step.kind in THROWING for step in term.steps)
        except Refused:
            if known:
                raise
            sure = False
            continue
        usual += faces * known
        unlucky += 2 * faces - most + _LONG_RUN * longest
    if usual > limits.DICE:
        raise too_many_dice()
    return sure and unlucky <= limits.DICE


def too_many_dice() -> Refused:
    return Refused(
        "bad-command",
        f"A formula can throw {limits.DICE:,} dice at most, rerolls and explosions included.",
    )


def _faces(term: Dice, number: int, sides: int) -> tuple[Fraction, Fraction]:
    """About how many faces a term throws, and how long one die's run of them is."""
    dice, values = Fraction(number), term.values(sides)
    faces, longest = dice, Fraction(0)
    for step in term.steps_for(sides):
        if step.kind not in THROWING or not number:
            continue
        again = _chance_again(step, number, values)
        if step.kind == "add-one":
            more = Fraction(1)
        elif step.kind.endswith("once"):
            more = dice if step.by_rank else dice * again
        elif again == 1:
            raise Refused(
                "bad-command",
                f"`{term.text}` would never end: whatever falls, it throws another die.",
            )
        elif step.by_rank:
            more = Fraction(sum(pick.number for pick in step.picks if pick.how in ("h", "l")))
            longest += more
        else:
            # Only the last of the unique dice has so little room.
            more = (
                dice * again / (1 - again)
                if step.kind != "unique"
                else min(dice, Fraction(8)) / (1 - again)
            )
            longest += 1 / (1 - again)
        faces += more
        if step.kind in ("explode", "penetrate", "explode-once", "add-one"):
            dice += more
        if step.kind == "unique" and dice > number:
            longest += limits.DICE  # added dice may leave it no face to show
    return faces, longest


def _chance_again(step: Step, number: int, values: Sequence[int]) -> Fraction:
    if step.kind == "reroll" and any(p.how in ("h", "l") and p.number for p in step.picks):
        return Fraction(1)
    barred = [value for value in values if step.takes(value) or not step.picks]
    if step.kind.startswith("unique"):
        return Fraction(sum(n for _, n in Counter(barred).most_common(number - 1)), len(values))
    return Fraction(len(barred), len(values))


def has_total(root: Node) -> bool:
    """Whether its arithmetic is sure to give a number. In doubt, no."""
    try:
        _span(root)
    except Refused:
        return False
    return True


def _span(node: Node) -> Span:
    """Bounds on a value. Raises `Refused` if something within them gives no number."""
    if isinstance(node, Dice):
        return _dice_span(node)
    if isinstance(node, Group):
        spans = [_span(member) for member in node.members]
        most = sum(max(-low, high) for low, high in spans)
        if node.steps and (node.pooled or node.steps[-1].kind == "count"):
            most += limits.DICE * (1 + limits.CONSTANT)
        return work_out("-", 0, most), most
    if isinstance(node, Chain):
        span = _span(node.parts[0])
        for sign, part in zip(node.signs, node.parts[1:], strict=True):
            span = _applied(sign, [span, _span(part)])
        return span
    if isinstance(node, Call):
        return _applied(node.name, [_span(part) for part in node.parts])
    return node, node


def _dice_span(term: Dice) -> Span:
    fewest, most = (whole(end, limits.DICE, "dice") for end in _span(term.number))
    small, large = (term.values(whole(end, limits.SIDES, "sides")) for end in _span(term.sides))
    ends: list[Value] = [small[0], large[-1]]
    for step in term.steps:
        if step.kind in ("min", "max"):
            ends.append(step.picks[0].number)
        elif step.kind in THROWING:
            most = limits.DICE
            if step.kind in CHAINING and "penetrate" in step.kind:
                ends.append(small[0] - 1)
        else:
            fewest = 0
            ends += [-1, 1] if step.kind == "count" else []
    totals = [work_out("*", dice, end) for dice in (fewest, most) for end in ends]
    return min(totals), max(totals)


def _applied(name: str, spans: list[Span]) -> Span:
    if name in COMPARE:
        return 0, 1
    if name in ("sin", "cos"):
        return -1, 1
    if name in ("min", "max"):
        return work_out(name, *(s[0] for s in spans)), work_out(name, *(s[1] for s in spans))
    if name == "tan" or (name == "pow" and spans[0][0] < 0 and spans[1][0] != spans[1][1]):
        raise Refused("bad-command", f"{name} has no bounds.")
    # Each of the others is at its extremes at its arguments' ends, or at zero.
    points = [(low, high, 0) if low < 0 < high else (low, high) for low, high in spans]
    values = [work_out(name, *corner) for corner in product(*points)]
    if name in DIVIDING[2:]:
        most = max(-spans[1][0], spans[1][1])
        return -most, most
    return min(values), max(values)
