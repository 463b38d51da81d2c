"""`balance check`: judge the decks, and compare them with the baseline or rewrite it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from balance.decks import choose
from balance.decks.deck import TaskDeck
from balance.decks.load import DeckPath
from balance.decks.settings import CONFIG_NAME, Settings
from balance.errors import BalanceError
from balance.regression import baseline as file
from balance.regression.design import judge
from balance.regression.diff import compare, kind_of, placed
from balance.regression.drift import pair_up, settled, unmoved
from balance.regression.inspection import Inspection
from balance.regression.measure import at_table
from balance.regression.record import DeckRecord, Known
from balance.regression.results import Check, Diff, Finding, Update
from balance.regression.standing import with_status
from balance.sampling import DEFAULT_SEED


def check(
    paths: Sequence[DeckPath] | None = None,
    settings: Settings | None = None,
    *,
    baseline: DeckPath | None = None,
    strict: bool = False,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    sheet: str | None = None,
) -> Check:
    """Check the decks in `paths`, or else the settings'. None takes the `[check]` setting."""
    run = _inspection(paths, at_table(settings or Settings(), players), seed, sheet)
    path = _path(baseline, run.settings)
    return run.against(file.read_baseline(path), path, strict)


def update(
    paths: Sequence[DeckPath] | None = None,
    settings: Settings | None = None,
    *,
    baseline: DeckPath | None = None,
    strict: bool = False,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    sheet: str | None = None,
) -> Update:
    """Make the decks as they stand the baseline. With `paths`, its other decks stay."""
    run = _inspection(paths, at_table(settings or Settings(), players), seed, sheet)
    path = _path(baseline, run.settings)
    try:
        old = file.read_baseline(path) if path.exists() else ()
    except file.DamagedError:
        old = ()
    pairs = pair_up(old, run.records)
    new = [] if run.whole else [each for at, each in enumerate(old) if at not in pairs.values()]
    accepted, fixed = [], []
    for at, (deck, record) in enumerate(zip(run.decks, run.records, strict=True)):
        was = old[pairs[at]] if at in pairs else None
        now, findings = _with_known(was, record, run)
        new.append(now)
        before = was.known if was else ()
        fresh = [each for each in findings if Known(each.rule, each.card) not in before]
        accepted += [placed(replace(each, status="known"), deck, now.kind) for each in fresh]
        fixed += [placed(_gone(each), deck, now.kind) for each in before if each not in now.known]
    if written := file.in_order(new) != old:
        file.write_baseline(path, new)
    diff = compare(old, run.records, run.decks, run.settings, run.whole) if old else Diff(())
    result = run.against(new, path, strict)
    return Update(result, diff, not old, written, tuple(accepted), tuple(fixed))


def _inspection(
    paths: Sequence[DeckPath] | None, settings: Settings, seed: int, sheet: str | None
) -> Inspection:
    if not (paths or settings.decks.tasks or settings.decks.clues):
        raise BalanceError(
            f"no deck to check; name its file, or set tasks or clues under [decks] in "
            f"{CONFIG_NAME} (--config names one in another folder; `balance init` writes one)"
        )
    named = choose.decks(paths, settings, sheet)
    decks = tuple({(deck.path.resolve(), kind_of(deck)): deck for deck in named}.values())
    for deck in decks:
        if isinstance(deck, TaskDeck) and "id" not in deck.columns:
            raise BalanceError(
                f"{deck.sheet.place(deck.header_row)}: no id column; add one with a lasting id "
                "for each card, so that a renamed card is not taken for a new one"
            )
    return Inspection(decks, settings, seed, whole=not paths)


def _path(given: DeckPath | None, settings: Settings) -> Path:
    return Path(given or settings.check.baseline or file.DEFAULT_PATH)


def _with_known(
    old: DeckRecord | None, new: DeckRecord, run: Inspection
) -> tuple[DeckRecord, list[Finding]]:
    """Excused findings are left out, so that taking an excuse away brings its finding back."""
    if old and unmoved(old, new, run.rate):
        new = settled(old, new, run.rate)
    excuses = run.settings.check.excuse
    found = [with_status(each, (), excuses) for each in judge(new, run.settings, run.rate)]
    found = [each for each in found if each.status == "new"]
    known = {Known(each.rule, each.card) for each in found}
    ordered = tuple(sorted(known, key=lambda each: (each.card or "", each.rule)))
    return msgspec.structs.replace(new, known=ordered), found


def _gone(known: Known) -> Finding:
    message = f"{known.card or 'The deck'} is no longer listed under {known.rule}."
    return Finding(known.rule, message, known.card, status="warning")
