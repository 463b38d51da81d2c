from balance.gate.results import moved, percent
from balance.statistics import Estimate


def test_rounding_hides_nothing():
    assert moved(Estimate.of(0.5), Estimate.of(0.50001)) == "50.000% → 50.001%"
    assert (percent(0.99999), percent(1e-20), percent(1)) == ("99.999%", "nearly 0%", "100%")
