"""The tables as pandas DataFrames, with the columns of the CSV files."""

from typing import TYPE_CHECKING

from balance.analysis.clues import ClueAnalysis
from balance.analysis.idea import IdeaAnalysis, parse_target
from balance.analysis.run import plan
from balance.analysis.tasks import TaskAnalysis
from balance.decks.deck import ClueDeck, Deck, TaskDeck
from balance.decks.settings import Settings
from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.games.zocken.variants import Choices, variants
from balance.goals.parse import parse_goal
from balance.odds.induction import Play
from balance.views.clues.scores import clues
from balance.views.tasks.idea import variant_table
from balance.views.tasks.odds import odds
from balance.views.tasks.rewards import rewards

if TYPE_CHECKING:
    import pandas as pd


def odds_table(
    deck: Deck,
    players: int = PLAYERS,
    *,
    trials: int = 0,
    seed: int | None = None,
    play: Play = "best",
    explain: bool = False,
) -> "pd.DataFrame":
    """Each card's odds. With `trials`, the Monte Carlo check fills the `mc_` columns."""
    return odds(TaskAnalysis(_tasks(deck), plan(players, trials, seed, play=play)), explain).frame()


def rewards_table(
    deck: Deck, players: int = PLAYERS, *, settings: Settings | None = None, play: Play = "best"
) -> "pd.DataFrame":
    """Each card's verdict, with a suggested reward and the range that fits."""
    return rewards(TaskAnalysis(_tasks(deck), plan(players, settings=settings, play=play))).frame()


def try_table(
    goal: str,
    dice: Choices,
    rolls: Choices = 1,
    keep: Choices = "no",
    who: Choices = 1,
    *,
    players: int = PLAYERS,
    target: str | float | None = None,
    deck: Deck | None = None,
    play: Play = "best",
    trials: int = 0,
    seed: int | None = None,
    settings: Settings | None = None,
) -> "pd.DataFrame":
    """A row for each variant of an idea. `who` rolls (1, 2 or "all") at a table of `players`.

    `dice`, `rolls`, `keep` and `who` each take one value, several, or text such as "3..6".
    """
    run = plan(players, trials, seed, settings, play=play)
    study = None if deck is None else TaskAnalysis(_tasks(deck), run)
    tried = variants(dice, rolls, keep, who)
    return variant_table(
        IdeaAnalysis(parse_goal(goal), tried, run, parse_target(target), study)
    ).frame()


def clues_table(
    deck: Deck,
    players: int = PLAYERS,
    *,
    trials: int = 0,
    seed: int | None = None,
    settings: Settings | None = None,
) -> "pd.DataFrame":
    """Each clue card's chance of being solved at each position, and who scores what."""
    if not isinstance(deck, ClueDeck):
        raise BalanceError("this needs a clue deck from load_deck; odds_table takes a task deck")
    return clues(ClueAnalysis(deck, plan(players, trials, seed, settings))).frame()


def _tasks(deck: Deck) -> TaskDeck:
    if not isinstance(deck, TaskDeck):
        raise BalanceError("this needs a task deck from load_deck; clues_table takes a clue deck")
    return deck
