"""A finished roll as Avrae prints it, read and written: 3d10kh2 (~~2~~, 7, 8) + 3 = `18`.

This finds such rolls in text and takes their faces out. What a formula means is the engine's.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve, frozen

from wealwoe.notation.grammar import MOST_DEPTH
from wealwoe_adapters.bridges import checks
from wealwoe_adapters.bridges.checks import Amount
from wealwoe_adapters.bridges.found import (
    BadRoll,
    Die,
    counting,
    excerpt,
    is_possible,
    refuse_too_many,
    tens_die,
    tidy,
)

NOT_THROWN = "not thrown"
"""The note on dice that a rule set, such as a double 10 bought with the pool."""

NO_TOTAL = "dice with no total"

_MOST_TOKENS = 4000
_MOST_STARTS = 12
_STEP = r"(?:rr|ro|ra|mi|ma|[kpe])[lh<>]?\d{1,9}"
_DICE = rf"""(?P<count>\d{{0,9}})d(?P<sides>\d{{1,9}}|%|\?)(?P<steps>(?:{_STEP})*+)
    \s?\((?P<faces>[-\d\s,*~!>]*+)\)"""
_TOKEN = re.compile(
    rf"""(?P<dice>{_DICE}(?P<set>\s\[{NOT_THROWN.replace(" ", "[ ]")}\])?)
    | (?P<total>=\s*+(?P<tick>`)?(?P<claim>-?\d{{1,15}}(?:\.\d{{1,15}})?|(?<=`)\?)
        (?(tick)`|(?![\w`])))
    | (?P<number>(?:\d{{1,15}}(?:\.\d{{0,20}})?|\.\d{{1,20}})(?:e-\d\d)?(?!\w))
    | (?P<strike>~~)
    | (?P<blank>\s+|\*\*|\[[^\[\]]{{0,200}}\](?!\())
    | (?P<sign>//|[=!<>]=|[-+*/%<>])
    | (?P<open>\() | (?P<comma>,) | (?P<close>\)(?P<choice>(?:[kp][lh<>]?\d{{1,9}}){{0,20}}+))
    | (?P<other>\\.|\w+|.)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_BETWEEN_DICE = re.compile(r"\)\s*+[|,;]?\s*+(?=\d{0,9}d[\d%])", re.I)
_FACE = re.compile(r"(-?\d{1,9})(?:->(?:-?\d+->)*(-?\d{1,9}))?!?")
STARTS_DICE = re.compile(rf"(?<![\w\\])\d{{0,9}}d(?:\d{{1,9}}|%|\?)(?:{_STEP})*+\s?\([*~]*\d", re.I)
"""Finds dice with their faces, as opposed to the "takes 2d6 damage" of a spell's text."""


@frozen
class Sighting:
    """Something in a line that is meant as a roll: its amount, or why it has none."""

    start: int
    end: int
    amount: Amount | str
    total: float | None = None
    formula: str = ""
    has_markup: bool = True


@frozen
class _Token:
    kind: str
    match: re.Match[str]
    struck: bool


def sightings(line: str) -> Iterator[Sighting]:
    """Every roll in a line of text, wherever in its sentences it stands."""
    run: list[_Token] = []
    struck, done = False, 0
    for match in _TOKEN.finditer(line):
        kind = match.lastgroup or ""
        if kind == "strike":
            struck = not struck
        elif kind == "total":
            yield from _close(line, done, run, match)
            run, struck, done = [], False, match.end()
        elif kind == "other":
            run, struck = [], False
        elif kind != "blank" and len(run) <= _MOST_TOKENS:
            run.append(_Token(kind, match, struck))
    for stray in STARTS_DICE.finditer(line, done):
        reason = f"{NO_TOTAL}: {excerpt(line[stray.start() : stray.start() + 200])}"
        yield Sighting(stray.start(), len(line), reason)
        break


def read(text: str, total: float | None = None) -> tuple[Amount, str, float | None]:
    """The amount, the formula and the total of a text that is one roll, with or without its total.

    Dice that no total vouches for are never a fault: "2d6 (7)" is also how books print a mean.
    """
    found = list(sightings(text)) if "=" in text else []
    if found and not isinstance(found[0].amount, str):
        total = found[0].total if total is None else total
    else:
        found = list(sightings(f"{_BETWEEN_DICE.sub(') + ', text)} = `0`"))
    if len(found) != 1 or text[: found[0].start].strip():
        raise BadRoll(f"the dice cannot be read: {excerpt(text)}")
    amount = found[0].amount
    if isinstance(amount, str):
        raise BadRoll(amount)
    if total is None:
        counts = sum(int(term["count"] or 1) for term in _TOKEN.finditer(text) if term["dice"])
        if len(amount.dice) < counts or not all(map(is_possible, amount.dice)):
            raise BadRoll(f"dice with no total, whose numbers may not be faces: {excerpt(text)}")
        amount = checks.doubted(amount, "it has no total, and other dice than its formula")
    return amount, found[0].formula, total


def write(dice: Sequence[Die], constant: float) -> str:
    """Dice and a constant, in the form that `read` takes."""
    text = ""
    for (sides, minus, thrown), run in runs(dice):
        faces = []
        for die in run:
            value = -die.counts_for if minus else die.counts_for
            shown = str(die.face) if value == die.face else f"{die.face} -> {value}"
            faces.append(shown if die.kept else f"~~{shown}~~")
        text += (" - " if minus else " + ") if text else ("-" if minus else "")
        text += f"{len(run)}d{'?' if sides is None else sides} ({', '.join(faces)})"
        text += "" if thrown else f" [{NOT_THROWN}]"
    if not text:
        return str(tidy(constant))
    return f"{text} {'-' if constant < 0 else '+'} {tidy(abs(constant))}" if constant else text


def runs(dice: Sequence[Die]) -> list[tuple[tuple[int | None, bool, bool], list[Die]]]:
    """Neighbouring dice that make one term, under their size, whether subtracted, and if thrown."""
    return [
        (key, list(run))
        for key, run in groupby(
            dice, lambda die: (die.sides, die.face > 0 and die.value == -die.face, die.thrown)
        )
    ]


def _close(line: str, done: int, run: list[_Token], total: re.Match[str]) -> Iterator[Sighting]:
    """The roll that ends at this total: the longest tail of the run that is arithmetic."""
    has_markup = total["tick"] is not None
    first = STARTS_DICE.search(line, done, total.start())
    if first is None and not (has_markup and run):
        return
    start = first.start() if first else run[0].match.start()
    starts = [at for at, token in enumerate(run) if token.match.start() <= start]
    marked = has_markup or "~~" in line[done : total.start()]
    reason = "words interrupt its arithmetic"
    if len(run) > _MOST_TOKENS:
        starts, reason = [], f"more than {_MOST_TOKENS:,} terms"
    for at in starts[:_MOST_STARTS]:
        opening = run[at].match
        if run[at].kind == "sign" and line[opening.end()].isspace():
            continue  # a list's dash: Avrae sets no space after a minus that negates
        try:
            amount = _amount(run[at:], marked)
        except BadRoll as error:
            reason = str(error)
            continue
        formula = _formula(line[opening.start() : total.start()])
        claim = None if total["claim"] == "?" else float(total["claim"])
        yield Sighting(opening.start(), total.end(), amount, claim, formula, has_markup)
        return
    yield Sighting(start, total.end(), f"{reason}: {excerpt(line[start : total.end()])}")


def _formula(text: str) -> str:
    def bare(match: re.Match[str]) -> str:
        if match["dice"]:
            return f"{match['count']}d{match['sides']}{match['steps']}".lower()
        return "" if match[0] in ("~~", "**") else match[0]

    return _TOKEN.sub(bare, text).strip()


def _amount(tokens: Sequence[_Token], marked: bool) -> Amount:
    pieces: list[Amount | str] = []
    brackets: list[tuple[int, bool]] = []  # where each open one starts, and whether it is a set
    for token in tokens:
        if token.kind == "dice":
            pieces.append(_dice(token.match, marked, hidden=token.struck))
        elif token.kind == "number":
            pieces.append(Amount(float(token.match[0])))
        elif token.kind == "sign":
            pieces.append(token.match[0])
        elif token.kind == "open":
            if len(brackets) == MOST_DEPTH:
                raise BadRoll(f"brackets more than {MOST_DEPTH} deep")
            brackets.append((len(pieces), False))
        elif not brackets:
            raise BadRoll("its brackets do not pair")
        elif token.kind == "comma":
            brackets[-1] = brackets[-1][0], True
            pieces.append(",")
        else:
            start, is_set = brackets.pop()
            pieces[start:] = [_bracket(pieces[start:], token.match["choice"], is_set, marked)]
    if brackets:
        raise BadRoll("its brackets do not pair")
    return checks.arithmetic(pieces, "avrae", marked=marked)


def _bracket(inside: list[Amount | str], choice: str, is_set: bool, marked: bool) -> Amount:
    """A bracket, which may keep or drop whole members: (1d20 + 2, 10)kh1."""
    if is_set or not choice:
        return checks.arithmetic(["(", *inside, f"){choice}"], "avrae", marked=marked)
    if not marked:
        raise BadRoll("its strike-outs are lost")
    # Its strike-outs fall on the dice inside, and look like those of their own modifiers.
    amount = checks.arithmetic(inside, "avrae")
    reason = f"What (…){excerpt(choice)} kept is not checked: it chooses from within a bracket."
    value = amount.value if any(die.kept for die in amount.dice) else 0
    return evolve(amount, value=value, unchecked=(*amount.unchecked, reason), doubt=reason)


def _dice(match: re.Match[str], marked: bool, *, hidden: bool) -> Amount:
    """One term. Inside a struck member (`hidden`) Avrae does not mark single dice."""
    text = f"{match['count']}d{match['sides'].replace('?', '1')}{match['steps']}".lower()
    cells = match["faces"].split(",") if match["faces"].strip() else []
    refuse_too_many(cells)
    sides = int(match["sides"]) if match["sides"].isdecimal() else None
    dice, struck = [], False
    for cell in cells:
        # One pair of marks can span a die and the faces that it showed before a reroll.
        kept = not struck and "~~" not in cell
        struck ^= cell.count("~~") % 2 == 1
        face = _FACE.fullmatch("".join(cell.replace("*", "").replace("~", "").split()))
        if face is None:
            raise BadRoll("a face is not a number")
        die = Die(int(face[1]), sides, kept, thrown=match["set"] is None)
        dice.append(die if face[2] is None else counting(die, int(face[2])))
    if match["steps"] and (hidden or not marked):
        due = checks.worked_dice(text, "avrae", dice)
        if due is None and not hidden:
            raise BadRoll("its strike-outs are lost")
        reason = "the dice in a member that was not kept are not marked"
        amount = checks.of_dice(due) if due else checks.unknown([checks.of_dice(dice)], reason)
    else:
        amount = checks.term(text, "avrae", dice)
        other = checks.term(text, "roll20", dice) if amount.faults else None
        if other and not (other.faults or other.unchecked or other.doubt):
            # Other bots print rolls in the same way, and for them k1 keeps the highest.
            amount = checks.doubted(amount, f"dice rollers disagree on {excerpt(text)}")
    if match["sides"] == "%":
        amount = evolve(amount, dice=tuple(map(tens_die, amount.dice)))
    return amount.struck() if hidden else amount
