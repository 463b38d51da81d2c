import pytest

import balance
from balance.project.load import starter_path
from tests.decks.samples import CLUES, TASKS, write


def test_the_tables_hold_known_figures(tmp_path):
    tasks = balance.load_deck(write(tmp_path, "tasks.csv", TASKS))
    clues = balance.load_deck(write(tmp_path, "clues.csv", CLUES))
    assert balance.odds_table(tasks, players=2).set_index("id").loc["first", "exact"] == "6/11"
    assert balance.rewards_table(tasks).set_index("id").loc["snake", "verdict"] == "underpaid"
    assert balance.clues_table(clues, 2).loc[0, "unsolved"] == pytest.approx(0.9**20)
    with pytest.raises(balance.BalanceError, match="task deck"):
        balance.odds_table(clues)
    with pytest.raises(balance.BalanceError, match="clue deck"):
        balance.clues_table(tasks)


def test_huge_runs_are_refused():
    deck = balance.load_deck(starter_path("draft.csv"))
    with pytest.raises(balance.BalanceError, match="1,000,000,000"):
        balance.odds_table(deck, trials=10**12)
    with pytest.raises(balance.BalanceError, match="100,000,000"):
        balance.tune(deck, games=10**12)
