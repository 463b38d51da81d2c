"""Cards where players meet: `versus`, the placings and the hot potato."""

from fractions import Fraction
from itertools import product

import pytest

from balance import solve
from balance.dice.dice import parse_dice, parse_throw
from balance.errors import TaskError, TooBigError
from balance.odds.sample import SampledOdds, sample
from balance.odds.solve import outcome_chances
from balance.sim.statistics import FALSE_ALARM_RATE, binomial_test

TRIALS = 10_000


def assert_sampled(found, chances):
    for seat, chance in zip(found.seats, chances, strict=True):
        hits = round(seat.value * TRIALS)
        assert binomial_test(hits, TRIALS, float(chance)) > FALSE_ALARM_RATE / 1000


@pytest.mark.parametrize(
    ("goal", "dice", "keep", "classes"),
    [
        ("matches >= 4", "5", "yes", 7),  # the ways to split five dice into groups
        ("sum > sum of rival", "2", "yes", 11),
        ("has(6) or sum of rival > 7", "2", "yes", 2),
        ("matches == 1", "d{1,1,2,3}", "no", 2),
        ("matches == 2", "2d3", "yes, stuck(1)", 4),
        ("matches == 2 with wild(1)", "2d3", "yes", 4),
        ("matches == 2 unless has(1)", "2d3", "yes", 4),
        ("matches == 2 with flip(1)", "2d3", "yes", 6),
        ("ahead == 2", "2d3", "yes", 6),
    ],
)
def test_rival_throws_that_play_alike_are_solved_once(goal, dice, keep, classes):
    odds = solve(f"versus {goal}", dice, 2, keep, 2)
    assert len(odds._match.solos) == classes
    if odds._match.task.dice.outcomes <= 36:
        throws = list(
            product(*(range(len(d)) for d, n in parse_dice(dice).kinds for _ in range(n)))
        )
        chances = [odds._match.facing((throw,)).chances[0] for throw in throws]
        assert odds.exact == sum(chances) / len(throws)


def test_one_throw_of_the_rival_gives_a_solo_card_with_the_same_chip():
    versus = solve("versus finally sum == sum of rival + 1", 2, 2, "yes", 2)._match
    solo, throw = solve("finally sum == 9", 2, 2, "yes"), parse_throw("3 5", parse_dice(2))
    assert versus.facing(throw).chances == (solo.exact,)
    assert versus.with_extra_roll().facing(throw).chances == (solo.exact_extra_roll,)


def test_the_opponent_wins_whatever_the_active_player_does_not():
    odds = solve("versus matches == 1", 1, 1, "no", 2)
    held, spent = outcome_chances(odds, extra_roll=True)
    assert held == pytest.approx([1 / 6, 0, 0])
    assert spent == pytest.approx([5 / 36, 25 / 36, 0])
    assert outcome_chances(odds, extra_roll=False)[0] == pytest.approx([1 / 6, 5 / 6, 0])


def test_unlimited_rolls_end_at_once_where_the_rival_cannot_be_beaten():
    odds = solve("versus sum > sum of rival", 1, "unlimited", "no", 2)
    assert odds.exact_seats == (Fraction(5, 6), Fraction(1, 6))
    assert odds.exact_rolls == sum(Fraction(1, higher) for higher in range(1, 6))


def test_a_choice_against_any_throw_is_a_choice():
    assert solve("versus has(6, 6) and has(1) of rival", 2, 2, "yes", 2).has_choice
    assert not solve("versus has(1) of rival and sum > 0", 2, 2, "yes", 2).has_choice


def test_a_big_versus_card_is_sampled_without_choices_and_refused_with_them():
    odds = solve("versus ahead > behind", "7d20", 1, "no", 2)
    assert odds.method == "sampled"
    assert sum(odds.seats) == pytest.approx(1)
    with pytest.raises(TooBigError, match="throws of the rival"):
        solve("versus ahead >= 5", 10, 3, "yes", 2)


@pytest.mark.parametrize("seats", range(2, 7))
@pytest.mark.parametrize("place", ["most unique", "least unique", "second most", "second least"])
def test_placings_match_counting_every_round(place, seats):
    die, wins = (1, 2, 2, 3), [0] * seats
    for throws in product(die, repeat=seats):
        ranked = sorted(range(seats), key=throws.__getitem__, reverse="most" in place)
        left = [seat for seat in ranked if throws.count(throws[seat]) == 1]
        for seat in left[:1] if "unique" in place else ranked[1:2]:
            wins[seat] += Fraction(1, len(die) ** seats)
    odds = solve(f"{place} sum", "d{1,2,2,3}", players=seats)
    assert odds.exact_seats == tuple(wins)
    assert outcome_chances(odds, extra_roll=True)[0][-1] == pytest.approx(1 - sum(wins))


@pytest.mark.parametrize(("seats", "winner"), [(2, 1), (3, 1), (4, 0), (5, 3), (6, 0)])
def test_a_hot_potato_that_counts_to_three_leaves_the_seat_of_josephus(seats, winner):
    odds = solve("knockout relay roll == 3", 1, "unlimited", "no", seats)
    assert odds.exact_seats[winner] == 1
    assert odds.exact_rolls == 3 * (seats - 1)
    assert odds.sample(10).seats[winner].value == 1


@pytest.mark.parametrize("condition", ["sum == 7", "total(sum) == 10", "roll == 1 and has(6)"])
def test_a_hot_potato_that_might_never_end_is_refused(condition):
    with pytest.raises(TaskError, match="might never be met"):
        solve(f"knockout relay {condition}", 1, "unlimited", "no", 3)


@pytest.mark.parametrize(
    "card",
    [
        ("versus matches >= 2 unless has(1, 1)", 3, 2, "yes", 2),
        ("versus call x in 1..3: count(x) > count(x) of rival", "2d4 + 1d3", 2, "lock", 2),
        ("versus matches == 2", 2, "unlimited", "yes, stuck(1)", 2),
        ("knockout relay sum == prev(sum)", 2, "unlimited", "no", 5),
        ("second least max", 2, 1, "no", 6),
    ],
)
def test_real_dice_agree_with_the_exact_odds(card):
    odds = solve(*card)
    assert_sampled(odds.sample(TRIALS), odds.seats)
    helped = [sum(seat) for seat in zip(*outcome_chances(odds, extra_roll=True), strict=True)]
    assert_sampled(odds.sample(TRIALS, extra_roll=True), helped[:-1])


@pytest.mark.parametrize(
    "card",
    [
        ("versus ahead == 2 unless matches == 2", 2, 3, "no", 2),
        ("versus matches == 2 with wild(1)", "1d4 red + 1d3", 2, "no", 2),
        ("least unique max", 2, 1, "no", 5),
        ("second most max", 2, 1, "no", 4),
    ],
)
def test_rolling_a_card_unsolved_agrees_with_solving_it(card):
    odds = solve(*card)
    assert_sampled(sample(SampledOdds(odds._match.task, card[-1]), TRIALS, 1, ""), odds.seats)
