"""The brute force itself, against reference values that were worked out before it was written."""

from fractions import Fraction

import pytest

from tests.oracle import terms as t
from tests.oracle.play import brute_force, mean_rolls
from tests.oracle.rules import Card, d

D6 = (d(6),)
TOTAL = t.total(t.SUM)
GUESSED = t.compare(t.calculate(t.calculate(t.SUM, "-", t.prev(t.SUM)), "*", t.X), ">", 0)

KNOWN = [
    (Card(D6, 4, "no", (GUESSED,), "every", calls=(-1, 1), call_each=True), "59/216", "233/432"),
    (Card(D6, 3, "no", (t.compare(TOTAL, "<=", 8),), "finally"), "7/27", "119/324"),
    (
        Card(D6 * 2, 1, "no", contest="most", score=t.SUM, players=4),
        "513241/1679616 73747/279936 64223/279936 338555/1679616",
        "8825851/20155392",
    ),
    (
        Card(D6, 4, "no", (), "", "most", TOTAL, unless=t.compare(TOTAL, ">", 12), players=2),
        "95161/186624 91463/186624",
        "525377/839808",
    ),
    (
        Card(D6, 3, "no", (), "finally", "least", TOTAL, players=2),
        "4249/7776 3527/7776",
        "43315/69984",
    ),
    (
        Card(D6 * 2, 3, "no", (t.compare(t.SUM, ">=", 9),), unless=t.has(1), players=3),
        "43038245/120932352 388397665/1451188224 3526237805/17414258688",
        "104522985745/208971104256",
    ),
    (
        Card((d(4),) * 2, 3, "no", (t.compare(t.SUM, ">", t.prev(t.SUM)),), "every", players=2),
        "47/512 21855/262144",
        "11263/65536",
    ),
]


@pytest.mark.parametrize(("card", "seats", "extra"), KNOWN, ids=[row[0].goal for row in KNOWN])
def test_reference_values(card, seats, extra):
    assert brute_force(card) == (tuple(map(Fraction, seats.split())), Fraction(extra))


@pytest.mark.parametrize("keep", ["yes", "lock"])
def test_kept_dice_are_independent_tries(keep):
    card = Card((d(3),) * 2, 2, keep, (t.has(3, 3),))
    miss = Fraction(2, 3)
    assert brute_force(card) == (((1 - miss**2) ** 2,), (1 - miss**3) ** 2)


def test_a_relay_is_a_geometric_series():
    card = Card((d(2),), 2, "no", (t.has(1),), "relay", players=2)
    assert brute_force(card).seats == (Fraction(5, 8), Fraction(5, 16))


def test_a_hopeless_attempt_is_over():
    card = Card(D6, 3, "no", (t.compare(t.first(t.SUM), "==", 6),))
    assert mean_rolls(card) == 1 + Fraction(1, 6)
