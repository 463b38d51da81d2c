import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from balance.errors import BalanceError
from balance.games.zocken.simulate.experiments import (
    Experiment,
    chip_worth,
    compare,
    outcome,
    run_experiments,
)
from tests.games.zocken.simulate.tables import covers, table

# Two players with one card each: the first success wins, and two in one round share the win.
EASY, HARD = 0.6, 0.25
SMALL = table([EASY, HARD], [2, 2])


def ends(mine, theirs):
    return 1 - (1 - mine) * (1 - theirs)


def wins(mine, theirs):
    return mine * (1 - theirs / 2) / ends(mine, theirs)


def over_deals(figure):
    same = figure(EASY, EASY) + figure(HARD, HARD)
    return same / 6 + (figure(EASY, HARD) + figure(HARD, EASY)) / 3


def test_intervals_cover_a_game_solved_by_hand():
    effect = (wins(EASY, HARD) - wins(HARD, EASY)) * 2 / 3
    chip = over_deals(lambda a, b: a * b / ends(a, b)) / 2  # it settles what would be shared
    hits = []
    for seed in range(300):
        run = outcome(SMALL, 400, seed)
        pairs = (
            (run.cards[0].effect, effect),
            (run.effect_spread, effect),
            (run.rounds, over_deals(lambda a, b: 1 / ends(a, b))),
            (run.ties, 2 * chip),
            (chip_worth(Experiment(SMALL, 1000, seed)).win, chip),
            (run.seats[0], 0.5),
            (run.luck.favourite, 1 / 6 + wins(EASY, HARD) * 2 / 3),
        )
        hits.append([covers(*pair) for pair in pairs])
    rates = np.mean(hits, axis=0)
    assert rates.min() > 0.91
    assert rates[:5].max() < 0.99  # shared wins make the last two a little wide


def test_a_study_skips_what_is_known_and_what_cannot_be_dealt():
    seen = []
    found = run_experiments(SMALL, outcome(SMALL, 500, 1), 1, lambda *step: seen.append(step))
    assert [size.players for size in found.tables] == [2, 3, 4]
    assert {(action.games, action.loss) for action in found.actions} == {(0, None)}
    assert seen == sorted(seen)
    assert seen[-1][0] == seen[-1][1]


def test_a_forbidden_action_that_helps_is_a_loss():
    setup = table([0.5], [30], hand=4, chips=5, bots=("smart",) * 2, extra_turn_cost=2)
    action = run_experiments(setup, outcome(setup, 2000, 1), 1).actions[-1]
    assert action.loss.low > 0
    assert action.loss_per_chip.value == pytest.approx(action.loss.value / 2)


@pytest.mark.parametrize("games", [1, 2, 100])
@pytest.mark.parametrize("odds", [[0, 0], [0.5], [1], [0.5, 0.2]])
def test_thin_evidence_gives_no_nan(games, odds):
    setup = table(odds, [6] * len(odds), hand=2, bots=("random", "smart"), round_limit=20)
    found = run_experiments(setup, outcome(setup, games, 1), 1)
    both = [asdict(found), asdict(compare(setup, setup, games, 1))]
    json.dumps(both, allow_nan=False, default=lambda array: array.tolist())
    if games < 30 or len(odds) == 1:
        assert found.outcome.cards[0].effect is None
        assert found.neutral.cards[0].verdict == "unclear"
    if not any(odds):
        assert found.outcome.unfinished.value == 1
        assert found.outcome.luck is None


def test_no_games_is_an_error():
    with pytest.raises(BalanceError, match="at least 1"):
        outcome(SMALL, 0, 1)


def test_a_comparison_is_paired():
    found = compare(SMALL, replace(SMALL, bonus_chips=(1, 0)), 4000, 1)
    change, alone = found.seats[0], found.base.seats[0]
    assert change.value == pytest.approx(found.base.ties.value / 2)
    assert change.high - change.low < (alone.high - alone.low) / 2
    assert found.rounds.value == 0


def test_tables_of_two_sizes_have_no_seats_in_common():
    found = compare(SMALL, table([EASY, HARD], [2, 2], players=3), 2000, 1)
    assert found.seats == ()
    assert found.rounds.high < 0
