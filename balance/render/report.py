"""A report's files, format by format, and the result that says what was written."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from balance.errors import BalanceError, did_you_mean
from balance.render.pages import abridged, all_findings, designer_page, players_page
from balance.render.provenance import Provenance
from balance.render.settings import PublishSettings
from balance.render.text import as_csv, as_json, page_as_markdown
from balance.results.data import ForPeople, as_data
from balance.results.finding import Finding, level_name, worst_first
from balance.results.page import Block, Chapter, Findings, Page, Plot, Points, Prose, Screen
from balance.results.result import Result
from balance.results.table import TEXT, Column, Table
from balance.text.language import say
from balance.text.numbers import listed

FORMATS = ("html", "md", "csv", "json", "xlsx", "pdf", "svg", "png")
PAPERS = ("a4", "letter")
MOST_FILES = 3  # named on a terminal
MOST_REMARKS = 3

Files = Iterator[tuple[str, str | bytes]]


def chosen_formats(formats: str | Iterable[str]) -> list[str]:
    """The formats that a list like "html,csv" or "all" names, in our order."""
    listing = formats if isinstance(formats, str) else ",".join(formats)
    names = listing.lower().replace(",", " ").split() or [""]
    for name in names:
        if name not in (*FORMATS, "all"):
            fix = did_you_mean(name, FORMATS) or say(
                "use any of {formats}, or all", formats=", ".join(FORMATS)
            )
            raise BalanceError(say('unknown format "{name}"; {fix}', name=name, fix=fix))
    return [name for name in FORMATS if name in names or "all" in names]


def chosen_paper(paper: str | None, publish: PublishSettings) -> str:
    """What `--paper` names, or else the settings' page."""
    if paper is not None and paper.lower() not in PAPERS:
        raise BalanceError(
            say('unknown paper "{paper}"; use {choices}', paper=paper, choices=listed(PAPERS, "or"))
        )
    return (paper or publish.page).lower()


@dataclass(frozen=True, kw_only=True)
class Written(Result):
    """The result of `report`: its files, and its findings on the balance, worst first."""

    files: tuple[Path, ...]
    findings: tuple[Finding, ...]
    verdict: ForPeople[Prose]

    def table(self) -> Table[Finding]:
        """A row for each finding."""
        return _findings_table(say("Balance report"), self.findings)

    def blocks(self) -> Iterator[Block]:
        """The verdict, every finding and every file."""
        yield from (self.verdict, Findings(worst_first((*self.warnings, *self.findings))))
        yield Points(say("Files"), tuple(map(str, self.files)))

    def screen(self) -> Screen:
        """The verdict with the findings that it counts, and where the report is."""
        findings = worst_first((*self.warnings, *self.findings))
        remarks = [found for found in findings if found.level in ("note", "fine")]
        # The verdict counts unjudged cards too. With nothing to do, there is room for a few more.
        room = MOST_REMARKS if len(remarks) == len(findings) else 0
        told = (replace(f, detail="") for at, f in enumerate(remarks) if f.unjudged or at < room)
        where = [say("Wrote {path}", path=path) for path in self.files]
        if page := next((path for path in self.files if path.name == "index.html"), None):
            where = [say("Open {path}", path=page)]
        elif len(where) > MOST_FILES:
            folder = os.path.commonpath(self.files)
            where = [say("Wrote {count} files to {folder}", count=len(where), folder=folder)]
        return Screen(self.verdict.text, findings, (Findings(tuple(told)), *map(Prose, where)))


@dataclass(frozen=True)
class Statement:
    """A row of about.csv."""

    subject: str
    statement: str


@dataclass(frozen=True)
class Edition:
    """The chapters in `made`, in some formats. Their game sets the players' PDF."""

    made: Provenance
    formats: Sequence[str]
    publish: PublishSettings
    players_pdf: bytes = b""

    @cached_property
    def designer(self) -> Page:
        """The whole report."""
        return designer_page(self.made)

    @cached_property
    def players(self) -> Page | None:
        """The players' page, under the publisher's own title."""
        if not (page := players_page(self.made)):
            return None
        title, subtitle = self.publish.title, self.publish.subtitle
        return replace(page, title=title or page.title, subtitle=subtitle or page.subtitle)

    def files(self) -> dict[str, str | bytes]:
        """Each file's content, by its name."""
        writers = {
            "html": self._html, "md": self._markdown, "csv": self._csv, "json": self._json,
            "xlsx": self._xlsx, "pdf": self._pdf,
        }  # fmt: skip
        files = dict(file for name in self.formats if name in writers for file in writers[name]())
        return files | dict(self._pictures())

    def _html(self) -> Files:
        from balance.render.html import as_html

        csv = "csv" in self.formats
        chapters = [abridged(each, prefix if csv else None) for prefix, each in self._prefixed]
        yield "index.html", as_html(designer_page(replace(self.made, chapters=chapters)))
        if self.players:
            yield "players.html", as_html(self.players)

    def _markdown(self) -> Files:
        links = {
            plot: f"{name}.{format}"
            for format in self._picture_formats()[:1]
            for name, plot, _ in self._plots()
        }
        yield "report.md", page_as_markdown(self.designer, links)
        if self.players:
            yield "players.md", page_as_markdown(self.players)

    def _json(self) -> Files:
        chapters = self.made.chapters
        document = {"provenance": self.made.record(), "findings": all_findings(chapters)}
        document["dismissed"] = tuple(found for each in chapters for found in each.dismissed)
        if decks := [each for each in chapters if each.is_deck]:
            document["skipped"] = tuple(row for each in decks for row in each.skipped)
            document["decks"] = tuple(map(_deck_record, decks))
        if games := [each for each in chapters if not each.is_deck]:
            document["games"] = tuple(
                {"game": each.name, **each.results, "assumptions": each.assumptions}
                for each in games
            )
        yield "report.json", as_json(document)

    def _csv(self) -> Files:
        for prefix, each in self._prefixed:
            pointer = say("The assumptions are in about.csv.")
            stamp = " | ".join([*self._made_for(each).origin().items, pointer])
            for table in each.tables:
                if table.row_type:
                    yield f"{prefix}{table.name}.csv", _marked(as_csv(table, stamp))
        yield "about.csv", _marked(as_csv(self._about()))

    def _xlsx(self) -> Files:
        from balance.render.xlsx import as_xlsx, shown_name

        title = f"{self.designer.title}: {self.designer.subtitle}"
        findings = _findings_table(title, all_findings(self.made.chapters))
        own = [(prefix, table) for prefix, each in self._prefixed for table in each.tables]
        tables = [("", findings), *own, ("", self._about())]
        sheets = [(prefix + shown_name(table.name), table) for prefix, table in tables]
        yield "report.xlsx", as_xlsx(self.designer.title, sheets, self.publish.page)

    def _pdf(self) -> Files:
        if self.players_pdf:
            yield "players.pdf", self.players_pdf

    def _pictures(self) -> Files:
        if not (formats := self._picture_formats()):
            return
        from balance.render.pictures import as_pictures

        for name, plot, each in self._plots():
            for format, data in as_pictures(plot, formats, self._made_for(each).lines()).items():
                yield f"{name}.{format}", data

    def _picture_formats(self) -> list[str]:
        return [format for format in ("svg", "png") if format in self.formats]

    def _plots(self) -> list[tuple[str, Plot, Chapter]]:
        return [(prefix + p.name, p, each) for prefix, each in self._prefixed for p in each.plots]

    @cached_property
    def _prefixed(self) -> list[tuple[str, Chapter]]:
        """Each chapter with what opens its files' names, if another has files of those names."""
        chapters = self.made.chapters
        names = [
            {*(table.name for table in each.tables), *(plot.name for plot in each.plots)}
            for each in chapters
        ]
        uses = Counter(name for own in names for name in own)
        prefixed = []
        for number, (each, own) in enumerate(zip(chapters, names, strict=True), 1):
            stem = re.sub(r"[^\w-]+", "-", Path(each.inputs[0].file).stem)
            prefixed.append((f"{number}-{stem}-" if any(uses[n] > 1 for n in own) else "", each))
        return prefixed

    def _made_for(self, chapter: Chapter) -> Provenance:
        return replace(self.made, chapters=[chapter])

    def _about(self) -> Table[Statement]:
        lists = [self.made.origin(), *self.made.assumptions()]
        rows = [Statement(each.title, text) for each in lists for text in each.items]
        rows += [Statement(c.name, text) for c in self.made.chapters for text in c.caveats]
        columns: list[Column[Statement]] = [
            Column(say("Concerns"), TEXT, lambda row: row.subject),
            Column(say("Statement"), TEXT, lambda row: row.statement),
        ]
        title = say("Sources and assumptions")
        return Table("about", title, columns, rows, self.designer.notices, Statement)


def _deck_record(chapter: Chapter) -> dict[str, object]:
    record = {
        "deck": chapter.name,
        **chapter.results,
        "skipped": chapter.skipped,
        "assumptions": chapter.assumptions,
    }
    if chapter.players:
        record["players"] = {table.name: _records(table) for table in chapter.players.tables}
    return record


def _records(table: Table[Any]) -> list[dict[str, object]]:
    rows = as_data(table.rows)
    return [{name: row[name] for name in table.fields or row} for row in rows]


def _findings_table(title: str, findings: Sequence[Finding]) -> Table[Finding]:
    columns: list[Column[Finding]] = [
        Column(say("Severity"), TEXT, lambda found: level_name(found.level)),
        Column(say("Concerns"), TEXT, lambda found: found.deck),
        Column(say("Statement"), TEXT, lambda found: found.message),
        Column(say("Background"), TEXT, lambda found: found.advice),
    ]
    fields = ("kind", "level", "deck", "card", "message", "detail", "remedy")
    return Table("findings", title, columns, findings, (), Finding, fields)


def _marked(text: str) -> str:
    """Excel misreads UTF-8 without the mark, and other readers trip on it: only if needed."""
    return text if text.isascii() else f"\ufeff{text}"
