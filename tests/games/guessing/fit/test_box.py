import random

from balance.games.guessing.card import Record
from balance.games.guessing.fit.estimate import fit_rounds
from balance.games.guessing.fit.records import Round, with_fit
from balance.games.guessing.rules import GuessingRules
from scripts.prove_box import box, condemned, even_cards, suspects
from tests.games.guessing.cards import card


def test_a_few_rounds_find_the_very_easy_and_the_very_obscure():
    rng = random.Random(2000)
    truth = box(rng, by_card=False, size=40)
    early = suspects(truth, rng)
    assert (early["easy"], early["obscure"]) == (2, 2)
    assert condemned(truth, rng) == {"easy": 2, "obscure": 2}


def test_even_cards_are_not_suspect_when_people_play_otherwise():
    found = even_cards("clues add up", 6, random.Random(2000), size=20)
    assert max(each.faulty for each in found) < 0.5


def test_played_cards_get_their_record_and_the_others_stay_as_written():
    cards = [card([0.1] * 4, id=id) for id in "AB"]
    log = [Round("A", 3, (2,), True), Round("A", 3, (4, 1), True), Round("A", 3, (1, 2, 3), False)]
    played, unplayed = with_fit(cards, fit_rounds(log, cards, GuessingRules()))
    assert played.record == Record(3, 2, 1.5)
    assert unplayed == cards[1]
