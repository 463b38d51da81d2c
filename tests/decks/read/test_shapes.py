"""Cards under their names, within packs, or with all their clues in one cell."""

import json
from pathlib import Path

import pytest

from balance.project.load import load_deck
from balance.sheets.write.edit import write_deck

CLUES = {"Owl": ["I hoot.", "I fly."], "Oslo": ["I am cold.", "I am a capital."]}
OWL, OSLO = ({"answer": answer, "clues": clues} for answer, clues in CLUES.items())


def packed(key, join):
    return [{"answer": answer, key: join(*clues)} for answer, clues in CLUES.items()]


DOCUMENTS = [
    CLUES,
    {"version": 1, "cards": CLUES},
    {answer: {"clues": clues} for answer, clues in CLUES.items()},
    {answer: [{"text": clue} for clue in clues] for answer, clues in CLUES.items()},
    {"meta": {"tags": ["easy"]}, "cards": [OWL, OSLO]},
    [{"name": "All", "packs": [{"rounds": [OWL, OSLO]}]}],
    {"packs": [{"name": "Pack", "text": "Easy.", "cards": [card]} for card in (OWL, OSLO)]},
    packed("clue", "1. {}\n2. {}".format),
    packed("clue", "1) {} 2) {}".format),
    packed("hint", r"Hint 1: {}\nHint 2: {}".format),
    packed("clue", "- {}\n- {}".format),
    packed("clues", "{}\n{}".format),
]
FILES = [
    *(("a.json", json.dumps(document)) for document in DOCUMENTS),
    ("a.toml", "".join(f"{answer} = {json.dumps(clues)}\n" for answer, clues in CLUES.items())),
    (
        "a.toml",
        "".join(f"[{name}]\nclues = {json.dumps(clues)}\n" for name, clues in CLUES.items()),
    ),
    ("a.csv", "answer,clue\n" + "".join(f'{k},"1. {a}\n2. {b}"\n' for k, (a, b) in CLUES.items())),
]


@pytest.mark.parametrize(("name", "text"), FILES)
def test_each_shape_is_read_and_takes_a_strength(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    deck = load_deck(path)
    assert {card.answer: [slot.text for slot in card.slots] for card in deck.cards} == CLUES
    assert not deck.warnings
    row, ending = deck.places["Owl"].slots[1]
    write_deck(deck, out := path.with_stem("out"), {(row, f"strength{ending}"): 0.25})
    rated = {card.id: [slot.strength for slot in card.slots] for card in load_deck(out).cards}
    assert rated == {"Owl": [None, 0.25], "Oslo": [None, None]}


def test_tasks_under_their_ids(load):
    deck = load('{"six": {"dice": 1, "goal": "has(6)"}, "coin": {"odds": 0.5}}')
    write_deck(deck, Path("out.json"), {(3, "chips"): 4})
    assert [(c.id, c.chips) for c in load_deck("out.json").cards] == [("six", None), ("coin", 4)]


@pytest.mark.parametrize("clue", ["1. FC is my club.", "I hoot\nat night.", "1.5 m tall. 2.5 kg."])
def test_one_clue_stays_whole(load, clue):
    (card,) = load(json.dumps([{"answer": "Owl", "clue": clue}])).cards
    assert [slot.text for slot in card.slots] == [clue]


@pytest.mark.parametrize(
    ("content", "warned"),
    [
        (json.dumps([{"answer": name, "clue": "a"} for name in ("Owl", "Oslo", "Swan")]), False),
        ("card,clue\nOwl,a\nOslo,b\nSwan,c\n", False),
        ("id,answer,clue\n1,Owl,a\n2,Oslo,b\n3,Swan,c\n", False),
        ("id,answer,clue\n1,Owl,a\n2,Owl,b\n3,Swan,c\n", True),
    ],
)
def test_cards_of_one_clue_are_doubted_only_with_a_reason(load, content, warned):
    assert ("every card has one slot" in "".join(load(content).warnings)) is warned
