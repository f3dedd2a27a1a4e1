"""Roll20's formulas, laid over the dice that its page shows."""

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from wealwoe.notation.tree import Step
from wealwoe_adapters.bridges import checks
from wealwoe_adapters.bridges.checks import Amount, unknown
from wealwoe_adapters.bridges.found import (
    MOST_DICE,
    BadRoll,
    Die,
    counting,
    excerpt,
    refuse_too_many,
)

MARK = "\ue000"
"""Stands for one die in the text of a roll's working."""

_NOTE = re.compile(r"\[[^\[\]]*\]")
_TERM = re.compile(
    r"(?<![a-z\d])(?P<count>\d{0,9})d(?P<sides>\d{1,9}|f|(?=\())(?P<modifiers>[a-z\d!<>=]*)"
)
_GROUP = re.compile(rf"\(\s*{MARK}(?:[\s+]*{MARK})*\s*\)")
_FATE = {"-": 1, "−": 1, "-1": 1, "0": 2, "": 2, "+": 3, "1": 3}


@frozen
class Shown:
    """A die as the page draws it. An inline roll does not draw its size."""

    text: str
    sides: int | None
    kept: bool


def amount(formula: str, working: str, shown: Sequence[Shown]) -> Amount:
    """The checked amount of a roll, from its formula and the working with its dice marked."""
    refuse_too_many(shown)
    if len(formula) + len(working) > 20 * MOST_DICE:
        raise BadRoll(f"more than {20 * MOST_DICE:,} characters")
    from_table = re.search(r"\dt\[", formula.lower()) is not None
    formula, working = _NOTE.sub(" ", formula.lower()), _NOTE.sub(" ", working.lower())
    terms = list(_TERM.finditer(formula))
    if from_table or not terms:
        raise BadRoll("a roll on a table, not of dice")
    sizes = [group.count(MARK) for group in _GROUP.findall(working)]
    if len(terms) > len(sizes):
        terms = [each for each in terms if each["count"] != "0" and each["sides"] != "0"]
    if sum(sizes) != len(shown) or len(terms) < len(sizes):
        raise BadRoll("its dice do not match its formula")
    parts, at = [], 0
    # Whatever follows the formula is a comment, and may well name dice.
    for spec, size in zip(terms, sizes, strict=False):
        parts.append(_term(spec, shown[at : at + size]))
        at += size
    if re.search(r"\}[a-z<>=]", formula):
        return unknown(parts, "it keeps or counts within a { } group")
    first, *between = _GROUP.split(working)
    pieces: list[Amount | str] = [first]
    for part, text in zip(parts, between, strict=True):
        pieces += [part, text]
    return checks.arithmetic_or_unknown(pieces, "roll20")


def _term(spec: re.Match[str], shown: Sequence[Shown]) -> Amount:
    is_fate = spec["sides"] == "f"
    sides = 3 if is_fate else int(spec["sides"]) if spec["sides"] else shown[0].sides
    dice = [_die(each, sides, is_fate) for each in shown]
    # In (1+1)d6 the number of dice is worked out, and not shown.
    worked_out = not spec["count"] and spec.string[: spec.start()].endswith(")")
    count = len(dice) if worked_out else spec["count"]
    text = f"{count}d{'f' if is_fate else sides}{spec['modifiers']}"
    term = checks.dice_term(text, "roll20")
    steps = {step.kind: step for step in term.steps_for(sides)} if term and sides else {}
    if step := steps.get("compound"):
        dice = [part for die in dice for part in _uncompounded(die, step)]
    elif step := steps.get("penetrate"):
        dice = _penetrated(dice, step, in_order=not re.search("(?<!c)s", spec["modifiers"]))
    elif "compound-penetrate" in steps or (term is None and "!" in text):
        dice = [evolve(die, sides=None) for die in dice]
    due = None if None in (die.sides for die in dice) else checks.worked_dice(text, "roll20", dice)
    if due is None and "count" in steps:
        return unknown([checks.of_dice(dice)], f"wealwoe cannot follow {excerpt(text)}")
    if any(die.sides is None for die in dice):
        return checks.doubted(checks.of_dice(dice), "its throws cannot be told apart")
    if due is not None:
        # The page draws no successes, and an older one no dropped dice in an inline roll.
        drawn = "count" not in steps and not all(die.kept for die in dice)
        pairs = zip(dice, due, strict=True)
        dice = [evolve(each, kept=die.kept) if drawn else each for die, each in pairs]
    found = checks.term(text, "roll20", dice)
    if steps and (due is None or worked_out):
        return checks.doubted(found, "its page does not show all of its working")
    return found


def _die(shown: Shown, sides: int | None, is_fate: bool) -> Die:
    if is_fate and shown.text in _FATE:
        return Die(_FATE[shown.text], 3, shown.kept, _FATE[shown.text] - 2)
    if not re.fullmatch(r"-?\d{1,9}", shown.text):
        raise BadRoll("a face is not a number")
    return Die(int(shown.text), sides, shown.kept)


def _penetrated(dice: Sequence[Die], step: Step, *, in_order: bool) -> list[Die]:
    """The die after one that penetrates is shown as one less than its face."""
    if not in_order:
        return [evolve(die, sides=None) for die in dice]
    faces, extra = [], False
    for die in dice:
        faces.append(counting(evolve(die, face=die.face + extra), die.counts_for))
        extra = step.takes(faces[-1].face)
    return faces


def _uncompounded(die: Die, step: Step) -> list[Die]:
    """A compounding die is shown as the sum of its throws: a 7 on a d4 was a 4 and a 3."""
    sides = die.sides
    if not sides or die.value is not None or any(n != sides or "<" in how for how, n in step.picks):
        # The throws cannot be told apart, so this is no face of a die of known size.
        return [evolve(die, sides=None)]
    tops, last = divmod(die.face - 1, sides)
    if not 0 < tops < MOST_DICE:
        return [die]
    return [Die(sides, sides, die.kept)] * tops + [Die(last + 1, sides, die.kept)]
