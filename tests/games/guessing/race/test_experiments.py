from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chisquare

from balance.games.guessing.race import play as playing
from balance.games.guessing.race.experiments import compare, outcome, results
from balance.games.guessing.race.play import play, trace
from balance.games.guessing.race.setup import GUESSING, READING, ROUNDS, RaceSetup
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.score import score_cards
from tests.games.guessing.cards import card

pytestmark = pytest.mark.filterwarnings("ignore:Compiling the game")
CARDS = (
    card([0.05] * 14 + [0.4, 1, "?", "?", "!", 0], 0.8, "long"),
    card([0.2, "?", 0.1, 0.3, 0.1], id="short"),
)
RACE = RaceSetup(CARDS, 4, GuessingRules(steal_error=0.2), ("smart", "always", "never", "smart"))


def near(found, exact):
    return abs(found.value - exact) <= 1.2 * (found.high - found.low)  # 4.7 standard errors


@pytest.mark.parametrize(
    ("slots", "familiarity", "means"),
    [
        ([0.1] * 20, 1, [8.784233, 11.215767]),
        ([0.1] * 20, 1, [4.580941, 5.218708, 5.326526, 4.873825]),
        ([0.05] * 16 + [0.4] * 4, 0.8, [6.508478, 6.883152, 6.608370]),
        ([0.05] * 17 + ["?"] * 3, 1, [6.909429, 4.414879, 4.424501, 4.251192]),
    ],
)
def test_a_first_round_without_steals_pays_the_known_means(slots, familiarity, means):
    race = RaceSetup(
        (card(slots, familiarity),), len(means), GuessingRules(steals=False, round_limit=1)
    )
    points = outcome(race, 60_000, 1).points
    assert all(map(near, [points[0][READING], *(seat[GUESSING] for seat in points[1:])], means))


@pytest.mark.parametrize("order", ["random", "printed"])
def test_whole_races_without_steals_agree_with_the_exact_round(order):
    rules = GuessingRules(steals=False, order=order)
    played = outcome(RaceSetup(CARDS, 3, rules), 10_000, 1).cards
    for found, exact in zip(played, score_cards(CARDS, 3, rules, trials=0), strict=True):
        assert near(found.figures["reader_points"], exact.reader_points)
        assert near(found.figures["solver_points"], sum(exact.guesser_points))
        assert near(found.figures["unsolved"], exact.unsolved)


def test_compiled_uncompiled_and_traced_races_are_the_same():
    (fast,), (slow,) = (play(RACE, 40, 3, compiled=compiled) for compiled in (True, False))
    np.testing.assert_equal(tuple(fast), tuple(slow))
    last = trace(RACE, 3, 7)[-1]
    assert (last.seat, last.round) == (fast.winners[7], fast.rounds[7])


def pile_of(size, **rules):
    cards = tuple(card([0.3, 0.3], id=str(at)) for at in range(size))
    return RaceSetup(cards, 3, GuessingRules(**rules))


def cards_read(race, game):
    return tuple(each.card for each in trace(race, 1, game) if each.kind == "read")


def test_the_deck_is_shuffled_once_and_a_used_card_goes_under_the_pile():
    race = pile_of(3, round_limit=8)
    orders = Counter(cards_read(race, game) for game in range(300))
    assert all(sorted(read[:3]) == [0, 1, 2] and read[3:] == read[:5] for read in orders)
    assert len(orders) == 6
    assert chisquare(list(orders.values())).pvalue > 1e-3


@pytest.mark.parametrize("rounds", [4, 9, 20])
def test_a_race_meets_the_same_cards_whatever_came_before_it(rounds):
    race = pile_of(9, round_limit=rounds)
    (fast,), (slow,) = (play(race, 30, 1, compiled=compiled) for compiled in (True, False))
    np.testing.assert_equal(tuple(fast), tuple(slow))
    for game in range(30):
        alone = np.bincount(cards_read(race, game), minlength=9)
        assert np.array_equal(fast.by_card[game, :, ROUNDS], alone)


def test_other_rules_meet_the_same_cards_in_the_same_order():
    race = pile_of(5, round_limit=12)
    other = replace(race, rules=GuessingRules(round_limit=7, steals=False, order="printed"))
    assert all(cards_read(race, game)[:7] == cards_read(other, game) for game in range(10))


def test_threads_and_batches_change_nothing(monkeypatch):
    (whole,) = play(RACE, 1000, 3, threads=1)
    monkeypatch.setattr(playing, "BATCH", 70)
    for threads in (1, 2, 5):
        parts = list(play(RACE, 1000, 3, threads=threads))
        assert np.array_equal(np.concatenate([part.points for part in parts]), whole.points)
        assert np.array_equal(sum(part.by_card for part in parts), whole.by_card)


def test_intervals_cover_the_truth():
    truth = outcome(RACE, 100_000, 0).overall
    runs = [outcome(RACE, 200, seed).overall for seed in range(1, 101)]
    for name in ("rounds", "steals", "reader_share", "stolen", "slots"):
        assert sum(run[name].low <= truth[name].value <= run[name].high for run in runs) >= 88


def test_a_race_compared_with_itself_is_unchanged():
    change = compare(RACE, RACE, 300, 1).change
    assert {each.value for each in (*change.seats, *change.overall.values())} == {0}


def test_skill_is_tried_in_every_seat_unless_skills_differ():
    found = results(RaceSetup(CARDS, 3, GuessingRules()), 3000, 1)
    wins = [each.win for each in found.skilled]
    assert 1 / 3 < wins[0].low < wins[1].low < wins[2].low
    assert found.steals.base.overall["steals"].value == 0 < found.outcome.overall["steals"].low
    found = results(RaceSetup(CARDS, 2, GuessingRules(skill=(1, 2))), 500, 1)
    assert [(each.seat, each.win) for each in found.skilled] == [(1, found.outcome.seats[1])]
    assert found.steals is None
