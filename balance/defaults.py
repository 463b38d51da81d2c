"""The defaults and limits of a run, for the command line and Python alike."""

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import TypeAlias

from balance.errors import BalanceError

TABLE_SIZES = range(2, 7)
USUAL_TABLE = 4
MOST_GAMES = 100_000_000
MOST_TRIALS = 1_000_000_000

Progress: TypeAlias = Callable[[int, int], None]  # told how much is done, and of how much
# Told in a sentence that a card takes long, and then how far it has got.
slow_card_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def check_table_size(players: int) -> None:
    if players not in TABLE_SIZES:
        raise BalanceError(
            f"a table seats {TABLE_SIZES[0]} to {TABLE_SIZES[-1]} players, not {players}"
        )


def check_games(games: int) -> None:
    if games < 1:
        raise BalanceError(f"the number of games must be at least 1, not {games}")
    if games > MOST_GAMES:
        raise BalanceError(f"the limit is {MOST_GAMES:,} games, not {games:,}")


def game_numbers(games: int, first: int = 0) -> range:
    """A game's number, with the seed, decides all its luck."""
    check_games(games)
    if first < 0:
        raise BalanceError(f"cannot play from game {first}; games are numbered from 0")
    return range(first, first + games)


PROGRAM = "tabletop-balance"  # the distribution's name
PLAYERS = USUAL_TABLE
REPORT_FOLDER = Path("reports/latest")
REPORT_FORMATS = "html,csv"
PAPER = "a4"
GAMES = 20_000
BOTS = "smart"
