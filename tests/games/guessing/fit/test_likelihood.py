import itertools
import random

import numpy as np
import pytest
from scipy.special import logit

from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.fit.likelihood import Likelihood
from balance.games.guessing.fit.records import Round
from balance.games.guessing.rules import GuessingRules
from scripts.prove_fit import Trial, play_log
from tests.games.guessing.oracle import play

RULES = GuessingRules(question_chance=0.4, question_strength=0.2)
KINDS = {"?": "question", "!": "action"}


def card_and_point(slots, familiarity):
    lines = [Slot(KINDS.get(s, "clue"), "", None, at) for at, s in enumerate(slots, 1)]
    hazards = [0 if s in KINDS else np.log(-np.log1p(-s)) for s in slots]
    return ClueCard("A", "A", "", tuple(lines)), np.array([[*hazards, logit(familiarity)]])


@pytest.mark.parametrize("guessers", range(1, 6))
@pytest.mark.parametrize(
    "slots", [(0.1, 0.5, 0.05, 0.3, 0.2, 0.15, 0.4), (0.1, "?", "!", 0.3, "?", 0.2, 0.05)]
)
def test_every_ending_has_the_chance_that_brute_force_gives(slots, guessers):
    card, point = card_and_point(slots, 0.7)
    order = random.Random(guessers).sample(range(1, 8), 7)
    wins = play([slots[number - 1] for number in order], 0.7, [1] * guessers, RULES)
    rounds, expected = [], []
    for used in range(1, 8):
        read = tuple(order[:used])
        rounds += [Round("A", guessers, read, False), Round("A", guessers, read, True)]
        expected += [1 - wins[:used].sum(), wins[used - 1].sum()]
        if any(slots[number - 1] == "?" for number in read):
            rounds += [Round("A", guessers, read, True, seat + 1) for seat in range(guessers)]
            expected += list(wins[used - 1])
    found = np.exp(Likelihood(rounds, [card], RULES).by_round(point))
    assert found == pytest.approx(expected, abs=1e-10)


def test_derivatives_match_differences():
    cards, rounds = play_log(Trial("", 3, 30, slots=7), seed=1)
    likelihood, rng = Likelihood(rounds, cards, RULES), np.random.default_rng(1)
    point, way = rng.normal(-1, 1, (2, *likelihood.shape))
    gradient, information = likelihood.derivatives(point)
    above, below = (likelihood.by_card(point + step * way) for step in (1e-5, -1e-5))
    assert (above[0] - below[0]).sum() / 2e-5 == pytest.approx((gradient * way).sum())
    bend = np.einsum("cij,cj->ci", information, way)
    assert (below[1] - above[1]) / 2e-5 == pytest.approx(bend, abs=1e-5)


def test_rounds_against_the_rules_are_named():
    card, _ = card_and_point((0.1, "!"), 0.5)
    rounds = [Round("A", 2, (1,), True, 2), Round("A", 2, (1, 2), True)]
    likelihood = Likelihood(rounds, [card], RULES)
    assert (likelihood.out_of_turn, likelihood.impossible) == ([0], [1])


@pytest.mark.parametrize("guessers", [2, 3])
def test_steals_have_the_chance_that_brute_force_gives(guessers):
    slots, familiarity, eager = (0.2, "!", 0.4, 0.1, 0.3), 0.7, 0.35
    card, point = card_and_point(slots, familiarity)
    strengths = np.array([0 if each == "!" else each for each in slots])
    learns = familiarity * strengths * np.cumprod(np.append(1, 1 - strengths[:-1]))
    learns = np.append(learns, 1 - learns.sum())
    minds = list(itertools.product(range(6), (False, True)))
    expected = np.zeros((5, 2))
    for table in itertools.product(minds, repeat=guessers):
        chance = np.prod([learns[when] * (eager if keen else 1 - eager) for when, keen in table])
        for at in (0, 2, 3, 4):
            knowing = [seat for seat, (when, _) in enumerate(table) if when <= at]
            stolen = any(table[seat][1] for seat in knowing if seat != at % guessers)
            if stolen or at % guessers in knowing:
                expected[at, int(stolen)] += chance
                break
    rounds = [
        Round("A", guessers, tuple(range(1, used + 1)), True, stolen=stolen)
        for used in range(1, 6)
        for stolen in (False, True)
    ]
    found = np.exp(Likelihood(rounds, [card], RULES, eager).by_round(point))
    assert found == pytest.approx(expected.ravel(), abs=1e-10)


def test_with_steals_and_the_die_the_endings_add_up_to_one():
    card, point = card_and_point((0.2, "?", 0.4, "?", "!", 0.3, "?"), 0.7)
    read = [tuple(range(1, used + 1)) for used in range(1, 8)]
    rounds = [Round("A", 3, clues, True, stolen=way) for clues in read for way in (False, True)]
    likelihood = Likelihood([*rounds, Round("A", 3, read[-1], False)], [card], RULES, 0.35)
    assert np.exp(likelihood.by_round(point)).sum() == pytest.approx(1)
    assert likelihood.impossible == [3, 7, 8, 9, 13]
