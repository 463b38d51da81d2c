import pytest

from balance.games.guessing.rules import GuessingRules, scoring_table
from balance.games.guessing.scoring import shares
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


def test_a_table_that_pays_nothing_has_no_share():
    rules = GuessingRules(reader_points=(0,), solver_points=(0,))
    scores = score_cards([card([0.5, "?"])], 2, rules)
    assert {each.reader_share for each in shares.reader_shares(scores, rules)} == {0}


@pytest.mark.parametrize("order", ["random", "printed"])
def test_simulated_shares_agree_with_exact_ones(order, monkeypatch):
    rules = GuessingRules(order=order)
    cards = [card([0.1, "?", 0.4, "!"], 0.7), card([0.6, 0.0, 0.2, 0.1]), card([0.05] * 7, 0.9)]
    monkeypatch.setattr(shares, "MOST_EXACT_CARDS", 0)
    for found in shares.reader_shares(score_cards(cards, 4, rules, 0), rules):
        exact = shares.pooled_share(score_cards(cards, found.players, rules, 0))
        assert found.method == ("exact" if found.players == 4 else "simulated")
        assert found.reader_share == pytest.approx(exact, abs=found.high - found.low + 1e-12)
