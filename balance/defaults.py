"""The defaults and limits of a run, for the command line and Python alike."""

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import TypeAlias

from balance.errors import BalanceError
from balance.text.language import digits, say

PROGRAM = "tabletop-balance"  # the distribution's name
PLAYERS = 4
QUIZ_CARDS = 20
REPORT_FOLDER = Path("reports/latest")
REPORT_FORMATS = "html,csv"
PAPER = "a4"
GAMES = 20_000
BOTS = "smart"
TUNING_GAMES = 200_000

TABLE_SIZES = range(2, 7)
MOST_GAMES = 100_000_000
MOST_TRIALS = 1_000_000_000

Progress: TypeAlias = Callable[[int, int], None]  # told how much is done, and of how much
# Told in a sentence that a card takes long, and then how far it has got.
slow_card_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def check_table_size(players: int) -> None:
    """Refuses a table that is too small or too large."""
    if players not in TABLE_SIZES:
        raise BalanceError(
            say(
                "a table seats {least} to {most} players, not {given}",
                least=TABLE_SIZES[0],
                most=TABLE_SIZES[-1],
                given=players,
            )
        )


def check_games(games: int) -> None:
    """Refuses a number of games that is below 1 or past the limit."""
    if games < 1:
        raise BalanceError(say("the number of games must be at least 1, not {given}", given=games))
    if games > MOST_GAMES:
        most, given = digits(f"{MOST_GAMES:,}"), digits(f"{games:,}")
        raise BalanceError(say("the limit is {most} games, not {given}", most=most, given=given))


def game_numbers(games: int, first: int = 0) -> range:
    """A game's number, with the seed, decides all its luck."""
    check_games(games)
    if first < 0:
        raise BalanceError(
            say("cannot play from game {first}; games are numbered from 0", first=first)
        )
    return range(first, first + games)
