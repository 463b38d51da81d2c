"""The tables as pandas DataFrames, with the columns of the CSV files."""

from typing import TYPE_CHECKING

from balance.decks.deck import ClueDeck, Deck, TaskDeck
from balance.decks.settings import Settings
from balance.errors import BalanceError
from balance.goals.parse import parse_goal
from balance.odds.aim import Play
from balance.reporting.clues.answer import clues
from balance.reporting.clues.study import ClueStudy
from balance.reporting.defaults import PLAYERS
from balance.reporting.run import plan
from balance.reporting.tasks.odds import odds
from balance.reporting.tasks.rewards import rewards
from balance.reporting.tasks.study import TaskStudy
from balance.reporting.workbench.study import IdeaStudy, parse_target
from balance.reporting.workbench.tables import variant_table
from balance.zocken.variants import Choices, variants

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
    return odds(TaskStudy(_tasks(deck), plan(players, trials, seed, play=play)), explain).frame()


def rewards_table(
    deck: Deck, players: int = PLAYERS, *, settings: Settings | None = None, play: Play = "best"
) -> "pd.DataFrame":
    """Each card's verdict, with a suggested reward and the range that fits."""
    return rewards(TaskStudy(_tasks(deck), plan(players, settings=settings, play=play))).frame()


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
    study = None if deck is None else TaskStudy(_tasks(deck), run)
    tried = variants(dice, rolls, keep, who)
    return variant_table(
        IdeaStudy(parse_goal(goal), tried, run, parse_target(target), study)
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
    return clues(ClueStudy(deck, plan(players, trials, seed, settings))).frame()


def _tasks(deck: Deck) -> TaskDeck:
    if not isinstance(deck, TaskDeck):
        raise BalanceError("this needs a task deck from load_deck; clues_table takes a clue deck")
    return deck
