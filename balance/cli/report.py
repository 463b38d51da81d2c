from pathlib import Path
from typing import Annotated

from typer import Option

from balance.cli import console, options
from balance.language import say, speaking
from balance.reporting import defaults


def report(
    decks: options.DeckPaths = None,
    out: Annotated[
        Path, Option("--out", metavar="DIR", help="The folder to write to.")
    ] = defaults.REPORT_FOLDER,
    formats: Annotated[
        str,
        Option(
            "--formats",
            metavar="LIST",
            help="Any of html, md, csv, json, xlsx, pdf, svg and png, or all.",
        ),
    ] = defaults.REPORT_FORMATS,
    paper: Annotated[
        str, Option("--paper", metavar="a4|letter", help="For the PDF and the workbook.")
    ] = defaults.PAPER,
    players: options.Players = defaults.PLAYERS,
    trials: options.Trials = None,
    games: Annotated[
        int | None,
        Option(
            "--games",
            callback=options.games_limit,
            metavar="N",
            help=f"Whole games to play; 0 leaves them out. Default: {defaults.GAMES:,}, or fewer "
            "if they are long.",
        ),
    ] = None,
    bots: options.Bots = None,
    seed: options.Seed = None,
    lang: options.Lang = options.Language.EN,
    sheet: options.Sheet = None,
    expansions: options.Expansions = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Write a page of findings, tables and plots, and an odds table for players.

    \b
    Examples:
      balance report
      balance report cards.xlsx clues.csv --out review
      balance report cards.csv --players 3 --formats html,md
      balance report cards.csv --formats pdf --lang de
    """
    from balance.decks import choose
    from balance.decks.settings import load_settings
    from balance.reporting.report import publish
    from balance.reporting.run import plan

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    with speaking(lang.value):
        chosen = choose.decks(decks or [], settings, sheet)
        with console.progress() as track:
            run = plan(players, trials, seed, settings, track, games=games, bots=bots)
            written = publish(chosen, out, formats, run, paper)
        console.remark(written.notices, written.warnings)
        console.result(console.laid_out(written.summary))
        console.result(
            "\n" + "".join(say("Wrote {path}", path=path) + "\n" for path in written.files)
        )
