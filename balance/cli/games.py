"""The command that plays whole games."""

from pathlib import Path
from typing import Annotated

from typer import Option

from balance import defaults
from balance.cli import console, options
from balance.cli.parser import command
from balance.text.language import N_


@command(
    N_("Play whole games: Zocken with a task deck, or the race with a clue deck."),
    "balance simulate cards.csv",
    "balance simulate cards.csv --games 100000 --bots expert,smart,smart,smart",
    "balance simulate cards.csv --compare zocken.last_round_draw=true",
    "balance simulate cards.csv --compare zocken.swap_cost=1..5 --plot swap.png",
    "balance simulate cards.csv --open-rules",
    "balance simulate cards.csv --prices",
    "balance simulate cards.csv --fair-start --players 3",
    "balance simulate cards.csv --trace --seed 7",
    "balance simulate clues.csv --bots always,smart,smart,never",
    "balance simulate clues.csv --compare guessing.steal_points=5",
    "balance simulate --game pig.py --players 2 --compare target=50",
)
def simulate(
    shared: options.Shared,
    deck: options.DeckPath = None,
    game: options.GameFile = None,
    logs: options.Logs = None,
    games: Annotated[
        int,
        Option(
            "--games",
            callback=options.games_limit,
            metavar="N",
            help=N_("Games to play, up to 100,000,000."),
        ),
    ] = defaults.GAMES,
    bots: options.Bots = None,
    compare: options.Compare = None,
    open_rules: Annotated[
        bool,
        Option("--open-rules", help=N_("Name the open rules whose other reading flips a verdict.")),
    ] = False,
    prices: Annotated[
        bool, Option("--prices", help=N_("Suggest what each chip action should cost."))
    ] = False,
    fair_start: Annotated[
        bool, Option("--fair-start", help=N_("Suggest starting chips that even out the seats."))
    ] = False,
    plot: Annotated[
        Path | None,
        Option("--plot", metavar="FILE", help=N_("Draw a range, or --prices, as a PNG or SVG.")),
    ] = None,
    force: options.ForceOutput = False,
    trace: Annotated[bool, Option("--trace", help=N_("Print one game, move by move."))] = False,
    players: options.Players = defaults.PLAYERS,
    seed: options.Seed = None,
    everything: options.Everything = False,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    """The flags of `balance simulate`."""
    from balance.api import simulate_games

    with options.for_game(shared, game).project(logs) as project:
        result = simulate_games(
            project,
            deck,
            game=game,
            compare=compare or (),
            open_rules=open_rules,
            prices=prices,
            fair_start=fair_start,
            plot=plot,
            force=force,
            plain_run=format is options.Format.JSON,
            one_screen=format is options.Format.TABLE and not everything,
            games=games,
            bots=bots,
            trace=trace,
            players=players,
            seed=seed,
        )
    console.show(result, format, everything)
