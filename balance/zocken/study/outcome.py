"""One run of whole games, summed up."""

from balance.playing import Progress
from balance.zocken.game.play import play
from balance.zocken.game.setup import Setup
from balance.zocken.study.results import Outcome
from balance.zocken.study.tally import Tally


def outcome(setup: Setup, games: int, seed: int, progress: Progress | None = None) -> Outcome:
    """Play `games` games. Memory does not grow with their number."""
    tally = Tally(setup)
    for batch in play(setup, games, seed, progress=progress):
        tally.add(batch)
    return tally.outcome()
