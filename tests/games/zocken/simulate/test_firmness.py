import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from balance.cli import main
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rules import ZockenRules
from balance.games.zocken.simulate.experiments import action_worths, outcome
from balance.games.zocken.simulate.firmness import checking_bot, opinion
from balance.sim.quantiles import Quantiles
from balance.sim.statistics import Estimate, wilson
from balance.sim.verdicts import (
    Judgement,
    firmness,
    flipped,
    in_order,
    seat_judgement,
    unequal_seats,
)
from tests.games.zocken.simulate.tables import covers, table


def run_with(shares, games):
    wins = tuple(wilson(share * games, games) for share in shares)
    return SimpleNamespace(seats=wins, unfinished=wilson(0, games))


def seats(shares, games):
    return seat_judgement(run_with(shares, games))


EARLY, LATE, EVEN = (0.32, 0.27, 0.21, 0.2), (0.08, 0.15, 0.28, 0.49), (0.26, 0.24, 0.25, 0.25)


@pytest.mark.parametrize(
    ("one", "other", "games", "expected"),
    [
        (EARLY, EVEN, 20_000, "depends"),
        (EARLY, EVEN, 200, "unclear"),
        (EARLY, LATE, 20_000, "depends"),  # unfair both times, but to other seats
        (LATE, (0.19, 0.24, 0.24, 0.33), 20_000, "firm"),
        (EVEN, EVEN, 20_000, "firm"),
        (EVEN, EVEN, 200, "unclear"),
        ((0.269, 0.25, 0.245, 0.236), (0.271, 0.25, 0.245, 0.234), 20_000, "unclear"),
    ],
)
def test_seats(one, other, games, expected):
    one, other = seats(one, games), seats(other, games)
    assert firmness(one, other) == firmness(other, one) == expected


@pytest.mark.parametrize(
    ("one", "other", "games", "expected"),
    [
        (EARLY, (0.28, 0.25, 0.24, 0.23), 20_000, [0, 2, 3]),
        (EARLY, (0.262, 0.25, 0.244, 0.244), 20_000, [0]),  # only one need be 2 points out
        (EARLY, (0.25,) * 4, 20_000, []),
        (EARLY, EARLY, 200, []),
        (EARLY, LATE, 20_000, []),
        ((0.268, 0.25, 0.25, 0.232),) * 2 + (10**6, []),  # sure, but slight
    ],
)
def test_seats_are_unequal_if_both_runs_lean_one_way(one, other, games, expected):
    runs = [run_with(one, games), run_with(other, games)]
    assert unequal_seats(runs) == unequal_seats(runs[::-1]) == expected


@pytest.mark.parametrize("games", [10, 300, 20_000])
def test_luck_never_makes_fair_seats_unequal(games):
    draws = np.random.default_rng(1).multinomial(games, [0.25] * 4, 2000) / games
    assert not any(unequal_seats([run_with(shares, games)]) for shares in draws)


def test_a_ranking_depends_on_play_only_if_places_clearly_change():
    def ranking(margin, **values):
        figures = {key: Estimate(x, x - margin, x + margin) for key, x in values.items()}
        best = max(values, key=values.get)
        return Judgement(best, True, figures, (best,), in_order(figures, figures))

    assert firmness(ranking(1, a=5, b=4), ranking(1, a=4, b=5)) == "unclear"
    assert firmness(ranking(0.1, a=5, b=4), ranking(0.1, a=4, b=5)) == "depends"
    assert firmness(ranking(0.1, a=9, b=2, c=1), ranking(0.1, a=9, b=1, c=8)) == "depends"
    assert firmness(ranking(0.1, a=9, b=2), ranking(0.1, a=5, b=1)) == "firm"


@pytest.mark.parametrize("games", [5, 60, 600])
def test_the_same_bots_never_disagree_with_themselves(games):
    game = table(["0.2", "0.5", "0.8"], [8] * 3, 3, 3, chips=2, bots=("smart",) * 3)
    runs = enumerate(outcome(game, games, seed) for seed in range(12))
    first, *rest = (
        opinion(game, run, action_worths(game, run, games, seed)).judgements for seed, run in runs
    )
    assert [flipped(first, each) for each in rest] == [[]] * len(rest)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.99])
@pytest.mark.parametrize("games", [3, 50, 1000])
def test_a_quantile_is_numpys_and_its_interval_covers(share, games):
    rng, hits = np.random.default_rng(1), 0
    for _ in range(200):
        values, counted = rng.integers(1, 1001, games), Quantiles()
        counted.add(values[:2])
        counted.add(values[2:])
        assert counted.at(share).value == np.quantile(values, share, method="inverted_cdf")
        hits += covers(counted.at(share), 1000 * share)
    assert hits >= 182


def test_the_length_and_chips_of_a_game_solved_by_hand():
    """Two coin cards end a round with chance 3/4, and one time in three both are paid."""
    setup = table(["1/2"], [2], chips=3, seconds_per_roll=10, seconds_per_turn=50)
    spread = outcome(setup, 4000, 1).spread
    assert [spread.rounds.at(share).value for share in (0.1, 0.5, 0.9)] == [1, 1, 2]
    assert [spread.minutes.at(share).value for share in (0.5, 0.9)] == [2, 4]
    assert [spread.chips.at(share).value for share in (0.5, 0.99)] == [5, 8]
    capped = replace(setup, rules=type(setup.rules)(hand_sizes=(1,), bank=6))
    assert outcome(capped, 4000, 1).spread.chips.at(0.99) == Estimate(6, 6, 6)


@pytest.mark.parametrize(
    ("bots", "asked"),
    [("smart", ["smart", "expert"]), ("expert", ["expert", "smart"]), ("simple", ["simple"])],
)
def test_a_run_names_who_checked_it(bots, asked, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deck.csv").write_text("id,chips,odds,copies\nEasy,1,90%,15\nHard,1,10%,15\n")
    with pytest.raises(SystemExit):
        main(f"simulate deck.csv --games 1000 --bots {bots} --format json".split())
    found = json.loads(capsys.readouterr().out)
    hard = next(each for each in found["verdicts"] if each["verdict"] == "hard_cards")
    assert [each["bots"][0] for each in hard["opinions"]] == asked
    assert {each["answer"] for each in hard["opinions"]} == {"too_little"}
    assert hard["firmness"] == ("firm" if len(asked) == 2 else "unchecked")
    assert found["minutes"]["p10"] < found["minutes"]["p90"]
    assert all(size["chips_in_play"]["p99"] <= 36 for size in found["table_sizes"])


@pytest.mark.parametrize(
    ("rules", "penalty"),
    [
        ({"win": "target"}, 0),
        ({"win": "rounds", "market": 3}, 0),
        ({"actions": ("extra_roll",)}, 0),
        ({"hand_sizes": (9,)}, 0),
        ({}, 1),
    ],
)
def test_no_bot_checks_a_game_that_the_expert_has_not_learned(rules, penalty):
    usual = table(["0.5"], [20], hand=8, bots=("smart",) * 2)
    cards = tuple(replace(each, card=replace(each.card, penalty=penalty)) for each in usual.cards)
    other = Setup(cards, 2, ZockenRules(**rules), usual.bots)
    assert checking_bot(usual) == checking_bot(usual, usual) == "expert"
    assert checking_bot(other) is checking_bot(usual, other) is None
