import pytest

from balance import BalanceError
from balance.games.zocken.variants import variants


@pytest.mark.parametrize(
    ("typed", "dice"),
    [
        ("3..5", "3d6 4d6 5d6"),
        ("2..3d8, 1D20", "2d8 3d8 1d20"),
        ("2d8..3d8", "2d8 3d8"),
        ("1d8+1..2d6", "1d8+1d6 1d8+2d6"),
        ("1..2d{1,1,2},3d{a,b}", "1d{1,1,2} 2d{1,1,2} 3d{a,b}"),
        ("2,2d6,1..2", "2d6 1d6"),
        (range(2, 4), "2d6 3d6"),
    ],
)
def test_dice(typed, dice):
    assert [str(each.dice) for each in variants(typed, 1, "no", 1)] == dice.split()


def test_every_combination():
    found = variants(2, "1..2,unlimited", [True, "no"], "1,all")
    assert len(set(found)) == 12
    assert [each.rolls for each in found[:3]] == [1, 2, None]


@pytest.mark.parametrize(
    "typed", ["2d6..8", "2d6..2d8", "3..", "1..2..3", "2,", "1..999999999", "d{1..6}", []]
)
def test_what_is_unclear_or_too_long_is_refused(typed):
    with pytest.raises(BalanceError):
        variants(typed, 1, "no", 1)
