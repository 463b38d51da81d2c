from balance.games.guessing.fit.estimate import reading_order
from balance.games.guessing.fit.records import Round
from balance.games.guessing.rules import GuessingRules
from tests.games.guessing.cards import card


def test_quiz_rounds_without_special_slots_still_show_printed_order():
    cards, rules = [card([0.1, "?", 0.1, "!", 0.1, 0.1])], GuessingRules()
    rounds = [Round("card", 3, (1, 2, 3), True), Round("card", 1, (1, 3, 5), True)] * 10
    assert reading_order(rounds, cards, rules) == "log"
    assert reading_order([*rounds, Round("card", 1, (1, 5), True)], cards, rules) == "random"
