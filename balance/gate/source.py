"""Where a deck or a game comes from: its files, and the row and lines of each card in them."""

import io
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from balance.errors import BalanceError
from balance.results.finding import Finding
from balance.sheets.deck import Deck
from balance.sheets.read.delimited import SEP_LINE, records
from balance.sheets.read.text import decode, read_bytes
from balance.sheets.result import deck_notices, deck_warnings
from balance.sheets.sheet import Sheet
from balance.text.language import say
from balance.text.phrase import Text


@dataclass(frozen=True)
class Place:
    """A file as from `repository_path`, and perhaps a row of it."""

    file: str | None = None
    row: int | None = None  # as a spreadsheet numbers it
    line: int | None = None  # only a CSV or TSV file has lines
    end_line: int | None = None

    def __str__(self) -> str:
        return (
            say("{file}, row {row}", file=self.file, row=self.row) if self.row else self.file or ""
        )


@dataclass(frozen=True)
class SkippedRow:
    """A row that is no card."""

    file: str
    row: int
    reason: str


@dataclass(frozen=True)
class Source:
    """The files of a subject, its expansions last, and what came of reading them."""

    name: str
    files: tuple[Path, ...]
    cards: Mapping[str, Place] = field(default_factory=dict)
    ideas: Mapping[str, Place] = field(default_factory=dict)  # rows that only lack a task, by id
    skipped: tuple[SkippedRow, ...] = ()
    warnings: tuple[Finding, ...] = ()
    notices: tuple[Text, ...] = ()

    def place(self, id: str | None) -> Place:
        """Where a card stands, or the idea that is left of it. Without either, the first file."""
        found = self.cards.get(id or "") or self.ideas.get(id or "")
        return found or Place(repository_path(self.files[0]))


def deck_source(deck: Deck) -> Source:
    """The source of a deck, which must have cards."""
    if not deck.cards:
        raise BalanceError(
            say("{path}: the deck has no cards; add some below the header", path=deck.path)
        )
    cards: dict[str, Place] = {}
    ideas: dict[str, Place] = {}
    skipped = []
    for part in deck.files:
        file, lines = repository_path(part.path), row_lines(part.sheet)
        unfinished = {each.idea: each.row for each in part.skipped if each.idea}
        for places, rows in ((cards, part.rows), (ideas, unfinished)):
            for id, row in rows.items():
                places[id] = Place(file, None if part.sheet.is_list else row, *lines.get(row, ()))
        skipped += [SkippedRow(file, each.row, str(each.reason)) for each in part.skipped]
    files, warnings = tuple(part.path for part in deck.files), tuple(deck_warnings(deck))
    return Source(deck.name, files, cards, ideas, tuple(skipped), warnings, deck_notices(deck))


def repository_path(path: Path) -> str:
    """The path from the top of its git work tree, else from the CI workspace or working folder."""
    path = path.resolve()
    tops = [folder for folder in path.parents if (folder / ".git").exists()]
    tops += [Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve(), Path.cwd().resolve()]
    inside = (path.relative_to(top) for top in tops if path.is_relative_to(top))
    return next(inside, path).as_posix()


def row_lines(sheet: Sheet) -> dict[int, tuple[int, int]]:
    """Each row's first and last line. Only a CSV or TSV file has them."""
    if sheet.separator is None or sheet.is_list:
        return {}
    text, _ = decode(sheet.path, read_bytes(sheet.path), sheet.reading)
    stated = SEP_LINE.match(text)
    top, text = (stated[0], text[stated.end() :]) if stated else ("", text)
    # The endings stay: a row may end at \r, but Git ends a line only at \n.
    lines = io.StringIO(text.replace("\r\r\n", "\r\n"), newline="").readlines()
    numbers = [1 + top.count("\n")]
    for line in lines:
        numbers.append(numbers[-1] + line.endswith("\n"))
    spans, start = {}, 0
    for row, (_, source) in enumerate(records(lines, sheet.separator), 1):
        spans[row] = numbers[start], numbers[start + len(source) - 1]
        start += len(source)
    return spans
