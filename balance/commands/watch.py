"""What the studio shows of a deck that is being edited, and the files that it hands out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from balance import defaults
from balance.analysis.clues import ClueAnalysis, WatchedClues
from balance.commands.project import Project
from balance.decks.deck import Deck, TaskDeck, without
from balance.decks.read.load import decks
from balance.decks.sheet import DeckError
from balance.errors import BalanceError, TaskError
from balance.games.zocken.analysis import TaskAnalysis, basis_of
from balance.games.zocken.card import Basis, TaskCard, solve_card
from balance.run import Run
from balance.text.language import N_, language, say
from balance.views.overview import Overview, clue_overview, task_overview
from balance.views.page import Finding, worst_first

if TYPE_CHECKING:
    from balance.views.games.simulation import GameView

Sources = Sequence[str | PathLike[str]] | None
File = tuple[str, bytes]  # its name and content


def sound_decks(
    project: Project, sources: Sources, players: int = defaults.PLAYERS
) -> tuple[Deck, ...]:
    """The decks less the cards that cannot be read or solved. Each file keeps its `faults`."""
    basis = basis_of(project.plan(players))

    def solvable(deck: TaskDeck) -> TaskDeck:
        tried = ((card.id, _fault(card, players, basis, language())) for card in deck.cards)
        faults = {id: fault for id, fault in tried if fault}
        if len(faults) == len(deck.cards):
            raise deck.error((id, str(fault), fault.field) for id, fault in faults.items())
        return without(deck, faults) if faults else deck

    found = decks(sources, project.settings, project.sheet, in_part=True)
    return tuple(solvable(deck) if isinstance(deck, TaskDeck) else deck for deck in found)


@lru_cache(maxsize=4096)
def _fault(card: TaskCard, players: int, basis: Basis, lang: str) -> TaskError | None:
    """Remembered, since finding that a card is too big can take as long as solving one."""
    try:
        if card.has_odds_at(players):
            solve_card(card, players, basis)
    except TaskError as error:
        return TaskError(str(error), error.field)  # the traceback would keep the solver's tables
    return None


def overview_of(deck: Deck, run: Run) -> Overview:
    """The quick part: no plot is drawn, and no exact figure is checked by rolling."""
    if isinstance(deck, TaskDeck):
        return task_overview(TaskAnalysis(deck, run))
    return clue_overview(WatchedClues(deck, run))


@dataclass(frozen=True)
class GameSummary:
    about: str
    findings: tuple[Finding, ...] = ()


def games_of(deck: Deck, run: Run) -> GameSummary:
    """The slow part: as many whole games as a report plays."""
    if isinstance(deck, TaskDeck) and (advice := _too_small(deck, run)):
        return GameSummary(advice)
    try:
        view = _game_view(deck, run)
        about = say("These figures come from {setting}.", setting=view.played())
        return GameSummary(about, worst_first(list(view.findings)))
    except DeckError as error:
        why = error.faults[0].message
        return GameSummary(say("Whole games are left out: {message}.", message=why))


def _too_small(deck: TaskDeck, run: Run) -> str:
    """What to do about a deck that cannot be dealt. A smaller table is offered only if it can."""
    cards = sum(card.copies for card in deck.cards)
    needed = {size: size * run.settings.zocken.hand_size(size) for size in defaults.TABLE_SIZES}
    if cards >= needed[run.players]:
        return ""
    advice = say(
        "Whole games need {needed} cards to deal to {players} players, and the deck has {cards}. "
        "Add {more} more, as new rows or in a column named copies.",
        needed=needed[run.players],
        players=run.players,
        cards=cards,
        more=needed[run.players] - cards,
    )
    if sizes := [size for size, least in needed.items() if least <= cards]:
        advice += " " + say("Or start the studio with --players {players}.", players=max(sizes))
    return advice


def _game_view(deck: Deck, run: Run) -> "GameView[Any]":
    from balance.analysis.games import GameAnalysis, RaceAnalysis
    from balance.views.games.race import RaceView
    from balance.views.games.zocken import ZockenView

    count = run.games or defaults.GAMES
    if isinstance(deck, TaskDeck):
        games = GameAnalysis(TaskAnalysis(deck, run), count)
        return ZockenView(games if run.games else games.affordable())
    races = RaceAnalysis(ClueAnalysis(deck, run), count)
    return RaceView(races if run.games else races.affordable())


def _report(project: Project, deck: Deck, run: Run) -> File:
    from balance.commands.report import run_report

    with TemporaryDirectory() as folder:
        run_report(project, [deck], folder, formats="html", players=run.players, seed=run.seed)
        return f"{deck.path.stem}-report.html", Path(folder, "index.html").read_bytes()


def _players_sheet(project: Project, deck: Deck, run: Run) -> File:
    from balance.decks.write.atomic import as_bytes
    from balance.render.report import Edition
    from balance.views.report import chapter

    run = replace(run, trials=None, games=0)
    edition = Edition([chapter(deck, run)], run, ["pdf"], run.settings.publish.page)
    if not edition.players:
        raise BalanceError(say("No card has a copy."))
    # A browser can print the letters that the PDF's font lacks.
    format = "html" if any(edition.warnings()) else "pdf"
    name = f"players.{format}"
    return f"{deck.path.stem}-{name}", as_bytes(replace(edition, formats=[format]).files()[name])


def _cards(project: Project, deck: Deck, run: Run, odds: bool = False) -> File:
    from balance.commands.printing import cut_outs

    ending = "cards-with-odds" if odds else "cards"
    return f"{deck.path.stem}-{ending}.pdf", cut_outs(deck, run, odds, download=True).content


def _annotated(project: Project, deck: Deck, run: Run) -> File:
    from balance.commands.annotate import annotated_file

    return annotated_file(project, deck, players=run.players)


@dataclass(frozen=True)
class Download:
    title: str
    about: str
    make: Callable[[Project, Deck, Run], File]
    tasks_only: bool = False


DOWNLOADS = {
    "report": Download(N_("Report"), N_("Every figure and plot, as one page."), _report),
    "players": Download(
        N_("Players' sheet"), N_("The odds of each card, to print."), _players_sheet, True
    ),
    "cards": Download(N_("Cards to cut out"), N_("A card for each copy, to print."), _cards),
    "cards-with-odds": Download(
        N_("Cards with odds"),
        N_("The same, with its chance on each card."),
        partial(_cards, odds=True),
        True,
    ),
    "annotated": Download(
        N_("Annotated deck"), N_("A copy of your sheet with the results beside it."), _annotated
    ),
}


def run_download(project: Project, deck: Deck, name: str, run: Run) -> File:
    """A file travels without the page's warning, so none is made from a partial deck."""
    if faults := [str(DeckError(part.sheet, part.faults)) for part in deck.files if part.faults]:
        raise BalanceError("\n".join(faults))
    return DOWNLOADS[name].make(project, deck, run)
