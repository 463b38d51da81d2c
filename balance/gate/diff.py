"""Finds each deck's counterpart among older snapshots, and lists what changed between them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from balance.errors import BalanceError
from balance.gate.baseline import is_baseline, read_baseline
from balance.gate.drift import Change, Drift, alarm_rate, largest_first
from balance.gate.result import Diff, Ruling
from balance.gate.settings import CheckSettings
from balance.gate.snapshot import Snapshot
from balance.gate.source import Place, Source
from balance.gate.subject import Scheme, Subject
from balance.text.language import say


def diff_files(
    old: Path,
    new: Path,
    subjects: Callable[[Path], Sequence[Subject]],
    schemes: Sequence[Scheme],
    check: CheckSettings,
    players: int | None,
) -> Diff:
    """Compares two files, each a baseline or one that `subjects` loads.

    A deck is played at the table of a baseline on the other side, unless `players` are given.
    """
    saved = [read_baseline(path) if is_baseline(path) else () for path in (old, new)]
    sides, notes = [list(each) for each in saved], []
    loaded: Sequence[Subject] = ()
    for side, path in enumerate((old, new)):
        loaded = () if saved[side] else subjects(path)
        for subject in loaded:
            like = next((s for s in saved[1 - side] if s.kind == subject.scheme.kind), None)
            seats, bots = like.table if like else subject.table
            measured = subject.measure(players or seats, bots, None)
            sides[side].append(measured.snapshot)
            if not measured.snapshot.games:
                why = measured.unplayed or say("check.games is 0")
                notes.append(
                    say("No whole games were played with {path}: {why}.", path=path, why=why)
                )
    if not (pairs := pair_up(sides[0], sides[1], lambda at, was: True)):
        raise BalanceError(
            say("{old} and {new} hold no decks of one kind; name two that do", old=old, new=new)
        )
    sources = [each.source for each in loaded]
    found = compare(
        sides[0], sides[1], pairs, schemes, sources, check, () if all(saved) else sides[0]
    )
    return replace(found, notes=(*notes, *found.notes))


def pair_up(
    old: Sequence[Snapshot], new: Sequence[Snapshot], allowed: Callable[[int, Snapshot], bool]
) -> dict[int, int]:
    """Each new deck's index in `old`: of its kind, from its file or with most cards in common.

    `allowed` is asked with the new deck's index and the old snapshot.
    """

    def likeness(pair: tuple[int, int]) -> tuple[bool, float, bool]:
        now, was = new[pair[0]], old[pair[1]]
        shared = len(now.cards.keys() & was.cards) / max(1, len(now.cards.keys() | was.cards))
        named = now.name == was.name
        return named and now.file == was.file != "", shared, named

    pairs: dict[int, int] = {}
    for now, was in sorted(product(range(len(new)), range(len(old))), key=likeness, reverse=True):
        free = now not in pairs and was not in pairs.values()
        if free and new[now].kind == old[was].kind and allowed(now, old[was]):
            pairs[now] = was
    return pairs


def compare(
    old: Sequence[Snapshot],
    new: Sequence[Snapshot],
    pairs: Mapping[int, int],
    schemes: Sequence[Scheme],
    sources: Sequence[Source],
    check: CheckSettings,
    kept: Sequence[Snapshot],
) -> Diff:
    """The changes from `old` to `new`, which came from `sources` if they are no baseline's.

    An old deck without a counterpart counts as removed, unless it is `kept`.
    """
    rate, by_kind = alarm_rate(new), {scheme.kind: scheme for scheme in schemes}
    changes, warnings, notes = [], [], []
    for at, partner in sorted(pairs.items()):
        was, now, source = old[partner], new[at], sources[at] if sources else None
        drift = Drift(by_kind.get(now.kind, Scheme()), was, now, rate, check)
        place = source.place if source else lambda id: Place()
        moved = drift.changes(source.ideas if source else ())
        changes += [replace(each, row=place(each.card).row) for each in moved]
        warnings += [
            Ruling.of(w, "warning", now.kind, place(w.card)) for w in drift.text_warnings()
        ]
        if moved and was.revision < now.revision:
            notes.append(
                say(
                    "{deck} was recorded by an older version of balance, which may explain "
                    "some changes.",
                    deck=now.name,
                )
            )
        if was.table != now.table:
            notes.append(
                say(
                    "{deck} was played with {old} before and {new} after, so figures that "
                    "depend on the table are not compared.",
                    deck=now.name,
                    old=was.table_text,
                    new=now.table_text,
                )
            )
    for was in (each for at, each in enumerate(old) if at not in pairs.values()):
        if was not in kept:
            removed = say("deck removed") if was.cards else say("game removed")
            changes.append(Change(None, "deck_removed", removed, was.name, kind=was.kind, size=1))
        else:
            notes.append(say("{deck} is on one side only, and is not compared.", deck=was.name))
    for now in (each for at, each in enumerate(new) if at not in pairs):
        added = say("deck added") if now.cards else say("game added")
        changes.append(Change(None, "deck_added", added, now.name, kind=now.kind, size=1))
    return Diff(tuple(largest_first(changes)), tuple(warnings), tuple(notes))
