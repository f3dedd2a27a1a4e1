"""The same faces give the same total as in `d20` and rpg-dice-roller, but for known differences.
Run with -s for the shares.

Beyond the differences named beside each check: `d20` shows d% as 0 to 90, has floats (0.57*100 is
56), and takes anything as a comment. rpg-dice-roller keeps two decimals in a total, and rounds -2.5
to -3.
"""

import json
import random
import re

import d20
import pytest

from support import expressions
from support.node import JS, npm_package, run_node
from wealwoe.errors import Refused
from wealwoe.notation import grammar, rolling
from wealwoe.notation.arithmetic import work_out
from wealwoe.notation.grammar import parse
from wealwoe.notation.rolling import roll_faces
from wealwoe.notation.tree import CHOOSING

TRIED = 1500


class InOrder(list):
    def difference(self, others):
        return InOrder(die for die in self if die not in others)


@pytest.fixture
def thrown(monkeypatch):
    """The faces that `d20` throws. It rerolls a set of dice in any order: make that ours."""
    faces, rng, select = [], random.Random(1), d20.SetOperator.select

    class Noting:
        def randrange(self, sides):
            faces.append(rng.randint(1, sides))
            return faces[-1] - 1

    def in_order(self, target, max_targets=None):
        taken = select(self, target, max_targets)
        return InOrder(die for die in target.set if die in taken)

    monkeypatch.setattr(d20.expression, "random", Noting())
    monkeypatch.setattr(d20.SetOperator, "select", in_order)
    return faces


@pytest.mark.slow
def test_against_d20(thrown):
    rng, theirs, ours, same = random.Random(2), 0, 0, 0
    for _ in range(TRIED):
        text = expressions.avrae(rng)
        thrown.clear()
        try:
            total = d20.roll(text).total
        except d20.RollError:
            continue
        theirs += 1
        try:
            formula = parse(text, "avrae")
        except Refused as refusal:
            # It ended there only because the dice, or the division, had been dropped.
            assert re.search("never end|1,000 dice|divides by zero", refusal.message), text
            continue
        ours += 1
        try:
            rolled = roll_faces(formula, thrown)
        except Refused as refusal:
            assert "divides by zero" in refusal.message and re.search(r"\)[kp]", text), text
            continue
        same += rolled.total == total
        rounded = re.search(r"(?<!/)/(?!/)", text)  # its fractions are floats
        assert rolled.total == total or rounded, (text, thrown)
    print(f"d20 accepts {theirs}; we accept {ours}, with the same total for {same}")
    assert same > 0.99 * theirs > 0.7 * TRIED


def as_roll20(text):
    """Roll20's < and > include their number, and rpg-dice-roller's do not."""
    return re.sub(
        r"(?<!<)([<>])(\d+)", lambda m: f"{m[1]}={int(m[2]) + (1 if m[1] == '>' else -1)}", text
    )


def differences(text, formula):
    """What it has of the things that the two are known to read differently."""
    for term in formula.terms:
        choices = [step for step in term.steps if step.kind in CHOOSING]
        kinds = {step.kind.split("-")[0] for step in term.steps}
        if len(choices) > 1:
            yield "two keeps"  # there each looks at all the dice; here they act in turn
        if any(step.picks[0].number > term.number for step in choices):
            yield "keeps too many"  # there it wraps round; here it takes them all
        if len(kinds & {"explode", "penetrate", "reroll", "unique"}) > 1:
            yield "order of throws"  # there die by die; here in rounds
    if re.search(r"((?<!d)|sd)% ?([-({]|\d*dF)", text):  # before what may be negative
        yield "per cent"  # 9%-2 is 9 per cent minus 2 there, and a remainder here
    if re.search(r"\{[^,}]*\}[kd<>=]", text):
        yield "group of one"  # there it tests the total; here it counts each die
    if any(int(n) > group.count(",") for group, n in re.findall(r"\{([^}]*)\}[kd][hl]?(\d)", text)):
        yield "keeps too many"


# It carries on with infinite and complex numbers, and gives up after 1,000 throws.
OUR_REFUSALS = "is no number|divides by zero|never end|1,000 dice|a group of one keeps"


@pytest.mark.slow
@pytest.mark.node
def test_against_rpg_dice_roller(monkeypatch):
    npm_package("@dice-roller/rpg-dice-roller")
    rng, theirs, ours, same = random.Random(3), 0, 0, 0
    texts = [expressions.roller(rng) for _ in range(TRIED)]
    results = json.loads(run_node(JS / "roll-with-faces.mjs", input=json.dumps(texts)))
    alike, unexplained, seen = 0, [], set()
    for text, result in zip(texts, results, strict=True):
        if result is None:
            continue
        theirs += 1
        try:
            formula = parse(as_roll20(text), "roll20")
        except Refused as refusal:
            assert re.search(OUR_REFUSALS, refusal.message), text
            continue
        ours += 1
        known = set(differences(text, formula))
        alike += not known
        if agrees := agreement(formula, result):
            same += 1
        elif known:
            seen |= known if len(known) == 1 else set()
        elif agrees is not None:
            with monkeypatch.context() as patch:  # its remainder has the divisor's sign
                patch.setattr(rolling, "work_out", with_floored_remainder)
                patch.setattr(grammar, "work_out", with_floored_remainder)
                if agreement(parse.__wrapped__(as_roll20(text), "roll20"), result) is False:
                    unexplained.append(text)
    print(f"rpg-dice-roller accepts {theirs}; we accept {ours}, with the same total for {same}")
    assert not unexplained, "\n".join(unexplained)
    assert seen == {"two keeps", "keeps too many", "order of throws", "per cent", "group of one"}
    assert ours > 0.95 * theirs and alike > TRIED / 2


def with_floored_remainder(name, *values):
    return work_out("%" if name == "remainder" else name, *values)


def agreement(formula, result):
    """None where we refuse what it carries on with."""
    try:
        value = roll_faces(formula, [face for _, face in result["thrown"]]).value
    except Refused as refusal:
        return None if re.search(OUR_REFUSALS, refusal.message) else False
    return abs(value - result["total"]) < 0.006  # it rounds to two decimals
