from balance.analysis.run import plan
from balance.decks.read.load import load_deck
from balance.views.report import all_findings, chapter
from tests.views.decks import write

DECK = """\
id,chips,dice,rolls,goal
six,3,1,1,has(6)
five,3,1,1,has(5)
high,2,1,1,sum >= 4
low,2,1,1,sum <= 3
clean,9,2,2,not has(1)
"""


def test_a_doubt_about_a_goal_stands_just_above_that_cards_price(tmp_path):
    deck = load_deck(write(tmp_path, "deck.csv", DECK))
    doubt, price, *_ = all_findings([chapter(deck, plan(4, games=0))])
    assert [(f.level, f.card) for f in (doubt, price)] == [("warning", "clean"), ("fix", "clean")]
    assert "warning about its goal first" in price.detail
