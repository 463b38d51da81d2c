from balance.gate.results import moved, percent
from balance.statistics import Figure


def test_rounding_hides_nothing():
    assert moved(Figure(0.5), Figure(0.50001)) == "50.000% → 50.001%"
    assert (percent(0.99999), percent(1e-20), percent(1)) == ("99.999%", "nearly 0%", "100%")
