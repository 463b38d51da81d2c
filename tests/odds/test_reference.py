"""Every form beyond plain goals against fixed figures.

These are the reference values that the forms were specified with, worked out beforehand. The two
Risk cards, ship-captain-crew, chance and threes also agree with published figures.
"""

from fractions import Fraction

import pytest

from balance import solve
from tests.oracle.figures import FIGURES

MAY_BE_NUMERIC = ("pig-unlimited", "drop-dead")  # the rules set no bound to their rolls


@pytest.mark.parametrize("name", FIGURES)
def test_the_solver_gives_the_reference_figures(name):
    row = FIGURES[name]
    odds = solve(row.goal, row.dice, row.rolls, row.keep, row.players, table=max(row.table, 2))
    seats = tuple(map(Fraction, row.seats.split()))
    if "!" in row.dice or (name in MAY_BE_NUMERIC and odds.method == "numeric"):
        assert odds.seats == pytest.approx(seats, abs=1e-9)
        if row.mean:
            assert odds.mean == pytest.approx(float(Fraction(row.mean)), abs=1e-9)
        return
    assert odds.exact_seats == seats
    if row.extra:
        assert odds.exact_extra_roll == Fraction(row.extra)
    if row.mean:
        assert Fraction(odds.exact_mean) == Fraction(row.mean)
