"""The table of scoring by clue position."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from statistics import fmean

from balance.decks.deck import ClueDeck
from balance.guessing.result import CardScore
from balance.guessing.scoring import score_cards
from balance.reporting import numbers
from balance.reporting import table as t
from balance.reporting.numbers import Marked
from balance.reporting.page import Finding, Findings
from balance.reporting.run import Answer, Run, about, deck_warnings, finding_records, starter_notice
from balance.reporting.table import Column, Table, tabulate
from balance.sampling import Estimate


@dataclass(frozen=True)
class ClueStudy:
    deck: ClueDeck
    run: Run

    @cached_property
    def scores(self) -> tuple[CardScore, ...]:
        run, cards, step = self.run, self.deck.cards, self.run.step("Scoring clue cards")
        return score_cards(cards, run.players, run.settings.guessing, run.trials, run.seed, step)

    @cached_property
    def names(self) -> dict[str, str]:
        """What to call each card: its answer, with its id when two share one."""
        uses = Counter(card.answer for card in self.deck.cards)
        return {
            card.id: f"{card.answer} ({card.id})" if uses[card.answer] > 1 else card.answer
            for card in self.deck.cards
        }

    def warnings(self) -> list[Finding]:
        alarms = [
            Finding(
                "alarm",
                f"The exact and simulated figures for {self.names[score.card.id]} disagree.",
                "Luck does not explain the gap. It points to a fault in this program: please "
                "report it, and print neither.",
                score.card.id,
                self.deck.path.name,
            )
            for score in self.scores
            if score.alarm
        ]
        return alarms + deck_warnings(self.deck)


def clues_answer(study: ClueStudy) -> Answer:
    table, warnings, findings = clues(study), tuple(study.warnings()), tuple(clue_findings(study))
    document = about(study.deck, study.run) | {
        "seed": study.run.seed,
        "order": study.run.settings.guessing.order,
        "cards": table.records(),
        "findings": finding_records(findings),
        "warnings": finding_records(warnings),
    }
    return Answer(
        starter_notice(study.deck), table, document, (table, Findings(findings)), warnings
    )


def clues(study: ClueStudy) -> Table:
    def guesser(seat: int) -> Column[CardScore]:
        heading = f"Guesser {seat + 1}"
        return Column(None, heading, t.DECIMAL, lambda s: s.guesser_points[seat], spare=1)

    columns: list[Column[CardScore]] = [
        Column("id", None, t.TEXT, lambda s: s.card.id),
        Column("answer", None, t.TEXT, lambda s: s.card.answer),
        Column(None, "Card", t.TEXT, lambda s: study.names[s.card.id] + _star(s)),
        Column("category", "Category", t.TEXT, lambda s: s.card.category, spare=4),
        Column("slots", None, t.WHOLE, lambda s: len(s.card.slots)),
        Column("familiarity", None, t.CHANCE, lambda s: s.card.familiarity),
        Column("method", None, t.TEXT, lambda s: s.method),
        Column("mean_position", "Mean slot", t.DECIMAL, lambda s: s.mean_position, spare=2),
        Column("unsolved", "Unsolved", t.CHANCE, lambda s: s.unsolved),
        Column("reader_points", "Reader", t.DECIMAL, lambda s: s.reader_points),
        *map(guesser, range(study.run.players - 1)),
        Column(None, "Margin (95%)", t.FIGURES, _margin),
        Column("reader_share", "Reader's share", t.CHANCE, lambda s: s.reader_share, spare=3),
        Column("guesser_points", None, t.series(t.DECIMAL, 1), lambda s: s.guesser_points),
        Column("solved_at", None, t.series(t.CHANCE, 1), lambda s: s.solved_at),
        Column("alarm", None, t.TEXT, lambda s: s.alarm),
        Column("mc", None, t.RECORD, lambda s: s.sample and asdict(s.sample)),
    ]
    notes = [
        "Mean points in one round without steals; guessers count from the reader's left. Mean "
        "slot: how many slots are used in the rounds that are solved."
    ]
    if any(map(_star, study.scores)):
        notes.append(
            "* Simulated, not exact. The margin is the widest 95% interval among the card's "
            "points, then that of its unsolved share. CSV and JSON give every interval."
        )
    title = f"Clue cards at a table of {study.run.players}"
    return tabulate("clue-scores", title, columns, study.scores, notes)


def clue_findings(study: ClueStudy) -> list[Finding]:
    def reader(score: CardScore) -> str:
        points = score.sample.reader_points if score.sample and _star(score) else None
        interval = (points.low, points.high) if points else None
        marked = Marked(score.reader_points, score.method, interval)
        return f"{t.DECIMAL.text(marked)} on {study.names[score.card.id]}"

    name, scores = study.deck.path.name, study.scores
    found = [
        Finding(
            "fix",
            f"Nobody ever solves {study.names[score.card.id]}.",
            "Look at its familiarity and the strengths of its clues.",
            score.card.id,
            name,
        )
        for score in scores
        if score.method == "exact" and score.mean_position is None
    ]
    if len(scores) > 1:
        least, *_, most = sorted(scores, key=lambda score: score.reader_points)
        share = numbers.percent(fmean(score.reader_share for score in scores), 0)
        message = (
            f"Over {numbers.counted(len(scores), 'clue card')}, the reader takes about {share} of "
            "the points."
        )
        detail = f"The reader's mean runs from {reader(least)} to {reader(most)}."
        found.append(Finding("note", message, detail, deck=name, weight=1))
    return found


def _star(score: CardScore) -> str:
    return "" if score.method == "exact" else " *"


def _margin(score: CardScore) -> str | None:
    if score.method == "exact" or not (sample := score.sample):
        return None
    points = max(map(_reach, (sample.reader_points, *sample.guesser_points)))
    return f"{numbers.decimal(points)}, {numbers.percent(_reach(sample.unsolved))}"


def _reach(estimate: Estimate) -> float:
    return max(estimate.high - estimate.value, estimate.value - estimate.low)
