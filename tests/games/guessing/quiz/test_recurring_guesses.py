from dataclasses import replace

import pytest

from balance.games.guessing.fit.records import Round, digest
from balance.games.guessing.quiz.guesses import recurring_guesses
from balance.project.project import Project


@pytest.fixture
def found(tmp_path):
    path = tmp_path / "deck.csv"
    path.write_text("card,clue\nOwl,I fly at night\nOwl,I eat mice\n")
    deck = Project.of(None).clue_deck(path)
    return lambda *rounds: recurring_guesses(replace(deck, rounds=rounds))


def guessed(*guesses, clue="I fly at night", player="Kim"):
    return Round("Owl", 1, (1,), False, heard=(digest(clue),), player=player, guesses=guesses)


def test_spellings_of_one_guess_count_together(found):
    (warning,) = found(guessed("Falcon"), guessed("a falcon!", "Bat"), guessed("Falcno"), guessed())
    assert (warning.level, warning.card) == ("warning", "Owl")
    assert '"Falcon" was guessed in 3 of 4 rounds' in warning.text


@pytest.mark.parametrize(
    "rounds",
    [
        [guessed("Bat", "bat", "Bat"), guessed("Bat")],
        [guessed("Bat"), guessed("Cat"), guessed("Rat")],
        [guessed("Bat")] * 3 + [guessed()] * 10,
        [guessed("?", "no idea", "the owl")] * 3,
        [guessed("Bat", clue="I hang upside down")] * 3,
    ],
    ids=["repeated in a round", "different", "rare", "no guesses", "since reworded"],
)
def test_what_does_not_keep_coming_up(found, rounds):
    assert found(*rounds) == ()


def test_rounds_that_noted_nothing_do_not_hide_a_guess(found):
    assert len(found(*[guessed("Bat")] * 3, *[guessed(player="")] * 30)) == 1
