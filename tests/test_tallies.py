import numpy as np
import pytest
from scipy import stats

from balance.sim.statistics import Jackknife, Mean, Paired, ratio, student


@pytest.mark.parametrize(
    ("freedom", "point"), [(1, 12.706), (2, 4.303), (3, 3.182), (30, 2.042), (10**6, 1.960)]
)
def test_student_matches_the_printed_tables(freedom, point):
    assert round(student(freedom), 3) == point


def test_a_mean_in_parts_is_the_t_interval_even_far_from_zero():
    values = np.random.default_rng(1).normal(1e9, 1, 100)
    mean = Mean()
    for part in np.split(values, [1, 1, 40]):
        mean.add(part)
    found = mean.estimate()
    assert found.value == pytest.approx(values.mean(), abs=1e-5)
    assert found.high - found.value == pytest.approx(student(99) * stats.sem(values), rel=1e-4)


def test_one_game_says_only_the_range():
    mean = Mean(0, 200)
    mean.add([7])
    assert (mean.estimate().low, mean.estimate().high) == (0, 200)


def test_pairing_cancels_shared_noise_but_never_claims_to_be_exact():
    wins = np.random.default_rng(1).random(1000) < 0.5
    change = Paired()
    change.add(wins, wins)
    assert change.estimate().value == 0
    assert 0.002 < change.estimate().high < 0.004


def test_the_jackknife_of_a_mean_is_its_standard_error():
    values = np.random.default_rng(2).normal(size=(50, 1))
    found = Jackknife.of(np.divide, values, np.ones_like(values))
    assert found.variance() == pytest.approx(stats.sem(values) ** 2)


def test_a_ratio_covers_the_truth_and_needs_a_bottom():
    rng = np.random.default_rng(3)
    hits = 0
    for _ in range(1000):
        shared, top, bottom = rng.normal(size=(3, 200))
        found = ratio(0.5 + shared + top, 1 + shared + bottom)
        hits += found.low <= 0.5 <= found.high
    assert 930 <= hits <= 970
    assert ratio(top + 1, bottom - bottom.mean()) is None
