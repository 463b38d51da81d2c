"""`annotate`: a copy of the designer's own sheet, with each card's figures beside it."""

import io
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from balance.analysis.clues import ClueAnalysis
from balance.commands.project import DeckSource, Project
from balance.decks.columns import is_annotation
from balance.decks.deck import ClueDeck, Deck, TaskDeck, pick_file
from balance.decks.project import protect_records
from balance.decks.settings import Settings
from balance.decks.sheet import Value
from balance.decks.write.atomic import same_file
from balance.decks.write.edit import Edits, check_target, edited_deck, write_deck
from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.games.zocken.analysis import TaskAnalysis
from balance.odds.induction import Play
from balance.run import Run
from balance.text.language import say, spoken
from balance.views.annotations import (
    Annotations,
    annotate_answer,
    clue_annotations,
    task_annotations,
)
from balance.views.answer import Answer

if TYPE_CHECKING:
    import pandas as pd


def run_annotate(
    project: Project,
    deck: "DeckSource | None" = None,
    out: str | PathLike[str] | None = None,
    *,
    players: int = PLAYERS,
    play: Play = "best",
    seed: int | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> Answer:
    decks = project.decks(None if deck is None else [deck])
    cards, *others = sorted(decks, key=lambda each: isinstance(each, ClueDeck))
    target, run = None if out is None else Path(out), project.plan(players, seed=seed, play=play)
    part = pick_file(cast(Any, cards), only, cast(Any, cards.files[0]), target)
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
    warnings = list(write_deck(part, target, _edits(part, found), force) if target else ())
    warnings += (
        say(
            "The clue deck in {place} is not annotated; to do so, name its file, or its sheet "
            "with --sheet.",
            place=each.sheet.place(),
        )
        for each in others
        if not each.starter
    )
    return annotate_answer(found, cards, part, run, target, warnings)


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
    return run_annotate(
        project, deck, out, players=players, play=play, seed=seed, force=force, only=only
    ).table.frame()


def annotated_file(project: Project, deck: Deck, players: int = PLAYERS) -> tuple[str, bytes]:
    """A name and the content, to be downloaded. A deck of several files gives a ZIP of them."""
    found, files = _annotations(deck, project.plan(players)), dict[str, bytes]()
    parts: tuple[Deck, ...] = deck.files
    for number, part in enumerate(parts, 1):
        name = f"{part.path.stem}-annotated{part.path.suffix}"
        name = f"{number}-{name}" if name in files else name
        files[name] = edited_deck(part, Path(name), _edits(part, found))[0]
    if len(files) == 1:
        return files.popitem()
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return f"{deck.path.stem}-annotated.zip", buffer.getvalue()


def _annotations(deck: Deck, run: Run) -> Annotations:
    for field, heading in deck.sheet.reading.columns:
        if is_annotation(heading):
            raise BalanceError(
                say(
                    '"{heading}" is to hold {field}, but annotate would write over it; '
                    "rename that column",
                    heading=heading,
                    field=field,
                )
            )
    if isinstance(deck, TaskDeck):
        return task_annotations(TaskAnalysis(deck, run))
    return clue_annotations(ClueAnalysis(deck, run))


def _edits(part: Deck, found: Annotations) -> Edits:
    """On each of a card's rows, so that they can be sorted and filtered."""
    edits: dict[tuple[int, str], Value] = {}
    for record in found.table.records():
        if (id := record.pop("id")) in part.rows:
            for row in part.places[id].rows if isinstance(part, ClueDeck) else [part.rows[id]]:
                edits |= {(row, column): _cell(value) for column, value in record.items()}
    for fault in reversed(part.faults):  # of a deck that was read in part
        if (
            edits
            and fault.row
            and fault.row > part.header_row
            and fault.row not in part.lower_tables
        ):
            edits[fault.row, "balance_note"] = spoken(fault.message)
    return edits


def _cell(value: Value | None) -> Value:
    if isinstance(value, float):
        return int(value) if value.is_integer() else float(f"{value:.15g}")
    return "" if value is None else value
