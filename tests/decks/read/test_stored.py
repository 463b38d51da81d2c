"""Logs and fitted decks as each release wrote them. These texts are never to be updated."""

import pytest

from balance.games.guessing.card import Evidence, Joint
from balance.games.guessing.deck.log import load_log
from balance.games.guessing.fit.records import Round

FITTED = (
    "card,number,clue,strength,strength_low,strength_high,strength_rounds,"
    "familiarity,familiarity_low,familiarity_high,familiarity_rounds\r\n"
    "Owl,1,I hoot.,0.3,0.1,0.6,7,0.9,0.7,0.99,12\r\n"
    "Owl,2,?,,,,,,,,\r\n"
)
FITTED_JOINTLY = (
    "card,number,clue,strength,strength_low,strength_high,strength_rounds,"
    "familiarity,familiarity_low,familiarity_high,familiarity_rounds,"
    "strength_correlation,lone_solve,lone_solve_low,lone_solve_high\r\n"
    "Owl,1,I hoot.,0.3,0.1,0.6,7,0.9,0.7,0.99,12,-0.2,0.5,0.4,0.6\r\n"
    "Owl,2,?,,,,,,,,,,,,\r\n"
)
TYPED_LOG = "card,guessers,clues,solved,solver\r\nOwl,3,2 1,yes,2\r\n"
STUDIO_LOG = (
    "card,guessers,clues,solved,solver,stolen,heard,round_id\r\n"
    "Owl,3,2 1,yes,3,yes,abcde fghij,r1\r\n"
)


@pytest.mark.parametrize(
    ("text", "joint"), [(FITTED, None), (FITTED_JOINTLY, Joint(-0.2, 0.5, 0.4, 0.6))]
)
def test_a_fitted_deck_opens_whole(load, text, joint):
    deck = load(text)
    (card,) = deck.cards
    assert (card.familiarity, card.evidence, card.joint) == (0.9, Evidence(0.7, 0.99, 12), joint)
    slots = [(slot.kind, slot.strength, slot.evidence) for slot in card.slots]
    assert slots == [("clue", 0.3, Evidence(0.1, 0.6, 7)), ("question", None, None)]
    assert deck.warnings == ()


@pytest.mark.parametrize(
    ("text", "played"),
    [
        (TYPED_LOG, Round("Owl", 3, (2, 1), True, 2)),
        (STUDIO_LOG, Round("Owl", 3, (2, 1), True, 3, True, ("abcde", "fghij"))),
    ],
)
def test_a_log_opens_whole(tmp_path, text, played):
    (tmp_path / "log.csv").write_bytes(text.encode())
    log = load_log(tmp_path / "log.csv")
    assert (log.rounds, log.warnings) == ((played,), ())
