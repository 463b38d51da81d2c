import pickle

import pytest

from balance.errors import BalanceError
from balance.games.guessing.deck.log import load_log
from balance.project.load import load_deck
from balance.sheets.write.edit import write_deck
from balance.text import language
from balance.text.language import speaking

BLANK_COPIES = "name,odds,copies\nA,50%,\nB,20%,\n"


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "kein Inhalt; ein Aufgabendeck hat"),
        ("a.csv", "id,dice,goal\n,2,pair\n", "Zeile 2, Spalte id: die Zelle ist leer; bitte"),
        ("a.csv", "id,odds\na,35\n", "„35“ ist mehr als sicher; ist „35%“ gemeint?"),
        ("a.csv", "id,odds\na,0,5\n", "eine Zelle mit Komma braucht Anführungszeichen"),
        ("a.json", '[{"id": "a", "dice": 2, "goal": ""}]', "Karte 1 („a“), Feld goal: es fehlt"),
        ("a.csv", "," * 1000 + "x\n", "Zeile 1: mehr als die erlaubten 1.000 Spalten"),
    ],
    ids=range(6),
)
def test_errors(saved, name, text, message):
    with speaking("de"), pytest.raises(BalanceError) as caught:
        load_deck(saved(name, text))
    assert message in str(caught.value)


@pytest.mark.parametrize(("first", "later"), [("en", "de"), ("de", "en")])
def test_warnings_are_said_again_in_another_language(saved, first, later):
    path = saved("a.csv", BLANK_COPIES)
    with speaking(first):
        deck = pickle.loads(pickle.dumps(load_deck(path)))
        before = deck.warnings
    with speaking(later):
        assert deck.warnings == load_deck(path).warnings != before
    assert deck.layout is load_deck(path).layout and type(before[0]) is str


def test_english_loads_no_catalogue(saved, monkeypatch):
    language._catalogue.cache_clear()
    monkeypatch.delattr(language.gettext, "translation")
    assert "(rows 2 and 3)" in load_deck(saved("a.csv", BLANK_COPIES)).warnings[0]


def test_another_language_is_no_change_to_the_file(saved, tmp_path):
    deck = load_deck(saved("a.json", '[{"id": "a", "odds": 0.5}]'))
    with speaking("de"):
        write_deck(deck, tmp_path / "b.json", {(2, "chips"): 3})
    assert load_deck(tmp_path / "b.json").cards[0].chips == 3


def test_the_title_of_a_log_is_no_warning(saved):
    with speaking("de"):
        log = load_log(saved("a.csv", "Abend\ncard,guessers,clues,solved\nOwl,3,1 2,no\n"))
    assert log.warnings == ()
