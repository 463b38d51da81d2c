from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.scoring.uncertainty import rests_on_default
from balance.project.load import load_deck
from balance.run import plan
from tests.decks.samples import clue_card, write


def deck_of(folder, *cards):
    return load_deck(write(folder, "clues.csv", "card,clue,strength\n" + "".join(cards)))


def test_a_card_rests_on_the_default_if_most_clues_are_unrated(tmp_path):
    half, most = "Half,a,0.1\nHalf,b,\n", "Most,a,0.1\nMost,b,\nMost,c,\n"
    assert list(map(rests_on_default, deck_of(tmp_path, half, most).cards)) == [False, True]


def test_the_card_furthest_out_is_the_most_severe(tmp_path):
    strengths = {"Easy": 0.5, "Easier": 0.9, "Hard": 0.002, "Harder": 0.001}
    deck = deck_of(tmp_path, *(clue_card(*each) for each in strengths.items()))
    found = {id: each.severity for id, each in ClueAnalysis(deck, plan(4)).verdicts.items()}
    assert found["Easier"] > found["Easy"]
    assert found["Harder"] > found["Hard"]
