"""Find a card, without a server."""

import re

import pytest

from balance.errors import BalanceError
from balance.studio import find
from tests.studio.small_deck import source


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


@pytest.mark.parametrize(
    ("typed", "span"),
    [
        ("12.5", "10.5% to 14.5%"),
        ("35,5", "33.5% to 37.5%"),
        ("35,5 %", "33.5% to 37.5%"),
        ("12.5-35,5", "12.5% to 35.5%"),
        ("12,5% – 20", "12.5% to 20.0%"),
        ("12.5..20.5", "12.5% to 20.5%"),
        ("0,5 bis 3", "0.50% to 3.0%"),
        ("0.5%", "0.40% to 0.60%"),
        ("1/8..1/4", "12.5% to 25.0%"),
        ("1 in 4", "23.0% to 27.0%"),
    ],
)
def test_odds_are_read_in_percent(typed, span):
    assert find.read_odds(typed)[1] == f"Looking for odds from {span}."


def test_what_may_be_a_share_of_one_is_read_in_percent_and_says_so():
    for typed, span in [("0.5", "0.40% to 0.60%"), ("0,2-0,3", "0.20% to 0.30%")]:
        reading = find.read_odds(typed)[1]
        assert span in reading and "type 50" in reading


@pytest.mark.parametrize("typed", ["often", "140", "40-30", "-5", "1/0", "1,2,3"])
def test_unreadable_odds_are_refused_without_a_flag(typed):
    with pytest.raises(BalanceError, match=f"^Cannot read “{typed}” as odds"):
        find.read_odds(typed)
