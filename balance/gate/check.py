"""One run of the gate: decks measured once, then held against a baseline or made the new one."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import msgspec

from balance.decks.deck import Deck, TaskDeck
from balance.decks.settings import CONFIG_NAME, Settings
from balance.errors import BalanceError
from balance.gate.baseline import (
    DEFAULT_PATH,
    DamagedError,
    in_order,
    read_baseline,
    write_baseline,
)
from balance.gate.drift import (
    Limits,
    changes,
    compare,
    ideas_of,
    pair_up,
    placed,
    settled,
    text_warnings,
    unmoved,
)
from balance.gate.measure import HALF_RATE, Measured, alarm_rate, at_table, measure
from balance.gate.migrations import is_older
from balance.gate.records import DeckRecord, Known
from balance.gate.results import Check, CheckedDeck, Diff, GateFinding, Update
from balance.gate.rules import coverage, fixed, judge, stale, with_status, worst_first
from balance.text.language import say
from balance.text.numbers import whole


@dataclass(frozen=True)
class Inspection:
    decks: tuple[Deck, ...]
    settings: Settings
    seed: int
    complete: bool  # the decks are the project's, not a choice from them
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
        findings, checked, outdated = [], [], False
        for at, (deck, measured) in enumerate(zip(self.decks, self.measured, strict=True)):
            old = baseline[pairs[at]] if at in pairs else None
            checked.append(coverage(deck, measured, old, check))
            found = self._findings(deck, measured.record, old, checked[-1])
            if any(each.status == "new" for each in found):
                outdated |= any(map(is_older, [old] if old else baseline))
            refuted = [_disagreement(id, measured.record) for id in measured.disagreeing]
            found += [with_status(each, (), check.excuse) for each in refuted]
            findings += [placed(each, deck, measured.record.kind) for each in found]
        left = [old for at, old in enumerate(baseline) if at not in pairs.values()]
        findings += map(self._left_out, left)
        if outdated:
            message = say(
                "The baseline was written by an older version of balance, so review the "
                "differences and run `balance check --update`."
            )
            findings.append(GateFinding("baseline_differs", message, status="warning"))
        complete = self.complete or not left
        findings += stale(check.excuse, findings, checked, complete, self.records)
        ordered, table = worst_first(findings), (check.players, check.bots, check.games)
        return Check(ordered, tuple(checked), self.path, strict, *table, self.seed)

    def _findings(
        self, deck: Deck, new: DeckRecord, old: DeckRecord | None, checked: CheckedDeck
    ) -> list[GateFinding]:
        found = list(judge(settled(old, new, self.rate) if old else new, self.settings, self.rate))
        if old is None:
            message = say(
                "{deck} is not in the baseline. If it belongs, run `balance check --update`.",
                deck=new.name,
            )
            found.append(GateFinding("deck_added", message))
        else:
            found += self._drift(deck, old, new)
            if old.table == new.table:
                found += fixed(old, new, found, checked.rules)
        known = old.known if old else ()
        return [with_status(each, known, self.settings.check.excuse) for each in found]

    def _drift(self, deck: Deck, old: DeckRecord, new: DeckRecord) -> Iterator[GateFinding]:
        settings = self.settings
        yield from text_warnings(old, new)
        if old.table != new.table:
            message = say(
                "The baseline was made with {old}, so drift is measured with those, and the"
                " design rules with {new}. To change over, run `balance check --update`.",
                old=old.table_text,
                new=new.table_text,
            )
            yield GateFinding("baseline_differs", message, status="warning")
            new = measure(deck, at_table(settings, old.players, old.bots), self.seed).record
        if old.games and new.games and old.games.count < new.games.count:
            message = say(
                "The baseline has {old} games, not {new}, which limits how small a change "
                "can be told from luck. To play more, run `balance check --update`.",
                old=whole(old.games.count),
                new=whole(new.games.count),
            )
            yield GateFinding("baseline_differs", message, status="warning")
        for change in changes(old, new, Limits(settings.check, self.rate), ideas_of(deck)):
            yield GateFinding(change.rule, change.message, change.card)

    def _left_out(self, old: DeckRecord) -> GateFinding:
        message = say("The baseline also has {deck}, which was not checked.", deck=old.name)
        if not self.complete:
            return GateFinding("baseline_differs", message, status="warning", kind=old.kind)
        fix = say("Name it under [decks], or run `balance check --update`.")
        gone = GateFinding("deck_removed", f"{message} {fix}")
        return with_status(replace(gone, kind=old.kind), (), self.settings.check.excuse)


def _from(baseline: Path, deck: Path) -> str:
    try:
        return Path(os.path.relpath(deck.resolve(), baseline.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return ""


def _disagreement(id: str, deck: DeckRecord) -> GateFinding:
    message = say(
        "{card}: its exact and sampled figures differ by more than luck allows. "
        "That points to a fault in this program: please report it, and print "
        "neither.",
        card=deck.label(id),
    )
    return GateFinding("agreement", message, id)


def update_baseline(run: Inspection, project: Settings, strict: bool) -> Update:
    """Unless the run is complete, the baseline's other decks stay."""
    path, settings = run.path, run.settings
    old = _old_records(run, project)
    if old and path.resolve() == baseline_path(None, project).resolve():
        _refuse_strangers(run, old, project)
    pairs = pair_up(old, run.records) if run.complete else _replaced(run, old, project)
    new = [] if run.complete else [each for at, each in enumerate(old) if at not in pairs.values()]
    accepted, gone = [], []
    for at, (deck, record) in enumerate(zip(run.decks, run.records, strict=True)):
        was = old[pairs[at]] if at in pairs else None
        now, findings = _with_known(was, record, run)
        new.append(now)
        before = was.known if was else ()
        fresh = [each for each in findings if Known(each.rule, each.card) not in before]
        accepted += [placed(replace(each, status="known"), deck, now.kind) for each in fresh]
        gone += [
            placed(_gone(each, now), deck, now.kind) for each in before if each not in now.known
        ]
    if written := in_order(new) != old:
        write_baseline(path, new)
    diff = compare(old, run.records, run.decks, settings, run.complete, pairs) if old else Diff(())
    result = run.against(new, strict)
    return Update(result, diff, not old, written, tuple(accepted), tuple(gone))


def _old_records(run: Inspection, project: Settings) -> tuple[DeckRecord, ...]:
    """A damaged baseline counts as none, but only if the run records the whole project anew."""
    try:
        return read_baseline(run.path) if run.path.exists() else ()
    except DamagedError as error:
        own, named = (
            {Path(each).resolve() for each in settings.decks.files}
            for settings in (project, run.settings)
        )
        if (run.complete and own == named) or not run.path.read_bytes().strip():
            return ()
        raise BalanceError(
            say(
                "{path}: the baseline is damaged ({cause}), so it is left alone: this update "
                "would lose any other decks in it. Repair it or restore it from version "
                "control, or delete it and run `balance check --update` for every deck.",
                path=run.path,
                cause=error.cause,
            )
        ) from None


def _is_own(deck: Deck, project: Settings) -> bool:
    """Whether the settings name this deck, with just these expansions."""
    named = project.decks.task_files if isinstance(deck, TaskDeck) else project.decks.clue_files
    least, most = ({Path(each).resolve() for each in some} for some in (named, project.decks.files))
    return bool(least) and least <= {part.path.resolve() for part in deck.files} <= most


def _refuse_strangers(run: Inspection, old: Sequence[DeckRecord], project: Settings) -> None:
    """In the project's baseline, another deck would oust the project's or fail its next check."""
    named = project.decks.tasks or project.decks.clues
    own = {Path(each).name for each in project.decks.files}
    others = {each.name for each in old if not own & {*each.name.split(" + ")}}
    for deck in run.decks:
        if named and not _is_own(deck, project) and deck.name not in others:
            files = " + ".join(str(part.path) for part in deck.files)
            raise BalanceError(
                say(
                    "{files}: {config} does not name this deck, so the project's baseline "
                    "{path} is left alone; record it in another file with --baseline, or name "
                    "it under [decks]",
                    files=files,
                    config=CONFIG_NAME,
                    path=run.path,
                )
            )


def _replaced(run: Inspection, old: Sequence[DeckRecord], project: Settings) -> dict[int, int]:
    """As `pair_up`, but a deck takes the place only of its own record."""

    def succeeds(deck: Deck, now: DeckRecord, was: DeckRecord) -> bool:
        if _is_own(deck, project) or (was.file, was.name) == (now.file, now.name):
            return True
        if was.file:  # renamed or moved, unless that file is still there
            return bool(was.ids & now.ids) and not (run.path.resolve().parent / was.file).exists()
        if was.name == now.name:
            return bool(was.ids & now.ids)
        return not (deck.path.parent / was.name).exists() and unmoved(was, now, run.rate)

    return pair_up(old, run.records, lambda at, was: succeeds(run.decks[at], run.records[at], was))


def baseline_path(given: str | os.PathLike[str] | None, settings: Settings) -> Path:
    return Path(given or settings.check.baseline or DEFAULT_PATH)


def _with_known(
    old: DeckRecord | None, new: DeckRecord, run: Inspection
) -> tuple[DeckRecord, list[GateFinding]]:
    """Excused findings are left out, so that taking an excuse away brings its finding back."""
    if old and unmoved(old, new, run.rate):
        new = settled(old, new, run.rate)
    excuses = run.settings.check.excuse
    found = [with_status(each, (), excuses) for each in judge(new, run.settings, run.rate)]
    found = [each for each in found if each.status == "new"]
    known = {Known(each.rule, each.card) for each in found}
    ordered = tuple(sorted(known, key=lambda each: (each.card or "", each.rule)))
    return msgspec.structs.replace(new, known=ordered), found


def _gone(known: Known, deck: DeckRecord) -> GateFinding:
    message = say(
        "{card} is no longer listed under {rule}.", card=deck.label(known.card), rule=known.rule
    )
    return GateFinding(known.rule, message, known.card, status="warning")
