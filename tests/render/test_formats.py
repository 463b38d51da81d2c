import csv
import hashlib
import io
import json
import zipfile
from dataclasses import dataclass
from fractions import Fraction
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader

import balance
from balance.api import report as report_command
from balance.errors import BalanceError
from balance.project.project import Project
from balance.render.xlsx import sheet_columns
from balance.results import table as t
from balance.settings import load_settings
from balance.sim.statistics import Estimate
from balance.text.numbers import Marked
from tests.decks.samples import CLUES, write

HOSTILE = ["<script>&amp;", "=1+1", "a|b", "$\\oops{$", "bell\x07\x1b[2J", "#N/A"]
DECK = """\
id,name,text,players,chips,dice,goal,odds,tip,name_de,text_de,tip_de
six,Six,Roll a six.,1,4,1,has(6),,Blow on it.,Sechs,Würfle eine Sechs.,Pusten.
told,Told,Juggle.,1,3,,,35%,,,,
rare,Rare,Eight sixes.,1,5,8,sum == 48,,,,,
all,First,Be first.,all,3,1,has(6),,,,,
""" + "".join(
    f"h{at},{text},{text},1,1,2,sum=={at + 2},,{text},,,\n" for at, text in enumerate(HOSTILE)
)


def report(folder, text=DECK, formats="all", **options):
    deck = balance.load_deck(write(folder, "deck.csv", text))
    balance.write_report(deck, folder / "out", formats=formats, trials=0, games=0, **options)
    return folder / "out"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return report(tmp_path_factory.mktemp("formats"), seed=77)


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_the_players_figures_are_the_closed_forms(out):
    cards = pd.read_csv(out / "players.csv", index_col="id")
    figures = cards.loc["six", ["p", "one_in", "p_extra_roll", "extra_roll_gain"]]
    assert list(figures) == pytest.approx([1 / 6, 6, 11 / 36, 5 / 36])
    assert cards.loc["told", "method"] == "given"
    assert pd.isna(cards.loc["told", "extra_roll_gain"])
    sizes = pd.read_csv(out / "players-table-sizes.csv")
    assert list(sizes.filter(regex="^p_").iloc[0]) == pytest.approx([1 / 6] * 5)


def test_players_get_text_and_tips_but_no_verdicts(out):
    texts = [(out / name).read_text(encoding="utf-8") for name in ("players.md", "players.html")]
    for text in (*texts, " ".join(pages(out / "players.pdf"))):
        assert all(s in text for s in ("Roll a six.", "Blow on it.", "16.7%", "30.6%", "about 35%"))
        assert "overpaid" not in text
    assert "overpaid" in (out / "report.md").read_text(encoding="utf-8")


def test_every_file_names_the_checksum_of_its_deck(out):
    checksum = hashlib.sha256((out.parent / "deck.csv").read_bytes()).hexdigest()
    readers = {
        ".pdf": lambda path: PdfReader(path).metadata["/Keywords"],
        ".png": lambda path: Image.open(path).text["Description"],
        ".xlsx": lambda path: str(list(openpyxl.load_workbook(path)["about"].values)),
    }
    files = list(out.glob("[!.]*"))
    assert len({path.suffix for path in files}) == 8
    for path in files:
        text = readers.get(path.suffix, lambda path: path.read_text(encoding="utf-8"))(path)
        assert checksum in text, path.name
        assert "seed 77" in text or '"seed": 77' in text
        assert "The dice are fair" in text or "about.csv" in text
        assert str(out.parent) not in text


def test_a_changed_setting_is_named_and_changes_the_checksum(out, tmp_path):
    other = report(tmp_path, formats="json", settings=load_settings(None, ["zocken.bank=48"]))
    usual, changed = (
        json.loads((each / "report.json").read_text())["provenance"]["settings"]
        for each in (out, other)
    )
    assert (usual["changed"], changed["changed"]) == ({}, {"zocken.bank": 48})
    assert usual["sha256"] != changed["sha256"]


def test_hostile_text_stays_text(out):
    wanted = [text.replace("\x07\x1b", "  ") for text in HOSTILE]
    cells = [row[0] for row in openpyxl.load_workbook(out / "report.xlsx")["players"]][7:13]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in wanted]
    with zipfile.ZipFile(out / "report.xlsx") as book:
        assert not any(b"<f>" in book.read(name) for name in book.namelist())
        assert b"dcterms:modified" not in book.read("docProps/core.xml")
    printed = " ".join(pages(out / "players.pdf"))
    assert all(" ".join(text.split()) in printed for text in wanted)
    rows = csv.DictReader(io.StringIO((out / "players.csv").read_text(encoding="utf-8-sig")))
    assert [row["text"] for row in rows][4:] == [text.replace("=", "'=") for text in wanted]
    markdown = (out / "players.md").read_text(encoding="utf-8")
    assert "| a\\|b |" in markdown
    assert not any(raw in markdown for raw in ("<script>", "\x07"))


def test_hostile_text_stays_text_in_a_plot(tmp_path):
    deck = "name,players,chips,dice,goal\n$\\oops{$\x07<script>,all,1,1,has(6)\n"
    drawn = ElementTree.parse(report(tmp_path, deck, "svg,png") / "odds-by-table-size.svg")
    assert "$\\oops{$" in "".join(drawn.getroot().itertext())
    assert drawn.find(".//{*}script") is None


def test_markdown_links_only_the_plots_that_are_written(out, tmp_path):
    assert "](chips-against-odds.svg)" in (out / "report.md").read_text(encoding="utf-8")
    assert "![" not in (report(tmp_path, formats="md") / "report.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("kind", "value", "number", "format"),
    [
        (t.CHANCE, Fraction(1, 4), 0.25, "0.0%"),
        (t.CHANCE, 0.99996, 0.99996, "0.0000%"),
        (t.CHANCE, 2e-6, 2e-6, "0.00000%"),
        (t.CHANCE, 1e-12, 1e-12, "0.0E+00"),
        (t.CHANCE, 1 - Fraction(1, 10**20), 1 - 1e-15, '">99.999999%"'),
        (t.CHANCE, Marked(0.35, "given"), 0.35, '0.0%" (given)"'),
        (t.ONE_IN, 0.4, 2.5, '"1 in "#,##0.0'),
        (t.DECIMAL, 0.5, 0.5, "#,##0.00"),
        (t.WHOLE, 3, 3, "#,##0"),
    ],
)
def test_a_workbook_holds_numbers_that_never_round_to_a_lie(kind, value, number, format):
    table = t.Table("t", "T", [t.Column("X", kind, lambda x: x)], [value])
    ((_, (cell,)),) = sheet_columns(table)
    assert (cell.value, cell.format) == (number, format)


def test_an_estimate_keeps_its_interval_in_a_workbook():
    column = t.Column("Odds", t.CHANCE, lambda p: Marked(p, "sampled", (0.2, 0.4)))
    columns = sheet_columns(t.Table("t", "T", [column], [0.3]))
    assert [cells[0].value for _, cells in columns] == [0.3, 0.2, 0.4]


def test_the_numbers_behind_a_figure_in_words_follow_it():
    @dataclass
    class Length:
        players: int
        median: Estimate

    column = t.Column("Rounds", t.FIGURES, lambda row: "9 (8 to 11)")
    table = t.Table("t", "T", [column], [Length(4, Estimate(9, 8, 11))], (), Length)
    assert {heading: cell.value for heading, (cell,) in sheet_columns(table)} == {
        "Rounds": "9 (8 to 11)",
        "median": 9,
        "median: 95% from": 8,
        "median: 95% to": 11,
    }


def test_pages_break_between_rows_and_repeat_the_header(tmp_path):
    rows = "".join(f"Card{n}x,{'Größe Ж ' * 30}end{n}x,50%\n" for n in range(40))
    path = report(tmp_path, "name,text,odds\n" + rows, "pdf", paper="letter") / "players.pdf"
    assert list(PdfReader(path).pages[0].mediabox) == [0, 0, 612, 792]
    texts = pages(path)
    assert len(texts) > 1
    for number, text in enumerate(texts, 1):
        assert f"Page {number}" in text
        assert ("One player" in text) == ("Größe Ж" in text)
        assert all((f"Card{n}x" in text) == (f"end{n}x" in text) for n in range(40))


def test_an_endless_text_prints_and_missing_letters_are_told(tmp_path):
    deck = balance.load_deck(write(tmp_path, "d.csv", f"name,text,odds\n骰,{'word ' * 3000},50%\n"))
    written = report_command(Project(), [deck], tmp_path / "out", formats="pdf", trials=0, games=0)
    assert " ".join(pages(written.files[0])).count("word") == 3000
    assert "骰" in written.warnings[-1].text


def test_german_tables_suit_german_excel(tmp_path):
    out = report(tmp_path, formats="csv,md", lang="de")
    cards = pd.read_csv(out / "players.csv", sep=";", decimal=",", index_col="id")
    assert list(cards.loc["six", ["name", "text", "tip"]]) == [
        "Sechs",
        "Würfle eine Sechs.",
        "Pusten.",
    ]
    assert list(cards.loc["told", ["text", "p"]]) == ["Juggle.", 0.35]
    assert "| 16,7% | 30,6% | ja |" in (out / "players.md").read_text(encoding="utf-8")


def test_a_deck_that_was_read_earlier_warns_in_german(tmp_path):
    out = report(tmp_path, "name,odds,copies,name_en\nA,50%,,x\nB,20%,,y\n", "md", lang="de")
    text = (out / "report.md").read_text(encoding="utf-8")
    assert "deck.csv, Spalte copies: eine leere Zelle zählt als 1 Exemplar (Zeilen 2 und 3)" in text
    assert "name_en" not in text


@pytest.mark.parametrize(
    ("deck", "paper", "words"), [(CLUES, "a4", "task deck"), (DECK, "a5", "a4 or letter")]
)
def test_a_sheet_that_cannot_be_made_is_refused(tmp_path, deck, paper, words):
    with pytest.raises(BalanceError, match=words):
        report(tmp_path, deck, "pdf", paper=paper)
