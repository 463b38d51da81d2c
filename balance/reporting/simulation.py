"""`simulate`: the one place that picks the game by the deck's kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from balance.decks.deck import ClueDeck, Deck, TaskDeck
from balance.decks.settings import Settings
from balance.errors import BalanceError
from balance.reporting import defaults
from balance.reporting import game_tables as tables
from balance.reporting.game_answer import games_answer
from balance.reporting.game_findings import game_findings
from balance.reporting.game_study import GameStudy
from balance.reporting.game_trace import trace_answer
from balance.reporting.run import Answer, Bots, Run, plan
from balance.reporting.task_study import TaskStudy
from balance.sampling import Estimate

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Simulation:
    """What whole games found. The DataFrames have the columns of the report's CSV files."""

    games: int
    wins: tuple[Estimate, ...]  # by seat
    rounds: Estimate
    unfinished: Estimate
    findings: tuple[str, ...] = field(repr=False)
    seats: "pd.DataFrame" = field(repr=False)
    figures: "pd.DataFrame" = field(repr=False)
    cards: "pd.DataFrame" = field(repr=False)
    actions: "pd.DataFrame" = field(repr=False)
    table_sizes: "pd.DataFrame" = field(repr=False)


def simulate(
    deck: Deck,
    games: int = defaults.GAMES,
    *,
    players: int = defaults.PLAYERS,
    bots: "Bots | None" = None,
    seed: int | None = None,
    settings: Settings | None = None,
) -> Simulation:
    """Play whole games. `bots` is one bot for all seats or one for each: a name or a function."""
    study = _study(deck, plan(players, 0, seed, settings, games=games, bots=bots))
    outcome = study.found.outcome
    parts = (tables.seats, tables.figures, tables.cards, tables.actions, tables.table_sizes)
    return Simulation(
        outcome.games,
        outcome.seats,
        outcome.rounds,
        outcome.unfinished,
        tuple(f"{found.message} {found.detail}".strip() for found in game_findings(study)),
        *(part(study).frame() for part in parts),
    )


def simulation_answer(
    decks: Sequence[Deck], run: Run, changes: Mapping[str, Settings], trace: bool = False
) -> Answer:
    """`changes` holds the settings to compare, by their "KEY=VALUE". A task deck goes first."""
    study = _study(min(decks, key=lambda deck: isinstance(deck, ClueDeck)), run)
    for label in changes:
        if not label.startswith("zocken."):
            raise BalanceError(
                f"--compare {label}: this setting does not affect a game with a task deck; "
                "compare one of [zocken], as in zocken.bank=48"
            )
    if trace and changes:
        raise BalanceError("--trace shows one game; change its rules with --set, not --compare")
    if trace:
        return trace_answer(study)
    return games_answer(study, {label: each.zocken for label, each in changes.items()})


def _study(deck: Deck, run: Run) -> GameStudy:
    if run.games == 0:
        raise BalanceError(f"games must be from 1 to {defaults.MOST_GAMES:,}, not 0")
    match deck:
        case TaskDeck():
            return GameStudy(TaskStudy(deck, run), run.games or defaults.GAMES)
        case ClueDeck():
            raise BalanceError(
                f"{deck.path} is a clue deck, and whole games need a task deck; "
                "`balance clues` scores a round of each clue card"
            )
    raise BalanceError('whole games need a deck, as in simulate(load_deck("cards.csv"))')
