"""The tables as pandas DataFrames, with the columns of the CSV files."""

from typing import TYPE_CHECKING

from balance.decks.deck import ClueDeck, Deck, TaskDeck
from balance.decks.settings import Settings
from balance.errors import BalanceError
from balance.reporting.clues import ClueStudy, clues
from balance.reporting.defaults import PLAYERS
from balance.reporting.odds import odds
from balance.reporting.rewards import rewards
from balance.reporting.run import plan
from balance.reporting.task_study import TaskStudy

if TYPE_CHECKING:
    import pandas as pd


def odds_table(
    deck: Deck, players: int = PLAYERS, *, trials: int = 0, seed: int | None = None
) -> "pd.DataFrame":
    """Each card's odds. With `trials`, the Monte Carlo check fills the `mc_` columns."""
    return odds(TaskStudy(_tasks(deck), plan(players, trials, seed))).frame()


def rewards_table(
    deck: Deck, players: int = PLAYERS, *, settings: Settings | None = None
) -> "pd.DataFrame":
    """Each card's verdict, with a suggested reward and the range that fits."""
    return rewards(TaskStudy(_tasks(deck), plan(players, settings=settings))).frame()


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
