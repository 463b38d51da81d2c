"""`check` and `diff`: load the decks, and hold them against a baseline or each other."""

from collections.abc import Sequence
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from balance.commands.project import Project
from balance.errors import BalanceError
from balance.run import plan
from balance.settings import CONFIG_NAME, Settings, load_settings
from balance.statistics import DEFAULT_SEED
from balance.text.language import say

if TYPE_CHECKING:
    from balance.decks.deck import Deck
    from balance.gate.check import Inspection
    from balance.gate.result import Check, Diff
    from balance.gate.subject import Subject

File = str | PathLike[str]


def check(
    paths: Sequence[File] | None = None,
    settings: Settings | None = None,
    *,
    game: File | None = None,
    baseline: File | None = None,
    strict: bool = False,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    sheet: str | None = None,
) -> "Check":
    """Holds decks and a game to the design rules, and compares them with the baseline.

    Args:
        paths: The decks. Default: those that the settings name.
        settings: As from `load_settings`. Its `[check]` table has the limits.
        game: The Python file of a game of your own, to check beside any decks.
        baseline: Default: `check.baseline`, or else reports/baseline.json.
        strict: Whether faults that the baseline knows fail too.
        players: The table size. Default: `check.players`.
        seed: For whole games, and for rolling cards against their exact figures.
        sheet: The sheet of a workbook.
    """
    from balance.gate.baseline import read_baseline

    run = _inspection(Project.of(settings, sheet), paths, game, baseline, strict, players, seed)
    return run.against(read_baseline(run.path))


def run_check(
    project: Project,
    paths: Sequence[File] | None = None,
    *,
    game: File | None = None,
    baseline: File | None = None,
    update: bool = False,
    strict: bool = False,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    junit: Path | None = None,
    summary: Path | None = None,
    force: bool = False,
) -> "Check":
    """`check`, or with `update` a new baseline, and then `junit` and `summary`: both, or neither.

    Without `force`, they replace only an empty file or our own unedited output.
    """
    from balance.decks.write.outputs import check_outputs, write_outputs
    from balance.gate.baseline import read_baseline
    from balance.gate.update import ProjectFiles, update_baseline
    from balance.render.ci import render

    run = _inspection(project, paths, game, baseline, strict, players, seed)
    outputs = {format: path for format, path in (("junit", junit), ("md", summary)) if path}
    # Before the run, so that a refusal leaves the baseline alone.
    _protect_inputs([*outputs.values()], project, run)
    check_outputs([*outputs.values()], force)
    if update:
        own = load_settings(project.config)
        decks = {"tasks": own.decks.task_files, "clues": own.decks.clue_files}
        files = ProjectFiles(CONFIG_NAME, _baseline_path(None, own), decks, own.decks.expansions)
        found = update_baseline(run, files)
    else:
        found = run.against(read_baseline(run.path))
    write_outputs({path: render(found, format) for format, path in outputs.items()}, force)
    return found


def diff(
    old: File,
    new: File,
    settings: Settings | None = None,
    *,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    sheet: str | None = None,
) -> "Diff":
    """Lists what differs between two files, with its causes, the largest change first.

    Args:
        old: A deck or a baseline.
        new: A deck or a baseline. A deck is played at the table of the other side's baseline.
        settings: As from `load_settings`.
        players: The table size. Default: the baseline's, or else `check.players`.
        seed: For whole games.
        sheet: The sheet of a workbook.
    """
    from balance.games.guessing import gate as guessing
    from balance.games.zocken import gate as zocken
    from balance.gate.diff import diff_files

    project = Project.of(settings, sheet)

    def subjects(path: Path) -> list["Subject"]:
        return [_deck_subject(deck, project, players, seed) for deck in project.decks([path])]

    schemes, limits = (zocken.SCHEME, guessing.SCHEME), project.settings.check
    return diff_files(Path(old), Path(new), subjects, schemes, limits, players)


def _inspection(
    project: Project,
    paths: Sequence[File] | None,
    game: File | None,
    baseline: File | None,
    strict: bool,
    players: int | None,
    seed: int,
) -> "Inspection":
    from balance.gate.check import Inspection

    settings = project.settings
    has_decks = bool(paths or settings.decks.tasks or settings.decks.clues)
    if not (has_decks or game):
        raise BalanceError(
            say(
                "no deck to check; name its file, or set tasks or clues under [decks] in "
                "{config} (--config names one in another folder; `balance init` writes one)",
                config=CONFIG_NAME,
            )
        )
    loaded = project.decks(paths) if has_decks else ()
    decks = {(deck.path.resolve(), type(deck)): deck for deck in loaded}.values()
    subjects = [_deck_subject(deck, project, players, seed, needs_ids=True) for deck in decks]
    if game:
        subjects.append(_game_subject(Path(game), settings, players, seed))
    complete, path = has_decks and not paths, _baseline_path(baseline, settings)
    return Inspection(tuple(subjects), settings.check, seed, strict, complete, path)


def _deck_subject(
    deck: "Deck", project: Project, players: int | None, seed: int, needs_ids: bool = False
) -> "Subject":
    from balance.decks.deck import TaskDeck

    seats = project.plan(project.settings.check.players if players is None else players).players
    if isinstance(deck, TaskDeck):
        from balance.games.zocken.gate import require_ids, task_subject

        if needs_ids:
            require_ids(deck)
        return task_subject(deck, project.settings, seats, seed)
    from balance.games.guessing.gate import clue_subject

    return clue_subject(deck, project.settings, seats, seed)


def _game_subject(path: Path, settings: Settings, players: int | None, seed: int) -> "Subject":
    from balance.commands.own_game import own_lineup
    from balance.gate.own_game import game_subject
    from balance.sim.script import load_game

    game, usual = load_game(path), settings.check.players
    sizes = getattr(game, "players", [usual])
    if players is None:
        players = usual if usual in sizes else sizes[0]
    return game_subject(
        path,
        lambda seats, bots: own_lineup(game, plan(seats, settings=settings, bots=bots)),
        players,
        settings.check.games,
        seed,
    )


def _baseline_path(given: File | None, settings: Settings) -> Path:
    from balance.gate.baseline import DEFAULT_PATH

    return Path(given or settings.check.baseline or DEFAULT_PATH)


def _protect_inputs(outputs: Sequence[Path], project: Project, run: "Inspection") -> None:
    from balance.decks.project import protect
    from balance.decks.write.atomic import same_file
    from balance.gate.baseline import DEFAULT_PATH

    read = [DEFAULT_PATH, run.path, *(path for s in run.subjects for path in s.source.files)]
    protect(outputs, project.settings, project.config, read=read)
    for one, other in combinations(outputs, 2):
        if same_file(one, other):
            raise BalanceError(
                say("{path}: it is in use for another output; name another file", path=one)
            )
