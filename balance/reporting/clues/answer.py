"""The table of scoring by clue position."""

from dataclasses import asdict, replace

from balance.guessing.result import CardScore
from balance.guessing.verdicts import CardVerdict
from balance.language import say
from balance.reporting import numbers
from balance.reporting import table as t
from balance.reporting.clues import tables as clue_tables
from balance.reporting.clues.findings import clue_findings, default_notice
from balance.reporting.clues.study import ClueStudy
from balance.reporting.estimates import reach
from balance.reporting.page import Block, Findings
from balance.reporting.run import Answer, about, finding_records, starter_notice
from balance.reporting.table import Column, Table, tabulate

__all__ = ["ClueStudy", "clue_findings", "clue_summaries", "clues", "clues_answer"]

MOST_ROWS = 20


def clues_answer(study: ClueStudy) -> Answer:
    table, warnings, findings = clues(study), tuple(study.warnings()), tuple(clue_findings(study))
    document = about(study.deck, study.run) | {
        "seed": study.run.seed,
        "order": study.rules.order,
        "cards": table.records(),
        "categories": clue_tables.categories(study).records(),
        "reader_shares": clue_tables.shares(study).records(),
        "scoring": clue_tables.scoring(study).records(),
        "lint": clue_tables.lint(study).records(),
        "findings": finding_records(findings),
        "warnings": finding_records(warnings),
    }
    notices = starter_notice(study.deck) + default_notice(study)
    blocks: tuple[Block, ...] = (table, *map(_shortened, clue_summaries(study)), Findings(findings))
    return Answer(notices, table, document, blocks, warnings)


def clue_summaries(study: ClueStudy) -> tuple[Table, ...]:
    """The tables that go with the one of all cards, without those that would be empty."""
    makers = clue_tables.rewrites, clue_tables.lint, clue_tables.categories, clue_tables.shares
    return tuple(table for make in makers if (table := make(study)).rows)


def _shortened(table: Table) -> Table:
    if table.name not in ("clue-rewrites", "clue-lint") or len(table.rows) <= MOST_ROWS:
        return table
    note = say(
        "The first {most_rows} of {count}; the report and JSON give them all.",
        most_rows=MOST_ROWS,
        count=numbers.whole(len(table.rows)),
    )
    return replace(table, rows=table.rows[:MOST_ROWS], notes=(*table.notes, note))


def clues(study: ClueStudy) -> Table:
    def judged(score: CardScore) -> CardVerdict:
        return study.verdicts[score.card.id]

    columns: list[Column[CardScore]] = [
        Column("id", None, t.TEXT, lambda s: s.card.id),
        Column("answer", None, t.TEXT, lambda s: s.card.answer),
        Column(None, say("Card"), t.TEXT, lambda s: study.names[s.card.id] + _star(s)),
        Column(
            "category", say("Category"), clue_tables.CATEGORY, lambda s: s.card.category, spare=4
        ),
        Column("slots", None, t.WHOLE, lambda s: len(s.card.slots)),
        Column("familiarity", None, t.CHANCE, lambda s: s.card.familiarity),
        Column("method", None, t.TEXT, lambda s: s.method),
        Column("verdict", say("Verdict"), clue_tables.VERDICT, lambda s: judged(s).verdict),
        Column("slots_used", None, t.DECIMAL, lambda s: s.slots_used),
        Column("mean_position", say("Mean slot"), t.DECIMAL, lambda s: s.mean_position, spare=1),
        Column("unsolved", say("Unsolved"), t.CHANCE, lambda s: s.unsolved),
        Column("reader_points", say("Reader"), t.DECIMAL, lambda s: s.reader_points),
        Column(None, say("Guessers"), t.series(t.DECIMAL, 1), lambda s: s.guesser_points, spare=2),
        Column(None, say("Margin (95%)"), t.FIGURES, _margin),
        Column("reader_share", say("Reader's share"), t.CHANCE, lambda s: s.reader_share, spare=3),
        Column("guesser_points", None, t.series(t.DECIMAL, 1), lambda s: s.guesser_points),
        Column("solved_at", None, t.series(t.CHANCE, 1), lambda s: s.solved_at),
        Column("rewrite", None, t.RECORD, lambda s: _rewrite(judged(s))),
        Column("alarm", None, t.TEXT, lambda s: s.alarm),
        Column("mc", None, t.RECORD, lambda s: s.sample and asdict(s.sample)),
        *clue_tables.file_columns(study.deck, lambda s: s.card),
    ]
    notes = [
        say(
            "Mean points in one round without steals; guessers count from the reader's left. "
            "Mean slot: how many slots are used in the rounds that are solved."
        )
    ]
    if any(map(_star, study.scores)):
        notes.append(
            say(
                "* Simulated, not exact. The margin is the widest 95% interval among the card's "
                "points, then that of its unsolved share. CSV and JSON give every interval."
            )
        )
    title = say("Clue cards at a table of {players}", players=study.run.players)
    return tabulate("clue-scores", title, columns, study.scores, notes)


def _rewrite(judged: CardVerdict) -> dict[str, object] | None:
    rewrite = judged.rewrite
    if rewrite is None:
        return None
    return {
        "number": rewrite.slot.number,
        "clue": rewrite.slot.text,
        "strength": rewrite.strength,
        "new_strength": rewrite.new_strength,
        "mean_position": rewrite.after.mean_position,
        "shift": rewrite.shift,
        "margin": rewrite.margin,
    }


def _star(score: CardScore) -> str:
    return "" if score.method == "exact" else " *"


def _margin(score: CardScore) -> str | None:
    if score.method == "exact" or not (sample := score.sample):
        return None
    points = max(map(reach, (sample.reader_points, *sample.guesser_points)))
    unsolved = numbers.percent(reach(sample.unsolved))
    return say("{points}, {unsolved}", points=numbers.decimal(points), unsolved=unsolved)
