"""The cookbook's parts, against a brute force of their words on four four-sided dice."""

import json
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest

from balance.errors import BalanceError
from balance.explain.assembly import Pick, assemble, needed_cells
from balance.explain.recipes import parts, recipes
from balance.goals.parse import parse_goal
from balance.odds.solve import solve
from balance.studio.builder import built
from balance.text.language import speaking

PARTS = parts()
FACES = (1, 2, 3, 4)
THROWS = Counter(tuple(sorted(throw)) for throw in product(FACES, repeat=4))


def alike(throw):
    return [*sorted(Counter(throw).values(), reverse=True), 0]


def subsets(throw):
    return (some for size in range(1, 5) for some in combinations(throw, size))


# Each part's words as they are filled in, and what they mean.
ON_A_THROW = {
    "a 4": lambda t: 4 in t,
    "no 1": lambda t: 1 not in t,
    "a 3 on at least 2 of the dice": lambda t: t.count(3) >= 2,
    "a 3 on exactly 2 of the dice": lambda t: t.count(3) == 2,
    "no die under 3": lambda t: not any(die < 3 for die in t),
    "no die over 3": lambda t: not any(die > 3 for die in t),
    "all dice even": lambda t: set(t) <= {2, 4},
    "all dice odd": lambda t: set(t) <= {1, 3},
    "at least 3 dice alike": lambda t: alike(t)[0] >= 3,
    "at least 3 alike and 1 others alike": lambda t: alike(t)[:2] == [3, 1],
    "at least 3 numbers in a row": lambda t: {1, 2, 3} <= set(t) or {2, 3, 4} <= set(t),
    "all dice different": lambda t: len(set(t)) == 4,
    "the sum is at least 12": lambda t: sum(t) >= 12,
    "the sum is at most 7": lambda t: sum(t) <= 7,
    "the sum is exactly 9": lambda t: sum(t) == 9,
    "the sum is from 7 to 9": lambda t: sum(t) in (7, 8, 9),
    "some dice add up to 7": lambda t: 7 in map(sum, subsets(t)),
}
ON_TWO_ROLLS = {
    "the rolls add up to at least 22": lambda t, u: sum(t + u) >= 22,
    "a higher sum than on the roll before": lambda t, u: sum(u) > sum(t),
}
AGAINST = {
    "a higher sum than the opponent threw": lambda t, u: sum(t) > sum(u),
    "a match with the opponent on at least 3 of the dice": lambda t, u: (
        (Counter(t) & Counter(u)).total() >= 3
    ),
}
OPENERS = {
    "on every roll": lambda first, last: first and last,
    "all rolls are made, and the last one decides": lambda first, last: last,
}
POWERS = {
    "each 1 is wild": lambda t: product(*(FACES if die == 1 else [die] for die in t)),
    "set up to 1 of the dice as you like": lambda t: (
        (*t[:at], face, *t[at + 1 :]) for at in range(4) for face in FACES
    ),
    "turn up to 1 of the dice over": lambda t: [
        t,
        *((*t[:i], 5 - t[i], *t[i + 1 :]) for i in range(4)),
    ],
}
CONTESTS = {
    "the highest sum wins": sum,
    "the lowest sum wins": lambda t: -sum(t),
    "the most dice alike win": lambda t: alike(t)[0],
    "the most dice showing 2 win": lambda t: t.count(2),
}
SCORES = {
    "score the sum": lambda t, u: sum(u),
    "score a point for each 2": lambda t, u: u.count(2),
    "score the sum of all rolls": lambda t, u: sum(t + u),
}
A, B, C, D = "a 4", "at least 3 dice alike", "no 1", "the sum is at most 7"
a, b, c, d = (ON_A_THROW[words] for words in (A, B, C, D))


def pick(words, join="and", loses=False):
    for part in PARTS.values():
        if found := re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>\\d+)", part.text), words):
            return Pick(part, found.groupdict(), join, loses)
    raise AssertionError(words)


def odds(*picks, rolls=1, typed=""):
    goal = assemble(typed, picks)
    cells = {"dice": "4d4", "rolls": str(rolls), "players": "1"}
    cells |= needed_cells(parse_goal(goal), cells)
    return solve(goal, **cells)


def mean(value, throws=1):
    weighed = (
        value(*each) * THROWS[each[0]] * (THROWS[each[1]] if throws == 2 else 1)
        for each in product(THROWS, repeat=throws)
    )
    return Fraction(sum(weighed), 256**throws)


def test_every_part_is_tested_here_and_has_the_same_blanks_in_german():
    meanings = ON_A_THROW | ON_TWO_ROLLS | AGAINST | OPENERS | POWERS | CONTESTS | SCORES
    assert {pick(words).part.id for words in meanings} == set(PARTS)
    with speaking("de"):
        german = parts()
    for id, part in PARTS.items():
        assert german[id].text != part.text and german[id].topic != part.topic
        for text in (part.text, part.goal, german[id].text):
            assert sorted(re.findall(r"\{(\w+)\}", text)) == sorted(part.blanks)


def test_each_condition_wins_and_loses_as_its_words_say():
    for words, met in ON_A_THROW.items():
        assert odds(pick(words)).exact == mean(met), words
        lost = odds(pick("the sum is at least 4"), pick(words, loses=True))
        assert lost.exact == 1 - mean(met), words
    for words, met in ON_TWO_ROLLS.items():
        assert odds(pick(words), rolls=2).exact == mean(met, 2), words
    for words, met in AGAINST.items():
        assert odds(pick(words)).exact == mean(met, 2), words


def test_each_rule_round_the_conditions_does_as_its_words_say():
    either = pick(B), pick(D, "or")
    for words, won in OPENERS.items():
        expected = mean(lambda t, u, won=won: won(b(t) or d(t), b(u) or d(u)), 2)
        assert odds(pick(words), *either, rolls=2).exact == expected, words
    for words, readings in POWERS.items():
        expected = mean(lambda t, read=readings: any(b(r) and a(r) for r in read(t)) and not d(t))
        assert odds(pick(D, loses=True), pick(words), pick(B), pick(A)).exact == expected, words
    for words, value in CONTESTS.items():  # a tie goes to the player whose turn it is
        expected = mean(lambda t, u, v=value: a(t) and (not a(u) or v(t) >= v(u)), 2)
        assert odds(pick(A), pick(words)).exact == expected, words
    last = pick("all rolls are made, and the last one decides")
    for words, score in SCORES.items():
        expected = mean(lambda t, u, score=score: a(u) * score(t, u), 2)
        assert odds(pick(words), pick(A), last, rolls=2).exact_mean == expected, words


def test_a_second_contest_breaks_ties():
    expected = mean(lambda t, u: (alike(t)[0], -sum(t)) >= (alike(u)[0], -sum(u)), 2)
    assert odds(pick("the most dice alike win"), pick("the lowest sum wins")).exact == expected


@pytest.mark.parametrize("joins", list(product(["and", "or", "then"], repeat=2)))
def test_a_join_takes_in_all_above_it_back_to_the_last_then(joins):
    def stages(throw):
        met = [a(throw)]
        for join, new in zip(joins, (b(throw), c(throw)), strict=True):
            joined = {"and": [met[-1] and new], "or": [met[-1] or new], "then": [met[-1], new]}
            met[-1:] = joined[join]
        return met

    count, expected = 1 + joins.count("then"), 1
    for at in range(count):  # with a roll for each stage, each must be met at once
        expected *= mean(lambda t, at=at: stages(t)[at] and not d(t))
    picks = pick(D, loses=True), pick(B, joins[0]), pick(C, joins[1])
    assert odds(pick(A), *picks, rolls=count).exact == expected
    assert odds(*picks, rolls=count, typed="has(4)").exact == expected


@pytest.mark.parametrize(
    ("typed", "goal"),
    [
        ("has(1) OR has(2)", "(has(1) OR has(2)) and has(4) unless sum <= 7"),
        ("has(1) or has(2) then has(3)", "has(1) or has(2) then has(3) and has(4) unless sum <= 7"),
        (
            "has(with) with wild(1) unless has(2) and has(3)",
            "has(with) and has(4) with wild(1) unless (has(2) and has(3)) or sum <= 7",
        ),
        ("most if(has(1), 2, sum)", "most if(has(1), 2, sum) if has(4) unless sum <= 7"),
        (
            "finally most sum if (has(1)) or has(2)",
            "finally most sum if ((has(1)) or has(2)) and has(4) unless sum <= 7",
        ),
        (
            "call x in (1, 2): versus every has(x)",
            "versus call x in (1, 2): every has(x) and has(4) unless sum <= 7",
        ),
    ],
)
def test_a_typed_goal_is_added_to(typed, goal):
    assert assemble(typed, [pick(A), pick(D, "or", loses=True)]) == goal


def test_each_recipe_takes_a_part_unless_its_form_has_no_place_for_it():
    for goal in (recipe.goal for recipe in recipes()):
        before = parse_goal(goal)
        if before.form in ("unique", "second", "knockout", "potato") or "score least" in goal:
            with pytest.raises(BalanceError, match="make no goal"):
                assemble(goal, [pick(D, loses=True)])
        else:
            after = parse_goal(assemble(goal, [pick(D, "or", loses=True)]))
            assert (after.body, after.call, after.powers) == (
                before.body,
                before.call,
                before.powers,
            )
            assert after.source(after.unless).endswith("sum <= 7")


def ask(*rows, **cells):
    rows = [{"blanks": {}, "join": "and", "loses": False} | row for row in rows]
    return built({"rows": json.dumps(rows), **cells})


def test_parts_that_would_not_fit_are_ruled_out():
    answer = ask({"part": "face"}, {"part": "alike"}, {"part": "highest"})
    assert answer["goal"] == "most sum if has(6) and kind >= 3"
    assert set(answer["unfit"]) == {"every", "beat", "copy", *(pick(s).part.id for s in SCORES)}
    assert not answer["then"][1]
    assert "face" in ask(typed="fill has(1), has(2)")["unfit"]


def test_only_the_cells_that_a_part_needs_are_changed():
    assert ask({"part": "face"})["needed"] == {"dice": "5"}
    assert ask({"part": "total"}, dice="2", rolls="1")["needed"] == {"rolls": "3"}
    assert ask({"part": "total"}, dice="2", rolls="unlimited")["needed"] == {}
    assert ask({"part": "highest"}, dice="2", players="all")["needed"] == {}
    assert ask({"part": "beat"}, dice="2", players="all")["needed"] == {"players": "2"}
    assert ask({"part": "score-sum"}, dice="2", players="2")["needed"] == {"players": "1"}
    assert ask(typed="most  sum") | {"goal": "most  sum", "needed": {}} == ask(typed="most  sum")


@pytest.mark.parametrize(
    ("row", "typed", "fault"),
    [
        ({"part": "alike", "blanks": {"n": ""}}, "", "whole number"),
        ({"part": "face", "blanks": {"face": "6) or has(1"}}, "", "one face"),
        ({"part": "sum-between", "blanks": {"n": 20}}, "", "runs backwards"),
        ({"part": "face"}, "sum >", "mend your goal"),
    ],
)
def test_a_fault_gives_no_goal(row, typed, fault):
    answer = ask(row, typed=typed)
    assert fault in answer["note"] and "goal" not in answer
