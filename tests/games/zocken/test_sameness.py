from itertools import combinations, permutations, product

import pytest

from balance.api import odds
from balance.games.zocken.card import solve_card
from balance.games.zocken.sameness import duplicates, same_task
from balance.games.zocken.variants import variants
from balance.goals.parse import parse_goal
from balance.project.project import Project


def card(goal, dice=3, rolls=1, keep="no", who=1):
    return solve_card(variants(dice, rolls, keep, who)[0].card(parse_goal(goal)), 4)


SAME = [
    ("kind >= 2", "distinct < 3", 3, 2, "yes"),
    ("has(6)", "max == 6", "1d6+1d4", 2, "no, lose 1"),
    ("has(6) unless has(1)", "has(6) and not has(1)"),
    ("every not has(6)", "every max < 6", 2, 3),
    ("has(1) then has(6)", "min == 1 then max > 5", 2, 3, "yes"),
    ("sum > prev(sum)", "prev(sum) + 1 <= sum", 2, 3),
    ("total(sum) >= 20 unless has(1)", "total(sum) > 19 unless min == 1", 2, "unlimited"),
    ("most sum", "least 0 - 2 * sum", 2, 2, "yes", 2),
    ("relay kind == 2", "relay min == max", 2, 3, "no", "all"),
    ("fill has(6), kind >= 2", "fill pairs >= 1, count(6) > 0", 4, 3),
    ("call x in 1..6: count(x) >= 2", "call y in 1..6: has(y, y)", 3, 2),
    ("has(6, 6) with wild(1)", "count(1, 6) >= 2", 3, 2, "yes"),
    ("sum of red > sum of white", "sum of white < sum of red", "1 red + 1 white"),
    ("versus sum > sum of rival", "versus sum of rival + 1 <= sum", 2, 2, "yes", 2),
    ("versus matches == 2", "versus ahead + behind == 0", 2, 1, "no", 2),
    ("sum > 8 and has(6) of new", "max of new == 6 and sum >= 9", 2, 2, "yes"),
    ("sum > 8 and has(6) of new", "sum > 8 and has(6)", 2, 2, "no"),
    ("most max, most min", "most 10 * max + min", 2, 1, "no", 2),
    ("second most sum", "second least 0 - sum", 2, 1, "no", "all"),
    ("has(axe, axe)", "count(axe) > 1", "2d{2 axe, axe+bow, bow}", 2, "yes, only(axe)"),
    ("sum>=70", "SUM >= 70", 20),
]
RENAMED = [
    ("count(6) >= 2", "count(3) >= 2", 4, 3, "yes"),
    ("sum >= 10", "sum <= 4", 2),
    ("has(1) then has(2)", "has(5) then has(3)", 2, 3),
    ("every sum > prev(sum)", "every sum < prev(sum)", 2, 3),
    ("most sum", "least sum", 2, 2, "yes", 2),
    ("versus sum > sum of rival", "versus sum < sum of rival", 2, 2, "yes", 2),
    ("most unique sum", "least unique sum", 1, 1, "no", "all"),
    ("has(20)", "has(7)", "2d20"),
]
ONLY_EQUAL_ODDS = [
    ("sum == 7", "kind == 2", 2),
    ("has(6)", "sum == roll", 1, 3),
    ("has(1) then has(1)", "has(1) then has(2)", 1, 3),
    ("score sum", "score 2 * sum", 2),
    ("sum == prev(sum)", "sum == first(sum)", 1, 3),
    ("has(6) of red", "has(6) of white", "1 red + 1 white"),
    ("versus has(6)", "versus has(6) of rival", 1, 1, "no", 2),
]


@pytest.mark.parametrize(
    ("case", "expected"),
    [(each, (True, True)) for each in SAME]
    + [(each, (False, True)) for each in RENAMED]
    + [(each, (False, False)) for each in ONLY_EQUAL_ODDS],
    ids=str,
)
def test_cards_of_equal_odds(case, expected):
    one, other = (card(goal, *case[2:]) for goal in case[:2])
    assert one.odds.p == pytest.approx(other.odds.p)
    assert (same_task(one, other), same_task(one, other, renaming=True)) == expected


def test_keeping_counts_only_where_it_can_happen():
    assert same_task(card("has(6)", 2, 1, "yes"), card("has(6)", 2, 1, "no"))
    assert not same_task(card("has(6)", 2, 2, "yes"), card("has(6)", 2, 2, "no"))


def test_rules_are_renamed_too():
    sixes = card("has(6, 6)", 3, 3, "yes, stuck(1)")
    assert same_task(sixes, card("has(1, 1)", 3, 3, "yes, stuck(2)"), renaming=True)
    assert not same_task(sixes, card("has(6, 6)", 3, 3, "yes, stuck(2)"))


def test_only_is_renamed_too():
    sixes = card("has(6, 6)", 3, 2, "yes, only(6)")
    assert same_task(sixes, card("has(1, 1)", 3, 2, "yes, only(1)"), renaming=True)
    assert not same_task(sixes, card("has(6, 6)", 3, 2, "yes, only(5, 6)"))


def test_agrees_with_comparing_the_winning_throws():
    goals = {f"sum == {n}": lambda t, n=n: sum(t) == n for n in range(2, 9)}
    goals |= {f"has({n})": lambda t, n=n: n in t for n in range(1, 5)}
    goals |= {f"min == {n}": lambda t, n=n: min(t) == n for n in range(1, 5)}
    goals |= {f"max - min == {n}": lambda t, n=n: max(t) - min(t) == n for n in range(4)}
    throws = list(product(range(1, 5), repeat=2))
    wins = {goal: set(filter(met, throws)) for goal, met in goals.items()}
    for a, b in combinations(goals, 2):
        renamed = [{(n[x - 1], n[y - 1]) for x, y in wins[a]} for n in permutations(range(1, 5))]
        one, other = card(a, "2d4"), card(b, "2d4")
        assert same_task(one, other) == (wins[a] == wins[b]), (a, b)
        assert same_task(one, other, renaming=True) == (wins[b] in renamed), (a, b)


def test_the_starter_deck_has_no_duplicates():
    assert duplicates(Project().task_deck(None).solve(4)) == []


def test_a_deck_is_warned_once_of_each_task_in_play(tmp_path):
    deck = tmp_path / "deck.csv"
    deck.write_text(
        "name,goal,dice,copies\nPair,kind >= 2,3,1\nClash,distinct < 3,3,1\nTwo,pairs > 0,3,1\n"
        "Six,has(6),3,1\nOne,has(1),3,1\nShelved,max == 6,3,0\n"
    )
    warnings = odds(Project(), deck, trials=0).warnings
    twins = [str(each.message) for each in warnings if each.kind == "same_task"]
    assert twins == ["Two is the same task as Pair and Clash."]
