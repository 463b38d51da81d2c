import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.exact import solve_printed_order, solve_random_order
from tests.games.guessing.cards import card, slot_lists
from tests.games.guessing.oracle import brute_force

FAMILIARITIES = st.sampled_from([1.0, 0.7, 0.0])
SKILLS = st.sampled_from([1.0, 0.5, 2.0])


@settings(max_examples=40)
@given(slot_lists(4), FAMILIARITIES, st.integers(2, 4), SKILLS, st.sampled_from([0.3, 0.0]))
def test_random_order_is_the_mean_over_all_orders(slots, familiarity, players, skill, chance):
    rules = GuessingRules(skill=(skill,) * players, question_chance=chance)
    expected = brute_force(slots, familiarity, [skill] * (players - 1), rules)
    found = solve_random_order(card(slots, familiarity), players, rules)
    assert found == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize(
    ("slots", "players"), [([0.1, 0.4, "?"], 5), ([0.3, "?"], 6), ([0.2] * 5 + [0.5, "!"], 5)]
)
def test_random_order_at_large_tables(slots, players):
    rules = GuessingRules(question_chance=0.4)
    expected = brute_force(slots, 0.8, [1] * (players - 1), rules)
    found = solve_random_order(card(slots, 0.8), players, rules)
    assert found == pytest.approx(expected, abs=1e-11)


@settings(max_examples=40)
@given(slot_lists(7), FAMILIARITIES, st.lists(SKILLS, min_size=1, max_size=4))
def test_printed_order_with_any_skills(slots, familiarity, skills):
    rules = GuessingRules(order="printed", skill=(9.0, *skills), question_chance=0.3)
    found = solve_printed_order(card(slots, familiarity), len(skills) + 1, rules)
    assert found == pytest.approx(brute_force(slots, familiarity, skills, rules), abs=1e-11)


@pytest.mark.parametrize("players", range(2, 7))
def test_order_is_nothing_to_a_long_card_of_equal_clues(players):
    long = card([0.004] * 200, 0.9)
    printed = solve_printed_order(long, players, GuessingRules())
    assert solve_random_order(long, players, GuessingRules()) == pytest.approx(printed, abs=1e-14)


def test_the_die_is_rolled_out_on_a_last_slot():
    # A lone guesser: x = 1/2 * (0.15 + 0.85 x).
    solved = solve_printed_order(card(["!", "?"]), 2, GuessingRules())
    assert solved == pytest.approx(np.array([[0], [0.075 / 0.575]]))


def test_knowing_the_answer_is_no_use_on_a_last_action_slot():
    solved = solve_printed_order(card([0.5, "!"]), 3, GuessingRules())
    assert solved.tolist() == [[0.5, 0], [0, 0]]
