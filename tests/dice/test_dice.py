import pytest

from balance.dice.dice import parse_dice
from balance.errors import TaskError


@pytest.mark.parametrize(
    ("typed", "means"),
    [
        (5, "5d6"),
        ("3.0", "3d6"),
        ("3,0", "3d6"),
        ("5W6", "5d6"),
        ("d8", "1d8"),
        (" 2D6 + 1d8 + d6", "3d6+1d8"),
        ("3d{4, 1,1,2}", "3d{1,1,2,4}"),
        ("4d{-1,0,+1}", "4d{-1,0,1}"),
        ("d{1,2,3}", "1d3"),
        ("2d{“Sword”,2,coin}", "2d{coin,sword,2}"),
    ],
)
def test_spellings(typed, means):
    assert str(parse_dice(typed)) == means


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("", "cannot read"),
        ("five", "cannot read"),
        ("2.5", "cannot read"),
        ("-1", "cannot read"),
        ("0", "no dice"),
        ("2d0", "at least one side"),
        ("2d6+1", "more dice or a bonus"),
        ("d{}", "cannot be a face"),
        ("d{two words}", "cannot be a face"),
        ("1000", "limit of 200"),
        ("d999999999", "limit of 200"),
    ],
)
def test_bad_dice(typed, says):
    with pytest.raises(TaskError, match=says) as raised:
        parse_dice(typed)
    assert raised.value.field == "dice"
