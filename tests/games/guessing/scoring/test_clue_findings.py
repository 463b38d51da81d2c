from collections import Counter

import pytest

from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.scoring.findings import card_faults
from balance.games.guessing.scoring.measure import measure_clues
from balance.games.guessing.scoring.plots import clue_plots
from balance.project.load import load_deck
from balance.results import plots as plot_style
from balance.results.data import as_data
from balance.run import plan


def answer(tmp_path, text):
    path = tmp_path / "clues.csv"
    path.write_text(text)
    return measure_clues(ClueAnalysis(load_deck(path), plan(4)))


def test_a_deck_without_strengths_is_linted_by_row(tmp_path):
    found = answer(tmp_path, "card,number,clue\nOwl,3,An owl.\nOwl,1,I hoot.\nOwl,1,I fly.\n")
    rows = {fault["rule"]: fault["row"] for fault in as_data(found)["lint"]}
    assert rows == {"answer_in_clue": 2, "repeated_number": 4, "missing_number": 2}
    assert "default of 10%" in str(found.notices[0])


def test_a_big_deck_is_summed_up_and_drawn_whole(tmp_path):
    rows = [f"Card {n},thing,Fact {n}-{slot},0.9" for n in range(61) for slot in range(5)]
    found = answer(tmp_path, "\n".join(["card,category,clue,strength", *rows]))
    assert as_data(found)["categories"][0]["too_easy"] == 61
    messages = [finding["message"] for finding in as_data(found)["findings"]]
    assert len(messages) < 10
    assert any(message.startswith("56 more cards are too easy") for message in messages)
    with plot_style.drawing():
        figure = clue_plots(found.table())[0].draw()
    drawn = {text.get_text() for axes in figure.axes for text in axes.texts}
    assert drawn == {f"Card {n}" for n in range(61)}
    assert "Only the 25 quickest" in clue_plots(found.table())[0].brief.caption


def test_a_fitted_card_is_never_called_exact_and_has_its_interval(tmp_path):
    rows = "".join(f"Owl,Fact {at},0.1,0.08,0.12,40\n" for at in range(10))
    found = answer(
        tmp_path, "card,clue,strength,strength_low,strength_high,strength_rounds\n" + rows
    )
    (card,) = found.cards
    low, high = card.unsolved_interval
    # The three guessers' last guesses follow 8, 9 and 10 clues.
    assert 0.88**27 < low < card.unsolved == pytest.approx(0.9**27)
    assert card.unsolved < high < 0.92**27
    tables = found.table(), found.points.shares_table()
    cells = {each.column.heading: each.texts for table in tables for each in table.shown}
    assert cells["Unsolved"][0].startswith("5.8% (fitted, ")
    assert set(cells["Method"]) == {"fitted"}
    assert "uses about" in found.findings[0].text


def test_every_fault_has_its_own_finding_before_they_are_folded(tmp_path):
    path = tmp_path / "clues.csv"
    rows = [f"Card{n},I am Card{n} {slot},0.9" for n in range(9) for slot in range(5)]
    path.write_text("\n".join(["card,clue,strength", *rows]))
    faults = card_faults(ClueAnalysis(load_deck(path), plan(4)))
    assert Counter(each.kind for each in faults) == {"too_easy": 9, "answer_in_clue": 45}
