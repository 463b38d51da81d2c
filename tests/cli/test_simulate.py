import csv
import io
import json
import warnings
from pathlib import Path

import pytest

import balance
from balance.cli import main
from balance.games.zocken.simulate.simulator import ZockenSimulator
from balance.sim.compiled import Compiling
from tests.decks.samples import CLUES, TASKS, write
from tests.render.test_report import Parsed

UNEVEN = "id,chips,odds,copies\nEasy,1,90%,12\nFair,2,50%,12\nHard,3,10%,12\n"
# One card each, won half the time, and equal chips: the game ends in a round with chance 3/4.
COINS = "coins.csv --players 2 --bots simple --set zocken.hand_sizes=1"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    write(tmp_path, "uneven.csv", UNEVEN)
    write(tmp_path, "coins.csv", "id,chips,odds,copies\nCoin,1,50%,2\n")
    write(tmp_path, "never.csv", "id,chips,odds,copies\nNever,1,0%,30\n")
    write(tmp_path, "tasks.csv", TASKS)
    write(tmp_path, "clues.csv", CLUES)

    def run(line):
        with pytest.raises(SystemExit) as exit:
            main(line.split())
        return exit.value.code, *capsys.readouterr()

    return run


def document(run, line):
    code, out, err = run(f"simulate {line} --format json")
    assert code == 0, err
    return json.loads(out)


def test_the_figures_of_a_game_solved_by_hand(run):
    found = document(run, f"{COINS} --games 4000")
    assert (found["games"], found["unfinished"], found["bots"]) == (4000, 0, ["simple"] * 2)
    assert found["rounds"]["mean"] == pytest.approx(4 / 3, abs=0.05)
    assert found["ties"]["value"] == pytest.approx(1 / 3, abs=0.04)
    for seat in found["seats"]:
        assert seat["low"] < seat["win"] < seat["high"]
        assert seat["win"] == pytest.approx(0.5, abs=0.04)


def test_it_starts_with_the_findings_and_fits_80_columns(run):
    out = run("simulate uneven.csv --games 1000 --bots simple --all")[1]
    text = " ".join(out.split())
    assert "1,000 games with 4 simple bots" in text[:140]
    assert "reward does not make up for being dealt it" in text.partition("Wins by seat")[0]
    assert max(map(len, out.splitlines())) <= 80
    rows = csv.DictReader(io.StringIO(run("simulate uneven.csv --games 1000 --format csv")[1]))
    effects = {row["id"]: float(row["effect_value"]) for row in rows}
    assert effects["Hard"] < 0 < effects["Easy"]


@pytest.mark.parametrize("games", [1, 15])
def test_a_few_games_give_no_verdict(run, games):
    found = document(run, f"uneven.csv --games {games}")["findings"]
    assert found[0]["message"].startswith("Too few games")
    assert {each["level"] for each in found} == {"note"}


def test_only_the_seed_changes_the_games(run):
    line = "simulate uneven.csv --games 100 --bots smart,simple,random,simple --format md"
    assert run(line) == run(line) != run(f"{line} --seed 1")


def test_unfinished_games_are_said_first(run):
    found = document(run, "never.csv --games 50 --set zocken.round_limit=5")
    assert found["unfinished"] == 1
    assert found["findings"][0]["message"].startswith("50 of 50 games did not finish within 5")


def test_each_comparison_is_paired_with_the_base_game(run):
    line = f"{COINS} --games 2000 --compare zocken.swap_cost=9 --compare zocken.round_limit=1"
    found = document(run, line)
    same, short = ({row["figure"]: row for row in c["figures"]} for c in found["comparisons"])
    assert same["rounds"]["change"]["value"] == same["win_0"]["change"]["value"] == 0
    assert short["rounds"]["base"]["value"] == found["rounds"]["mean"]
    assert short["unfinished"]["change"]["value"] == pytest.approx(1 / 4, abs=0.05)
    out = run(f"simulate {line}")[1]
    assert "zocken.round_limit=1 makes a clear difference" in " ".join(out.split())
    assert max(map(len, out.splitlines())) <= 80


def test_the_trace_tells_the_first_game(run):
    events = document(run, "uneven.csv --trace")["events"]
    assert all(sum(event["chips"]) + event["bank"] == 36 for event in events[3:])
    winners = [event["seat"] for event in events if event["kind"] == "win"]
    first = document(run, "uneven.csv --games 1")
    assert winners == [seat["seat"] for seat in first["seats"] if seat["win"]]
    told = " ".join(run("simulate uneven.csv --trace")[1].split())
    assert all(event["text"] in told for event in events)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("tasks.csv", ["tasks.csv", "8", '"Idea" has no chips']),
        ("coins.csv", ["coins.csv", "too small to deal"]),
        ("clues.csv --bots simple", ["clue deck", "always, never or smart"]),
        ("uneven.csv --games 0", ["from 1 to 100,000,000"]),
        ("uneven.csv --games 100000001", ["100,000,000"]),
        ("uneven.csv --bots smrat", ['did you mean "smart"']),
        ("uneven.csv --bots smart,simple", ["2 bots for 4 players"]),
        ("uneven.csv --compare guessing.order=printed", ["does not affect"]),
        ("uneven.csv --compare zocken.bnak=4", ["--compare", 'did you mean "bank"']),
        ("uneven.csv --compare zocken.hand_sizes=20", ["--compare", "too small"]),
        ("uneven.csv --compare zocken.bank=48 --trace", ["--set"]),
    ],
)
def test_bad_input_exits_2_with_the_fix(run, line, words):
    code, out, err = run(f"simulate {line}")
    assert (code, out) == (2, "")
    assert all(word in err for word in words)


def test_the_compile_notice_is_a_plain_line_and_ctrl_c_is_quiet(run, monkeypatch):
    def interrupted(self):
        warnings.warn("Compiling the game.", Compiling, stacklevel=1)
        raise KeyboardInterrupt

    monkeypatch.setattr(ZockenSimulator, "result", interrupted)
    code, out, err = run("simulate uneven.csv --all")
    assert (code, out, err.strip()) == (130, "", "Compiling the game.")


def test_the_report_shows_the_same_games_with_plots_and_open_points(run):
    run("report uneven.csv --games 300 --trials 0 --formats all")
    page = Parsed(Path("reports/latest/index.html"))
    assert "300 games with 4 smart bots" in page.text
    assert "zocken.last_round_draw" in page.text.rpartition("Assumptions")[2]
    plots = "".join(page.plot_texts())
    assert all(word in plots for word in ("4 smart bots", "Change in winning", "Forced draw"))
    (deck,) = json.loads(Path("reports/latest/report.json").read_text())["decks"]
    assert deck["simulate"]["cards"] == document(run, "uneven.csv --games 300")["cards"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("tasks.csv", "left out: whole games need every card priced"),
        ("coins.csv", "left out: the deck is too small"),
        ("never.csv --bots simple", "so fewer were played"),
    ],
)
def test_a_deck_that_does_not_play_still_gets_its_report(run, line, words):
    assert run(f"report {line} --trials 0 --formats md")[0] == 0
    assert words in Path("reports/latest/report.md").read_text()
    run(f"report {line} --trials 0 --formats md --games 0")
    assert "Whole games" not in Path("reports/latest/report.md").read_text()


def test_a_bot_of_ones_own_that_plays_as_simple_does_wins_the_same_games(run):
    from balance.bots import Attempt

    def likeliest(view):
        return None if view.result else Attempt(max(view.hand, key=lambda card: card.p))

    deck = balance.load_deck("uneven.csv")
    own, simple = (balance.simulate(deck, 10, players=2, bots=b) for b in (likeliest, "simple"))
    assert (own.wins, own.rounds) == (simple.wins, simple.rounds)
    assert list(own.seats["bot"]) == ["likeliest"] * 2


def test_a_card_whose_holders_never_won_is_not_known_exactly(run, tmp_path):
    write(tmp_path, "curse.csv", "id,chips,odds,copies\nEasy,1,90%,23\nCurse,5,0%,1\n")
    curse = document(run, "curse.csv --games 60 --bots simple")["cards"][1]["effect"]
    assert curse["high"] - curse["value"] > 0.04


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize(
    "line", ["zocken.csv", "draft.csv", "clues.csv", "zocken.csv --compare zocken.swap_cost=1"]
)
def test_the_starter_and_draft_decks_fit_one_screen(run, line, language):
    deck, *flags = line.split()
    Path("deck.csv").write_bytes((Path(__file__).parents[2] / "cards" / deck).read_bytes())
    code, out, err = run(f"simulate deck.csv {' '.join(flags)} --games 3000 --lang {language}")
    assert code == 0 and len((out + err).splitlines()) <= 40
    assert not any(cut in out for cut in ("Not shown", "Nicht gezeigt"))
