from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from balance.dice.dice import faces_of, parse_dice
from balance.errors import BalanceError
from balance.explain.advice import advise
from balance.explain.typed import AttemptSoFar, read_attempt
from balance.goals.parse import parse_goal
from balance.odds.solve import solve_task
from balance.odds.task import Task, parse_keeping


def task(goal, dice, rolls, keep="yes"):
    return Task(parse_goal(goal), parse_dice(dice), rolls, keep)


def ask(card, *throws, calls=(), locked=None, seats=1, **contest):
    return advise(card, seats, read_attempt(card, throws, calls, locked), **contest)


def by_keep(card, choices):
    return {faces_of(choice.keep, card.dice): choice.p for choice in choices}


@pytest.mark.parametrize(
    ("card", "seats"),
    [
        (task("kind >= 3 or straight >= 3", "3d4", 3), 1),
        (task("kind >= 3 or straight >= 3", "3d4", 3, "lock"), 1),
        (task("has(1) then has(2, 2) unless sum == 7", "2d4", 3), 1),
        (task("every sum >= prev(sum)", "d4+d6", 3), 1),
        (task("call x in (1, 4): total(count(x)) >= 3", "2d4", 2), 1),
        (task("call each x in (0, 1): every sum % 2 == x", "2d3", 2), 1),
        (task("has(4, 4) unless has(1)", "2d4", None), 1),
        (task("most sum unless kind == 2", "2d4", 2), 3),
        (task("kind == 2", "2d4", 1), 1),
    ],
    ids=lambda value: value.goal.text if isinstance(value, Task) else "",
)
def test_the_best_choice_after_each_first_throw_averages_to_the_odds(card, seats):
    odds, opening = solve_task(card, seats), ask(card, seats=seats).choices
    assert opening[0].p == odds.exact
    dice = [die for die, count in card.dice.kinds for _ in range(count)]
    for first in opening:
        calls = () if first.call is None else (str(first.call),)
        throws = [",".join(map(str, faces)) for faces in product(*dice)]
        after = [ask(card, throw, calls=calls, seats=seats).choices for throw in throws]
        assert sum(choices[0].p for choices in after) / len(after) == first.p
        with_chip = sum(max(c.p_extra_roll for c in choices) for choices in after) / len(after)
        assert with_chip == first.p_extra_roll
    assert max(first.p_extra_roll for first in opening) == odds.exact_extra_roll


def test_every_keep_on_the_last_roll():
    card = task("kind >= 5", 5, 2)
    advice = ask(card, "1,1,3,4,6")
    chances = by_keep(card, advice.choices)
    assert len(chances) == 3 * 2**3 - 1
    assert next(iter(chances.items())) == ((1, 1), Fraction(1, 216))
    assert (chances[()], chances[(6,)], chances[(1, 3)]) == (Fraction(1, 1296),) * 2 + (0,)


def test_a_lost_attempt_offers_the_extra_roll():
    card = task("kind >= 5", 5, 1)
    advice = ask(card, "6 6 6 6 2")
    assert (advice.state, advice.choices[0].p) == ("lost", 0)
    assert next(iter(by_keep(card, advice.bought).items())) == ((6, 6, 6, 6), Fraction(1, 6))
    assert ask(card, "6 6 6 6 6").state == "won"


def test_a_first_call_that_changes_nothing_can_be_left_out():
    card = task("call each x in (-1, 1): every (sum - prev(sum)) * x > 0", 1, 2)
    assert [(c.call, c.p) for c in ask(card, "2").choices] == [
        (1, Fraction(4, 6)),
        (-1, Fraction(1, 6)),
    ]
    with pytest.raises(BalanceError, match="the calls are even, odd"):
        ask(task("call each x in (0, 1): sum % 2 == x", 1, 2), "2")


def test_locked_dice_stay():
    card = task("kind >= 3", 3, 3, "lock")
    choices = ask(card, "1,2,3", "1,5,5", locked="1").choices
    assert by_keep(card, choices) == {(1,): Fraction(1, 36), (1, 5): 0}


@pytest.mark.parametrize(
    ("goal", "beat", "action", "chance"),
    [
        ("most sum", 3, "stop", 1),
        ("most sum", 4, "roll", Fraction(1, 3)),
        ("least sum", 5, "stop", 1),
        ("least sum", 4, "roll", Fraction(1, 2)),
    ],
)
def test_a_tie_does_not_beat_the_score(goal, beat, action, chance):
    advice = ask(task(goal, 1, 2), "4", seats=2, beat=beat)
    assert (advice.score, advice.choices[0].action, advice.choices[0].p) == (4, action, chance)


def test_a_big_pool_lists_one_keep_for_all_that_play_alike():
    card = task("count(6) >= 20", 40, 2)
    choices = ask(card, ",".join("123456"[i % 6] for i in range(40))).choices
    assert faces_of(choices[0].keep, card.dice) == (6,) * 6
    assert len(choices) == 7 * 35 - 1


@pytest.mark.parametrize(
    ("throws", "more", "says"),
    [
        (["1,2"], {}, "lists 2 of 3 dice"),
        (["1,2,7"], {}, "cannot show 7"),
        (["1,1,1", "1,2,3"], {"locked": "none"}, "over after throw 1"),
        (["1,2,3", "1,2,3"], {}, "which dice were locked"),
        (["1,2,3", "1,2,3"], {"locked": "4"}, "does not hold"),
        (["1,2,3"], {"calls": ["1"]}, "no call"),
        (["1,2,3"], {"beat": 3}, "for contests"),
    ],
)
def test_bad_input(throws, more, says):
    with pytest.raises(BalanceError, match=says):
        ask(task("kind >= 3", 3, 3, "lock"), *throws, **more)


def ruled(goal, dice, rolls, keep):
    return Task(parse_goal(goal), parse_dice(dice), rolls, *parse_keeping(keep))


def rolled_out(card, seats, attempt):
    """The worth of following the advice over every fall of the dice, checked at each step."""
    advice = advise(card, seats, attempt)
    best = advice.choices[0]
    claimed = (best.p, best.mean or 0)
    if best.action == "stop":
        if card.form == "score":
            assert claimed == (advice.score is not None, advice.score or 0) or any(best.lost)
        return claimed
    left = (
        [len(s) for s in attempt.throws[-1]] if attempt.throws else [n for _, n in card.dice.kinds]
    )
    for gone in (best.keep, best.lost, best.dropped, *(dice for _, dice in best.placed)):
        left = [n - len(sides) for n, sides in zip(left, gone or [()] * len(left), strict=True)]
    falls = Counter(
        tuple(
            tuple(sorted(map(die.index, (*(die[s] for s in kept), *new))))
            for (die, _), kept, new in zip(card.dice.kinds, best.keep, fall, strict=True)
        )
        for fall in product(
            *(product(die, repeat=n) for (die, _), n in zip(card.dice.kinds, left, strict=True))
        )
    )
    calls = attempt.calls + (() if best.call is None else (card.goal.calls.index(best.call),))
    lines = (*attempt.filled[: len(attempt.throws) - 1], frozenset(n for n, _ in best.placed))
    found = [0, 0]
    for throw, ways in falls.items():
        after = AttemptSoFar((*attempt.throws, throw), calls, (*attempt.held, best.keep), lines)
        worth = rolled_out(card, seats, after)
        found = [f + w * Fraction(ways, falls.total()) for f, w in zip(found, worth, strict=True)]
    assert tuple(found) == claimed
    return claimed


RULED = [
    (ruled("sum of red < sum of blue with nudge(1)", "d3 red + d3 blue", 2, "yes"), 1),
    (ruled("sum >= 8", "3d3", None, "lock, at least 1"), 1),
    (ruled("kind >= 3 unless count(1) >= 2", "3d3", 3, "yes, stuck(1), reroll 2 in all"), 1),
    (ruled("has(3) then has(2, 2)", "2d3", 3, "yes, reroll 1 in all, drop(1)"), 1),
    (ruled("fill has(3), sum >= 3", "3d3", None, "no, lose 1"), 1),
    (ruled("fill several has(3) of a then has(2) with flip(1)", "1d3 a + 2d2", 2, "lock"), 1),
    (ruled("finally sum >= 4", "3d2", 3, "no, stuck(2), lose 1"), 1),
    (ruled("call each x in 1..3: count(x) >= 2", "3d3", 2, "yes, opponent, lose 1"), 1),
    (ruled("opponent call x in 2..4: sum == x", "2d3", 2, "yes"), 1),
    (ruled("score sum - 4 if kind < 2 unless has(1, 1)", "2d3", 2, "yes"), 1),
    (ruled("score least sum", "2d3", None, "lock, at least 1"), 1),
    (ruled("finally score sum if has(3)", "2d3", 3, "no, stuck(3), drop(1)"), 1),
    (ruled("most sum unless has(1)", "2d3", 2, "yes, reroll 1"), 2),
]


@pytest.mark.parametrize(("card", "seats"), RULED, ids=[card.goal.text for card, _ in RULED])
def test_following_the_advice_earns_the_odds(card, seats):
    odds = solve_task(card, seats)
    earned = rolled_out(card, seats, AttemptSoFar((), (), (), ()))
    assert earned == (odds.exact, odds.exact_mean or 0)
    if card.goal.call or card.form == "score":
        return
    dice = [die for die, count in card.dice.kinds for _ in range(count)]
    after = [ask(card, ",".join(map(str, faces)), seats=seats) for faces in product(*dice)]
    with_chip = sum(max(c.p_extra_roll for c in advice.choices) for advice in after)
    assert with_chip / len(after) == odds.exact_extra_roll


def test_marks_say_what_was_kept_and_placed():
    card = ruled("fill has(6), has(5, 5)", 3, 3, "no, lose 1")
    assert ask(card, "6@1 2 3", "1 2").choices[0].p == 0
    assert ask(card, "6@1 2 3", "5 5").state == "won"
    assert ask(card, "6@0 2 3", "5 5").filled == ()
    card = ruled("kind >= 3", 3, 3, "yes, reroll 3 in all")
    assert ask(card, "6 6 1", "6* 6* 2").choices[0].p == Fraction(1, 6)
    assert ask(card, "6 6 1", "6 6 2", locked="none").state == "lost"
    card = ruled("sum of red > sum of white", "1 red + 1 white", 1, "no")
    assert ask(card, "white:2 red:5").state == ask(card, "5 2").state == "won"


@pytest.mark.parametrize(
    ("card", "throws", "reason"),
    [
        (("fill has(6), has(5, 5)", 3, 3, "no, lose 1"), ["6 2 3", "5 5"], "which lines"),
        (("fill has(6), has(5, 5)", 3, 3, "no, lose 1"), ["6@2 2 3", "5 5"], "do not lead"),
        (("kind >= 3", 3, 3, "yes, reroll 3 in all"), ["6 6 1", "6 6 2"], "which dice were kept"),
        (("kind >= 3", 3, 3, "yes, stuck(1)"), ["6 6 1", "6 6 2"], "do not lead"),
        (("sum > 9", "2 a + 1 b", 3, "no, lose 1"), ["1 2 3", "4 5"], "a:4, b:4"),
        (("sum > 9", "2 a + 1 b", 3, "no"), ["b:1 b:2 a:3"], "needs 2"),
        (("sum > 9", "2d6!", 2, "no"), ["6 1"], "needs 3"),
    ],
)
def test_an_attempt_that_is_unclear_or_against_the_rules_is_refused(card, throws, reason):
    with pytest.raises(BalanceError, match=reason):
        ask(ruled(*card), *throws)


def test_exploding_dice_are_typed_with_those_they_add():
    card = ruled("sum >= 9", "d6!", 2, "no")
    assert ask(card, "6 6 1").state == "won"
    assert ask(card, "6 2").choices[0].p == pytest.approx(1 / 9)
