import json
from pathlib import Path

import pytest

from balance.api import simulate_games
from balance.games.zocken.simulate.prices import Demand, Price
from balance.project.project import Project
from balance.results.data import as_data
from balance.sim.statistics import Estimate
from tests.cli.test_simulate import COINS, document, run  # noqa: F401

# ruff: noqa: F811


def figures(comparison):
    return {row["figure"]: row for row in comparison["figures"]}


def test_a_range_gives_a_variant_for_each_whole_number(run):
    found = document(run, f"{COINS} --games 4000 --compare zocken.round_limit=1..3")
    assert [each["setting"][-2:] for each in found["comparisons"]] == ["=1", "=2", "=3"]
    for limit, each in enumerate(found["comparisons"], 1):
        assert figures(each)["unfinished"]["variant"]["value"] == pytest.approx(4**-limit, abs=0.03)


def test_several_changes_make_one_variant(run):
    changes = ["zocken.swap_cost=1", "zocken.start_chips=3"]
    both = simulate_games(
        Project(), "uneven.csv", games=50, bots="random", compare=[" and ".join(changes)]
    )
    alone = simulate_games(Project.load(None, changes), "uneven.csv", games=50, bots="random")
    (variant,) = as_data(both)["comparisons"]
    assert figures(variant)["rounds"]["variant"]["value"] == alone.rounds.mean


def test_a_race_has_a_spread_of_lengths(run):
    rounds = document(run, "clues.csv --games 200")["rounds"]
    assert rounds["p10"] < rounds["mean"] < rounds["p90"]


def test_a_sweep_is_charted_and_drawn_for_a_race_too(run):
    code, out, _ = run("simulate clues.csv --games 50 --compare guessing.track=68..70 --plot a.svg")
    assert code == 0
    assert "69 (now)" in out
    assert "█" in out
    assert "guessing.track" in Path("a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("change", "why"), [("bank=36", "already set"), ("swap_cost=1..2", "never came into play")]
)
def test_a_comparison_that_changes_nothing_gets_a_warning(run, change, why):
    code, out, err = run(f"simulate {COINS} --games 20 --compare zocken.{change} --format json")
    assert code == 0
    assert why in " ".join(err.split())
    assert why in json.loads(out)["warnings"][-1]["message"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--compare zocken.bank=9..3", "as in 2..6"),
        ("--compare zocken.bank=1.5..3", "as in 2..6"),
        ("--compare zocken.bank=4..400", "at most 25"),
        ("--compare zocken.swap_cost=-1..2", "--compare zocken.swap_cost=-1..2"),
        ("--compare zocken.bank=4,zocken.swap_cost=2", '"and"'),
        ("--prices --open-rules", "a run of their own"),
        ("--plot a.png", "add --prices"),
        ("--prices --plot uneven.csv", ".png or .svg"),
    ],
)
def test_a_bad_question_is_refused(run, flags, said):
    code, _, err = run(f"simulate uneven.csv {flags}")
    assert code == 2
    assert said in " ".join(err.split())


def test_open_rules_names_the_rule_that_moves_the_seats_and_no_idle_one(run, monkeypatch):
    monkeypatch.setattr("balance.games.zocken.simulate.firmness.CHECKED_BY", {})  # for speed
    found = simulate_games(Project(), games=6000, open_rules=True)
    found = as_data(found)["comparisons"]
    flips = {each["setting"]: each["flips"] for each in found}
    assert "seats" in flips["zocken.last_round_draw=true"]
    assert flips["zocken.reshuffle=false"] == []
    (back,) = (each for each in found if each["setting"] == "zocken.take_back=false")
    assert figures(back)["rounds"]["change"]["value"] != 0


def test_an_action_that_nobody_can_afford_gets_a_price_that_is_paid(run):
    line = "uneven.csv --games 1000 --bots random --set zocken.swap_cost=40 --prices"
    prices = {each["action"]: each for each in document(run, line)["prices"]}
    assert prices["swap"]["verdict"] == "unbought"
    assert prices["swap"]["suggested"] < 36
    spent = {action: each["cost"] * each["bought"]["value"] for action, each in prices.items()}
    for action, each in prices.items():
        assert each["of_chips"]["value"] == pytest.approx(spent[action] / sum(spent.values()))


def test_bots_that_buy_nothing_leave_the_prices_alone(run):
    found = document(run, f"{COINS} --games 50 --prices")
    assert all(each["suggested"] == each["cost"] for each in found["prices"])
    assert "too little was bought" in found["findings"][0]["message"]


@pytest.mark.parametrize(
    ("shares", "suggested"),
    [
        ((0.6, 0.4, 0.3, 0.1, 0), 3),
        ((0.4, 0.1, 0.01, 0, 0), 2),
        ((0.9, 0.8, 0.7, 0.6, 0.2), 5),
        ((0.02, 0.01, 0, 0, 0), 1),
        ((0, 0, 0, 0, 0), 3),
        ((0.3, 0.2, 0.049, 0, 0), 3),  # too close to call
    ],
)
def test_the_manuals_rule_picks_the_price(shares, suggested):
    sweep = tuple(
        Demand(cost, 1000, Estimate(1, 1, 1), *[Estimate(share, share - 0.002, share + 0.002)] * 2)
        for cost, share in enumerate(shares, 1)
    )
    assert Price("swap", sweep[2], sweep).suggested.cost == suggested
