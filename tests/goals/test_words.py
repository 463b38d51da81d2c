"""One entry in the table of words is all that a new value needs."""

from fractions import Fraction
from itertools import product

import pytest

from balance.dice.dice import parse_dice
from balance.errors import TaskError
from balance.explain.readback import read_back
from balance.goals.parse import parse_goal
from balance.goals.words import WORDS, Word
from balance.odds.solve import solve
from balance.text.language import speaking

ABOVE = Word(
    "above",
    "the number of dice above {total}",
    "die Anzahl der Würfel über {total}",
    lambda throws, use: (throws.ordered > use.numbers[0]).sum(axis=0),
    arguments=("total",),
    example="above(3)",
    needs_numbers=True,
)


@pytest.fixture
def _above(monkeypatch):
    monkeypatch.setitem(WORDS, "above", ABOVE)
    yield
    parse_goal.cache_clear()


@pytest.mark.usefixtures("_above")
def test_a_new_entry_is_checked_solved_and_read_back():
    hits = sum(sum(die > 4 for die in throw) >= 2 for throw in product(range(1, 7), repeat=3))
    assert solve("above(4) >= 2", 3).exact == Fraction(hits, 216)
    assert solve("above(4) >= 6", 7, 2, "yes").exact == solve("count(5, 6) >= 6", 7, 2, "yes").exact
    card = parse_goal("above(4) >= 2"), parse_dice(3), 1, "no", 1
    assert "the number of dice above 4 is at least 2" in read_back(*card)
    with speaking("de"):
        assert "die Anzahl der Würfel über 4 ist mindestens 2" in read_back(*card)
    with pytest.raises(TaskError, match=r"like above\(3\)"):
        parse_goal("above >= 2")
    with pytest.raises(TaskError, match="needs numbers"):
        solve("above(4) >= 2", "2d{sword,1}")


def test_an_entry_without_a_measure_is_an_error():
    with pytest.raises(TypeError, match="measure"):
        Word("span", "the span", "die Spanne", None)


@pytest.mark.parametrize(
    ("goal", "dice", "german"),
    [
        ("stright >= 5", 5, "unbekannter Wert „stright“"),
        ("sum => 5", 5, "„>=“ schreiben"),
        ("die(7) > 1", 5, "verlangt 7 von 5 Würfeln"),
        ("sum > 1", "5x", "nicht als Würfel lesen"),
        ("sum > 1", "1d300", "300 Seiten liegen über der Grenze von 200"),
    ],
)
def test_faults_are_told_in_german(goal, dice, german):
    with speaking("de"), pytest.raises(TaskError, match=german):
        solve(goal, dice)
