from pathlib import Path

import pytest

from balance.errors import BalanceError
from balance.games.guessing.deck.log import load_log
from balance.games.guessing.fit.records import Round
from balance.sheets.write.edit import write_grid

HEADER = "card,guessers,clues,solved,solver\n"


@pytest.fixture
def deck(load):
    return load("id,answer,clue 1,clue 2,clue 3,clue 4\n007,Owl,a,?,!Miss a turn,b\n")


def read(text, deck=None):
    Path("log.csv").write_text(text, encoding="utf-8")
    return load_log("log.csv", deck)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "ods", "json", "toml"])
def test_every_format_and_german_headings(deck, suffix):
    grid = [["Karte", "Ratende", "Hinweise", "Gelöst", "Solver"], ["owl", 3, "2 4", "ja", 1]]
    write_grid([*grid, ["007", 2, 4, "ja", ""]], Path(f"log.{suffix}"))
    assert load_log(f"log.{suffix}", deck).rounds == (
        Round("007", 3, (2, 4), True, 1),
        Round("007", 2, (4,), True, None),
    )


def test_a_lone_number_in_an_unsolved_round_may_be_a_count(deck):
    with pytest.raises(BalanceError, match=r'row 2, .*4 clues read, or only slot 4.*"1 to 4"'):
        read("card,guessers,clues,solved\nOwl,2,4,no\n", deck)
    rows = ["slot 4,no,", "1 to 4,no,", "1 bis 2,no,", "1,no,", "4,no,k3"]
    log = read("\nOwl,2,".join(["card,guessers,clues,solved,round_id", *rows]), deck)
    assert [each.clues for each in log.rounds] == [(4,), (1, 2, 3, 4), (1, 2), (1,), (4,)]


def test_who_played_what_they_guessed_and_whether_they_knew(deck):
    rows = 'Owl,1,1 4,no,Kim,"Lark; Paris, Texas|Bat",yes', "Owl,1,1,yes,,,perhaps"
    log = read("\n".join(["card,guessers,clues,solved,player,guesses,knew", *rows]), deck)
    assert [(each.player, each.guesses, each.knew) for each in log.rounds] == [
        ("Kim", ("Lark", "Paris, Texas", "Bat"), True),
        ("", (), None),
    ]
    assert "column knew: not read" in log.warnings[0]


def test_all_faults_come_in_one_run(deck):
    faults = {
        "Owls,2,1,no,": 'card: deck.csv has no card "Owls"; did you mean "007"?',
        "7,2,1,no,": 'card: deck.csv has no card "7"; did you mean "007"?',
        "Owl,2,1 4 1,no,": "clues: slot 1 is read twice",
        "Owl,2,1 5,no,": 'clues: "007" has no slot 5',
        "Owl,2,1 3,yes,": "clues: the round is solved on slot 3, an action slot",
        "Owl,2,1 3 4,yes,2": "solver: after 3 slot(s) it was the turn of guesser 1",
        "Owl,2,2,yes,3": "solver: there is no guesser 3",
        "Owl,2,1,no,1": "solver: a round that was not solved",
        "Owl,2,01.04.2003,no,": "clues: the spreadsheet turned this cell into a date",
        "Owl,2,1.4,no,": 'clues: a spreadsheet takes "1.4" for one number',
        "Owl,0,1,no,": 'guessers: "0" is not',
        "Owl,2,1,,": "solved: the cell is blank",
    }
    with pytest.raises(BalanceError) as caught:
        read(HEADER + "\n".join(faults), deck)
    lines = zip(str(caught.value).splitlines(), faults.values(), strict=True)
    for row, (line, fault) in enumerate(lines, 2):
        assert line.startswith(f"log.csv, row {row}, column {fault}")


def test_without_a_deck_any_slot_may_have_been_a_question(deck):
    assert read(HEADER + "X,3,9,yes,2\n").rounds[0].solver == 2
    with pytest.raises(BalanceError, match="run together"):
        read(HEADER + "X,3,7123,yes,\n")


def test_a_deck_is_no_log_but_a_log_may_lack_a_column(deck):
    with pytest.raises(BalanceError, match="this is a clue deck"):
        load_log("deck.csv")
    with pytest.raises(BalanceError, match="no guessers column"):
        read("card,clues,solved\nOwl,1,no\n")
