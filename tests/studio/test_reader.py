"""Whatever round the studio writes, `fit` reads."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

import pytest

import balance
from balance.errors import BalanceError
from balance.games.guessing.deck.log import load_log
from balance.games.guessing.fit.estimate import fit_rounds
from balance.games.guessing.fit.records import digest
from balance.studio.reader import _Played, _record
from balance.studio.source import Source
from balance.text.language import speaking

SLOTS = [(1, "I hoot."), (2, "?"), (3, "! Pass"), (4, "I fly."), (4, "I hunt.")]
DECK = "card,number,clue\n" + "".join(f"Owl,{number},{text}\n" for number, text in SLOTS)
HEARD = {number: digest(text) for number, text in SLOTS}


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clues.csv").write_text(DECK)
    return Source((tmp_path / "clues.csv",), None, (), None, 4, None)


def sent(id, guessers=3, clues=(1,), solved=False, solver=None, stolen=False):
    heard = tuple(HEARD.get(number, "bcdfg") for number in clues)
    return _Played(f"r{id:08}", "Owl", guessers, clues, heard, solved, solver, stolen)


@pytest.mark.parametrize("overrides", [(), ("guessing.question_chance=0",)])
def test_fit_uses_every_round_that_was_taken(source, tmp_path, overrides):
    source, taken = replace(source, overrides=overrides), 0
    clues = [(), (1,), (2,), (3,), (4,), (5,), (1, 1), (2, 1), (3, 1), (1, 2)]
    rounds = product((0, 1, 5, 6, 9), clues, (True, False), (None, 0, 1, 2, 6), (True, False))
    for id, fields in enumerate(rounds):
        with suppress(BalanceError):
            _record(source, sent(id, *fields))
            taken += 1
    deck = balance.load_deck("clues.csv")
    log = load_log("clues-log.csv", deck)
    found = fit_rounds(log.rounds, deck.cards, source.project.settings.guessing)
    assert not log.warnings
    assert found.cards[0].rounds == taken > 15


def test_nine_guessers_are_refused_with_the_reason(source, tmp_path):
    with pytest.raises(BalanceError, match="1 to 5 guessers, not 9"):
        _record(source, sent(1, guessers=9))
    assert not (tmp_path / "clues-log.csv").exists()


@pytest.mark.parametrize(
    ("first", "deck", "separator"), [("en", ",", ","), ("de", ",", ";"), ("en", ";", ";")]
)
def test_a_new_log_suits_the_spreadsheet_and_then_stays_so(
    source, tmp_path, first, deck, separator
):
    (tmp_path / "clues.csv").write_text(DECK.replace(",", deck))
    for id, language in enumerate((first, "de", "en")):
        with speaking(language):
            _record(source, sent(id, clues=(2, 1)))
    lines = (tmp_path / "clues-log.csv").read_text().splitlines()
    assert [line.count(separator) for line in lines] == [7] * 4
    assert [each.clues for each in load_log("clues-log.csv").rounds] == [(2, 1)] * 3
