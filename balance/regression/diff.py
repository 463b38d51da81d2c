"""`balance diff`: what an edit did to the balance."""

from balance.decks.load import DeckPath
from balance.decks.settings import Settings
from balance.regression.results import Diff
from balance.sampling import DEFAULT_SEED


def diff(
    old: DeckPath,
    new: DeckPath,
    settings: Settings | None = None,
    *,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    sheet: str | None = None,
) -> Diff:
    """Compare two files, each a deck or a baseline."""
    raise NotImplementedError
