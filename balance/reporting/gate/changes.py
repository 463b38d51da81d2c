"""What `balance diff` answers with."""

from collections.abc import Sequence
from operator import attrgetter

from balance.regression.results import Change, Diff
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
    table = changes_table(diff.changes)
    shown: Block = Points(TITLE, tuple(each.message for each in diff.changes)) if as_list else table
    warnings = [{"card": w.card, "rule": w.rule, "message": w.message} for w in diff.warnings]
    return Answer(
        notices=diff.notes,
        table=table,
        document={"changes": table.records(), "warnings": warnings, "notes": list(diff.notes)},
        blocks=(shown if diff.changes else Prose("No change in the balance."),),
        warnings=tuple(Finding("warning", each.message, card=each.card) for each in diff.warnings),
    )
