import re
from base64 import b64decode
from html import unescape
from pathlib import Path

import openpyxl
import pytest

from balance import api
from balance.errors import BalanceError
from balance.project.project import Project
from balance.studio.source import Source
from balance.studio.tune import _parts

HEAD = "id,name,chips,dice,rolls,keep,goal\n"
ROWS = "six,Six,1,1,1,no,sum == 6\nhigh,High,2,1,1,no,sum >= 5\nhalf,Half,,1,1,no,sum >= 4\n"


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("deck.csv").write_text(HEAD + ROWS, encoding="utf-8")


def source(*names, sets=()):
    return Source(tuple(Path(name).absolute() for name in names), None, sets, None, 4, None)


def tuned_copy(page):
    name, content = re.search(r'data-name="(.*?)" data-content="(.*?)"', page).groups()
    return name, b64decode(content)


@pytest.mark.parametrize("limit", [None, 1])
def test_the_proposals_and_the_copy_are_the_commands(limit):
    page = _parts(source("deck.csv"), {"limit": str(limit or "")})
    result = api.tune_deck(Project(), "deck.csv", "out.csv", games=0, max_changes=limit)
    assert tuned_copy(page) == ("deck-tuned.csv", Path("out.csv").read_bytes())
    assert len(result.changes) == (limit or 2)
    assert re.findall(r'href="/card\?deck=0&amp;id=(\w+)"', page) == [c.id for c in result.changes]
    assert re.findall(r'data-copy="(\d+)"', page) == [str(c.after.chips) for c in result.changes]
    assert all(str(card.reason) in unescape(page) for card in result.changes)
    assert ("still to be set" in page) == bool(limit)


def test_a_workbook_stays_a_workbook_and_cells_have_their_own_headings():
    book = openpyxl.Workbook()
    for line in (HEAD.replace("chips", "Belohnung") + ROWS).splitlines():
        book.active.append(line.split(","))
    book.save("deck.xlsx")
    page = _parts(source("deck.xlsx"), {})
    name, content = tuned_copy(page)
    Path(name).write_bytes(content)
    cells = re.findall(r'Belohnung <small>(C\d)</small>.*?data-copy="(\d)"', page, re.DOTALL)
    sheet = openpyxl.load_workbook("deck-tuned.xlsx").active
    assert len(cells) == 2
    assert all(str(sheet[address].value) == value for address, value in cells)


def test_each_deck_and_each_file_of_one_can_be_tuned():
    Path("more.csv").write_text(HEAD + "one,One,,2,1,no,sum == 2\n", encoding="utf-8")
    second = _parts(source("deck.csv", "more.csv"), {"deck": "1"})
    assert tuned_copy(second)[0] == "more-tuned.csv"
    assert "/card?deck=1&amp;id=one" in second
    joined = source("deck.csv", sets=('decks.expansions=["more.csv"]',))
    assert tuned_copy(_parts(joined, {}))[0] == "more-tuned.csv"
    assert tuned_copy(_parts(joined, {"file": "0"}))[0] == "deck-tuned.csv"


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"limit": "-1"}, 'id="fault-limit">Give a whole number'),
        ({"vary": "dice", "go": ""}, 'id="fault-games">Other dice or rolls are judged by games'),
        ({"games": "2000"}, "Click Start tuning"),
    ],
)
def test_nothing_is_proposed_for_bad_choices_or_before_the_click(asked, said):
    page = _parts(source("deck.csv"), asked)
    assert said in page
    assert "data-content" not in page


def test_a_faulty_deck_and_a_clue_deck_get_no_proposals():
    Path("deck.csv").write_text(HEAD + ROWS + "x,X,2,1,1,no,summ > 3\n", encoding="utf-8")
    page = _parts(source("deck.csv"), {})
    assert "deck.csv has faulty rows" in page
    assert "data-content" not in page
    Path("clues.csv").write_text("answer,clue\nCat,I purr.\n", encoding="utf-8")
    with pytest.raises(BalanceError, match="needs a task deck"):
        _parts(source("clues.csv"), {})
