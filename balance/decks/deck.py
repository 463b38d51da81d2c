"""The two kinds of deck."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from balance.decks.sheet import DeckError, Fault, Sheet
from balance.decks.write.atomic import same_file
from balance.defaults import Progress
from balance.errors import BalanceError, TaskError, did_you_mean
from balance.games.guessing.card import ClueCard
from balance.games.zocken.card import USUAL, Basis, SolvedCard, TaskCard, no_odds_at, solve_card
from balance.odds.task import Task, seats_for
from balance.text.charset import without_controls
from balance.text.language import say, spoken
from balance.text.numbers import counted

MOST_SHOWN = 60  # cards, in a notebook


@dataclass(frozen=True)
class Skipped:
    """A row, or the part of one beside the table, that is no card."""

    row: int
    reason: str  # a remark
    idea: str | None = None  # the id that it would have as a card, if it only lacks its task


@dataclass(frozen=True, kw_only=True, repr=False)
class _Deck:
    """With expansions, all but `cards`, `warnings` and `parts` is the first file's alone."""

    sheet: Sheet
    header_row: int
    columns: Mapping[str, int]  # each known column's index in the sheet
    rows: Mapping[str, int]  # each card's first row, by id
    warnings: tuple[str, ...] = ()
    starter: bool = False  # one of the made-up decks that come with the package
    # The columns of each further table on the sheet, by the row of its header.
    lower_tables: Mapping[int, Mapping[str, int]] = field(default_factory=dict)
    skipped: tuple[Skipped, ...] = ()
    # Only if it was read in part: the faults of its rows, and the ids of the cards that they cost.
    faults: tuple[Fault, ...] = ()
    lost: frozenset[str] = frozenset()
    parts: tuple[Self, ...] = ()  # each file as a deck of its own, if there are several
    label: str = ""  # of a part: its file's name, with folders if another part has that name

    @property
    def name(self) -> str:
        """As in "base.csv + more.csv"."""
        return " + ".join(part.label or part.path.name for part in self.files)

    @property
    def files(self) -> tuple[Self, ...]:
        return self.parts or (self,)

    def home(self, id: str) -> Self:
        """The one file that holds this card."""
        return next((part for part in self.parts if id in part.rows), self)

    def columns_of(self, id: str) -> Mapping[str, int]:
        """The columns of the table in which this card of the file stands."""
        above = [row for row in self.lower_tables if row < self.rows[id]]
        return self.lower_tables[max(above)] if above else self.columns

    def states(self, id: str, column: str) -> bool:
        """Whether this card of the file has the column, rather than its default."""
        return column in self.columns_of(id) and (self.rows[id], column) not in self.sheet.defaulted

    def error(self, faults: Iterable[tuple[str, str, str | None]]) -> BalanceError:
        """For faults of cards, each as id, message and column: names their files and rows."""
        found = [(self.home(id), id, message, column) for id, message, column in faults]
        errors = [
            DeckError(part.sheet, own)
            for part in self.files
            if (own := [Fault(m, part.rows[id], c) for home, id, m, c in found if home is part])
        ]
        return errors[0] if len(errors) == 1 else BalanceError("\n".join(map(str, errors)))

    @property
    def path(self) -> Path:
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
        warnings = "".join(f"<p>{say('Warning')}: {escape(spoken(w))}</p>" for w in self.warnings)
        table = f"<table>{line('th', headings)}{body}</table>"
        return without_controls(f"<p>{escape(self._title())}{cut}</p>{table}{warnings}")


@dataclass(frozen=True, kw_only=True, repr=False)
class TaskDeck(_Deck):
    """Dice tasks, one row a card."""

    cards: tuple[TaskCard, ...]

    @property
    def assumes_no_keeping(self) -> bool:
        """Whether a card has several rolls, and its table no column that says what is kept."""
        return any(
            card.task and card.task.rolls != 1 and not part.states(card.id, "keep")
            for part in self.files
            for card in part.cards
        )

    def _repr_html_(self) -> str:
        rows = [
            (card.id, card.name, card.players, card.chips_cell)
            + (
                (t.dice, t.rolls or "unlimited", t.keep_text, t.goal.text)
                if (t := card.task)
                else ()
            )
            for card in self.cards
        ]
        table = self._html(
            ("id", "name", "players", "chips", "dice", "rolls", "keep", "goal"), rows
        )
        return table + "".join(f"<p>{escape(text)}</p>" for text in keeping_notice(self))

    def require_odds(self, players: int) -> None:
        """Refuses a deck in which a card with a copy has no odds at a table of this size."""
        lacking = [card for card in self.cards if card.copies and not card.has_odds_at(players)]
        if lacking:
            raise self.error((card.id, no_odds_at(card, players), None) for card in lacking)

    def solve(
        self, players: int, progress: Progress | None = None, basis: Basis = USUAL
    ) -> tuple[SolvedCard, ...]:
        """The odds at a table of `players`, or an error that lists each failing cell.

        A card whose odds are given only for other table sizes is left out.
        """
        solved, faults = [], []
        for done, card in enumerate(self.cards, 1):
            try:
                if card.has_odds_at(players):
                    solved.append(solve_card(card, players, basis))
            except TaskError as error:
                faults.append((card.id, str(error), error.field))
            if progress:
                progress(done, len(self.cards))
        if faults:
            raise self.error(faults)
        return tuple(solved)


@dataclass(frozen=True)
class CardPlace:
    """Where a clue card stands in its sheet."""

    rows: tuple[int, ...]
    slots: tuple[tuple[int, str], ...]  # each slot's row, and its columns' ending: "" or " 7"


@dataclass(frozen=True, kw_only=True, repr=False)
class ClueDeck(_Deck):
    """Guessing cards, one row a slot or one row a card."""

    cards: tuple[ClueCard, ...]
    places: Mapping[str, CardPlace] = field(default_factory=dict)

    def _repr_html_(self) -> str:
        rows = [(card.id, card.category, len(card.slots), card.familiarity) for card in self.cards]
        return self._html(("card", "category", "slots", "familiarity"), rows)


Deck = TaskDeck | ClueDeck


def keeping_notice(deck: Deck) -> tuple[str, ...]:
    return tuple(
        say(
            "{deck} has no keep column, so these figures assume that no dice are kept between "
            "rolls. To change that, add a column keep with yes, no or lock for each card.",
            deck=part.name,
        )
        for part in deck.files
        if isinstance(part, TaskDeck) and part.assumes_no_keeping
    )


def without(deck: TaskDeck, faults: Mapping[str, TaskError]) -> TaskDeck:
    """The deck less the cards with these ids, whose faults it keeps."""
    own = [id for id in faults if id in deck.rows]
    found = (Fault(str(faults[id]), deck.rows[id], faults[id].field) for id in own)
    return replace(
        deck,
        cards=tuple(card for card in deck.cards if card.id not in faults),
        rows={id: row for id, row in deck.rows.items() if id not in faults},
        faults=(*deck.faults, *found),
        lost=deck.lost.union(own),
        parts=tuple(without(part, faults) for part in deck.parts),
    )


def shuffled(decks: Sequence[Deck]) -> Deck:
    """A deck and its expansions as one. A file that is named twice counts once."""
    once: dict[object, Deck] = {}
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
            if isinstance(deck, TaskDeck) and not ("id" in deck.columns and "id" in other.columns):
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
    joined: dict[str, Any] = {
        "cards": tuple(card for part in parts for card in part.cards),
        "warnings": tuple(text for part in parts for text in part.warnings),
        "parts": tuple(parts),
    }
    return replace(parts[0], **joined)


def _as_part(deck: Deck, label: str, ids: Mapping[str, str]) -> Deck:
    cards = tuple(replace(card, id=ids[card.id], deck=label) for card in deck.cards)
    rows = {ids[id]: row for id, row in deck.rows.items()}
    return replace(deck, cards=cast(Any, cards), rows=rows, label=label)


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


OneKind = TypeVar("OneKind", TaskDeck, ClueDeck)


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


def pick_task(deck: TaskDeck, card: str, players: int) -> tuple[Task, int]:
    """The task of the card with this id or name, and how many seats roll for it."""
    found = [each for each in deck.cards if each.id == card] or [
        each for each in deck.cards if card.lower() in (each.id.lower(), each.name.lower())
    ]
    if len(found) != 1:
        ids = [each.id for each in found or deck.cards]
        near = "" if found else did_you_mean(card, ids)
        where = deck.name if deck.parts else deck.path
        fix = near or say("use an id such as {ids}", ids=", ".join(ids[:3]))
        count = len(found)
        raise BalanceError(
            say(
                '{where}: {count} cards are called "{card}"; {fix}',
                where=where,
                count=count,
                card=card,
                fix=fix,
            )
            if found
            else say(
                '{where}: no cards are called "{card}"; {fix}', where=where, card=card, fix=fix
            )
        )
    if found[0].task is None:
        path = deck.home(found[0].id).path
        raise BalanceError(
            say('{path}: "{card}" has given odds and no goal; give it a goal', path=path, card=card)
        )
    return found[0].task, seats_for(found[0].players, players)
