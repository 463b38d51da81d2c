"""What `annotate` writes beside each card: a figure for programs, and its form for print."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from balance.analysis.clues import ClueAnalysis, rests_on_default
from balance.decks.deck import Deck, TaskDeck
from balance.explain.readback import read_back
from balance.games.guessing.interval import solve_interval
from balance.games.guessing.uncertainty import has_intervals
from balance.games.guessing.verdicts import UNKNOWN, CardVerdict
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.card import SolvedCard
from balance.run import Run
from balance.text.language import say
from balance.text.numbers import Marked, counted, listed, percent, span
from balance.views import table as t
from balance.views.answer import Answer, about, finding_records, starter_notice
from balance.views.clues import scored, scores
from balance.views.page import Finding, Prose
from balance.views.table import Column, Table, tabulate
from balance.views.tasks import cards, rewards


@dataclass(frozen=True)
class Annotations:
    table: Table  # a row a card: its id, then the columns to be written
    notices: tuple[str, ...]
    warnings: tuple[Finding, ...]


def task_annotations(analysis: TaskAnalysis) -> Annotations:
    prices = {each.price.id: each.price for each in analysis.rewards.cards}
    warnings = tuple(cards.input_warnings(analysis))
    notes = _by_card([*warnings, *rewards.reward_findings(analysis)])
    for id in _assumed_not_to_keep(analysis.deck):
        notes.setdefault(id, []).append(
            say("No keeping was assumed, as the sheet has no keep column.")
        )

    def row(solved: SolvedCard) -> dict[str, object]:
        card, task, price = solved.card, solved.card.task, prices.get(solved.card.id)
        odds, seats = cards.chance(solved.odds), len(solved.odds.seats)
        unsure = odds.interval or cards.may_be_rare(solved)
        fits = price.range if price and (price.suggested is not None or card.pays_score) else None
        return _odds(odds) | {
            "one_in": None if unsure else t.ONE_IN.text(odds),
            "verdict": price and price.verdict,
            "verdict_text": price and rewards.VERDICT.text(price.verdict),
            "pay": "score" if card.pays_score else price and price.suggested,
            "pay_low": fits and fits[0],
            "pay_high": fits and fits[1],
            "mean_score": None if odds.interval else solved.odds.mean,
            "read_back": task
            and read_back(task.goal, task.dice, task.rolls, task.keep, seats, task.rules),
            "note": " ".join(notes.get(card.id, ())),
            "players": analysis.run.players,
            "play": analysis.run.play,
        }

    table = _table({id: row(solved) for id, solved in analysis.solved.items()})
    return Annotations(table, cards.task_notices(analysis), warnings)


def clue_annotations(analysis: ClueAnalysis) -> Annotations:
    def row(judged: CardVerdict) -> dict[str, object]:
        score, verdict = judged.score, scores.VERDICT.text(judged.verdict)
        assumed, interval = rests_on_default(score.card), solve_interval(score, analysis.rules)
        method = "fitted" if has_intervals(score.card) else score.method
        odds = Marked(1 - score.unsolved, "assumed" if assumed else method, interval)
        rewrite = None if judged.verdict in UNKNOWN else judged.rewrite
        advice = rewrite and say(
            'Rewrite clue {number}, "{text}", from a strength of {strength} to about '
            "{new_strength}.",
            number=rewrite.slot.number,
            text=rewrite.slot.shown_text,
            strength=percent(rewrite.strength, 0),
            new_strength=percent(rewrite.new_strength, 0),
        )
        return _odds(odds) | {
            "verdict": judged.verdict,
            "verdict_text": Marked(0, "assumed").label(verdict, span)
            if assumed and judged.verdict not in UNKNOWN
            else verdict,
            "mean_slot": None if interval else score.mean_position,  # it has no interval
            "note": " ".join([*([advice] if advice else []), *faults.get(score.card.id, ())]),
            "players": analysis.run.players,
        }

    faults: dict[str, list[str]] = {}
    for fault in analysis.lint:
        faults.setdefault(fault.card.id, []).append(fault.message)
    table = _table({id: row(judged) for id, judged in analysis.verdicts.items()})
    notices = starter_notice(analysis.deck) + scored.default_notice(analysis)
    return Annotations(table, notices, tuple(scored.clue_warnings(analysis)))


def annotate_answer(
    found: Annotations, deck: Deck, part: Deck, run: Run, out: Path | None, said: Iterable[str]
) -> Answer:
    table = replace(found.table, rows=tuple(row for row in found.table.rows if row[0] in part.rows))
    warnings = [*found.warnings, *(Finding("warning", text, deck=part.name) for text in said)]
    notices = found.notices
    if others := [each.name for each in deck.files if each is not part]:
        notices += (
            say(
                "The cards of {others} count towards the verdicts, but are not written; "
                "name a file with --only to annotate it.",
                others=listed(others),
            ),
        )
    document = about(deck, run) | {
        "out": out and str(out),
        "cards": table.records(),
        "warnings": finding_records(warnings),
    }
    summary = say(
        "Wrote {path}: {cards}, with the columns {columns}.",
        path=out,
        cards=counted(len(table.rows), "card", "cards"),
        columns=listed((each.key for each in table.columns[1:]), most=None),
    )
    return Answer(notices, table, document, (Prose(summary),), tuple(warnings)).on(deck)


def _assumed_not_to_keep(deck: TaskDeck) -> list[str]:
    """The cards with several rolls whose table does not say what is kept."""
    return [
        card.id
        for part in deck.files
        for card in part.cards
        if card.task and card.task.rolls != 1 and not part.states(card.id, "keep")
    ]


def _odds(odds: Marked) -> dict[str, object]:
    low, high = odds.interval or (None, None)
    if odds.method == "fitted" and odds.interval:
        text = say(
            "{chance} (fitted, {interval})",
            chance=percent(odds.value),
            interval=span(*odds.interval),
        )
    else:
        text = t.CHANCE.text(odds)
    return {
        "odds": float(odds.value),
        "odds_text": text,
        "method": odds.method,
        "odds_low": low,
        "odds_high": high,
    }


def _by_card(findings: Iterable[Finding]) -> dict[str | None, list[str]]:
    texts: dict[str | None, list[str]] = {}
    for found in findings:
        texts.setdefault(found.card, []).append(found.message)
    return texts


def _table(rows: dict[str, dict[str, object]]) -> Table:
    def column(name: str) -> Column[str]:
        return Column(f"balance_{name}", None, t.TEXT, lambda id: rows[id][name])

    columns: list[Column[str]] = [Column("id", None, t.TEXT, str)]
    columns += map(column, next(iter(rows.values())))
    return tabulate("annotations", "", columns, rows)
