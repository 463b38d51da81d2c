import json
import re
from pathlib import Path

import openpyxl
import pytest

import balance
from balance.cli import main
from balance.sim.script import load_game

PIG = Path(__file__).parents[2] / "docs/examples/pig.py"
OURS = re.compile(r"(?i)\b(cards?|chips?|decks?|clues?|zocken|guessing|rewards|starter|karten?)\b")


def report(out, *flags):
    line = ["report", "--game", PIG, "--players", 2, "--games", 300, "--out", out, *flags]
    with pytest.raises(SystemExit) as exit:
        main(list(map(str, line)))
    assert not exit.value.code
    return json.loads((out / "report.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("lang", ["en", "de"])
def test_it_mentions_nothing_of_our_games(tmp_path, capsys, lang):
    document = report(tmp_path, "--formats", "all", "--lang", lang)
    assert [each["game"] for each in document["games"]] == ["pig.py"]
    assert "decks" not in document
    texts = {
        p.name: p.read_text("utf-8")
        for p in tmp_path.glob("[!.]*")
        if p.suffix not in (".xlsx", ".png")
    }
    texts["report.json"] = re.sub(r'"(deck|card)":', "", texts["report.json"])  # of any finding
    texts["index.html"] = re.sub(r'base64,[^"]+', "", texts["index.html"])
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    texts["report.xlsx"] = str([(sheet.title, list(sheet.values)) for sheet in book])
    texts["terminal"] = "".join(capsys.readouterr())
    assert {name: found for name, text in texts.items() if (found := OURS.findall(text))} == {}
    assert re.search(r"first\s+player|erste\s+Spieler", texts["terminal"])
    assert not [name for name in texts if name.startswith("players")]


def test_it_names_the_games_own_changed_settings(tmp_path):
    made = report(tmp_path, "--formats", "json", "--set", "target=30")["provenance"]
    assert made["settings"]["changed"] == {"game.target": 30}
    assert [each["file"] for each in made["inputs"]] == ["pig.py"]


def test_python_takes_the_game_in_place_of_decks(tmp_path):
    (path,) = balance.write_report(load_game(PIG), tmp_path, formats="md", players=2, games=300)
    assert "pig.py (300 games)" in path.read_text(encoding="utf-8")
