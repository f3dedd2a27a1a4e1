"""Reads a formula.

The parser is written by hand because the engine must run under Pyodide with no further package,
and because a dialect changes what the same characters mean.
"""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, NoReturn

from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.field_types import Dialect
from wealwoe.notation import foresight
from wealwoe.notation.arithmetic import DIVIDING, FUNCTIONS, whole, work_out
from wealwoe.notation.modifiers import MODIFIER, ambiguous, steps_of
from wealwoe.notation.tree import (
    FATE,
    SPARSE_FATE,
    THROWING,
    Call,
    Chain,
    Dice,
    Group,
    Node,
    Pick,
    Step,
    Value,
    signs_in,
    terms_in,
)

MOST_DEPTH = 40  #: Depth of brackets

_GAP = re.compile(r"(?:\s|\[[^\]]*\]|/\*.*?\*/)*", re.DOTALL)
_NUMBER = re.compile(r"[0-9]*\.[0-9]+|[0-9]+(?:\.(?![.\w]))?")
_DIE = re.compile(r"d(?:\s*([0-9]+|%)|(f(?:\.[12])?)|(?=\())", re.IGNORECASE)
_D00 = re.compile(r"\A([dD]\s*)00(?![0-9])")
_SPACED_DIE = re.compile(r"\s+(?=d(?:\s*[0-9%]|f\b))", re.IGNORECASE)
_FUNCTION = re.compile(rf"({'|'.join(FUNCTIONS)})\s*\(", re.IGNORECASE | re.ASCII)
_SIGN = re.compile(r"[-+−–]")
_POWER = re.compile(r"\*\*|\^")
_RANKS = (
    re.compile(r"==|!=|<=|>=|<|>|="),
    _SIGN,
    re.compile(r"//|[*×÷/%]|[xX](?=\s*[0-9(])"),
)
_SPELLED = {"−": "-", "–": "-", "×": "*", "x": "*", "X": "*", "÷": "/", "==": "="}
_OPERAND = re.compile(rf"[-+−–0-9.({{]|{_DIE.pattern}|{_FUNCTION.pattern}", re.IGNORECASE)
_STRAY = re.compile(r"[-+−–*×÷/%^<>=!,.0-9()\[\]{}]|d[0-9%]", re.IGNORECASE)
_MORE_DICE = re.compile(r"[-+−–]\s*[0-9]*d[0-9%]", re.IGNORECASE)


class Formula(NamedTuple):
    """`first` are the sides of the dice that are sure to come first. If `fixed`, none follow.

    A `safe` formula has a total whatever falls. A `simple` one only adds and subtracts whole
    numbers and dice, of which it may keep the highest or lowest.
    """

    root: Node
    terms: tuple[Dice, ...]
    comment: str
    first: tuple[int, ...]
    fixed: bool
    safe: bool
    simple: bool

    @property
    def has_fate(self) -> bool:
        """Whether it has three-sided dice, and all of them are Fate dice."""
        threes = [t for t in self.terms if t.sides == 3 or not isinstance(t.sides, int)]
        return bool(threes) and all(term.marks for term in threes)


@lru_cache(maxsize=256)
def parse(text: str, dialect: Dialect | None = None, d00: int = 100) -> Formula:
    """Read a formula such as `4d6kh3 + 2 [fire]`, or raise `Refused` and say why.

    `d00` is the size of that die, which the first version of the rules read as 0.
    """
    if len(text) > limits.TEXT:
        raise Refused("bad-command", f"A formula can have {limits.TEXT:,} characters at most.")
    reader = _Reader(text, dialect, d00)
    root = reader.expression()
    comment = reader.comment()
    terms = tuple(terms_in(root))
    first, fixed = foresight.first_dice(terms)
    safe = foresight.ends_surely(terms) and foresight.has_total(root)
    return Formula(root, terms, comment, first, fixed, safe, _is_simple(root))


def extent(text: str, dialect: Dialect | None) -> int:
    """How many characters the formula that begins this text has, with its last [note]."""
    reader = _Reader(text[: limits.TEXT], dialect, 100)
    reader.expression()
    return len(text[: reader.ahead()].rstrip())


def with_d100(text: str, dialect: Dialect | None) -> str:
    """The formula with each d00 written as d100."""
    for term in sorted(parse(text, dialect).terms, key=lambda term: -term.die):
        text = text[: term.die] + _D00.sub(r"\g<1>100", text[term.die :])
    return text


def _is_simple(node: Node) -> bool:
    plain = (not term.marks and all(s.is_window for s in term.steps) for term in terms_in(node))
    return signs_in(node) is not None and all(plain)


class _Reader:
    def __init__(self, text: str, dialect: Dialect | None, d00: int) -> None:
        self.text, self.dialect, self.d00 = text, dialect, d00
        self.at = self.depth = self.dice = 0

    def expression(self, rank: int = 0) -> Node:
        if rank == len(_RANKS):
            return self._signed()
        parts, signs = [self.expression(rank + 1)], []
        while found := _RANKS[rank].match(self.text, self.ahead()):
            if found[0] == "//" and not _OPERAND.match(self.text, self.ahead(found.end())):
                break  # a comment
            self.at = found.end()
            sign = _SPELLED.get(found[0], found[0])
            if sign == "%" and self.dialect in ("roll20", "foundry"):
                sign = "remainder"
            signs.append(sign)
            parts.append(self.expression(rank + 1))
            if sign in DIVIDING and parts[-1] == 0:
                work_out(sign, 1, 0)
        return _chain(parts, signs)

    def comment(self) -> str:
        at = self.ahead()
        rest = self.text[at:].rstrip()
        if rest.startswith(("#", "//")):
            return rest.removeprefix("//").lstrip("#").strip()
        if rest and (at == self.at or _STRAY.match(rest)):
            self._refuse("+ or - should come next", at)
        if self.dialect != "avrae" and _MORE_DICE.search(rest):
            self._refuse("dice follow these words, so put the words in [brackets]", at)
        return rest

    def _signed(self) -> Node:
        signs = []
        while sign := self._take(_SIGN):
            signs.append(sign[0] != "+")
        node = self._operand()
        if self._take(_POWER):
            self._descend()
            node = _call("pow", [node, self._signed()])
            self.depth -= 1
        return _chain([0, node], ["-" if sum(signs) % 2 else "+"]) if signs else node

    def _operand(self) -> Node:
        start = self.at = self.ahead()
        if _DIE.match(self.text, start):
            return self._dice(1, start)
        node: Node
        if number := self._take(_NUMBER):
            node = Fraction(number[0]) if "." in number[0] else int(number[0])
            if spaced := _SPACED_DIE.match(self.text, self.at):
                self.at = spaced.end()
            if _DIE.match(self.text, self.at):
                if not isinstance(node, int):
                    self._refuse("a number of dice is a whole number", start)
                return self._dice(node, start)
            if node > limits.CONSTANT:
                self._refuse(f"a number can be {limits.CONSTANT:,} at most", start)
            return work_out("+", node, 0)
        if function := self._take(_FUNCTION):
            name, (parts, _) = function[1].lower(), self._members(")")
            if not parts or (name not in ("min", "max") and len(parts) != 1 + (name == "pow")):
                self._refuse(f"{name} takes {'two numbers' if name == 'pow' else 'one'}", start)
            return _call(name, parts)
        if not self.text.startswith(("(", "{"), start):
            self._refuse("dice such as 2d6, or a whole number, should come next", start)
        self.at += 1
        if self.text[start] == "{":
            return self._braces(self._members("}")[0], start)
        members, is_set = self._members(")")
        if not is_set and _DIE.match(self.text, self.at):
            return self._dice(members[0], start)
        steps = self._group_steps(start, counts=is_set)
        if is_set:
            return Group(tuple(members), steps)
        node = members[0]
        if steps and isinstance(node, Dice | Group) and all(s.kind != "count" for s in node.steps):
            return node._replace(steps=node.steps + steps)
        return Group((node,), steps) if steps else node

    def _members(self, closing: str) -> tuple[list[Node], bool]:
        """What stands before the closing bracket, and whether it is a list."""
        self._descend()
        members, is_set = [], False
        while not self.text.startswith(closing, self.ahead()):
            members.append(self.expression())
            if self.text.startswith(",", self.ahead()):
                self.at, is_set = self.ahead() + 1, True
            elif not self.text.startswith(closing, self.ahead()):
                self._refuse(f"{closing} should come next", self.ahead())
        self.at = self.ahead() + 1
        self.depth -= 1
        return members, is_set or not members

    def _dice(self, number: Node, start: int) -> Node:
        die = _DIE.match(self.text, self.at)
        assert die is not None  # the caller saw it
        self.at = die.end()
        marks = () if not die[2] else SPARSE_FATE if die[2].endswith("1") else FATE
        sides: Node = len(marks)
        if die[1]:
            sides = 100 if die[1] == "%" else self.d00 if die[1] == "00" else int(die[1])
            if sides > limits.SIDES:
                self._refuse(f"a die can have {limits.SIDES:,} sides at most", start)
        elif not marks:
            self.at += 1
            members, is_set = self._members(")")
            if is_set:
                self._refuse("a die has one number of sides", start)
            sides = members[0]
        if isinstance(number, Value):
            self.dice += int(number)
            if self.dice > limits.DICE:
                self._refuse(f"a formula can have {limits.DICE:,} dice at most", start)
            number = whole(number, limits.DICE, "dice")
        if isinstance(sides, Value):
            sides = whole(sides, limits.SIDES, "sides")
        head = self.text[start : self.at]
        steps = steps_of(head, self._modifiers(sides, counts=True), self.dialect, sides)
        term = Dice(number, sides, steps, marks, self.text[start : self.at], start, die.start())
        return term._replace(steps=term.resolved(sides)) if isinstance(sides, int) else term

    def _braces(self, members: list[Node], start: int) -> Node:
        """A group. With one member, Roll20 looks at that member's single dice."""
        steps = self._group_steps(start, counts=True)
        if len(members) != 1 or not steps or self.dialect == "foundry":
            return Group(tuple(members), steps)
        dice, constant = _summands(members[0])
        counted = steps[-1].kind == "count"
        if not dice and (counted or not any(terms_in(members[0]))):
            return Group(tuple(members), steps)
        if not dice:
            self._refuse("a group of one keeps among dice that are only added up", start)
        if not counted:
            return _chain([Group(tuple(dice), steps, pooled=True), constant], ["+"])
        if self.dialect != "roll20" and (len(dice) > 1 or dice[0].number != 1):
            raise ambiguous(
                self.text[start : self.at],
                ("test the total", "use round brackets"),
                ("count single dice", "put the comparison straight after them"),
            )
        _, picks, against = steps[-1]
        lowered = (tuple(Pick(how, n - constant) for how, n in each) for each in (picks, against))
        return Group(tuple(dice), (*steps[:-1], Step("count", *lowered)), pooled=True)

    def _group_steps(self, start: int, *, counts: bool) -> tuple[Step, ...]:
        head = self.text[start : self.at]
        steps = steps_of(head, self._modifiers(0, counts=counts), self.dialect)
        if any(step.kind in (*THROWING, "min", "max") for step in steps):
            self._refuse("brackets can be kept, dropped or counted, and no more", start)
        if any(p.how in ("top", "bottom") for step in steps for p in step.picks + step.against):
            self._refuse("a number should follow the group's modifier", start)
        return steps

    def _modifiers(self, sides: Node, *, counts: bool) -> list[re.Match[str]]:
        found: list[re.Match[str]] = []
        while True:
            at = self.ahead()
            spaced = at > self.at
            word: list[re.Match[str]] = []
            while (match := MODIFIER.match(self.text, at)) and match[0]:
                if self._is_operator(match, sides, counts=counts, spaced=spaced and not word):
                    break
                word.append(match)
                at = match.end()
            # After a space, "dex" and "fire" begin a comment, and "d6" is a die astray.
            if not word or (spaced and (self.text[at : at + 1].isalpha() or _is_word(word[0]))):
                return found
            found += word
            self.at = at

    def _is_operator(
        self, match: re.Match[str], sides: Node, *, counts: bool, spaced: bool
    ) -> bool:
        """Whether what looks like a modifier compares or multiplies the total."""
        if self.text.startswith("!=", match.start()):
            return self.dialect == "avrae" or not counts or spaced
        if match["name"] == "":
            against_dice = self.dialect != "roll20" and _DIE.match(self.text, match.end())
            return self.dialect == "avrae" or not counts or bool(against_dice)
        if match["name"] in ("x", "X") and (self.dialect != "foundry" or spaced):
            times = _RANKS[2].match(self.text, match.start())
            beyond = not match["face"] or not isinstance(sides, int) or int(match["face"]) > sides
            return bool(times) and (spaced or beyond)
        return False

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            self._refuse(f"brackets and powers can be {MOST_DEPTH} deep at most", self.at)

    def ahead(self, at: int | None = None) -> int:
        gap = _GAP.match(self.text, self.at if at is None else at)
        return gap.end() if gap else self.at

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.ahead()):
            self.at = found.end()
        return found

    def _refuse(self, cause: str, at: int) -> NoReturn:
        rest = self.text[at : at + 20]
        where = f"at {rest!r} (character {at + 1})" if rest else "at its end"
        raise Refused("bad-command", f"The formula cannot be read {where}: {cause}.")


def _is_word(match: re.Match[str]) -> bool:
    name = (match["name"] or "").lower()
    return name == "d" or (name.isalpha() and not (match["how"] or match["face"]))


def _chain(parts: list[Node], signs: list[str]) -> Node:
    """The parts joined, with the numbers that lead them already worked out."""
    while signs and isinstance(parts[0], Value) and isinstance(parts[1], Value):
        parts[:2] = [work_out(signs.pop(0), parts[0], parts[1])]
    return Chain(tuple(parts), tuple(signs)) if signs else parts[0]


def _call(name: str, parts: list[Node]) -> Node:
    values = [part for part in parts if isinstance(part, Value)]
    return work_out(name, *values) if len(values) == len(parts) else Call(name, tuple(parts))


def _summands(node: Node) -> tuple[list[Dice], Value]:
    """The dice and the constant of a plain sum. For anything else, no dice."""
    parts, signs = (node.parts, node.signs) if isinstance(node, Chain) else ((node,), ())
    dice: list[Dice] = []
    constant: Value = 0
    for sign, part in zip(("+", *signs), parts, strict=True):
        if sign == "+" and isinstance(part, Dice) and all(s.kind != "count" for s in part.steps):
            dice.append(part)
        elif sign in ("+", "-") and isinstance(part, Value):
            constant = work_out(sign, constant, part)
        else:
            return [], 0
    return dice, constant
