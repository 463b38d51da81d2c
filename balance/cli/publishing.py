"""The commands that write or show a whole deck."""

from pathlib import Path
from typing import Annotated

from typer import Option

from balance import defaults
from balance.cli import console, options
from balance.cli.parser import command
from balance.text.language import N_


@command(
    N_("Write a page of findings, tables and plots, and an odds table for players."),
    "balance report",
    "balance report cards.xlsx clues.csv --out review",
    "balance report cards.csv --players 3 --formats html,md",
    "balance report cards.csv --formats pdf --lang de",
    "balance report --game pig.py --players 2",
)
def report(
    shared: options.Shared,
    decks: options.DeckPaths = None,
    game: options.GameFile = None,
    logs: options.Logs = None,
    out: Annotated[
        Path, Option("--out", metavar="DIR", help=N_("The folder to write to."))
    ] = defaults.REPORT_FOLDER,
    formats: Annotated[
        str,
        Option(
            "--formats",
            metavar="LIST",
            help=N_("Any of html, md, csv, json, xlsx, pdf, svg and png, or all."),
        ),
    ] = defaults.REPORT_FORMATS,
    paper: Annotated[
        str | None,
        Option(
            "--paper",
            metavar="a4|letter",
            help=N_("For the PDF and the workbook. Default: publish.page, or a4."),
        ),
    ] = None,
    force: options.ForceOutput = False,
    players: options.Players = defaults.PLAYERS,
    trials: options.Trials = None,
    games: Annotated[
        int | None,
        Option(
            "--games",
            callback=options.games_limit,
            metavar="N",
            help=N_(
                "Whole games to play; 0 leaves them out. Default: 20,000, or fewer "
                "if they are long."
            ),
        ),
    ] = None,
    bots: options.Bots = None,
    seed: options.Seed = None,
    everything: options.Everything = False,
) -> None:
    """The flags of `balance report`."""
    from balance.api import report

    with options.for_game(shared, game).project(logs) as project:
        written = report(
            project,
            decks,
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
        )
    console.show(written, "table", everything)


@command(
    N_("Open a live page that shows the balance each time you save the deck."),
    "balance studio",
    "balance studio cards.xlsx",
    "balance studio cards.xlsx --with more.xlsx --lang de",
)
def studio(
    shared: options.Shared,
    decks: options.DeckPaths = None,
    logs: options.Logs = None,
    port: Annotated[
        int,
        Option(
            "--port",
            metavar="N",
            min=0,
            max=65535,
            show_default=False,
            help=N_("The port to listen on. Default: any free one."),
        ),
    ] = 0,
    no_open: Annotated[
        bool, Option("--no-open", help=N_("Only print the address; open no browser."))
    ] = False,
    players: options.Players = defaults.PLAYERS,
    seed: options.Seed = None,
) -> None:
    """The flags of `balance studio`."""
    from dataclasses import replace

    from balance.studio.app import serve

    with shared.project(logs, records=True) as project:
        quiet = replace(project, track=None)  # the page shows progress itself
    serve(
        quiet,
        decks or (),
        port=port,
        browser=not no_open,
        players=players,
        seed=seed,
        show=console.result,
        tell=console.tell,
    )


@command(
    N_(
        "Write a copy of a deck with its odds and verdicts in added columns.\n\n"
        "For Squib, nanDECK or a mail merge. Running it again replaces those columns."
    ),
    "balance annotate cards.xlsx --out print.xlsx",
    "balance annotate cards.xlsx --out print.csv --players 3 --lang de --force",
    "balance annotate cards.csv --with more.csv --only more.csv --out more-print.csv",
)
def annotate(
    shared: options.Shared,
    out: options.NewDeck,
    deck: options.DeckPath = None,
    logs: options.Logs = None,
    only: Annotated[
        Path | None,
        Option(
            "--only",
            metavar="FILE",
            help=N_("With expansions, the one file to annotate. Default: the first."),
        ),
    ] = None,
    force: options.Force = False,
    play: options.Playing = options.Play.BEST,
    players: options.Players = defaults.PLAYERS,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    """The flags of `balance annotate`."""
    from balance.api import annotate_deck

    with shared.project(logs) as project:
        result = annotate_deck(
            project, deck, out, players=players, play=play.value, seed=seed, force=force, only=only
        )
    console.show(result, format)


@command(
    N_(
        "Write a PDF of cards to cut out, or sheets of them for an online table.\n\n"
        "Text that is too long is shrunk to 6 pt at the least, and then runs on to a further card. "
        "[publish] gives the title, logo and page size."
    ),
    "balance print cards.xlsx --out cards.pdf",
    "balance print cards.xlsx --out cards.pdf --odds --paper letter",
    "balance print cards.xlsx --out cards.pdf --backs --bleed 3",
    "balance print cards.xlsx --out deck.png",
    "balance print cards.xlsx --out new.pdf --changed-since last-week.xlsx",
    name="print",
)
def print_cards(
    shared: options.Shared,
    out: Annotated[
        Path,
        Option(
            "--out",
            metavar="FILE",
            help=N_("The PDF to write. FILE.png writes FILE-1.png and so on, and FILE-back.png."),
        ),
    ],
    deck: options.DeckPath = None,
    odds: Annotated[bool, Option("--odds", help=N_("Put its odds on each task card."))] = False,
    backs: Annotated[
        bool, Option("--backs", help=N_("Add pages of backs, to print on both sides."))
    ] = False,
    bleed: Annotated[
        float,
        Option(
            "--bleed",
            metavar="MM",
            show_default=False,
            help=N_("A rim to cut off around each card, in millimetres; 3 is usual."),
        ),
    ] = 0,
    paper: Annotated[
        str | None,
        Option("--paper", metavar="a4|letter", help=N_("Default: publish.page, or a4.")),
    ] = None,
    changed_since: Annotated[
        list[Path] | None,
        Option(
            "--changed-since",
            metavar="OLD",
            help=N_("Only the cards that differ from this older deck; repeat for its expansions."),
        ),
    ] = None,
    force: options.ForceOutput = False,
    players: options.Players = defaults.PLAYERS,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    """The flags of `balance print`."""
    from balance.api import print_deck

    with shared.project() as project:
        result = print_deck(
            project,
            deck,
            out,
            odds=odds,
            backs=backs,
            bleed=bleed,
            paper=paper,
            changed_since=changed_since or (),
            force=force,
            players=players,
            seed=seed,
        )
    console.show(result, format)
