"""`tune`: better rewards for a task deck, written to a new file."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from balance.commands.project import DeckSource, Project
from balance.defaults import PLAYERS, TUNING_GAMES
from balance.run import Bots
from balance.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from balance.games.zocken.tune.result import TuneResult


def tune_deck(
    project: Project,
    deck: "DeckSource | None" = None,
    out: str | PathLike[str] | None = None,
    *,
    vary: str | Iterable[str] = (),
    max_changes: int | None = None,
    players: int = PLAYERS,
    games: int | None = None,
    bots: "Bots" = "simple",
    seed: int | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> "TuneResult":
    """The changes that balance the deck. With `out`, the tuned file is written there."""
    from balance.decks.project import protect_records
    from balance.games.zocken.analysis import TaskAnalysis
    from balance.games.zocken.tune.brief import read_brief
    from balance.games.zocken.tune.measure import tune_file
    from balance.sheets.deck import pick_file
    from balance.sheets.write.edit import check_target

    cards, target = project.task_deck(deck), None if out is None else Path(out)
    run = project.plan(players, seed=seed)
    brief = read_brief(run, vary, max_changes, TUNING_GAMES if games is None else games, bots)
    part = pick_file(cards, only, cards.files[-1], target)
    if target:
        protect_records(target, project.settings)
        check_target(target, force, part.path)
    return tune_file(TaskAnalysis(cards, run), part, brief, target, force)


def tune(
    deck: DeckSource,
    out: str | PathLike[str] | None = None,
    *,
    vary: str | Iterable[str] = (),
    max_changes: int | None = None,
    players: int = PLAYERS,
    games: int = TUNING_GAMES,
    bots: "Bots" = "simple",
    seed: int | None = None,
    settings: Settings | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> "pd.DataFrame":
    """A row for each card that should change. With `out`, the tuned deck is written there.

    Only chips change, unless `vary` names "dice" or "rolls". `games=0` plays none.
    Of several files shuffled together, `only` one is tuned and written: by default the last.
    """
    return (
        tune_deck(
            Project.of(settings),
            deck,
            out,
            vary=vary,
            max_changes=max_changes,
            players=players,
            games=games,
            bots=bots,
            seed=seed,
            force=force,
            only=only,
        )
        .table()
        .frame()
    )
