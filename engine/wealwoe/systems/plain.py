"""Plain dice: sums of `NdS` and whole numbers, with keep and drop."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, NoReturn

from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.systems import wording
from wealwoe.systems.system import Faces, Indexes
from wealwoe.systems.table_system import Limit, TableSystem
from wealwoe.terms import Options, Reading, Terms

_GAP = re.compile(r"(?:\s|\[[^\[\]]*\])*")
_SIGN = re.compile(r"[-+−–]")
_DICE = re.compile(r"(?:([0-9]+)\s*)?d\s*([0-9]+|%)", re.IGNORECASE)
_SELECT = re.compile(r"([kdp])\s*([hl])(?:\s*([0-9]+))?", re.IGNORECASE | re.ASCII)
_NUMBER = re.compile(r"[0-9]+")


class Group(NamedTuple):
    """`dice` dice, of which those ranked `low` up to but not including `high`, from 0, count."""

    sign: int
    dice: int
    sides: int
    low: int
    high: int


class Formula(NamedTuple):
    groups: tuple[Group, ...]
    constant: int


@lru_cache(maxsize=256)
def parse(text: str) -> Formula:
    """Read a formula such as `4d6kh3 + 2 [fire]`, or refuse it and show where."""
    groups: list[Group] = []
    constant = thrown = 0
    at = start = _skip(text, 0)
    while at == start or at < len(text):
        sign = 1
        if signed := _SIGN.match(text, at):
            sign, at = (1 if signed[0] == "+" else -1), _skip(text, signed.end())
        elif at != start:
            _refuse(text, at, "+ or - should come next")
        if dice := _DICE.match(text, at):
            group, end = _group(text, dice, sign)
            groups.append(group)
            thrown += group.dice
            if thrown > limits.DICE:
                _refuse(text, at, f"a formula can have {limits.DICE:,} dice at most")
        elif number := _NUMBER.match(text, at):
            if int(number[0]) > limits.CONSTANT:
                _refuse(text, at, f"a number can be {limits.CONSTANT:,} at most")
            constant, end = constant + sign * int(number[0]), number.end()
        else:
            _refuse(text, at, "dice such as 2d6, or a whole number, should come next")
        at = _skip(text, end)
    return Formula(tuple(groups), constant)


def _group(text: str, dice: re.Match[str], sign: int) -> tuple[Group, int]:
    count, sides = int(dice[1] or 1), 100 if dice[2] == "%" else int(dice[2])
    if sides > limits.SIDES:
        _refuse(text, dice.start(), f"a die can have {limits.SIDES:,} sides at most")
    low, high, end = 0, count, dice.end()
    while select := _SELECT.match(text, _skip(text, end)):
        keep, highest = select[1].lower() == "k", select[2].lower() == "h"
        named = min(int(select[3] or 1), high - low)
        dropped = high - low - named if keep else named
        if keep == highest:
            low += dropped
        else:
            high -= dropped
        end = select.end()
    return Group(sign, count, sides, low, high), end


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _refuse(text: str, at: int, cause: str) -> NoReturn:
    where = f"at {text[at : at + 20]!r} (character {at + 1})" if at < len(text) else "at its end"
    raise Refused("bad-command", f"The formula cannot be read {where}: {cause}.")


class PlainDice(TableSystem):
    id = "plain"
    title = "plain dice"
    uses = frozenset({"formula"})
    attempts = False

    def check(self, terms: Terms, options: Options, *, contest: bool) -> None:
        if terms.formula is None:
            raise Refused("bad-command", "Plain dice need a `formula`, such as 2d6 + 3.")
        if terms.dc_seal:
            raise Refused("not-allowed", "Plain dice have no DC. Leave out `hidden_dc`.")
        parse(terms.formula)

    def check_amendment(self, old: Terms, new: Terms, options: Options, *, thrown: bool) -> None:
        raise Refused("not-allowed", "Plain dice have only a formula. `undo` or `cancel` them.")

    def sides(self, terms: Terms, options: Options) -> Faces:
        return tuple(g.sides for g in _formula(terms).groups for _ in range(g.dice))

    def keepable(self, terms: Terms, options: Options, dice: Faces) -> list[Indexes]:
        kept: list[int] = []
        first = 0
        for group in _formula(terms).groups:
            rising = sorted(range(first, first + group.dice), key=dice.__getitem__)
            kept += sorted(rising[group.low : group.high])
            first += group.dice
        return [tuple(kept)]

    def read(self, terms: Terms, options: Options, faces: Faces) -> Reading:
        formula = _formula(terms)
        signs = [g.sign for g in formula.groups for _ in range(g.high - g.low)]
        total = sum(sign * face for sign, face in zip(signs, faces, strict=True))
        return Reading(kept=tuple(sorted(faces)), total=total + formula.constant)

    def odds_limits(self, terms: Terms, options: Options) -> Iterator[Limit]:
        raise Refused(
            "not-allowed",
            "The engine has no odds or advice for plain dice. For their odds, ask `wealwoe odds`, "
            "or answer with `wealwoe_adapters.answering.answer`.",
        )

    def attempt(self, terms: Terms, options: Options, *, named: bool) -> str:
        text = terms.formula or ""
        text += f" for {wording.quoted(terms.label)}" if terms.label else ""
        return text + (", hidden" if terms.hidden else "")

    def word(self, terms: Terms, options: Options, read: Reading) -> str:
        return f"{terms.formula} comes to {read.total}"


PLAIN = PlainDice()


def _formula(terms: Terms) -> Formula:
    return parse(terms.formula or "")
