"""One run of the gate: decks measured once, then held against a baseline."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import msgspec

from balance.decks.deck import Deck
from balance.decks.load import as_first_read
from balance.decks.settings import Settings
from balance.regression import standing
from balance.regression.alarms import HALF_RATE, alarm_rate
from balance.regression.card_drift import Limits
from balance.regression.coverage import coverage
from balance.regression.design import judge
from balance.regression.diff import ideas_of, placed
from balance.regression.drift import changes, pair_up, settled, text_warnings
from balance.regression.measure import Measured, at_table, measure
from balance.regression.record import DeckRecord
from balance.regression.results import Check, CheckedDeck, Finding
from balance.regression.upgrades import READING, Verdict, across_upgrades, as_warning

_UPDATE = "`balance check --update`"


@dataclass(frozen=True)
class Inspection:
    decks: tuple[Deck, ...]
    settings: Settings
    seed: int
    whole: bool  # the decks are the project's, not a choice from them
    path: Path  # of the baseline

    @cached_property
    def measured(self) -> tuple[Measured, ...]:
        rate = HALF_RATE / max(1, sum(len(deck.cards) for deck in self.decks))
        return tuple(measure(deck, self.settings, self.seed, rate) for deck in self.decks)

    @cached_property
    def records(self) -> list[DeckRecord]:
        return [
            msgspec.structs.replace(each.record, file=_from(self.path, deck.path))
            for deck, each in zip(self.decks, self.measured, strict=True)
        ]

    @cached_property
    def rate(self) -> float:
        return alarm_rate(sum(record.tests for record in self.records))

    def against(self, baseline: Sequence[DeckRecord], strict: bool) -> Check:
        check, pairs = self.settings.check, pair_up(baseline, self.records)
        first = {self.decks[at].path for at, was in pairs.items() if not baseline[was].revision}
        findings, checked = [], []
        for at, (deck, measured) in enumerate(zip(self.decks, self.measured, strict=True)):
            old = baseline[pairs[at]] if at in pairs else None
            checked.append(coverage(deck, measured, old, check))
            found = self._findings(deck, measured.record, old, checked[-1])
            if not old and deck.path in first and not as_first_read(deck, self.settings):
                # A sheet of a recorded workbook that was not taken for a deck before.
                found = [as_warning(f, READING) if f.status == "new" else f for f in found]
            refuted = [_disagreement(id, measured.record) for id in measured.disagreeing]
            found += [standing.with_status(each, (), check.excuse) for each in refuted]
            findings += [placed(each, deck, measured.record.kind) for each in found]
            findings += _unread(deck)
        left = [old for at, old in enumerate(baseline) if at not in pairs.values()]
        findings += map(self._left_out, left)
        whole = self.whole or not left
        findings += standing.stale(check.excuse, findings, checked, whole, self.records)
        ordered, table = standing.worst_first(findings), (check.players, check.bots, check.games)
        return Check(ordered, tuple(checked), self.path, strict, *table, self.seed)

    def _findings(
        self, deck: Deck, new: DeckRecord, old: DeckRecord | None, checked: CheckedDeck
    ) -> list[Finding]:
        def verdict(deck: Deck, settings: Settings, new: DeckRecord | None = None) -> Verdict:
            new = new or measure(deck, settings, self.seed).record
            found = list(judge(settled(old, new, self.rate) if old else new, settings, self.rate))
            if old is None:
                message = f"{new.name} is not in the baseline. If it belongs, run {_UPDATE}."
                found.append(Finding("deck_added", message))
            else:
                found += self._drift(deck, settings, old, new)
                if old.table == new.table:
                    found += standing.fixed(old, new, found, checked.rules)
            known = old.known if old else ()
            return new, [standing.with_status(each, known, settings.check.excuse) for each in found]

        today = verdict(deck, self.settings, new)
        return across_upgrades(old, (deck, self.settings), today, verdict) if old else today[1]

    def _drift(
        self, deck: Deck, settings: Settings, old: DeckRecord, new: DeckRecord
    ) -> Iterator[Finding]:
        yield from text_warnings(old, new)
        for id, was in old.tasks.items():
            if was.method == "given" and len(was.odds) > 1 and id in new.tasks:
                message = f"{new.label(id)}: its given odds stood for every table size"
                why = "they now hold for the run's table size alone"
                yield as_warning(Finding("odds_drift", message, id), why)
        if old.table != new.table:
            message = (
                f"The baseline was made with {old.table}, so drift is measured with those, and "
                f"the design rules with {new.table}. To change over, run {_UPDATE}."
            )
            yield Finding("baseline_differs", message, status="warning")
            new = measure(deck, at_table(settings, old.players, old.bots), self.seed).record
        if old.games and new.games and old.games.count < new.games.count:
            message = (
                f"The baseline has {old.games.count:,} games, not {new.games.count:,}, which "
                f"limits how small a change can be told from luck. To play more, run {_UPDATE}."
            )
            yield Finding("baseline_differs", message, status="warning")
        for change in changes(old, new, Limits(settings.check, self.rate), ideas_of(deck)):
            yield Finding(change.rule, change.message, change.card)

    def _left_out(self, old: DeckRecord) -> Finding:
        message = f"The baseline also has {old.name}, which was not checked."
        if not self.whole:
            return Finding("baseline_differs", message, status="warning", kind=old.kind)
        gone = Finding("deck_removed", f"{message} Name it under [decks], or run {_UPDATE}.")
        return standing.with_status(replace(gone, kind=old.kind), (), self.settings.check.excuse)


def _from(baseline: Path, deck: Path) -> str:
    try:
        return Path(os.path.relpath(deck.resolve(), baseline.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return ""


def _unread(deck: Deck) -> Iterator[Finding]:
    for part in deck.files:
        row = None if part.sheet.is_list else part.header_row
        for field, heading in part.unread.items():
            message = (
                f'The column "{heading}" looks like {field} but is not read, so odds may be wrong. '
                f'Read it with --column "{field}={heading}", or dismiss it with --column {field}= '
                "(in balance.toml: under [columns])."
            )
            yield Finding("unread_column", message, None, part.path, row, "warning", kind="tasks")


def _disagreement(id: str, deck: DeckRecord) -> Finding:
    message = (
        f"{deck.label(id)}: its exact and sampled figures differ by more than luck allows. "
        "That points to a fault in this program: please report it, and print neither."
    )
    return Finding("agreement", message, id)
