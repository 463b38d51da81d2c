"""A report's files, format by format."""

import io
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from matplotlib.transforms import Bbox

from balance.render.text import as_csv, as_json, page_as_markdown
from balance.render.xlsx import shown_name
from balance.results.plots import drawing, settle
from balance.run import Run
from balance.text.charset import printable
from balance.text.language import say
from balance.views import table as t
from balance.views.answer import finding_records, keeping_notice
from balance.views.page import Finding, Page, Plot, level_name
from balance.views.report import (
    Chapter,
    Provenance,
    abridged,
    all_findings,
    page,
    players_page,
    provenance,
)
from balance.views.table import Column, Table, tabulate

if TYPE_CHECKING:
    from balance.render.sheet import Sheet

DOTS_PER_INCH = 150
_LINE = 0.17  # inches, of the caption
_LETTERS_PER_INCH = 14

Files = Iterator[tuple[str, str | bytes]]


def as_pictures(plot: Plot, formats: Sequence[str], about: Sequence[str]) -> dict[str, bytes]:
    """The plot in each of "svg" and "png", drawn once."""
    with drawing():
        return dict(_saved(plot, formats, about))


def _saved(plot: Plot, formats: Sequence[str], about: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    figure = plot.draw()
    settle(figure)
    for legend in figure.legends:  # or it would move to the corner of the larger frame
        legend.set_bbox_to_anchor((0, 0, 1, 1), figure.transFigure)
    width, height = figure.get_size_inches()
    caption = textwrap.wrap(printable(plot.caption), int(width * _LETTERS_PER_INCH))
    above = 0.1 + _LINE * len(caption)
    title = printable(plot.title)
    figure.text(0.01, 1 + (above + 0.06) / height, title, size=13, weight="bold")
    figure.text(0.01, 1 + 0.08 / height, "\n".join(caption), size=9, va="bottom")
    frame = Bbox.from_extents(-0.05, -0.05, width + 0.05, height + above + 0.35)
    described = {"Title": title, "Description": printable("\n".join([plot.alt, *about]))}
    for format in formats:
        # By default each names the time or matplotlib's version.
        unset = ("Date", "Creator") if format == "svg" else ("Software",)
        file = io.BytesIO()
        metadata = described | dict.fromkeys(unset)
        figure.savefig(file, format=format, dpi=DOTS_PER_INCH, bbox_inches=frame, metadata=metadata)
        yield format, file.getvalue()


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
        if page:
            publish = self.run.settings.publish
            title, subtitle = publish.title or page.title, publish.subtitle or page.subtitle
            page = replace(page, title=title, subtitle=subtitle)
        return page

    def files(self) -> dict[str, str | bytes]:
        writers = {
            "html": self._html, "md": self._markdown, "csv": self._csv, "json": self._json,
            "xlsx": self._xlsx, "pdf": self._pdf,
        }  # fmt: skip
        files = dict(file for name in self.formats if name in writers for file in writers[name]())
        return files | dict(self._pictures())

    def warnings(self) -> Iterator[Finding]:
        if "pdf" in self.formats and self.players:
            yield from self._sheet.warnings

    @cached_property
    def _sheet(self) -> "Sheet":
        from balance.render.sheet import players_sheet

        return players_sheet(self.chapters, self.run, self.paper)

    def _html(self) -> Files:
        from balance.render.html import as_html

        csv = "csv" in self.formats
        chapters = [abridged(each, prefix if csv else None) for prefix, each in self._prefixed()]
        yield "index.html", as_html(page(chapters, self.run))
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
        from balance.render.xlsx import as_xlsx

        by_deck = [(prefix, table) for prefix, each in self._prefixed() for table in each.tables]
        tables = [("", self._findings()), *by_deck, ("", self._about())]
        sheets = [(prefix + shown_name(table.name), table) for prefix, table in tables]
        yield "report.xlsx", as_xlsx(self.designer.title, sheets, self.paper)

    def _pdf(self) -> Files:
        if self.players:
            yield "players.pdf", self._sheet.pdf

    def _pictures(self) -> Files:
        if not (formats := self._picture_formats()):
            return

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
        decks = [each.deck for each in self.chapters]
        rows += [(deck.name, text) for deck in decks for text in keeping_notice(deck)]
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
