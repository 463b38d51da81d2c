from collections import Counter
from fractions import Fraction
from math import comb

import icepool
import pytest
from icepool import d

from balance.errors import TaskError
from balance.odds import whole_throws
from balance.odds.solve import forget_answers, outcome_chances, solve
from balance.sim.statistics import binomial_test


def assert_real_dice_agree(odds, trials=20_000):
    for share, p in zip(odds.sample(trials).seats, odds.seats, strict=True):
        assert binomial_test(round(share.value * trials), trials, p) > 1e-6


@pytest.mark.parametrize(
    ("goal", "dice", "theirs"),
    [
        ("highest(5) >= 85", "20d20", lambda: d(20).highest(20, 5) >= 85),
        ("lowest(6) <= 20", "30d20", lambda: d(20).lowest(30, 6) <= 20),
        ("die(8) >= 12", "15d20", lambda: d(20).pool(15)[7] >= 12),
        ("straight >= 5", "12d20", lambda: d(20).pool(12).largest_straight() >= 5),
        ("kind >= 4", "15d20", lambda: d(20).pool(15).largest_count() >= 4),
        ("distinct >= 14", "20d20", lambda: d(20).pool(20).unique().size() >= 14),
        ("pairs >= 5", "14d20", lambda: (d(20).pool(14) // 2).size() >= 5),
        ("kind >= 4", "8d20+8d12", lambda: icepool.Pool({d(20): 8, d(12): 8}).largest_count() >= 4),
        ("max of a > max of b", "5d20 a + 5d20 b", lambda: d(20).highest(5) > d(20).highest(5)),
        (
            "highest(3) of a > highest(4) of b",
            "12d20 a + 10d12 b",
            lambda: d(20).highest(12, 3) > d(12).highest(10, 4),
        ),
    ],
)
def test_huge_pools_match_icepool(goal, dice, theirs):
    odds, p = solve(goal, dice), theirs().probability(True)
    assert odds.exact == p
    assert odds.exact_extra_roll == 1 - (1 - p) ** 2
    assert_real_dice_agree(odds)


@pytest.mark.parametrize("dice", ["3d6 a + 2d8 b", "3d{-2,0,1,1,2,5} a + 2d4 b + 1d6 a"])
@pytest.mark.parametrize(
    "card",
    [
        ("highest(2) - lowest(3) > die(3)",),
        ("max - min >= 5 and die(2) > 1",),
        ("highest(2) of a > max of b and max >= 4",),
        ("lowest(2) > min of b",),
        ("die(2) of a >= min of b",),
        ("highest(2) of a + max of a > 2 * lowest(2) of b",),
        ("groups(2, 2) or straight >= 4 unless has(1, 1)", 2),
        ("pairs of a + distinct > sum of b + count(even)", 2, "no", 3),
        ("call each x in 1..3: every highest(x) > prev(kind) * 3", 3),
        ("most kind + straight of a", 2, "no", 3),
        ("kind >= 3 unless max < 4", "unlimited", "no", 2),
        ("knockout least highest(2)", 1, "no", 3),
    ],
)
def test_counting_by_faces_agrees_with_tables_of_hands(card, dice, monkeypatch):
    found = []
    for by_faces in (False, True):
        forget_answers()
        monkeypatch.setattr(whole_throws, "_beats_tables", lambda *_, answer=by_faces: answer)
        odds = solve(card[0], dice, *card[1:])
        assert isinstance(odds._match.player.moves, whole_throws.WholeThrows) == by_faces
        found.append((odds.exact_seats, outcome_chances(odds, True)))
    forget_answers()
    assert found[0] == found[1]


def exploded(sides, count, depth=18):
    """Brute force: each throw as its sorted faces. What explodes past `depth` is left out."""
    one = {
        (face, *[sides] * bursts): sides ** -(bursts + 1)
        for face in range(1, sides)
        for bursts in range(depth)
    }
    throws = {(): 1.0}
    for _ in range(count):
        before, throws = throws, Counter()
        for faces, p in before.items():
            for more, q in one.items():
                throws[tuple(sorted(faces + more))] += p * q
    return throws


@pytest.mark.parametrize(
    ("goal", "met"),
    [
        ("sum >= 15", lambda t: sum(t) >= 15),
        ("kind >= 3", lambda t: max(Counter(t).values()) >= 3),
        ("highest(2) - min >= 9", lambda t: sum(t[-2:]) - t[0] >= 9),
        ("die(2) >= 4 and lowest(2) < 10", lambda t: t[1] >= 4 and sum(t[:2]) < 10),
        ("count(6) % 2 == 1", lambda t: t.count(6) % 2),
        ("straight >= 3", lambda t: {4, 5, 6} <= set(t)),
        ("can_sum(18, 3)", lambda t: t.count(6) >= 3),
    ],
)
def test_exploding_dice_match_brute_force(goal, met):
    p = sum(chance for throw, chance in exploded(6, 2).items() if met(throw))
    odds = solve(goal, "2d6!", 3)
    assert (odds.method, odds.exact, odds.exact_extra_roll) == ("numeric", None, None)
    assert odds.p == pytest.approx(1 - (1 - p) ** 3, abs=1e-10)
    assert odds.p_extra_roll == pytest.approx(1 - (1 - p) ** 4, abs=1e-10)
    assert_real_dice_agree(odds)


def test_exploding_dice_with_history_and_colours_match_icepool():
    six, four = d(6).explode(depth=20), d(4).explode(depth=24)
    for card, theirs in {
        ("finally total(sum) >= 30", "2d6!", 3): 6 @ six >= 30,
        ("sum > prev(sum)", "2d6!", 2): 2 @ six > 2 @ six,
        ("sum of a > sum of b", "2d4! a + 1d6! b + 1d6 b", 1): 2 @ four > six + d(6),
        ("sum >= 20", "2d4!+1d6!", 1): 2 @ four + six >= 20,
    }.items():
        assert solve(*card).p == pytest.approx(float(theirs.probability(True)), abs=1e-10)


def test_a_die_that_mostly_explodes_is_followed_far_enough():
    wanted = 1 - sum(comb(k + 1, k) * Fraction(9**k, 10 ** (k + 2)) for k in range(100))
    odds = solve("count(2) >= 100", "2d{1,2,2,2,2,2,2,2,2,2}!")
    assert odds.p == pytest.approx(float(wanted), abs=1e-10)


def test_exploding_dice_race_without_a_last_roll():
    odds, p = solve("sum >= 13", "d6!", "unlimited", players=2), 1 / 36
    assert odds.seats == pytest.approx((1 / (2 - p), (1 - p) / (2 - p)), abs=1e-10)
    assert (odds.expected_rolls, odds.exact_rolls) == (pytest.approx(36), None)
    assert_real_dice_agree(odds, 5000)


@pytest.mark.parametrize("goal", ["sum >= 500", "sum >= 100", "total(sum) == 3 or sum >= 500"])
def test_a_wait_for_an_endless_explosion_is_refused(goal):
    with pytest.raises(TaskError, match="set rolls to a limit"):
        solve(goal, "d6!", "unlimited")


@pytest.mark.parametrize("dice", ["3d6!", "40d6"])
def test_a_guard_on_the_call_spares_a_division(dice):
    guarded = solve("call x in 0..2: if(x > 0, count(6 // x), 0) >= 2", dice)
    assert guarded.p == pytest.approx(solve("call x in (3, 6): count(x) >= 2", dice).p)


def test_a_guard_spares_the_argument_of_a_lowest_score():
    assert solve("call x in 0..2: score least if(x > 0, die(2 // x), 9)", 2).exact_mean * 36 == 91
