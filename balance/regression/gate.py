"""`balance check`: judge the decks, and compare them with the baseline or rewrite it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from balance.decks import choose
from balance.decks.deck import Deck, TaskDeck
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
from balance.regression.upgrades import READING, as_warning, first_decks, undone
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
    settings = at_table(settings or Settings(), players)
    path = _path(baseline, settings)
    try:
        run = Inspection(_decks(paths, settings, sheet), settings, seed, not paths, path)
        return run.against(file.read_baseline(path), strict)
    except BalanceError as error:
        # The fault may be in cells that the version which wrote the baseline did not read.
        with suppress(BalanceError):
            old = file.read_baseline(path)
            unread = not all(each.revision for each in old)
            first = first_decks(paths or (), settings, sheet) if unread else []
            names = {deck.name for deck in first}  # a workbook must still give all its decks
            if first and sum(each.name in names for each in old) <= len(first):
                run = Inspection(_with_ids(first), settings, seed, not paths, path)
                if (result := run.against(old, strict)).passed:
                    found = Finding("upgrade", f"{error}. The decks were checked as read before")
                    return replace(result, findings=(*result.findings, as_warning(found, READING)))
        raise


def update(
    paths: Sequence[DeckPath] | None = None,
    settings: Settings | None = None,
    *,
    baseline: DeckPath | None = None,
    strict: bool = False,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    sheet: str | None = None,
    project: Settings | None = None,
) -> Update:
    """Make the decks as they stand the baseline. With `paths`, its other decks stay.

    `project` is the settings file alone, if `settings` name other decks or expansions.
    """
    settings = at_table(settings or Settings(), players)
    path, project = _path(baseline, settings), project or settings
    run = Inspection(_decks(paths, settings, sheet), settings, seed, not paths, path)
    try:
        old = file.read_baseline(path) if path.exists() else ()
    except file.DamagedError:
        old = ()
    if old and path.resolve() == _path(None, project).resolve():
        _refuse_strangers(run, old, project)
    pairs = pair_up(old, run.records) if run.whole else _replaced(run, old, project)
    new = [] if run.whole else [each for at, each in enumerate(old) if at not in pairs.values()]
    accepted, fixed = [], []
    for at, (deck, record) in enumerate(zip(run.decks, run.records, strict=True)):
        was = old[pairs[at]] if at in pairs else None
        now, findings = _with_known(was, record, run)
        new.append(now)
        before = was.known if was else ()
        fresh = [each for each in findings if Known(each.rule, each.card) not in before]
        accepted += [placed(replace(each, status="known"), deck, now.kind) for each in fresh]
        fixed += [
            placed(_gone(each, now), deck, now.kind) for each in before if each not in now.known
        ]
    if written := file.in_order(new) != old:
        file.write_baseline(path, new)
    diff = compare(old, run.records, run.decks, settings, run.whole, pairs) if old else Diff(())
    result = run.against(new, strict)
    return Update(result, diff, not old, written, tuple(accepted), tuple(fixed))


def _decks(
    paths: Sequence[DeckPath] | None, settings: Settings, sheet: str | None
) -> tuple[Deck, ...]:
    if not (paths or settings.decks.tasks or settings.decks.clues):
        raise BalanceError(
            f"no deck to check; name its file, or set tasks or clues under [decks] in "
            f"{CONFIG_NAME} (--config names one in another folder; `balance init` writes one)"
        )
    return _with_ids(choose.decks(paths, settings, sheet))


def _with_ids(named: Sequence[Deck]) -> tuple[Deck, ...]:
    decks = tuple({(deck.path.resolve(), kind_of(deck)): deck for deck in named}.values())
    for deck in (part for each in decks for part in each.files):
        tables = {deck.header_row: deck.columns, **deck.lower_tables}
        bare = [row for row, columns in tables.items() if "id" not in columns]
        if isinstance(deck, TaskDeck) and bare:
            raise BalanceError(
                f"{deck.sheet.place(bare[0])}: no id column; add one with a lasting id "
                "for each card, so that a renamed card is not taken for a new one"
            )
    return decks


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
                f"{files}: {CONFIG_NAME} does not name this deck, so the project's baseline "
                f"{run.path} is left alone; record it in another file with --baseline, or name it "
                "under [decks]"
            )


def _replaced(run: Inspection, old: Sequence[DeckRecord], project: Settings) -> dict[int, int]:
    """As `pair_up`, but a deck takes the place only of its own record."""

    def succeeds(deck: Deck, now: DeckRecord, was: DeckRecord) -> bool:
        if _is_own(deck, project) or (was.file, was.name) == (now.file, now.name):
            return True
        if was.file:  # renamed or moved, unless that file is still there
            return bool(was.ids & now.ids) and not (run.path.resolve().parent / was.file).exists()
        if was.name == now.name:
            return any(card.id in was.ids for card in undone(was, deck, run.settings)[0].cards)
        return not (deck.path.parent / was.name).exists() and unmoved(was, now, run.rate)

    return pair_up(old, run.records, lambda at, was: succeeds(run.decks[at], run.records[at], was))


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


def _gone(known: Known, deck: DeckRecord) -> Finding:
    message = f"{deck.label(known.card)} is no longer listed under {known.rule}."
    return Finding(known.rule, message, known.card, status="warning")
