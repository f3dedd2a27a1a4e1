"""The modifiers that follow dice or a group, and what each dialect means by them."""

import re
from collections.abc import Sequence
from fractions import Fraction

from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.field_types import Dialect
from wealwoe.notation.tree import CHOOSING, THROWING, Kind, Pick, Step, Value

_COMPARISON = r"<=|>=|<>|!=|<|>|=(?!=)"
MODIFIER = re.compile(
    rf"""(?P<rank>[kdp]\s*[hl]|(?:rr|ro|ra|e)[hl](?=[0-9]))(?:\s*(?P<few>[0-9]+))?
    | (?P<bound>min|max|mi|ma)(?P<limit>-?[0-9]+)
    | (?P<name>!!?(?:p(?![hl]))?|rr|ro|ra|xo|uo|cs|cf|df|sa|sd|[rexukdpfs]|(?=[<>=]))
      (?:(?P<how>{_COMPARISON})\s*(?P<number>-?[0-9]+(?:\.[0-9]+)?)(?![0-9.])
        |(?P<face>[0-9]+)|(?<=[a-z!]))""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)

MOST_MODIFIERS = 20  #: Modifiers on a term, beside those that keep or drop the highest or lowest

_KINDS: dict[str, Kind] = {
    "k": "keep",
    "d": "drop",
    "p": "drop",
    "rr": "reroll",
    "ro": "reroll-once",
    "ra": "add-one",
    "e": "explode",
    "x": "explode",
    "xo": "explode-once",
    "!": "explode",
    "!p": "penetrate",
    "!!": "compound",
    "!!p": "compound-penetrate",
    "u": "unique",
    "uo": "unique-once",
}
# Roll20 has none of these, so their < and > have one meaning.
_ALWAYS_STRICT = ("k", "p", "rr", "ra", "e", "x", "xo", "df")
_ROLL20_ORDER = ("min", "max", "explode", "penetrate", "compound", "reroll", "unique")


def ambiguous(text: str, *readings: tuple[str, str]) -> Refused:
    choices = "; or ".join(f"{meaning}, {spelling}" for meaning, spelling in readings)
    return Refused(
        "bad-command",
        f"Dice rollers disagree on `{text}`. To {choices}. A table's `dialect` settles it too.",
    )


def steps_of(
    head: str, found: Sequence[re.Match[str]], dialect: Dialect | None, sides: object = None
) -> tuple[Step, ...]:
    """The steps that these modifiers of the term `head` stand for, in the order that they act."""
    steps: list[Step] = []
    scoring: dict[bool, list[Pick]] = {True: [], False: []}
    if sum(not m["rank"] or m["rank"][0] not in "kdpKDP" for m in found) > MOST_MODIFIERS:
        raise Refused("bad-command", f"Dice can have {MOST_MODIFIERS} modifiers at most.")
    before, after = head, "".join(match[0] for match in found)
    for at, match in enumerate(found):
        after = after[len(match[0]) :]
        modifier = _Modifier(match, dialect, before, after)
        before += match[0]
        if modifier.name in ("", "f", "cs", "cf", "df"):
            modifier.score(scoring, follows=bool(at))
        elif modifier.name not in ("s", "sa", "sd"):  # sorting changes no total
            steps.append(modifier.step(sides))
        elif match["how"] or match["face"]:
            raise Refused("bad-command", f"`{match[0]}` sorts dice, and takes no number.")
    if dialect == "roll20" or (dialect is None and any(m[0][0] == "!" for m in found)):
        steps.sort(key=_stage)
    steps = steps if dialect == "foundry" else _joined(steps, dialect)
    if scoring[False] and not scoring[True]:
        raise Refused("bad-command", f"`{head}` subtracts failures, but counts no successes.")
    if scoring[True]:
        steps.append(Step("count", tuple(scoring[True]), tuple(scoring[False])))
    return tuple(steps)


def _stage(step: Step) -> int:
    name = step.kind.split("-")[0]
    return _ROLL20_ORDER.index(name) if name in _ROLL20_ORDER else len(_ROLL20_ORDER)


def _joined(steps: list[Step], dialect: Dialect | None) -> list[Step]:
    """Neighbours of one kind act as one, as in ro1ro2. Only Avrae joins kh1kl1 so."""
    joined: list[Step] = []
    for step in steps:
        last = joined[-1] if joined else None
        if last and last.kind == step.kind and last.picks and step.picks:
            in_turn = dialect != "avrae" and last.by_rank and step.by_rank
            if step.kind in THROWING or (step.kind in CHOOSING and not in_turn):
                joined[-1] = Step(step.kind, last.picks + step.picks)
                continue
        joined.append(step)
    return joined


class _Modifier:
    """One modifier, with the text around it for the spellings that a refusal offers."""

    def __init__(self, match: re.Match[str], dialect: Dialect | None, before: str, after: str):
        self.match, self.dialect, self.before, self.after = match, dialect, before, after
        rank = "".join((match["rank"] or "").lower().split())
        self.name = rank[:-1] or (match["bound"] or match["name"]).lower()
        self.rank = rank[-1:]
        self.selector = match[0][len(self.name) :]

    def step(self, sides: object) -> Step:
        match, name, dialect = self.match, self.name, self.dialect
        if match["bound"]:
            if abs(int(match["limit"])) > limits.CONSTANT:
                raise Refused("bad-command", f"A number can be {limits.CONSTANT:,} at most.")
            return Step("min" if name[1] == "i" else "max", (Pick("=", int(match["limit"])),))
        if name == "r":
            if dialect not in ("roll20", "foundry"):
                raise self._ambiguous(
                    ("reroll once", f"ro{self._plain_selector()}"),
                    ("reroll until it passes", f"rr{self._plain_selector()}"),
                )
            name = "rr" if dialect == "roll20" else "ro"
        if name == "x" and match["face"] and dialect != "foundry" and int(match["face"]) != sides:
            face = match["face"]
            raise self._ambiguous(("multiply", f"*{face}"), (f"explode on {face}", f"!={face}"))
        kind = _KINDS[name]
        by_rank = name == "d" or (name == "k" and not (dialect == "avrae" and match["face"]))
        if self.rank or (by_rank and not match["how"]):
            few = int(match["few"] or match["face"] or 1)
            if dialect == "foundry" and kind in CHOOSING:
                few, kind = few or 1, "keep" if kind == "keep" else "drop-unless-all"
            return Step(kind, (Pick(self.rank or ("h" if name == "k" else "l"), few),))
        if kind.startswith("unique") and not self.selector:
            return Step(kind)
        return Step(kind, (self._pick("bottom" if name in ("rr", "ro", "p") else "top"),))

    def score(self, scoring: dict[bool, list[Pick]], *, follows: bool) -> None:
        """Add its pick to those that count for one (True) or against one (False)."""
        name, foundry = self.name, self.dialect == "foundry"
        if name in ("cs", "cf"):
            if self.dialect == "roll20":
                return  # it only colours a die
            if not foundry:
                selector = self._plain_selector() or ("=1" if name == "cf" else ">=N")
                raise self._ambiguous(
                    ("count those dice", selector if selector[0] in "<>=!" else f"={selector}"),
                    ("mark criticals, which changes no total", ""),
                )
            if name == "cf" and scoring[True]:
                raise Refused("bad-command", "To subtract failures from successes, write `df`.")
        elif foundry and follows and not name:
            # There, x2>4 is a cap of two explosions.
            raise Refused("bad-command", f"To count successes, write `cs{self.match[0]}`.")
        scoring[name not in ("f", "df")].append(self._pick("top" if name == "cs" else "bottom"))

    def _pick(self, otherwise: str) -> Pick:
        how = self.match["how"]
        if not how:
            return Pick("=", int(self.match["face"])) if self.match["face"] else Pick(otherwise)
        if how in ("<", ">") and self.dialect == "roll20":
            how += "="
        elif how in ("<", ">") and self.dialect is None and self.name not in _ALWAYS_STRICT:
            number, name = self.match["number"], self.name
            raise self._ambiguous(
                (f"leave out {number}, as Avrae and Foundry do", name + self._plain_selector()),
                (f"include {number}, as Roll20 does", f"{name}{how}={number}"),
            )
        return Pick("!=" if how == "<>" else how, self._number())

    def _number(self) -> Value:
        number = Fraction(self.match["number"])
        return int(number) if number.denominator == 1 else number

    def _plain_selector(self) -> str:
        """Its selector, with a strict comparison spelled as every dialect reads it."""
        how = self.match["how"]
        if how not in ("<", ">"):
            return self.selector
        number = self._number()
        return f"<={-(-number // 1) - 1}" if how == "<" else f">={number // 1 + 1}"

    def _ambiguous(self, *readings: tuple[str, str]) -> Refused:
        return ambiguous(
            self.before + self.match[0] + self.after,
            *((meaning, f"write `{self.before}{text}{self.after}`") for meaning, text in readings),
        )
