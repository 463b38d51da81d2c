from dataclasses import replace

import numpy as np
import pytest

from balance.games.guessing.card import DRAWN, ClueCard, Evidence, Slot
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.draws import draw
from balance.games.guessing.scoring.score import score_cards
from balance.games.guessing.scoring.verdicts import judge_cards, next_tests

RULES = GuessingRules()


def card(strengths, id="Owl"):
    slots = (Slot("clue", f"Clue {n}", each, n) for n, each in enumerate(strengths, 1))
    return ClueCard(id, id, "", tuple(slots))


def fitted(strength, times, rounds, id="Owl"):
    plain, given = card([strength] * 12, id), Evidence(strength / times, strength * times, rounds)
    return replace(plain, slots=tuple(replace(slot, evidence=given) for slot in plain.slots))


def judged(*cards):
    return judge_cards(score_cards(cards, 4, RULES, 0), RULES)


@pytest.mark.parametrize(
    ("made", "verdict"),
    [
        (card([None] * 20), "unrated"),
        (replace(card([None] * 20), familiarity=0.1), "too_hard"),  # whatever the strengths
        (card([0.1] * 19 + [None]), "ok"),
        (card([0.001] * 19 + [None]), "too_hard"),
        (card([0.1] + [None] * 19), "uncertain"),
        (fitted(0.02, 6, 1), "uncertain"),
        (fitted(0.02, 1.2, 300), "too_hard"),
        (fitted(0.12, 1.2, 300), "ok"),
        (fitted(0.12, 1.2, 0), "uncertain"),
    ],
)
def test_a_verdict_must_hold_for_all_that_the_card_may_be(made, verdict):
    assert judged(made)[0].verdict == verdict


@pytest.mark.parametrize("order", ["random", "printed"])
def test_the_quick_figures_of_a_draw_are_near_the_exact_ones(order):
    rules, made = GuessingRules(order=order), card([0.02, 0.3, 0.1, 0.05, 0.2, 0.01, 0.1, 0.04])
    more = Slot("question", "?", None, 9), Slot("action", "!Wait", None, 10)
    made = replace(made, slots=made.slots + more, familiarity=0.7)
    used, unsolved = draw(made, rules).figures(4, rules)
    (exact,) = score_cards([made], 4, rules, 0)
    assert used[0] == pytest.approx(exact.slots_used, abs=0.1)
    assert unsolved[0] == pytest.approx(exact.unsolved, abs=0.02)


def test_the_chance_of_a_fault_is_that_of_the_interval():
    # Sure clues leave a round unsolved only if none of three knows the subject.
    limit = 1 - 0.25 ** (1 / 3)
    made = replace(card([0.6] * 20), familiarity=limit, evidence=Evidence(0.3, 0.45, 50))
    assert judged(made)[0].faulty == pytest.approx(0.5, abs=0.01)


def test_unrated_cards_are_tested_first_and_settled_ones_not_at_all():
    cards = [fitted(0.07, 6, 1, "likely sound"), fitted(0.12, 1.2, 300, "settled")]
    cards += [
        fitted(0.02, 6, 1, "suspect"),
        card([None] * 12, "new"),
        fitted(0.12, 1.2, 0, "unplayed"),
    ]
    found = next_tests(judged(*cards))
    assert [each.card.id for each in found] == ["new", "unplayed", "suspect", "likely sound"]
    assert found[0].faulty is None
    assert all(each.rounds >= 1 for each in found)


def test_the_fits_own_draws_count_where_an_interval_hides_two_peaks():
    known = np.array([0.1] * 30 + [0.95] * 70, DRAWN).tobytes()
    made = replace(card([0.2] * 20), familiarity=0.95, evidence=Evidence(0.1, 0.95, 3, known))
    (found,) = judged(made)
    assert (found.verdict, found.leans, found.faulty) == ("uncertain", "too_hard", 0.3)
