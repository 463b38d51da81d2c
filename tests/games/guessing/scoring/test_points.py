import pytest

from balance.games.guessing.rules import GuessingRules, scoring_table
from balance.games.guessing.scoring.score import score_cards
from tests.games.guessing.cards import card


def test_the_rulebook_turns_past_the_middle():
    turns = [scoring_table(GuessingRules(), slots).turning_point for slots in (5, 10, 20)]
    assert turns == [3, 6, 11]
    assert scoring_table(GuessingRules(reader_points=(0,)), 20).turning_point is None


def test_a_list_is_cut_or_its_last_entry_repeats():
    rules = GuessingRules(reader_points=(1, 2, 4))
    assert scoring_table(rules, 2).reader.tolist() == [1, 2]
    assert scoring_table(rules, 5).reader.tolist() == [1, 2, 4, 4, 4]
    assert scoring_table(rules, 5).unsolved == 4


def test_points_follow_the_table():
    rules = GuessingRules(reader_points=(0, 4), solver_points=(8, 2), unsolved_points=12)
    (score,) = score_cards([card([0.5, 0.5])], 2, rules)
    assert score.reader_points == pytest.approx(4 / 4 + 12 / 4)
    assert score.guesser_points == pytest.approx([8 / 2 + 2 / 4])
