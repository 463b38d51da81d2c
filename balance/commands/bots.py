"""Which game the bots that a run names belong to."""

from balance.games.guessing.race.setup import POLICIES
from balance.games.zocken.play.setup import BOTS
from balance.run import Run, listed_bots


def names_policies(run: Run) -> bool:
    """Whether a bot is named that only a race has."""
    return any(bot in POLICIES and bot not in BOTS for bot in listed_bots(run))


def names_task_bots(run: Run) -> bool:
    """Whether a bot is named that only Zocken has."""
    return any(callable(bot) or (bot in BOTS and bot not in POLICIES) for bot in listed_bots(run))
