"""The files that the deck's page hands out, made by the commands that write them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from balance.api import report, write_quiz
from balance.errors import BalanceError
from balance.games.guessing.deck.deck import ClueDeck
from balance.project.project import Project
from balance.project.publishing import annotated_file, cut_outs, players_file, sheets_file
from balance.render.report import PAPERS
from balance.run import Run
from balance.sheets.deck import Deck
from balance.sheets.sheet import DeckError
from balance.studio.source import Judged
from balance.text.language import N_

File = tuple[str, bytes]  # its name and content
Chosen = Mapping[str, str]  # what print-choices.html asks for: paper, backs and bleed
BLEED = 3  # millimetres


def _report(project: Project, deck: Deck, run: Run) -> File:
    with TemporaryDirectory() as folder:
        report(project, [deck], folder, formats="html", players=run.players, seed=run.seed)
        return f"{deck.path.stem}-report.html", Path(folder, "index.html").read_bytes()


def _players_sheet(project: Project, deck: Deck, run: Run) -> File:
    return players_file(deck, run)


def _cards(project: Project, deck: Deck, run: Run, chosen: Chosen, odds: bool = False) -> File:
    ending = "cards-with-odds" if odds else "cards"
    deck = deck.written if isinstance(deck, ClueDeck) else deck
    backs, bleed, paper = "backs" in chosen, BLEED * ("bleed" in chosen), chosen.get("paper")
    printed = cut_outs(deck, run, odds, backs=backs, bleed=bleed, paper=paper or None)
    return f"{deck.path.stem}-{ending}.pdf", printed.content


def papers(run: Run) -> dict[str, str]:
    """The names of the papers to choose from. The settings' own is first, and has no value."""
    own = run.settings.publish.page.lower()
    return {"": own.capitalize()} | {each: each.capitalize() for each in PAPERS if each != own}


def _sheets(project: Project, deck: Deck, run: Run) -> File:
    return sheets_file(deck.written if isinstance(deck, ClueDeck) else deck, run)


def _quiz(project: Project, deck: Deck, run: Run) -> File:
    with TemporaryDirectory() as folder:
        out = Path(folder, f"{deck.path.stem}-quiz.html")
        write_quiz(project, deck, out, players=run.players, seed=run.seed)
        return out.name, out.read_bytes()


def _annotated(project: Project, deck: Deck, run: Run) -> File:
    return annotated_file(project, deck, players=run.players)


@dataclass(frozen=True)
class Download:
    """A button on the page, and what makes its file."""

    title: str
    about: str
    make: Callable[..., File]  # of the project, the deck and the run
    tasks: bool | None = None  # only for a task deck, only for a clue deck, or for both
    cut_out: bool = False  # `make` also takes what is `Chosen`


DOWNLOADS = {
    "report": Download(N_("Report"), N_("Every figure and plot, as one page."), _report),
    "players": Download(
        N_("Players' sheet"), N_("The odds of each card, to print."), _players_sheet, True
    ),
    "cards": Download(
        N_("Cards to cut out"), N_("A card for each copy, to print."), _cards, cut_out=True
    ),
    "cards-with-odds": Download(
        N_("Cards with odds"),
        N_("The same, with its chance on each card."),
        partial(_cards, odds=True),
        True,
        cut_out=True,
    ),
    "sheets": Download(
        N_("Cards for an online table"),
        N_("Pictures of the cards, with their columns, rows and count."),
        _sheets,
    ),
    "quiz": Download(N_("Quiz"), N_("A page to send to friends, who play it alone."), _quiz, False),
    "annotated": Download(
        N_("Annotated deck"), N_("A copy of your sheet with the results beside it."), _annotated
    ),
}


def run_download(now: Judged, name: str, chosen: Chosen | None = None) -> File:
    """Makes one of the `DOWNLOADS`. A deck with faults gets none, as the file would lack cards."""
    deck = now.deck
    if faults := [str(DeckError(part.sheet, part.faults)) for part in deck.files if part.faults]:
        raise BalanceError("\n".join(faults))
    if now.fault and name not in ("cards", "sheets"):  # its figures would leave out the log
        raise BalanceError(now.fault)
    download = DOWNLOADS[name]
    make = partial(download.make, chosen=chosen or {}) if download.cut_out else download.make
    return make(now.project, deck, now.run)
