"""Picks the game that `simulate` plays, and puts the run's questions to it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from balance import defaults
from balance.errors import BalanceError
from balance.games.guessing.race.setup import POLICIES
from balance.games.zocken.play.setup import BOTS
from balance.project.project import DeckSource, Project
from balance.run import Run, listed_bots
from balance.text.language import N_, say
from balance.text.numbers import listed, whole
from balance.text.phrase import phrase

if TYPE_CHECKING:
    from balance.games.guessing.race.simulator import RaceSimulator
    from balance.games.guessing.scoring.result import CluesResult
    from balance.games.zocken.simulate.simulator import ZockenSimulator
    from balance.project.own_game import GameSource, OwnSimulator
    from balance.sim.compare import Reply, WhatIf

    AnySimulator = OwnSimulator | RaceSimulator | ZockenSimulator

Plotted = TypeVar("Plotted", bound="Reply | CluesResult")


# By the table of settings that a game plays by.
_WRONG_SETTING = {
    "zocken": N_(
        "--compare {change}: this setting does not affect a game with a task deck; "
        "compare one of [zocken], as in zocken.bank=48"
    ),
    "guessing": N_(
        "--compare {change}: this setting does not affect a game with a clue deck; "
        "compare one of [guessing], as in guessing.track=60"
    ),
    "game": N_("--compare {change}: this is none of your game's settings; compare one of those"),
}


def check_questions(
    asked: Sequence[WhatIf],
    open_rules: bool,
    prices: bool,
    fair_start: bool,
    plot: Path | None,
    trace: bool,
) -> None:
    """Refuses flags of `simulate` that do not go together."""
    if trace and asked:
        raise BalanceError(
            say("--trace shows one game; change its rules with --set, not --compare")
        )
    flags = {
        "--compare": asked,
        "--open-rules": open_rules,
        "--prices": prices,
        "--fair-start": fair_start,
        "--trace": trace,
    }
    if len(given := [flag for flag, on in flags.items() if on]) > 1:
        raise BalanceError(
            say("{flags} each need a run of their own; --set changes a rule", flags=listed(given))
        )
    if plot and not (prices or any(each.key for each in asked)):
        raise BalanceError(
            say("--plot draws a sweep; add --prices, or a range as in --compare KEY=30..40")
        )
    if plot:
        check_plot(plot)


def check_plot(plot: Path) -> None:
    """Refuses a name that is no picture's."""
    if plot.suffix.lower() not in (".png", ".svg"):
        raise BalanceError(say("--plot {path}: the name must end in .png or .svg", path=plot))


def pick_simulator(
    project: Project,
    run: Run,
    source: DeckSource | None,
    game: GameSource | None,
    changes: Collection[str] = (),
) -> AnySimulator:
    """Of two decks the task deck is played, unless the bots, changes or expansions are a race's."""
    from balance.games.guessing.deck.deck import ClueDeck
    from balance.games.zocken.deck.deck import TaskDeck

    if run.games == 0:
        most = whole(defaults.MOST_GAMES)
        raise BalanceError(say("games must be from 1 to {most}, not 0", most=most))
    if game:
        from balance.project.own_game import OwnSimulator

        if source:
            raise BalanceError(say("--game takes no deck; let the game's file load its own"))
        _check_changes(changes, "game")
        return OwnSimulator(game, run)
    decks = project.written_decks([] if source is None else [source])
    racing = names_policies(run) or any(label.startswith("guessing.") for label in changes)
    racing |= project.sets("decks.log")
    if added := run.settings.decks.expansions:
        tasks = [part.path for deck in decks if isinstance(deck, TaskDeck) for part in deck.files]
        racing |= not any(Path(path) in tasks for path in added)
    deck = project.judged(min(decks, key=lambda deck: isinstance(deck, ClueDeck) != racing))
    if isinstance(deck, ClueDeck):
        from balance.games.guessing.race.simulator import RaceSimulator

        _check_changes(changes, "guessing")
        return RaceSimulator(deck, replace(run, settings=project.for_deck(deck).settings))
    from balance.games.zocken.analysis import TaskAnalysis
    from balance.games.zocken.simulate.simulator import ZockenSimulator

    _check_changes(changes, "zocken")
    return ZockenSimulator(TaskAnalysis(project.task_deck(deck), run))


def pick_for_fair_start(
    project: Project, run: Run, source: DeckSource | None, game: GameSource | None
) -> AnySimulator:
    """As `pick_simulator`, but a start that cannot be played gives way to a level one."""
    from msgspec import structs

    from balance.games.zocken.fair_start.tables import with_playable_start

    def pick(rules: object) -> AnySimulator:
        settings = structs.replace(run.settings, zocken=rules)
        return pick_simulator(project, replace(run, settings=settings), source, game)

    return with_playable_start(pick, run.settings.zocken, run.players)


def _check_changes(changes: Iterable[str], table: str) -> None:
    for change in changes:
        if not change.startswith(f"{table}."):
            raise BalanceError(say(_WRONG_SETTING[table], change=change))


def ask_open_rules(simulator: AnySimulator) -> Reply:
    """Plays each open rule the other way, to see which flips a verdict."""
    from balance.project.own_game import OwnSimulator
    from balance.sim.open_rules import try_open_rules

    if isinstance(simulator, OwnSimulator):
        raise _only_ours("--open-rules")
    return try_open_rules(simulator, simulator.other_readings())


def ask_prices(simulator: AnySimulator) -> Reply:
    """Tries other prices for Zocken's chip actions."""
    from balance.games.zocken.simulate.price_result import suggest_prices
    from balance.games.zocken.simulate.simulator import ZockenSimulator
    from balance.project.own_game import OwnSimulator

    if isinstance(simulator, ZockenSimulator):
        return suggest_prices(simulator)
    if isinstance(simulator, OwnSimulator):
        raise _only_ours("--prices")
    raise BalanceError(
        say(
            "--prices needs a task deck, as a race has no chip actions; "
            "try --compare guessing.steal_points=5..15"
        )
    )


def ask_fair_start(simulator: AnySimulator, run: Run) -> Reply:
    """Searches starting chips that even out the seats of a game with a task deck."""
    from balance.games.zocken.fair_start.result import propose_start
    from balance.games.zocken.simulate.simulator import ZockenSimulator
    from balance.project.own_game import OwnSimulator

    if isinstance(simulator, ZockenSimulator):
        return propose_start(simulator, run.settings.zocken)
    if isinstance(simulator, OwnSimulator):
        raise _only_ours("--fair-start")
    raise BalanceError(
        say(
            "--fair-start needs a task deck, as a race has no starting chips to share out; "
            "let each player read first in turn, or try another rule with --compare"
        )
    )


def _only_ours(flag: str) -> BalanceError:
    return BalanceError(say("{flag} needs a deck; with --game, use --compare", flag=flag))


def with_plot(reply: Plotted, path: Path, force: bool) -> Plotted:
    """Writes the reply's plot, and adds a notice that says so."""
    from balance.render.pictures import as_pictures
    from balance.sheets.write.outputs import write_outputs

    if not (plot := reply.plot()):
        return reply
    (picture,) = as_pictures(
        plot, [path.suffix[1:].lower()], list(map(str, reply.notices))
    ).values()
    write_outputs({path: picture}, force)
    return replace(reply, notices=(*reply.notices, phrase("Wrote {path}", path=path)))


def names_policies(run: Run) -> bool:
    """Whether a bot is named that only a race has."""
    return any(bot in POLICIES and bot not in BOTS for bot in listed_bots(run))


def names_task_bots(run: Run) -> bool:
    """Whether a bot is named that only Zocken has."""
    return any(callable(bot) or (bot in BOTS and bot not in POLICIES) for bot in listed_bots(run))
