"""`odds` and `rewards`: the commands about a task deck's cards."""

from typing import TYPE_CHECKING

from balance.commands.project import DeckSource, Project
from balance.decks.settings import Settings
from balance.defaults import PLAYERS
from balance.games.zocken.analysis import TaskAnalysis
from balance.odds import solve as solver
from balance.odds.induction import Play

if TYPE_CHECKING:
    import pandas as pd

    from balance.games.zocken.chances.result import OddsResult
    from balance.games.zocken.rewards.result import RewardsResult


def solve(
    goal: str,
    dice: int | str,
    rolls: int | str | None = 1,
    keep: str | bool = "no",
    players: int | str = 1,
    *,
    table: int = PLAYERS,
    play: Play = "best",
    settings: Settings | None = None,
) -> solver.Odds:
    """The odds of one card.

    `rolls` may be "unlimited", and `keep` may have rules, as in "yes, stuck(1)".
    `players` is how many seats roll, or "all" for the whole `table`.
    `settings` say whether the extra roll may take a throw back.
    """
    odds = solver.solve(goal, dice, rolls, keep, players, table=table, play=play)
    return odds.under(Project.of(settings).settings.zocken.take_back)


def odds(
    project: Project,
    deck: "DeckSource | None" = None,
    *,
    players: int = PLAYERS,
    trials: int | None = None,
    seed: int | None = None,
    play: Play = "best",
    explain: bool = False,
) -> "OddsResult":
    """Each card's odds, exact and by Monte Carlo. `explain` also says each goal back."""
    from balance.games.zocken.chances.measure import measure_odds

    tasks = TaskAnalysis(project.task_deck(deck), project.plan(players, trials, seed, play))
    return measure_odds(tasks, explain)


def odds_table(
    deck: DeckSource,
    players: int = PLAYERS,
    *,
    trials: int = 0,
    seed: int | None = None,
    settings: Settings | None = None,
    play: Play = "best",
    explain: bool = False,
) -> "pd.DataFrame":
    """Each card's odds. With `trials`, the Monte Carlo check fills the `mc_` columns."""
    project = Project.of(settings)
    found = odds(
        project, deck, players=players, trials=trials, seed=seed, play=play, explain=explain
    )
    return found.table().frame()


def rewards(
    project: Project,
    deck: "DeckSource | None" = None,
    *,
    players: int = PLAYERS,
    play: Play = "best",
) -> "RewardsResult":
    """Whether harder cards pay more chips, and what each card should pay."""
    from balance.games.zocken.rewards.measure import measure_rewards

    return measure_rewards(TaskAnalysis(project.task_deck(deck), project.plan(players, play=play)))


def rewards_table(
    deck: DeckSource,
    players: int = PLAYERS,
    *,
    settings: Settings | None = None,
    play: Play = "best",
) -> "pd.DataFrame":
    """Each card's verdict, with a suggested reward and the range that fits."""
    return rewards(Project.of(settings), deck, players=players, play=play).table().frame()
