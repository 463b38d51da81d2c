"""A table of fields is all that the reader needs to know of a game."""

import subprocess
import sys
from functools import partial

import pytest

from balance.sheets.cells import parse_whole
from balance.sheets.fields import Field, Layout, Reading
from balance.sheets.read.files import load_sheets
from balance.sheets.read.header import find_header
from balance.sheets.read.table import Rows
from balance.sheets.sheet import DeckError


class Monsters(Layout):
    kind = "monster deck"
    fields = {  # noqa: RUF012
        "monster": Field("beast", label=True, words=True),
        "life": Field("hp", partial(parse_whole, least=1)),
        "armour": Field("shield", partial(parse_whole, least=0), "2"),
    }
    needs = (("monster", "life"),)


def read(path, text):
    path.write_text(text)
    (sheet,) = load_sheets(path, None, Reading((Monsters(),)))
    table = Rows(find_header(sheet))
    cards = [[table.read(row, name) for name in Monsters.fields] for row in table.rows()]
    table.finish(len(cards))
    return cards


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "My monsters\nBeast;HP;Shield\nOrc;7;\nImp;3;0\nTotal;10;\n"),
        ("a.json", '[{"beast": "Orc", "hp": 7}, {"beast": "Imp", "hp": 3, "shield": 0}]'),
    ],
)
def test_another_game_s_table(tmp_path, name, text):
    assert read(tmp_path / name, text) == [["Orc", 7, 2], ["Imp", 3, 0]]


def test_its_faults_name_their_cells(tmp_path):
    with pytest.raises(DeckError) as caught:
        read(tmp_path / "a.csv", "monster,life,armuor\nOrc,many,1\n")
    slip, cell = caught.value.faults
    assert "--column armour=armuor" in slip.text
    assert (cell.row, cell.column) == (2, "life")


def test_the_settings_load_no_reader_or_writer_of_decks(tmp_path):
    (tmp_path / "balance.toml").write_text("[rewards]\nmax_chips = 6\n")
    code = "import sys, balance.settings as s; s.load_settings(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", code, tmp_path / "balance.toml"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert not any(part in loaded for part in (".deck", "sheets.write", "sheets.fields"))
