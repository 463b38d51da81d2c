from pathlib import Path

import pytest

from balance.games.guessing.card import ClueCard, Joint, Slot
from balance.games.guessing.deck.fitted import write_fitted
from balance.games.guessing.fit.records import FittedCard, FittedClue
from balance.project.load import load_deck
from balance.sim.statistics import Estimate

DECKS = {
    "long.csv": "card;mine;number;clue;familiarity\nOwl;kept;3;b;0,9\n;;2;?;0,9\n;;1;a;\n",
    "wide.csv": "mine,answer,Clue1,Clue2,Clue3,Stärke 1\nkept,Owl,a,?,b,weak\n",
    "texts.json": '{"v": 1.10, "c": [{"answer": "Owl", "mine": "kept", "clues": ["a","?","b"]}]}',
    "mixed.json": '[{"answer": "Owl", "clues": [{"text": "a", "mine": "kept"}, "?", "b"]}]',
    "texts.toml": '# kept\n[[cards]]\nanswer = "Owl"\nmine = "kept"\nclues = ["a", "?", "b"]\n',
    "inline.toml": 'c = [{answer="Owl", mine="kept", clues = [{text = "a"}, "?", {text = "b"}]}]',
    "nested.toml": '[[cards]]\nanswer = "Owl"\nmine = "kept"\n'
    + "".join(f'[[cards.clues]]\ntext = "{text}"\n' for text in "a?b"),
}


def fitted(card, scale=10):
    clues = [s.number for s in card.slots if s.kind == "clue"]
    clues = tuple(FittedClue(n, Estimate(n / scale, 0.0123, 0.5), 7) for n in clues)
    return FittedCard(
        card, Estimate(8 / scale, 0.1, 0.9), clues, 12, 6, 1.0, Joint(-0.02, 0.3, 0.2, 0.4)
    )


@pytest.mark.parametrize("suffix", [None, ".tsv", ".xlsx", ".ods", ".json", ".toml"])
@pytest.mark.parametrize("name", DECKS)
def test_a_fitted_deck_loads_and_can_be_fitted_again(tmp_path, name, suffix):
    path = tmp_path / name
    path.write_text(DECKS[name], encoding="utf-8")
    deck, widths = load_deck(path), set()
    for scale in (10, 20):
        out = tmp_path / f"{scale}{suffix or path.suffix}"
        write_fitted(deck, [fitted(deck.cards[0], scale)], out)
        deck = load_deck(out)
        (card,) = deck.cards
        slots = [(slot.text, slot.strength) for slot in card.slots]
        assert slots == [("a", 1 / scale), ("?", None), ("b", 3 / scale)]
        assert (card.familiarity, deck.warnings) == (8 / scale, ())
        assert card.joint == Joint(-0.02, 0.3, 0.2, 0.4)
        cells = {cell.replace(",", ".") for row in deck.sheet.rows for cell in row.cells}
        assert {"kept", "0.0123", "7", "12"} <= cells
        widths.add(len(deck.sheet.rows[0].cells))
    assert len(widths) == 1


def test_json_keeps_its_other_keys_as_typed(load):
    Path("a.json").write_text(DECKS["texts.json"])
    deck = load_deck("a.json")
    write_fitted(deck, [fitted(deck.cards[0])], Path("b.json"))
    assert Path("b.json").read_text().startswith('{"v": 1.10, "c": [{"answer": "Owl", "mine"')


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "ods", "json", "toml"])
def test_without_a_deck_a_new_one_is_written(tmp_path, suffix):
    card = ClueCard("007", "007", "", (Slot("clue", "", None, 1), Slot("clue", "", None, 2)))
    write_fitted(None, [fitted(card)], tmp_path / f"new.{suffix}")
    deck = load_deck(tmp_path / f"new.{suffix}")
    (new,) = deck.cards
    assert (new.id, new.familiarity, deck.warnings) == ("007", 0.8, ())
    assert [slot.strength for slot in new.slots] == [0.1, 0.2]


def test_a_column_of_the_designer_is_left_alone(load):
    deck = load("card,clue,rounds\nOwl,a,early ones\n")
    write_fitted(deck, [fitted(deck.cards[0])], Path("out.csv"))
    assert "Owl,a,early ones," in Path("out.csv").read_text()
