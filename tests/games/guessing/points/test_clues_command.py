"""The scoring rule as `balance clues` gives it."""

import pytest

from balance.api import clues
from balance.errors import BalanceError
from balance.games.guessing.rules import STRENGTH_WORDS
from balance.project.project import Project
from balance.results.data import as_data
from balance.settings import load_settings


@pytest.fixture
def deck(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "deck.csv"
    path.write_text("card,clue,strength\nOwl,I hoot,0.5\nOwl,I fly,0.5\nOwl,I hunt,0.5\n")
    return path


def test_positions_comparisons_and_a_proposal_reach_json(deck):
    asked = {"compare": ["guessing.slots=1..2"], "reader_share": "25%"}
    found = as_data(clues(Project.of(None), deck, players=2, **asked))
    rows = [(each["solved"], each["reader"], each["solver"]) for each in found["positions"]]
    assert rows == [(0.5, 1, 2), (0.25, 2, 1), (0.125, 3, 0)]
    shares = {each["setting"]: each["reader_shares"][0] for each in found["comparisons"]}
    assert shares["guessing.slots=1"]["reader_share"] == 1
    assert shares["guessing.slots=2"]["reader_share"] == 0.75
    assert found["proposal"]["reader_share"] == pytest.approx(0.25, abs=0.01)


def test_a_rule_of_the_race_is_not_compared(deck):
    with pytest.raises(BalanceError, match="simulate --compare"):
        clues(Project.of(None), deck, compare=["guessing.track=50"])


def test_the_plot_is_written_but_not_over_another_file(deck):
    plot = deck.with_name("points.svg")
    clues(Project.of(None), deck, plot=plot)
    assert "<svg" in plot.read_text()
    plot.write_text("a drawing of my own")
    with pytest.raises(BalanceError, match="--force"):
        clues(Project.of(None), deck, plot=plot)


def test_an_unrated_deck_is_told_how_to_rate_and_its_rule_is_not_blamed(deck):
    deck.write_text("card,clue\nOwl,I hoot\nOwl,I fly\n")
    found, plan = clues(Project.of(None), deck).findings
    assert "only once" in str(plan.remedy)
    assert all(word in str(found.remedy) for word in ('"strength"', *STRENGTH_WORDS))


def test_a_played_card_has_its_raw_record(deck):
    deck.with_name("log.csv").write_text("card,guessers,clues,solved\n" + "Owl,3,2,yes\n" * 4)
    deck.with_name("balance.toml").write_text('[decks]\nclues = "deck.csv"\nlog = "log.csv"\n')
    found = clues(Project.of(load_settings()))
    assert as_data(found)["cards"][0]["record"] == {"rounds": 4, "solved": 4, "mean_position": 1}
    assert found.table().shown[1].texts == ("solved 4 times of 4, on the first clue",)


@pytest.mark.parametrize(("low", "high", "warned"), [(0.02, 0.9, False), (0.29, 0.31, True)])
def test_a_seat_is_called_favoured_only_beyond_the_doubt_of_a_fit(deck, low, high, warned):
    rows = f"Owl,I hoot,0.3,{low},{high}\nOwl,I fly,0.001,0.0009,0.0011\nOwl,I hunt,0.001,,\n"
    deck.write_text("card,clue,strength,strength_low,strength_high\n" + rows)
    settings = load_settings(None, ["guessing.order=printed", "guessing.solver_points=[1]"])
    found = clues(Project.of(settings), deck, players=3).findings
    assert any(each.kind == "seat_favoured" for each in found) == warned


def test_a_proposal_says_when_it_breaks_the_limit(deck):
    for share, breaks in (("90%", True), ("25%", False)):
        found = clues(Project.of(None), deck, reader_share=share).findings
        (proposal,) = (each for each in found if each.kind == "proposal")
        assert ("over the limit of 60%" in proposal.text) == breaks


def test_compared_values_that_change_nothing_share_a_row(deck):
    found = clues(Project.of(None), deck, compare=["guessing.slots=1..20"])
    (table,) = found.screen().figures
    assert table.shown[0].texts[1:] == ("slots = 1", "slots = 2", "slots = 3..20")
    assert len(found.comparisons) == 20
