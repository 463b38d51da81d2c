"""What a designer reads last on a terminal."""

import warnings

import pytest

from balance.cli import console, main
from balance.sim.compiled import Compiling
from balance.text.language import speaking
from balance.text.seats import seat_name

HEAD = "id,chips,dice,rolls,goal\n"
USUAL = "a,1,1,1,sum > 1\nb,2,1,1,sum > 3\nc,3,1,1,sum > 4\nd,4,1,1,sum > 5\n"


@pytest.fixture
def deck(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text):
        (tmp_path / "deck.csv").write_text(text, "utf-8")
        return "deck.csv"

    return write


@pytest.fixture
def words(capsys):
    def words(line):
        with pytest.raises(SystemExit) as exit:
            main(line.split())
        assert not exit.value.code
        return " ".join(capsys.readouterr().out.split())

    return words


def test_seats_run_from_the_first_player_to_the_last():
    assert [seat_name(at, 3) for at in range(3)] == ["First player", "Second player", "Last player"]
    with speaking("de"):
        assert [seat_name(at, 2) for at in range(2)] == ["Erster Spieler", "Letzter Spieler"]


def test_a_card_that_pays_the_most_is_made_easier(words, deck):
    text = words(f"rewards {deck(HEAD + USUAL + 'rare,5,2,1,sum == 12')}")
    assert "pay more" not in text
    assert f"Set rolls to 2. It then succeeds {1 - (35 / 36) ** 2:.1%}" in text


def test_an_impossible_card_is_in_no_band_and_has_no_verdict(words, deck):
    text = words(f"rewards {deck(HEAD + USUAL + 'never,1,1,1,sum > 6')} --all")
    assert "1 impossible" in text and "too wide" not in text
    assert "among 4 priced cards" in text


def test_casual_play_is_left_out_where_it_is_best_play(words, deck):
    assert "casual" not in words(f"odds {deck(HEAD + USUAL)} --trials 0").lower()


def test_a_clue_deck_names_its_easiest_and_hardest_cards(words, deck):
    rows = [
        f"{answer},{n},Hint {answer[::-1]} {n},{strength}"
        for answer, strength in (("Owl", 0.1), ("Fox", 0.2), ("Yak", 0.05))
        for n in range(1, 11)
    ]
    path = deck("\n".join(["answer,number,clue,strength", *rows]))
    text = words(f"clues {path} --trials 0")
    assert "easiest clue card is Fox" in text and "hardest is Yak" in text


def test_a_report_names_its_page_and_with_all_every_file(deck, words, tmp_path):
    line = f"report {deck(HEAD + USUAL)} --out out --games 0 --trials 0 --formats"
    assert "Open out/index.html" in words(f"{line} html,csv").replace("\\", "/")
    text = words(f"{line} csv --all")
    assert all(path.name in text for path in (tmp_path / "out").glob("*.csv"))
    assert "odds.csv" in text


def test_the_help_groups_the_commands(words):
    text = words("--help")
    marks = ["For dice cards: odds", "For clue cards: clues", "For both: report"]
    assert sorted(marks, key=text.index) == marks
    flags = ["--explain Say", "--players N", "--all Show", "--set KEY"]
    assert sorted(flags, key=words("odds --help").index) == flags


def test_odds_keeps_fractions_and_trials_for_all(words, deck):
    line = f"odds {deck(HEAD + USUAL)} --trials 100"
    brief, whole = words(line), words(f"{line} --all")
    assert "83.3%" in brief and "5/6" not in brief and "Trials" not in brief
    assert "5/6" in whole and "Trials a card: 100." in whole


def test_compiling_is_said_once(capsys):
    with console.compile_notices():
        for _ in range(3):
            warnings.warn_explicit("Compiling the game.", Compiling, "balance", 0)
    assert capsys.readouterr().err == "Compiling the game.\n"
