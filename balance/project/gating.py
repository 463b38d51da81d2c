"""Turns a project's decks and its own game into what the gate inspects."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, cast

from balance.errors import BalanceError
from balance.project.project import Project
from balance.run import plan
from balance.settings import CONFIG_NAME, Settings
from balance.text.language import say

if TYPE_CHECKING:
    from balance.games.guessing.deck.deck import ClueDeck
    from balance.gate.check import Inspection
    from balance.gate.subject import Subject
    from balance.sheets.deck import Deck


File = str | PathLike[str]


def inspection(
    project: Project,
    paths: Sequence[File] | None,
    game: File | None,
    baseline: File | None,
    strict: bool,
    players: int | None,
    seed: int,
) -> Inspection:
    """Loads what `check` is to inspect: the decks named or the project's, and any game."""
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
    subjects = [deck_subject(deck, project, players, seed, needs_ids=True) for deck in decks]
    if game:
        subjects.append(_game_subject(Path(game), settings, players, seed))
    complete, path = has_decks and not paths, baseline_path(baseline, settings)
    return Inspection(tuple(subjects), settings.check, seed, strict, complete, path)


def deck_subject(
    deck: Deck, project: Project, players: int | None, seed: int, needs_ids: bool = False
) -> Subject:
    """What the gate measures of a deck, by its game."""
    from balance.games.zocken.deck.deck import TaskDeck

    seats = project.plan(project.settings.check.players if players is None else players).players
    if isinstance(deck, TaskDeck):
        from balance.games.zocken.gate import require_ids, task_subject

        if needs_ids:
            require_ids(deck)
        subject = task_subject(deck, project.settings, seats, seed)
    else:
        from balance.games.guessing.gate import clue_subject

        clues = cast("ClueDeck", deck)
        written, played = (project.for_deck(each).settings for each in (clues.written, clues))
        subject = clue_subject(clues, written, seats, seed, played)
    standing, _ = project.settings.warnings.sift(subject.source.warnings)
    return replace(subject, source=replace(subject.source, warnings=standing))


def _game_subject(path: Path, settings: Settings, players: int | None, seed: int) -> Subject:
    from balance.gate.own_game import game_subject
    from balance.project.own_game import own_lineup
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


def baseline_path(given: File | None, settings: Settings) -> Path:
    """The baseline that was named, or else the settings', or else the usual one."""
    from balance.gate.baseline import DEFAULT_PATH

    return Path(given or settings.check.baseline or DEFAULT_PATH)


def protect_inputs(outputs: Sequence[Path], project: Project, run: Inspection) -> None:
    """Refuses outputs that are files of the project, or the same file twice."""
    from balance.gate.baseline import DEFAULT_PATH
    from balance.project.files import protect
    from balance.sheets.write.atomic import same_file

    read = [DEFAULT_PATH, run.path, *(path for s in run.subjects for path in s.source.files)]
    protect(outputs, project.settings, project.config, read=read)
    for one, other in combinations(outputs, 2):
        if same_file(one, other):
            raise BalanceError(
                say("{path}: it is in use for another output; name another file", path=one)
            )
