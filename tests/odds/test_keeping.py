"""Keeping rules and lines, on cards small enough to work out by hand."""

from fractions import Fraction as F

import pytest

from balance import solve
from balance.dice.dice import parse_dice
from balance.errors import TaskError, TooBigError
from balance.goals.parse import parse_goal
from balance.odds import foresight, limits, listing
from balance.odds.attempt.bags import Bags
from balance.odds.attempt.play import Attempt
from balance.odds.attempt.referee import Referee, most_rolls
from balance.odds.contest import Contest
from balance.odds.match import Player
from balance.odds.task import Task, parse_keeping

SIX, NO_SIX = F(1, 6), F(5, 6)


@pytest.mark.parametrize(
    ("goal", "dice", "rolls", "keep", "p"),
    [
        ("has(6)", 3, "unlimited", "no, lose 1", 1 - NO_SIX**6),
        ("has(6)", 3, "unlimited", "lock, at least 2", 1 - NO_SIX**4),
        ("has(6)", 3, 3, "yes, reroll 2", 1 - NO_SIX**7),
        ("has(6)", 3, "unlimited", "yes, reroll 2 in all", 1 - NO_SIX**5),
        ("has(6)", 3, "unlimited", "no, stuck(1)", 1 - F(1, 2) ** 3),
        ("has(6)", 3, "unlimited", "yes, drop(1, 2)", 1 - F(2, 3) ** 3),
        ("has(6)", 3, 3, "yes, opponent", 1 - NO_SIX**5),
        ("opponent call x in (1, 2): has(x)", "d{1,1,2}", 2, "no", 1 - F(2, 3) ** 2),
        # A stuck die makes its throw the last.
        ("finally sum == 6", 1, 2, "no, stuck(6)", SIX + NO_SIX * SIX),
        ("every sum > 1", 1, 2, "no, drop(6)", SIX + F(4, 6) * NO_SIX),
        ("fill has(6), has(6)", 2, 1, "no", 0),
        ("fill several has(6), has(6)", 2, 1, "no", SIX**2),
        # The lines share the one change.
        ("fill several has(6), has(6) with change(1)", 2, 1, "no", 1 - NO_SIX**2),
        ("fill has(6) and roll >= 3", 1, "unlimited", "no, stuck(1)", NO_SIX**2 / 2),
        ("call x in (1, 2): fill has(x)", "d{1,2,2}", 1, "no", F(2, 3)),
        # No 1 may be kept, so both must come at once.
        ("count(1) == 2", "2d2", 2, "yes, only(2)", 1 - F(3, 4) ** 2),
        # A second roll needs a 1 to set aside, and then a 2.
        ("has(2)", "2d3", 2, "lock, at least 1, only(1)", F(5, 9) + F(3, 9) / 3),
        # A stuck die is set aside whatever it shows.
        ("count(1) == 2", "2d2", 2, "yes, stuck(1), only(2)", F(3, 4) ** 2),
        ("has(c)", "d{a+b, 2 a, b, c}", "unlimited", "no, stuck(a)", F(1, 3)),
        ("has(c)", "d{a+b, 2 a, b, c}", "unlimited", "no, drop(b)", F(1, 3)),
        # The first throw wins, or leaves a 2 that is no longer new.
        ("count(2) == 2 and count(2) of new == 1", "2d2", 2, "yes", F(3, 4) / 2),
        ("has(2) then sum of new == 4", "2d2", 2, "lock", F(3, 4) / 4),
        ("sum of new == 1", "2d2", 2, "no, stuck(2)", F(1, 2) / 2),
    ],
)
def test_closed_forms(goal, dice, rolls, keep, p):
    assert solve(goal, dice, rolls, keep).exact == p


def test_mean_rolls_when_the_rules_end_the_attempt():
    assert solve("has(6)", 3, "unlimited", "no, lose 1").exact_rolls == 1 + NO_SIX**3 + NO_SIX**5


def test_mean_rolls_of_a_loop():
    assert solve("has(6)", 1, "unlimited", "no, stuck(1)").exact_rolls == 3


def test_no_extra_roll_when_no_die_may_be_rolled():
    assert solve("has(6)", 1, 1, "no, stuck(1)").exact_extra_roll == SIX + F(4, 6) * SIX


def test_a_throw_taken_back_sticks_no_die():
    odds = solve("has(6) unless has(1)", 1, "unlimited", "no, stuck(1)")
    assert (odds.exact, odds.exact_extra_roll) == (F(1, 2), F(3, 4))


def test_a_take_back_keeps_only_what_may_be_kept():
    def helped(keep):
        return solve("finally count(1) == 2", "2d2", 1, keep).exact_extra_roll

    assert helped("yes, only(1)") == F(1, 4) + F(1, 2) / 2 + F(1, 4) / 4
    assert helped("yes, only(2)") == F(1, 4) + F(3, 4) / 4


@pytest.mark.parametrize("keep", ["yes", "lock"])
def test_the_dice_of_a_throw_taken_back_stay_new(keep):
    new, plain = (solve(f"finally sum {of} >= 8", "3d3", 1, keep) for of in ("of new", ""))
    assert new.exact_extra_roll == plain.exact_extra_roll > plain.exact


@pytest.mark.parametrize(
    ("goal", "dice", "rolls", "keep", "players", "reason"),
    [
        ("has(6)", 2, 2, "no, only(6)", 1, "goes with yes or lock"),
        ("has(6)", 2, 2, "yes, only(6), opponent", 1, '"only" does not go with'),
        ("opponent call x in 1..2: has(x)", 2, 2, "yes, only(6)", 1, '"only" does not go with'),
        ("has(a)", "2d{a+b, c}", 2, "yes, stuck(a), drop(b)", 1, "both stick and drop"),
        ("has(a)", "2d{a+b, c}", 2, "yes, stuck(a+b)", 1, "name single symbols"),
        ("has(a) with change(1)", "2d{a+b, c}", 1, "no", 1, "no powers"),
        ("versus matches == 2", 2, 1, "no", 3, "for a duel"),
        ("versus matches == 2", 2, 2, "yes, opponent", 2, "the opponent only throws"),
        ("versus matches == 2", "2d6!", 1, "no", 2, "exploding"),
        ("most unique sum", 2, 2, "no", 3, "set rolls to 1"),
        ("second most sum", 2, 1, "no", 1, "several players"),
        ("second most sum", 2, 1, "no, lose 1", 3, "no keeping rule"),
        ("knockout relay sum == 7", 2, 3, "no", 3, "set rolls to unlimited"),
        ("knockout relay sum == 7", 2, "unlimited", "yes", 3, "no keeping"),
        ("score least die(2) of new", 2, 2, "yes", 1, "never undecided"),
        ("score least if(roll == 2, sum, prev(sum))", 1, 2, "no", 1, "never undecided"),
    ],
)
def test_fields_that_do_not_go_together(goal, dice, rolls, keep, players, reason):
    with pytest.raises(TaskError, match=reason):
        solve(goal, dice, rolls, keep, players)


def test_the_roll_may_guard_an_undecided_value():
    assert solve("score least if(roll == 1, sum, prev(sum))", 1, 2).exact_mean == F(7, 2)


def test_a_rule_that_no_roll_meets_changes_no_contest():
    ruled, plain = (solve("least sum", "1d2+2d3", 1, keep, 2) for keep in ("no, drop(1, 3)", "no"))
    assert ruled.exact_extra_roll == plain.exact_extra_roll


@pytest.mark.parametrize("dice", ["4", "3d6+2d8"])
def test_real_dice_agree(dice):
    odds = solve("fill has(6), sum >= 9, has(2)", dice, "unlimited", "no, lose 1")
    assert odds.sample(40_000).p == pytest.approx(odds.p, abs=0.01)


def test_moves_come_in_the_order_of_ties():
    task = Task(parse_goal("fill has(6), sum >= 9"), parse_dice(3), 3, *parse_keeping("no, lose 1"))
    attempt = Attempt(task)
    moves = list(attempt.moves(attempt.thrown(attempt.opening, ((1, 3, 5),))))
    assert moves[0].placed == ((0, ((5,),)),)
    assert (moves[-1].placed, moves[-1].lost) == ((), ((1,),))


def test_a_line_that_tells_every_roll_apart_is_refused():
    with pytest.raises(TaskError, match="no finite solution"):
        solve("fill sum % roll == 1", 2, "unlimited")


@pytest.mark.parametrize(
    ("goal", "dice", "rolls", "keep", "players", "reason"),
    [
        ("straight >= 6", "12d20", 3, "no, lose 1", 1, "moves or more"),
        ("sum >= 60", 14, 3, "yes, stuck(1)", 1, "moves or more"),
        ("fill has(1), has(2), has(3), has(4), has(5), has(6)", 9, 9, "yes", 1, "moves or more"),
        ("most sum", 8, 3, "lock, at least 1", 4, "steps"),
        ("sum >= 40", 12, 4, "yes, reroll 9 in all", 1, "moves or more"),
        ("most sum", 8, 4, "lock, lose 1", 4, "steps"),
        ("fill has(6), has(5), sum >= 7", 8, 3, "lock", 1, "moves or more"),
        ("score total(sum) unless has(1, 1)", 10, "unlimited", "yes, stuck(1)", 1, "steps"),
        ("versus sum > sum of rival", 12, "unlimited", "yes, reroll 2", 2, "steps"),
    ],
)
def test_too_big_a_card_is_refused_unlisted(goal, dice, rolls, keep, players, reason, monkeypatch):
    monkeypatch.delattr("balance.odds.listing._Search")
    with pytest.raises(TooBigError, match=reason):
        solve(goal, dice, rolls, keep, players)


@pytest.mark.parametrize(
    ("goal", "rolls", "keep"),
    [
        ("sum >= 9", 3, "lock, at least 2"),
        ("sum >= 9", 2, "lock, drop(1)"),
        ("sum >= 9", 3, "lock, reroll 4 in all"),
        ("sum >= 9", 4, "yes, reroll 2, reroll 5 in all"),
        ("sum >= 9", 3, "lock, lose 1"),
        ("fill has(4), sum == 5", 3, "lock"),
    ],
)
def test_the_lists_are_foreseen_closely_and_never_too_long(goal, rolls, keep, monkeypatch):
    monkeypatch.setattr(foresight, "_ONE_IN", 5)
    task = Task(parse_goal(goal), parse_dice("3d4 + d3"), rolls, *parse_keeping(keep))
    referee, depth = Referee(task, Bags(task.dice, None)), most_rolls(task)
    search = listing._Search(referee, 1, depth, takes_back=False)
    listed = search._listed + foresight.A_POSITION * len(search.positions)
    assert 0.75 * listed < foresight._Count(referee, depth).listed <= listed


def test_a_duel_is_not_refused_for_bars_that_play_alike(monkeypatch):
    def duel():
        task = Task(
            parse_goal("most total(sum)"), parse_dice(4), 3, *parse_keeping("yes, stuck(1)")
        )
        return Contest(task, 2, "best")

    player = duel().player
    unmerged = 4 * player.graph.results * player.graph.nodes * player.moves.steps
    monkeypatch.setattr(foresight, "_QUICK", 0)
    monkeypatch.setattr(limits, "MAX_WORK", unmerged // 2)
    del player
    assert duel().challengers


def test_locked_dice_with_one_sum_are_one_hand():
    task = Task(parse_goal("score sum"), parse_dice(3), 3, *parse_keeping("lock, at least 1"))
    none, one, two = 1, len(range(1, 7)), len(range(2, 13))
    assert Player(task, 1, extra_roll=False).moves.hands == none + one + two
