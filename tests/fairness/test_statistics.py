from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import stats

from wealwoe_adapters.fairness.judging import Faces, judge
from wealwoe_adapters.fairness.statistics import (
    RATE,
    SMALLEST_P,
    chi_square,
    holm,
    power,
    sum_p,
    uneven_p,
)


def counts_of(faces, sides):
    return [faces.count(face) for face in range(sides)]


@pytest.mark.parametrize(("throws", "sides"), [(1, 2), (1, 20), (2, 6), (5, 2), (3, 7), (4, 6)])
def test_the_sum_test_equals_brute_force(throws, sides):
    everything = list(product(range(sides), repeat=throws))
    away = Counter(abs(2 * sum(faces) - throws * (sides - 1)) for faces in everything)
    for faces in {sum(faces): faces for faces in everything}.values():
        mine = abs(2 * sum(faces) - throws * (sides - 1))
        exact = sum(n for distance, n in away.items() if distance >= mine) / len(everything)
        assert sum_p(counts_of(faces, sides)) == pytest.approx(exact, abs=1e-12)


@pytest.mark.parametrize("counts", [(480, 520), (5300, 4701), (499_000, 501_000), (0, 10_000)])
def test_the_sum_test_of_a_coin_is_the_binomial_test(counts):
    exact = stats.binomtest(counts[0], sum(counts)).pvalue
    assert sum_p(counts) == pytest.approx(max(exact, SMALLEST_P), rel=1e-3)


def test_the_monte_carlo_test_is_near_brute_force_and_repeats():
    counts = [4, 1, 0, 1]
    everything = [chi_square(counts_of(faces, 4)) for faces in product(range(4), repeat=6)]
    exact = np.mean(np.array(everything) >= chi_square(counts) - 1e-9)
    assert uneven_p(counts, 2) == uneven_p(counts, 2) == pytest.approx(exact, rel=0.2)


def test_with_many_throws_it_is_near_the_chi_square_law():
    counts = [1000, 1060, 950, 1010, 930, 1050]
    law = stats.chisquare(counts)
    assert chi_square(counts) == pytest.approx(law.statistic)
    assert uneven_p(counts, 2) == pytest.approx(law.pvalue, rel=0.2)


def test_enough_is_drawn_to_pass_the_bar_of_many_tests():
    assert uneven_p([50, 0, 0, 0, 0, 50], 2000) < RATE / 2000


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert holm([0.7, 0.9]) == [1, 1]


@pytest.mark.parametrize(("throws", "caught"), [(30, 0.19), (100, 0.56), (300, 0.97)])
def test_how_often_a_doubled_ten_is_caught(throws, caught):
    assert power(throws, 10, 2).doubled == pytest.approx(caught, abs=0.05)


def report_of(*groups):
    return judge(
        Faces({(str(at), len(c), "typed"): list(map(int, c)) for at, c in enumerate(groups)})
    )


@pytest.mark.slow
def test_the_bias_said_to_show_does_show_four_times_in_five():
    top = power(200, 6, 2).factor / 6
    dice = np.random.default_rng(1).multinomial(200, [(1 - top) / 5] * 5 + [top], 300)
    assert np.mean([report_of(die).groups[0].suspect for die in dice]) == pytest.approx(
        0.8, abs=0.08
    )


def test_three_throws_can_show_nothing_among_many_groups():
    assert power(3, 6, 20).factor is None


@pytest.mark.slow
def test_honest_dice_are_flagged_no_more_often_than_stated():
    generator, flagged, tables = np.random.default_rng(1), 0, 1000
    for _ in range(tables):
        dice = [generator.multinomial(n, [1 / s] * s) for n, s in ((12, 20), (60, 6), (150, 10))]
        flagged += any(group.suspect for group in report_of(*dice).groups)
    assert flagged > 0
    assert stats.binomtest(flagged, tables, RATE, alternative="greater").pvalue > 0.05


@pytest.mark.parametrize(
    ("counts", "flags"),
    [
        ([40, 44, 48, 54, 58, 72], ("runs high",)),
        ([72, 58, 54, 48, 44, 40], ("runs low",)),
        ([80, 20, 50, 50, 20, 80], ("uneven",)),
        ([50, 52, 48, 49, 51, 50], ()),
    ],
)
def test_flags(counts, flags):
    assert report_of(counts).groups[0].flags[:1] == flags
