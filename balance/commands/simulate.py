"""`simulate`: picks the game, and asks its simulator what the flags ask."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance import defaults
from balance.commands.project import DeckSource, Project
from balance.errors import BalanceError
from balance.results.result import Result
from balance.run import Bots, Run
from balance.settings import Settings
from balance.text.language import N_, say
from balance.text.numbers import listed, whole
from balance.text.phrase import phrase

if TYPE_CHECKING:
    from balance.commands.own_game import GameSource, OwnSimulator
    from balance.game import Game
    from balance.games.guessing.race.simulator import RaceSimulator
    from balance.games.zocken.simulate.simulator import ZockenSimulator
    from balance.sim.compare import Reply, WhatIf
    from balance.sim.frames import Simulation

    AnySimulator = OwnSimulator | RaceSimulator | ZockenSimulator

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


def simulate(
    deck: "DeckSource | Game",
    games: int = defaults.GAMES,
    *,
    players: int = defaults.PLAYERS,
    bots: "Bots | None" = None,
    seed: int | None = None,
    settings: Settings | None = None,
) -> "Simulation":
    """Play whole games with a deck, or of a game of your own, such as an imported module.

    `bots` is one bot for all seats or one for each. A bot is a name or a function, and with a clue
    deck it is a steal policy.
    """
    from balance.sim.frames import Simulation

    project = Project.of(settings)
    run = project.plan(players, 0, seed, games=games, bots=bots)
    given: Any = deck  # a path is always a deck, so that no file is run unasked
    sources = (None, given) if hasattr(deck, "play") else (given, None)
    return Simulation.of(_simulator(project, run, *sources).result())


def simulate_games(
    project: Project,
    deck: "DeckSource | None" = None,
    *,
    game: "GameSource | None" = None,
    games: int = defaults.GAMES,
    bots: "Bots | None" = None,
    compare: Iterable[str] = (),
    open_rules: bool = False,
    prices: bool = False,
    plot: Path | None = None,
    plain_run: bool = False,
    trace: bool = False,
    players: int = defaults.PLAYERS,
    seed: int | None = None,
    force: bool = False,
) -> Result:
    """Plays whole games with a deck, or of the user's own `game`.

    `compare` holds changes of the settings, as "KEY=VALUE", "KEY=LOW..HIGH" or "A=1 and B=2". That,
    `open_rules` and `prices` get their answer alone, unless `plain_run` asks for the usual figures
    too, which takes time.
    """
    from balance.commands.own_game import qualified
    from balance.decks.write.outputs import check_outputs
    from balance.sim.compare import comparisons, what_if

    asked = list({each.text: each for each in map(what_if, compare)}.values())
    _check_flags(asked, open_rules, prices, plot, trace)
    check_outputs([plot] if plot else [], force)
    changes = {
        label: (tuple(map(qualified, each)) if game else each, question.text)
        for question in asked
        for label, each in question.variants.items()
    }
    settings = {label: project.changed(*each) for label, each in changes.items()}
    run = project.plan(players, 0, seed, games=games, bots=bots)
    changed = [change for each, _ in changes.values() for change in each]
    simulator = _simulator(project, run, deck, game, changed)
    if trace:
        return simulator.trace()
    if asked:
        # A change that cannot be played fails here, before any game is.
        variants = {label: simulator.variant(label, each) for label, each in settings.items()}
        reply: Reply = comparisons(simulator, asked, variants)
    elif open_rules or prices:
        reply = _open_rules(simulator) if open_rules else _prices(simulator)
    else:
        return simulator.result()
    if plot:
        reply = _drawn(reply, plot, force)
    return reply.added_to(simulator.result()) if plain_run else reply


def _check_flags(
    asked: Sequence["WhatIf"], open_rules: bool, prices: bool, plot: Path | None, trace: bool
) -> None:
    if trace and asked:
        raise BalanceError(
            say("--trace shows one game; change its rules with --set, not --compare")
        )
    flags = {"--compare": asked, "--open-rules": open_rules, "--prices": prices, "--trace": trace}
    if len(given := [flag for flag, on in flags.items() if on]) > 1:
        raise BalanceError(
            say("{flags} each need a run of their own; --set changes a rule", flags=listed(given))
        )
    if plot and not (prices or any(each.key for each in asked)):
        raise BalanceError(
            say("--plot draws a sweep; add --prices, or a range as in --compare KEY=30..40")
        )
    if plot and plot.suffix.lower() not in (".png", ".svg"):
        raise BalanceError(say("--plot {path}: the name must end in .png or .svg", path=plot))


def _simulator(
    project: Project,
    run: Run,
    source: "DeckSource | None",
    game: "GameSource | None",
    changes: Collection[str] = (),
) -> "AnySimulator":
    """Of two decks the task deck is played, unless the bots, changes or expansions are a race's."""
    from balance.commands.bots import names_policies
    from balance.decks.deck import ClueDeck, TaskDeck

    if run.games == 0:
        most = whole(defaults.MOST_GAMES)
        raise BalanceError(say("games must be from 1 to {most}, not 0", most=most))
    if game:
        from balance.commands.own_game import OwnSimulator

        if source:
            raise BalanceError(say("--game takes no deck; let the game's file load its own"))
        _check_changes(changes, "game")
        return OwnSimulator(game, run)
    decks = project.decks([] if source is None else [source])
    racing = names_policies(run) or any(label.startswith("guessing.") for label in changes)
    if added := run.settings.decks.expansions:
        tasks = [part.path for deck in decks if isinstance(deck, TaskDeck) for part in deck.files]
        racing |= not any(Path(path) in tasks for path in added)
    deck = min(decks, key=lambda deck: isinstance(deck, ClueDeck) != racing)
    if isinstance(deck, ClueDeck):
        from balance.games.guessing.race.simulator import RaceSimulator

        _check_changes(changes, "guessing")
        return RaceSimulator(deck, run)
    from balance.games.zocken.analysis import TaskAnalysis
    from balance.games.zocken.simulate.simulator import ZockenSimulator

    _check_changes(changes, "zocken")
    return ZockenSimulator(TaskAnalysis(project.task_deck(deck), run))


def _check_changes(changes: Iterable[str], table: str) -> None:
    for change in changes:
        if not change.startswith(f"{table}."):
            raise BalanceError(say(_WRONG_SETTING[table], change=change))


def _open_rules(simulator: "AnySimulator") -> "Reply":
    from balance.commands.own_game import OwnSimulator
    from balance.sim.open_rules import try_open_rules

    if isinstance(simulator, OwnSimulator):
        raise _only_ours("--open-rules")
    return try_open_rules(simulator, simulator.other_readings())


def _prices(simulator: "AnySimulator") -> "Reply":
    from balance.commands.own_game import OwnSimulator
    from balance.games.zocken.simulate.price_result import suggest_prices
    from balance.games.zocken.simulate.simulator import ZockenSimulator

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


def _only_ours(flag: str) -> BalanceError:
    return BalanceError(say("{flag} needs a deck; with --game, use --compare", flag=flag))


def _drawn(reply: "Reply", path: Path, force: bool) -> "Reply":
    """Writes the reply's plot, and adds a notice that says so."""
    from balance.decks.write.outputs import write_outputs
    from balance.render.report import as_pictures

    if not (plot := reply.plot()):
        return reply
    (picture,) = as_pictures(
        plot, [path.suffix[1:].lower()], list(map(str, reply.notices))
    ).values()
    write_outputs({path: picture}, force)
    return replace(reply, notices=(*reply.notices, phrase("Wrote {path}", path=path)))
