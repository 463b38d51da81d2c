from pathlib import Path

import pytest

from balance import api
from balance.errors import BalanceError
from balance.project.project import Project


@pytest.fixture(autouse=True)
def deck(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    strengths = {"Walrus": "fair", "Giraffe": "giveaway", "Penguin": ""}
    rows = [f"{card},Hint {card[:2]}{n},{strengths[card]}" for card in strengths for n in range(20)]
    Path("deck.csv").write_text("\n".join(["card,clue,strength", *rows, "Nothing,?,"]))


def quiz(out="quiz.html", **flags):
    return api.write_quiz(Project.of(None), "deck.csv", out, **flags)


def test_unrated_cards_come_first_then_suspect_ones():
    assert [card.id for card in quiz().cards] == ["Penguin", "Giraffe", "Walrus"]
    assert [card.id for card in quiz(cards=1).cards] == ["Penguin"]


def test_the_source_shows_no_answer_or_clue():
    quiz()
    source = Path("quiz.html").read_text("utf-8").casefold()
    assert not [word for word in ("walrus", "giraffe", "penguin", "hint pe") if word in source]


def test_it_replaces_only_its_own_unedited_page_unless_forced():
    quiz()
    quiz(cards=1)
    page = Path("quiz.html")
    page.write_bytes(edited := page.read_bytes().replace(b"<h1>", b"<h1>My "))
    with pytest.raises(BalanceError, match="would be lost"):
        quiz()
    assert page.read_bytes() == edited
    quiz(force=True)
    assert page.read_bytes() != edited


@pytest.mark.parametrize(
    ("flags", "cause"),
    [({"out": "deck.csv"}, "in use"), ({"out": "q.pdf"}, r"\.html"), ({"cards": 0}, "1 or more")],
)
def test_bad_flags_write_nothing(flags, cause):
    with pytest.raises(BalanceError, match=cause):
        quiz(force=True, **flags)
    assert not list(Path().glob("q*"))
