"""A game of the user's own: Pig against exact figures, and each kind of mistake in a file."""

import json
import re
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

import balance
from balance.cli import main
from balance.project.own_game import OwnSimulator
from balance.results.page import Points
from balance.run import plan
from balance.sim.script import load_game

PIG = Path(__file__).parents[2] / "docs/examples/pig.py"
HEAD = """from dataclasses import dataclass
@dataclass
class Settings:
    limit: int = 3
settings = Settings()
bots = {"Only": None}
def play(table):
"""  # so that a body starts at line 8


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("pig.py").write_bytes(PIG.read_bytes())

    def run(line, body=None, head=HEAD):
        if body is not None:
            Path("my.py").write_text(head + "".join(f"    {each}\n" for each in body.split("\n")))
        with pytest.raises(SystemExit) as exit:
            main(["simulate", "--players", "2", *line.split()])
        return exit.value.code, *capsys.readouterr()

    return run


def document(run, line, *game):
    code, out, err = run(f"{line} --format json", *game)
    assert code == 0, err
    return json.loads(out)


def exact_pig(target, hold_at=20):
    """The first of two players' wins, and the mean rounds, from how many turns one player needs."""

    @cache
    def banked(score, turn):
        if turn >= hold_at or score + turn >= target:
            return {score + turn: 1.0}
        ends = defaultdict(float, {score: 1 / 6})
        for face in range(2, 7):
            for end, chance in banked(score, turn + face).items():
                ends[end] += chance / 6
        return ends

    scores, first, rounds, waiting = {0: 1.0}, 0, 0, 1
    while waiting > 1e-9:
        after = defaultdict(float)
        for score, chance in scores.items():
            for end, step in banked(score, 0).items():
                after[end] += chance * step
        scores = {score: chance for score, chance in after.items() if score < target}
        first += (waiting - sum(scores.values())) * waiting
        rounds += waiting**2
        waiting = sum(scores.values())
    return first, rounds


def test_the_first_of_two_wins_as_often_as_the_exact_figure(run):
    first, rounds = exact_pig(100)
    assert round(100 * first, 2) == 53.47
    found = document(run, "--game pig.py --games 6000")
    assert found["seats"][0]["low"] < first < found["seats"][0]["high"] < 0.56
    assert found["rounds"]["low"] < rounds < found["rounds"]["high"]
    assert (found["game"], found["bots"], found["unfinished"]) == ("pig.py", ["steady"] * 2, 0)


def test_a_comparison_is_right_and_its_luck_is_paired(run):
    found = document(run, "--game pig.py --games 1500 --set target=40 --compare game.hold_at=21")
    rounds = next(row for row in found["comparisons"][0]["figures"] if row["figure"] == "rounds")
    change, base = rounds["change"], rounds["base"]
    assert change["low"] < exact_pig(40, 21)[1] - exact_pig(40)[1] < change["high"]
    assert base["value"] == found["rounds"]["mean"]
    # Two independent runs would give a change 1.4 times as wide as either.
    assert change["high"] - change["low"] < 0.7 * (base["high"] - base["low"])


def test_a_range_is_drawn_and_the_trace_is_the_first_game(run):
    code, out, _ = run("--game pig.py --games 20 --compare target=99..100 --plot a.svg")
    assert code == 0 and "100 (now)" in out and "target" in Path("a.svg").read_text("utf-8")
    events = document(run, "--game pig.py --trace --bots chaser,steady")["events"]
    first = document(run, "--game pig.py --games 1 --bots chaser,steady")
    assert events[0]["text"].startswith("Player 1 rolls [")
    assert first["seats"][events[-1]["seat"]]["win"] == 1
    assert events[-2]["standings"][events[-1]["seat"]] >= 100
    assert events[-1]["round"] == first["rounds"]["mean"]


def test_python_takes_the_game_but_never_runs_a_path(run):
    pig, settings = load_game("pig.py"), balance.load_settings(None, ["game.target=30"])
    played = balance.simulate(pig, 50, players=2, bots=[pig.chaser, "steady"], settings=settings)
    found = document(run, "--game pig.py --games 50 --bots chaser,steady --set target=30")
    assert played.seats.to_dict("records") == found["seats"] and played.cards.empty
    Path("my.py").write_text("open('ran', 'w')")
    with pytest.raises(balance.BalanceError):
        balance.simulate("my.py")
    assert run("my.py")[0] == 2 and not Path("ran").exists()


def test_its_chapter_mentions_nothing_of_our_games(run):
    from balance.render.text import as_markdown

    chapter = OwnSimulator("pig.py", plan(3, games=50)).chapter()
    text = as_markdown(chapter.sections[0].blocks) + " ".join(chapter.assumptions)
    assert "50 games with 3 steady bots" in text and chapter.inputs[0].file == "pig.py"
    assert not re.search(r"(?i)zocken|chip|card|clue|race|guess", text)


@pytest.mark.parametrize(
    ("standings", "wins"),
    [("[1, 1]", [0.5, 0.5]), ("[(2, 1), (2, 3)]", [0, 1]), ("(-1.5, -2)", [1, 0])],
)
def test_the_highest_standing_wins_and_a_tie_is_split(run, standings, wins):
    body = f"print('noise')\nyield [0, 9]\nyield {standings}"
    found = document(run, "--game my.py --games 5 --bots only", body)
    assert ([seat["win"] for seat in found["seats"]], found["rounds"]["mean"]) == (wins, 2)


def test_games_past_its_round_limit_are_unfinished(run):
    body = "yield [1, 0]\nwhile table.random().random() < 0.5:\n    yield [1, 0]\nyield [1, 0]"
    found = document(run, "--game my.py --games 2000", body, HEAD.replace("limit", "round_limit"))
    low, high = found["unfinished_interval"]
    assert low < 1 / 4 < high and found["findings"][0]["kind"] == "unfinished"


def test_it_can_use_the_solved_odds_of_a_deck(run):
    Path("deck.csv").write_text("id,chips,dice,rolls,goal\nsix,1,1,1,sum = 6\n")
    head = "import balance\n(P,) = balance.odds_table('deck.csv').p\n" + HEAD
    found = document(
        run, "--game my.py --games 2000", "yield [table.random().random() < P, 0.5]", head
    )
    assert found["seats"][0]["low"] < 1 / 6 < found["seats"][0]["high"]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("yield [0, 0]\nif x = 1: pass", "my.py, line 9: SyntaxError"),
        ("yield [0, 0]\nyield [1 / 0, 0]", "my.py, line 9: ZeroDivisionError"),
        ("yield [table.random().choice([]), 0]", "my.py, line 8: IndexError"),
        ("yield [0, 0]\nraise SystemExit(0)", "my.py, line 9: SystemExit"),
        ("yield from play(table)", "my.py, line 8: RecursionError"),
        ("return [1, 0]", "my.py, line 7: play must yield"),
        ("yield [0, 0]\nreturn [1, 0]", "my.py, line 7: play must yield"),
        ("yield [0, 0]\nyield [1, 2, 3]", "my.py, line 9: the standings must be a list of 2"),
        ("yield {0: 1, 1: 2}", "my.py, line 8: the standings"),
        ("yield ['9', '10']", "my.py, line 8: the standings"),
        ("yield [float('nan'), 1]", "my.py, line 8: the standings"),
        ("yield [(1, 2), 1]", "my.py, line 8: the standings"),
        ("s = [1, 0]\nyield s\ns[1] = 5", "line 7: play ended in the middle of a round"),
        ("yield [1, 0]\ntable.random()", "line 7: play ended in the middle of a round"),
        ("while True:\n    yield [0, 0]", "my.py, line 9: none of 50 games ended"),
        ("import random\nyield [random.random(), 0]", "my.py, line 9: this draws from the module"),
        ("table.settings.limit += 1\nyield [table.settings.limit, 0]", "the same luck gave two"),
    ],
)
def test_a_mistake_names_its_line(run, body, said):
    code, out, err = run("--game my.py --games 5", body)
    assert (code, out) == (2, "") and said in err and "Traceback" not in err


def test_a_round_that_never_ends_is_stopped(run, monkeypatch):
    monkeypatch.setattr("balance.sim.script.PATIENCE", 0.5)
    code, _, err = run("--game my.py", "yield [0, 0]\nwhile table.players: abs(1)")
    assert code == 2 and "my.py, line 9: a round has not ended" in err


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("settings = Settings()", "settings = Settings", "line 5: the brackets are missing"),
        ("settings = Settings()", "", "needs settings"),
        ("limit: int = 3", "limit = 3", "line 4: limit has no type"),
        ('{"Only": None}', "{}", "needs bots"),
        ("def play", "def ploy", "needs a function play"),
        ("def play(table)", "def play()", "my.py, line 7: TypeError"),
        ("from data", "import nothing_like_it\nfrom data", "line 1: ModuleNotFoundError"),
        ("bots =", "players = 2\nbots =", "players must list"),
        ("bots =", "players = [3, 4]\nbots =", "seats 3 or 4 players, not 2"),
    ],
)
def test_a_missing_part_is_named(run, old, new, said):
    code, _, err = run("--game my.py", "yield [0, 0]", HEAD.replace(old, new))
    assert code == 2 and said in err


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--set targt=5", 'did you mean "target"'),
        ("--set target=many", "give a whole number"),
        ("--compare target=1.5", "--compare target=1.5"),
        ("--compare zocken.bank=4", "none of your game's settings"),
        ("--bots stedy", 'did you mean "steady"'),
        ("--prices", "needs a deck"),
        ("--open-rules", "needs a deck"),
        ("cards.csv", "takes no deck"),
        ("--game none.py", "cannot read"),
    ],
)
def test_a_bad_flag_says_why(run, flags, said):
    code, _, err = run(f"--game pig.py {flags}")
    assert code == 2 and said in err


def test_a_change_that_cannot_reach_the_game_is_refused(run):
    body = "yield [0, 0]\nyield [settings.limit, 0]"
    assert run("--game my.py --games 5", body)[0] == 0
    for flag in ("--set", "--compare"):
        code, _, err = run(f"--game my.py --games 5 {flag} limit=4")
        assert code == 2 and "my.py, line 9: this reads the file's settings" in err


def test_a_length_that_never_varies_has_no_margin(run):
    body = "for _ in range(table.settings.limit):\n    yield [0, 0]"
    out = run("--game my.py --games 50 --all", body)[1]
    assert "Every game took 3 rounds." in out and "3.00" not in out
    assert re.search(r"Rounds +3 +5 +\+2\n", run("--game my.py --games 50 --compare limit=5")[1])


def test_a_report_states_each_finding_once(run):
    run("--game my.py --games 1", "yield [1, 0]")
    chapter = OwnSimulator("my.py", plan(2, games=200)).chapter()
    assert [each.kind for each in chapter.findings] == ["seat_advantage", "length"]
    assert not any(isinstance(block, Points) for block in chapter.sections[0].blocks)
