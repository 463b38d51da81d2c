import re

import pytest

from balance.games.guessing.assumptions import assumptions
from balance.games.guessing.rules import GuessingRules
from tests.games.guessing.cards import card


@pytest.mark.parametrize(
    ("special", "rules", "phrase"),
    [
        (card(["?"]), GuessingRules(question_chance=0.25), "question mark 25%"),
        (card(["!"]), GuessingRules(), "not modelled"),
        (card([None, None]), GuessingRules(), "2 clues have no strength and are given 10%"),
        (card([0.1], 0.5), GuessingRules(), "familiarity"),
        (card([0.1]), GuessingRules(order="printed"), "order of their numbers"),
        (card([0.1]), GuessingRules(skill=(5.0, 2.0)), "skill is 2, 1, 1"),
    ],
)
def test_only_what_applies_is_listed(special, rules, phrase):
    assert phrase in " ".join(assumptions([special], 4, rules))
    assert phrase not in " ".join(assumptions([card([0.1])], 4, GuessingRules()))


def test_the_settings_named_exist():
    text = " ".join(assumptions([card([None, "?"])], 4, GuessingRules()))
    assert set() < set(re.findall(r"guessing\.(\w+)", text)) <= set(GuessingRules.__struct_fields__)
