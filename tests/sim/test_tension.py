"""Comebacks, lead changes and the margin, against every way in which a small game can go."""

import math
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from types import SimpleNamespace

import numpy as np
import pytest

from balance.errors import BalanceError
from balance.games.guessing.race.game import Race
from balance.games.guessing.race.setup import RaceSetup
from balance.games.guessing.rules import GuessingRules
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.simulate.simulator import ZockenSimulator
from balance.project.own_game import OwnSimulator
from balance.project.project import Project
from balance.results.page import Plot
from balance.results.plots import drawing
from balance.run import plan
from balance.settings import load_settings
from balance.sim.compare import comparisons, what_if
from balance.sim.outcome import outcome
from balance.sim.play import Lineup, as_batch, batches, play
from balance.sim.tension import TENSION
from tests.games.guessing.cards import card

pytestmark = pytest.mark.filterwarnings("ignore:Compiling the game")


@dataclass
class Settings:
    start: int = 0
    round_limit: int = 4


def game(rules):
    return SimpleNamespace(settings=Settings(), bots={"a": None, "b": None}, play=rules)


def lineup(rules, players=2, **settings):
    return Lineup("game", game(rules), Settings(**settings), ("a",) * players)


def first_to_four(tosses):
    """Three players toss coins, which are the bits of a number: heads pays 2, and tails costs 1."""
    chips = [0, 1, 2]
    while True:
        for seat in range(3):
            tosses, heads = divmod(tosses, 2)
            chips[seat] = max(0, chips[seat] + 3 * heads - 1)
        yield [*chips]
        if max(chips) >= 4:
            return


def coins(table):
    """Ten tosses each, for a chip a head."""
    chips, luck = [table.settings.start, 0], table.random()
    for _ in range(10):
        chips = [each + luck.getrandbits(1) for each in chips]
        yield chips


def highest(standings):
    return [seat for seat, each in enumerate(standings) if each == max(standings)]


def test_every_way_in_which_a_small_game_can_go():
    comebacks, changes, margins, wins = [], [], [], {stage: [] for stage in range(1, 11)}
    for tosses in range(2**12):
        rounds = [each for _, each in zip(range(5), first_to_four(tosses), strict=False)]
        if len(rounds) > 4:  # unfinished
            continue
        winners, leaders = highest(rounds[-1]), [top for top in map(highest, rounds) if not top[1:]]
        if len(rounds) > 1:
            ahead = highest(rounds[len(rounds) // 2 - 1])
            comebacks.append(fmean(seat not in ahead for seat in winners))
        changes.append(sum(a != b for a, b in pairwise(leaders)))
        margins.append(max(rounds[-1]) - sorted(rounds[-1])[1])
        for stage, won in wins.items():
            if (round := len(rounds) * stage // 10) and len(top := highest(rounds[round - 1])) == 1:
                won.append((top[0] in winners) / len(winners))
    found = outcome(lineup(lambda table: first_to_four(table.number), 3), 2**12, 1)
    assert len(comebacks) < len(changes) < found.games
    figures = [getattr(found.tension, name).value for name in TENSION]
    assert figures == pytest.approx([fmean(comebacks), fmean(changes), fmean(margins)])
    for stage, won in zip(found.tension.stages, wins.values(), strict=True):
        assert stage.games == len(won)
        assert stage.win.value == pytest.approx(fmean(won)) if won else stage.win is None


def test_the_intervals_hold_the_exact_figures_and_a_comparison_is_paired():
    simulator = OwnSimulator(game(coins), plan(2, games=2000, settings=long_games()))
    found = simulator.result().tension
    # The margin is the mean of |heads - 10| in 20 tosses, and a head start moves that 10.
    margin, with_start = (
        sum(math.comb(20, heads) * abs(heads - even) for heads in range(21)) / 2**20
        for even in (10, 9)
    )
    for name, exact in zip(TENSION, (0.142094, 0.381474, margin), strict=True):
        assert getattr(found, name).low < exact < getattr(found, name).high
    variants = {"start=1": lineup(coins, start=1, round_limit=10)}
    (compared,) = comparisons(simulator, [what_if("start=1")], variants).comparisons
    rows = {row.figure: row for row in compared.figures}
    for name in TENSION:
        assert rows[name].base == getattr(found, name)
        assert rows[name].change.value == pytest.approx(
            rows[name].variant.value - rows[name].base.value
        )
    change, base = rows["margin"].change, rows["margin"].base
    assert change.low < with_start - margin < change.high
    assert change.high - change.low < base.high - base.low  # independent runs: 1.4 times as wide


def long_games(*more):
    return load_settings(None, ["game.round_limit=10", *more])


def runaway(table):
    """The first round's winner keeps the lead in 19 of 20 games."""
    standings = [table.number % 2, 1 - table.number % 2]
    yield standings
    yield standings[:: 1 if table.number % 40 > 1 else -1]


def mostly_level(table):
    standings = [table.number % 2, 1 - table.number % 2]
    yield standings if table.number % 6 < 2 else [0, 0]
    yield standings


@pytest.mark.parametrize(
    ("rules", "games", "bots", "limit", "warns"),
    [
        (runaway, 2000, "a", 0.9, True),
        (runaway, 2000, "a", 0.96, False),
        (runaway, 40, "a", 0.9, False),
        (runaway, 2000, "a,b", 0.9, False),
        (mostly_level, 2000, "a", 0.9, False),
    ],
)
def test_a_game_that_is_surely_decided_early_gets_a_warning(rules, games, bots, limit, warns):
    settings = long_games(f"warnings.decided_early={limit}")
    simulator = OwnSimulator(game(rules), plan(2, games=games, bots=bots, settings=settings))
    (found,) = (each for each in simulator.findings() if "half time" in each.text)
    assert (found.kind, found.level) == (
        ("decided_early", "warning") if warns else ("tension", "note")
    )
    assert not warns or ("about 95%" in found.text and found.remedy)


@pytest.mark.parametrize("limit", ["90", "-1", "nan"])
def test_the_limit_is_a_share(limit):
    with pytest.raises(BalanceError, match="decided_early"):
        load_settings(None, [f"warnings.decided_early={limit}"])


@pytest.mark.parametrize(
    ("rounds", "figures"),
    [
        ([[1, 3.5]], [None, 0, 2.5]),
        ([[(2, 0), (1, 9)], [(3, 0), (3, 1)]], [1, 0, 0]),
        ([[1, 0], [-math.inf, 0]], [1, 1, None]),
        ([[1, 0], [10**400, 0]], [0, 0, None]),
        ([[1, 0]] * 5, [None, None, None]),
    ],
)
def test_one_round_tie_breaks_endless_standings_and_unfinished_games(rounds, figures):
    simulator = OwnSimulator(game(lambda table: (yield from rounds)), plan(2, games=20))
    found = simulator.result().tension
    assert [each and each.value for each in map(found.__getattribute__, TENSION)] == figures
    assert [each is None for each in found.change_from(found).values()] == [
        each is None for each in figures
    ]
    plots = [each for each in simulator.section().blocks if isinstance(each, Plot)]
    assert any(each.name == "leader-wins" for each in plots) == (figures[0] is not None)


def test_the_plot_shows_each_stage_that_has_a_leader():
    result = OwnSimulator(game(runaway), plan(2, games=40)).result()
    (plot,) = result.leader_plots()
    with drawing():
        points = plot.draw().axes[0].lines[0].get_xydata().tolist()
    assert points == [[stage / 10, 0.95] for stage in range(5, 10)] + [[1, 1]]


def same_tension(lineup, games):
    (fast,), slow = batches(lineup, games, 7), as_batch(play(lineup, 7, range(games)))
    assert fast.lead_changes.any()
    for name in ("win", "rounds", "ahead", *TENSION):
        np.testing.assert_allclose(getattr(fast, name), getattr(slow, name), 1e-6, err_msg=name)


@pytest.mark.parametrize("round_limit", [6, 1000])
def test_the_compiled_race_agrees_with_the_plain_protocol(round_limit):
    rules = GuessingRules(track=40, round_limit=round_limit)
    same_tension(Race(RaceSetup((card([0.1] * 20),), 4, rules)).lineup, 40)


def test_the_longest_race_has_room_for_its_standings():
    rules = GuessingRules(round_limit=100_000, unsolved_points=0)
    (batch,) = batches(Race(RaceSetup((card([0.0] * 2),), 2, rules)).lineup, 2, 7)
    assert batch.rounds.tolist() == [100_000] * 2 and (batch.ahead == 0b11).all()
    with pytest.raises(BalanceError):
        load_settings(None, ["guessing.round_limit=100001"])


@pytest.mark.parametrize("rules", [[], ["win=target", "target=12", "market=2"], ["win=rounds"]])
def test_compiled_dice_games_agree_with_the_plain_protocol(tmp_path, rules):
    path = tmp_path / "tasks.csv"
    path.write_text("id,chips,penalty,odds,copies\nsafe,1,0,0.7,15\nbold,4,1,0.3,15\n")
    project = Project.load(None, [f"zocken.{each}" for each in rules])
    run = plan(3, settings=project.settings, bots="simple")
    same_tension(ZockenSimulator(TaskAnalysis(project.task_deck(path), run)).lineup, 25)
