"""`report`: from decks to a folder of files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import cast

from balance import defaults
from balance.commands.bots import names_policies, names_task_bots
from balance.commands.project import DeckSource, Project
from balance.decks.deck import ClueDeck, Deck, TaskDeck, shuffled
from balance.decks.settings import Settings
from balance.errors import BalanceError, did_you_mean
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.rewards import entries_of
from balance.games.zocken.tuning import conflicts
from balance.render.folder import check_folder, fill_folder
from balance.render.report import Edition
from balance.run import Bots, Run
from balance.text.language import say, say_for, speaking
from balance.text.numbers import listed, whole
from balance.views.answer import KeyNote
from balance.views.page import Block, Finding, Findings, Prose, headline, worst_first
from balance.views.report import all_findings, chapter

MOST_SUMMED_UP = 20
FORMATS = ("html", "md", "csv", "json", "xlsx", "pdf", "svg", "png")
PAPERS = ("a4", "letter")


@dataclass(frozen=True)
class Written:
    files: tuple[Path, ...]
    summary: tuple[Block, ...]
    notices: tuple[str, ...]
    warnings: tuple[Finding, ...]


def write_report(
    decks: "DeckSource | Iterable[DeckSource]",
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

    A file that is not from a report, or was edited since, is replaced only with `force`.
    """
    chosen = [decks] if isinstance(decks, str) or not isinstance(decks, Iterable) else list(decks)
    with speaking(lang):
        if not chosen:
            raise BalanceError(
                say('a report needs decks, as in write_report(load_deck("cards.csv"))')
            )
        return run_report(
            Project.of(settings),
            chosen,
            out,
            formats=formats,
            players=players,
            trials=trials,
            games=games,
            bots=bots,
            seed=seed,
            paper=paper,
            force=force,
        ).files


def run_report(
    project: Project,
    sources: Sequence[DeckSource] | None = None,
    out: str | PathLike[str] = defaults.REPORT_FOLDER,
    *,
    formats: str | Iterable[str] = defaults.REPORT_FORMATS,
    players: int = defaults.PLAYERS,
    trials: int | None = None,
    games: int | None = None,
    bots: "Bots | None" = None,
    seed: int | None = None,
    paper: str | None = None,
    force: bool = False,
) -> Written:
    decks = project.decks(sources)
    run = project.plan(players, trials, seed, games=games, bots=bots)
    wanted = _formats(formats)
    if paper is not None and paper.lower() not in PAPERS:
        raise BalanceError(
            say('unknown paper "{paper}"; use {choices}', paper=paper, choices=listed(PAPERS, "or"))
        )
    has_tasks = any(isinstance(deck, TaskDeck) for deck in decks)
    if wanted == ["pdf"] and not has_tasks:
        raise BalanceError(
            say("the PDF is the odds sheet of a task deck; name one, or use --formats html")
        )
    check_folder(Path(out), wanted, force)
    chapters = [chapter(deck, _own_bots(deck, decks, run)) for deck in decks]
    for at, deck in enumerate(decks):
        if found := [f for earlier in decks[:at] for f in _together(earlier, deck, run)]:
            chapters[at] = replace(chapters[at], findings=(*found, *chapters[at].findings))
    run.step(say("Writing the report"))
    edition = Edition(chapters, run, wanted, (paper or run.settings.publish.page).lower())
    read = [part.path for deck in decks for part in deck.files]
    paths = fill_folder(Path(out), edition.files(), read, run.settings, force)

    findings = worst_first([found for each in chapters for found in each.findings])
    worst = [found for found in findings if found.level != "note"][:MOST_SUMMED_UP]
    shown = tuple(found for found in findings if found in worst or isinstance(found, KeyNote))
    summary: list[Block] = [headline(all_findings(chapters)), Findings(shown)]
    if rest := len(findings) - len(shown):
        more = say_for(
            rest,
            "The report has {count} more finding.",
            "The report has {count} more findings.",
            count=whole(rest),
        )
        summary.append(Prose(more))
    warnings = worst_first([found for each in chapters for found in each.warnings])
    notices = edition.designer.notices
    if "pdf" in wanted and not has_tasks:
        notices += (say("There is no PDF, because the odds sheet needs a task deck."),)
    return Written(paths, tuple(summary), notices, (*warnings, *edition.warnings()))


def _together(one: Deck, other: Deck, run: Run) -> Iterator[Finding]:
    """Two decks are judged apart, which hides what goes wrong if they are played as one."""
    if not (isinstance(one, TaskDeck) and isinstance(other, TaskDeck)):
        return
    ours, theirs = ({(card.name, card.task) for card in deck.cards} for deck in (one, other))
    if 2 * len(ours & theirs) > min(len(ours), len(theirs)):  # two versions of one deck
        return
    try:
        both = cast(TaskDeck, shuffled([one, other]))
    except BalanceError:  # they share ids, so they are not meant to be mixed
        return
    tasks, settings = TaskAnalysis(both, run), run.settings.rewards
    first = {card.id for card in both.cards[: len(one.cards)]}
    pairs = conflicts(entries_of(list(tasks.in_play.values()), settings), settings)
    if across := [pair for pair in pairs if (pair[0] in first) != (pair[1] in first)]:
        harder, easier = (f"{tasks.names[id]} ({both.home(id).name})" for id in across[0])
        yield Finding(
            "warning",
            say(
                "{one} and {other} are out of order if they are shuffled together: {harder} pays "
                "less than the easier {easier}.",
                one=one.name,
                other=other.name,
                harder=harder,
                easier=easier,
            ),
            say("To judge them as one deck, name the second with --with."),
            deck=other.name,
            weight=2,
        )


def _own_bots(deck: Deck, decks: Sequence[Deck], run: Run) -> Run:
    """The bots go to the game that they belong to; "smart" is Zocken's if that is played."""
    kinds = {type(each) for each in decks}
    racing = ClueDeck in kinds and (
        names_policies(run) or (TaskDeck not in kinds and not names_task_bots(run))
    )
    return run if isinstance(deck, ClueDeck) == racing else replace(run, bots=None)


def _formats(formats: str | Iterable[str]) -> list[str]:
    listing = formats if isinstance(formats, str) else ",".join(formats)
    names = listing.lower().replace(",", " ").split() or [""]
    for name in names:
        if name not in (*FORMATS, "all"):
            fix = did_you_mean(name, FORMATS) or say(
                "use any of {formats}, or all", formats=", ".join(FORMATS)
            )
            raise BalanceError(say('unknown format "{name}"; {fix}', name=name, fix=fix))
    return [name for name in FORMATS if name in names or "all" in names]
