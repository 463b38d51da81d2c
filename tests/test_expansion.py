"""The shipped expansion uses the newer forms, and fits the starter deck."""

import json
from pathlib import Path

import pytest

from balance.cli import main
from balance.defaults import TABLE_SIZES
from balance.project.load import load_deck

CARDS = Path(__file__).parent.parent / "cards"


@pytest.mark.parametrize("players", TABLE_SIZES)
def test_it_is_in_order_in_the_starter_deck_and_raises_no_warning(players, capsys):
    decks = [str(CARDS / "zocken.csv"), "--with", str(CARDS / "expansion.csv")]
    with pytest.raises(SystemExit):
        main(["rewards", *decks, "--players", str(players), "--format", "json"])
    found = json.loads(capsys.readouterr().out)
    assert {card["verdict"] for card in found["cards"]} == {"ok"}
    assert found["warnings"] == []
    ours = [each for each in found["findings"] if each["deck"] == "expansion.csv"]
    assert [each for each in ours if each["level"] != "note"] == []


def test_it_shows_every_power_and_form_in_both_languages():
    cards = load_deck(CARDS / "expansion.csv").cards
    assert all(c.name_de and c.text and c.text_de and bool(c.tip) == bool(c.tip_de) for c in cards)
    tasks = [card.task for card in cards]
    powers = {power.word for task in tasks for power in task.goal.powers}
    assert powers == {"wild", "change", "flip", "nudge"}
    assert {"fill", "score", "knockout"} <= {task.form for task in tasks}
    assert any(task.dice.palette for task in tasks)
    assert any(task.dice.explodes for task in tasks)
    assert len({rule for task in tasks for rule in task.rules.written}) >= 6
