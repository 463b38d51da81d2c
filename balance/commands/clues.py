"""`clues`: the figures and verdicts of a clue deck."""

from typing import TYPE_CHECKING

from balance.commands.project import DeckSource, Project
from balance.decks.settings import Settings
from balance.defaults import PLAYERS
from balance.views.answer import Answer

if TYPE_CHECKING:
    import pandas as pd


def run_clues(
    project: Project,
    deck: "DeckSource | None" = None,
    *,
    players: int = PLAYERS,
    trials: int | None = None,
    seed: int | None = None,
) -> Answer:
    from balance.games.guessing.analysis import ClueAnalysis
    from balance.views.clues.scored import clues_answer

    cards = project.clue_deck(deck)
    return clues_answer(ClueAnalysis(cards, project.plan(players, trials, seed))).on(cards)


def clues_table(
    deck: DeckSource,
    players: int = PLAYERS,
    *,
    trials: int = 0,
    seed: int | None = None,
    settings: Settings | None = None,
) -> "pd.DataFrame":
    """Each clue card's chance of being solved at each position, and who scores what."""
    from balance.games.guessing.analysis import ClueAnalysis
    from balance.views.clues.scores import clues

    project = Project.of(settings)
    return clues(ClueAnalysis(project.clue_deck(deck), project.plan(players, trials, seed))).frame()
