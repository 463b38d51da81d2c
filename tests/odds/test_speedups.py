"""The short cuts for big cards give what the long way gives, and a long card says so."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest

from balance.arrays import WIDE, ranks
from balance.defaults import slow_card_listener
from balance.dice import pool
from balance.dice.dice import parse_dice
from balance.errors import TooBigError
from balance.goals.parse import parse_goal
from balance.odds import induction, limits, match, race
from balance.odds import match as player
from balance.odds import strategy as walk
from balance.odds.memoryless import memoryless_chance
from balance.odds.solve import forget_answers, outcome_chances, solve
from balance.odds.task import Task


@pytest.fixture(autouse=True)
def afresh():
    forget_answers()
    yield
    forget_answers()


@pytest.mark.parametrize("base", [0, 2**70, -(2**200), 2**3000], ids=["0", "70", "200", "3000"])
def test_ranks_tell_apart_numbers_that_floats_cannot(base):
    rng = Random(0)
    rows = [[base * rng.randint(0, 2) + rng.randint(0, 5) for _ in range(40)] for _ in range(3)]
    wanted = [[sorted(set(row)).index(number) for number in row] for row in rows]
    assert ranks(np.array(rows, object if base else int)).tolist() == wanted


@pytest.mark.parametrize("keep", ["yes", "lock"])
@pytest.mark.parametrize("dice", ["3d4", "2d{1,1,2}+2d3"])
def test_the_falls_of_a_hand_are_those_of_real_dice(dice, keep):
    tables = pool.pool_for(parse_dice(dice), None, keep)
    seen = []
    for hands, positions, weights in tables.transitions(np.arange(tables.hand_count)):
        for hand, landed in zip(hands, positions, strict=True):
            listed = np.bincount(tables.successors(hand))
            scale = tables.dice.outcomes // listed.sum()
            assert np.bincount(landed, weights).tolist() == (listed * scale).tolist()
            seen.append(hand)
    assert sorted(seen) == list(range(tables.hand_count))


@pytest.mark.parametrize(("keep", "seats"), [("yes", 1), ("yes", 3), ("lock", 2)])
@pytest.mark.parametrize(
    "goal",
    [
        "every min > 2",
        "max == 5 then 3 <= die(2) unless min == 1",
        "call x in 3..4: finally die(2) == x",
        "call x in 0..1: x != 0 and min > 3 // x",
        "can_sum(4) unless has(6)",
        "most sets(4, 2) if max < 7",
    ],
)
def test_merging_faces_changes_no_chance(goal, keep, seats, monkeypatch):
    plain = solve(goal, "3d7", 3, keep, seats)
    joint = outcome_chances(plain, True)
    forget_answers()
    monkeypatch.setattr(pool, "PLAIN_HANDS", 0)
    merged = solve(goal, "3d7", 3, keep, seats)
    assert (merged.exact_seats, outcome_chances(merged, True)) == (plain.exact_seats, joint)


def test_a_threshold_on_many_sided_dice():
    # Each die is rolled until it shows 11 or more.
    assert solve("min > 10", "10d20", 3, "yes").exact == Fraction(7, 8) ** 10


def test_a_low_target_among_sums_too_many_for_64_bits():
    dice = "3d{1,2,3,4,5,100}"
    small = solve("can_sum(5)", dice.replace("100", "6")).exact
    assert solve("can_sum(5)", dice).exact == small


@pytest.mark.parametrize("seats", [1, 3])
@pytest.mark.parametrize(
    ("goal", "dice", "keep"),
    [
        ("sum == 4 unless sum == 5", 3, "no"),
        ("sum >= 27 unless sum <= 8", 5, "no"),
        ("kind == 4 unless sum == 9", 4, "yes"),
        ("relay sum > first(sum) + 3", 3, "no"),
    ],
)
def test_long_attempts_are_as_fair_as_short_ones(goal, dice, keep, seats, monkeypatch):
    monkeypatch.setattr(walk, "_LONG_ATTEMPT", 2)
    odds = solve(goal, dice, "unlimited", keep, seats)
    played = [seat.value for seat in odds.sample(20_000).seats]
    assert played == pytest.approx(odds.seats, abs=0.013)


def test_a_big_card_is_solved_once_for_its_odds_and_its_trials(monkeypatch):
    charted, chart = [], player.build_graph
    monkeypatch.setattr(
        player, "build_graph", lambda *given: charted.append(given[2]) or chart(*given)
    )
    monkeypatch.setattr(match, "WORTH_KEEPING", 0)
    odds = solve("kind >= 3", 4, 2, "yes", 2)
    assert odds.p_extra_roll > odds.p
    odds.sample(100)
    assert charted == [False, True]
    solve("kind >= 4", 4, 2, "yes", 2)
    assert "player" not in vars(odds._match)


def heard_while_solving(goal):
    heard = []
    token = slow_card_listener.set(heard.append)
    try:
        odds = solve(goal, 3, 2, "yes")
        odds.sample(100)
    finally:
        slow_card_listener.reset(token)
    return heard


def test_a_quick_card_says_nothing():
    assert heard_while_solving("sum >= 13") == []


@pytest.mark.parametrize(
    ("goal", "module", "limit"),
    [("finally sum >= 14", limits, "LONG_WORK"), ("finally sum >= 15", limits, "LONG_SECONDS")],
)
def test_a_long_card_says_so_once_and_shows_progress(goal, module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, -1)
    monkeypatch.setattr(limits, "SECONDS_BETWEEN", 0)
    first, *rest = heard_while_solving(goal)
    assert first == f'"{goal}" with 3d6 is a big card, and may take a while.'
    assert all(line.startswith("Working on ") for line in rest)
    assert "Working on the odds with best play: 50%" in rest
    assert rest[-1].startswith("Working on the trials with real dice: ")


@pytest.mark.parametrize("keep", ["yes", "lock"])
@pytest.mark.parametrize(
    ("goal", "dice", "rolls"),
    [
        ("kind >= 4", "5d6", 3),
        ("count(6) == 5", "9d6", 2),
        ("sum % 5 == 0", "2d{1,1,2}+2d3", 4),
        ("has(a, b) and count(c) == 0", "2d{a,b,c} red + 1d{a,b,c} blue", 3),
        ("count(1) > 0 and sum // count(1) == 4", "3d4", 2),
        ("1 > 2", "2d4", 2),
    ],
)
def test_a_card_without_memory_has_the_chance_that_its_graph_gives(goal, dice, rolls, keep):
    task = Task(parse_goal(goal), parse_dice(dice), rolls, keep)
    assert memoryless_chance(task) == match.Solo(task, 1, "best").joint[0, 0]


@pytest.mark.parametrize("keep", ["yes", "lock"])
@pytest.mark.parametrize("dice", ["3d4", "2d{1,1,2}+2d3"])
def test_long_rows_that_repeat_have_the_sums_of_real_dice(dice, keep):
    tables, rng = pool.pool_for(parse_dice(dice), None, keep), Random(0)
    rows = [[rng.getrandbits(90) for _ in range(WIDE)] for _ in range(3)]
    values = np.array(rng.choices(rows, k=len(tables.throws)), object)
    for hand, found in enumerate(tables.expect(values).tolist()):
        falls = tables.successors(hand)
        assert found == (values[falls].sum(axis=0) * tables.dice.outcomes // len(falls)).tolist()


@pytest.mark.parametrize("play", ["best", "casual"])
@pytest.mark.parametrize(("goal", "seats"), [("seen >= 4 unless kind == 3", 2), ("most sum", 3)])
def test_sharing_long_rows_changes_no_chance(goal, seats, play, monkeypatch):
    found = []
    for wide in (1, 10**9):
        forget_answers()
        monkeypatch.setattr(induction, "WIDE", wide)
        monkeypatch.setattr(walk.Stage, "_is_sparse", lambda *_, sparse=wide == 1: sparse)
        odds = solve(goal, "3d4", 11, "yes", seats, play=play)
        found.append((odds.exact_seats, odds.exact_extra_roll, odds.has_choice))
    assert found[0] == found[1]


@pytest.mark.parametrize("condition", ["has(1)", "roll % 3 == 0"])
def test_a_race_that_lasts_too_long_is_refused_before_it_is_followed(condition, monkeypatch):
    looks, outlasts = [], race._outlasts
    monkeypatch.setattr(race, "MAX_EXACT_FIELD", 0)
    monkeypatch.setattr(race, "_outlasts", lambda *racer: looks.append(1) or outlasts(*racer))
    task = Task(
        parse_goal(f"total(count(6)) >= 9 and kind == 6 and {condition}"), parse_dice(6), None
    )
    with pytest.raises(TooBigError, match="too long"):
        _ = race.DiceRace(task, 2, "best").chances
    assert 0 < len(looks) < 10


@pytest.mark.parametrize(("ends", "outlasts"), [(1.4e-4, True), (1.6e-4, False)])
def test_only_a_racer_who_would_be_followed_in_vain_outlasts_the_rolls(ends, outlasts):
    assert ((1 - ends) ** race._MAX_FLOAT_ROLLS > race._NEGLIGIBLE) == outlasts
    assert race._outlasts(np.array([[0.5, 0], [0, 1 - ends]]), np.array([0.5, 0.5])) == outlasts
