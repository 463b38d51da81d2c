import random
from dataclasses import replace

import pytest

from balance.errors import BalanceError
from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.fit.estimate import blank_cards, fit_rounds, reading_order
from balance.games.guessing.fit.records import Round, digest
from balance.games.guessing.rules import GuessingRules
from scripts.prove_fit import Trial, compare, play, race_log, recover, summary

RULES = GuessingRules()


def card(id, *strengths):
    slots = tuple(Slot("clue", "", each, at) for at, each in enumerate(strengths, 1))
    return ClueCard(id, id, "", slots)


def test_known_strengths_are_recovered_and_covered():
    strengths, familiarities = recover(Trial("", 30, 100, slots=8), seed=1)
    covered, error, _ = summary(strengths)
    assert 0.9 <= covered <= 0.99
    assert error < 0.7 * abs(strengths[:, 0] - strengths[:, 0].mean()).mean()
    assert summary(familiarities)[0] >= 0.85


def test_two_rounds_are_cautious_and_a_thousand_sharp():
    # Half are familiar; of those, 60% solve at the first clue and nearly all by the last.
    endings = [(1, True)] * 300 + [(2, True)] * 120 + [(3, True)] * 48 + [(4, True)] * 20
    endings += [(5, True)] * 8 + [(6, True)] * 4 + [(12, False)] * 500
    rounds = [Round("Many", 1, tuple(range(1, used + 1)), solved) for used, solved in endings]
    rounds += [Round("Few", 1, (2,), True)] * 2
    cards = [card(id, *[0.6] * 12) for id in ("Many", "Few", "None")]
    many, few, none = fit_rounds(rounds, cards, RULES).cards
    assert many.familiarity.value == pytest.approx(0.5, abs=0.02)
    sharp, cautious = many.clues[0].strength, few.clues[1].strength
    assert 0.53 < sharp.low < 0.6 < sharp.high < 0.67
    assert cautious.value < 0.9
    assert cautious.high - cautious.low > 0.3
    assert many.doubt < min(few.doubt, none.doubt)
    assert (many.rounds, many.solved, many.clues[1].rounds, none.rounds) == (1000, 500, 700, 0)


def test_cards_that_were_never_played_come_out_alike():
    cards = [card(id, None, None) for id in "ABC"]
    first, _, last = fit_rounds([Round("B", 2, (1,), True)], cards, RULES).cards
    assert (first.familiarity, first.clues) == (last.familiarity, last.clues)


def test_the_decks_strengths_are_the_prior():
    (found,) = fit_rounds([Round("A", 2, (1,), False)], [card("A", 0.1, 0.01, 0.6)], RULES).cards
    assert [c.strength.value for c in found.clues] == pytest.approx([0.1, 0.01, 0.6], rel=0.2)


@pytest.mark.parametrize("solved", [True, False])
def test_a_log_of_one_outcome_gives_finite_intervals(solved):
    fit = fit_rounds([Round("A", 5, (1,), solved)] * 300, [card("A", 0, 1)], RULES)
    for clue in fit.cards[0].clues:
        assert 0 < clue.strength.low <= clue.strength.value <= clue.strength.high <= 1


def test_printed_order_needs_the_setting_or_more_than_luck():
    rounds = [Round("A", 1, (1, 2, 3), False)] * 10
    cards = blank_cards(rounds, alike=True)
    assert reading_order(rounds, cards, RULES) == "log"
    assert reading_order(rounds[:2], cards, RULES) == "random"
    assert reading_order([*rounds, Round("A", 1, (2,), True)], cards, RULES) == "random"
    assert reading_order(rounds[:2], cards, GuessingRules(order="printed")) == "setting"


def test_numbers_run_together_are_refused():
    with pytest.raises(BalanceError, match="put spaces"):
        fit_rounds([Round("A", 1, (7123,), True)], None, RULES)


def test_a_sparse_log_is_not_read_as_familiar_cards_with_useless_clues():
    rng = random.Random(1)
    cards = [
        replace(
            card(str(at), *(rng.betavariate(0.6, 1.4) for _ in range(6))),
            familiarity=rng.betavariate(0.5, 1),
        )
        for at in range(100)
    ]
    rounds = [play(each, 1, RULES, True, rng) for each in cards * 4]
    strengths, familiarities = compare(cards, rounds)
    assert strengths[:, 1].min() > 0.01
    assert familiarities[:, 1].mean() == pytest.approx(familiarities[:, 0].mean(), abs=0.15)
    assert summary(strengths)[0] > 0.85


def test_strengths_are_recovered_from_races_with_steals():
    cards = [card(str(at), *[0.02, 0.05, 0.1, 0.3] * 3) for at in range(3)]
    rounds = race_log(cards, 600, "always")
    assert sum(each.stolen for each in rounds) > 100
    strengths, _ = compare(cards, rounds)
    assert summary(strengths)[0] > 0.85
    assert strengths[:, 1].mean() == pytest.approx(strengths[:, 0].mean(), rel=0.2)


@pytest.mark.parametrize("with_deck", [True, False])
def test_a_rewritten_clue_starts_afresh_and_the_others_keep_their_rounds(with_deck):
    deck = [ClueCard("A", "A", "", (Slot("clue", "New", None, 1), Slot("clue", "Same", None, 2)))]
    old, new, same = map(digest, ("Old", "New", " same"))
    rounds = [Round("A", 1, (1,), True, heard=(old,))] * 100
    rounds += [Round("A", 1, (2, 1), True, heard=(same, old))] * 100
    rounds += [Round("A", 1, (1,), False, heard=(new,))]
    fit = fit_rounds(rounds, deck if with_deck else None, RULES)
    rewritten, kept = fit.cards[0].clues
    assert (fit.rewritten, rewritten.rounds, kept.rounds) == ((("A", 1),), 1, 100)
    assert rewritten.strength.low < 0.05
    assert kept.strength.high < 0.05
