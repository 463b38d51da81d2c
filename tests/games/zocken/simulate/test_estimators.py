import numpy as np
import pytest
from scipy import stats

from balance.games.zocken.simulate.experiments import Experiment, neutral, neutral_rewards
from balance.games.zocken.simulate.tally import Tally
from balance.sim.statistics import Estimate, student
from tests.games.zocken.simulate.tables import covers, made_up, table


def summed(setup, *batches):
    tally = Tally(setup)
    for batch in batches:
        tally.add(batch)
    return tally.outcome()


def true_effects(worth, copies, hand):
    # A card in one's own hand is also missing from those that the opponent may get.
    worth, copies = np.array(worth), np.array(copies)
    size, total = copies.sum(), copies @ worth
    others = (total - copies * worth) / (size - copies)
    return (worth - others) * size / (size - hand)


def test_effects_and_their_spread_cover_the_truth_with_copies_and_unequal_seats():
    worth, copies = [0.05, 0.0, -0.04, 0.02], [1, 6, 3, 2]
    setup, rng = table([0.5] * 4, copies, hand=3), np.random.default_rng(1)
    truth = true_effects(worth, copies, 3)
    spread = np.sqrt(np.average(truth**2, weights=copies))
    runs = [summed(setup, made_up(setup, worth, 2000, rng, edge=0.2)) for _ in range(300)]
    for row, effect in enumerate(truth):
        assert 0.91 < np.mean([covers(run.cards[row].effect, effect) for run in runs]) < 0.99
    assert np.mean([covers(run.effect_spread, spread) for run in runs]) > 0.9
    assert runs[0].cards[2].held.value == 3
    assert runs[0].cards[0].stuck.low < runs[0].cards[0].stuck.value == 1


def test_a_single_cards_effect_is_wins_with_it_less_wins_without():
    setup = table([0.5] * 8, [1] * 8, hand=3)
    batch = made_up(setup, [0.2] + [0] * 7, 500, np.random.default_rng(4))
    holds = (batch.dealt == 0).any(axis=2)
    plain = batch.win[holds].mean() - batch.win[~holds].mean()
    assert summed(setup, batch).cards[0].effect.value == pytest.approx(plain, rel=0.02)


def test_noise_does_not_pass_for_spread():
    setup, rng = table([0.5] * 40, [1] * 40, hand=3), np.random.default_rng(2)
    runs = [summed(setup, made_up(setup, [0] * 40, 1000, rng)) for _ in range(40)]
    raw = np.mean([np.std([card.effect.value for card in run.cards]) for run in runs])
    assert np.mean([run.effect_spread.value for run in runs]) < raw / 3
    assert sum(run.effect_spread.low == 0 for run in runs) >= 37


def test_luck_is_the_edge_of_the_easier_hand():
    setup, rng = table([0.9, 0.1], [1, 1]), np.random.default_rng(3)
    assert summed(setup, made_up(setup, [0.5, 0], 500, rng)).luck.share.value == 1
    luck = summed(setup, *(made_up(setup, [0.2, 0], 9999, rng) for _ in range(4))).luck
    assert luck.favourite.value == pytest.approx(0.7, abs=0.01)
    assert luck.share.value == pytest.approx(0.4, abs=0.02)


def near(value, half):
    return Estimate(value, value - half, value + half)


@pytest.mark.parametrize(
    ("effect", "slope", "verdict", "reward"),
    [
        (-0.04, near(0.02, 0.002), "in_range", 4),
        (0.02, near(-0.02, 0.002), "in_range", 3),
        (-0.12, near(0.02, 0.002), "too_weak", None),
        (0.05, near(0.0, 0.002), "too_strong", None),
        (-0.072, near(0.02, 0.002), "unclear", 5.6),
        (-0.02, near(0.002, 0.01), "unclear", None),
        (-0.02, None, "unclear", None),
    ],
)
def test_verdicts(effect, slope, verdict, reward):
    found = neutral("c", 2, near(effect, 0.005), slope, 1, 5)
    assert found.verdict == verdict
    assert (found.reward and found.reward.value) == pytest.approx(reward)


def test_neutral_rewards_recover_each_cards_own_worth_of_a_chip():
    worth, per_chip = np.array([-0.04, 0.0, 0.04]), np.array([0.02, 0.0, 0.05])
    setup = table([0.2, 0.5, 0.8], [4, 4, 4], hand=2, chips=2)

    def batch(variant, games, seed):
        added = [each.card.chips - 2 for each in variant.cards]
        return made_up(variant, worth + per_chip * added, games, np.random.default_rng(seed))

    class MadeUp(Experiment):
        def __init__(self):
            self.setup, self.games = setup, 80_000
            self.base = batch(setup, 40_000, 1)
            self.dealt = self.base.dealt

        def changes(self, variant, start, stop):
            return batch(variant, stop, 1).win - self.base.win

    found = neutral_rewards(MadeUp(), summed(setup, batch(setup, 100_000, 2)), 1, 5).cards
    assert [card.per_chip.value for card in found] == pytest.approx(per_chip * 12 / 10, abs=0.003)
    assert found[0].reward.value == pytest.approx(5, abs=0.4)
    assert found[2].reward.value == pytest.approx(0.8, abs=0.2)


@pytest.mark.parametrize("freedom", [99, 100, 255, 20_000])
def test_the_series_for_students_t_is_scipys_figure(freedom):
    assert student(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-9)
