"""The card page's parts, without a server."""

import csv
import io
from dataclasses import replace

import pytest

from balance.games.zocken.deck.draft import Draft
from balance.games.zocken.draft.steps import (
    draft_details,
    draft_grid,
    draft_odds,
    draft_of,
)
from balance.project.project import Project
from balance.sheets.write.clipboard import as_pasted
from balance.studio.source import Source

RUN = Project().plan(4)
DECK = """Artist,Name,Goal,Dice,Rerolls,Keep,Chips
=Ann,Six,has(6),1,0,no,9
Bob,Pair,kind >= 2,2,1,grüner Punkt,3
Cy,Half,sum >= 4,1,0,no,2
"""


def source(tmp_path, text=DECK):
    (tmp_path / "deck.csv").write_text(text, encoding="utf-8")
    return Source((tmp_path / "deck.csv",), None, (), None, 4, None)


def pasted(draft, deck):
    row = draft_details(draft, RUN, deck)[1]
    return next(csv.reader(io.StringIO(row.text), "excel-tab")), row.warning


def test_an_edited_row_keeps_its_other_cells_and_counts_rerolls(tmp_path):
    deck = source(tmp_path).task_deck
    draft = draft_of(deck, "Pair")
    assert draft.rolls == "2"
    cells = ["Bob", "Pair", "kind >= 2", "2", "3", "grüner Punkt", "3"]
    assert pasted(replace(draft, rolls="4"), deck) == (cells, "")


def test_a_new_row_reads_back_as_the_same_card(tmp_path):
    draft = Draft("groups(3, 2)", "5", "3", "yes", name="Six")
    cells, _ = pasted(draft, source(tmp_path).task_deck)
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    new = Project().task_deck(source(tmp_path, DECK + text.getvalue()).paths[0]).cards[-1]
    assert (new.id, new.task) == ("Six 2", draft.task()) and new.chips


def test_a_card_opens_with_its_sides_and_is_copied_back_the_same(tmp_path):
    deck = source(tmp_path, "id,chips,dice,sides,goal\na,3,2,10,sum >= 9\n").task_deck
    draft = draft_of(deck, "a")
    assert draft.task() == deck.cards[0].task and draft.dice == "2d10"
    assert pasted(replace(draft, dice="3"), deck)[0] == ["a", "3", "3", "", "sum >= 9"]


def test_a_missing_column_is_told(tmp_path):
    _, warning = pasted(Draft("most sum", "2", players="2"), source(tmp_path).task_deck)
    assert "no column for players" in warning


def test_a_faulty_row_can_be_opened(tmp_path):
    deck = source(tmp_path, DECK.replace("kind", "knid")).task_deck
    assert draft_of(deck, "Pair").goal == "knid >= 2"


def test_pasted_text_stays_text():
    cells = ["=1+1", "@a", "007", "1-2", "-3", "0.25", "a\tb", '"x', '=A1&"\n"']
    assert next(csv.reader(io.StringIO(as_pasted(cells)), "excel-tab")) == [
        *('="=1+1"', '="@a"', '="007"', '="1-2"', "-3", "0.25", "a\tb", '"x', ' =A1&"\n"')
    ]


def test_a_card_is_not_priced_against_its_old_self(tmp_path):
    deck = source(tmp_path).task_deck
    draft = draft_of(deck, "Six")

    def neighbours(draft):
        return [row.name for row in draft_details(draft, RUN, deck)[0].neighbours.rows]

    assert "Six" not in neighbours(draft)
    assert "Six" in neighbours(replace(draft, id=""))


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
    details, _ = draft_details(Draft("max > 5", "1"), RUN, source(tmp_path).task_deck)
    assert details.warnings == ["This card is the same task as Six."]


def advice(tmp_path, draft):
    return draft_details(draft, RUN, source(tmp_path).task_deck)[0].pay


def test_a_range_names_the_neighbours_that_do_not_limit_it(tmp_path):
    assert "not held to the chips of Half:" in advice(tmp_path, Draft("sum <= 3", "1"))
    assert "not held" not in advice(tmp_path, Draft("sum >= 2", "1"))


def test_a_guess_is_not_advice(tmp_path):
    said = advice(tmp_path, Draft("most sum", "2", players="2"))
    assert "rough guess" in said and "should" not in said


def test_a_text_that_contradicts_the_dice_is_told():
    details, _ = draft_details(Draft("has(6)", "2", text="Roll three dice."), RUN, None)
    (warning,) = details.warnings
    assert "three dice" in warning
