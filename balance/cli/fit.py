from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from balance.cli import console, options
from balance.reporting import defaults


def fit(
    log: Annotated[
        Path, Argument(metavar="LOG", help="One row a round: card, guessers, clues, solved.")
    ],
    out: options.NewDeck,
    deck: Annotated[
        Path | None,
        Option(
            "--deck",
            metavar="DECK",
            help="The clue deck that was played. Default: as named in balance.toml, else none.",
        ),
    ] = None,
    only: options.Only = None,
    force: options.Force = False,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
    sheet: Annotated[
        str | None,
        Option(
            "--sheet", callback=options.text, metavar="NAME", help="The deck's sheet in a workbook."
        ),
    ] = None,
    log_sheet: Annotated[
        str | None,
        Option(
            "--log-sheet",
            callback=options.text,
            metavar="NAME",
            help="The log's sheet in a workbook.",
        ),
    ] = None,
    expansions: options.Expansions = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Write a clue deck with strengths estimated from play tests.

    Each strength gets a 95% interval. The deck's own strengths count until play outweighs them.

    \b
    Examples:
      balance fit log.csv --deck clues.xlsx --out fitted.xlsx
      balance fit log.csv --out fitted.csv --set guessing.order=printed
    """
    from balance.decks.settings import load_settings
    from balance.reporting.fitting.answer import fit_answer, played
    from balance.reporting.run import plan

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    rounds, cards = played(log, deck, settings, sheet, log_sheet)
    with console.progress() as track:
        run = plan(defaults.PLAYERS, seed=seed, settings=settings, track=track)
        answer = fit_answer(rounds, cards, run, out, force, only)
    console.show(answer, format)
