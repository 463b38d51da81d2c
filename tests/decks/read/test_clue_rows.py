import pytest

from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.scoring.findings import default_notice
from balance.run import plan


@pytest.mark.parametrize(
    "header",
    [
        "answer,clue 1,clue 2,clue 3,strength 1,strength 2",
        "Card,Clue1,Clue2,Clue3,Clue 1 Strength,strength_2",
        "Begriff,Hinweis 1,2. Hinweis,Hint #03,Stärke 1,Stärke 2",
    ],
)
def test_wide_reads_like_long(load, header):
    long = load("card,clue,strength\nOwl,a,0.2\nOwl,?,\nOwl,!x,\nBat,b,weak\n")
    wide = load(f"{header},clue 1 source\nOwl,a,?,!x,0.2,,book\nBat,b,,,weak,,\n")
    assert (wide.cards, wide.warnings) == (long.cards, ())


def test_what_the_lint_reports_loads(load):
    first, second = load("answer,clue 1,clue 2,clue 3\nOwl,a,,c\nOwl,d,e,f\n").cards
    assert [slot.number for slot in first.slots] == [1, 3]
    assert (second.id, second.answer) == ("Owl (2)", "Owl")
    (card,) = load("card,number,clue\nOwl,1,a\nOwl,1,b\n").cards
    assert [slot.number for slot in card.slots] == [1, 1]


def test_no_strengths_make_one_notice_and_no_warning(load):
    deck = load("answer,clue 1,clue 2\n" + "".join(f"c{n},a,b\n" for n in range(99)))
    (notice,) = default_notice(ClueAnalysis(deck, plan(4)))
    assert "rest on a default" in str(notice)
    assert not deck.warnings


def test_faults_name_the_numbered_column(refusal):
    slip, cell = refusal("answer,clue 1,clue 2,strength 1,strenght 2\nOwl,a,b,1.4,\n").splitlines()
    assert 'did you mean "strength 2"' in slip
    assert 'row 2, column strength 1: "1.4" is more than certain' in cell
