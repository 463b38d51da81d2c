"""`fit`: a clue deck with strengths from a play-test log, written to a new file."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from balance.commands.project import DeckSource, Project
from balance.decks.deck import pick_file
from balance.decks.project import log_path, protect_records
from balance.decks.read.logs import load_log
from balance.decks.settings import Settings
from balance.decks.write.edit import check_target, write_fitted
from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.games.guessing.fit.estimate import fit_rounds
from balance.games.guessing.scoring.verdicts import tests_after
from balance.text.language import say
from balance.views.answer import Answer
from balance.views.clues.fitted import fit_answer, set_aside, unwritten

if TYPE_CHECKING:
    import pandas as pd


def run_fit(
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
) -> Answer:
    settings, target = project.settings, None if out is None else Path(out)
    # A log is of the user's own cards, so the starter deck never stands in.
    cards = project.clue_deck(deck) if deck is not None or settings.decks.clues else None
    if not log and cards and log_path(settings, cards).is_file():
        log = log_path(settings, cards)
    if not (log := log or settings.decks.log):
        raise BalanceError(
            say("name a play-test log, here or as log under [decks] in balance.toml")
        )
    if settings.decks.expansions and not cards:
        raise BalanceError(say("--with adds to a deck; name that deck with --deck"))
    played = load_log(log, cards, log_sheet or (None if cards else project.sheet), settings)
    run = project.plan(players, seed=seed)

    ids = {each.card for each in played.rounds}
    tested = [each for each in cards.files if not ids.isdisjoint(each.rows)] if cards else []
    part = cards and pick_file(cards, only, (tested or [cards])[-1], target)
    if target:
        if target.exists() and target.samefile(played.path):
            raise BalanceError(
                say("{path}: this is the log itself; choose another name", path=target)
            )
        protect_records(target, settings)
        check_target(target, force, part.path if part else None)
    progress = run.step(say("Fitting strengths"))
    try:
        found = fit_rounds(
            played.rounds, cards.cards if cards else None, settings.guessing, run.seed, progress
        )
    except BalanceError as error:
        raise BalanceError(f"{played.path}: {error}") from None

    warnings = set_aside(found)
    if target:
        own = [each for each in found.cards if not part or each.card.id in part.rows]
        warnings += write_fitted(part, own, target, force)
        if part and only is None:
            warnings += unwritten(target, part, tested)
    tests = tests_after(found, run.players, settings.guessing, run.seed)
    return fit_answer(found, tests, played, cards, run, target, warnings)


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
    answer = run_fit(project, log, deck, out, log_sheet=sheet, seed=seed, force=force, only=only)
    frame = answer.table.frame()
    frame.attrs["warnings"] = [each.text for each in answer.warnings]
    return frame
