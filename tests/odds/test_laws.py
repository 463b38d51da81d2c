"""Laws that hold for any card, so they need no second solver and can use longer cards."""

from dataclasses import replace

import pytest
from hypothesis import assume, given

from balance.errors import TaskError
from balance.odds.solve import solve
from tests.oracle.cards import cards, examples

OPEN_ENDED = ["plain", "then"]
MANY = 60


def solved(card, **changes):
    return solve(card.goal, **card.fields | changes)


def unlimited(card):
    try:
        return solved(card, rolls="unlimited")
    except TaskError:
        # Only something that grows for ever is a reason to refuse.
        assert "total" in card.goal or "roll" in card.goal
        assume(False)


@examples(40)
@given(cards(OPEN_ENDED, players=[1]))
def test_one_more_roll_never_hurts_and_is_what_the_chip_buys(card):
    odds, longer = solved(card), solved(card, rolls=card.rolls + 1)
    assert odds.exact <= longer.exact
    if card.unless is None:
        assert odds.exact_extra_roll == longer.exact


@examples(40)
@given(cards([*OPEN_ENDED, "every", "finally", "contest"], players=[1], histories=2000))
def test_more_freedom_to_keep_never_hurts_a_lone_player(card):
    no, lock, yes = (solved(card, keep=keep) for keep in ("no", "lock", "yes"))
    assert no.exact <= lock.exact <= yes.exact
    assert no.exact_extra_roll <= lock.exact_extra_roll <= yes.exact_extra_roll


@examples(60)
@given(cards(players=[2, 3, 4], histories=2000))
def test_seats_share_at_most_everything_and_the_extra_roll_never_hurts(card):
    odds = solved(card)
    assert len(odds.exact_seats) == card.players
    assert min(odds.exact_seats) >= 0
    assert sum(odds.exact_seats) <= 1
    assert odds.exact <= odds.exact_extra_roll <= 1


@examples(30)
@given(cards([*OPEN_ENDED, "every", "finally"], players=[2, 3, 4], histories=2000))
def test_a_race_has_a_winner_unless_all_miss_and_favours_low_seats(card):
    seats = solved(card).exact_seats
    alone = solved(replace(card, players=1)).exact
    assert 1 - sum(seats) == (1 - alone) ** card.players
    assert list(seats) == sorted(seats, reverse=True)


@examples(40)
@given(cards(OPEN_ENDED, players=[1]))
def test_unlimited_rolls_are_the_limit_of_many(card):
    limit = unlimited(card)
    few, many = solved(card).exact, solved(card, rolls=MANY).exact
    assert few <= many <= limit.exact <= limit.exact_extra_roll
    if limit.exact:
        # Markov's inequality bounds the chance that best play is still going after MANY rolls.
        assert limit.exact - many <= limit.exact_rolls / MANY


@pytest.mark.parametrize(
    ("goal", "dice", "keep", "players"),
    [
        ("sum == first(sum) unless roll > 1 and sum == 4", "2d3", "no", 1),
        ("has(3, 3)", "2d3", "lock", 1),
        ("kind == 3 unless has(1, 1)", "3d3", "yes", 1),
        ("straight == 3 unless kind == 3", "3d4", "lock", 2),
        ("has(1) then has(2, 2) unless sum == 6", "2d3", "yes", 3),
        ("call each x in (1, 2): total(count(x)) >= 3 unless has(3, 3)", "2d3", "yes", 2),
        ("relay sum > prev(sum) unless sum == prev(sum)", "1d4", "no", 3),
    ],
)
def test_many_rolls_close_in_on_unlimited_for_every_seat(goal, dice, keep, players):
    limit, many = (
        solve(goal, dice=dice, rolls=rolls, keep=keep, players=players).seats
        for rolls in ("unlimited", MANY)
    )
    assert many == pytest.approx(limit, abs=1e-6)


@pytest.mark.parametrize(
    ("goal", "same", "dice", "rolls", "keep", "players"),
    [
        ("poker >= 5", "groups(3, 2) or kind >= 4", 5, 3, "yes", 1),
        ("poker == 4", "straight >= 5 and not groups(3, 2)", 6, 2, "yes", 1),
        ("has(1) + has(2) + has(3) >= 3", "has(1, 2, 3)", 5, 3, "lock", 2),
        ("most kind, least sum", "most 100 * kind - sum", 4, 2, "yes", 3),
        ("total(sum of new) >= 40", "total(sum) >= 40", 4, 3, "no", 1),
        ("versus behind == 0 and ahead == 0", "versus matches == 4", 4, 2, "yes", 2),
        ("second most sum", "second least -sum", 3, 1, "no", 5),
    ],
)
def test_two_ways_to_say_a_card_agree_on_real_dice(goal, same, dice, rolls, keep, players):
    one, other = (solve(text, dice, rolls, keep, players) for text in (goal, same))
    assert one.exact_seats == other.exact_seats
    assert one.exact_extra_roll == other.exact_extra_roll
