from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.errors import BalanceError
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring import score as scoring
from balance.games.guessing.scoring.score import disagree, score_cards
from tests.games.guessing.cards import card, slot_lists
from tests.games.guessing.oracle import brute_force

UNEQUAL = GuessingRules(skill=(1.0, 3.0, 0.5))


@pytest.mark.parametrize(
    ("slots", "familiarity", "points", "unsolved"),
    [
        ([0.1] * 20, 1, (8.784233, 11.215767), 0.121577),
        ([0.1] * 20, 1, (4.580941, 5.218708, 5.326526, 4.873825), 0.002465),
        ([0.05] * 16 + [0.4] * 4, 0.8, (6.508478, 6.883152, 6.608370), 0.062302),
        ([0.05] * 17 + ["?"] * 3, 1, (6.909429, 4.414879, 4.424501, 4.251192), 0.033873),
    ],
)
def test_known_answers(slots, familiarity, points, unsolved):
    (score,) = score_cards([card(slots, familiarity)], len(points), trials=100_000)
    assert (score.method, score.alarm) == ("exact", False)
    assert (score.reader_points, *score.guesser_points) == pytest.approx(points, abs=5e-7)
    assert score.unsolved == pytest.approx(unsolved, abs=5e-7)


@settings(max_examples=60)
@given(
    slot_lists(9),
    st.sampled_from([1.0, 0.6, 0.0]),
    st.integers(2, 6),
    st.sampled_from([GuessingRules(), GuessingRules(order="printed", skill=UNEQUAL.skill)]),
)
def test_simulation_agrees_and_every_point_is_paid(slots, familiarity, players, rules):
    (score,) = score_cards([card(slots, familiarity)], players, rules)
    assert (score.method, score.alarm) == ("exact", False)
    assert min(*score.solved_at, score.unsolved) >= 0
    assert sum(score.solved_at) + score.unsolved == pytest.approx(1)
    assert score.reader_points + sum(score.guesser_points) == pytest.approx(len(slots))


def test_unequal_skill_is_simulated_even_without_a_check():
    slots = [0.1, 0.3, "?", "!"]
    (score,) = score_cards([card(slots, 0.9)], 3, UNEQUAL, trials=0)
    assert (score.method, score.sample.trials) == ("simulated", 40_000)
    assert score.reader_points == pytest.approx(score.sample.reader_points.value)
    counts = np.rint(np.array(score.solved_by) * 40_000)
    assert not disagree(brute_force(slots, 0.9, [3, 0.5], UNEQUAL), counts, 40_000, 1e-6)


def test_a_card_past_the_size_limit_is_simulated():
    (score,) = score_cards([card([0.01] * 2000)], 6, trials=500)
    assert (score.method, score.sample.trials) == ("simulated", 500)


def test_no_trials_no_check():
    (score,) = score_cards([card([0.5, 0.5])], 2, trials=0)
    assert (score.sample, score.solved_at, score.unsolved) == (None, (0.5, 0.25), 0.25)
    assert (score.reader_share, score.mean_position) == pytest.approx((0.75, 4 / 3))


def test_a_card_nobody_knows():
    (score,) = score_cards([card([0.5, "?"], 0)])
    assert (score.unsolved, score.reader_points, score.mean_position) == (1, 2, None)


def test_a_wrong_exact_figure_raises_the_alarm(monkeypatch):
    solve = scoring.solve_random_order
    monkeypatch.setattr(scoring, "solve_random_order", lambda *args: 0.98 * solve(*args))
    assert score_cards([card([0.1] * 20)])[0].alarm


def test_intervals_cover_about_95_percent():
    scores = score_cards([card([0.1, 0.3, 0.2], id=str(n)) for n in range(300)], 3, trials=400)
    covered = [
        s.sample.reader_points.low <= s.reader_points <= s.sample.reader_points.high for s in scores
    ]
    assert 0.91 < np.mean(covered) < 0.99


def test_a_sample_depends_on_the_seed_and_the_id_alone():
    one, other = card([0.2, "?"], id="one"), card([0.2, 0.2], id="other")
    (alone,) = score_cards([one])
    assert score_cards([one, other])[0] == score_cards([other, one])[1] == alone
    assert score_cards([one], seed=1)[0].sample != alone.sample
    assert score_cards([replace(one, id="renamed")])[0].sample != alone.sample


def test_printed_order_goes_by_number_and_unrated_clues_get_the_default():
    written = card([None, 1.0])
    shuffled = replace(written, slots=written.slots[::-1])
    (score,) = score_cards([shuffled], 2, GuessingRules(order="printed", default_strength=0.25))
    assert score.solved_at == (0.25, 0.75)


def test_progress_counts_cards():
    calls = []
    score_cards([card([0.1])] * 2, trials=0, progress=lambda *call: calls.append(call))
    assert calls == [(1, 2), (2, 2)]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: score_cards([card([0.1])], 1), "2 to 6 players"),
        (lambda: score_cards([card([0.1])], 7), "2 to 6 players"),
        (lambda: score_cards([card([0.1])], trials=-1), "0 or more"),
        (lambda: score_cards([], rules=GuessingRules(question_chance=1)), "question_chance"),
        (lambda: score_cards([], rules=GuessingRules(skill=(1, 0))), "skill"),
        (lambda: score_cards([], rules=GuessingRules(fair=float("nan"))), "fair"),
        (lambda: card([1.4]), "from 0 to 1"),
        (lambda: card([0.1], 2), "familiarity"),
        (lambda: card([]), "no slots"),
        (lambda: GuessingRules().strength_of("stong"), 'did you mean "strong"'),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(BalanceError, match=message):
        attempt()


def test_strength_words_are_settings():
    assert GuessingRules().strength_of(" Giveaway") == 0.6
    assert GuessingRules(weak=0.07).strength_of("weak") == 0.07
