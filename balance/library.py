"""The documented Python functions: each calls a command, with settings in place of a project."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from msgspec import structs

from balance import defaults
from balance.api import (
    annotate_deck,
    check_project,
    clues,
    fit_log,
    odds,
    print_deck,
    report,
    rewards,
    simulate_games,
    try_goal,
    tune_deck,
)
from balance.defaults import BOTS, PLAYERS, TUNING_GAMES
from balance.errors import BalanceError
from balance.project.project import DeckSource, Project
from balance.run import Bots
from balance.settings import Settings
from balance.sim.statistics import DEFAULT_SEED
from balance.text.language import say, speaking

if TYPE_CHECKING:
    import pandas as pd

    from balance.game import Game
    from balance.games.zocken.variants import Choices
    from balance.gate.result import Check
    from balance.odds import solve as solver
    from balance.odds.induction import Play
    from balance.settings import Settings
    from balance.sim.frames import Simulation
    from balance.sim.result import GamesResult


def solve(
    goal: str,
    dice: int | str,
    rolls: int | str | None = 1,
    keep: str | bool = "no",
    players: int | str = 1,
    *,
    table: int = PLAYERS,
    play: Play = "best",
    settings: Settings | None = None,
) -> solver.Odds:
    """The odds of one card.

    `rolls` may be "unlimited", and `keep` may have rules, as in "yes, stuck(1)".
    `players` is how many seats roll, or "all" for the whole `table`.
    `settings` say whether the extra roll may take a throw back.
    """
    from balance.odds import solve as solver

    odds = solver.solve(goal, dice, rolls, keep, players, table=table, play=play)
    return odds.under(Project.of(settings).settings.zocken.take_back)


def odds_table(
    deck: DeckSource,
    players: int = PLAYERS,
    *,
    trials: int = 0,
    seed: int | None = None,
    settings: Settings | None = None,
    play: Play = "best",
    explain: bool = False,
) -> pd.DataFrame:
    """Each card's odds. With `trials`, the Monte Carlo check fills the `mc_` columns."""
    project = Project.of(settings)
    found = odds(
        project, deck, players=players, trials=trials, seed=seed, play=play, explain=explain
    )
    return found.table().frame()


def rewards_table(
    deck: DeckSource,
    players: int = PLAYERS,
    *,
    settings: Settings | None = None,
    play: Play = "best",
) -> pd.DataFrame:
    """Each card's verdict, with a suggested reward and the range that fits."""
    return rewards(Project.of(settings), deck, players=players, play=play).table().frame()


def try_table(
    goal: str,
    dice: Choices,
    rolls: Choices = 1,
    keep: Choices = "no",
    who: Choices = 1,
    *,
    players: int = PLAYERS,
    target: str | float | None = None,
    deck: DeckSource | None = None,
    play: Play = "best",
    trials: int = 0,
    seed: int | None = None,
    settings: Settings | None = None,
) -> pd.DataFrame:
    """A row for each variant of an idea. `who` rolls (1, 2 or "all") at a table of `players`.

    `dice`, `rolls`, `keep` and `who` each take one value, several, or text such as "3..6".
    """
    found = try_goal(
        Project.of(settings),
        goal,
        dice,
        rolls,
        keep,
        who,
        players=players,
        target=target,
        deck=deck,
        play=play,
        trials=trials,
        seed=seed,
    )
    return found.table().frame()


def clues_table(
    deck: DeckSource,
    players: int = PLAYERS,
    *,
    trials: int = 0,
    seed: int | None = None,
    settings: Settings | None = None,
) -> pd.DataFrame:
    """Each clue card's chance of being solved at each position, and who scores what."""
    found = clues(Project.of(settings), deck, players=players, trials=trials, seed=seed)
    return found.table().frame()


def simulate(
    deck: DeckSource | Game,
    games: int = defaults.GAMES,
    *,
    players: int = defaults.PLAYERS,
    bots: Bots | None = None,
    seed: int | None = None,
    settings: Settings | None = None,
) -> Simulation:
    """Play whole games with a deck, or of a game of your own, such as an imported module.

    `bots` is one bot for all seats or one for each. A bot is a name or a function, and with a clue
    deck it is a steal policy.
    """
    from balance.sim.frames import Simulation

    given: Any = deck  # a path is always a deck, so that no file is run unasked
    cards, game = (None, given) if hasattr(deck, "play") else (given, None)
    result = simulate_games(
        Project.of(settings), cards, game=game, games=games, bots=bots, players=players, seed=seed
    )
    return Simulation.of(cast("GamesResult", result))


def tune(
    deck: DeckSource,
    out: str | PathLike[str] | None = None,
    *,
    vary: str | Iterable[str] = (),
    max_changes: int | None = None,
    players: int = PLAYERS,
    games: int = TUNING_GAMES,
    bots: Bots = BOTS,
    seed: int | None = None,
    settings: Settings | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> pd.DataFrame:
    """A row for each card that should change. With `out`, the tuned deck is written there.

    Only chips change, unless `vary` names "dice" or "rolls". `games=0` plays none.
    Of several files shuffled together, `only` one is tuned and written: by default the last.
    """
    return (
        tune_deck(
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
        )
        .table()
        .frame()
    )


def fit(
    log: str | PathLike[str],
    deck: DeckSource | None = None,
    out: str | PathLike[str] | None = None,
    *,
    sheet: str | None = None,
    seed: int | None = None,
    settings: Settings | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> pd.DataFrame:
    """A row for each clue, with its strength estimated from the log; `sheet` is the log's.

    With `out`, the fitted deck is written there. Warnings are in the frame's `attrs["warnings"]`.
    Of several files shuffled together, `only` one is written: by default the last that was played.
    """
    project = Project.of(settings)
    if deck is None:  # here that means no deck, not the settings' deck
        unnamed = structs.replace(project.settings.decks, clues=None, expansions=())
        project = Project(structs.replace(project.settings, decks=unnamed))
    found = fit_log(project, log, deck, out, log_sheet=sheet, seed=seed, force=force, only=only)
    frame = found.table().frame()
    frame.attrs["warnings"] = [each.text for each in found.warnings]
    return frame


def annotate(
    deck: DeckSource,
    out: str | PathLike[str] | None = None,
    *,
    players: int = PLAYERS,
    play: Play = "best",
    seed: int | None = None,
    settings: Settings | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> pd.DataFrame:
    """Each card's `balance_…` columns. With `out`, a copy of the deck that has them is written.

    Of several files shuffled together, `only` one is annotated: by default the first.
    """
    project = Project.of(settings)
    return (
        annotate_deck(
            project, deck, out, players=players, play=play, seed=seed, force=force, only=only
        )
        .table()
        .frame()
    )


def print_cards(
    deck: DeckSource,
    out: str | PathLike[str],
    *,
    odds: bool = False,
    backs: bool = False,
    bleed: float = 0,
    paper: str | None = None,
    changed_since: DeckSource | None = None,
    players: int = PLAYERS,
    seed: int | None = None,
    settings: Settings | None = None,
    lang: str = "en",
    force: bool = False,
) -> tuple[str, ...]:
    """Write a PDF of cards to cut out, and return the warnings, such as of text that is too long.

    If `out` ends in .png, it writes sheets for an online table instead: FILE-1.png and so on, and
    FILE-back.png. In a PDF, `backs` adds pages of backs, and `bleed` is in millimetres.
    `paper` is "a4" or "letter", in place of the settings' page.
    With `changed_since`, only the cards that this older deck lacks; if there are none, no file.
    A file that is not our own output, or was edited since, is replaced only with `force`.
    """
    old = [] if changed_since is None else [changed_since]
    with speaking(lang):
        printed = print_deck(
            Project.of(settings),
            deck,
            out,
            odds=odds,
            backs=backs,
            bleed=bleed,
            paper=paper,
            changed_since=old,
            players=players,
            seed=seed,
            force=force,
        )
        return tuple(found.text for found in printed.warnings)


def write_report(
    decks: DeckSource | Iterable[DeckSource] | Game,
    out: str | PathLike[str] = defaults.REPORT_FOLDER,
    *,
    formats: str | Iterable[str] = defaults.REPORT_FORMATS,
    players: int = defaults.PLAYERS,
    trials: int | None = None,
    games: int | None = None,
    bots: Bots | None = None,
    seed: int | None = None,
    settings: Settings | None = None,
    lang: str = "en",
    paper: str | None = None,
    force: bool = False,
) -> tuple[Path, ...]:
    """Write the report on one deck or several into the folder `out`, and return its files.

    In place of decks it takes a game of your own, such as an imported module. A file that is not
    from a report, or was edited since, is replaced only with `force`.
    """
    given: Any = decks  # a path is always a deck, so that no file is run unasked
    game = given if hasattr(given, "play") else None
    chosen = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    with speaking(lang):
        if not chosen:
            raise BalanceError(
                say('a report needs decks, as in write_report(load_deck("cards.csv"))')
            )
        return report(
            Project.of(settings),
            None if game else chosen,
            out,
            game=game,
            formats=formats,
            players=players,
            trials=trials,
            games=games,
            bots=bots,
            seed=seed,
            paper=paper,
            force=force,
        ).files


def check(
    paths: Sequence[str | PathLike[str]] | None = None,
    settings: Settings | None = None,
    *,
    game: str | PathLike[str] | None = None,
    baseline: str | PathLike[str] | None = None,
    strict: bool = False,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    sheet: str | None = None,
) -> Check:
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
    return check_project(
        Project.of(settings, sheet),
        paths,
        game=game,
        baseline=baseline,
        strict=strict,
        players=players,
        seed=seed,
    )
