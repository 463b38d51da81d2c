"""A tuned deck keeps its rewards, and rewards that do not rise with difficulty are not fine."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from balance.api import tune_deck
from balance.games.zocken.rewards.judge import flat_rewards
from balance.games.zocken.rewards.ranking import Entry, rank_cards
from balance.games.zocken.rules import RewardSettings
from balance.games.zocken.tune import propose
from balance.games.zocken.tune.repair import conflicts, restore_rewards
from balance.project.load import load_deck
from balance.project.project import Project
from balance.results.data import as_data

SETTINGS = RewardSettings()
ODDS = 5, 15, 25, 35, 45, 55, 65, 75, 85, 95


def entries(chips, odds=ODDS, group="solo"):
    pairs = zip(odds, chips, strict=True)
    return [Entry(f"{group}{p}", group, Fraction(p, 100), pay) for p, pay in pairs]


def flat(cards):
    return flat_rewards(cards, rank_cards(cards, SETTINGS), SETTINGS)


@pytest.mark.parametrize(
    ("cards", "count"),
    [
        (entries([3] * 10), 1),
        (entries([3] * 3, (40, 45, 50)), 1),
        (entries([4] + [3] * 9), 1),
        (entries([3] * 9 + [5]), 1),
        (entries([3] * 10) + entries([2] * 10, group="duel"), 2),
        (entries([5, 5, 4, 4, 3, 3, 2, 2, 1, 1]), 0),
        (entries([2] * 5 + [1] * 5), 0),
        (entries([3] * 3, (49, 50, 51)), 0),  # none is clearly harder
        (entries([1, 3, 3, 3], (5, 49, 50, 51)), 0),  # one slip, which is flagged
        (entries([None] * 10), 0),
    ],
)
def test_which_rewards_are_flat(cards, count):
    assert len(flat(cards)) == count


def test_a_flat_deck_is_told_by_its_ends():
    [found] = flat(entries([3] * 10))
    assert (found.harder, found.easier, found.level, found.pairs) == ("solo5", "solo95", 45, 45)


@pytest.mark.parametrize("seed", range(30))
def test_restoring_keeps_order_and_every_reward(seed):
    rng = random.Random(seed)
    cards = []
    for group in ("solo", "duel"):
        odds = sorted(rng.sample(range(1, 100), 15))
        cards += entries(sorted(rng.choices([2, 3, 5], k=15), reverse=True), odds, group)
    wanted = Counter(rng.choices([1, 2, 3, 4, 8], k=30))
    moves = restore_rewards(cards, SETTINGS, wanted, {card.id for card in cards})
    after = [replace(card, chips=moves.get(card.id, card.chips)) for card in cards]
    paid = Counter(card.chips for card in after)
    assert not conflicts(after, SETTINGS)
    assert paid.keys() == wanted.keys()
    assert all(abs(paid[chips] - count) <= max(1, count / 5) for chips, count in wanted.items())


def test_a_lock_can_rule_a_reward_out():
    cards = entries([3, 3, 3], (10, 40, 70))
    assert restore_rewards(cards, SETTINGS, {5: 1, 3: 1}, {"solo40", "solo70"}) is None


def tuned(tmp_path, pay, **options):
    rows = [
        f"{dice}-{least},{dice},2,sum >= {least},{pay(least / dice)}"
        for dice in (2, 3, 4)
        for least in range(3 * dice, 6 * dice - 1)
    ]
    (tmp_path / "deck.csv").write_text("\n".join(["id,dice,rolls,goal,chips", *rows]))
    return as_data(tune_deck(Project(), load_deck(tmp_path / "deck.csv"), players=2, **options))


def rising(mean):
    return int(2 * mean) - 5


@pytest.mark.parametrize("limit", [None, 8])
def test_varying_keeps_the_rewards_and_asks_the_expert(tmp_path, limit):
    document = tuned(tmp_path, rising, vary="dice,rolls", games=100_000, max_changes=limit)
    old, new = (Counter(c["chips"] for c in document[k]["cards"]) for k in ("before", "after"))
    assert 0 < len(document["changes"]) <= (limit or 21)
    assert old.keys() == new.keys()
    if not limit:
        assert all(abs(old[chips] - new[chips]) <= 1 for chips in old)
        assert not document["after"]["conflicts"]
    assert document["expert_games"] == 20_000
    assert document["after"]["expert_effect_spread"] != document["after"]["effect_spread"]


def test_without_the_expert_only_chips_change(tmp_path, monkeypatch):
    monkeypatch.setattr(propose, "JUDGE_GAMES", 20)
    monkeypatch.setattr(propose, "TRIAL_SHARE", 1)
    document = tuned(tmp_path, rising, vary="dice,rolls", games=20_000)
    assert document["changes"] == tuned(tmp_path, rising, games=20_000)["changes"]
    assert "not_varied" in {each["kind"] for each in document["findings"]}


def test_variants_that_fresh_games_do_not_confirm_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(propose, "more_even", lambda old, new: False)
    document = tuned(tmp_path, rising, vary="dice,rolls", games=20_000)
    plain = tuned(tmp_path, rising, games=20_000)
    assert [document[key] for key in ("changes", "after")] == [plain["changes"], plain["after"]]


def test_tuning_a_flat_deck_does_not_end_fine(tmp_path):
    findings = tuned(tmp_path, lambda mean: 3, games=0)["findings"]
    assert [each["level"] for each in findings] == ["warning", "note"]
    assert "do not rise with difficulty" in findings[0]["message"]
