import pytest

from balance.games.guessing.card import ClueCard, Slot
from balance.settings import load_settings

HEADER = "card,category,number,clue,strength,familiarity\n"
OWL = ClueCard(
    "Owl",
    "Owl",
    "thing",
    (
        Slot("clue", "I hoot.", 0.25, 1),
        Slot("question", "?", None, 2),
        Slot("action", "!Miss a turn", None, 3),
    ),
    0.9,
)


@pytest.mark.parametrize(
    "rows",
    [
        "Owl,thing,1,I hoot.,0.25,0.9\nOwl,thing,2,?,,90%\nOwl,thing,3,!Miss a turn,,\n",
        "Owl,thing,,I hoot.,25%,0.9\n,,,?,,\n,,,!Miss a turn,,\n",
        "Owl,thing,,,,0.9\n,,3,!Miss a turn,,\n,,1,I hoot.,Strong,\n,,2,?,,\n",
    ],
)
def test_layouts_of_one_card(load, rows):
    deck = load(HEADER + rows)
    assert (deck.cards, deck.warnings) == ((OWL,), ())


def test_rows_of_a_card_need_not_be_together(load):
    a, b = load("card,answer,clue\n01,Owl,x\n02,Bat,y\n01,,z\n").cards
    assert (a.id, a.answer, len(a.slots), b.answer) == ("01", "Owl", 2, "Bat")


def test_strength_words_follow_the_settings(load):
    settings = load_settings(overrides=["guessing.weak=0.07"])
    assert (
        load("card,clue,strength\nA,x,weak\n", settings=settings).cards[0].slots[0].strength == 0.07
    )


def test_missing_strengths_make_one_warning(load):
    deck = load("card,clue,strength\nA,x,\nA,?,\nA,y,\nA,z,weak\n")
    assert deck.cards[0].slots[0].strength is None
    (warning,) = deck.warnings
    assert warning.endswith("gets the default, 0.1 (rows 2 and 4)")


def test_signs_of_a_lost_row_are_warned_of(load):
    split, gap = load("card,number,clue,strength\nOwl,1,x,0.1\nowl,2,y,0.1\n").warnings
    assert "two cards" in split
    assert "no slot 1" in gap


def test_all_faults_come_in_one_run(refusal):
    lines = refusal(
        HEADER + ",,1,w,0.1,\nA,thing,1,x,10,0.9\nA,place,1,y,stong,0.8\nA,,,,0.1,\n"
    ).splitlines()
    assert [line.split(":")[0].removeprefix("deck.csv, row ") for line in lines] == [
        "2, column card",
        "3, column strength",
        *[f"4, column {name}" for name in ("category", "familiarity", "strength")],
        "5, column number",
        "5, column clue",
    ]
    assert lines[1].endswith('did you mean "10%"?')
    assert lines[4].endswith('did you mean "strong"?')


def test_ids_that_number_the_rows_are_warned_of(load):
    (warning,) = load("id,answer,clue,strength\n1,Owl,x,0.1\n2,Owl,y,0.1\n3,Owl,z,0.1\n").warnings
    assert "every card has one slot" in warning
