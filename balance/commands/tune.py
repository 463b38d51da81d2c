"""Tunes a task deck, writes it to a new file, and says what changed."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from balance.analysis.run import Bots, Run, bot_name, plan, seat_bots
from balance.analysis.tasks import TaskAnalysis
from balance.decks.deck import Deck, TaskDeck, pick_file
from balance.decks.settings import Settings
from balance.decks.write.edit import check_target, tuned_cells, write_deck
from balance.defaults import PLAYERS
from balance.errors import BalanceError, did_you_mean
from balance.games.zocken.tuning import Brief, propose
from balance.views.answer import Answer, finding_records
from balance.views.page import Finding, Findings
from balance.views.tasks.tuning import changes, comparison, figures, tuning_findings

if TYPE_CHECKING:
    import pandas as pd

GAMES = 200_000
_VARIABLE = ("chips", "dice", "rolls")


def tune(
    deck: Deck,
    out: str | PathLike[str] | None = None,
    *,
    vary: str | Iterable[str] = (),
    max_changes: int | None = None,
    players: int = PLAYERS,
    games: int = GAMES,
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
    if not isinstance(deck, TaskDeck):
        raise BalanceError("only a task deck from load_deck can be tuned")
    run = plan(players, seed=seed, settings=settings)
    brief = brief_for(run, vary, max_changes, games, bots)
    target = None if out is None else Path(out)
    return tuning_answer(deck, run, brief, target, force, only).table.frame()


def brief_for(
    run: Run,
    vary: str | Iterable[str],
    limit: int | None,
    games: int,
    bots: "Bots",
) -> Brief:
    fields = _words(vary) if isinstance(vary, str) else list(vary)
    for word in fields:
        if word not in _VARIABLE:
            fix = did_you_mean(word, _VARIABLE) or "name dice, rolls or both: dice,rolls"
            raise BalanceError(f'"{word}" cannot be varied; {fix}')
    for name, count in (("games", games), ("max-changes", 0 if limit is None else limit)):
        if not isinstance(count, int) or count < 0:
            raise BalanceError(f"{name} must be a whole number, 0 or more, not {count!r}")
    return Brief(
        run.players,
        games,
        frozenset(fields) - {"chips"},
        limit,
        seat_bots(replace(run, bots=_words(bots) if isinstance(bots, str) else bots)),
        run.settings.rewards,
        run.settings.zocken,
        run.basis,
    )


def _words(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def tuning_answer(
    deck: TaskDeck,
    run: Run,
    brief: Brief,
    out: Path | None,
    force: bool,
    only: str | PathLike[str] | None = None,
) -> Answer:
    part = pick_file(deck, only, deck.files[-1], out)
    if out:
        check_target(out, force, part.path)
    study = TaskAnalysis(deck, run)
    others = tuple(each for each in deck.files if each is not part)
    dealt = [
        each if id in part.rows else replace(each, card=replace(each.card, locked=True))
        for id, each in study.in_play.items()
    ]
    proposal = propose(dealt, brief, run.step)
    warnings = study.warnings()
    if out:
        edits = tuned_cells(part, [each.card for each in proposal.after.cards])
        warnings += [Finding("warning", text) for text in write_deck(part, out, edits, force)]
    table = changes(proposal, study.names)
    findings = tuning_findings(proposal, brief, study.names, out, others)
    bots = list(map(bot_name, brief.bots))
    document = study.about() | {
        "out": str(out),
        "tuned": part.name,
        "vary": sorted(brief.vary),
        "games": brief.games if proposal.before.outcome else 0,
        "bots": bots,
        "seed": run.seed,
        "changes": table.records(),
        "before": figures(proposal.before),
        "after": figures(proposal.after),
        "findings": finding_records(findings),
        "warnings": finding_records(warnings),
    }
    blocks = (table, comparison(proposal, brief, bots), Findings(findings))
    return Answer(study.notices(), table, document, blocks, tuple(warnings)).on(deck)
