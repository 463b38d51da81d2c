"""The commands for a clue deck."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from balance import defaults
from balance.cli import console, options
from balance.cli.parser import command
from balance.text.language import N_


@command(
    N_("Which clue cards are too easy, too hard or swingy, and who scores."),
    "balance clues clues.csv",
    "balance clues clues.csv --players 3 --set guessing.order=printed",
    "balance clues clues.csv --compare guessing.slots=10 --compare guessing.order=printed",
    "balance clues clues.csv --reader-share 25%",
    "balance clues clues.csv --format json",
)
def clues(
    shared: options.Shared,
    deck: options.DeckPath = None,
    logs: options.Logs = None,
    players: options.Players = defaults.PLAYERS,
    compare: options.Compare = None,
    reader_share: Annotated[
        str | None,
        Option(
            "--reader-share",
            metavar="SHARE",
            help=N_("Propose a table of points that gives the reader this share, such as 25%."),
        ),
    ] = None,
    plot: Annotated[
        Path | None,
        Option("--plot", metavar="FILE", help=N_("Draw the points by position, as a PNG or SVG.")),
    ] = None,
    force: options.ForceOutput = False,
    trials: options.Trials = None,
    seed: options.Seed = None,
    everything: options.Everything = False,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    """The flags of `balance clues`."""
    from balance.api import clues

    with shared.project(logs) as project:
        found = clues(
            project,
            deck,
            players=players,
            trials=trials,
            seed=seed,
            compare=compare or (),
            reader_share=reader_share,
            plot=plot,
            force=force,
        )
    console.show(found, format, everything)


@command(
    N_(
        "Write a clue deck with strengths estimated from play tests.\n\n"
        "Each strength gets a 95% interval. The deck's own strengths count until play "
        "outweighs them."
    ),
    "balance fit log.csv --deck clues.xlsx --out fitted.xlsx",
    "balance fit log.csv --out fitted.csv --set guessing.order=printed",
)
def fit(
    shared: options.Shared,
    out: options.NewDeck,
    log: Annotated[
        Path | None,
        Argument(
            metavar="LOG",
            help=N_(
                "One row a round: card, guessers, clues, solved. Default: as named in "
                "balance.toml, else the studio's."
            ),
            show_default=False,
        ),
    ] = None,
    deck: Annotated[
        Path | None,
        Option(
            "--deck",
            metavar="DECK",
            help=N_("The clue deck that was played. Default: as named in balance.toml, else none."),
        ),
    ] = None,
    players: options.Players = defaults.PLAYERS,
    only: options.Only = None,
    force: options.Force = False,
    seed: options.Seed = None,
    everything: options.Everything = False,
    format: options.OutputFormat = options.Format.TABLE,
    log_sheet: Annotated[
        str | None,
        Option(
            "--log-sheet",
            callback=options.text,
            metavar="NAME",
            help=N_("The log's sheet in a workbook."),
        ),
    ] = None,
) -> None:
    """The flags of `balance fit`."""
    from balance.api import fit_log

    with shared.project() as project:
        found = fit_log(
            project,
            log,
            deck,
            out,
            players=players,
            log_sheet=log_sheet,
            seed=seed,
            force=force,
            only=only,
        )
    console.show(found, format, everything)
