import pytest

from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.checks.text import slot_number, text_faults
from balance.project.load import load_deck, starter_path
from tests.games.guessing.cards import KINDS


def card(answer, texts, numbers=None):
    numbered = zip(texts, numbers or range(1, len(texts) + 1), strict=True)
    slots = tuple(Slot(KINDS.get(text[0], "clue"), text, None, n) for text, n in numbered)
    return ClueCard(answer, answer, "", slots)


def faults(*cards):
    return [(f.kind, f.card, slot_number(f)) for f in text_faults(cards)]


@pytest.mark.parametrize(
    ("answer", "clue", "contains"),
    [
        ("Salt", "I am not basalt.", False),
        ("Salt", "SALT's my name.", True),
        ("Café", "A cafe serves me.", True),
        ("Straße", "Eine STRASSE.", True),
        ("The Moon", "A full moon.", True),
        ("Mercury (planet)", "Not Freddie Mercury.", True),
        ("New York", "It is not new.", False),
        ("Piano", "Pianos have keys.", True),
        ("Cherry", "Two cherries.", True),
        ("Can", "Sugar canes.", False),
        ("東京", "私は東京です", True),
        ("Owl", r"I fly at night.\nOwl is my name.", True),
        ("Eule", r"Ich bin\r\nEulen nicht fremd.", True),
        ("Oslo", r"A city:\tOslo", True),
        ("???", "Who am I?", False),
    ],
)
def test_the_answer_counts_only_as_whole_words(answer, clue, contains):
    assert faults(card(answer, [clue])) == [("answer_in_clue", answer, 1)] * contains


def test_clues_may_not_repeat_on_a_card_but_may_on_another_and_other_slots_may():
    special = ["?", "?", "!Miss a turn", "!Miss a turn"]
    owl, bat = card("Owl", ["I fly.", "i FLY", *special]), card("Bat", ["Eek", "I fly", *special])
    assert faults(owl, bat) == [("duplicate_clue", "Owl", 2)]


def test_a_copied_card_is_one_fault():
    cards = card("Owl", ["x", "y"]), card("OWL", ["v", "w"]), card("Bat", ["y", "x"])
    assert faults(*cards) == [("duplicate_card", "OWL", None), ("duplicate_card", "Bat", None)]


def test_numbers_and_slot_counts():
    assert faults(card("Owl", "xyz", [1, 3, 3]), card("Bat", "uvw"), card("Cat", "st")) == [
        ("repeated_number", "Owl", 3),
        ("missing_number", "Owl", None),
        ("slot_count", "Cat", None),
    ]


def test_a_telling_word_of_a_longer_answer_is_a_fault_of_its_own():
    cards = card("Marie Curie", ["The curie is a unit."]), card("Lake Garda", ["I am a lake."])
    assert faults(*cards) == [("answer_word_in_clue", "Marie Curie", 1)]


def test_placeholders_and_mixed_lengths_are_no_faults():
    texts = [f"(text of slot {number})" for number in range(1, 5)]
    assert faults(*(card(f"T{at}", texts[:size]) for at, size in enumerate((2, 2, 3, 4)))) == []


def test_a_fault_is_said_in_whole_sentences():
    cards = card("Owl", ["An owl", "x", "x"], [1, 3, 3]), card("OWL", "uvw"), card("Cat", "st")
    found = text_faults(cards)
    assert len({each.kind for each in found}) == 6
    for text in (str(part) for each in found for part in (each.message, each.remedy)):
        assert (text[0].isupper(), text[-1]) == (True, ".")


def test_the_starter_deck_is_clean():
    assert faults(*load_deck(starter_path("clues.csv")).cards) == []
