"""`fit`: a clue deck with strengths from a play-test log, written to a new file."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from balance.commands.project import DeckSource, Project
from balance.decks.settings import Settings
from balance.defaults import PLAYERS

if TYPE_CHECKING:
    import pandas as pd

    from balance.games.guessing.fit.result import FitResult


def fit_log(
    project: Project,
    log: str | PathLike[str] | None,
    deck: "DeckSource | None" = None,
    out: str | PathLike[str] | None = None,
    *,
    players: int = PLAYERS,
    log_sheet: str | None = None,
    seed: int | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> "FitResult":
    """Estimates the clues' strengths from a log, and with `out` writes them to a new deck."""
    from balance.games.guessing.fit.measure import measure_fit, open_log

    settings, target = project.settings, None if out is None else Path(out)
    # A log is of the user's own cards, so the starter deck never stands in.
    cards = project.clue_deck(deck) if deck is not None or settings.decks.clues else None
    played = open_log(log, cards, log_sheet or (None if cards else project.sheet), settings)
    return measure_fit(played, cards, project.plan(players, seed=seed), target, force, only)


def fit(
    log: str | PathLike[str],
    deck: "DeckSource | None" = None,
    out: str | PathLike[str] | None = None,
    *,
    sheet: str | None = None,
    seed: int | None = None,
    settings: Settings | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> "pd.DataFrame":
    """A row for each clue, with its strength estimated from the log; `sheet` is the log's.

    With `out`, the fitted deck is written there. Warnings are in the frame's `attrs["warnings"]`.
    Of several files shuffled together, `only` one is written: by default the last that was played.
    """
    project = Project.of(settings)
    if deck is None:  # here that means no deck, not the settings' deck
        unnamed = structs.replace(project.settings.decks, clues=None, expansions=())
        project = Project(structs.replace(project.settings, decks=unnamed))
    found = fit_log(project, log, deck, out, log_sheet=sheet, seed=seed, force=force, only=only)
    frame = found.table().frame()
    frame.attrs["warnings"] = [each.text for each in found.warnings]
    return frame
