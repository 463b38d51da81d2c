from typing import Annotated

from typer import Option

from balance.cli import console, options
from balance.playing import MOST_GAMES
from balance.reporting import defaults


def simulate(
    deck: options.DeckPath = None,
    games: Annotated[
        int,
        Option(
            "--games",
            callback=options.games_limit,
            metavar="N",
            help=f"Games to play, up to {MOST_GAMES:,}.",
        ),
    ] = defaults.GAMES,
    bots: options.Bots = None,
    compare: Annotated[
        list[str] | None,
        Option("--compare", metavar="KEY=VALUE", help="Show what a rule change does; repeatable."),
    ] = None,
    trace: Annotated[bool, Option("--trace", help="Print one game, move by move.")] = False,
    players: options.Players = defaults.PLAYERS,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
    sheet: options.Sheet = None,
    expansions: options.Expansions = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Play whole games: Zocken with a task deck, or the race with a clue deck.

    \b
    Examples:
      balance simulate cards.csv
      balance simulate cards.csv --games 100000 --bots smart,simple,simple,simple
      balance simulate cards.csv --compare zocken.last_round_draw=false
      balance simulate cards.csv --trace --seed 7
      balance simulate clues.csv --bots always,smart,smart,never
      balance simulate clues.csv --compare guessing.steal_points=5
    """
    from balance.decks import choose
    from balance.decks.settings import load_settings
    from balance.reporting.changes import changed_settings
    from balance.reporting.run import plan
    from balance.reporting.simulation import simulation_answer

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    changes = changed_settings(config, overrides, compare or ())
    decks = choose.decks([deck] if deck else [], settings, sheet)
    with console.progress() as track:
        run = plan(players, 0, seed, settings, track, games=games, bots=bots)
        answer = simulation_answer(decks, run, changes, trace)
    console.show(answer, format)
