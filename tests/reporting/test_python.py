import doctest
from pathlib import Path

import pytest

import balance
from tests.reporting.decks import CLUES, TASKS, write

ROOT = Path(__file__).parents[2]


def test_every_public_name_loads_and_is_documented():
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    for name in balance.__all__:
        assert callable(getattr(balance, name))
        assert f"`{name}" in manual
    assert not hasattr(balance, "sovle")


def test_the_examples_in_the_manual_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    result = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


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
