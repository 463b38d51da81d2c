"""`report`: from decks to a folder of files."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import msgspec

from balance import defaults
from balance.commands.bots import names_policies, names_task_bots
from balance.commands.project import DeckSource, Project
from balance.decks.project import kind_of, used_files
from balance.errors import BalanceError
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.zocken.deck.deck import TaskDeck
from balance.results.finding import worst_first
from balance.results.page import Chapter
from balance.run import Bots, Run
from balance.settings import Settings
from balance.sheets.deck import Deck
from balance.text.language import say, speaking

if TYPE_CHECKING:
    from balance.commands.own_game import GameSource
    from balance.game import Game
    from balance.render.report import Written

# The kinds of note that even the summary on a terminal has, though they ask for no change.
KEY_NOTES = ("unrated", "uncertain", "extremes", "depends_on_play")


def write_report(
    decks: "DeckSource | Iterable[DeckSource] | Game",
    out: str | PathLike[str] = defaults.REPORT_FOLDER,
    *,
    formats: str | Iterable[str] = defaults.REPORT_FORMATS,
    players: int = defaults.PLAYERS,
    trials: int | None = None,
    games: int | None = None,
    bots: "Bots | None" = None,
    seed: int | None = None,
    settings: Settings | None = None,
    lang: str = "en",
    paper: str | None = None,
    force: bool = False,
) -> tuple[Path, ...]:
    """Write the report on one deck or several into the folder `out`, and return its files.

    In place of decks it takes a game of your own, such as an imported module. A file that is not
    from a report, or was edited since, is replaced only with `force`.
    """
    given: Any = decks  # a path is always a deck, so that no file is run unasked
    game = given if hasattr(given, "play") else None
    chosen = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    with speaking(lang):
        if not chosen:
            raise BalanceError(
                say('a report needs decks, as in write_report(load_deck("cards.csv"))')
            )
        return report(
            Project.of(settings),
            None if game else chosen,
            out,
            game=game,
            formats=formats,
            players=players,
            trials=trials,
            games=games,
            bots=bots,
            seed=seed,
            paper=paper,
            force=force,
        ).files


def report(
    project: Project,
    sources: Sequence[DeckSource] | None = None,
    out: str | PathLike[str] = defaults.REPORT_FOLDER,
    *,
    game: "GameSource | None" = None,
    formats: str | Iterable[str] = defaults.REPORT_FORMATS,
    players: int = defaults.PLAYERS,
    trials: int | None = None,
    games: int | None = None,
    bots: "Bots | None" = None,
    seed: int | None = None,
    paper: str | None = None,
    force: bool = False,
) -> "Written":
    """Writes a chapter on each deck, and on the user's own `game`, into the folder `out`.

    With a game, the bots are the game's, and only decks that are named get a chapter.
    """
    from balance.commands.own_game import OwnSimulator
    from balance.render.folder import check_folder, fill_folder
    from balance.render.pages import verdict
    from balance.render.provenance import Provenance
    from balance.render.report import Edition, Written, chosen_formats, chosen_paper

    decks, settings = project.decks(sources) if sources or not game else (), project.settings
    run = project.plan(players, trials, seed, games=games, bots=bots)
    wanted, page = chosen_formats(formats), chosen_paper(paper, settings.publish)
    has_tasks = any(isinstance(deck, TaskDeck) for deck in decks)
    if wanted == ["pdf"] and not has_tasks:
        raise BalanceError(
            say("the PDF is the odds sheet of a task deck; name one, or use --formats html")
        )
    check_folder(Path(out), wanted, force)
    chapters = [OwnSimulator(game, run).chapter()] if game else []
    for at, deck in enumerate(decks):
        own = replace(run, bots=None) if game else _own_bots(deck, decks, run)
        chapters.append(report_chapter(deck, own, decks[:at]))
    run.step(say("Writing the report"))
    pdf, warnings = b"", worst_first(found for each in chapters for found in each.warnings)
    if "pdf" in wanted and has_tasks:
        from balance.games.zocken.printing.sheet import players_sheet

        pdf, missing_letters = players_sheet(chapters, run, page)
        warnings += missing_letters
    publish = msgspec.structs.replace(settings.publish, page=page)
    edition = Edition(Provenance(chapters, run.players, run.seed), wanted, publish, pdf)
    read = [*(part.path for deck in decks for part in deck.files), *used_files(settings)]
    files = fill_folder(
        Path(out), edition.files(), read, partial(kind_of, settings=settings), force
    )
    notices = edition.designer.notices
    own_kinds = (found.kind for each in chapters if not each.is_deck for found in each.findings)
    if "pdf" in wanted and decks and not has_tasks:
        notices += (say("There is no PDF, because the odds sheet needs a task deck."),)
    return Written(
        files=files,
        findings=worst_first(found for each in chapters for found in each.findings),
        verdict=verdict(chapters),
        key_notes=(*KEY_NOTES, *own_kinds),
        warnings=warnings,
        notices=notices,
    )


def report_chapter(deck: Deck, run: Run, earlier: Sequence[Deck] = ()) -> Chapter:
    """A deck's chapter, by its game. It warns if the deck does not mix with `earlier` ones."""
    if isinstance(deck, TaskDeck):
        from balance.games.zocken import chapter as tasks
        from balance.games.zocken import glossary as task_terms
        from balance.games.zocken.mixing import mixing_findings

        made, terms = tasks.chapter(deck, run), task_terms.glossary(run)
        others = (each for each in earlier if isinstance(each, TaskDeck))
        mixed = [found for other in others for found in mixing_findings(other, deck, run)]
    else:
        from balance.games.guessing import chapter as clues
        from balance.games.guessing import glossary as clue_terms

        made, terms, mixed = clues.chapter(cast(ClueDeck, deck), run), clue_terms.glossary(run), []
    return replace(
        made,
        findings=(*mixed, *made.findings),
        glossary=terms,
        settings=_shaping(run.settings),
        defaults=_shaping(Settings()),
    )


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


def _own_bots(deck: Deck, decks: Sequence[Deck], run: Run) -> Run:
    """The bots go to the game that they belong to; "smart" is Zocken's if that is played."""
    kinds = {type(each) for each in decks}
    racing = ClueDeck in kinds and (
        names_policies(run) or (TaskDeck not in kinds and not names_task_bots(run))
    )
    return run if isinstance(deck, ClueDeck) == racing else replace(run, bots=None)
