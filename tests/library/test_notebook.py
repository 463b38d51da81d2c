import balance
from tests.decks.samples import CLUES, write

MARKUP = "<b>bold</b>"
DECK = f"id,name,copies,chips,dice,rolls,goal\nlong,{MARKUP},40,1,2,100,sum == 12\n"


def test_a_deck_shows_its_cards_as_text(tmp_path):
    deck = balance.load_deck(write(tmp_path, "deck.csv", DECK))
    assert repr(deck) == "<TaskDeck deck.csv: 1 card>"
    assert "&lt;b&gt;bold" in deck._repr_html_()
    assert "sum == 12" in deck._repr_html_()
    assert "Quick" in balance.load_deck(write(tmp_path, "clues.csv", CLUES))._repr_html_()


def test_a_huge_fraction_stays_whole_but_does_not_stretch_a_frame(tmp_path):
    frame = balance.odds_table(balance.load_deck(write(tmp_path, "deck.csv", DECK)), explain=True)
    assert frame.loc[0, "exact"] == f"{36**100 - 35**100}/{36**100}"
    assert max(map(len, frame._repr_html_().splitlines())) < 100
    assert not any(isinstance(cell, list | tuple | dict) for cell in frame.iloc[0])


def test_whole_games_show_their_intervals_and_advise_no_flags(tmp_path):
    played = balance.simulate(balance.load_deck(write(tmp_path, "deck.csv", DECK)), 50, players=2)
    assert repr(played).startswith("50 games, with 95% intervals:\n  The first player wins: ")
    assert played._repr_html_().count("<li>") == len(played.findings)
    assert "--" not in " ".join(played.findings)
