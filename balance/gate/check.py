"""One run of the gate: each subject is measured once, then held against a baseline."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from balance.errors import BalanceError
from balance.gate.diff import pair_up
from balance.gate.drift import HALF_RATE, Drift, alarm_rate
from balance.gate.excuses import change_mark, excuse_for, open_excuses, stale_excuses, unspent
from balance.gate.result import Check, CheckedDeck, Ruling, SkippedRule, Status
from balance.gate.settings import DRIFT_RULES, CheckSettings, Excuse
from balance.gate.snapshot import SMART_SINCE, Known, Snapshot, digest
from balance.gate.source import Place, repository_path
from balance.gate.subject import Measured, Subject
from balance.gate.whole_games import game_faults
from balance.results.finding import Edit, Finding
from balance.text.language import N_, say
from balance.text.numbers import whole
from balance.text.phrase import later, phrase

_CARD_RULES = ("agreement", "card_added", "card_removed")
_GAME_RULES = ("seat_advantage", "game_length", "unfinished", "game_drift")
# "Again", since the update needs the same decks, baseline and game as the check.
_UPDATE = N_("Run this check again with --update.")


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
        excuses = unspent(self.settings.excuse, baseline)
        rulings, decks, outdated = [], [], False
        for at in range(len(self.subjects)):
            old = baseline[pairs[at]] if at in pairs else None
            decks.append(self._coverage(at, old))
            own = self._rulings(at, old, decks[-1], excuses)
            if any(each.status == "new" and each.rule != "agreement" for each in own):
                outdated |= any(each.is_older for each in ([old] if old else baseline))
            rulings += own
        left = [old for at, old in enumerate(baseline) if at not in pairs.values()]
        for old in left:
            found = self._left_out(old)
            mark = digest([old.name]).lstrip("#") if found.kind in DRIFT_RULES else None
            rulings.append(self._ruling(found, old.kind, excuses, mark))
        if outdated:
            message = phrase("The baseline was written by an older version of balance.")
            remedy = phrase("Review the differences, and run this check again with --update.")
            rulings.append(
                Ruling.of(Finding("baseline_differs", "warning", message, remedy=remedy))
            )
        seen, complete = [*zip(decks, self.measured, strict=True)], all(map(self.is_removed, left))
        stale = stale_excuses(self.settings.excuse, rulings, seen, complete)
        rulings += map(Ruling.of, [*open_excuses(rulings), *stale])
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

    def _rulings(
        self, at: int, old: Snapshot | None, checked: CheckedDeck, excuses: Sequence[Excuse]
    ) -> list[Ruling]:
        subject, new = self.subjects[at], self.snapshots[at]
        if old is None:
            message = phrase("{deck} is not in the baseline.", deck=new.name)
            found = [*self.faults(at, new), Finding("deck_added", "fix", message)]
        else:
            found = self.faults(at, Drift(subject.scheme, old, new, self.rate).settled())
            found += [*self._drift(subject, old, new), *self._fixed(at, old, found, checked)]
        was, rulings = old or new, []
        for each in found:
            mark = change_mark(each, subject, was, new) if each.kind in DRIFT_RULES else None
            place = subject.source.place(each.card)
            rulings.append(self._ruling(each, new.kind, excuses, mark, place, was.known))
        return rulings

    def _ruling(
        self,
        found: Finding,
        kind: str,
        excuses: Sequence[Excuse],
        change: str | None,
        place: Place | None = None,
        known: Sequence[Known] = (),
    ) -> Ruling:
        status: Status = "new"
        if excuse := excuse_for(found.kind, found.card, excuses, change):
            status = "excused"
        elif found.level == "warning":
            status = "warning"
        elif Known(found.kind, found.card) in known and found.level != "alarm":
            status = "known"
        return Ruling.of(
            found, status, kind, place, strict=self.strict, excuse=excuse, change=change
        )

    def _drift(self, subject: Subject, old: Snapshot, new: Snapshot) -> Iterator[Finding]:
        # Bots matter only to whole games.
        if old.players != new.players or (old.bots != new.bots and old.games and new.games):
            yield _other_table(old, new)
            new = _at_table_of(old, subject)
        if 0 < old.played < new.played:
            message = phrase(
                "The baseline has {old} games, not {new}, which limits how small a change "
                "can be told from luck.",
                old=later(whole, old.played),
                new=later(whole, new.played),
            )
            yield Finding("baseline_differs", "warning", message, remedy=phrase(_UPDATE))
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
                    "{card} no longer breaks {rule}, but could again unnoticed.",
                    card=(new if each.card in new.cards else old).label(each.card),
                    rule=each.rule,
                )
                yield Finding("fixed", "warning", message, remedy=phrase(_UPDATE), card=each.card)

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
        if old.cards:
            remedy = phrase("To check it too, name its file.")
        return Finding("baseline_differs", "warning", message, remedy=remedy)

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


def _other_table(old: Snapshot, new: Snapshot) -> Finding:
    """Another table is the user's choice, but the change of the default bots is drift."""
    was_default = old.revision < SMART_SINCE and (old.bots, new.bots) == ("simple", "smart")
    if was_default and old.cards and old.games and new.games:
        return Finding(
            "game_drift",
            "fix",
            phrase("Whole games are now played by smart bots, and the baseline's by simple bots."),
            remedy=phrase('To keep the old figures, set bots = "simple" under [check].'),
            edits=(Edit(None, "check.bots", "simple"),),
        )
    message = phrase(
        "The baseline was made with {old}, so drift is measured with those, and the design "
        "rules with {new}.",
        old=old.table_text,
        new=new.table_text,
    )
    remedy = phrase("To change over, run this check again with --update.")
    return Finding("baseline_differs", "warning", message, remedy=remedy)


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
