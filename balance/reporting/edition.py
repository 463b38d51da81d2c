"""The files of one report, format by format, for the designer and for the players."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from balance.language import say
from balance.reporting import table as t
from balance.reporting.chapters import Chapter, all_findings, page, players_page
from balance.reporting.formats.sheet_names import shown_name
from balance.reporting.formats.text import as_csv, as_json, page_as_markdown
from balance.reporting.page import Finding, Page, Plot, level_name
from balance.reporting.provenance import Provenance, provenance
from balance.reporting.run import Run, finding_records
from balance.reporting.table import Column, Table, tabulate
from balance.reporting.tasks.draft import draft_notice, draft_title

Files = Iterator[tuple[str, str | bytes]]


@dataclass(frozen=True)
class Edition:
    chapters: Sequence[Chapter]
    run: Run
    formats: Sequence[str]
    paper: str

    @cached_property
    def designer(self) -> Page:
        return page(self.chapters, self.run)

    @cached_property
    def players(self) -> Page | None:
        page = players_page(self.chapters, self.run)
        if page and self._drafts:
            notices = (*self._drafts, *page.notices)
            return replace(page, title=draft_title(page.title), notices=notices)
        return page

    @cached_property
    def _drafts(self) -> list[str]:
        return [notice for each in self.chapters for notice in draft_notice(each.deck)]

    def files(self) -> dict[str, str | bytes]:
        writers = {
            "html": self._html, "md": self._markdown, "csv": self._csv, "json": self._json,
            "xlsx": self._xlsx, "pdf": self._pdf,
        }  # fmt: skip
        files = dict(file for name in self.formats if name in writers for file in writers[name]())
        return files | dict(self._pictures())

    def warnings(self) -> Iterator[Finding]:
        if "pdf" not in self.formats or not self.players:
            return
        from balance.reporting.formats.pdf import missing_letters

        if letters := missing_letters(self.players):
            message = say("The PDF's font lacks these letters: {letters}", letters=letters[:20])
            yield Finding("warning", message, say("(Print players.html from a browser instead.)"))

    def _html(self) -> Files:
        from balance.reporting.formats.html import as_html

        yield "index.html", as_html(self.designer)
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
        decks = [
            {"deck": each.deck.name, **each.documents, "assumptions": each.assumptions}
            | ({"players": {t.name: t.records() for t in each.players}} if each.players else {})
            for each in self.chapters
        ]
        findings = finding_records(all_findings(self.chapters))
        made = self._provenance(*self.chapters).record()
        skipped = [row for each in self.chapters for row in each.documents["skipped"]]
        document = {"provenance": made, "findings": findings, "skipped": skipped, "decks": decks}
        yield "report.json", as_json(document)

    def _csv(self) -> Files:
        for prefix, each in self._prefixed():
            pointer = say("The assumptions are in about.csv.")
            stamp = " | ".join([*self._provenance(each).origin().items, pointer])
            for table in each.tables:
                yield f"{prefix}{table.name}.csv", _marked(as_csv(table, stamp))
        yield "about.csv", _marked(as_csv(self._about()))

    def _xlsx(self) -> Files:
        from balance.reporting.formats.xlsx import as_xlsx

        by_deck = [(prefix, table) for prefix, each in self._prefixed() for table in each.tables]
        tables = [("", self._findings()), *by_deck, ("", self._about())]
        sheets = [(prefix + shown_name(table.name), table) for prefix, table in tables]
        yield "report.xlsx", as_xlsx(self.designer.title, sheets, self.paper)

    def _pdf(self) -> Files:
        from balance.reporting.formats.pdf import as_pdf

        if self.players:
            yield "players.pdf", as_pdf(self.players, self.paper, draft=bool(self._drafts))

    def _pictures(self) -> Files:
        if not (formats := self._picture_formats()):
            return
        from balance.reporting.formats.pictures import as_pictures

        for name, plot, each in self._plots():
            for format, data in as_pictures(plot, formats, self._provenance(each).lines()).items():
                yield f"{name}.{format}", data

    def _picture_formats(self) -> list[str]:
        return [format for format in ("svg", "png") if format in self.formats]

    def _plots(self) -> list[tuple[str, Plot, Chapter]]:
        return [(prefix + p.name, p, each) for prefix, each in self._prefixed() for p in each.plots]

    def _prefixed(self) -> Iterator[tuple[str, Chapter]]:
        """Two decks of a kind have tables of the same names."""
        kinds = Counter(type(each.deck) for each in self.chapters)
        for number, each in enumerate(self.chapters, 1):
            stem = re.sub(r"[^\w-]+", "-", each.deck.path.stem)
            yield f"{number}-{stem}-" if kinds[type(each.deck)] > 1 else "", each

    def _provenance(self, *chapters: Chapter) -> Provenance:
        return provenance([(each.deck, each.assumptions) for each in chapters], self.run)

    def _about(self) -> Table:
        made = self._provenance(*self.chapters)
        rows = [(made.origin().title, text) for text in made.origin().items]
        rows += [(each.title, text) for each in made.assumptions for text in each.items]
        columns: list[Column[tuple[str, str]]] = [
            Column("subject", say("Concerns"), t.TEXT, lambda row: row[0]),
            Column("statement", say("Statement"), t.TEXT, lambda row: row[1]),
        ]
        title = say("Sources and assumptions")
        return tabulate("about", title, columns, rows, self.designer.notices)

    def _findings(self) -> Table:
        columns: list[Column[Finding]] = [
            Column(None, say("Severity"), t.TEXT, lambda found: level_name(found.level)),
            Column(None, say("Concerns"), t.TEXT, lambda found: found.deck),
            Column(None, say("Statement"), t.TEXT, lambda found: found.message),
            Column(None, say("Background"), t.TEXT, lambda found: found.detail),
        ]
        title = f"{self.designer.title}: {self.designer.subtitle}"
        return tabulate("findings", title, columns, all_findings(self.chapters))


def _marked(text: str) -> str:
    """Excel misreads UTF-8 without the mark, and other readers trip on it: only if needed."""
    return text if text.isascii() else f"\ufeff{text}"
