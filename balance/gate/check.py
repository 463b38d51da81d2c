"""One run of the gate: each subject is measured once, then held against a baseline."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from balance.errors import BalanceError
from balance.gate.diff import pair_up
from balance.gate.drift import HALF_RATE, Drift, alarm_rate
from balance.gate.excuses import reason_for, stale_excuses
from balance.gate.result import Check, CheckedDeck, Ruling, SkippedRule, Status
from balance.gate.settings import DRIFT_RULES, CheckSettings
from balance.gate.snapshot import Known, Snapshot
from balance.gate.source import Place, repository_path
from balance.gate.subject import Measured, Subject
from balance.gate.whole_games import game_faults
from balance.results.finding import Finding
from balance.text.language import say
from balance.text.numbers import whole
from balance.text.phrase import later, phrase

_CARD_RULES = ("agreement", "card_added", "card_removed")
_GAME_RULES = ("seat_advantage", "game_length", "unfinished", "game_drift")


@dataclass(frozen=True)
class Inspection:
    """The subjects of one run, and how they are to be judged."""

    subjects: tuple[Subject, ...]
    settings: CheckSettings
    seed: int
    strict: bool  # known faults fail too
    complete: bool  # the decks are the project's, not a choice from them
    path: Path  # of the baseline

    @cached_property
    def measured(self) -> list[Measured]:
        """Each subject at its own table."""
        rate = HALF_RATE / max(1, sum(len(each.source.cards) for each in self.subjects))
        return [each.measure(*each.table, rate) for each in self.subjects]

    @cached_property
    def snapshots(self) -> list[Snapshot]:
        """As the baseline would hold them."""
        return [
            each.snapshot.but(file=_from(self.path, subject.source.files[0]))
            for subject, each in zip(self.subjects, self.measured, strict=True)
        ]

    @cached_property
    def rate(self) -> float:
        """The false-alarm rate of one test."""
        return alarm_rate(self.snapshots)

    def has_moved_away(self, old: Snapshot) -> bool:
        """Whether the file that an old snapshot was made from is gone."""
        return not (self.path.resolve().parent / old.file).exists()

    def may_follow(self, at: int, old: Snapshot) -> bool:
        """Whether a subject can be an old snapshot's. With no cards, only the file can tell."""
        return bool(old.cards) or old.file == self.snapshots[at].file or self.has_moved_away(old)

    def is_removed(self, old: Snapshot) -> bool:
        """Whether a snapshot without a subject is gone. The settings name decks, but no game."""
        return self.complete if old.cards else self.has_moved_away(old)

    def faults(self, at: int, judged: Snapshot) -> list[Finding]:
        """A subject's design faults, with its whole games as `judged` has them."""
        length = self.subjects[at].scheme.rounds
        return [*self.measured[at].faults, *game_faults(judged, self.settings, length, self.rate)]

    def against(self, baseline: Sequence[Snapshot]) -> Check:
        """Judges every subject by the design rules, and compares it with its old snapshot."""
        pairs = pair_up(baseline, self.snapshots, self.may_follow)
        rulings, decks, outdated = [], [], False
        for at in range(len(self.subjects)):
            old = baseline[pairs[at]] if at in pairs else None
            decks.append(self._coverage(at, old))
            own = self._rulings(at, old, decks[-1])
            if any(each.status == "new" and each.rule != "agreement" for each in own):
                outdated |= any(each.is_older for each in ([old] if old else baseline))
            rulings += own
        left = [old for at, old in enumerate(baseline) if at not in pairs.values()]
        rulings += [self._ruling(self._left_out(old), old.kind) for old in left]
        if outdated:
            message = phrase(
                "The baseline was written by an older version of balance, so review the "
                "differences and run `balance check --update`."
            )
            rulings.append(Ruling.of(Finding("baseline_differs", "warning", message)))
        seen, complete = [*zip(decks, self.measured, strict=True)], all(map(self.is_removed, left))
        rulings += map(Ruling.of, [*stale_excuses(self.settings.excuse, rulings, seen, complete)])
        players, bots = self.subjects[0].table
        return Check(
            rulings=rulings,
            decks=tuple(decks),
            baseline=repository_path(self.path),
            strict=self.strict,
            players=players,
            bots=bots or self.settings.bots,
            games=self.settings.games,
            seed=self.seed,
        )

    def _rulings(self, at: int, old: Snapshot | None, checked: CheckedDeck) -> list[Ruling]:
        subject, new = self.subjects[at], self.snapshots[at]
        if old is None:
            message = phrase(
                "{deck} is not in the baseline. If it belongs, run `balance check --update`.",
                deck=new.name,
            )
            found = [*self.faults(at, new), Finding("deck_added", "fix", message)]
        else:
            found = self.faults(at, Drift(subject.scheme, old, new, self.rate).settled())
            found += [*self._drift(subject, old, new), *self._fixed(at, old, found, checked)]
        if not new.cards:
            found = [_with_flag(each, subject) for each in found]
        known, place = old.known if old else (), subject.source.place
        return [self._ruling(each, new.kind, place(each.card), known) for each in found]

    def _ruling(
        self, found: Finding, kind: str, place: Place | None = None, known: Sequence[Known] = ()
    ) -> Ruling:
        status: Status = "new"
        if reason := reason_for(found, self.settings.excuse):
            status = "excused"
        elif found.level == "warning":
            status = "warning"
        elif Known(found.kind, found.card) in known and found.level != "alarm":
            status = "known"
        return Ruling.of(found, status, kind, place, strict=self.strict, reason=reason)

    def _drift(self, subject: Subject, old: Snapshot, new: Snapshot) -> Iterator[Finding]:
        if old.table != new.table:
            message = phrase(
                "The baseline was made with {old}, so drift is measured with those, and the"
                " design rules with {new}. To change over, run `balance check --update`.",
                old=old.table_text,
                new=new.table_text,
            )
            yield Finding("baseline_differs", "warning", message)
            new = _at_table_of(old, subject)
        if 0 < old.played < new.played:
            message = phrase(
                "The baseline has {old} games, not {new}, which limits how small a change "
                "can be told from luck. To play more, run `balance check --update`.",
                old=later(whole, old.played),
                new=later(whole, new.played),
            )
            yield Finding("baseline_differs", "warning", message)
        drift = Drift(subject.scheme, old, new, self.rate, self.settings)
        yield from drift.text_warnings()
        for change in drift.changes(subject.source.ideas):
            yield Finding(change.rule, "fix", change.message, card=change.card, weight=change.size)

    def _fixed(
        self, at: int, old: Snapshot, faults: Sequence[Finding], checked: CheckedDeck
    ) -> Iterator[Finding]:
        """Known faults that are gone. Another table, or a rule not checked, proves nothing."""
        new = self.snapshots[at]
        still = {Known(each.kind, each.card) for each in faults} | self.measured[at].unjudged
        for each in old.known:
            if old.table == new.table and each.rule in checked.rules and each not in still:
                message = phrase(
                    "{card} no longer breaks {rule}. Run `balance check --update`, so that it "
                    "cannot come back unnoticed.",
                    card=(new if each.card in new.cards else old).label(each.card),
                    rule=each.rule,
                )
                yield Finding("fixed", "warning", message, card=each.card)

    def _left_out(self, old: Snapshot) -> Finding:
        message = phrase("The baseline also has {deck}, which was not checked.", deck=old.name)
        if old.cards:
            remedy = phrase("Name it under [decks], or run `balance check --update`.")
        elif self.is_removed(old):
            remedy = phrase("Name its new file with --game, or run `balance check --update`.")
        else:
            remedy = phrase("Name it with --game.")
        if self.is_removed(old):
            return Finding("deck_removed", "fix", message, remedy=remedy)
        return Finding("baseline_differs", "warning", message, remedy="" if old.cards else remedy)

    def _coverage(self, at: int, old: Snapshot | None) -> CheckedDeck:
        """Which rules a subject is held to, and why any other is not checked."""
        source, measured, new = self.subjects[at].source, self.measured[at], self.snapshots[at]
        rules = (*self.subjects[at].scheme.card_rules, *_CARD_RULES) if new.cards else ()
        rules += ("deck_added", "rules_drift", *_GAME_RULES)
        skipped: dict[str, str] = {}
        if old is None:
            drift = [rule for rule in rules if rule in DRIFT_RULES and rule != "deck_added"]
            skipped |= dict.fromkeys(drift, say("the baseline does not have it"))
        elif not old.games:
            skipped["game_drift"] = say("the baseline has no whole games of it")
        if not new.games:
            skipped |= dict.fromkeys(_GAME_RULES, measured.unplayed or say("check.games is 0"))
        if new.cards and not self.settings.trials:
            skipped["agreement"] = say("check.trials is 0")
        skipped |= measured.skipped
        file, *expansions = map(repository_path, source.files)
        return CheckedDeck(
            file=file,
            kind=new.kind,
            cards=len(new.cards),
            rules=tuple(rule for rule in rules if rule not in skipped),
            skipped=tuple(SkippedRule(*each) for each in skipped.items()),
            expansions=tuple(expansions),
            skipped_rows=source.skipped,
            players=new.players,
            bots=new.bots,
            warnings=source.warnings,
            notices=source.notices,
        )


def _with_flag(found: Finding, game: Subject) -> Finding:
    """Where a finding on a game asks for an update, says that this needs `--game` too."""
    if found.kind not in ("deck_added", "fixed", "baseline_differs"):
        return found
    flag = phrase("Add --game {file} to that command.", file=game.source.files[0])
    return replace(found, remedy=flag)


def _at_table_of(old: Snapshot, subject: Subject) -> Snapshot:
    try:
        return subject.measure(*old.table, None).snapshot
    except BalanceError as error:  # such as a bot that has been renamed
        message = say(
            "The baseline has {deck} with {table}, which cannot be played now; run this check "
            "again with --update.",
            deck=old.name,
            table=old.table_text,
        )
        raise BalanceError(f"{error}\n{message}") from None


def _from(baseline: Path, file: Path) -> str:
    try:
        return Path(os.path.relpath(file.resolve(), baseline.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return ""
