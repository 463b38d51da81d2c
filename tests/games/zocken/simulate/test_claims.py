"""Whole games claim only what they show."""

import json

import pytest

from balance.cli import main
from balance.games.zocken.simulate.firmness import checking_games
from balance.sim.statistics import Estimate
from balance.sim.verdicts import flips
from tests.games.zocken.simulate.test_firmness import seats


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.csv").write_text("id,chips,odds,copies\nEasy,3,90%,15\nHard,3,20%,15\n")

    def run(*words):
        with pytest.raises(SystemExit):
            main(list(words))
        return " ".join(capsys.readouterr().out.split())

    return run


@pytest.mark.parametrize("attempts", [20, 400])
def test_more_games_are_checked_by_more(attempts):
    checks = [checking_games(n, attempts)[0] for n in (20_000, 30_000, 60_000, 200_000, 10**6)]
    assert checks == sorted(set(checks))


@pytest.mark.parametrize(
    ("new", "margin", "expected"),
    [
        ((0.238, 0.235, 0.238, 0.289), 0.01, True),
        ((0.238, 0.235, 0.238, 0.289), 0.05, None),
        ((0.274, 0.25, 0.238, 0.238), 0.005, False),
        ((0.274, 0.25, 0.238, 0.238), 0.05, None),
    ],
)
def test_a_flip_goes_by_the_paired_change(new, margin, expected):
    old = 0.273, 0.25, 0.239, 0.238
    moves = [b - a for a, b in zip(old, new, strict=True)]
    changes = {str(at): Estimate(x, x - margin, x + margin) for at, x in enumerate(moves)}
    assert flips(seats(old, 2000), seats(new, 2000), changes) is expected


def test_few_games_leave_open_rules_unclear(run):
    said = run("simulate", "d.csv", "--games", "30", "--open-rules", "--bots", "simple")
    assert "too few to tell" in said and "flipped no verdict" not in said


def test_flat_rewards_are_named_and_more_games_asked_for(run):
    said = run("simulate", "d.csv", "--games", "300")
    assert "The rewards do not rise" in said
    assert "Play more games" in said


def test_a_sweep_shows_the_base_game(run):
    words = "simulate", "d.csv", "--games", "100", "--compare"
    assert " Base " in run(*words, "zocken.bank=12..13 and zocken.swap_cost=2")


def test_tune_is_not_fine_while_hard_cards_hurt(run):
    said = run(
        *[
            "tune",
            "d.csv",
            "--vary",
            "dice",
            "--games",
            "1000",
            "--out",
            "o.csv",
            "--format",
            "json",
        ]
    )
    findings = json.loads(said)["findings"]
    assert ("hard_cards", "warning") in {(each["kind"], each["level"]) for each in findings}
    assert "fine" not in {each["level"] for each in findings}
