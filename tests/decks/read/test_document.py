from pathlib import Path

import pytest

from balance.errors import BalanceError
from balance.project.load import load_deck
from balance.sheets.write.edit import write_deck


def read(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return load_deck(name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '[{"id": 1.10, "clues": ["a", "?"], "strengths": [2e-1, null]}]'),
        ("a.json", '{"cards": [{"id": "1.10", "hints": [{"text": "a", "strength": "20%"}, "?"]}]}'),
        ("a.toml", '[[deck.cards]]\nid = 1.10\nclues = ["a", "?"]\nstrengths = [0.2, ""]\n'),
    ],
)
def test_lists_read_like_tables(load, name, text):
    deck = read(name, text)
    assert deck.cards == load("card,clue,strength\n1.10,a,0.2\n1.10,?,\n").cards
    assert deck.warnings == ()


def test_task_fields_default_card_by_card_and_comments_stay(load):
    text = (
        '[[cards]]\nid = "a"\nchips = 2.000 # dear\ndice = 2\nrolls = 3\nkeep = true\n'
        'goal = "sum > 9"\n\n[[cards]]\nid = 7\nreward = 1\ndice = 2\ngoal = "sum > 3"\n'
    )
    deck = read("a.toml", text)
    table = load("id,chips,dice,rolls,keep,goal\na,2,2,3,yes,sum > 9\n7,1,2,1,no,sum > 3\n")
    assert (deck.cards, deck.warnings) == (table.cards, ())
    write_deck(deck, Path("b.toml"), {(3, "chips"): 4})
    assert Path("b.toml").read_text() == text.replace("reward = 1", "reward = 4")


def test_faults_name_card_and_field(load):
    with pytest.raises(BalanceError) as caught:
        read(
            "a.json",
            '[{"answer": "Owl", "clues": ["a", "b"], "strengths": [0.1, 1.4]},'
            ' {"answer": "Bat", "clues": ["a", "b"], "strengths": [0.1]},'
            ' {"answer": "Elk", "clues": ["a"], "strenghts": [0.1]}, {"clues": ["a"]}]',
        )
    assert [line.split(": ")[0] for line in str(caught.value).splitlines()] == [
        'a.json, card 1 ("Owl"), field strength of clue 2',
        'a.json, card 2 ("Bat"), field strengths',
        'a.json, card 3 ("Elk"), field strenghts',
        "a.json, card 4, field answer",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[{", "line 1"), ("[]", "no list of cards"), ('[{"id": 1, "id": 2}]', "stands twice")],
)
def test_files_that_hold_no_deck(load, text, cause):
    with pytest.raises(BalanceError, match=cause):
        read("a.json", text)
