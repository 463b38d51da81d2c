"""The traps of pushing your luck, and the older ones on cards where players meet."""

from dataclasses import replace
from fractions import Fraction

import pytest

from balance.dice.dice import parse_dice
from balance.explain.traps import traps, unsolved_traps
from balance.goals.parse import parse_goal
from balance.odds.solve import given_odds, solve_task
from balance.odds.task import Task, parse_keeping

FARKLE = "score 100 * count(1) + 50 * count(5) unless count(1, 5){} == 0"
ARMS = "2d{sword,2 sword,sword+skull,joker}"


def card(goal, dice=3, rolls=3, keep="yes"):
    return Task(parse_goal(goal), parse_dice(dice), rolls, *parse_keeping(keep))


def found(task, seats=1, text=""):
    return traps(task, given_odds(Fraction(1, 2), seats), text=text)


def mended(task, trap):
    cells = dict(trap.cells)
    return card(
        cells.get("goal", task.goal.text), task.dice, task.rolls, cells.get("keep", task.keep_text)
    )


@pytest.mark.parametrize("only", ["", ", only(1, 5)"])
@pytest.mark.parametrize("new", ["", " of new"])
def test_the_remedies_make_a_farkle_of_the_nearest_goal(new, only):
    task = card(FARKLE.format(new), 3, None, f"lock, at least 1{only}")
    assert [trap.kind for trap in found(task)] == ["kept_protects"] * (not new) + [
        "any_die_kept"
    ] * (not only)
    while doubts := found(task):
        task = mended(task, doubts[0])
    assert solve_task(task, 1).mean == pytest.approx(2225 / 27)


@pytest.mark.parametrize(
    ("fields", "seats", "kind", "fix"),
    [
        (("every count(odd) == 3",), 1, "every_die", "count(odd) == 3"),
        (("versus every 3 <= count(4..6)",), 2, "every_die", "versus 3 <= count(4..6)"),
        (
            ("score sum unless not has(1)",),
            1,
            "kept_protects",
            "score sum unless not has(1) of new",
        ),
        (
            ("most sum unless has(2, 2) or not (has(1) or kind > 2)",),
            2,
            "kept_protects",
            "most sum unless has(2, 2) or not (has(1) of new or kind of new > 2)",
        ),
        (("total(sum) > 20", 3, 3, "yes, only(6)"), 1, "kept_total", "total(sum of new) > 20"),
        (("every sum > 5", 4, 3, "lock, lose 1"), 1, "early_end", "yes, lose 1"),
        (("finally score sum", 4, None, "lock, lose 1"), 1, "early_end", "yes, lose 1"),
        (("versus not has(6)",), 2, "denial", "versus every not has(6)"),
        (
            ("versus call x in 1..6: not has(x)",),
            2,
            "denial",
            "versus call x in 1..6: every not has(x)",
        ),
        (
            ("call x in 1..6: versus not has(x)",),
            2,
            "denial",
            "call x in 1..6: versus every not has(x)",
        ),
        (("has(6) of new and has(6) of new",), 1, "same_dice", "has(6, 6) of new"),
        (("versus sum > max + min of rival",), 2, "last_term", "versus sum > (max + min) of rival"),
        (("count(1) + count(5) of new > 1",), 1, "last_term", "(count(1) + count(5)) of new > 1"),
        (
            ("has(sword) unless count(skull) > 1", ARMS.replace("joker", "x")),
            1,
            "not_stuck",
            "yes, stuck(skull)",
        ),
        (
            ("least total(if(has(6), 0, sum))", 2, 3, "no"),
            2,
            "hasty",
            "finally least total(if(has(6), 0, sum))",
        ),
    ],
)
def test_a_trap_and_the_edit_that_clears_it(fields, seats, kind, fix):
    task = card(*fields)
    (trap,) = found(task, seats)
    assert (trap.kind, trap.cells[0][1]) == (kind, fix)
    assert not found(mended(task, trap), seats)


@pytest.mark.parametrize(
    ("fields", "seats"),
    [
        (("every count(odd) == 3", 3, 3, "no"), 1),
        (("every count(odd) >= 2",), 1),
        (("score sum unless not has(1)", 3, 3, "no"), 1),
        (("score sum unless has(1)",), 1),
        (("score sum unless sum < 8",), 1),
        (("score sum if has(1, 4)", 4, None, "lock, at least 1"), 1),
        (("score sum unless not has(1) of new", 3, None, "lock, at least 1"), 1),
        (("sum > 12", 4, 3, "lock, lose 1"), 1),
        (("finally sum > 12", 4, 2, "lock, lose 1"), 1),
        (("score total(sum of new) unless has(1) of new",), 1),
        (("has(6) unless count(1) of new >= 3",), 1),
        (("versus total(sum) > 3 * sum of rival", 3, 3, "no"), 2),
        (("versus max - min of rival > 3",), 2),
        (("versus ahead + max of rival > 6",), 2),
        (("versus kind + count(1) of rival > 3",), 2),
        (("knockout relay total(sum) > 10", 3, None, "no"), 4),
        (("most unique sum", 3, 1, "no"), 4),
        (("second most sum", 3, 1, "no"), 4),
        (("least total(count(6)), most sum", 3, 3, "no"), 2),
    ],
)
def test_no_false_alarm(fields, seats):
    assert not found(card(*fields), seats)


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ("Get two different pairs.", True),
        ("Get two pairs of different numbers.", True),
        ("Würfle zwei Paare mit verschiedenen Zahlen.", True),
        ("Get two pairs.", False),
        ("Get two pairs. They need not be different pairs.", False),
        ("Get two pairs, the same or different.", False),
        ("Get two pairs and a different fifth die.", False),
    ],
)
def test_pairs_are_doubted_only_if_the_text_says_different(text, warned):
    fixes = [trap.cells for trap in found(card("pairs >= 2 or sum > 27", 5), text=text)]
    assert fixes == [(("goal", "groups(2, 2) or sum > 27"),)] * warned


@pytest.mark.parametrize(
    ("fields", "seats", "says"),
    [
        (("versus matches >= 3", 2), 2, '"matches >= 3" needs more dice than 2d6'),
        (("versus sum > prev(sum)", 2, 1), 2, "no earlier throw"),
        (("versus matches >= 0", 2), 2, "always met on the first roll"),
        (("versus matches >= 4", 5, 1), 2, "needs 10 dice at once"),
        (("most unique count(1..6)", 2, 1, "no"), 3, "can never be won"),
        (("kind == 2", ARMS), 1, "this card has no powers"),
    ],
)
def test_what_is_said_of_solved_cards(fields, seats, says):
    task = card(*fields)
    (trap,) = traps(task, solve_task(task, seats))
    assert says in trap.text


def test_sound_cards_with_symbols_and_tie_breakers():
    duel = card("most count(6), least sum", 2, 1)
    assert not traps(duel, solve_task(duel, 2))
    arms = replace(card("count(sword, joker) >= 3", ARMS), keep="no")
    assert not traps(arms, solve_task(arms, 1)) and not unsolved_traps(arms, 1)
