"""The flags of the commands that work on a deck."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from balance import defaults
from balance.cli import console, options
from balance.defaults import MOST_GAMES
from balance.text.language import say, speaking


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
    from balance.analysis.run import plan
    from balance.commands.report import publish
    from balance.decks.read import load as choose
    from balance.decks.settings import load_settings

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


def odds(
    deck: options.DeckPath = None,
    explain: Annotated[
        bool, Option("--explain", help="Say each goal back in words, with example throws.")
    ] = False,
    play: options.Playing = options.Play.BEST,
    players: options.Players = defaults.PLAYERS,
    trials: options.Trials = None,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
    lang: options.Lang = options.Language.EN,
    sheet: options.Sheet = None,
    expansions: options.Expansions = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """The odds of each card, exact and by Monte Carlo.

    \b
    Examples:
      balance odds cards.csv
      balance odds cards.csv --explain
      balance odds cards.csv --players 6 --trials 0
      balance odds cards.xlsx --sheet Tasks --format csv > odds.csv
    """
    from balance.analysis.run import plan
    from balance.analysis.tasks import TaskAnalysis
    from balance.decks.read.load import task_deck
    from balance.decks.settings import load_settings
    from balance.views.tasks.odds import odds_answer

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    with speaking(lang.value):
        cards = task_deck(deck, settings, sheet)
        with console.progress() as track:
            run = plan(players, trials, seed, settings, track, play.value)
            answer = odds_answer(TaskAnalysis(cards, run), explain)
        console.show(answer.on(cards), format)


def rewards(
    deck: options.DeckPath = None,
    play: options.Playing = options.Play.BEST,
    players: options.Players = defaults.PLAYERS,
    format: options.OutputFormat = options.Format.TABLE,
    lang: options.Lang = options.Language.EN,
    sheet: options.Sheet = None,
    expansions: options.Expansions = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Do harder cards pay more chips?

    Flags the fewest cards whose repricing puts the deck in order, and prices those that have no
    chips yet.

    \b
    Examples:
      balance rewards cards.csv
      balance rewards cards.csv --set rewards.harder_points=5
      balance rewards cards.csv --players 2 --format json
    """
    from balance.analysis.run import plan
    from balance.analysis.tasks import TaskAnalysis
    from balance.decks.read.load import task_deck
    from balance.decks.settings import load_settings
    from balance.views.tasks.rewards import rewards_answer

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    with speaking(lang.value):
        cards = task_deck(deck, settings, sheet)
        with console.progress() as track:
            run = plan(players, settings=settings, track=track, play=play.value)
            answer = rewards_answer(TaskAnalysis(cards, run))
        console.show(answer.on(cards), format)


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
    from balance.analysis.run import changed_settings, plan
    from balance.commands.simulate import simulation_answer
    from balance.decks.read import load as choose
    from balance.decks.settings import load_settings

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    changes = changed_settings(config, overrides, compare or ())
    decks = choose.decks([deck] if deck else [], settings, sheet)
    with console.progress() as track:
        run = plan(players, 0, seed, settings, track, games=games, bots=bots)
        answer = simulation_answer(decks, run, changes, trace)
    console.show(answer, format)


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
    from balance.analysis.run import plan
    from balance.commands.tune import GAMES, brief_for, tuning_answer
    from balance.decks.read.load import task_deck
    from balance.decks.settings import load_settings

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    cards = task_deck(deck, settings, sheet)
    with console.progress() as track:
        run = plan(players, seed=seed, settings=settings, track=track)
        brief = brief_for(run, vary, max_changes, GAMES if games is None else games, bots)
        answer = tuning_answer(cards, run, brief, out, force, only)
    console.show(answer, format)


def clues(
    deck: options.DeckPath = None,
    players: options.Players = defaults.PLAYERS,
    trials: options.Trials = None,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
    lang: options.Lang = options.Language.EN,
    sheet: options.Sheet = None,
    expansions: options.Expansions = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Which clue cards are too easy, too hard or swingy, and who scores.

    \b
    Examples:
      balance clues clues.csv
      balance clues clues.csv --players 3 --set guessing.order=printed
      balance clues clues.csv --format json
    """
    from balance.analysis.clues import ClueAnalysis
    from balance.analysis.run import plan
    from balance.decks.read.load import clue_deck
    from balance.decks.settings import load_settings
    from balance.views.clues.scores import clues_answer

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    with speaking(lang.value):
        cards = clue_deck(deck, settings, sheet)
        with console.progress() as track:
            answer = clues_answer(ClueAnalysis(cards, plan(players, trials, seed, settings, track)))
        console.show(answer.on(cards), format)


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
    from balance.analysis.run import plan
    from balance.commands.fit import fit_answer, played
    from balance.decks.settings import load_settings

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    rounds, cards = played(log, deck, settings, sheet, log_sheet)
    with console.progress() as track:
        run = plan(defaults.PLAYERS, seed=seed, settings=settings, track=track)
        answer = fit_answer(rounds, cards, run, out, force, only)
    console.show(answer, format)
