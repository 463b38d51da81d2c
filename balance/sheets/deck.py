"""What any game's deck has: its sheet, where each card stands, and its expansions."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

from balance.errors import BalanceError
from balance.results.finding import Finding
from balance.sheets.fields import Layout
from balance.sheets.sheet import DeckError, Sheet, error_at
from balance.sheets.write.atomic import same_file
from balance.text.charset import without_controls
from balance.text.language import say
from balance.text.numbers import counted
from balance.text.phrase import Text, phrase

MOST_SHOWN = 60  # cards, in a notebook


@dataclass(frozen=True)
class Skipped:
    """A row, or the part of one beside the table, that is no card."""

    row: int
    why: Text
    idea: str | None = None  # the id that it would have as a card, if it only lacks its task

    @property
    def reason(self) -> str:
        """Why it is skipped, in the current language."""
        return str(self.why)


@dataclass(frozen=True, kw_only=True, repr=False)
class Deck:
    """The cards of a file, or of several that are shuffled together.

    With expansions, all but `cards`, `doubts` and `parts` is the first file's alone.
    """

    cards: tuple[Any, ...]  # each has an `id`, and as `deck` the name of its file
    sheet: Sheet
    layout: Layout
    header_row: int
    columns: Mapping[str, int]  # each known column's index in the sheet
    rows: Mapping[str, int]  # each card's first row, by id
    doubts: tuple[Text, ...] = ()  # what to warn of, each with its place
    starter: bool = False  # one of the made-up decks that come with the package
    # The columns of each further table on the sheet, by the row of its header.
    lower_tables: Mapping[int, Mapping[str, int]] = field(default_factory=dict)
    skipped: tuple[Skipped, ...] = ()
    # Only if it was read in part: the faults of its rows, and the ids of the cards that they cost.
    faults: tuple[Finding, ...] = ()
    lost: frozenset[str] = frozenset()
    parts: tuple[Self, ...] = ()  # each file as a deck of its own, if there are several
    label: str = ""  # of a part: its file's name, with folders if another part has that name

    @property
    def name(self) -> str:
        """The names of its files, as in "base.csv + more.csv"."""
        return " + ".join(part.label or part.path.name for part in self.files)

    @property
    def files(self) -> tuple[Self, ...]:
        """Each of its files as a deck of its own."""
        return self.parts or (self,)

    def home(self, id: str) -> Self:
        """The one file that holds this card."""
        return next((part for part in self.parts if id in part.rows), self)

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was doubtful in reading the deck, in the current language."""
        return tuple(map(str, self.doubts))

    def notices(self) -> tuple[Text, ...]:
        """What must be said wherever people read this deck's figures."""
        return (*self.caveats(), *(part.starter_notice() for part in self.files if part.starter))

    def caveats(self) -> tuple[Text, ...]:
        """What its figures assume for want of a column."""
        return ()

    def other_warnings(self) -> tuple[Finding, ...]:
        """What is doubtful in anything but its own files."""
        return ()

    def starter_notice(self) -> Text:
        """Says that this file is one of the made-up decks."""
        return phrase(
            "{deck} is a starter deck: our own invention, not the published game's cards.",
            deck=self.name,
        )

    @property
    def chose_ids(self) -> bool:
        """Whether the designer chose the ids, so that two files must not share one."""
        return True

    @property
    def card_rows(self) -> set[int]:
        """The rows of this file that hold cards or ideas."""
        return {*self.rows.values(), *(each.row for each in self.skipped if each.idea)}

    def rows_of(self, id: str) -> tuple[int, ...]:
        """The rows of this file that hold this card."""
        return (self.rows[id],)

    def header_above(self, row: int) -> int:
        """The header row of the table that this row stands in."""
        return max((top for top in self.lower_tables if top <= row), default=self.header_row)

    def columns_at(self, row: int) -> Mapping[str, int]:
        """The columns of the table that this row stands in."""
        return self.lower_tables.get(self.header_above(row), self.columns)

    def heading_at(self, row: int, column: str) -> str:
        """The heading of a column of that table, or "" if it has none."""
        at = self.columns_at(row).get(column)
        return "" if at is None else self.sheet.rows[self.header_above(row) - 1].cell(at)

    def columns_of(self, id: str) -> Mapping[str, int]:
        """The columns of the table in which this card of the file stands."""
        return self.columns_at(self.rows[id])

    def states(self, id: str, column: str) -> bool:
        """Whether this card of the file has the column, rather than its default."""
        return column in self.columns_of(id) and (self.rows[id], column) not in self.sheet.defaulted

    def error(self, faults: Iterable[tuple[str, str, str | None]]) -> BalanceError:
        """For faults of cards, each as id, message and column: names their files and rows."""
        found = [(self.home(id), id, message, column) for id, message, column in faults]
        errors = [
            DeckError(part.sheet, own)
            for part in self.files
            if (own := [error_at(m, part.rows[id], c) for home, id, m, c in found if home is part])
        ]
        return errors[0] if len(errors) == 1 else BalanceError("\n".join(map(str, errors)))

    @property
    def path(self) -> Path:
        """The first file."""
        return self.sheet.path

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._title()}>"

    def _title(self) -> str:
        count = sum(len(part.rows) for part in self.files)
        return f"{self.name}: {counted(count, 'card', 'cards')}"

    def _html(self, headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
        def line(tag: str, cells: Sequence[object]) -> str:
            texts = ("" if cell is None else escape(str(cell)) for cell in cells)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

        body = "".join(line("td", row) for row in rows[:MOST_SHOWN])
        cut = say("; the first {most} are shown", most=MOST_SHOWN) if len(rows) > MOST_SHOWN else ""
        warnings = "".join(f"<p>{say('Warning')}: {escape(w)}</p>" for w in self.warnings)
        table = f"<table>{line('th', headings)}{body}</table>"
        return without_controls(f"<p>{escape(self._title())}{cut}</p>{table}{warnings}")


OneKind = TypeVar("OneKind", bound=Deck)


def shuffled(decks: Sequence[OneKind]) -> OneKind:
    """A deck and its expansions as one. A file that is named twice counts once."""
    once: dict[object, OneKind] = {}
    for deck in (part for each in decks for part in each.files):
        if type(deck) is not type(decks[0]):
            raise BalanceError(
                say(
                    "{path}: a task deck and a clue deck cannot be shuffled "
                    "together; name a deck of the same kind as {first}",
                    path=deck.path,
                    first=decks[0].path,
                )
            )
        once.setdefault((deck.path.resolve(), deck.sheet.name), deck)
    files = list(once.values())
    if len(files) == 1:
        return files[0]
    homes: dict[str, Deck] = {}
    parts, clashes = [], []
    for deck, label in zip(files, _labels(files), strict=True):
        ids = {id: id for id in deck.rows}
        for id in [id for id in deck.rows if id in homes]:
            other = homes[id]
            if not (deck.chose_ids and other.chose_ids):
                ids[id] = f"{label}:{id}"  # nobody chose it, so nobody need change it
            else:
                clashes.append(
                    say(
                        '{place}: "{id}" is also a card in {other}; give each card its own id',
                        place=deck.sheet.place(deck.rows[id]),
                        id=id,
                        other=other.sheet.place(other.rows[id]),
                    )
                )
        parts.append(_as_part(deck, label, ids))
        homes = dict.fromkeys(parts[-1].rows, parts[-1]) | homes
    if clashes:
        raise BalanceError("\n".join(clashes))
    cards = tuple(card for part in parts for card in part.cards)
    doubts = tuple(text for part in parts for text in part.doubts)
    return replace(parts[0], cards=cards, doubts=doubts, parts=tuple(parts))


def _as_part(deck: OneKind, label: str, ids: Mapping[str, str]) -> OneKind:
    cards = tuple(replace(card, id=ids[card.id], deck=label) for card in deck.cards)
    rows = {ids[id]: row for id, row in deck.rows.items()}
    return replace(deck, cards=cards, rows=rows, label=label)


def _labels(decks: Sequence[Deck]) -> list[str]:
    """Each file's name, below the folder that it shares with any others of that name."""
    paths = [Path(os.path.abspath(deck.path)) for deck in decks]
    labels = []
    for deck, path in zip(decks, paths, strict=True):
        alike = [each for each in paths if each.name == path.name]
        above = (up for up in path.parents if all(each.is_relative_to(up) for each in alike))
        label = path.relative_to(shared) if (shared := next(above, None)) else path
        sheet = f" ({deck.sheet.name})" if paths.count(path) > 1 else ""
        labels.append(label.as_posix() + sheet)
    return labels


def pick_file(
    deck: OneKind, only: str | PathLike[str] | None, usual: OneKind, out: Path | None
) -> OneKind:
    """The one file of a shuffled deck whose new version goes to `out`."""
    picked = usual
    if only is not None:
        found = [part for part in deck.files if same_file(part.path, Path(only))]
        found = found or [part for part in deck.files if part.name == str(only)]
        if not found:
            names = f" {say('or')} ".join(str(part.path) for part in deck.files)
            raise BalanceError(
                say("--only {only}: not a file of this deck; name {names}", only=only, names=names)
            )
        picked = found[0]
    if out and any(same_file(out, part.path) for part in deck.files if part.path != picked.path):
        raise BalanceError(
            say(
                "{out}: its cards would be replaced by those of {name}; choose "
                "another name, or add --only {out} to work on that file",
                out=out,
                name=picked.name,
            )
        )
    return picked
