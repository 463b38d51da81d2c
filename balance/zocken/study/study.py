"""A run of whole games with its side experiments."""

from itertools import count
from typing import TypeVar

from balance.playing import TABLE_SIZES, Progress, check_games
from balance.zocken.game.rules import ACTIONS
from balance.zocken.game.setup import Setup
from balance.zocken.settings import RewardSettings
from balance.zocken.solved import USUAL, Basis
from balance.zocken.study.experiment import Experiment
from balance.zocken.study.neutral import neutral_rewards
from balance.zocken.study.outcome import outcome
from balance.zocken.study.results import Study, TableSize
from balance.zocken.study.tables import bot_names, resized, table_size
from balance.zocken.study.worth import action_worth, chip_worth

T = TypeVar("T")

SIDE_GAMES = (10_000, 30_000)  # the cap rises in a long run; these games are held in memory
MAIN_PER_SIDE = 20
OWN_BOT_GAMES = 200  # a user's bot is played in Python, far more slowly
LONG_GAME = 20  # rounds; a deck that drags on gets fewer games in its experiments
STEPS = 2 + len(ACTIONS) + len(TABLE_SIZES)


def study(
    setup: Setup,
    games: int,
    seed: int,
    progress: Progress | None = None,
    *,
    rewards: RewardSettings | None = None,
    basis: Basis = USUAL,
    side_games: int | None = None,
) -> Study:
    """Every figure for one game. `basis` must be the one that `setup.cards` were solved on."""
    check_games(games)
    rewards = rewards or RewardSettings()
    side = min(games, _cap(setup, games, 0)) if side_games is None else side_games
    check_games(side)
    report = progress or (lambda done, total: None)
    share, steps = side, count(1)
    total = games + STEPS * share

    def done(result: T) -> T:
        report(games + next(steps) * share, total)
        return result

    main = outcome(setup, games, seed, lambda played, _: report(played, total))
    if side_games is None:
        side = min(games, _cap(setup, games, main.rounds.value))
    experiment = Experiment(setup, side, seed, first_game=games)

    def table(players: int) -> TableSize | None:
        if players == setup.players:
            names = bot_names(setup)
            return TableSize(players, names, games, main.seats, main.rounds, main.unfinished)
        other = resized(setup, players, basis)
        return table_size(other, side, seed) if other else None

    return Study(
        outcome=main,
        tables=tuple(size for players in TABLE_SIZES if (size := done(table(players)))),
        chip=done(chip_worth(experiment)),
        neutral=done(neutral_rewards(experiment, main, rewards.min_chips, rewards.max_chips)),
        actions=tuple(
            done(action_worth(experiment, action, bought))
            for action, bought in zip(ACTIONS, main.purchases, strict=True)
        ),
    )


def _cap(setup: Setup, games: int, rounds: float) -> int:
    cap = min(max(SIDE_GAMES[0], games // MAIN_PER_SIDE), SIDE_GAMES[1])
    if any(map(callable, setup.bots)):
        cap = OWN_BOT_GAMES
    return max(100, int(round(cap * LONG_GAME / max(LONG_GAME, rounds), -2)))
