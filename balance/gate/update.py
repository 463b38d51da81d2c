"""`check --update`: makes the subjects as they stand the baseline, and loses no other deck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from balance.errors import BalanceError
from balance.gate.baseline import DamagedError, in_order, read_baseline, write_baseline
from balance.gate.check import Inspection
from balance.gate.diff import compare, pair_up
from balance.gate.drift import Drift
from balance.gate.excuses import excuse_for, spent_by
from balance.gate.result import Check, Ruling, Update
from balance.gate.snapshot import Known, Snapshot
from balance.gate.subject import Subject
from balance.results.finding import Finding
from balance.text.language import say
from balance.text.phrase import phrase


@dataclass(frozen=True)
class ProjectFiles:
    """What the settings file itself names, before any flag has changed it."""

    config: str  # what to call that file
    baseline: Path
    decks: Mapping[str, Sequence[str]]  # by kind
    expansions: Sequence[str]

    @property
    def paths(self) -> set[Path]:
        """Its decks and expansions."""
        named = (file for files in (*self.decks.values(), self.expansions) for file in files)
        return {Path(file).resolve() for file in named}

    def owns(self, subject: Subject) -> bool:
        """Whether it names this deck, with just these expansions."""
        least = {Path(file).resolve() for file in self.decks.get(subject.scheme.kind, ())}
        files = {path.resolve() for path in subject.source.files}
        return bool(least) and least <= files <= self.paths


def update_baseline(run: Inspection, project: ProjectFiles, accept: bool = False) -> Check:
    """Writes the baseline if anything moved, and returns the check against the new one.

    A new design fault becomes known only with `accept`, or in a deck that is new to the baseline.
    """
    old = _old_snapshots(run, project)
    if old and run.path.resolve() == project.baseline.resolve():
        _refuse_strangers(run, old, project)
    pairs = pair_up(old, run.snapshots, lambda at, was: _replaces(run, at, was, project))
    left = [each for at, each in enumerate(old) if at not in pairs.values()]
    kept = [each for each in left if not run.is_removed(each)]
    schemes, sources = [s.scheme for s in run.subjects], [s.source for s in run.subjects]
    diff = compare(old, run.snapshots, pairs, schemes, sources, run.settings, kept=kept)
    spent = spent_by(diff.changes if old else (), run.settings.excuse, old)
    new = [each.but(spent=spent) for each in kept]
    accepted, fixed = [], []
    for at, subject in enumerate(run.subjects):
        was, place = old[pairs[at]] if at in pairs else None, subject.source.place
        now, faults = _with_known(run, at, was, accept)
        new.append(now.but(spent=spent))
        before = was.known if was else ()
        fresh = [each for each in faults if Known(each.kind, each.card) not in before]
        accepted += [
            Ruling.of(each, "known", now.kind, place(each.card), strict=run.strict)
            for each in fresh
        ]
        gone = [_gone(each, now) for each in before if each not in now.known]
        fixed += [Ruling.of(each, "warning", now.kind, place(each.card)) for each in gone]
    if written := in_order(new) != old:
        write_baseline(run.path, new)
    update = Update(
        created=not old,
        written=written,
        changes=diff.changes if old else (),
        accepted=tuple(accepted),
        fixed=tuple(fixed),
        notes=diff.notes,
    )
    return replace(run.against(new), update=update)


def _with_known(
    run: Inspection, at: int, old: Snapshot | None, accept: bool
) -> tuple[Snapshot, list[Finding]]:
    """The snapshot to store, and the faults that it accepts.

    Excused faults are left out, so that taking an excuse away brings its fault back.
    """
    new = run.snapshots[at]
    if old and (drift := Drift(run.subjects[at].scheme, old, new, run.rate)).unmoved():
        new = drift.settled()
    faults = [each for each in run.faults(at, new) if each.level != "alarm"]
    faults = [each for each in faults if not excuse_for(each.kind, each.card, run.settings.excuse)]
    if old and not accept:
        faults = [each for each in faults if Known(each.kind, each.card) in old.known]
    known = {Known(each.kind, each.card) for each in faults}
    ordered = sorted(known, key=lambda each: (each.card or "", each.rule))
    return new.but(known=tuple(ordered)), faults


def _gone(known: Known, snapshot: Snapshot) -> Finding:
    card = snapshot.label(known.card)
    message = phrase("{card} is no longer listed under {rule}.", card=card, rule=known.rule)
    return Finding(known.rule, "warning", message, card=known.card)


def _old_snapshots(run: Inspection, project: ProjectFiles) -> tuple[Snapshot, ...]:
    """A damaged baseline counts as none, but only if the run records the whole project anew."""
    try:
        return read_baseline(run.path) if run.path.exists() else ()
    except DamagedError as error:
        decks = [each for each in run.subjects if each.source.cards]
        files = {path.resolve() for each in decks for path in each.source.files}
        if (run.complete and files == project.paths) or not run.path.read_bytes().strip():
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


def _refuse_strangers(run: Inspection, old: Sequence[Snapshot], project: ProjectFiles) -> None:
    """In the project's baseline, another deck would oust the project's or fail its next check."""
    own = {path.name for path in project.paths}
    others = {each.name for each in old if not own & {*each.name.split(" + ")}}
    for subject in run.subjects:
        source, named = subject.source, any(project.decks.values())
        if named and source.cards and not project.owns(subject) and source.name not in others:
            raise BalanceError(
                say(
                    "{files}: {config} does not name this deck, so the project's baseline "
                    "{path} is left alone; record it in another file with --baseline, or name "
                    "it under [decks]",
                    files=" + ".join(map(str, source.files)),
                    config=project.config,
                    path=run.path,
                )
            )


def _replaces(run: Inspection, at: int, was: Snapshot, project: ProjectFiles) -> bool:
    """Whether a subject may take an old snapshot's place. A chosen deck takes only its own."""
    subject, now = run.subjects[at], run.snapshots[at]
    if run.complete or not was.cards:
        return run.may_follow(at, was)
    if project.owns(subject) or (was.file, was.name) == (now.file, now.name):
        return True
    shares_cards = bool(was.cards.keys() & now.cards)
    if was.file:
        return shares_cards and run.has_moved_away(was)
    if was.name == now.name:  # format 1 did not record the file
        return shares_cards
    is_gone = not (subject.source.files[0].parent / was.name).exists()
    return is_gone and Drift(subject.scheme, was, now, run.rate).unmoved()
