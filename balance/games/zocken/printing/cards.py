"""Task cards to cut out: a strip of symbols, the name and text, an example, and the odds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from reportlab.pdfgen.canvas import Canvas

from balance.dice.dice import Dice
from balance.explain.readback import read_back
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.card import SolvedCard, TaskCard
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.players.result import PLAIN_CHANCE
from balance.games.zocken.players.rolling import dice_label, special_rules
from balance.games.zocken.printing.dice import fitted_throws
from balance.games.zocken.printing.doubts import doubts_about, quick_analysis
from balance.games.zocken.printing.example import WinningThrows, winning_throws
from balance.games.zocken.printing.overview import overview_cards
from balance.games.zocken.printing.symbols import Shape, draw_shape, symbols_of
from balance.games.zocken.warnings import input_warnings
from balance.games.zocken.wording import chance
from balance.odds.task import seats_for
from balance.render.cutouts import READS_WELL, Face, Picture, Row, text_width
from balance.render.paper import Drawing
from balance.render.printed import PrintJob, expansion_of, lacking
from balance.render.typeset import BOLD, PLAIN, SLANTED
from balance.results.finding import Finding
from balance.results.table import DECIMAL
from balance.run import Run
from balance.sheets.result import deck_warnings
from balance.text.language import say
from balance.text.numbers import listed
from balance.text.phrase import joined, later, phrase

MOST_NAMED = 20
AROUND_EXAMPLE = 5  # points, above and below


@dataclass(frozen=True)
class TaskFace(Face):
    """The front of a task card."""

    sizes = ((63, 88),)
    strip = 45
    foot_type = 6

    text: str
    card: TaskCard = field(compare=False)
    plays: tuple[object, ...]  # all else that makes it the card that it is
    odds: str = field(compare=False)
    seats: int = field(compare=False)
    doubted: bool = field(default=False, compare=False)  # its goal may not be what its text says

    def rows(self, size: float) -> tuple[list[Row], list[Row]]:
        """The name, the text and the rules that no symbol gives, and at the bottom the odds."""
        small = min(size, READS_WELL)
        pool = self.card.rolling.dice
        dice = "" if not pool or str(pool).rstrip("!") == f"{pool.count}d6" else dice_label(pool)
        rules = special_rules(self.card) if self.card.shown_text or not self.card.task else ""
        top = [
            Row(self.name, BOLD, size * 1.2, size * 0.9),
            Row(self.text, PLAIN, size, size * 0.7),
            Row(re.sub(", ?", ", ", dice), BOLD, small, size * 0.7),
            Row(rules and rules[0].upper() + rules[1:] + ".", SLANTED, small, size * 0.7),
        ]
        return top, [Row(self.odds, PLAIN, small, size * 0.7, ruled=True)]

    def pictures(self) -> Iterator[Picture]:
        """Winning examples, if the card has a goal that is not in doubt."""
        if (task := self.card.task) and not self.doubted:
            for alike in winning_throws(task, self.seats):
                yield partial(_first_that_fits, alike, task.dice)

    def draw_strip(self, canvas: Canvas, width: float, top: float) -> None:
        """The symbols. What the deck does not say is left blank, to write in."""
        labels: dict[Shape, str] = {"chips": "", **dict(symbols_of(self.card))}
        if dice := self.card.rolling.dice:
            labels["dice"] = str(dice.count)  # any other kind is spelt out below the text
        cells: list[tuple[Shape, str | None, str]] = [
            ("players", labels.get("players"), say("Players")),
            ("chips", labels.get("chips"), say("Chips")),
            ("penalty", labels.get("penalty"), say("Penalty")),
            ("dice", labels.get("dice"), say("Dice")),
            ("rolls", labels.get("rolls"), say("Rolls")),
            ("keep", say("yes") if "keep" in labels else None, say("Keep?")),
            ("reroll", say("no") if "reroll" in labels else None, say("Keep?")),
        ]
        cells = [cell for cell in cells if cell[1] is not None]
        wide = width / len(cells)
        for at, (shape, label, caption) in enumerate(cells):
            middle = (at + 0.5) * wide
            draw_shape(canvas, shape, middle - 9, top - 18, 18)
            for text, font, size, y in ((label, BOLD, 11, top - 31), (caption, PLAIN, 6, top - 40)):
                if text:
                    canvas.setFont(font, min(size, (wide - 2) / text_width(text, font)))
                    canvas.drawCentredString(middle, y, text)
        canvas.setLineWidth(0.5)
        canvas.line(0, top - self.strip, width, top - self.strip)


def _first_that_fits(
    examples: Sequence[WinningThrows], dice: Dice, width: float, height: float
) -> Drawing | None:
    for shown in examples:
        if throws := fitted_throws(shown, dice, width, height - 2 * AROUND_EXAMPLE):
            return partial(throws.draw, middle=width / 2, top=(height + throws.height) / 2)
    return None


def task_print_job(deck: TaskDeck, run: Run, odds: bool, old: TaskDeck | None) -> PrintJob:
    """Big cards are solved only for their `odds`, so that one too big for that still prints."""
    tasks = TaskAnalysis(deck, run) if odds else quick_analysis(deck, run)
    faces = list(_faces(deck, run.players, odds, tasks.solved if odds else {}))
    before = list(_faces(old, run.players, odds, {})) if old else []
    new = [face for face, _ in lacking(faces, before)]
    doubts = [found for face in new for found in doubts_about(face.card, face.called, tasks)]
    with_goal = {face.id for face in new if face.card.task}
    standing = {
        (found.card, found.kind)
        for found in doubts
        if found.card in with_goal and not tasks.dismissed(found.card, found.kind)
    }
    doubted = {id for id, _ in standing}
    faces = [replace(face, doubted=face.id in doubted) for face in faces]
    warnings = [
        _without_example(found) if (found.card, found.kind) in standing else found
        for found in (input_warnings(tasks) if odds else [*deck_warnings(deck), *doubts])
    ]
    overviews = [] if old else overview_cards(run.settings.zocken, run.players)
    return PrintJob(deck, faces, before, [*warnings, *_blanks(new)], overviews=overviews)


def _without_example(doubt: Finding) -> Finding:
    return replace(doubt, message=joined(doubt.message, phrase("The card gets no example.")))


def _faces(
    deck: TaskDeck, players: int, odds: bool, solved: Mapping[str, SolvedCard]
) -> Iterator[TaskFace]:
    for card in deck.cards:
        if card.copies:
            # A name that is only the row's number would change with every row put above it.
            unnamed = re.fullmatch(r"(row|card)-\d+", card.shown_name)
            given = odds and card.given_at(players)
            yield TaskFace(
                card.id,
                card.copies,
                expansion_of(deck, card.id),
                "" if unnamed else card.shown_name,
                card.shown_text or _read_back(card),
                card,
                (card.players, card.chips_cell, card.penalty, card.rolling, card.task, given),
                _odds(solved[card.id], players) if card.id in solved else "",
                seats_for(card.players, players),
            )


def _read_back(card: TaskCard) -> str:
    if not (task := card.task):
        return ""
    return read_back(task.goal, task.dice, task.rolls, task.keep, card.players, task.rules)


def _odds(solved: SolvedCard, players: int) -> str:
    odds = PLAIN_CHANCE.text(chance(solved.odds))
    if solved.odds.scores is not None:
        mean = DECIMAL.text(solved.odds.mean)
        return say("Chance to score: {chance}\nMean score: {mean}", chance=odds, mean=mean)
    if solved.card.players == "all":
        return say("Your chance at a table of {players}: {chance}", players=players, chance=odds)
    return say("Your chance: {chance}", chance=odds)


def _blanks(faces: Sequence[TaskFace]) -> Iterator[Finding]:
    if bare := [face.called for face in faces if face.card.chips_cell is None]:
        cards = later(listed, bare, most=MOST_NAMED)
        message = phrase("The chips are left blank, to write in, on: {cards}.", cards=cards)
        yield Finding("blank_chips", "warning", message)
    if mute := [face.called for face in faces if not face.text]:
        cards = later(listed, mute, most=MOST_NAMED)
        message = phrase("There is no text, and no goal to read back, on: {cards}.", cards=cards)
        yield Finding("blank_text", "warning", message)
