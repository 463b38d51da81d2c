"""Market Day, the example of a dice game of one's own, from `init` to the printed matter."""

import csv
import json
import re
from pathlib import Path

import pytest
from pypdf import PdfReader

from balance.cli import main
from balance.project.project import Project
from balance.studio.games import games_of
from balance.studio.overview import overview_of

CARDS = Path(__file__).parents[1] / "cards"
LACKING = re.compile(r"extra\s+roll|buy it|\bbank\b|\bhands\b|\bdealt\b|\bswap", re.IGNORECASE)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command on the market game, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line, config=CARDS / "market.toml", code=0):
        with pytest.raises(SystemExit) as exit:
            main([*line.split(), *(["--config", str(config)] if config else [])])
        out, err = capsys.readouterr()
        assert exit.value.code == code, out + err
        return err if code else out

    return run


def cards(path=CARDS / "market.csv"):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def test_safe_and_risky_cards_gain_about_the_same_and_draw_no_warning(run):
    found = json.loads(run("rewards --format json"))
    levels = {each["level"] for each in (*found["findings"], *found["warnings"])}
    assert levels <= {"note", "fine"}
    odds = {card["id"]: card["p"] for card in found["cards"]}
    gains = [
        odds[card["id"]] * int(card["chips"]) - (1 - odds[card["id"]]) * int(card["penalty"])
        for card in cards()
    ]
    assert max(gains) < 1.2 * min(gains)
    assert min(odds.values()) < 0.3 and max(odds.values()) > 0.8


def test_a_new_market_project_passes_the_strict_gate(run):
    run("init game --kind market", None)
    assert cards("game/cards/market.csv") == cards()
    assert not Path("game/cards/clues.csv").exists()
    run("check --strict", "game/balance.toml")


def test_an_unknown_kind_of_project_writes_nothing(run):
    assert "zocken or market" in run("init game --kind poker", None, code=2)
    assert not Path("game").exists()


def test_printed_cards_show_their_penalty_and_are_printed_again_if_it_changes(run):
    run("print --out all.pdf")
    risky = [card for card in cards() if card["penalty"] != "0"]
    assert pdf_text("all.pdf").count("Penalty") == len(risky)
    old = (CARDS / "market.csv").read_text(encoding="utf-8").replace(",16,2,", ",16,1,")
    Path("old.csv").write_text(old, encoding="utf-8")
    run("print --out new.pdf --changed-since old.csv")
    text = pdf_text("new.pdf")
    assert [card["name"] for card in cards() if card["name"] in text] == ["Saffron"]
    assert "−2" in text


def test_the_players_read_of_penalties_and_of_nothing_that_the_game_lacks(run):
    run("report --games 0 --trials 0 --formats md,pdf --out out")
    page, sheet = Path("out/players.md").read_text(encoding="utf-8"), pdf_text("out/players.pdf")
    for text in (page, sheet):
        assert "give back its penalty" in text
        assert not LACKING.search(text)
    assert re.search(r"Saffron .*\| +16 \| +2 \|", page)
    assert re.search(r"Saffron 16 −2", sheet)


def test_tune_only_reprices_and_says_why(run):
    deck = (CARDS / "market.csv").read_text(encoding="utf-8").replace(",16,2,", ",3,2,")
    Path("deck.csv").write_text(deck, encoding="utf-8")
    said = " ".join(run("tune deck.csv --out new.csv --vary dice,rolls --games 200 --all").split())
    assert "not trained for a game won by chips" in said
    assert not LACKING.search(said) and "ffect" not in said
    old, new = cards("deck.csv"), cards("new.csv")
    assert int(new[-1]["chips"]) >= 13
    assert [card | {"chips": ""} for card in new] == [card | {"chips": ""} for card in old]


def test_tune_gives_the_warnings_of_its_new_deck_and_the_penalty_that_clears_them(run):
    deck = (CARDS / "market.csv").read_text(encoding="utf-8")
    Path("deck.csv").write_text(deck.replace(",13,2,", ",3,7,"), encoding="utf-8")

    def warnings(command):
        found = json.loads(run(f"{command} --format json"))["findings"]
        return {f["kind"]: f["edits"] for f in found if f["level"] == "warning"}

    told = warnings("tune deck.csv --out new.csv --games 0")
    assert told == warnings("rewards new.csv")
    assert told["outlier"] == told["rarely_picked"]
    assert [edit["field"] for edit in told["outlier"]] == ["penalty"]


def test_tune_and_annotate_name_a_card_that_is_not_worth_picking(run):
    deck = (CARDS / "market.csv").read_text(encoding="utf-8")
    deck = deck.replace(",13,2,", ",13,4,").replace(",10,2,", ",3,2,")
    Path("deck.csv").write_text(deck, encoding="utf-8")
    found = json.loads(run("tune deck.csv --out new.csv --games 0 --format json"))["findings"]
    again = json.loads(run("rewards new.csv --format json"))["findings"]
    named, wanted = (
        {each["card"] for each in findings if each["kind"] == "rarely_picked"}
        for findings in (found, again)
    )
    assert named == wanted and "truffles" in named and "honey-pots" not in named
    run("annotate deck.csv --out notes.csv")
    assert "hardly ever worth picking" in cards("notes.csv")[-2]["balance_note"]


@pytest.mark.parametrize("box", [2, 3])
def test_invented_cards_fit_the_box(run, box):
    found = json.loads(run(f"invent --odds 20-70% --format json --set zocken.dice_in_box={box}"))
    assert max(int(card["dice"].split("d")[0]) for card in found["cards"]) == box


def test_the_studio_shows_penalties_and_asks_for_a_full_market():
    project = Project.load(CARDS / "market.toml", ["zocken.market=20"])
    (deck,), plan = project.decks([]), project.plan(4, 0, None, games=0)
    shown = {each.column.heading: each.texts for each in overview_of(deck, plan).table.shown}
    assert [text or "0" for text in shown["Penalty"]] == [card["penalty"] for card in cards()]
    assert "20 cards to fill the market" in games_of(deck, plan).about
