"""The card page's parts, without a server."""

import csv
import io
from dataclasses import asdict
from hashlib import sha256
from zipfile import ZipFile

import openpyxl
import pytest

from balance.explain.readback import read_back
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.deck.draft import Draft
from balance.games.zocken.draft.editing import editing
from balance.games.zocken.draft.stated import stated
from balance.games.zocken.draft.steps import (
    draft_details,
    draft_grid,
    draft_odds,
)
from balance.project.project import Project
from balance.sheets.deck import shuffled
from balance.sheets.read.workbook import SPACES
from balance.sheets.sheet import Row, Sheet
from balance.sheets.write.clipboard import as_pasted, formula_columns
from balance.studio import card
from balance.studio.source import Source
from balance.text.language import speaking
from tests.studio.small_deck import DECK, source

RUN = Project().plan(4)


def opened(tmp_path, text=DECK):
    return source(tmp_path, text).project.task_deck(tmp_path / "deck.csv")


def details(deck, **query):
    return draft_details(editing(deck, query), RUN, deck)[0]


def paste(deck, **query):
    return draft_details(editing(deck, query), RUN, deck)[1]


def cells(deck, **query):
    (piece,) = paste(deck, **query).pieces
    return piece.text.split("\t")


def test_an_edited_row_keeps_its_other_cells_and_counts_rerolls(tmp_path):
    deck = opened(tmp_path)
    assert editing(deck, {"id": "Pair"}).draft.rolls == "2"
    row = ["Bob", "Pair", "kind >= 2", "2", "3", "grüner Punkt", "3"]
    assert cells(deck, id="Pair", rolls="4") == row


def test_a_new_row_reads_back_as_the_same_card(tmp_path):
    typed = {"goal": "groups(3, 2)", "dice": "5", "rolls": "3", "keep": "yes", "name": "Six"}
    text = io.StringIO()
    csv.writer(text).writerow(cells(opened(tmp_path), **typed))
    deck = opened(tmp_path, DECK + text.getvalue())
    new = deck.cards[-1]
    assert (new.id, new.task) == ("Six 2", Draft(**typed).task()) and new.chips
    followed = editing(deck, typed | {"becomes": "Six 2"})
    assert (followed.id, followed.edits, followed.is_new) == ("Six 2", {}, False)


def test_a_card_opens_with_its_sides_and_is_copied_back_the_same(tmp_path):
    deck = opened(tmp_path, "id,chips,dice,sides,goal\na,3,2,10,sum >= 9\n")
    assert editing(deck, {"id": "a"}).draft.dice == "2d10"
    assert cells(deck, id="a") == ["a", "3", "2", "10", "sum >= 9"]
    assert cells(deck, id="a", dice="3") == ["a", "3", "3", "", "sum >= 9"]


def test_missing_columns_are_told(tmp_path):
    typed = {"goal": "most sum", "dice": "2", "players": "2", "penalty": "1", "tip": "Go."}
    assert "no column for players, penalty and tip" in paste(opened(tmp_path), **typed).warnings[0]


def test_a_faulty_row_can_be_opened(tmp_path):
    deck = source(tmp_path, DECK.replace("kind", "knid")).task_decks[0]
    assert editing(deck, {"id": "Pair"}).draft.goal == "knid >= 2"


BOTH = "id,name,text,tip,name_de,text_de,dice,goal\na,Six,A six.,Hope.,Sechs,Eine 6.,1,has(6)\n"


def test_each_language_edits_its_own_columns_or_the_only_one(tmp_path):
    deck = opened(tmp_path, BOTH)
    with speaking("de"):
        edit = editing(deck, {"id": "a", "text": "Neu.", "tip": "Hoffe."})
        assert (edit.draft.name, edit.edits) == ("Sechs", {"text_de": "Neu.", "tip": "Hoffe."})
    assert editing(deck, edit.address).draft.text == "A six."
    assert cells(deck, **edit.address)[2:6] == ["A six.", "Hoffe.", "Sechs", "Neu."]
    assert paste(deck, **edit.address).warnings == ['text (C2) still says: "A six."']


def test_a_changed_task_points_out_every_text_and_tip(tmp_path):
    deck = opened(tmp_path, BOTH)
    told = paste(deck, id="a", dice="2").warnings
    assert [each.split()[0] for each in told] == ["text", "text_de", "tip"]


def test_a_renamed_card_is_a_variant_unless_told_otherwise(tmp_path):
    deck = opened(tmp_path, BOTH + "Total: 1\n")
    variant = paste(deck, id="a", name="Big Six")
    assert variant.pieces[0][:3:2] == ("A3", "big-six\tBig Six\tA six.\tHope.\t\t\t1\thas(6)")
    assert "insert an empty row above row 3" in variant.where
    assert cells(deck, id="a", name="Big Six", **{"as": "same"})[:2] == ["a", "Big Six"]
    assert not paste(opened(tmp_path), id="Pair", name="Six", **{"as": "same"}).pieces


def test_edits_outlast_a_change_a_move_and_a_deletion(tmp_path):
    typed = editing(opened(tmp_path), {"id": "Half", "dice": "2"}).address
    head, six, pair, half = DECK.splitlines(keepends=True)
    moved = paste(opened(tmp_path, head + half.replace("no,2", "no,7") + six), **typed)
    assert moved.pieces[0][:3:2] == ("A2", "Cy\tHalf\tsum >= 4\t2\t0\tno\t7")
    assert not paste(opened(tmp_path, DECK.replace("4,1", "4,3")), **typed).pieces
    gone = paste(opened(tmp_path, head + six + pair), **typed)
    assert gone.pieces[0][:3:2] == ("A4", "\tHalf\tsum >= 4\t2\t0\tno\t2")


def test_a_card_without_a_name_is_not_taken_for_the_one_in_its_row(tmp_path):
    deck = opened(tmp_path, "dice,goal\n1,has(6)\n2,sum > 7\n")
    typed = editing(deck, {"id": "row-2", "dice": "3"}).address
    assert editing(opened(tmp_path, "dice,goal\n2,sum > 7\n1,has(6)\n"), typed).id == "row-3"
    assert editing(opened(tmp_path, "dice,goal\n2,sum > 7\n"), typed).is_new


@pytest.mark.parametrize(
    "cell", ["=A1", '"a\nb"', '"""x"" y"', '"0,5"', "3.10.2024", "007", "12%", "TRUE", "x ", "'x"]
)
def test_a_cell_that_pasting_would_alter_is_left_out(cell, tmp_path):
    deck = opened(tmp_path, f"id,dice,note,goal,keep\na,1,{cell},has(6),no\n")
    found = paste(deck, id="a", dice="2", goal="has(5)").pieces
    assert [piece[:3] for piece in found] == [("B2", "B2", "2"), ("D2", "D2", "has(5)")]


def test_a_text_of_several_lines_is_pasted_inside_its_cell(tmp_path):
    found = paste(opened(tmp_path, BOTH), id="a", text="One,\ntwo", dice="2").pieces
    assert [(p.first, p.text, p.inside) for p in found] == [
        ("G2", "2", False),
        ("C2", "One,\ntwo", True),
    ]


def test_annotations_between_the_columns_are_left_out(tmp_path):
    deck = opened(tmp_path, "id,dice,balance_odds,goal\na,1,x,has(6)\n")
    assert cells(deck, id="a", dice="2") == ["2"]


def test_formulas_and_merged_cells_of_a_workbook_are_spared(tmp_path):
    book = openpyxl.Workbook()
    for row in ("id dice goal note", "a 1 has(6) =B2", "b 1 has(5) x"):
        book.active.append(row.split())
    book.active.merge_cells("B2:B3")
    book.save(tmp_path / "deck.xlsx")
    deck = Project().task_deck(tmp_path / "deck.xlsx")
    assert formula_columns(deck.sheet, 2) == {3}
    assert cells(deck, id="b", goal="has(4)") == ["has(4)"]
    refused = paste(deck, id="b", dice="2")
    assert not refused.pieces and "merged cells at B3" in refused.where


def test_formulas_of_an_ods_file_are_found(tmp_path):
    spaces = " ".join(f'xmlns:{name}="{space}"' for name, space in SPACES.items())
    with ZipFile(path := tmp_path / "deck.ods", "w") as file:
        file.writestr(
            "content.xml",
            f'<table:table {spaces} table:name="Deck">'
            '<table:table-row table:number-rows-repeated="2"/>'
            '<table:table-row><table:table-cell table:number-columns-repeated="2"/>'
            '<table:table-cell table:formula="of:=1"/></table:table-row></table:table>',
        )
    rows = tuple(Row(number, ("",) * 4) for number in (1, 2, 3))
    sheet = Sheet(path, "ods", rows, name="Deck", sha256=sha256(path.read_bytes()).hexdigest())
    assert [formula_columns(sheet, row) for row in (2, 3)] == [set(), {2}]


def test_given_odds_stay_and_a_lock_is_told(tmp_path):
    deck = opened(tmp_path, "id,dice,goal,odds,locked\na,1,,35%,dice\n")
    found = paste(deck, id="a", goal="has(6)", dice="2")
    assert [piece[:3] for piece in found.pieces] == [("B2", "C2", "2\thas(6)")]
    assert "locked: dice" in found.warnings[0] and "given odds stay" in found.warnings[1]


def test_a_second_deck_and_an_expansion_have_their_own_rows(tmp_path):
    for name, id in (("a", "x"), ("b", "x"), ("c", "y")):
        (tmp_path / f"{name}.csv").write_text(f"id,name,dice,goal\n{id},{name},1,has(6)\n")
    two = Source((tmp_path / "a.csv", tmp_path / "b.csv"), None, (), None, 4, None)
    assert card._form(two, {"deck": "1", "id": "x"})["fields"]["name"] == "b"
    deck = shuffled([Project().task_deck(tmp_path / name) for name in ("a.csv", "c.csv")])
    assert "c.csv, row 2" in paste(deck, id="y").where
    assert "c.csv, row 3" in paste(deck, id="y", name="z").where


@pytest.mark.parametrize(
    ("draft", "fields"),
    [
        (Draft(text="Roll five dice up to three times, keeping any."), "5 3 yes"),
        (Draft(text="Würfle mit fünf Würfeln bis zu dreimal. Behalte beliebige."), "5 3 yes"),
        (Draft(text="Roll 2d8 as often as you like."), "2d8 unlimited"),
        (Draft(dice="2d10", text="Roll three dice."), "3d10"),
        (Draft(dice="3", rolls="2", keep="lock", text="Roll three dice twice, keeping any."), ""),
        (
            Draft(text="Wirf fünf Würfel bis zu dreimal und lege beliebig viele beiseite."),
            "5 3 yes",
        ),
        (Draft(rolls="2", text="Roll two d8 once."), "2d8 1"),
        (Draft(dice="2", text="Roll two d8! Get a pair."), "2d8"),
        (Draft(text="Roll 2d8! Get a pair."), "2d8"),
        (Draft(keep="yes", text="Dice set aside stay aside."), "lock"),
        (Draft(text="Roll two d8 and a d6."), ""),
        (Draft(text="Roll 2d8 + 3 dice."), ""),
        (Draft(text="Two dice show a six."), ""),
        (Draft(text="Roll two eight-sided dice."), ""),
    ],
)
def test_what_a_text_states_is_offered(draft, fields):
    assert list(stated(draft).values()) == fields.split()


@pytest.mark.parametrize("lang", ["en", "de"])
@pytest.mark.parametrize(
    "draft",
    [
        Draft("has(6)", "5", "2", "yes"),
        Draft("has(6)", "1"),
        Draft("has(6)", "2d8", "3", "lock"),
        Draft("has(6)", "2d6 attack + 1d8 defence", "unlimited"),
        Draft("sum > 1", "4d{-1,0,1}", "2"),
        Draft("has(6)", "13", "14", "yes", "2"),
        Draft("most sum", "3", "2", "yes", "all"),
        Draft("every has(6)", "3", "3"),
        Draft("versus sum > sum of rival", "3", "2", "yes", "2"),
    ],
)
def test_a_card_in_our_own_words_fills_in_that_card(draft, lang):
    task, players = draft.task(), draft.read("players")
    with speaking(lang):
        text = read_back(task.goal, task.dice, task.rolls, task.keep, players)
        filled = Draft(draft.goal, text=text, **card.translated(stated(Draft(text=text))))
    assert (filled.task(), filled.read("players")) == (task, players)
    assert stated(filled) == {} and contradictions(filled.card()) == ()


def test_proposed_cells_are_german_on_a_german_page():
    with speaking("de"):
        cells = card.translated({"keep": "yes, stuck(1)", "rolls": "unlimited", "name": "no"})
    assert cells == {"keep": "ja, stuck(1)", "rolls": "beliebig", "name": "no"}


def test_pasted_text_stays_text():
    cells = ["=1+1", "@a", "007", "1-2", "-3", "0.25", "a\tb", '"x', '=A1&"\n"']
    assert next(csv.reader(io.StringIO(as_pasted(cells)), "excel-tab")) == [
        *('="=1+1"', '="@a"', '="007"', '="1-2"', "-3", '="0.25"', "a\tb", '"x', ' =A1&"\n"')
    ]


def test_a_card_is_not_priced_against_its_old_self(tmp_path):
    def neighbours(**query):
        return [row.name for row in details(opened(tmp_path), id="Six", **query).neighbours.rows]

    assert "Six" not in neighbours()
    assert "Six" in neighbours(name="Other")


@pytest.mark.parametrize(
    "goal", ["stright >= 5", "  sum >  3 and\n stright >= 5", "sum > 3 and " * 9 + "stright >= 5"]
)
def test_a_fault_is_marked_where_it_was_typed(goal):
    (fault,) = draft_odds(Draft(goal, "5"), RUN)
    assert goal[fault.start : fault.end] == "stright" and '"straight"' in fault.message


def test_each_faulty_field_is_named():
    faults = draft_odds(Draft("sum >", "x", "0", "maybe", "7"), RUN)
    assert [fault.field for fault in faults] == ["goal", "dice", "rolls", "keep", "players"]


def test_the_grid_has_a_die_and_a_roll_more_or_fewer():
    grid = draft_grid(Draft("has(6)", "2", "2"), RUN)
    assert [[cell.text for cell in cells] for _, cells in grid.rows] == [
        [f"{1 - (5 / 6) ** (dice * rolls):.1%}" for rolls in (1, 2, 3)] for dice in (1, 2, 3)
    ]


def test_a_card_that_the_deck_has_under_another_formula_is_told(tmp_path):
    found = details(opened(tmp_path), goal="max > 5", dice="1")
    assert found.warnings == ["This card is the same task as Six."]


def advice(tmp_path, draft):
    return details(opened(tmp_path), **asdict(draft)).pay


def test_a_range_names_the_neighbours_that_do_not_limit_it(tmp_path):
    assert "not held to the chips of Half:" in advice(tmp_path, Draft("sum <= 3", "1"))
    assert "not held" not in advice(tmp_path, Draft("sum >= 2", "1"))


def test_a_guess_is_not_advice(tmp_path):
    said = advice(tmp_path, Draft("most sum", "2", players="2"))
    assert "rough guess" in said and "should" not in said


def test_a_text_that_contradicts_the_dice_is_told():
    (warning,) = details(None, goal="has(6)", dice="2", text="Roll three dice.").warnings
    assert "three dice" in warning
