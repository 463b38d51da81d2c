"""Colours, powers and missing dice, against a reading of one die at a time."""

from itertools import product

import numpy as np
import pytest

from balance.dice.dice import parse_dice
from balance.dice.pool import counts_of, pool_for
from balance.dice.readings import Budget, Readings
from balance.errors import TaskError, TooBigError
from balance.goals.machine import Judge, Machine
from balance.goals.parse import parse_goal
from balance.goals.powers import Lines
from balance.goals.relevant_faces import relevant_faces
from balance.odds.solve import solve


def table(dice, *throws):
    """Each throw lists the faces of each kind."""
    shown = [
        tuple(tuple(map(die.index, own)) for (die, _), own in zip(dice.kinds, throw, strict=True))
        for throw in throws
    ]
    return np.array([counts_of(throw, dice) for throw in shown])


def judged(goal, dice, *throw, roll=1):
    """One throw, which must fare alike as rolled and in a table."""
    goal, dice = parse_goal(goal), parse_dice(dice)
    counts, judge = table(dice, throw), Judge(goal, dice)
    memory = judge.starts[:1].copy()
    for node, at in judge.slots.items():
        memory[0, at] += (roll - 1) * (node.kind == "roll")
    found = [
        "bust" if j.bust.all() else j.met.all() and (j.score is None or np.ravel(j.score)[0])
        for j in (judge.rolled(list(memory.T), counts), Machine(goal, dice, counts).step(memory))
    ]
    assert found[0] == found[1]
    return found[0]


def by_hand(dice, counts, wild, budget):
    options = []
    for (die, _), row in zip(dice.kinds, counts, strict=True):
        for face in np.repeat(dice.faces, row).tolist():
            own = [(f, (0, 0, abs(f - face))) for f in set(die)]
            own += [(f, (face not in wild, 0, 0)) for f in set(die)]
            options.append([*own, (die[0] + die[-1] - face, (0, 1, 0))])
    return {
        tuple(sorted(face for face, _ in choice))
        for choice in product(*options)
        if all(sum(cost[i] for _, cost in choice) <= budget[i] for i in range(3))
    }


@pytest.mark.parametrize("wild", [(), (1,)])
@pytest.mark.parametrize("budget", [(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 1, 1), (1, 1, 2)])
def test_readings_are_those_made_die_by_die(wild, budget):
    dice = parse_dice("1d3+1d7")
    counts = pool_for(dice, None, "yes").hands_by_kind
    readings = Readings(dice, counts, frozenset(wild), Budget(1, 2, 2), frozenset())
    faces = [tuple(np.repeat(dice.faces, row.sum(0, int))) for row in readings.counts]
    reached = readings.best(np.eye(len(faces), dtype=bool), Budget(*budget))
    for throw, row in zip(counts, reached, strict=True):
        assert {faces[i] for i in np.flatnonzero(row)} == by_hand(dice, throw, wild, budget)


@pytest.mark.parametrize(
    ("goal", "dice", "throw", "expected"),
    [
        ("kind >= 3 with wild(1)", "3", [(1, 4, 4)], True),
        ("kind >= 3 with wild(1) unless kind >= 3", "3", [(1, 4, 4)], True),
        ("kind >= 3 with change(1) unless has(1)", "3", [(1, 4, 4)], "bust"),
        ("has(5) with flip(1) and nudge(1)", "1", [(1,)], False),
        ("call x in 0..1: x > 0 and count(6) > 1 // x with wild(1)", "1", [(1,)], False),
        ("has(8) with wild(1)", "1d6+1d8", [(1,), (2,)], False),
        ("has(8) with wild(1)", "1d6+1d8", [(2,), (1,)], True),
        ("has(6) of red with wild(1)", "1 red + 1 blue", [(2,), (1,)], False),
        ("min < 1 with wild(joker)", "1d{1,2,joker}", [("joker",)], False),
        ("sets(0, 2) == 1 with wild(joker)", "2d{0,2,joker}", [(0, "joker")], True),
        ("most sum if kind >= 2 with nudge(2)", "2", [(3, 4)], 8),
        ("least sum with flip(1)", "2", [(5, 6)], -6),
        ("most sum - 9 if has(2) with nudge(1)", "1", [(1,)], -7),
        ("score sum - 9 if has(2) with nudge(1)", "1", [(1,)], False),
        ("score 0 if has(2) with nudge(1)", "1", [(1,)], 0),
        ("most max(sum of red, sum of blue, 3)", "1 red + 1 blue", [(2,), (5,)], 5),
        ("most min(sum of red, 4) * max(1, 2)", "1 red + 1 blue", [(6,), (1,)], 8),
        ("most seen of red * 10 + seen", "2 red + 1 blue", [(2, 2), (5,)], 12),
        ("most max of red", "1d6 red + 1d{a,b} blue", [(3,), ("a",)], 3),
        ("most highest(3) + lowest(3)", "3", [(2, 5)], 14),
        ("die(3) > 0 or die(3) <= 0", "3", [(2, 5)], False),
        ("every min of red > 6", "1 red + 1 blue", [(), (5,)], True),
        ("most product + sum + kind + straight + sets(2, 1) + highest(1)", "3", [()], 1),
        ("can_sum(0) or has(1) or groups(1)", "3", [()], False),
    ],
)
def test_one_throw(goal, dice, throw, expected):
    found = judged(goal, dice, *throw)
    assert found == expected
    assert isinstance(found, bool | np.bool_) == isinstance(expected, bool)


def test_the_best_reading_depends_on_the_roll():
    met = [judged("sum == roll with nudge(1)", "1", (3,), roll=roll) for roll in range(1, 6)]
    assert met == [False, True, True, True, False]


def test_a_reading_that_divides_by_zero_is_refused():
    goal, dice = parse_goal("fill 6 // (sum - 1) > 0 with nudge(1)"), parse_dice("1")
    with pytest.raises(TaskError, match="divided by"):
        Lines(goal, dice, table(dice, [(2,)])).meets(goal.stages[0])


def test_lines_share_the_powers():
    goal, dice = parse_goal("fill several has(6), not has(1) with nudge(2)"), parse_dice("2")
    lines = Lines(goal, dice, table(dice, [(5,)], [(4,)], [()]))
    met = [lines.meets(goal.stages[0], budget=budget).tolist() for budget in lines.budgets()]
    assert met == [[False, False, False], [True, False, False], [True, True, False]]
    assert lines.meets(goal.stages[1]).tolist() == [True, True, False]


@pytest.mark.parametrize("keeping", [False, True])
@pytest.mark.parametrize(
    ("goal", "dice"),
    [
        ("count(5..8) >= 3 with wild(1)", "2d8+2d6"),
        ("count(7, 8) == 2 and has(3) with flip(1)", "2d8+2d6"),
        ("call x in 1..2: max < 4 with change(x) and wild(x + 5)", "4d8"),
        ("count(1) == 0 and min > 0 with wild(a, b)", "3d{a,b,0,1,2}"),
        ("die(2) of a > max of b", "3d5 a + 2d5 b"),
        ("sum of a == 7 and count(1) of b == 1", "2 a + 2 b"),
    ],
)
def test_merged_faces_are_judged_alike(goal, dice, keeping):
    goal, dice = parse_goal(goal), parse_dice(dice)
    keep, merge = "yes" if keeping else "no", relevant_faces(goal, dice, keeping, True)
    clear, merged = pool_for(dice, None, keep), pool_for(dice, merge, keep)
    throws = clear.throws_by_kind
    sides = [[dice.faces.index(face) for face in die] for die, _ in dice.kinds]
    shown = [
        [np.arange(len(s)).repeat(row[s]) for s, row in zip(sides, t, strict=True)] for t in throws
    ]
    stand_ins = merged.throws_by_kind[[merged.position([s.tolist() for s in t]) for t in shown]]
    machine = Machine(goal, dice, np.vstack([throws, stand_ins]))
    assert len(merged.throws) < len(throws) or merge is None
    assert np.array_equal(*np.split(machine.throw_class, 2))


def test_only_unnamed_colours_merge():
    pool = pool_for(parse_dice("1 a + 1 b + 2 c"), None, "yes", ("b",))
    assert str(pool.dice) == "3d6 + 1d6 b"
    counts = pool.throws_by_kind[pool.position(((4,), (0,), (1, 5)))]
    assert counts.tolist() == [[0, 1, 0, 0, 1, 1], [1, 0, 0, 0, 0, 0]]


def test_of_equal_faces_the_first_term_is_kept():
    pool = pool_for(parse_dice("1 a + 1 b"), None, "yes")
    order = pool.preference.tolist()
    assert order.index(pool.hand(((2,), ()))) > order.index(pool.hand(((), (2,))))
    assert order.index(pool.hand(((2,), ()))) < order.index(pool.hand(((), (3,))))


def test_too_many_readings_are_refused():
    dice = parse_dice("20d100")
    with pytest.raises(TooBigError, match="too many readings"):
        Readings(dice, table(dice, [(1,) * 20]), frozenset([1]), Budget(), frozenset())


def test_wild_dice_are_read_only_as_faces_that_the_goal_tells_apart():
    wild, plain = solve("count(6) >= 12 with wild(1)", 30), solve("count(1, 6) >= 12", 30)
    assert wild.exact == plain.exact
