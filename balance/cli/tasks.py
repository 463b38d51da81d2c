"""The commands that judge a task deck's cards."""

from typing import Annotated

from typer import Option

from balance import defaults
from balance.cli import console, options
from balance.cli.parser import command
from balance.text.language import N_


@command(
    N_("The odds of each card, exact and by Monte Carlo."),
    "balance odds cards.csv",
    "balance odds cards.csv --explain",
    "balance odds cards.csv --players 6 --trials 0",
    "balance odds cards.xlsx --sheet Tasks --format csv > odds.csv",
)
def odds(
    shared: options.Shared,
    deck: options.DeckPath = None,
    explain: Annotated[
        bool, Option("--explain", help=N_("Say each goal back in words, with example throws."))
    ] = False,
    play: options.Playing = options.Play.BEST,
    players: options.Players = defaults.PLAYERS,
    trials: options.Trials = None,
    seed: options.Seed = None,
    everything: options.Everything = False,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    """The flags of `balance odds`."""
    from balance import api

    with shared.project() as project:
        answer = api.odds(
            project,
            deck,
            players=players,
            trials=trials,
            seed=seed,
            play=play.value,
            explain=explain,
        )
    console.show(answer, format, everything)


@command(
    N_(
        "Do harder cards pay more chips?\n\n"
        "Flags the fewest cards whose repricing puts the deck in order, and prices those that"
        " have no chips yet."
    ),
    "balance rewards cards.csv",
    "balance rewards cards.csv --set rewards.harder_points=5",
    "balance rewards cards.csv --players 2 --format json",
)
def rewards(
    shared: options.Shared,
    deck: options.DeckPath = None,
    play: options.Playing = options.Play.BEST,
    players: options.Players = defaults.PLAYERS,
    everything: options.Everything = False,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    """The flags of `balance rewards`."""
    from balance import api

    with shared.project() as project:
        answer = api.rewards(project, deck, players=players, play=play.value)
    console.show(answer, format, everything)
