import csv
import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given

from balance.dice.dice import parse_dice
from balance.explain.traps import traps
from balance.goals.parse import parse_goal
from balance.odds.solve import given_odds, solve_task
from balance.odds.task import Task, parse_keeping, parse_players, parse_rolls, seats_for
from balance.text.language import speaking
from tests.oracle.cards import cards, examples

ROOT = Path(__file__).parents[2]


def warnings(goal, dice=2, rolls=3, keep="no", players=1, text=""):
    task = Task(parse_goal(goal), parse_dice(dice), parse_rolls(rolls), *parse_keeping(keep))
    return tuple(trap.text for trap in traps(task, solve_task(task, players), True, text=text))


def fixes(found):
    return [fix for warning in found for fix in re.findall(r'[Ww]rite "([^"]*)"', warning)]


@pytest.mark.parametrize(
    ("goal", "fields", "fix"),
    [
        ("total(sum) <= 8", {"dice": 1}, "finally total(sum) <= 8"),
        ("9 > total(sum)", {}, "finally 9 > total(sum)"),
        ("not has(1)", {}, "every not has(1)"),
        ("count(6) == 0", {}, "every count(6) == 0"),
        ("call x in 1..6: not has(x)", {}, "call x in 1..6: every not has(x)"),
        ("total(count(6)) >= 2", {"keep": "lock"}, "count(6) >= 2"),
        ("least total(sum)", {"players": 2}, "finally least total(sum)"),
        ("total(sum) > 21", {"players": 3}, "relay total(sum) > 21"),
        ("most count(6)", {"players": 2}, "most count(6) if has(6)"),
        ("most pairs unless sum == 7", {"players": 2}, "most pairs if pairs > 0 unless sum == 7"),
        (
            "most pairs if has(1) or has(2)",
            {"players": 2},
            "most pairs if (has(1) or has(2)) and pairs > 0",
        ),
    ],
)
def test_a_trap_names_a_fix_that_is_no_trap(goal, fields, fix):
    found = warnings(goal, **fields)
    assert len(found) == 1 and fixes(found) == [fix]
    assert warnings(fix, **fields) == ()


def test_the_share_won_with_zero():
    assert f"{(5 / 6) ** 6:.0%}" in warnings("most count(6)", 3, 1, players=2)[0]


@pytest.mark.parametrize(
    ("goal", "fields", "said"),
    [
        ("sum > 12", {}, "can never be won, because the highest sum of 2d6 is 12. Check"),
        ("3 > sum and has(1)", {"dice": 3}, "the lowest sum of 3d6 is 3"),
        ("has(6, 6, 6)", {}, "needs more dice than 2d6"),
        ("kind >= 3", {}, '"kind >= 3" needs more dice than 2d6'),
        ("sum == 3 and kind == 2", {}, "The card can never be won. Check"),
        ("has(7)", {}, "can never be won, and no die of 2d6 can show 7"),
        ("count(6, 7) >= 1", {}, "No die of 2d6 can show 7"),
        ("call x in 0..6: has(x)", {}, "can show 0"),
        ("has(1) then has(2)", {"rolls": 1}, "Set rolls to 2 or more"),
        ("sum > prev(sum)", {"rolls": 1}, "no earlier throw"),
        ("sum == 2 unless has(1)", {}, '"unless" is judged first'),
        ("relay roll == 2", {"rolls": 1, "players": 2}, "only by another"),
        ("sum >= 2", {}, "always met on the first roll"),
        ("sum >= 2", {"rolls": 1}, "cannot be lost"),
        ("has(6)", {"dice": 1, "rolls": "unlimited"}, "in the end, after 6.0 rolls"),
        ("most sum", {}, "no rival"),
        ("has(6) and has(6)", {}, "has(6, 6)"),
        ("call x in 1..6: has(6)", {}, "never uses the call"),
        ("kind == 10 and product > 1", {"dice": "10d20", "rolls": 1}, "No sampled attempt was won"),
        ("has(6)", {"dice": 3, "players": 3}, "needs 9 dice"),
        ("relay has(6)", {"keep": "yes", "players": 2}, "no keeping"),
    ],
)
def test_other_warnings(goal, fields, said):
    (found,) = warnings(goal, **fields)
    assert said in found


@pytest.mark.parametrize(
    ("goal", "fields"),
    [
        ("not has(1)", {"rolls": 1}),
        ("total(sum - 7) <= -3", {}),
        ("total(sum) <= 15 and roll == 3", {}),
        ("total(sum) >= 12", {"dice": 1, "keep": "yes"}),
        ("least abs(total(sum) - 10)", {"players": 2}),
        ("least count(6)", {"players": 2}),
        ("most count(6)", {"dice": 5, "keep": "yes", "players": 2}),
        ("call x in 1..6: has(x + 1)", {}),
    ],
)
def test_no_false_alarm(goal, fields):
    assert warnings(goal, **fields) == ()


def test_given_odds_say_nothing_about_the_goal():
    task = Task(parse_goal("sum >= 9"), parse_dice(2), 2)
    assert traps(task, given_odds(Fraction(1), 1)) == ()


@pytest.mark.parametrize(
    ("deck", "warned"), [("zocken", set()), ("draft", {"light-luggage", "thin-ice", "stampede"})]
)
def test_starter_decks(deck, warned):
    rows = csv.DictReader((ROOT / "cards" / f"{deck}.csv").read_text("utf-8-sig").splitlines())
    assert warned == {
        row["id"]
        for row in rows
        if warnings(
            *(row[field] for field in ("goal", "dice", "rolls", "keep")),
            seats_for(parse_players(row["players"]), 4),
        )
    }


def test_the_documented_traps():
    cards_with = {
        "several rolls": {},
        "keeping": {"keep": "yes"},
        "several players": {"players": 2},
    }
    cards_with |= {"`score` for chips": {}, "any dice": {"dice": 5}}
    cards_with |= {"a face `joker`": {"dice": "3d{1,2,joker}"}, "colours": {"dice": "2 red + 1"}}
    cards_with |= {"two dice and keeping": {"keep": "yes"}}
    cards_with |= {'"different pairs" in its text': {"dice": 4, "text": "Two different pairs."}}
    table = (ROOT / "docs" / "goals.md").read_text("utf-8").split("## Traps")[1]
    rows = re.findall(r"^\| `(.+?)` \| (.+?) \| .+ \| `(.+?)`", table, re.MULTILINE)
    assert len(rows) >= 10
    for goal, card, fix in rows:
        assert fix in fixes(warnings(goal, **cards_with[card]))


def found(goal, dice, rolls=1, keep="no"):
    task = Task(parse_goal(goal), parse_dice(dice), rolls, *parse_keeping(keep))
    return {trap.kind: trap.text for trap in traps(task, given_odds(Fraction(1, 2), 1))}


@pytest.mark.parametrize(
    ("card", "kind", "says"),
    [
        (("count(1) + kind > 4 unless has(2)", 5), "counted_twice", "4 with wild(1) unless has(2)"),
        (("(kind + count(1)) >= 5", 5), "counted_twice", '"kind >= 5 with wild(1)"'),
        (("most kind + count(1) + count(2)", 5), "counted_twice", '"most kind with wild(1, 2)"'),
        (("kind + count(1) > 4 with flip(1)", 5), "counted_twice", "flip(1) and wild(1)"),
        (("total(kind + count(1)) > 4", 5), "counted_twice", "without history"),
        (("groups(2, 2)", "4d{a,b,wild}"), "joker", '"groups(2, 2) with wild(wild)"'),
        (("has(a) unless count(x) > 2", "4d{a,x}", 3, "lock"), "not_stuck", '"lock, stuck(x)"'),
        (
            ("has(6) unless has(1, 1, 1)", 4, 3, "yes, lose 1"),
            "not_stuck",
            '"yes, stuck(1), lose 1"',
        ),
        (("sum > 9", "1d6+1d6+1d6"), "no_colours", "just 3d6"),
        (("sum > 9", "d20 advantage"), "not_a_colour", '"2d20" and a goal such as "max'),
        (("fill has(6), not has(1)", 3, 2), "easy_line", '"not has(1)"'),
        (("fill sum <= 5", 3, 2), "easy_line", '"sum <= 5"'),
        (("(min + max of a) > 7", "2 a + 2 b"), "last_term", '"((min + max) of a) > 7"'),
        (("total(sum) of a > 7", "2 a + 2 b", 2, "yes"), "kept_total", '"sum of a > 7"'),
        (("has(8) of a", "d6 a + d8 b"), "missing_face", "No die of 1d6 a can show 8"),
        (("score least total(sum)", 2, 3), "hasty", '"finally score least total(sum)"'),
    ],
)
def test_traps_of_colours_powers_rules_and_lines(card, kind, says):
    warned = found(*card)
    assert list(warned) == [kind] and says in warned[kind]


@pytest.mark.parametrize(
    "card",
    [
        ("kind of a + count(1) of b >= 3", "2 a + 2 b"),
        ("kind >= 3 with wild(joker)", "3d{1,2,joker}"),
        ("has(6) unless count(1) >= 3", 4, 3, "yes, stuck(1)"),
        ("has(6) unless count(1) >= 3", 4, 3, "no"),
        ("has(6) unless count(1) >= 2", 4, 3, "yes"),
        ("has(6) unless count(1) <= 2", 4, 3, "yes"),
        ("sum > 9", "1d6+1d8"),
        ("fill sum >= 3, has(6) with change(1)", 3, 2),
        ("sum - sum of a > 7", "2 a + 2"),
        ("min of b + max of a > 7", "2 a + 2 b"),
        ("call x in 1..6: kind >= 3 with wild(x)", 3),
    ],
)
def test_sound_cards_near_a_trap_get_no_warning(card):
    assert found(*card) == {}


def test_a_score_is_no_foregone_card_and_zero_only_matters_when_it_pays():
    assert warnings("score sum") == ()
    task = Task(parse_goal("score count(6)"), parse_dice(2))
    assert traps(task, solve_task(task, 1)) == ()
    assert "0 chips in 69%" in traps(task, solve_task(task, 1), pays=True)[0].text


def test_a_trap_keeps_its_fix_apart_and_is_worded_when_shown():
    task = Task(parse_goal("not has(1)"), parse_dice(2), 3)
    (trap,) = traps(task, solve_task(task, 1))
    assert str(trap.remedy) == 'If every throw must meet it, write "every not has(1)".'
    with speaking("de"):
        assert "Wurf" in str(trap.message) and "write" not in str(trap.remedy)


@examples(100)
@given(cards())
def test_any_card_gets_fixes_that_are_goals(card):
    found = warnings(card.goal, **card.fields)
    for fix in fixes(found):
        assert parse_goal(fix) != parse_goal(card.goal)
    task = Task(parse_goal(card.goal), parse_dice(card.fields["dice"]), card.rolls, card.keep)
    p = solve_task(task, card.players).p
    assert any("never be won" in warning for warning in found) == (p == 0)
    assert any("cannot be lost" in warning for warning in found) == (p == 1)
