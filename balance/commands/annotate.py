"""`annotate`: a copy of the designer's own sheet, with each card's figures beside it."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, cast

from balance.commands.project import DeckSource, Project
from balance.decks.project import protect_records
from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.deck.deck import TaskDeck
from balance.odds.induction import Play
from balance.results.finding import Finding
from balance.run import Run
from balance.settings import Settings
from balance.sheets.annotated import Annotated, Annotations
from balance.sheets.annotating import (
    annotated_copies,
    annotated_result,
    annotation_edits,
    check_headings,
)
from balance.sheets.deck import Deck, pick_file
from balance.sheets.write.atomic import same_file
from balance.sheets.write.edit import check_target, write_deck
from balance.text.language import say
from balance.text.phrase import phrase

if TYPE_CHECKING:
    import pandas as pd


def annotate_deck(
    project: Project,
    deck: "DeckSource | None" = None,
    out: str | PathLike[str] | None = None,
    *,
    players: int = PLAYERS,
    play: Play = "best",
    seed: int | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> Annotated:
    """Works out each card's added columns. With `out`, writes a copy of the deck that has them."""
    decks = project.decks(None if deck is None else [deck])
    cards, *others = sorted(decks, key=lambda each: isinstance(each, ClueDeck))
    target, run = None if out is None else Path(out), project.plan(players, seed=seed, play=play)
    part = pick_file(cards, only, cards.files[0], target)
    if target:
        theirs = {file.path for each in others for file in each.files} - {part.path}
        if any(same_file(target, path) for path in theirs):
            raise BalanceError(
                say(
                    "{path}: it is in use as {what}; name another file",
                    path=target,
                    what=say("a deck"),
                )
            )
        protect_records(target, project.settings)
        check_target(target, force, part.path)
    found = _annotations(cards, run)
    lost = write_deck(part, target, annotation_edits(part, found), force) if target else ()
    warnings = [Finding("writing", "warning", text, deck=part.name) for text in lost]
    for each in others:
        if not each.starter:
            message = phrase(
                "The clue deck in {place} is not annotated; to do so, name its file, or its sheet "
                "with --sheet.",
                place=each.sheet.place(),
            )
            warnings.append(Finding("not_annotated", "warning", message, deck=part.name))
    return annotated_result(found, cards, part, run.players, target, warnings)


def annotate(
    deck: DeckSource,
    out: str | PathLike[str] | None = None,
    *,
    players: int = PLAYERS,
    play: Play = "best",
    seed: int | None = None,
    settings: Settings | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> "pd.DataFrame":
    """Each card's `balance_…` columns. With `out`, a copy of the deck that has them is written.

    Of several files shuffled together, `only` one is annotated: by default the first.
    """
    project = Project.of(settings)
    return (
        annotate_deck(
            project, deck, out, players=players, play=play, seed=seed, force=force, only=only
        )
        .table()
        .frame()
    )


def annotated_file(project: Project, deck: Deck, players: int = PLAYERS) -> tuple[str, bytes]:
    """A name and the content, to be downloaded. A deck of several files gives a ZIP of them."""
    return annotated_copies(deck, _annotations(deck, project.plan(players)))


def _annotations(deck: Deck, run: Run) -> Annotations:
    check_headings(deck)
    if isinstance(deck, TaskDeck):
        from balance.games.zocken.annotations import task_annotations

        return task_annotations(TaskAnalysis(deck, run))
    from balance.games.guessing.annotations import clue_annotations

    return clue_annotations(cast(ClueDeck, deck), run)
