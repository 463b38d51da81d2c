import numpy as np
import pytest
from scipy.stats import binom

from balance.sim.statistics import Estimate

TRIALS, RATE = 120, 1e-3


@pytest.mark.parametrize("chance", [0.002, 0.05, 0.25, 0.5, 0.99])
def test_false_alarms_stay_below_their_rate(chance):
    figures = [Estimate.of(hits / TRIALS, TRIALS) for hits in range(TRIALS + 1)]
    weights = binom.pmf(range(TRIALS + 1), TRIALS, chance)
    assert weights @ [f.above(chance, RATE) or f.below(chance, RATE) for f in figures] < RATE
    assert weights @ [abs(f.value - chance) > f.margin(RATE) for f in figures] < RATE
    differ = np.array([[a.differs(b, RATE) for a in figures] for b in figures])
    assert weights @ differ @ weights < RATE


def test_a_real_change_is_clear():
    assert Estimate.of(0.25, 50_000).differs(Estimate.of(0.27, 50_000), 1e-10)
    assert Estimate.of(9.5, 50_000, 2.7).differs(Estimate.of(9.65, 50_000, 2.7), 1e-10)
    assert not Estimate.of(9.5, 50_000, 2.7).differs(Estimate.of(9.55, 50_000, 2.7), 1e-10)


def test_an_interval_alone_is_not_taken_for_exact():
    rough = Estimate(0.3, 0.2, 0.4)
    assert not rough.above(0.25, RATE) and rough.above(0.05, RATE)
    assert not rough.differs(Estimate.of(0.35, 1000), RATE)
    assert Estimate.of(0.3).above(0.299, RATE)
