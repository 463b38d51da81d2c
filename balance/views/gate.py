"""A check or a diff as tables, a JSON document, and blocks for a terminal or a pull request."""

import io
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path
from textwrap import shorten

from balance.decks.columns import PLAIN, Reading
from balance.decks.read.delimited import SEP_LINE, decode, records
from balance.decks.read.files import load_sheets, read_bytes
from balance.decks.sheet import Sheet
from balance.gate.results import Change, Check, CheckedDeck, Diff, GateFinding, Status, Update
from balance.text.language import N_, say
from balance.text.numbers import counted, whole
from balance.views.answer import Answer
from balance.views.page import Block, Finding, Points, Prose
from balance.views.table import CODE, DECIMAL, TEXT, WHOLE, Column, Table, tabulate

MOST_KNOWN = 10  # on a terminal, where they would push the news out of sight
# GitHub drops a job summary over 1 MiB, so a summary's tables and cells are cut.
MOST_ROWS = 50
LONGEST_CELL = 400
_CHANGES = N_("Changes, largest first")
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029]")
# A runner obeys "::" at the start of a line, and the older "##[" anywhere in one.
_COMMAND = re.compile(r"^([^\S\n]*:)(?=:)|(##)(?=\[|vso\[)", re.MULTILINE)


@dataclass(frozen=True)
class Place:
    file: str | None = None
    row: int | None = None  # as a spreadsheet numbers it
    line: int | None = None
    end_line: int | None = None

    def __str__(self) -> str:
        return (
            say("{file}, row {row}", file=self.file, row=self.row) if self.row else self.file or ""
        )


class Places:
    """Reads each deck at most once."""

    def __init__(self, reading: Reading = PLAIN) -> None:
        self._reading = reading
        self._lines: dict[Path, dict[int, tuple[int, int]]] = {}

    def of(self, deck: Path | None, row: int | None = None) -> Place:
        if deck is None or row is None:
            return Place(repository_path(deck) if deck else None)
        if deck not in self._lines:
            self._lines[deck] = _file_lines(deck, self._reading)
        return Place(repository_path(deck), row, *self._lines[deck].get(row, (None, None)))


def _file_lines(path: Path, reading: Reading) -> dict[int, tuple[int, int]]:
    if read_bytes(path).startswith(b"PK\x03\x04"):  # a workbook, which is slow to read again
        return {}
    return row_lines(load_sheets(path, None, reading)[0])


def repository_path(path: Path) -> str:
    """From the top of its git work tree, else from the CI workspace or the working folder."""
    path = path.resolve()
    tops = [folder for folder in path.parents if (folder / ".git").exists()]
    tops += [Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve(), Path.cwd().resolve()]
    inside = (path.relative_to(top) for top in tops if path.is_relative_to(top))
    return next(inside, path).as_posix()


def row_lines(sheet: Sheet) -> dict[int, tuple[int, int]]:
    """Each row's first and last line. Only a CSV or TSV file has them."""
    if sheet.separator is None:
        return {}
    text, _ = decode(sheet.path, read_bytes(sheet.path), sheet.reading)
    stated = SEP_LINE.match(text)
    top, text = (stated[0], text[stated.end() :]) if stated else ("", text)
    # The endings stay: a row may end at \r, but Git ends a line only at \n.
    lines = io.StringIO(text.replace("\r\r\n", "\r\n"), newline="").readlines()
    numbers = [1 + top.count("\n")]
    for line in lines:
        numbers.append(numbers[-1] + line.endswith("\n"))
    spans, start = {}, 0
    for row, (_, source) in enumerate(records(lines, sheet.separator), 1):
        spans[row] = numbers[start], numbers[start + len(source) - 1]
        start += len(source)
    return spans


@dataclass(frozen=True)
class CheckOutcome:
    """Each finding is in exactly one of `failures`, `known`, `excused` and `warnings`."""

    check: Check
    update: Update | None = None
    places: Places = field(default_factory=Places)

    @classmethod
    def of(cls, result: Check | Update) -> "CheckOutcome":
        check, update = (result.check, result) if isinstance(result, Update) else (result, None)
        return cls(check, update, Places(check.decks[0].reading))

    @property
    def failures(self) -> tuple[GateFinding, ...]:
        return self.check.failures

    @property
    def known(self) -> tuple[GateFinding, ...]:
        return self._passing("known")

    @property
    def excused(self) -> tuple[GateFinding, ...]:
        return self._passing("excused")

    @property
    def warnings(self) -> tuple[GateFinding, ...]:
        return self._passing("warning")

    @property
    def skipped(self) -> tuple[str, ...]:
        """A sentence for each reason that kept rules from being checked."""
        rules: dict[tuple[str, str], list[str]] = {}
        for deck in self.check.decks:
            for rule, why in deck.skipped:
                rules.setdefault((deck.path.name, why.rstrip(".")), []).append(rule)
        return tuple(
            say(
                "Not checked in {deck} ({rules}): {why}.",
                deck=name,
                rules=", ".join(names),
                why=why,
            )
            for (name, why), names in rules.items()
        )

    @property
    def deck_warnings(self) -> tuple[str, ...]:
        return tuple(text for deck in self.check.decks for text in deck.warnings)

    @property
    def verdict(self) -> str:
        counts = (
            (self.failures, counted(len(self.failures), "finding", "findings")),
            (self.known, counted(len(self.known), "known finding", "known findings")),
            (self.excused, counted(len(self.excused), "excused finding", "excused findings")),
            (self.warnings, counted(len(self.warnings), "warning", "warnings")),
        )
        failures, others = counts[0][1], ", ".join(text for some, text in counts[1:] if some)
        if self.check.passed:
            text = (
                N_("Balance check passed, with {others}.")
                if others
                else N_("Balance check passed.")
            )
        elif others:
            text = N_("Balance check failed: {failures} (besides {others}).")
        else:
            text = N_("Balance check failed: {failures}.")
        return say(text, failures=failures, others=others)

    @property
    def advice(self) -> tuple[str, ...]:
        if self.update and not self.update.written:
            text = N_("The baseline {path} was up to date.")
        elif self.update and self.update.created:
            text = N_("Wrote the baseline {path}.")
        elif self.update:
            text = N_("Updated the baseline {path}.")
        elif any(found.status == "new" for found in self.failures):
            text = N_("If that is intended, run balance check --update and commit {path}.")
        elif self.failures:
            text = N_("With --strict, known findings fail too: fix them, or excuse them.")
        else:
            return ()
        return (say(text, path=repository_path(self.check.baseline)),)

    @property
    def basis(self) -> str:
        check, games = self.check, say("no whole games")
        if check.games:
            games = say("{games} games, {bots} bots", games=whole(check.games), bots=check.bots)
        return say(
            "Checked {decks}: {players} players, {games}, seed {seed}.",
            decks=", ".join(map(_described, check.decks)),
            players=check.players,
            games=games,
            seed=check.seed,
        )

    def place(self, found: GateFinding) -> Place:
        return self.places.of(found.deck, found.row)

    def _passing(self, status: Status) -> tuple[GateFinding, ...]:
        found = self.check.findings
        return tuple(each for each in found if each.status == status and not self.check.fails(each))


def _described(deck: CheckedDeck) -> str:
    size = counted(len(deck.cards), "card", "cards")
    if rows := len(deck.skipped_rows):
        size = say("{cards}, {rows} skipped", cards=size, rows=counted(rows, "row", "rows"))
    return f"{' + '.join(path.name for path in deck.files)} ({size})"


def changes_table(changes: Sequence[Change]) -> Table:
    columns: tuple[Column[Change], ...] = (
        Column("card", say("Card"), TEXT, attrgetter("card")),
        Column("rule", None, TEXT, attrgetter("rule")),
        Column("cause", say("Cause"), TEXT, attrgetter("cause")),
        Column("effect", say("Effect"), TEXT, attrgetter("effect")),
        Column("before", None, DECIMAL, attrgetter("before")),
        Column("after", None, DECIMAL, attrgetter("after")),
        Column("kind", None, TEXT, attrgetter("kind")),
        Column("row", None, WHOLE, attrgetter("row")),
        Column("message", None, TEXT, attrgetter("message")),
    )
    return tabulate("changes", say(_CHANGES), columns, changes)


def diff_answer(diff: Diff, as_list: bool = False) -> Answer:
    """A terminal gets a list, since causes are too long for its columns."""
    document = {
        "changes": changes_table(diff.changes).records(),
        "warnings": [{"card": w.card, "rule": w.rule, "message": w.message} for w in diff.warnings],
        "notes": list(diff.notes),
    }
    # Only JSON can keep a card's text as it is and still hide it from a CI runner.
    safe = _defused_for_wrapping
    table = changes_table(diff.changes)
    rows = (tuple(safe(c) if isinstance(c, str) else c for c in row) for row in table.rows)
    table = replace(table, rows=tuple(rows))
    listing = Points(say(_CHANGES), tuple(safe(each.message) for each in diff.changes))
    shown: Block = listing if as_list else table
    return Answer(
        notices=tuple(map(safe, diff.notes)),
        table=table,
        document=document,
        blocks=(shown if diff.changes else Prose(say("No change in the balance.")),),
        warnings=tuple(Finding("warning", safe(w.message), card=w.card) for w in diff.warnings),
    )


def findings_table(outcome: CheckOutcome, findings: Sequence[GateFinding]) -> Table:
    columns: list[Column[GateFinding]] = [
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
    return tabulate("findings", say("Findings"), columns, findings)


def document(outcome: CheckOutcome) -> dict[str, object]:
    """`findings` holds what fails the run and nothing else, so it is empty on a pass."""

    def records(findings: Sequence[GateFinding]) -> object:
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


def terminal_blocks(outcome: CheckOutcome) -> Iterator[Block]:
    """The verdict comes last, where a terminal or a log leaves the reader."""
    if outcome.update and (changes := outcome.update.diff.changes):
        yield Points(say(_CHANGES), tuple(change.message for change in changes))
    for title, findings in reversed(_groups(outcome)):
        items = [f"{_said(found)} [{_tag(outcome, found)}]" for found in findings]
        if title == say("Known") and len(items) > MOST_KNOWN:
            items[MOST_KNOWN:] = [
                say("and {count} more, listed in the baseline", count=len(items) - MOST_KNOWN)
            ]
        yield Points(title, tuple(items))
    yield from map(Prose, _notes(outcome))
    yield from map(Prose, [outcome.verdict, *outcome.advice])


def summary_blocks(outcome: CheckOutcome) -> Iterator[Block]:
    yield from map(Prose, outcome.advice)
    columns: list[Column[GateFinding]] = [
        Column(None, say("Rule"), CODE, lambda found: found.rule),
        Column(None, say("Finding"), TEXT, lambda found: _cut(_said(found))),
        Column(None, say("Where"), TEXT, lambda found: str(outcome.place(found))),
    ]
    for title, findings in _groups(outcome):
        yield tabulate("findings", title, columns, findings[:MOST_ROWS], _rest(findings))
    if outcome.update and (changes := outcome.update.diff.changes):
        items = (f"{change.rule}: {_cut(change.message)}" for change in changes[:MOST_ROWS])
        yield Points(say(_CHANGES), (*items, *_rest(changes)))
    yield from (Prose(_cut(note)) for note in _notes(outcome))


def _groups(outcome: CheckOutcome) -> list[tuple[str, Sequence[GateFinding]]]:
    update = outcome.update
    accepted, fixed = (update.accepted, update.fixed) if update else ((), ())
    fresh = {(found.rule, found.card, found.kind, found.deck) for found in accepted}
    groups = {
        say("Failing"): outcome.failures,
        say("Warnings"): outcome.warnings,
        say("Now recorded as known"): accepted,
        say("Fixed"): fixed,
        say("Excused"): outcome.excused,
        say("Known"): tuple(
            f for f in outcome.known if (f.rule, f.card, f.kind, f.deck) not in fresh
        ),
    }
    return [(title, findings) for title, findings in groups.items() if findings]


def _notes(outcome: CheckOutcome) -> list[str]:
    return [*(outcome.update.diff.notes if outcome.update else ()), *outcome.skipped, outcome.basis]


def _said(found: GateFinding) -> str:
    return (
        say("{message} (excused: {reason})", message=found.message, reason=found.reason)
        if found.reason
        else found.message
    )


def _tag(outcome: CheckOutcome, found: GateFinding) -> str:
    return "; ".join(filter(None, [found.rule, str(outcome.place(found))]))


def _cut(text: str) -> str:
    return shorten(text, LONGEST_CELL, placeholder=" …")


def _rest(items: Sequence[object]) -> list[str]:
    more = len(items) - MOST_ROWS
    return (
        [say("And {count} more; --format json lists them all.", count=whole(more))]
        if more > 0
        else []
    )


def defused(text: str) -> str:
    """Text for a CI log, with a space in whatever would read as a command."""
    return _COMMAND.sub(r"\g<0> ", spaced(text))


def _defused_for_wrapping(text: str) -> str:
    """As `defused`, for text that is yet to be laid out, so that any word may start a line."""
    return re.sub(":(?=:)", ": ", defused(text))


def spaced(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)
