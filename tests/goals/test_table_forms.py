"""Versus, placings, tie-breakers, the hot potato, `if` and `of new`: read or refused."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from balance.dice.dice import parse_dice
from balance.errors import TaskError
from balance.goals.parse import parse_goal
from balance.odds.solve import solve
from balance.odds.task import Task


@pytest.mark.parametrize(
    "word", ["versus", "unique", "second", "new", "rival", "poker", "matches", "ahead", "behind"]
)
def test_a_new_word_may_be_a_face_a_colour_or_the_called_name(word):
    assert solve(f"has({word})", f"d{{{word},x,x}}").exact == Fraction(1, 3)
    assert solve(f"call {word} in 1..6: {word} == sum", 1).exact == Fraction(1, 6)
    assert parse_goal(f"call {word} in 1..6: most {word} - sum").form == "contest"
    goal, dice = "(sum > prev(sum) + seen) of {}", "1d6 {} + 1d4"
    named, red = (solve(goal.format(name), dice.format(name), 2) for name in (word, "red"))
    assert named.exact == red.exact > 0
    assert solve(f"fill has(6) of {word}", dice.format(word)).exact == Fraction(1, 6)


def test_if_after_a_complete_value_starts_the_clause():
    goal = parse_goal("most if(has(1), 2, sum) if (kind > 1)")
    assert (goal.score.kind, goal.source(goal.stages[0])) == ("if", "(kind > 1)")


def test_versus_stands_before_or_after_the_call_and_its_bracket_only_groups():
    one = parse_goal("versus call x in 1..2: every (matches + 1) * 2 > x")
    other = parse_goal("call x in 1..2: versus every (matches + 1) * 2 > x")
    assert (one.versus, one.form, one.stages) == (other.versus, "every", other.stages)
    assert parse_goal("versus (matches + 1) * 2 > 1").stages[0].kind == "compare"


def test_a_contest_with_a_tie_breaker():
    scores = Counter((t.count(3), -sum(t)) for t in product((1, 2, 3), repeat=2))
    wins = sum(m * n for a, m in scores.items() for b, n in scores.items() if a >= b)
    assert solve("most count(3), least sum", "2d3", players=2).exact == Fraction(wins, 81)


@pytest.mark.parametrize(
    ("goal", "place", "says"),
    [
        ("versus most sum", "versus", "takes a plain goal"),
        ("versus fill has(1)", "versus", "takes a plain goal"),
        ("versus opponent call x in 1..2: sum > x", "x", 'leave out "opponent"'),
        ("finally versus sum > 3", "versus", "at the start"),
        ("versos sum > 3", "versos", '"versus"'),
        ("matches == 2", "matches", 'start the goal with "versus"'),
        ("sum > max of rival", "max of rival", 'start the goal with "versus"'),
        ("versus ahead of new > 1", "ahead", 'takes no "of"'),
        ("versus sum of rivals > 1", "sum of rivals", '"rival"'),
        ("prev(sum) of new > 1", "prev(sum) of new", "prev(sum of new)"),
        ("versus seen of rival > 1", "seen of rival", "cannot stand inside"),
        ("(sum of new) of a > 1", "(sum of new) of a", "inside another"),
        ("fill has(1) of new", "has(1) of new", "a line cannot"),
        ("has(1) >= 1", "has(1)", "not a number"),
        ("if(sum, 1, 2) > 1", "sum", "not a condition"),
        ("if(has(1), 1) > 1", "if(has(1), 1)", "two values"),
        ("most sum, most min, most max, most kind, most pairs", "pairs", "at most 4"),
        ("most sum, kind", "kind", "a tie-breaker starts"),
        ("most sum if has(1), most kind", ",", "after the last value"),
        ("score sum, most kind", ",", "for contests"),
        ("knockout most sum, most kind", ",", "just knockout most sum"),
        ("most unique sum, most kind", "kind", "no tie-breaker"),
        ("most unique sum if has(1)", "has(1)", 'no "if"'),
        ("least unique sum with flip(1)", "flip(1)", "no power"),
        ("second most sum unless has(1)", "has(1)", 'no "unless"'),
        ("call x in 1..2: second least sum", "x", "no call"),
        ("second most unique sum", "unique", "does not go with"),
        ("finally second most sum", "finally", "does not go with"),
        ("second most prev(sum)", "prev(sum)", "throws once"),
        ("knockout relay sum == 7 unless has(1)", "has(1)", 'no "unless"'),
        ("knockout relay sum == 7 with wild(1)", "wild(1)", "no power"),
        ("call x in 1..2: knockout relay sum == x", "x", "no call"),
        ("has(a) with wild(b)", "wild(b)", "no powers"),
        ("versus ahead > 0", "ahead", "count(a)"),
    ],
)
def test_a_refusal_points_at_its_cause(goal, place, says):
    with pytest.raises(TaskError) as error:
        Task(parse_goal(goal), parse_dice("2d{1, 2 a, a+b}"))
    _, shown, carets = str(error.value).splitlines()
    assert shown[carets.index("^") : carets.rindex("^") + 1] == place
    assert says in str(error.value)
