"""`clues`: the figures and verdicts of a clue deck."""

from typing import TYPE_CHECKING

from balance.commands.project import DeckSource, Project
from balance.decks.settings import Settings
from balance.defaults import PLAYERS

if TYPE_CHECKING:
    import pandas as pd

    from balance.games.guessing.scoring.result import CluesResult


def clues(
    project: Project,
    deck: "DeckSource | None" = None,
    *,
    players: int = PLAYERS,
    trials: int | None = None,
    seed: int | None = None,
) -> "CluesResult":
    """Which clue cards are too easy, too hard or swingy, and who scores what."""
    from balance.games.guessing.analysis import ClueAnalysis
    from balance.games.guessing.scoring.measure import measure_clues

    return measure_clues(ClueAnalysis(project.clue_deck(deck), project.plan(players, trials, seed)))


def clues_table(
    deck: DeckSource,
    players: int = PLAYERS,
    *,
    trials: int = 0,
    seed: int | None = None,
    settings: Settings | None = None,
) -> "pd.DataFrame":
    """Each clue card's chance of being solved at each position, and who scores what."""
    found = clues(Project.of(settings), deck, players=players, trials=trials, seed=seed)
    return found.table().frame()
