"""One run of the gate: decks measured once, then held against a baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from balance.decks.deck import Deck
from balance.decks.settings import Settings
from balance.regression import standing
from balance.regression.alarms import HALF_RATE, alarm_rate
from balance.regression.card_drift import Limits
from balance.regression.coverage import coverage
from balance.regression.design import judge
from balance.regression.diff import placed
from balance.regression.drift import changes, pair_up, settled, text_warnings
from balance.regression.measure import Measured, at_table, measure
from balance.regression.record import DeckRecord
from balance.regression.results import Check, CheckedDeck, Finding

_UPDATE = "`balance check --update`"


@dataclass(frozen=True)
class Inspection:
    decks: tuple[Deck, ...]
    settings: Settings
    seed: int
    whole: bool  # the decks are the project's, not a choice from them

    @cached_property
    def measured(self) -> tuple[Measured, ...]:
        rate = HALF_RATE / max(1, sum(len(deck.cards) for deck in self.decks))
        return tuple(measure(deck, self.settings, self.seed, rate) for deck in self.decks)

    @property
    def records(self) -> list[DeckRecord]:
        return [each.record for each in self.measured]

    @cached_property
    def rate(self) -> float:
        return alarm_rate(sum(record.tests for record in self.records))

    def against(self, baseline: Sequence[DeckRecord], path: Path, strict: bool) -> Check:
        check, pairs = self.settings.check, pair_up(baseline, self.records)
        findings, checked = [], []
        for at, (deck, measured) in enumerate(zip(self.decks, self.measured, strict=True)):
            old = baseline[pairs[at]] if at in pairs else None
            checked.append(coverage(deck, measured, old, check))
            found = self._findings(deck, measured, old, checked[-1])
            findings += [placed(each, deck, measured.record.kind) for each in found]
        left = [old for at, old in enumerate(baseline) if at not in pairs.values()]
        findings += map(self._left_out, left)
        findings += standing.stale(check.excuse, findings, checked, self.whole or not left)
        ordered, table = standing.worst_first(findings), (check.players, check.bots, check.games)
        return Check(ordered, tuple(checked), path, strict, *table, self.seed)

    def _findings(
        self, deck: Deck, measured: Measured, old: DeckRecord | None, checked: CheckedDeck
    ) -> list[Finding]:
        new = measured.record
        found = list(judge(settled(old, new, self.rate) if old else new, self.settings, self.rate))
        found += map(_disagreement, measured.disagreeing)
        if old is None:
            message = f"{new.name} is not in the baseline. If it belongs, run {_UPDATE}."
            found.append(Finding("deck_added", message))
        else:
            found += self._drift(deck, old, new)
            if old.table == new.table:
                found += standing.fixed(old.known, found, checked.rules)
        known, excuses = old.known if old else (), self.settings.check.excuse
        return [standing.with_status(each, known, excuses) for each in found]

    def _drift(self, deck: Deck, old: DeckRecord, new: DeckRecord) -> Iterator[Finding]:
        if old.table != new.table:
            message = (
                f"The baseline was made with {old.table}, so drift is measured with those, and "
                f"the design rules with {new.table}. To change over, run {_UPDATE}."
            )
            yield Finding("baseline_differs", message, status="warning")
            new = measure(deck, at_table(self.settings, old.players, old.bots), self.seed).record
        if old.games and new.games and old.games.count < new.games.count:
            message = (
                f"The baseline has {old.games.count:,} games, not {new.games.count:,}, which "
                f"limits how small a change can be told from luck. To play more, run {_UPDATE}."
            )
            yield Finding("baseline_differs", message, status="warning")
        for change in changes(old, new, Limits(self.settings.check, self.rate)):
            yield Finding(change.rule, change.message, change.card)
        yield from text_warnings(old, new)

    def _left_out(self, old: DeckRecord) -> Finding:
        message = f"The baseline also has {old.name}, which was not checked."
        if not self.whole:
            return Finding("baseline_differs", message, status="warning", kind=old.kind)
        gone = Finding("deck_removed", f"{message} Name it under [decks], or run {_UPDATE}.")
        return standing.with_status(replace(gone, kind=old.kind), (), self.settings.check.excuse)


def _disagreement(id: str) -> Finding:
    message = (
        f"{id}: its exact and sampled figures differ by more than luck allows. "
        "That points to a fault in this program: please report it, and print neither."
    )
    return Finding("agreement", message, id)
