"""Holds what a file shows of a roll against what the engine's notation makes of it.

A check that cannot be made for certain is reported as not made: a false accusation is worse than
none.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import cast

from attrs import evolve, frozen

from wealwoe.errors import Refused
from wealwoe.notation import rolling, tree
from wealwoe.notation.checking import check
from wealwoe.notation.grammar import parse
from wealwoe_adapters.bridges.found import (
    LARGEST,
    NO_TIME,
    UNKNOWN,
    BadRoll,
    Die,
    Moment,
    Roll,
    counting,
    dropped,
    excerpt,
    is_possible,
    kept_sum,
    refuse_too_many,
    tidy,
)

_MOST_PARTS = 100
_PLAIN_DICE = re.compile(r"^(\d*)d\d+$")


@frozen
class Amount:
    """A part of a roll: what it comes to, the dice in it, and what its checks found."""

    value: float | None
    """None when it cannot be worked out; `unchecked` then says why."""
    dice: tuple[Die, ...] = ()
    is_sum: bool = True
    """Whether it is the kept dice plus a constant."""
    faults: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    doubt: str = ""
    """Why the roll may follow rules that we do not know, so that nothing in it is a fault."""

    def struck(self) -> "Amount":
        """As a member that its group did not keep."""
        return evolve(self, dice=tuple(map(dropped, self.dice)))

    def set_by_rule(self) -> "Amount":
        return evolve(self, dice=tuple(evolve(die, thrown=False) for die in self.dice))


def of_dice(dice: Iterable[Die]) -> Amount:
    dice = tuple(dice)
    return Amount(kept_sum(dice), dice)


def gather(parts: Sequence[Amount], value: float | None, *, is_sum: bool) -> Amount:
    """One amount of that value, with all that its parts hold."""
    dice = tuple(die for part in parts for die in part.dice)
    refuse_too_many(dice)
    return Amount(
        value,
        dice,
        not dice or (is_sum and all(part.is_sum for part in parts)),
        tuple(fault for part in parts for fault in part.faults),
        tuple(dict.fromkeys(reason for part in parts for reason in part.unchecked)),
        next((part.doubt for part in parts if part.doubt), ""),
    )


def unknown(parts: Sequence[Amount], reason: str) -> Amount:
    """The dice of these parts, in a total that we cannot work out."""
    why = Amount(None, unchecked=(f"The total is not checked: {reason}.",), doubt=reason)
    return gather([*parts, why], None, is_sum=False)


def doubted(amount: Amount, reason: str) -> Amount:
    return evolve(amount, doubt=amount.doubt or reason)


def dice_term(text: str, dialect: tree.Dialect) -> tree.Dice | None:
    """The term that a text is, if the engine understands all of it."""
    try:
        formula = parse(text, dialect)
    except Refused:
        return None
    return formula.root if isinstance(formula.root, tree.Dice) and not formula.comment else None


def worked_dice(text: str, dialect: tree.Dialect, dice: Sequence[Die]) -> list[Die] | None:
    """A term's dice as its modifiers mark and count them, or None if that would be a guess."""
    rolled = check(text, dialect, [[die.face for die in dice]]).rolled
    if rolled is None:
        return None
    pairs = zip(dice, rolled.dice, strict=True)
    return [
        counting(Die(d.face, d.sides, due.counts, None, d.thrown), due.value) for d, due in pairs
    ]


def term(text: str, dialect: tree.Dialect, dice: Sequence[Die]) -> Amount:
    """One term: whether it has as many dice as it throws, and kept the ones that it keeps."""
    amount, name = of_dice(dice), excerpt(text)
    # The size of plain dice does not matter here, and other tools allow larger ones than we do.
    spec = dice_term(_PLAIN_DICE.sub(r"\1d1", text), dialect)
    if spec is None:
        reason = f"wealwoe cannot follow {name}"
        return evolve(amount, unchecked=(f"The dice are not checked: {reason}.",), doubt=reason)
    kinds = {step.kind for step in spec.steps}
    throws_more = not kinds.isdisjoint(tree.THROWING)
    count = cast(int, spec.number)
    if len(dice) < count or (len(dice) > count and not throws_more):
        noun = "die" if count == 1 else "dice"
        return evolve(amount, faults=(f"{name} throws {count} {noun}, but {len(dice)} came up.",))
    if not kinds:
        return amount  # with nothing to say which die goes, a person chose
    due = worked_dice(text, dialect, dice)
    if due is None:
        reason = f"The kept dice of {name} are not checked: the order of its throws is not clear."
        return evolve(amount, unchecked=(reason,))
    # Tools break ties in different ways, and some rank a raised die by its face.
    values = (each.counts_for for die, each in zip(dice, due, strict=True) if die.kept)
    if _kept_faces(dice) == _kept_faces(due) or sorted(values) == _kept_values(due):
        return amount
    if kinds.isdisjoint(tree.CHOOSING):
        return doubted(amount, f"{name} marks other dice than its modifiers do")
    should, did = (
        excerpt(", ".join(map(str, _kept_faces(each)))) or "none" for each in (due, dice)
    )
    return evolve(amount, faults=(f"{name} should keep {should}, but kept {did}.",))


def _kept_faces(dice: Sequence[Die]) -> list[int]:
    return sorted(die.face for die in dice if die.kept)


def _kept_values(dice: Sequence[Die]) -> list[int]:
    return sorted(die.counts_for for die in dice if die.kept)


def arithmetic(
    pieces: Sequence[Amount | str], dialect: tree.Dialect, *, marked: bool = True
) -> Amount:
    """Work out amounts and the text between them, or raise `BadRoll` if that is no formula.

    Unless the file has `marked` the members that a group dropped, they are marked here.
    """
    parts = [piece for piece in pieces if isinstance(piece, Amount)]
    if len(pieces) == len(parts) == 1:
        return parts[0]
    if len(parts) > _MOST_PARTS:
        return unknown(parts, f"it has more than {_MOST_PARTS} terms")
    # Each amount stands in the formula as one die, which then shows that amount.
    text = " ".join("(d1)" if isinstance(piece, Amount) else piece for piece in pieces)
    try:
        formula = parse(text, dialect)
    except Refused:
        formula = None
    if formula is None or formula.comment or len(formula.terms) != len(parts):
        raise BadRoll("its arithmetic cannot be read")
    if any(part.value is None for part in parts):
        return gather(parts, None, is_sum=False)
    values = [_exact(part.value or 0) for part in parts]
    try:
        rolled = rolling.roll(formula, lambda at, _: cast(int, values[at]))
    except Refused:
        return unknown(parts, "its arithmetic gives no number")
    if not marked:
        parts = [p if d.counts else p.struck() for p, d in zip(parts, rolled.dice, strict=True)]
    signs = list(_signs(formula.root, 1))
    parts = [_negated(p) if sign < 0 else p for p, sign in zip(parts, signs, strict=True)]
    is_sum = all(sign for part, sign in zip(parts, signs, strict=True) if part.dice)
    return gather(parts, float(rolled.value), is_sum=is_sum)


def _exact(value: float) -> tree.Value:
    """The fraction that a float stands for: a third, or 2.14."""
    return int(value) if value == int(value) else Fraction(value).limit_denominator(10**9)


def arithmetic_or_unknown(pieces: Sequence[Amount | str], dialect: tree.Dialect) -> Amount:
    try:
        return arithmetic(pieces, dialect)
    except BadRoll as error:
        return unknown([piece for piece in pieces if isinstance(piece, Amount)], str(error))


def _signs(node: tree.Node, sign: int) -> Iterator[int]:
    """For each term, 1 if it is added to the total, -1 if it is subtracted, and otherwise 0."""
    if isinstance(node, tree.Chain) and set(node.signs) <= {"+", "-"}:
        for before, part in zip(("+", *node.signs), node.parts, strict=True):
            yield from _signs(part, -sign if before == "-" else sign)
    elif isinstance(node, tree.Group) and all(step.kind in tree.CHOOSING for step in node.steps):
        for member in node.members:
            yield from _signs(member, sign)
    else:
        yield from (sign * isinstance(node, tree.Dice) for _ in tree.terms_in(node))


def _negated(amount: Amount) -> Amount:
    return evolve(amount, dice=tuple(counting(die, -die.counts_for) for die in amount.dice))


def checked_roll(
    amount: Amount,
    total: float | None,
    *,
    place: str,
    source: str,
    formula: str,
    who: str = UNKNOWN,
    when: Moment = NO_TIME,
    label: str = "",
    whole: bool = False,
) -> Roll:
    """Hold an amount against the total that the file claims. `whole`: the tool cuts fractions."""
    dice, unchecked = amount.dice, amount.unchecked
    if not dice:
        raise BadRoll("a sum without dice")
    refuse_too_many(dice)
    if total is not None and abs(total) > LARGEST:
        raise BadRoll(f"a total beyond {LARGEST:,}")
    strays = [die for die in dice if not is_possible(die)]
    faults = [
        f"A {'die' if die.sides is None else f'd{die.sides}'} has no face {die.face}."
        for die in strays
    ]
    faults += amount.faults
    modifier = None
    if amount.value is not None and total is not None:
        value = int(amount.value) if whole else amount.value
        # A tool's floats can fall just short of a whole number that a division should give.
        short = whole and not amount.is_sum and int(amount.value * (1 - 1e-12)) == total
        if abs(value - total) > 1e-6 and not (short and _has_inexact_floats(formula)):
            faults.append(f"The total is {tidy(total)}, but the roll comes to {tidy(value)}.")
        if amount.is_sum:
            modifier = tidy(value - kept_sum(dice))
    if faults and amount.doubt:
        unchecked = unchecked or (f"The roll is not checked: {amount.doubt}.",)
        odd = {die.sides for die in strays}  # such a die is marked in a way of its own
        dice = tuple(evolve(die, sides=None) if die.sides in odd else die for die in dice)
        faults, modifier = [], None
    return Roll(
        place=place,
        source=source,
        who=who,
        when=when,
        label=label,
        formula=formula,
        dice=dice,
        total=None if total is None else tidy(total),
        modifier=modifier,
        faults=tuple(dict.fromkeys(faults)),
        unchecked=unchecked,
    )


def _has_inexact_floats(formula: str) -> bool:
    return "." in formula or ("/" in formula and formula.count("/") + formula.count("*") > 1)
