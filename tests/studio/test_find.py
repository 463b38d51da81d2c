"""Find a card, without a server."""

import re

from balance.studio import find
from balance.studio.source import Source

DECK = """Artist,Name,Goal,Dice,Rerolls,Keep,Chips
=Ann,Six,has(6),1,0,no,9
Bob,Pair,kind >= 2,2,1,grüner Punkt,3
Cy,Half,sum >= 4,1,0,no,2
"""


def source(tmp_path, text=DECK):
    (tmp_path / "deck.csv").write_text(text, encoding="utf-8")
    return Source((tmp_path / "deck.csv",), None, (), None, 4, None)


def test_a_search_that_nothing_fits_says_so(tmp_path):
    query = {"odds": "1-2", "dice": "1", "rolls": "1", "players": "1"}
    found = find._found(source(tmp_path), query)["html"]
    assert "Allow other odds" in found and "Show other cards" not in found


def test_found_cards_are_said_in_words_and_linked(tmp_path):
    query = {"odds": "20-90", "dice": "3", "rolls": "2", "players": "1"}
    found = find._found(source(tmp_path), query)["html"]
    words = re.findall(r'<p class="aside">(.*)<br>', found)
    assert words and all("three dice" in each for each in words)
    assert "/card?goal=" in found and "Show other cards" in found
