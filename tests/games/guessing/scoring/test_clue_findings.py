from balance.games.guessing.analysis import ClueAnalysis
from balance.decks.read.load import load_deck
from balance.results import plots as plot_style
from balance.run import plan
from balance.views.clues.plots import clue_plots
from balance.views.clues.scored import clues_answer


def answer(tmp_path, text):
    path = tmp_path / "clues.csv"
    path.write_text(text)
    return clues_answer(ClueAnalysis(load_deck(path), plan(4)))


def test_a_deck_without_strengths_is_linted_by_row(tmp_path):
    found = answer(tmp_path, "card,number,clue\nOwl,3,An owl.\nOwl,1,I hoot.\nOwl,1,I fly.\n")
    rows = {fault["rule"]: fault["row"] for fault in found.document["lint"]}
    assert rows == {"answer_in_clue": 2, "repeated_number": 4, "missing_number": 2}
    assert "default of 10%" in found.notices[0]


def test_a_big_deck_is_summed_up_and_drawn_whole(tmp_path):
    rows = [f"Card {n},thing,Fact {n}-{slot},0.9" for n in range(61) for slot in range(5)]
    found = answer(tmp_path, "\n".join(["card,category,clue,strength", *rows]))
    assert found.document["categories"][0]["too_easy"] == 61
    messages = [finding["message"] for finding in found.document["findings"]]
    assert len(messages) < 10
    assert any(message.startswith("56 more cards are too easy") for message in messages)
    with plot_style.drawing():
        figure = clue_plots(found.table)[0].draw()
    drawn = {text.get_text() for axes in figure.axes for text in axes.texts}
    assert drawn == {f"Card {n}" for n in range(61)}
