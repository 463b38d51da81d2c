"""`balance check`: judge the decks, and compare them with the baseline or rewrite it."""

from collections.abc import Sequence

from balance.decks.load import DeckPath
from balance.decks.settings import Settings
from balance.regression.results import Check, Update
from balance.sampling import DEFAULT_SEED


def check(
    paths: Sequence[DeckPath] | None = None,
    settings: Settings | None = None,
    *,
    baseline: DeckPath | None = None,
    strict: bool = False,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    sheet: str | None = None,
) -> Check:
    """Check the decks in `paths`, or else the settings'. None takes the `[check]` setting."""
    raise NotImplementedError


def update(
    paths: Sequence[DeckPath] | None = None,
    settings: Settings | None = None,
    *,
    baseline: DeckPath | None = None,
    strict: bool = False,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    sheet: str | None = None,
) -> Update:
    """Make the decks as they stand the baseline."""
    raise NotImplementedError
