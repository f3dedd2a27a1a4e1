"""The same faces give the same total as in `d20` and rpg-dice-roller, but for the differences that
docs/notation.md lists. Run with -s for the shares."""

import json
import random
import re

import d20
import pytest

from support import expressions
from support.node import JS, npm_package, run_node
from wealwoe.errors import Refused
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


def differs(text, formula):
    """Whether it has something that the two are known to read differently."""
    for term in formula.terms:
        choices = [step for step in term.steps if step.kind in CHOOSING]
        kinds = {step.kind.split("-")[0] for step in term.steps}
        if len(choices) > 1 or any(step.picks[0].number > term.number for step in choices):
            return True
        if kinds & {"explode", "penetrate"} and kinds & {"reroll", "unique"}:
            return True
        if {"reroll", "unique"} <= kinds:
            return True
    return bool(re.search(r"(?<!d)%|sd%|\}[kd<>=]", text))


@pytest.mark.node
def test_against_rpg_dice_roller():
    npm_package("@dice-roller/rpg-dice-roller")
    rng, theirs, ours, same = random.Random(3), 0, 0, 0
    texts = [expressions.roller(rng) for _ in range(TRIED)]
    results = json.loads(run_node(JS / "roll-with-faces.mjs", input=json.dumps(texts)))
    unexplained = []
    for text, result in zip(texts, results, strict=True):
        if result is None:
            continue
        theirs += 1
        try:
            formula = parse(as_roll20(text), "roll20")
        except Refused:
            continue
        ours += 1
        try:
            value = roll_faces(formula, [face for _, face in result["thrown"]]).value
            agrees = abs(value - result["total"]) < 0.006  # it rounds to two decimals
        except Refused as refusal:
            if "is no number" in refusal.message or "divides by zero" in refusal.message:
                continue  # it carries on with infinite and complex numbers
            agrees = False
        same += agrees
        if not (agrees or differs(text, formula)):
            unexplained.append(text)
    print(f"rpg-dice-roller accepts {theirs}; we accept {ours}, with the same total for {same}")
    assert not unexplained, "\n".join(unexplained)
    assert ours > 0.95 * theirs and same > 0.85 * theirs > 0.6 * TRIED
