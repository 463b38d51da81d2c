"""A check as a table, a JSON document, and blocks for a terminal or a pull request."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from balance.regression.results import Finding
from balance.reporting.gate.changes import TITLE, changes_table
from balance.reporting.gate.outcome import Outcome
from balance.reporting.gate.places import repository_path
from balance.reporting.page import Block, Points, Prose
from balance.reporting.table import CODE, TEXT, WHOLE, Column, Table, tabulate

MOST_KNOWN = 10  # on a terminal, where they would push the news out of sight
# GitHub drops a job summary over 1 MiB, so a summary's tables and cells are cut.
MOST_ROWS = 50
LONGEST_CELL = 400


def findings_table(outcome: Outcome, findings: Sequence[Finding]) -> Table:
    columns: list[Column[Finding]] = [
        Column("card", None, TEXT, lambda found: found.card),
        Column("rule", None, TEXT, lambda found: found.rule),
        Column("message", None, TEXT, lambda found: found.message),
        Column("status", None, TEXT, lambda found: found.status),
        Column("fails", None, TEXT, outcome.check.fails),
        Column("reason", None, TEXT, lambda found: found.reason or None),
        Column("kind", None, TEXT, lambda found: found.kind),
        Column("file", None, TEXT, lambda found: outcome.place(found).file),
        Column("row", None, WHOLE, lambda found: found.row),
        Column("line", None, WHOLE, lambda found: outcome.place(found).line),
    ]
    return tabulate("findings", "Findings", columns, findings)


def document(outcome: Outcome) -> dict[str, object]:
    """`findings` holds what fails the run and nothing else, so it is empty on a pass."""

    def records(findings: Sequence[Finding]) -> object:
        return findings_table(outcome, findings).records()

    check, update = outcome.check, outcome.update
    return {
        "passed": check.passed,
        "findings": records(outcome.failures),
        "known": records(outcome.known),
        "excused": records(outcome.excused),
        "warnings": records(outcome.warnings),
        "decks": [
            {
                "file": repository_path(deck.path),
                "kind": deck.kind,
                "cards": len(deck.cards),
                "rules": list(deck.rules),
                "skipped": [{"rule": rule, "reason": why} for rule, why in deck.skipped],
                "expansions": [repository_path(path) for path in deck.expansions],
                "skipped_rows": [
                    {"file": repository_path(path), "row": row, "reason": why}
                    for path, row, why in deck.skipped_rows
                ],
            }
            for deck in check.decks
        ],
        "baseline": repository_path(check.baseline),
        **{name: getattr(check, name) for name in ("strict", "players", "bots", "games", "seed")},
        "update": update
        and {
            "created": update.created,
            "written": update.written,
            "changes": changes_table(update.diff.changes).records(),
            "accepted": records(update.accepted),
            "fixed": records(update.fixed),
        },
    }


def terminal_blocks(outcome: Outcome) -> Iterator[Block]:
    """The verdict comes last, where a terminal or a log leaves the reader."""
    if outcome.update and (changes := outcome.update.diff.changes):
        yield Points(TITLE, tuple(change.message for change in changes))
    for title, findings in reversed(_groups(outcome)):
        items = [f"{_said(found)} [{_tag(outcome, found)}]" for found in findings]
        if title == "Known" and len(items) > MOST_KNOWN:
            items[MOST_KNOWN:] = [f"and {len(items) - MOST_KNOWN} more, listed in the baseline"]
        yield Points(title, tuple(items))
    yield from map(Prose, _notes(outcome))
    yield from map(Prose, [outcome.verdict, *outcome.advice])


def summary_blocks(outcome: Outcome) -> Iterator[Block]:
    yield from map(Prose, outcome.advice)
    columns: list[Column[Finding]] = [
        Column(None, "Rule", CODE, lambda found: found.rule),
        Column(None, "Finding", TEXT, lambda found: _cut(_said(found))),
        Column(None, "Where", TEXT, lambda found: str(outcome.place(found))),
    ]
    for title, findings in _groups(outcome):
        yield tabulate("findings", title, columns, findings[:MOST_ROWS], _rest(findings))
    if outcome.update and (changes := outcome.update.diff.changes):
        items = (f"{change.rule}: {_cut(change.message)}" for change in changes[:MOST_ROWS])
        yield Points(TITLE, (*items, *_rest(changes)))
    yield from (Prose(_cut(note)) for note in _notes(outcome))


def _groups(outcome: Outcome) -> list[tuple[str, Sequence[Finding]]]:
    update = outcome.update
    accepted, fixed = (update.accepted, update.fixed) if update else ((), ())
    fresh = {(found.rule, found.card, found.kind, found.deck) for found in accepted}
    groups = {
        "Failing": outcome.failures,
        "Warnings": outcome.warnings,
        "Now recorded as known": accepted,
        "Fixed": fixed,
        "Excused": outcome.excused,
        "Known": tuple(f for f in outcome.known if (f.rule, f.card, f.kind, f.deck) not in fresh),
    }
    return [(title, findings) for title, findings in groups.items() if findings]


def _notes(outcome: Outcome) -> list[str]:
    return [*(outcome.update.diff.notes if outcome.update else ()), *outcome.skipped, outcome.basis]


def _said(found: Finding) -> str:
    return f"{found.message} (excused: {found.reason})" if found.reason else found.message


def _tag(outcome: Outcome, found: Finding) -> str:
    return "; ".join(filter(None, [found.rule, str(outcome.place(found))]))


def _cut(text: str) -> str:
    return shorten(text, LONGEST_CELL, placeholder=" …")


def _rest(items: Sequence[object]) -> list[str]:
    more = len(items) - MOST_ROWS
    return [f"And {more:,} more; --format json lists them all."] if more > 0 else []
