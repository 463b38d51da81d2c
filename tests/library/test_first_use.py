"""Slips of a first deck, and what is said about them."""

import json

import pytest

import balance
from tests.decks.samples import write


def test_an_impossible_card_is_told_once_and_gets_no_price(tmp_path):
    rows = "id,chips,dice,goal\nnever,1,2,sum > 12\na,3,2,sum > 6\nb,4,2,sum > 8\n"
    deck = balance.load_deck(write(tmp_path, "deck.csv", rows))
    balance.write_report(deck, tmp_path / "out", formats="json", trials=0, games=0)
    findings = json.loads((tmp_path / "out" / "report.json").read_text())["findings"]
    (fix,) = (found["message"] for found in findings if found["level"] == "fix")
    assert "can never be won" in fix


def test_german_players_read_w_for_dice(tmp_path):
    deck = balance.load_deck(write(tmp_path, "deck.csv", "id,dice,goal\na,2W8+1W4,sum > 9\n"))
    balance.write_report(deck, tmp_path / "out", formats="md", trials=0, games=0, lang="de")
    assert "2W8+1W4" in (tmp_path / "out" / "players.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("fields", "says"), [({"dice": "2-4"}, r"3\.\.6"), ({"dice": 2, "keep": "gürn"}, "grün")]
)
def test_near_misses_get_a_suggestion(fields, says):
    with pytest.raises(balance.BalanceError, match=says):
        balance.try_table("has(6)", **fields)
