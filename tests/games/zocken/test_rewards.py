from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import pytest

from balance.dice.dice import parse_dice
from balance.errors import TooBigError
from balance.games.zocken.card import SolvedCard, TaskCard, sample_cards, solve_card
from balance.games.zocken.rewards.judge import entries_of, judge_rewards
from balance.games.zocken.rewards.ranking import rank_cards
from balance.games.zocken.rewards.verdicts import (
    AcrossGroups,
    DefaultBands,
    Impossible,
    Outlier,
    TooBigAt,
)
from balance.games.zocken.rules import RewardSettings
from balance.goals.parse import parse_goal
from balance.odds.solve import solve_task
from balance.odds.task import Task
from tests.games.zocken.test_ranking import sic_bo

DEFAULTS = RewardSettings()


def given(id, percent, chips, **fields):
    return TaskCard(id, id, chips=chips, given=Fraction(percent) / 100, **fields)


def one_die(id, goal, chips, rolls=1, **fields):
    task = Task(parse_goal(goal), parse_dice("1"), rolls, "no")
    return TaskCard(id, id, chips=chips, task=task, **fields)


def judge(*cards, **settings):
    return judge_rewards(cards, 4, RewardSettings(**settings))


def test_sic_bo_raises_no_warning_even_with_a_misprint():
    cards = [given(bet.id, bet.chance * 100, bet.chips) for bet in sic_bo()]
    clean = judge(*cards)
    assert (clean.flagged, clean.warnings, clean.notes, clean.allowed) == ((), (), (), (1, 180))
    misprinted = judge(*cards[:-1], replace(cards[-1], chips=30))
    assert [card.price.id for card in misprinted.flagged] == ["triple-6"]
    assert misprinted.warnings == ()


def test_given_odds_are_compared_exactly():
    assert not judge(given("a", 50, 1), given("b", 52, 2)).flagged


def test_copies_neither_multiply_flags_nor_outvote_other_cards():
    rewards = judge(given("a", 10, 1, copies=9), given("b", 40, 3), given("c", 60, 2))
    assert [card.price.id for card in rewards.flagged] == ["a"]


def test_expected_chips_and_attempts():
    rewards = judge(given("a", 25, 3), given("b", 0, 5), given("c", 50, None))
    figures = [(card.expected_chips, card.mean_attempts) for card in rewards.cards]
    assert figures == [(0.75, 4), (0, None), (None, 2)]
    assert rewards.warnings == (Impossible("b"),)


def test_a_band_is_wide_only_past_25_points():
    rewards = judge(given("a", 55, 1), given("b", 80, 1), given("c", 24, 2), given("d", 50, 2))
    assert [(b.chips, b.low, b.high) for b in rewards.bands] == [(1, 0.55, 0.8), (2, 0.24, 0.5)]
    assert [warning.band.cards for warning in rewards.warnings] == [("c", "d")]


def test_a_long_shot_in_order_is_still_an_outlier():
    rewards = judge(given("a", 75, 1), given("b", 50, 2), given("c", 25, 3), given("d", 1, 5))
    assert rewards.warnings == (Outlier("d", 0.05, 0.75),)


def test_conflicts_across_groups_are_notes_unless_they_count():
    cards = given("a", 60, 2), given("b", 45, 3), given("c", 20, 1, players=2)
    apart, together = judge(*cards), judge(*cards, across_groups=True)
    assert (apart.flagged, apart.notes) == ((), (AcrossGroups("duel", "solo", 2, "c", "b"),))
    assert ([card.price.id for card in together.flagged], together.notes) == (["c"], ())


def test_default_bands_are_stated_when_used():
    bands = ((1, 0.6), (2, 0.4), (3, 0.0))
    rewards = judge(given("a", 5, None), max_chips=3)
    assert (rewards.notes, rewards.cards[0].price.suggested) == ((DefaultBands(bands),), 3)
    assert judge().cards == ()


def test_a_race_is_judged_at_every_table_size():
    race = one_die("race", "has(6)", 3, rolls=None, players="all")
    # One roll each, and the first seat wins a tie: 1/3 at any table.
    steady = [one_die(id, "sum >= 5", 2, players="all") for id in "ab"]
    rewards = judge(race, *steady)
    tables = rewards.cards[0].tables
    assert [size.p for size in tables] == pytest.approx(
        [(1 / 6) / (1 - (5 / 6) ** seats) for seats in range(2, 7)]
    )
    assert [size.verdict for size in tables] == ["overpaid", "overpaid", "ok", "ok", "ok"]
    assert [(w.kind, w.id) for w in rewards.warnings] == [("verdict_changes", "race")]


@pytest.mark.parametrize(("players", "ranked"), [(2, "ab"), (3, "b"), (4, "ab"), (6, "b")])
def test_given_odds_of_an_all_player_card_hold_for_their_own_table_size(players, ranked):
    partly = given("a", 30, 2, players="all", odds_by_table=((2, Fraction(3, 5)),))
    race = one_die("b", "has(6)", 3, rolls=None, players="all")
    rewards = judge_rewards([partly, race], players, DEFAULTS)
    assert "".join(card.price.id for card in rewards.cards) == ranked
    if "a" in ranked:
        assert rewards.cards[0].solved.odds.p == {2: 0.6, 4: 0.3}[players]
        assert [(at.players, at.p) for at in rewards.cards[0].tables] == [(2, 0.6), (4, 0.3)]


def test_a_verdict_at_another_table_size_is_the_one_that_a_run_there_gives():
    race = one_die("race", "has(6)", 3, rolls=None, players="all")
    cards = race, given("a", 25, 2, players="all"), given("b", 26, 2, players="all")
    rewards = judge_rewards(cards, 4, DEFAULTS)
    assert {at.players: at.verdict for at in rewards.cards[0].tables} == {
        size: judge_rewards(cards, size, DEFAULTS).cards[0].price.verdict for size in range(2, 7)
    }
    assert rewards.cards[0].price.verdict == "overpaid"
    assert rewards.warnings == ()  # the other sizes differ only for want of the two figures


def test_a_card_without_a_copy_is_not_ranked():
    cards = given("a", 50, 1), given("b", 20, 3), given("off", 90, 5, copies=0)
    assert judge(*cards) == judge(*cards[:2])
    assert judge(cards[2]).cards == ()


@pytest.mark.parametrize(("trials", "flagged"), [(1_000, False), (1_000_000, True)])
def test_sampled_odds_conflict_only_beyond_doubt(trials, flagged):
    odds = SimpleNamespace(p=0.45, exact=None, seats=(0.45,))
    sampled = SolvedCard(given("a", 45, 1), odds, SimpleNamespace(trials=trials))
    solved = [sampled, solve_card(given("b", 50, 2), 4)]
    assert any(p.flagged for p in rank_cards(entries_of(solved, DEFAULTS), DEFAULTS)) == flagged


def test_sampling_agrees_and_ignores_other_rows():
    cards = one_die("six", "has(6)", 1), one_die("never", "sum > 6", 1), given("a", 5, 1)
    solved = [solve_card(card, 4) for card in cards]
    calls = []
    sampled = sample_cards(solved, 5_000, 1, lambda *call: calls.append(call))
    assert not any(card.alarm for card in sampled)
    assert (sampled[1].sample.hits, sampled[2].sample) == (0, None)
    assert sample_cards(solved[::-1], 5_000, 1)[-1].sample.hits == sampled[0].sample.hits
    assert calls == [(1, 3), (2, 3), (3, 3)]
    assert sample_cards(solved, 0, 1)[0].sample is None


def test_wrong_odds_raise_the_alarm():
    six = solve_card(one_die("six", "has(6)", 1), 4)
    wrong = replace(six.odds, _chances=(Fraction(1, 5),))
    assert sample_cards([SolvedCard(six.card, wrong)], 20_000, 1)[0].alarm


def test_a_table_size_that_is_too_big_to_solve_is_named(monkeypatch):
    def up_to_four(task, seats, play):
        if seats > 4:
            raise TooBigError("too many steps", "dice")
        return solve_task(task, seats, play)

    monkeypatch.setattr("balance.games.zocken.card.solve_task", up_to_four)
    rewards = judge(one_die("race", "has(6)", 3, players="all"), given("a", 5, 4, players="all"))
    assert rewards.notes == (TooBigAt("race", (5, 6)),)
    assert [[at.players for at in card.tables] for card in rewards.cards] == [[2, 3, 4], [4]]
