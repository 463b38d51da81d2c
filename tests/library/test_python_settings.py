"""Under the same settings, each Python function gives the figures of its command."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance import solve
from balance.cli import main

FILES = {
    "balance.toml": """\
[decks]
expansions = ["more.csv"]
[columns]
rolls = "Goes"
[zocken]
take_back = false
[rewards]
across_groups = true
""",
    "base.csv": "id,chips,copies,dice,Goes,keep,goal\nlast,3,20,1,2,no,finally has(6)\n",
    "more.csv": "id,chips,copies,dice,Goes,keep,goal\nrisk,4,20,1,3,no,has(6) unless has(1)\n",
    "clues.csv": "card,clue,strength\nMoon,Pale,faint\nMoon,Tides,0.5\nMoon,Cheese,0.2\n",
    "clues.toml": '[guessing]\norder = "printed"\n',
}


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    return balance.load_settings()


@pytest.fixture
def printed(settings, capsys):
    def run(line):
        with pytest.raises(SystemExit) as exit:
            main(line.split())
        out, err = capsys.readouterr()
        assert exit.value.code == 0, err
        return out

    return run


def agree(frame, csv):
    ours, theirs = (pd.read_csv(io.StringIO(text)) for text in (frame.to_csv(index=False), csv))
    pd.testing.assert_frame_equal(ours, theirs)


@pytest.mark.parametrize(
    ("line", "function"),
    [
        ("odds base.csv --trials 0", lambda s: balance.odds_table("base.csv", settings=s)),
        ("rewards base.csv", lambda s: balance.rewards_table("base.csv", settings=s)),
        (
            "tune base.csv --games 0 --out new.csv",
            lambda s: balance.tune("base.csv", games=0, settings=s),
        ),
        ("annotate base.csv --out new.csv", lambda s: balance.annotate("base.csv", settings=s)),
        (
            "try finally(sum>5) --dice 1 --deck base.csv --trials 0",
            lambda s: balance.try_table("finally(sum>5)", 1, deck="base.csv", settings=s),
        ),
        (
            "clues clues.csv --config clues.toml --trials 0",
            lambda _: balance.clues_table(
                "clues.csv", settings=balance.load_settings("clues.toml")
            ),
        ),
    ],
)
def test_a_table_is_its_commands_csv(settings, printed, line, function):
    agree(function(settings), printed(f"{line} --format csv"))


def test_odds_table_follows_the_columns_the_expansions_and_the_extra_roll(settings):
    odds = balance.odds_table("base.csv", settings=settings).set_index("id")
    assert list(odds["p"]) == pytest.approx([1 / 6, 19 / 54])
    assert odds.loc["risk", "p_extra_roll"] == pytest.approx(19 / 54 + (4 / 6) ** 3 / 6)


def test_solve_follows_the_extra_roll(settings):
    assert solve("has(6) unless has(1)", 1).p_extra_roll == pytest.approx(11 / 36)
    found = solve("has(6) unless has(1)", 1, settings=settings)
    assert found.p_extra_roll == pytest.approx(1 / 6 + 4 / 36)


def test_whole_games_are_those_of_the_command(settings, printed):
    seats = json.loads(printed("simulate base.csv --games 50 --format json"))["seats"]
    played = balance.simulate("base.csv", 50, settings=settings)
    assert [win.value for win in played.wins] == [seat["win"] for seat in seats]
