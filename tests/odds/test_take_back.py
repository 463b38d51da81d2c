"""A take-back under keeping rules: the figures, and that real dice and advice agree with them."""

from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest

from balance.explain.advice import advise
from balance.explain.typed import read_attempt
from balance.odds.solve import solve
from tests.oracle import terms as t
from tests.oracle.play import brute_force
from tests.oracle.rules import Card, Rules, d

# With the extra roll: the odds, or a score card's mean.
CARDS = {
    ("finally sum >= 15", 3, 2, "yes, reroll 1"): F(2795, 7776),
    ("every not has(1)", 4, 2, "yes, reroll 1"): F(34375, 46656),
    ("sum >= 14 unless has(1)", 3, 3, "lock, at least 1"): F(25315, 46656),
    ("score sum unless has(1)", 3, 3, "yes"): F(364756051, 30233088),
}


@pytest.mark.parametrize("card", CARDS)
def test_the_figure_with_the_extra_roll(card):
    odds = solve(*card)
    assert (odds.exact_mean_extra_roll or odds.exact_extra_roll) == CARDS[card]
    played = odds.sample(20_000, extra_roll=True)
    assert (played.mean.value if played.mean else played.p) == pytest.approx(CARDS[card], rel=0.03)


@pytest.mark.parametrize("card", CARDS)
def test_advice_after_each_first_throw_averages_to_the_figure(card):
    task, total = solve(*card)._match.task, 0
    throws = Counter(",".join(sorted(faces)) for faces in product("123456", repeat=card[1]))
    for throw, ways in throws.items():
        choices = advise(task, 1, read_attempt(task, [throw], [], None)).choices
        total += ways * max(each.mean_extra_roll or each.p_extra_roll for each in choices)
    assert total / throws.total() == CARDS[card]


@pytest.mark.parametrize(
    ("keep", "throws", "keeps"),
    [
        ("yes, reroll 1", ["6,5,2", "6*,5*,1"], {(5, 6)}),
        ("yes, reroll 1 in all", ["6,2,2", "6*,2*,1"], {(), (2,), (6,), (2, 6)}),
        ("yes, stuck(2)", ["6,2,3", "6,2,1"], {(2,), (2, 6)}),
        ("yes, stuck(2)", ["6,3,3", "6,2,1"], {(), (2,), (6,), (2, 6)}),
        ("lock, at least 1", ["6,3,3", "6*,2,1"], {(2, 6)}),
        ("lock, at least 1", ["6,5,3", "6*,5*,1"], set()),
    ],
)
def test_what_may_be_kept_of_a_throw_that_is_taken_back(keep, throws, keeps):
    # Only keeps without the 1 can win, so only they are offered.
    task = solve("finally sum >= 9 unless has(1)", 3, 3, keep)._match.task
    bought = advise(task, 1, read_attempt(task, throws, [], None)).bought
    found = {tuple(side + 1 for side in each.keep[0]) for each in bought}
    assert found == keeps


def test_rivals_face_a_score_that_only_a_take_back_reaches():
    # Two 3s on two dice: one would have dropped, had its throw not been taken back.
    value = t.calculate(t.calculate(t.SUM, "*", 10), "+", t.KIND)
    rules = Rules(reroll=1, drop=(3,))
    card = Card((d(3),) * 3, 2, "yes", (), "finally", "most", value, players=2, rules=rules)
    assert solve(card.goal, **card.fields).exact_extra_roll == brute_force(card).extra_roll


def test_a_winning_throw_is_not_taken_back():
    task = solve("finally has(6)", 1)._match.task
    advice = advise(task, 1, read_attempt(task, ["6"], [], None))
    assert (advice.choices[0].p_extra_roll, advice.bought) == (1, ())


def test_a_score_can_be_given_up_with_the_last_free_die_and_the_throw_taken_back():
    task = solve("score sum if sum >= 5", "2d3", 3, "no, stuck(2), lose 1")._match.task
    choices = advise(task, 1, read_attempt(task, ["1,2"], [], None)).choices
    # Stopping earns no take-back. Giving up the 1 ends the attempt, and 5 or 6 come 2 + 1 in 9.
    stops = {any(each.lost): each.mean_extra_roll for each in choices if each.action == "stop"}
    assert stops == {False: 0, True: F(2 * 5 + 6, 9)}
