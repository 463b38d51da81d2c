from fractions import Fraction

from balance import solve
from balance.odds.solve import fraction_text


def test_a_notebook_shows_the_odds_and_how_they_were_found():
    shown = solve("has(6)", 1, "unlimited", players=2)._repr_html_()
    assert all(part in shown for part in ("54.5455%, 45.4545%", "6/11", "exact", "Mean rolls"))
    assert "95% interval" in solve("can_sum(7)", "10d20")._repr_html_()


def test_nearly_certain_is_not_shown_as_certain():
    odds = solve("has(6)", 8, 100)
    assert odds.p < 1
    assert "100%" not in odds._repr_html_()
    assert "p=1," not in repr(odds)


def test_fractions_of_any_length_can_be_written():
    assert fraction_text(Fraction(1, 10**5000)) == "1/1" + "0" * 5000


def test_trials_may_be_written_as_a_float():
    assert solve("has(6)", 1).sample(1e3).trials == 1000
