from typing import Annotated

from typer import Option

from balance.cli import console, options
from balance.reporting import defaults


def tune(
    out: options.NewDeck,
    deck: options.DeckPath = None,
    vary: Annotated[
        str, Option("--vary", metavar="LIST", help="What else may change: dice, rolls or both.")
    ] = "",
    max_changes: Annotated[
        int | None, Option("--max-changes", metavar="N", help="Change at most so many cards.")
    ] = None,
    games: Annotated[
        int | None,
        Option(
            "--games",
            callback=options.games_limit,
            metavar="N",
            help="Games for each deck tried. Default: 200,000.",
        ),
    ] = None,
    bots: Annotated[
        str, Option("--bots", metavar="NAMES", help="One bot for all seats, or one for each.")
    ] = "simple",
    only: options.Only = None,
    force: options.Force = False,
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
    """Write a better-balanced copy of a task deck.

    Changes the chips of as few cards as it can, until harder cards never pay less. With --vary it
    also evens out how much each card helps or hurts. Cards marked in a "locked" column stay.
    With an expansion, only its cards change, to fit the base deck.

    \b
    Examples:
      balance tune cards.csv --out tuned.csv
      balance tune cards.xlsx --out tuned.xlsx --vary dice,rolls --max-changes 8
      balance tune cards.csv --with more.csv --out more-tuned.csv
    """
    from balance.decks.choose import task_deck
    from balance.decks.settings import load_settings
    from balance.reporting.run import plan
    from balance.reporting.tuning.answer import GAMES, brief_for, tuning_answer

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    cards = task_deck(deck, settings, sheet)
    with console.progress() as track:
        run = plan(players, seed=seed, settings=settings, track=track)
        brief = brief_for(run, vary, max_changes, GAMES if games is None else games, bots)
        answer = tuning_answer(cards, run, brief, out, force, only)
    console.show(answer, format)
