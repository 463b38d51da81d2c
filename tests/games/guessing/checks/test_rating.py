import re

import pytest

from balance.games.guessing.checks.rating import how_to_rate
from balance.games.guessing.rules import GuessingRules
from balance.project.load import load_deck
from balance.text.language import speaking


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_deck_rated_as_told_gets_the_chances_that_were_named(tmp_path, language):
    with speaking(language):
        lines = [str(line) for line in how_to_rate(GuessingRules())]
    assert len(lines) == 6
    assert max(map(len, lines)) <= 78
    column = re.search(r'["„](\w+)', lines[0])[1]
    rows = [f"Elephant,Clue {at},{line.split(',')[0]}" for at, line in enumerate(lines[1:])]
    path = tmp_path / "clues.csv"
    path.write_text("\n".join([f"card,clue,{column}", *rows]), encoding="utf-8")
    named = [int(re.search(r"\d+", line)[0]) / 100 for line in lines[1:]]
    assert [slot.strength for slot in load_deck(path).cards[0].slots] == named


def test_the_chances_follow_the_settings():
    assert "about 40%" in str(how_to_rate(GuessingRules(strong=0.4))[4])
