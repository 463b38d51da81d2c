"""`simulate --fair-start`: its search against known answers, and its proposals applied."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

from balance.api import simulate_games
from balance.errors import BalanceError
from balance.games.zocken.fair_start.measure import Trial, fairest
from balance.games.zocken.fair_start.search import NOISE, Search
from balance.games.zocken.rules import ZockenRules
from balance.project.project import Project
from balance.render.terminal import screen_as_text
from balance.results.data import as_data
from balance.settings import Settings
from balance.sim.outcome import Outcome
from balance.sim.statistics import wilson
from balance.text.language import speaking

CARDS = Path(__file__).parents[4] / "cards"
NEVER = wilson(0, 10_000)


def simulate(deck, rules, **flags):
    return simulate_games(Project.of(Settings(zocken=ZockenRules(**rules))), deck, **flags)


def applied(result):
    edits = (edit for found in result.findings for edit in found.edits)
    return {edit.field.removeprefix("zocken."): tuple(edit.value) for edit in edits}


def shown(result):
    return screen_as_text(result.screen(), [])


def warned(result):
    return any(found.kind == "seat_advantage" for found in result.findings)


@pytest.fixture
def deck(tmp_path):
    path = tmp_path / "deck.csv"
    path.write_text("id,name,odds,chips,copies\na,A,50%,1,20\n")
    return path


def shares(edges, worth):
    def wins(chips):
        strength = np.exp(np.array(edges) + worth * np.array(chips))
        return strength / strength.sum()

    return wins


@pytest.mark.parametrize("bank", [3, 5, 12])
@pytest.mark.parametrize("edges", [(1.2, 0.6, 0), (0, 0.9, 0), (0, 0.3, 1.5)])
def test_the_search_does_as_well_as_trying_every_start(edges, bank):
    search = Search(shares(edges, 0.3), lambda chips: sum(chips) <= bank)
    found = search.best((1, 1, 1), 20)
    every = [chips for chips in product(range(bank + 1), repeat=3) if sum(chips) <= bank]
    assert found in every
    assert search.unevenness(found) <= min(map(search.unevenness, every)) + NOISE


def test_the_search_reaches_large_amounts_and_leaves_useless_chips_alone():
    first, second = Search(shares((1, 0), 0.002), lambda _: True).best((0, 0), 5000)
    assert second - first == pytest.approx(500, abs=20)
    assert Search(shares((1, 0), 0), lambda _: True).best((1, 1), 50) == (1, 1)


def test_the_starter_deck_ends_within_six_points_and_its_warning_goes():
    flags = {"games": 6000}
    result = simulate(CARDS / "zocken.csv", {}, fair_start=True, **flags)
    after = simulate(CARDS / "zocken.csv", applied(result), one_screen=True, **flags)
    assert [seat.win for seat in result.fair_start.seats] == [seat.win for seat in after.seats]
    assert np.ptp([seat.win for seat in after.seats]) <= 0.06
    assert not warned(after)
    assert all(seat.check_win for seat in result.fair_start.seats)
    assert f"\nstart_chips = {list(result.fair_start.start_chips)}\n" in shown(result)


def test_a_start_that_suits_one_kind_of_bot_alone_gives_way_to_one_that_suits_both():
    def trial(*runs):
        outcomes = (
            Outcome(10_000, (wilson(n, 10_000), wilson(10_000 - n, 10_000)), None, NEVER, None)
            for n in runs
        )
        return Trial((1, 1), (0, 0), tuple(outcomes))

    today, for_one, for_both = trial(5600, 5200), trial(4880, 4500), trial(5200, 4800)
    assert for_one.warned
    assert fairest(today, for_one) is for_one
    assert fairest(today, for_one, for_both) is for_both


def test_a_lead_in_chips_is_taken_back_and_json_holds_the_proposal(deck):
    rules = {"win": "rounds", "market": 2, "actions": (), "start_chips": (4, 1)}
    flags = {"bots": "simple", "players": 3, "games": 4000}
    data = as_data(simulate(deck, rules, fair_start=True, plain_run=True, **flags))
    assert data["fair_start"]["start_chips"] == [1, 1, 1]
    assert all(abs(seat["win"] - 1 / 3) < 0.03 for seat in data["fair_start"]["seats"])
    assert data["seats"][0]["win"] > 0.7
    assert {"card": None, "field": "zocken.start_chips", "value": [1, 1, 1]} in [
        edit for found in data["findings"] for edit in found["edits"]
    ]


def test_a_card_is_dealt_where_chips_cannot_even_the_seats(deck):
    rules = {"hand_sizes": (2,), "extra_cards": (0, 1), "actions": ()}
    flags = {"bots": "simple", "players": 2, "games": 4000}
    result = simulate(deck, rules, fair_start=True, **flags)
    assert (result.fair_start.even, result.fair_start.with_card.even) == (False, True)
    assert applied(result)["extra_cards"] == (1, 1)
    assert not warned(simulate(deck, rules | applied(result), one_screen=True, **flags))
    assert "Chips alone cannot even the seats." in shown(result)
    for language in ("en", "de"):
        with speaking(language):
            assert shown(result).count("\n") <= 40


def test_says_why_the_warning_stays(deck):
    rules = {"hand_sizes": (1,), "extra_cards": (0, 4), "actions": ()}
    result = simulate(deck, rules, fair_start=True, bots="simple", players=2, games=4000)
    assert warned(result)
    assert "The seats get a warning even with" in shown(result)


def test_few_games_give_no_verdict(deck):
    result = simulate(deck, {}, fair_start=True, bots="simple", players=2, games=20)
    assert result.fair_start.even is None
    assert "Too few games" in shown(result)


@pytest.mark.parametrize(
    ("name", "flags", "why"),
    [
        ("zocken.csv", {"bots": "smart,simple", "players": 2}, "same bot in every seat"),
        ("zocken.csv", {"prices": True}, "a run of their own"),
        ("clues.csv", {}, "needs a task deck"),
    ],
)
def test_refusals(name, flags, why):
    with pytest.raises(BalanceError, match=why):
        simulate(CARDS / name, {}, fair_start=True, **flags)


def test_the_search_works_from_a_start_that_the_bank_cannot_pay(deck):
    flags = {"bots": "simple", "players": 2, "games": 20}
    result = simulate(deck, {"start_chips": 20}, fair_start=True, **flags)
    assert "Today's start cannot be played by 2 players." in shown(result)
    assert {seat.before for seat in result.fair_start.seats} == {None}
    assert sum(applied(result)["start_chips"]) <= 36
