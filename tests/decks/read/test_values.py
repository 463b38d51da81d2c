from fractions import Fraction

import pytest

from balance.errors import BalanceError
from balance.sheets.cells import parse_chance, parse_whole, tidy


@pytest.mark.parametrize(
    "cell", ["0.35", "0,35", ".35", "35%", "35\xa0%", "35,0 %", "7/20", "7 in 20", "3.5E-01"]
)
def test_chances_are_exact(cell):
    assert parse_chance(tidy(cell)) == Fraction(7, 20)


@pytest.mark.parametrize("cell", ["35", "-0.1", "1/0", "nan", "120%", "1e999999", "7:20"])
def test_bad_chances(cell):
    with pytest.raises(BalanceError):
        parse_chance(tidy(cell))


@pytest.mark.parametrize("cell", ["3", "3.0", "3,00", "\xa03 ", "“3”", "'3", "+3", "03"])
def test_whole_numbers(cell):
    assert parse_whole(tidy(cell), least=1) == 3


@pytest.mark.parametrize("cell", ["0", "2.5", "1.000", "1,000", "three", "-1", "1_0"])
def test_bad_or_ambiguous_whole_numbers(cell):
    with pytest.raises(BalanceError):
        parse_whole(tidy(cell), least=1)
