import re
from dataclasses import replace

import pytest

from balance.games.guessing.checks.text import text_faults
from balance.results.data import as_data
from tests.games.guessing.checks import pairs
from tests.games.guessing.checks.test_text_checks import card, faults
from tests.games.guessing.scoring.test_clue_findings import answer

OWL = ["I hunt at night.", "I can turn my head far.", "I have soft feathers.", "I am thought wise."]
REWORDED = ["At night I hunt.", "I turn my head very far.", "I have soft faethers."]


def on_one_card(*clues):
    return [card("Xq", clues)]


def as_answers(clue):
    def cards(*answers):
        person = re.search("Mozart|Kennedy|Curie|Goethe|Mann|Henry|Ludwig", answers[0])
        made = (card(name, [f"{clue} {at}"]) for at, name in enumerate(answers))
        return [replace(each, category="person" if person else "") for each in made]

    return cards


@pytest.mark.parametrize(
    ("lines", "cards", "most_misses", "most_false_alarms"),
    [
        (pairs.CLUES, on_one_card, 11, 0),
        (pairs.ENGLISH_ANSWERS, as_answers("I am"), 2, 1),
        (pairs.GERMAN_ANSWERS, as_answers("Ich bin"), 2, 1),
    ],
    ids=["clues", "English answers", "German answers"],
)
def test_misses_and_false_alarms_do_not_grow(lines, cards, most_misses, most_false_alarms):
    wrong = {"=": [], "/": []}
    for line in lines.strip().splitlines():
        one, label, other = re.split(" ([=/]) ", line)
        if bool(text_faults(cards(one, other))) != (label == "="):
            wrong[label].append(line)
    assert len(wrong["="]) <= most_misses, wrong["="]
    assert len(wrong["/"]) <= most_false_alarms, wrong["/"]


def test_each_repeat_is_said_once_and_names_the_first_clue():
    found = text_faults([card("Owl", ["?", OWL[0], REWORDED[0], OWL[0]])])
    assert [(each.level, str(each.message)) for each in found] == [
        ("warning", 'Clue 3, "At night I hunt.", nearly repeats clue 2.'),
        ("fix", 'Clue 4, "I hunt at night.", repeats clue 2.'),
    ]


def test_a_reworded_card_is_one_warning_but_a_few_shared_clues_are_none():
    bat = card("Bat", [*OWL[:2], "I sleep upside down.", "I am a mammal."])
    cards = card("Owl", OWL), bat, card("Kauz", [*REWORDED, "I hoot."])
    assert faults(*cards) == [("similar_card", "Kauz", None)]
    assert str(text_faults(cards)[0].message).startswith("3 of its clues are the same as on the")


def test_a_copy_is_found_among_many_cards_that_share_a_broad_clue():
    many = [card(f"T{n}", [OWL[0], *(f"Fact {n} {k}" for k in range(3))]) for n in range(100)]
    cards = *many, card("Owl", OWL), card("Kauz", [*REWORDED, "I hoot."])
    assert faults(*cards) == [("similar_card", "Kauz", None)]


def test_special_slots_and_placeholders_make_no_cards_alike():
    slots = [
        "?",
        "?",
        "!Miss a turn",
        "!Miss one turn",
        *(f"(text of slot {n})" for n in (5, 6, 7)),
    ]
    assert faults(card("Austria", slots), card("Australia", slots)) == []


def test_a_translation_is_checked_too():
    owl = card("Owl", ["I hunt at night.", "I sleep by day."])
    texts = "Ich jage in der Nacht.", "In der Nacht jage ich."
    slots = tuple(replace(s, text_de=text) for s, text in zip(owl.slots, texts, strict=True))
    assert faults(replace(owl, slots=slots)) == [("similar_clue", "Owl", 2)]


def test_a_deck_full_of_repeats_gives_a_few_findings(tmp_path):
    clues = *OWL, REWORDED[0]
    rows = [f"T{n},{clue}" for n in range(40) for clue in (*clues, f"Fact {n}")]
    data = as_data(answer(tmp_path, "\n".join(["card,clue", *rows])))
    assert len(data["lint"]) == 40 + 39
    kinds = [each["kind"] for each in data["findings"]]
    assert (kinds.count("similar_clue"), kinds.count("similar_card")) == (6, 6)
