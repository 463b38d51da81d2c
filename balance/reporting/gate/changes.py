"""What `balance diff` answers with."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from balance.regression.results import Change, Diff
from balance.reporting.gate.github import defused_for_wrapping
from balance.reporting.page import Block, Finding, Points, Prose
from balance.reporting.run import Answer
from balance.reporting.table import DECIMAL, TEXT, WHOLE, Column, Table, tabulate

_COLUMNS: tuple[Column[Change], ...] = (
    Column("card", "Card", TEXT, attrgetter("card")),
    Column("rule", None, TEXT, attrgetter("rule")),
    Column("cause", "Cause", TEXT, attrgetter("cause")),
    Column("effect", "Effect", TEXT, attrgetter("effect")),
    Column("before", None, DECIMAL, attrgetter("before")),
    Column("after", None, DECIMAL, attrgetter("after")),
    Column("kind", None, TEXT, attrgetter("kind")),
    Column("row", None, WHOLE, attrgetter("row")),
    Column("message", None, TEXT, attrgetter("message")),
)
TITLE = "Changes, largest first"


def changes_table(changes: Sequence[Change]) -> Table:
    return tabulate("changes", TITLE, _COLUMNS, changes)


def diff_answer(diff: Diff, as_list: bool = False) -> Answer:
    """A terminal gets a list, since causes are too long for its columns."""
    document = {
        "changes": changes_table(diff.changes).records(),
        "warnings": [{"card": w.card, "rule": w.rule, "message": w.message} for w in diff.warnings],
        "notes": list(diff.notes),
    }
    # Only JSON can keep a card's text as it is and still hide it from a CI runner.
    safe = defused_for_wrapping
    table = changes_table(diff.changes)
    rows = (tuple(safe(c) if isinstance(c, str) else c for c in row) for row in table.rows)
    table = replace(table, rows=tuple(rows))
    listing = Points(TITLE, tuple(safe(each.message) for each in diff.changes))
    shown: Block = listing if as_list else table
    return Answer(
        notices=tuple(map(safe, diff.notes)),
        table=table,
        document=document,
        blocks=(shown if diff.changes else Prose("No change in the balance."),),
        warnings=tuple(Finding("warning", safe(w.message), card=w.card) for w in diff.warnings),
    )
