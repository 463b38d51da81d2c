"""`annotate`: the designer's own sheet, with figures that are right, fresh and never read back."""

import csv
import io
import json
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest

import balance
from balance.project.project import Project
from balance.project.publishing import annotated_file
from balance.settings import Settings, reading_of
from balance.sheets.headings import ANNOTATIONS
from balance.sheets.read.files import load_sheets
from balance.sheets.write.edit import write_grid
from balance.studio.faults import sound_decks

DECK = """\
id,name,chips,dice,goal,odds
even,Even,1,1,count(even) == 1,
six,Six,3,1,sum == 6,
five,Five,3,1,sum == 5,
told,=Told,,,,7/20
easy,Easy,5,1,sum >= 2,
"""
TABLES = """\
My deck

name,chips,dice,goal,balance_remark
Six,3,1,sum == 6,mine
# the rest is new
Later,,,,
Total,3,,,

goal,dice,name,chips,rolls,keep,players,text
sum == 7,2,Seven,3,1,no,1,Roll a seven
"""
CLUES = "card,clue,strength\nOwl,I hoot.,0.5\nOwl,I fly.,0.5\nCat,I purr.,\nCat,I nap.,\n"


def rows(name):
    return list(csv.reader(io.StringIO(Path(name).read_text("utf-8-sig"))))


def cards(name):
    header, *below = rows(name)
    return {row[0]: dict(zip(header, row, strict=True)) for row in below}


def read(name):
    deck = balance.load_deck(name)
    return deck.cards, deck.skipped, [text.replace(name, "") for text in deck.warnings]


def test_figures_and_their_printed_forms(here):
    Path("d.csv").write_text(DECK)
    assert here("annotate d.csv --out a.csv")[0] == 0
    found = cards("a.csv")
    assert float(found["six"]["balance_odds"]) == pytest.approx(1 / 6)
    assert (found["six"]["balance_odds_text"], found["six"]["balance_one_in"]) == (
        "16.7%",
        "1 in 6",
    )
    assert "6" in found["six"]["balance_read_back"]
    assert (found["easy"]["balance_verdict"], found["easy"]["balance_pay"]) == ("overpaid", "1")
    assert found["told"]["balance_odds_text"] == "35.0% (given)"
    assert found["told"]["balance_verdict"] == "unpriced"
    assert [row[:6] for row in rows("a.csv")] == rows("d.csv")


def test_a_clue_card_has_its_figures_on_every_row(here):
    Path("d.csv").write_text(CLUES)
    assert here("annotate d.csv --out a.csv")[0] == 0
    header, *below = rows("a.csv")
    assert below[0][3:] == below[1][3:]
    assert float(below[0][3]) == pytest.approx(1 - balance.clues_table("d.csv").unsolved[0])
    assert cards("a.csv")["Cat"]["balance_odds_text"].endswith("(assumed)")
    assert set(header[3:]) | set(balance.annotate("tasks.csv").columns[1:]) == ANNOTATIONS


@pytest.mark.parametrize("text", [DECK, TABLES, CLUES], ids=["tasks", "tables", "clues"])
@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "ods", "json", "toml"])
def test_it_reads_the_same_and_a_second_run_changes_nothing(here, text, suffix):
    Path("typed.csv").write_text(text)
    grid = rows("typed.csv")
    write_grid(
        grid[2:4] if text is TABLES and suffix in ("json", "toml") else grid, Path(f"d.{suffix}")
    )
    balance.annotate(f"d.{suffix}", f"a.{suffix}")
    assert read(f"a.{suffix}") == read(f"d.{suffix}")
    balance.annotate(f"a.{suffix}", f"b.{suffix}")
    reading = reading_of(Settings())
    first, second = (load_sheets(Path(f"{name}.{suffix}"), None, reading)[0].rows for name in "ab")
    assert first == second


def test_a_row_that_is_no_longer_a_card_loses_its_figures(here):
    Path("d.csv").write_text(TABLES)
    balance.annotate("d.csv", "a.csv")
    edited = rows("a.csv")
    edited[3][2:4] = ["", ""]
    edited[9][0] = "sum == 12"
    write_grid(edited, Path("a.csv"), force=True)
    balance.annotate("a.csv", "a.csv", force=True)
    again = rows("a.csv")
    assert [cell for cell in again[3] if cell] == ["Six", "3", "mine"]
    assert again[9][again[8].index("balance_odds_text")] == "2.8%"
    assert again[8].count("balance_odds") == 1


def test_an_idea_in_a_list_loses_its_figures(here):
    Path("d.csv").write_text(DECK)
    balance.annotate("d.csv", "a.json")
    entries = json.loads(Path("a.json").read_text())
    del entries[0]["goal"], entries[0]["dice"]
    Path("a.json").write_text(json.dumps(entries))
    balance.annotate("a.json", "b.json")
    assert json.loads(Path("b.json").read_text())[0] == {"id": "even", "name": "Even", "chips": 1}


def test_a_wider_table_typed_below_keeps_its_cells(here):
    Path("d.csv").write_text("name,dice,goal\nSix,1,sum == 6\n")
    balance.annotate("d.csv", "a.csv")
    with open("a.csv", "a") as file:
        file.write("\nname,dice,goal,rolls,keep\nTwice,1,sum == 6,2,no\n")
    frame = balance.annotate("a.csv", "b.csv")
    assert list(frame.balance_odds) == pytest.approx([1 / 6, 11 / 36])
    assert read("b.csv") == read("a.csv")


def test_a_split_cell_does_not_hide_among_the_annotations(here):
    Path("d.csv").write_text(DECK)
    balance.annotate("d.csv", "a.csv")
    with open("a.csv", "a") as file:
        file.write("new,New,1,,,0,35\n")
    with pytest.raises(balance.BalanceError, match='"0,35"'):
        balance.load_deck("a.csv")


@pytest.mark.parametrize(
    "line", ["tune a.csv --out new.csv --games 0", "fit played.csv --deck a.csv --out new.csv"]
)
def test_a_changed_deck_keeps_no_old_figures(here, line):
    Path("d.csv").write_text(DECK if "tune" in line else CLUES)
    Path("played.csv").write_text("card,guessers,clues,solved\nOwl,3,1 2,yes\n")
    balance.annotate("d.csv", "a.csv")
    code, out, err = here(line)
    assert code == 0
    assert "balance annotate" in " ".join((out + err).split())
    assert not any(
        row[key] for row in cards("new.csv").values() for key in ANNOTATIONS & row.keys()
    )


@pytest.mark.parametrize(
    "more", ["--out d.csv", "--out tasks.csv", "--with m.csv --out m.csv --force"]
)
def test_it_overwrites_no_deck_unasked(here, more):
    Path("d.csv").write_text(DECK)
    Path("m.csv").write_text("id,dice,goal\nm,1,sum == 1\n")
    before = {path: path.read_bytes() for path in Path().glob("*.csv")}
    assert here(f"annotate d.csv {more}")[0] == 2
    assert before == {path: path.read_bytes() for path in before}


def test_text_stays_text_in_a_workbook(here):
    Path("d.csv").write_text(DECK.replace("Easy", "=1+1"))
    balance.annotate("d.csv", "a.xlsx")
    last = list(openpyxl.load_workbook("a.xlsx").active.rows)[-1]
    assert [cell.data_type for cell in last if str(cell.value).startswith("=1+1")] == ["s", "s"]
    assert last[6].value == pytest.approx(5 / 6)


def test_an_expansion_is_judged_with_its_deck_and_downloaded_with_it(here):
    Path("d.csv").write_text(DECK)
    Path("m.csv").write_text("id,chips,dice,goal\nm,1,2,sum == 2\n")
    assert here("annotate d.csv --with m.csv --only m.csv --out a.csv")[0] == 0
    assert cards("a.csv")["m"]["balance_verdict"] == "underpaid"
    name, data = annotated_file(Project(), balance.load_deck(["d.csv", "m.csv"]))
    assert name == "d-annotated.zip"
    assert ZipFile(io.BytesIO(data)).read("m-annotated.csv") == Path("a.csv").read_bytes()


def test_sampled_odds_carry_their_interval(here):
    goal = "kind >= 3 or can_sum(280)"  # no likelier than three alike, but too big to solve
    Path("d.csv").write_text(f"id,dice,goal\na,14d20,{goal}\n")
    balance.annotate("d.csv", "a.csv")
    card = cards("a.csv")["a"]
    assert "(sampled, " in card["balance_odds_text"]
    low, odds, high = (float(card[f"balance_odds{end}"]) for end in ("_low", "", "_high"))
    assert low < odds < high
    assert not card["balance_one_in"]


def test_a_download_says_why_a_faulty_row_has_no_figures(here):
    Path("d.csv").write_text(DECK.replace("sum == 5", "sum =="))
    _, data = annotated_file(Project(), *sound_decks(Project(), ["d.csv"]))
    Path("a.csv").write_bytes(data)
    card = cards("a.csv")["five"]
    assert card["balance_note"]
    assert not card["balance_odds"]


def test_a_fitted_card_has_an_interval_and_is_not_called_exact(here):
    """With one clue and one guesser, the card is solved as often as its clue is strong."""
    Path("d.csv").write_text(
        "card,clue,strength,strength_low,strength_high,strength_rounds\n"
        "Owl,I hoot.,0.5,0.3,0.8,10\nCat,I purr.,0.5,,,\n"
    )
    balance.annotate("d.csv", "a.csv", players=2)
    owl, cat = cards("a.csv").values()
    figures = [float(owl[f"balance_odds{end}"]) for end in ("_low", "", "_high")]
    assert figures == pytest.approx([0.3, 0.5, 0.8], abs=0.005)
    assert owl["balance_odds_text"].startswith("50.0% (fitted, ")
    assert (owl["balance_method"], owl["balance_mean_slot"]) == ("fitted", "")
    assert (cat["balance_method"], cat["balance_odds_low"]) == ("exact", "")


def test_the_note_says_where_no_keeping_was_assumed(here):
    Path("d.csv").write_text(
        "id,dice,rolls,goal\nonce,2,1,sum == 7\ntwice,2,2,sum == 7\n\n"
        "id,dice,rolls,keep,goal\ntold,2,2,no,sum == 8\n"
    )
    notes = balance.annotate("d.csv").balance_note
    assert ["No keeping was assumed" in note for note in notes] == [False, True, False]


@pytest.mark.parametrize("text", [DECK.replace("7/20", "0.125"), CLUES], ids=["tasks", "clues"])
@pytest.mark.parametrize(("suffix", "separator"), [("csv", ";"), ("tsv", "\t")])
def test_a_new_csv_in_german_suits_german_excel(here, text, suffix, separator):
    Path("d.csv").write_text(text)
    balance.annotate("d.csv", "d.xlsx")
    assert here(f"annotate d.xlsx --out a.{suffix} --lang de")[0] == 0
    lines = Path(f"a.{suffix}").read_text("utf-8-sig").splitlines()
    found = csv.DictReader(lines, delimiter=separator)
    assert all(card["balance_odds"].startswith("0,") for card in found)
    assert read(f"a.{suffix}") == read("d.csv")
    assert here("annotate d.csv --out own.csv --lang de")[0] == 0
    assert Path("own.csv").read_text("utf-8-sig").partition("\n")[0].count(";") > 5
    assert read("own.csv") == read("d.csv")
    assert here("annotate d.csv --out d.csv --force --lang de")[0] == 0
    assert ";" not in Path("d.csv").read_text("utf-8-sig").partition("\n")[0]
