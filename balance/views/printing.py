"""What stands on a card to cut out, and which cards an older deck lacks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from balance.decks.deck import ClueDeck, Deck, TaskDeck
from balance.explain.readback import read_back
from balance.games.guessing.card import SlotKind
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.card import SolvedCard, TaskCard
from balance.odds.task import seats_for
from balance.run import Run
from balance.text.language import say, say_for
from balance.text.numbers import counted, decimal, listed, whole
from balance.views import table as t
from balance.views.answer import Answer, about, deck_notices, deck_warnings, finding_records
from balance.views.clues.scores import category_name
from balance.views.page import Finding, Prose
from balance.views.table import Column, tabulate
from balance.views.tasks.cards import chance_text, input_warnings

MOST_NAMED = 20


@dataclass(frozen=True)
class Face:
    """Equal faces can stand in for each other at the table."""

    id: str = field(compare=False)
    copies: int = field(compare=False)
    expansion: str = field(compare=False)  # to sort its cards out again
    name: str  # of a clue card, its answer

    @property
    def called(self) -> str:
        return self.name or self.id


@dataclass(frozen=True)
class TaskFace(Face):
    text: str
    card: TaskCard = field(compare=False)
    plays: tuple[object, ...]  # all else that makes it the card that it is
    odds: str = field(default="", compare=False)


@dataclass(frozen=True)
class ClueFace(Face):
    category: str
    slots: tuple[tuple[int, SlotKind, str], ...]


@dataclass(frozen=True)
class Fit:
    """How a face was set."""

    size: float  # of its type, in points
    pieces: int = 1  # the cards that it takes
    shrunk: bool = False  # below what reads well


def faces_of(
    deck: Deck, players: int, odds: bool = False, solved: Mapping[str, SolvedCard] | None = None
) -> list[Face]:
    """Of the cards that have a copy. The `odds` are written out for those that are `solved`."""
    faces: list[Face] = []
    if isinstance(deck, ClueDeck):
        for clues in deck.cards:
            slots = tuple((slot.number, slot.kind, slot.shown_text) for slot in clues.printed)
            mark = _expansion(deck, clues.id)
            category = category_name(clues.category)
            faces.append(ClueFace(clues.id, 1, mark, clues.shown_answer, category, slots))
        return faces
    for card in deck.cards:
        if card.copies:
            # A name that is only the row's number would change with every row put above it.
            unnamed = re.fullmatch(r"(row|card)-\d+", card.shown_name)
            given = odds and card.given_at(players)
            plays = card.players, card.chips_cell, card.rolling, card.task, given
            faces.append(
                TaskFace(
                    card.id,
                    card.copies,
                    _expansion(deck, card.id),
                    "" if unnamed else card.shown_name,
                    card.shown_text or _read_back(card, players),
                    card,
                    plays,
                    _odds(solved[card.id], players) if solved and card.id in solved else "",
                )
            )
    return faces


def _expansion(deck: Deck, id: str) -> str:
    home = deck.home(id)
    return "" if home is deck.files[0] else home.path.stem


def _read_back(card: TaskCard, players: int) -> str:
    if not (task := card.task):
        return ""
    seats = seats_for(card.players, players)
    words = read_back(task.goal, task.dice, task.rolls, task.keep, seats, task.rules)
    if card.players == "all":  # the read-back counts them, but the card serves every table
        words += " " + say("The same goes for any number of players.")
    return words


def _odds(solved: SolvedCard, players: int) -> str:
    chance = chance_text(solved.odds)
    if solved.odds.scores is not None:
        mean = t.DECIMAL.text(solved.odds.mean)
        return say("Chance to score: {chance}\nMean score: {mean}", chance=chance, mean=mean)
    if solved.card.players == "all":
        return say("Your chance at a table of {players}: {chance}", players=players, chance=chance)
    return say("Your chance: {chance}", chance=chance)


def lacking(faces: Iterable[Face], others: Iterable[Face]) -> Iterator[tuple[Face, int]]:
    """Each face with as many of its copies as `others` have no equal for."""
    stock: Counter[Face] = Counter()
    for face in others:
        stock[face] += face.copies
    for face in faces:
        there = min(stock[face], face.copies)
        stock[face] -= there
        if there < face.copies:
            yield face, face.copies - there


def face_warnings(
    deck: Deck, faces: Sequence[Face], run: Run, tasks: TaskAnalysis | None
) -> list[Finding]:
    """`tasks` only if they were solved for their odds; a card too big for that still prints."""
    if not isinstance(deck, TaskDeck):
        return deck_warnings(deck)
    found = input_warnings(tasks) if tasks else deck_warnings(deck)
    cards = [face for face in faces if isinstance(face, TaskFace)]
    if not tasks:
        clashes = TaskAnalysis(deck, run).contradictions
        found += (
            Finding("warning", f"{face.called}: {' '.join(clashes[face.id])}", card=face.id)
            for face in cards
            if clashes[face.id]
        )
    if bare := listed([f.called for f in cards if f.card.chips_cell is None], most=MOST_NAMED):
        message = say("The chips are left blank, to write in, on: {cards}.", cards=bare)
        found.append(Finding("warning", message))
    if mute := listed([face.called for face in cards if not face.text], most=MOST_NAMED):
        message = say("There is no text, and no goal to read back, on: {cards}.", cards=mute)
        found.append(Finding("warning", message))
    return found


def fit_warnings(fits: Iterable[tuple[Face, Fit]]) -> Iterator[Finding]:
    for face, fit in fits:
        size = decimal(fit.size, 1)
        if fit.pieces > 1:
            message = say(
                "{card} does not fit even at {size} pt, the least size, so it runs on over "
                "{count} cards.",
                card=face.called,
                size=size,
                count=whole(fit.pieces),
            )
        elif fit.shrunk:
            message = say("{card} fits only at {size} pt.", card=face.called, size=size)
        else:
            continue
        yield Finding("warning", message, say("Shorten its text."), face.id)


@dataclass(frozen=True)
class Printed:
    """The cards of one PDF."""

    content: bytes  # empty if there are none
    cards: Sequence[tuple[Face, int, Fit]]  # with the copies printed
    size: tuple[int, int]  # of a card, in millimetres
    pages: int
    warnings: Sequence[Finding] = ()
    retired: Sequence[tuple[Face, int]] = ()  # of the older deck
    form: bool = False  # for play tests, on a page after the cards


def print_answer(
    printed: Printed, deck: Deck, run: Run, out: Path, notices: Iterable[str]
) -> Answer:
    columns: list[Column[tuple[Face, int, Fit]]] = [
        Column("id", None, t.TEXT, lambda row: row[0].id),
        Column("name", None, t.TEXT, lambda row: row[0].called),
        Column("copies", None, t.WHOLE, lambda row: row[1]),
        Column("type_size", None, t.DECIMAL, lambda row: row[2].size),
        Column("fits", None, t.TEXT, lambda row: row[2].pieces == 1),
    ]
    table = tabulate("print", "", columns, printed.cards)
    count = sum(copies * fit.pieces for _, copies, fit in printed.cards)
    lines = [
        say_for(
            printed.pages,
            "Wrote {path}: {cards} of {width} × {height} mm on one page. Print it at actual size.",
            "Wrote {path}: {cards} of {width} × {height} mm on {pages} pages. Print it at actual "
            "size.",
            path=out,
            cards=counted(count, "card", "cards"),
            width=printed.size[0],
            height=printed.size[1],
            pages=whole(printed.pages),
        )
        if count
        else say("No card is new or changed, so {path} was not written.", path=out)
    ]
    if printed.form:
        lines.append(say("One more page holds a form for play tests."))
    if printed.retired:
        names = [f"{n} × {face.called}" if n > 1 else face.called for face, n in printed.retired]
        lines.append(say("Take out of the old deck: {cards}.", cards=listed(names, most=None)))
    document = about(deck, run) | {
        "out": str(out) if count else None,
        "pages": printed.pages,
        "card_mm": list(printed.size),
        "cards": table.records(),
        "take_out": [{"id": face.id, "copies": copies} for face, copies in printed.retired],
        "warnings": finding_records(printed.warnings),
    }
    said = (*deck_notices(deck), *notices)
    return Answer(said, table, document, tuple(map(Prose, lines)), tuple(printed.warnings)).on(deck)
