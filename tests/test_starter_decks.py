"""The shipped task decks: one in good order, and a draft with known mistakes."""

import csv
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from balance.defaults import GAMES, TABLE_SIZES
from balance.games.zocken.card import sample_cards, solve_card
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rewards.judge import judge_rewards
from balance.games.zocken.rules import RewardSettings, ZockenRules
from balance.games.zocken.simulate.experiments import outcome
from balance.games.zocken.simulate.verdicts import judge_hard_cards
from balance.goals.parse import parse_goal
from balance.odds.solve import solve, solve_task
from balance.odds.task import seats_for
from balance.project.load import load_deck

CARDS = Path(__file__).parent.parent / "cards"
SHARED_COLUMNS = "id,name,text,players,chips,dice,rolls,keep,goal,copies"

# The tasks that descriptions and reviews of the real game name.
REAL_TASKS = {
    "odd-or-even": "call x in (0, 1): sum % 2 == x",
    "downhill": "every sum < prev(sum)",
    "high-five": "sum % 5 == 0",
    "large-straight": "straight >= 5",
    "full-house": "groups(3, 2)",
    "five-alike": "kind >= 5",
    "odd-one-out": "count(odd) == 1",
    "twins": "kind == 2",
    "no-six-please": "every not has(6)",
    "dance-partners": "sets(6, 2) == 3",
    "first-six": "has(6)",
    "past-twenty-one": "relay total(sum) > 21",
}
MISPRICED = {
    "downhill": "underpaid",
    "snake-eyes": "underpaid",
    "triplets": "overpaid",
    "all-different": "overpaid",
    "full-house": "overpaid",
}


@cache
def cards(deck):
    return {card.id: card for card in load_deck(CARDS / f"{deck}.csv").cards}


def rows(deck):
    with (CARDS / f"{deck}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def chances(deck):
    return {id: solve_card(card, 4).odds.p for id, card in cards(deck).items()}


def judged(deck, players=4):
    return judge_rewards(list(cards(deck).values()), players, RewardSettings())


def is_race(card):
    return card.players != 1 and card.task.form not in ("contest", "relay")


def dice_needed(card, players):
    return card.task.dice.count * (seats_for(card.players, players) if is_race(card) else 1)


def traps(card):
    """The ways in which a valid formula tends to differ from its card."""
    task, goal = card.task, card.task.goal
    totals = any(node.word == "total" for node in goal.nodes)
    repeats = task.form == "plain" and task.rolls != 1
    found = {
        "met at once": repeats and solve_task(replace(task, rolls=1), 1).exact == 1,
        "not": repeats and goal.stages[0].word == "not",
        "total with keeping": totals and task.keep != "no",
        "least total": totals and goal.least and not goal.all_rolls,
        "race on total": totals and is_race(card),
        "zero wins": task.form == "contest" and can_score_zero(task),
    }
    return {trap for trap, present in found.items() if present}


def can_score_zero(task):
    goal = task.goal
    conditions = [f"{goal.source(goal.score)} == 0", *map(goal.source, goal.stages)]
    return solve(" and ".join(conditions), dice=task.dice.count).p > 0


@pytest.mark.parametrize(
    ("deck", "size", "extra"),
    [("zocken", 54, "tip,name_de,text_de,tip_de"), ("draft", 36, "notes")],
)
def test_cards_are_different_priced_and_playable(deck, size, extra):
    assert ",".join(rows(deck)[0]) == f"{SHARED_COLUMNS},{extra}"
    found = cards(deck).values()
    assert len({(card.task, card.players) for card in found}) == len(found) == size
    assert len({card.name for card in found}) == len({card.text for card in found}) == size
    assert all(card.task and card.text and card.copies == 1 for card in found)
    assert {card.chips for card in found} == {1, 2, 3, 4, 5}


@pytest.mark.parametrize("deck", ["zocken", "draft"])
def test_odds_are_exact_and_real_dice_agree(deck):
    solved = [solve_card(card, 4) for card in cards(deck).values()]
    assert {each.odds.method for each in solved} == {"exact"}
    assert all((each.odds.expected_rolls or 0) < 8 for each in solved)
    assert [each.card.id for each in sample_cards(solved, 5_000) if each.alarm] == []


def test_starter_mixes_solo_duel_and_all_player_cards():
    assert Counter(card.players for card in cards("zocken").values()) == {1: 38, 2: 8, "all": 8}


def test_starter_fits_the_box():
    assert all(row["dice"].isdigit() and row["keep"] in ("yes", "no") for row in rows("zocken"))
    assert max(dice_needed(card, 6) for card in cards("zocken").values()) <= 8


def test_starter_is_translated_and_tips_go_with_choices():
    assert len({row["name_de"] for row in rows("zocken")} - {""}) == 54
    for row in rows("zocken"):
        task = cards("zocken")[row["id"]].task
        may_stop = task.form == "contest" and task.rolls > 1 and not task.goal.all_rolls
        assert row["text_de"] not in ("", row["text"])
        if task.keep == "yes" or may_stop:
            assert row["tip"], row["id"]
        elif not task.goal.call:
            assert not row["tip"], row["id"]


def test_starter_holds_the_real_tasks():
    assert {id: cards("zocken")[id].task.goal.text for id in REAL_TASKS} == REAL_TASKS


def test_starter_uses_every_goal_form():
    found = cards("zocken").values()
    goals = [card.task.goal for card in found]
    contests = [goal for goal in goals if goal.form == "contest"]
    assert {goal.form for goal in goals} == {"plain", "every", "finally", "contest", "relay"}
    assert {goal.call.each for goal in goals if goal.call} == {True, False}
    assert {goal.least for goal in contests} == {True, False}
    assert {goal.all_rolls for goal in contests} == {True, False}
    assert any(goal.stages for goal in contests)
    assert any(len(goal.stages) > 1 for goal in goals)
    assert any(goal.unless for goal in goals)
    assert any(card.task.rolls is None for card in found)
    assert {card.players for card in found if is_race(card)} == {2, "all"}


def test_starter_uses_the_values():
    nodes = [node for card in cards("zocken").values() for node in card.task.goal.nodes]
    assert {node.word or node.kind for node in nodes} >= {
        *("sum", "product", "min", "max", "distinct", "kind", "pairs", "straight", "count"),
        *("highest", "lowest", "die", "sets", "roll", "seen", "prev", "first", "total"),
        *("abs", "has", "groups", "can_sum"),
    }


def test_starter_falls_in_no_trap():
    assert [id for id, card in cards("zocken").items() if traps(card)] == []


def test_starter_odds_run_from_hard_to_easy():
    odds = chances("zocken").values()
    assert 0.09 < min(odds) < 0.15
    assert 0.75 <= max(odds) < 0.82
    assert (
        sum(p < 0.25 for id, p in chances("zocken").items() if cards("zocken")[id].players == 1)
        >= 6
    )


@pytest.mark.parametrize("bot", ["smart", "expert"])
def test_starter_rewards_nearly_make_up_for_its_hard_cards(bot):
    solved = tuple(solve_card(card, 4) for card in cards("zocken").values())
    for seed in (1, 2, 3):
        played = outcome(Setup(solved, 4, ZockenRules(), (bot,) * 4), GAMES, seed)
        verdict = judge_hard_cards([each.odds.p for each in solved], played)
        assert verdict.makes_up in ("about", "nearly")


@pytest.mark.parametrize("players", TABLE_SIZES)
def test_starter_rewards_are_in_order_at_every_table(players):
    rewards = judged("zocken", players)
    assert {card.price.verdict for card in rewards.cards} == {"ok"}
    assert rewards.warnings == ()


def test_starter_rewards_are_in_order_across_groups_for_four():
    assert judged("zocken").notes == ()


def test_draft_flags_are_its_mispriced_cards():
    assert {card.price.id: card.price.verdict for card in judged("draft").flagged} == MISPRICED


def test_draft_downhill_is_the_worst_mistake():
    card = cards("draft")["downhill"]
    task = card.task
    assert (card.name, card.chips) == ("Downhill", 1)
    assert (task.dice.count, task.rolls, task.keep) == (3, 3, "no")
    assert task.goal.text == REAL_TASKS["downhill"]
    assert judged("draft").flagged[0].price.id == "downhill"


def test_draft_falls_in_two_traps():
    found = {id: traps(card) for id, card in cards("draft").items() if traps(card)}
    assert found == {"light-luggage": {"met at once"}, "thin-ice": {"not"}}


def test_mending_the_drafts_formulas_changes_no_flag():
    mended = dict(cards("draft"))
    for id, word in (("light-luggage", "finally"), ("thin-ice", "every")):
        task = mended[id].task
        goal = parse_goal(f"{word} {task.goal.text}")
        mended[id] = replace(mended[id], task=replace(task, goal=goal))
        assert not traps(mended[id])
    rewards = judge_rewards(list(mended.values()), 4, RewardSettings())
    assert {card.price.id for card in rewards.flagged} == set(MISPRICED)


def test_draft_has_one_race_too_big_for_the_box():
    assert [id for id, card in cards("draft").items() if dice_needed(card, 4) > 8] == ["stampede"]


def test_draft_odds_are_wide():
    odds = chances("draft")
    assert {id for id, p in odds.items() if p < 0.05} == {"five-alike", "crown-jewels"}
    assert sum(p < 0.25 for p in odds.values()) >= 5
    assert sum(p >= 0.6 for p in odds.values()) >= 5
