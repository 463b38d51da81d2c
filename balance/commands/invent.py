"""`invent`: the command that searches for new cards."""

from typing import TYPE_CHECKING

from balance.commands.project import DeckSource, Project
from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.text.language import say

if TYPE_CHECKING:
    from balance.games.zocken.invent.result import InventResult
    from balance.games.zocken.variants import Choices


def invent(
    project: Project,
    odds: str | None = None,
    deck: "DeckSource | None" = None,
    *,
    count: int = 10,
    dice: "Choices" = None,
    rolls: "Choices" = None,
    keep: "Choices" = None,
    who: "Choices" = None,
    players: int = PLAYERS,
    seed: int | None = None,
) -> "InventResult":
    """Cards with these odds; without any, cards for the gaps of the deck."""
    from balance.games.zocken.analysis import TaskAnalysis
    from balance.games.zocken.idea.target import wanted_odds
    from balance.games.zocken.invent.measure import invent_cards
    from balance.games.zocken.invent.search import MOST_CARDS
    from balance.games.zocken.variants import Wishes

    if not 1 <= count <= MOST_CARDS:
        raise BalanceError(say("--count must be from 1 to {most}", most=MOST_CARDS))
    if not odds and deck is None:
        raise BalanceError(
            say("give the odds, as in --odds 20..30%, or a deck whose gaps to fill, with --deck")
        )
    span, wishes = wanted_odds(odds) if odds else None, Wishes.read(dice, rolls, keep, who)
    run = project.plan(players, seed=seed)
    tasks = None if deck is None else TaskAnalysis(project.task_deck(deck), run)
    return invent_cards(span, count, wishes, run, tasks)
