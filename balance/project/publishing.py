"""Picks, by a deck's game, its report chapter, its printed cards and its added columns."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, cast
from zipfile import ZipFile

import msgspec

from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.deck.deck import TaskDeck
from balance.project.files import kind_of
from balance.project.playing import names_policies, names_task_bots
from balance.project.project import DeckSource, Project
from balance.results.result import Result
from balance.run import Run
from balance.settings import Settings
from balance.sheets.annotating import annotated_copies, check_headings
from balance.sheets.deck import shuffled
from balance.sheets.write.atomic import write_files
from balance.sheets.write.outputs import is_replaceable
from balance.text.language import say
from balance.text.phrase import Phrase, phrase

if TYPE_CHECKING:
    from balance.render.printed import Printed
    from balance.results.page import Chapter, Plot, Section
    from balance.sheets.annotated import Annotations
    from balance.sheets.deck import Deck


def report_chapters(decks: Sequence[Deck], runs: Sequence[Run], html: bool) -> list[Chapter]:
    """A chapter on each deck, by its own run.

    Task decks are worked out last, so that the page's plots can be drawn during their games.
    """
    from balance.render.pages import abridged

    made: dict[int, Chapter] = {}
    for at in sorted(range(len(decks)), key=lambda at: isinstance(decks[at], TaskDeck)):
        plots = [p for each in made.values() for p in abridged(each, None).plots] if html else None
        made[at] = report_chapter(decks[at], runs[at], decks[:at], plots)
    return [made[at] for at in sorted(made)]


def report_chapter(
    deck: Deck, run: Run, earlier: Sequence[Deck] = (), waiting: Sequence[Plot] | None = None
) -> Chapter:
    """A deck's chapter, by its game. It warns if the deck does not mix with `earlier` ones."""
    if isinstance(deck, TaskDeck):
        from balance.games.zocken import chapter as tasks
        from balance.games.zocken import glossary as task_terms
        from balance.games.zocken.mixing import mixing_findings

        made, terms = tasks.chapter(deck, run, waiting), task_terms.glossary(run)
        others = (each for each in earlier if isinstance(each, TaskDeck))
        mixed = [found for other in others for found in mixing_findings(other, deck, run)]
    else:
        from balance.games.guessing import chapter as clues
        from balance.games.guessing import glossary as clue_terms

        made, terms, mixed = clues.chapter(cast(ClueDeck, deck), run), clue_terms.glossary(run), []
    return replace(
        without_dismissed(replace(made, findings=(*mixed, *made.findings)), run),
        glossary=terms,
        settings=_shaping(run.settings),
        defaults=_shaping(Settings()),
    )


def without_dismissed(chapter: Chapter, run: Run) -> Chapter:
    """Takes the dismissed warnings out of the chapter, its results and its cards' profiles."""
    warnings = run.settings.warnings

    def sifted(section: Section) -> Section:
        cards = (replace(c, findings=warnings.sift(c.findings)[0]) for c in section.cards)
        return replace(section, cards=tuple(cards))

    results = {
        name: warnings.apply(each) if isinstance(each, Result) else each
        for name, each in chapter.results.items()
    }
    appendices = tuple(map(sifted, chapter.appendices))
    return replace(warnings.apply(chapter), results=results, appendices=appendices)


def players_file(deck: Deck, run: Run) -> tuple[str, bytes]:
    """The name and content of the players' sheet, as a page if the PDF's font lacks letters."""
    from balance.games.zocken.printing.sheet import players_sheet
    from balance.render.html import as_html
    from balance.render.provenance import Provenance
    from balance.render.report import Edition

    chapters, publish = (
        [report_chapter(deck, replace(run, trials=0, games=0))],
        run.settings.publish,
    )
    page = Edition(Provenance(chapters, run.players, run.seed), (), publish).players
    if not page:
        raise BalanceError(say("No card has a copy."))
    pdf, missing_letters = players_sheet(chapters, run, publish.page)
    if missing_letters:  # a browser has them
        return f"{deck.path.stem}-players.html", as_html(page).encode()
    return f"{deck.path.stem}-players.pdf", pdf


def _shaping(settings: Settings) -> dict[str, object]:
    """The settings that can change a figure of a deck's report, as [check] cannot."""
    encoding = settings.decks.encoding
    return {
        f"{table}.{key}": value
        for table in ("guessing", "rewards", "zocken", "columns")
        for key, value in sorted(msgspec.to_builtins(getattr(settings, table)).items())
    } | ({"decks.encoding": encoding} if encoding else {})


def own_bots(deck: Deck, decks: Sequence[Deck], run: Run) -> Run:
    """The bots go to the game that they belong to; "smart" is Zocken's if that is played."""
    kinds = {type(each) for each in decks}
    racing = ClueDeck in kinds and (
        names_policies(run) or (TaskDeck not in kinds and not names_task_bots(run))
    )
    return run if isinstance(deck, ClueDeck) == racing else replace(run, bots=None)


def with_older(
    project: Project, decks: Sequence[Deck], older: Sequence[DeckSource]
) -> tuple[Deck, Deck | None]:
    """The deck to print, and the older one of its kind."""
    if not older:
        return decks[0], None
    for path in (Path(each) for each in older if isinstance(each, str | PathLike)):
        if kind_of(path, project.settings) == say("a baseline"):
            raise BalanceError(
                say("--changed-since {old}: this is a baseline; name the older deck", old=path)
            )
    # An expansion that is added now is new, so the older deck does not get it.
    paths = msgspec.structs.replace(project.settings.decks, expansions=())
    alone = replace(project, settings=msgspec.structs.replace(project.settings, decks=paths))
    olds = alone.written_decks(older)
    for deck in decks:
        if alike := [old for old in olds if type(old) is type(deck)]:
            return deck, shuffled(alike)
    raise BalanceError(
        say(
            "--changed-since {old}: a task deck and a clue deck cannot be compared; name an older "
            "version of {new}",
            old=olds[0].path,
            new=decks[0].name,
        )
    )


def cut_outs(
    deck: Deck,
    run: Run,
    odds: bool = False,
    old: Deck | None = None,
    target: Path | None = None,
    backs: bool = False,
    bleed: float = 0,
    paper: str | None = None,
) -> Printed:
    """The cards' files, not yet written: a PDF, or sheets for an online table if `target` is a PNG.

    Without a `target` it is a PDF to download, which ends with its warnings.
    """
    from balance.games.guessing.printing import clue_print_job
    from balance.games.zocken.printing.cards import task_print_job
    from balance.render.printed import print_job
    from balance.render.report import chosen_paper

    settings = run.settings
    publish = msgspec.structs.replace(settings.publish, page=chosen_paper(paper, settings.publish))
    if isinstance(deck, TaskDeck):
        job = task_print_job(deck, run, odds, cast(TaskDeck | None, old))
    else:
        job = clue_print_job(cast(ClueDeck, deck), cast(ClueDeck | None, old))
    run.step(say("Setting the cards"))
    return print_job(job, publish, run.players, target, settings.warnings, backs, bleed)


def sheets_file(deck: Deck, run: Run) -> tuple[str, bytes]:
    """The name and content of a ZIP with the sheets for an online table, and their figures."""
    printed, file = cut_outs(deck, run, target=Path(f"{deck.path.stem}.png")), io.BytesIO()
    printed = run.settings.warnings.apply(printed)
    said = [*printed.about_sheets(), *(found.text for found in printed.warnings)]
    with ZipFile(file, "w") as archive:
        for path, content in printed.files.items():
            archive.writestr(path.name, content)
        archive.writestr(f"{deck.path.stem}.txt", "\n".join([*said, ""]))
    return f"{deck.path.stem}-sheets.zip", file.getvalue()


def remove_old_sheets(target: Path, written: Iterable[Path]) -> Iterator[Phrase]:
    """Removes the sheets of a larger earlier run, and says so. Any other file stays."""
    from balance.render.card_sheets import earlier_sheets, is_sheet

    for path in earlier_sheets(target, written):
        if is_replaceable(path) and is_sheet(path):
            write_files({path: None})
            yield phrase("Removed {path}, a sheet of an earlier run.", path=path)
        else:
            yield phrase("{path} is not one of these sheets, and was left as it is.", path=path)


def annotated_file(project: Project, deck: Deck, players: int = PLAYERS) -> tuple[str, bytes]:
    """A name and the content, to be downloaded. A deck of several files gives a ZIP of them."""
    return annotated_copies(deck, annotations_of(deck, project.plan(players)))


def annotations_of(deck: Deck, run: Run) -> Annotations:
    """The columns that `annotate` adds, by the deck's game."""
    check_headings(deck)
    if isinstance(deck, TaskDeck):
        from balance.games.zocken.annotations import task_annotations

        return task_annotations(TaskAnalysis(deck, run))
    from balance.games.guessing.annotations import clue_annotations

    return clue_annotations(cast(ClueDeck, deck), run)
