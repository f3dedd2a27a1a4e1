"""Whole games at honest tables, where people discard dice by the rules of Weal and Woe."""

import random

import pytest
from scipy import stats

from support.games import fixed_table
from wealwoe.odds.simulation import Plan, simulate
from wealwoe_adapters.bridges import games
from wealwoe_adapters.fairness import examine
from wealwoe_adapters.fairness.judging import Faces, judge
from wealwoe_adapters.fairness.statistics import RATE


def played(seed, rolls):
    table = fixed_table(seed=seed)
    simulate(table, Plan(rolls=rolls), random.Random(seed))
    return table.records


def is_flagged(report):
    return any(group.suspect for group in report.groups)


@pytest.mark.slow
def test_honest_tables_are_flagged_no_more_often_than_stated():
    tables, flagged = 200, 0
    for seed in range(tables):
        flagged += is_flagged(examine(played(seed, 40)))
    assert flagged > 0
    assert stats.binomtest(flagged, tables, RATE, alternative="greater").pvalue > 0.05


@pytest.mark.slow
def test_discards_would_get_an_honest_table_flagged_if_they_were_left_out():
    records, kept = played(1, 1500), Faces()
    for each in games.rolls(records):
        if any(not die.kept for die in each.roll.dice):
            for die in each.roll.dice:
                if die.kept:
                    kept.add(each.seat, die.sides, "engine", die.face)
    assert is_flagged(judge(kept))
    assert not is_flagged(examine(records))
