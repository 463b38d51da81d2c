"""`tune`: better rewards for a task deck, written to a new file."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from balance.commands.project import DeckSource, Project
from balance.decks.deck import pick_file
from balance.decks.project import protect_records
from balance.decks.settings import Settings
from balance.decks.write.edit import check_target, tuned_cells, write_deck
from balance.defaults import PLAYERS, TUNING_GAMES
from balance.errors import BalanceError, did_you_mean
from balance.games.zocken.analysis import TaskAnalysis, basis_of
from balance.games.zocken.seating import seat_bots
from balance.games.zocken.tuning import Brief, propose
from balance.run import Bots, Run
from balance.text.language import say
from balance.views.answer import Answer
from balance.views.tasks.tuned import tune_answer

if TYPE_CHECKING:
    import pandas as pd

_VARIABLE = ("chips", "dice", "rolls")


def run_tune(
    project: Project,
    deck: "DeckSource | None" = None,
    out: str | PathLike[str] | None = None,
    *,
    vary: str | Iterable[str] = (),
    max_changes: int | None = None,
    players: int = PLAYERS,
    games: int | None = None,
    bots: "Bots" = "simple",
    seed: int | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> Answer:
    cards, target = project.task_deck(deck), None if out is None else Path(out)
    run = project.plan(players, seed=seed)
    brief = _brief(run, vary, max_changes, TUNING_GAMES if games is None else games, bots)
    part = pick_file(cards, only, cards.files[-1], target)
    if target:
        protect_records(target, project.settings)
        check_target(target, force, part.path)
    if brief.games:
        cards.require_odds(run.players)
    tasks = TaskAnalysis(cards, run)
    dealt = [
        each if id in part.rows else replace(each, card=replace(each.card, locked=True))
        for id, each in tasks.in_play.items()
    ]
    proposal = propose(dealt, brief, run.step)
    warnings: list[str] = []
    if target:
        edits = tuned_cells(part, [each.card for each in proposal.after.cards])
        warnings += write_deck(part, target, edits, force)
    return tune_answer(tasks, brief, proposal, part, target, warnings)


def tune(
    deck: DeckSource,
    out: str | PathLike[str] | None = None,
    *,
    vary: str | Iterable[str] = (),
    max_changes: int | None = None,
    players: int = PLAYERS,
    games: int = TUNING_GAMES,
    bots: "Bots" = "simple",
    seed: int | None = None,
    settings: Settings | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> "pd.DataFrame":
    """A row for each card that should change. With `out`, the tuned deck is written there.

    Only chips change, unless `vary` names "dice" or "rolls". `games=0` plays none.
    Of several files shuffled together, `only` one is tuned and written: by default the last.
    """
    return run_tune(
        Project.of(settings),
        deck,
        out,
        vary=vary,
        max_changes=max_changes,
        players=players,
        games=games,
        bots=bots,
        seed=seed,
        force=force,
        only=only,
    ).table.frame()


def _brief(
    run: Run, vary: str | Iterable[str], limit: int | None, games: int, bots: "Bots"
) -> Brief:
    fields = _words(vary) if isinstance(vary, str) else list(vary)
    for word in fields:
        if word not in _VARIABLE:
            fix = did_you_mean(word, _VARIABLE) or say("name dice, rolls or both: dice,rolls")
            raise BalanceError(say('"{word}" cannot be varied; {fix}', word=word, fix=fix))
    for name, count in (("games", games), ("max-changes", 0 if limit is None else limit)):
        if not isinstance(count, int) or count < 0:
            raise BalanceError(
                say(
                    "{name} must be a whole number, 0 or more, not {given}",
                    name=name,
                    given=repr(count),
                )
            )
    return Brief(
        run.players,
        games,
        frozenset(fields) - {"chips"},
        limit,
        seat_bots(replace(run, bots=_words(bots) if isinstance(bots, str) else bots)),
        run.settings.rewards,
        run.settings.zocken,
        basis_of(run),
    )


def _words(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()
