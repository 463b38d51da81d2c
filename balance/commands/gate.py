"""`check` and `diff`: load the decks, and hold them against a baseline or each other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from balance.commands.project import Project
from balance.decks.deck import Deck, TaskDeck
from balance.decks.project import protect
from balance.decks.read import load
from balance.decks.read.load import DeckPath
from balance.decks.settings import CONFIG_NAME, Settings, load_settings
from balance.decks.write.atomic import same_file
from balance.decks.write.outputs import check_outputs, write_outputs
from balance.errors import BalanceError
from balance.gate.baseline import DEFAULT_PATH, is_baseline, read_baseline
from balance.gate.check import Inspection, baseline_path, update_baseline
from balance.gate.drift import compare, kind_of, pair_up
from balance.gate.measure import at_table, measure
from balance.gate.results import Check, Diff, Update
from balance.statistics import DEFAULT_SEED
from balance.text.language import say

if TYPE_CHECKING:
    from balance.views.answer import Answer
    from balance.views.gate import CheckOutcome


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
    path = baseline_path(baseline, settings)
    run = Inspection(_decks(paths, settings, sheet), settings, seed, not paths, path)
    return run.against(read_baseline(path), strict)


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
    decks, path = _decks(paths, settings, sheet), baseline_path(baseline, settings)
    run = Inspection(decks, settings, seed, not paths, path)
    return update_baseline(run, project or settings, strict)


_update = update  # a flag of `run_check` hides the name


def run_check(
    project: Project,
    decks: Sequence[Path] | None = None,
    *,
    baseline: Path | None = None,
    update: bool = False,
    strict: bool = False,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    junit: Path | None = None,
    summary: Path | None = None,
    force: bool = False,
) -> "CheckOutcome":
    """`check` or `update`, with `junit` and `summary` written: both, or neither.

    Without `force`, they replace only an empty file or our own unedited output.
    """
    from balance.render.ci import render
    from balance.views.gate import CheckOutcome

    outputs = {format: path for format, path in (("junit", junit), ("md", summary)) if path}
    files, settings, config = [*outputs.values()], project.settings, project.config
    # Before the run too, so that a refusal leaves the baseline alone.
    _protect(files, settings, config, [each for each in (baseline, *(decks or ())) if each])
    check_outputs(files, force)
    run = partial(_update, project=load_settings(config)) if update else check
    outcome = CheckOutcome.of(
        run(
            decks,
            settings,
            baseline=baseline,
            strict=strict,
            players=players,
            seed=seed,
            sheet=project.sheet,
        )
    )
    read = [outcome.check.baseline, *(path for deck in outcome.check.decks for path in deck.files)]
    _protect(files, Settings(), config, read)
    write_outputs({path: render(outcome, format) for format, path in outputs.items()}, force)
    return outcome


def run_diff(
    project: Project,
    old: Path,
    new: Path,
    *,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    as_list: bool = False,
) -> "Answer":
    from balance.views.gate import diff_answer

    found = diff(old, new, project.settings, players=players, seed=seed, sheet=project.sheet)
    return diff_answer(found, as_list)


def diff(
    old: DeckPath,
    new: DeckPath,
    settings: Settings | None = None,
    *,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    sheet: str | None = None,
) -> Diff:
    """Compare two files, each a deck or a baseline. A deck is played at a baseline's table."""
    settings = at_table(settings or Settings(), players)
    paths = Path(old), Path(new)
    saved = [read_baseline(path) if is_baseline(path) else () for path in paths]
    records, notes = [list(each) for each in saved], []
    decks: Sequence[Deck] = ()
    for side, path in enumerate(paths):
        decks = () if saved[side] else load.decks([path], settings, sheet)
        for deck in decks:
            like = next((each for each in saved[1 - side] if each.kind == kind_of(deck)), None)
            there = at_table(settings, players or like.players, like.bots) if like else settings
            measured = measure(deck, there, seed)
            records[side].append(measured.record)
            if why := measured.unplayed:
                notes.append(
                    say("No whole games were played with {path}: {why}.", path=path, why=why)
                )
    if not (pairs := pair_up(records[0], records[1])):
        if records[0][0].tasks:
            raise BalanceError(
                say(
                    "{old} holds tasks and {new} holds clues; name two decks of one kind",
                    old=old,
                    new=new,
                )
            )
        raise BalanceError(
            say(
                "{old} holds clues and {new} holds tasks; name two decks of one kind",
                old=old,
                new=new,
            )
        )
    found = compare(records[0], records[1], decks, settings, all(saved), pairs)
    return replace(found, notes=(*notes, *found.notes))


def _decks(
    paths: Sequence[DeckPath] | None, settings: Settings, sheet: str | None
) -> tuple[Deck, ...]:
    if not (paths or settings.decks.tasks or settings.decks.clues):
        raise BalanceError(
            say(
                "no deck to check; name its file, or set tasks or clues under [decks] in "
                "{config} (--config names one in another folder; `balance init` writes one)",
                config=CONFIG_NAME,
            )
        )
    return _with_ids(load.decks(paths, settings, sheet))


def _with_ids(named: Sequence[Deck]) -> tuple[Deck, ...]:
    decks = tuple({(deck.path.resolve(), kind_of(deck)): deck for deck in named}.values())
    for deck in (part for each in decks for part in each.files):
        tables = {deck.header_row: deck.columns, **deck.lower_tables}
        bare = [row for row, columns in tables.items() if "id" not in columns]
        if isinstance(deck, TaskDeck) and bare:
            raise BalanceError(
                say(
                    "{place}: no id column; add one with a lasting id for each card, so that a "
                    "renamed card is not taken for a new one",
                    place=deck.sheet.place(bare[0]),
                )
            )
    return decks


def _protect(
    outputs: Sequence[Path], settings: Settings, config: Path | None, read: Sequence[Path]
) -> None:
    protect(outputs, settings, config, read=[DEFAULT_PATH, *read])
    for one, other in combinations(outputs, 2):
        if same_file(one, other):
            raise BalanceError(
                say("{path}: it is in use for another output; name another file", path=one)
            )
