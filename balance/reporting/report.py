"""From decks to a folder of files."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from balance.decks.deck import ClueDeck, Deck, TaskDeck
from balance.decks.settings import Settings
from balance.errors import BalanceError, did_you_mean
from balance.language import speaking
from balance.reporting import defaults
from balance.reporting.chapters import Chapter, all_findings, chapter, headline, page
from balance.reporting.formats.folder import fill_folder
from balance.reporting.formats.html import as_html
from balance.reporting.formats.text import as_csv, as_json, page_as_markdown
from balance.reporting.numbers import counted
from balance.reporting.page import Block, Finding, Findings, Page, Prose, worst_first
from balance.reporting.race.study import names_policies, names_task_bots
from balance.reporting.run import Bots, Run, finding_records, plan

MOST_SUMMED_UP = 20
Files = Iterator[tuple[str, str | bytes]]


@dataclass(frozen=True)
class Written:
    files: tuple[Path, ...]
    summary: tuple[Block, ...]
    notices: tuple[str, ...]
    warnings: tuple[Finding, ...]


def write_report(
    decks: Deck | Iterable[Deck],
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
) -> tuple[Path, ...]:
    """Write the report on one deck or several into the folder `out`, and return its files."""
    chosen = list(decks) if isinstance(decks, Iterable) else [decks]
    if not chosen or not all(isinstance(deck, TaskDeck | ClueDeck) for deck in chosen):
        raise BalanceError('a report needs decks, as in write_report(load_deck("cards.csv"))')
    run = plan(players, trials, seed, settings, games=games, bots=bots)
    with speaking(lang):
        return publish(chosen, Path(out), formats, run).files


def publish(decks: Sequence[Deck], out: Path, formats: str | Iterable[str], run: Run) -> Written:
    writers = _writers(formats)
    chapters = [chapter(deck, _own_bots(deck, decks, run)) for deck in decks]
    run.step("Writing the report")
    content = page(chapters, run)
    files = {name: data for writer in writers for name, data in writer(content, chapters)}
    paths = fill_folder(out, files, [deck.path for deck in decks])

    findings = worst_first([found for each in chapters for found in each.findings])
    shown = tuple(found for found in findings if found.level != "note")[:MOST_SUMMED_UP]
    summary: list[Block] = [headline(all_findings(chapters)), Findings(shown)]
    if rest := len(findings) - len(shown):
        summary.append(Prose(f"The report has {counted(rest, 'more finding')}."))
    warnings = worst_first([found for each in chapters for found in each.warnings])
    return Written(paths, tuple(summary), content.notices, warnings)


def _own_bots(deck: Deck, decks: Sequence[Deck], run: Run) -> Run:
    """The bots go to the game that they belong to; "smart" is Zocken's if that is played."""
    kinds = {type(each) for each in decks}
    racing = ClueDeck in kinds and (
        names_policies(run) or (TaskDeck not in kinds and not names_task_bots(run))
    )
    return run if isinstance(deck, ClueDeck) == racing else replace(run, bots=None)


def _html(content: Page, chapters: Sequence[Chapter]) -> Files:
    yield "index.html", as_html(content)


def _markdown(content: Page, chapters: Sequence[Chapter]) -> Files:
    yield "report.md", page_as_markdown(content)


def _json(content: Page, chapters: Sequence[Chapter]) -> Files:
    decks = [
        {"deck": each.deck.path.name, **each.documents, "assumptions": each.assumptions}
        for each in chapters
    ]
    findings = finding_records(all_findings(chapters))
    yield "report.json", as_json({"findings": findings, "decks": decks})


def _csv(content: Page, chapters: Sequence[Chapter]) -> Files:
    kinds = Counter(type(each.deck) for each in chapters)
    for number, each in enumerate(chapters, 1):
        stem = re.sub(r"[^\w-]+", "-", each.deck.path.stem)
        prefix = f"{number}-{stem}-" if kinds[type(each.deck)] > 1 else ""
        for table in each.tables:
            text = as_csv(table)
            # Excel misreads UTF-8 without the mark, and other readers trip on it: only if needed.
            yield f"{prefix}{table.name}.csv", text if text.isascii() else f"\ufeff{text}"


Writer = Callable[[Page, Sequence[Chapter]], Files]
WRITERS: dict[str, Writer] = {"html": _html, "csv": _csv, "json": _json, "md": _markdown}


def _writers(formats: str | Iterable[str]) -> list[Writer]:
    listing = formats if isinstance(formats, str) else ",".join(formats)
    names = listing.lower().replace(",", " ").split() or [""]
    for name in names:
        if name not in (*WRITERS, "all"):
            fix = did_you_mean(name, WRITERS) or f"use any of {', '.join(WRITERS)}, or all"
            raise BalanceError(f'unknown format "{name}"; {fix}')
    return [writer for name, writer in WRITERS.items() if name in names or "all" in names]
