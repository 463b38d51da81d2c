"""Each command's help, examples and own flags. It imports its work when it runs, to start fast."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from balance import defaults
from balance.cli import console, options
from balance.cli.parser import app, command
from balance.text.language import N_

__all__ = ["app"]


@command(
    N_("Write a page of findings, tables and plots, and an odds table for players."),
    "balance report",
    "balance report cards.xlsx clues.csv --out review",
    "balance report cards.csv --players 3 --formats html,md",
    "balance report cards.csv --formats pdf --lang de",
)
def report(
    shared: options.Shared,
    decks: options.DeckPaths = None,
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
) -> None:
    from balance.commands.report import run_report

    with shared.project() as project:
        answer = run_report(
            project,
            decks,
            out,
            formats=formats,
            players=players,
            trials=trials,
            games=games,
            bots=bots,
            seed=seed,
            paper=paper,
            force=force,
        )
    console.show_report(answer)


@command(
    N_("Open a live page that shows the balance each time you save the deck."),
    "balance studio",
    "balance studio cards.xlsx",
    "balance studio cards.xlsx --with more.xlsx --lang de",
)
def studio(
    shared: options.Shared,
    decks: options.DeckPaths = None,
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
    from dataclasses import replace

    from balance.studio.app import serve

    with shared.project() as project:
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
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    from balance.commands.cards import run_odds

    with shared.project() as project:
        answer = run_odds(
            project,
            deck,
            players=players,
            trials=trials,
            seed=seed,
            play=play.value,
            explain=explain,
        )
    console.show(answer, format)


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
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    from balance.commands.cards import run_rewards

    with shared.project() as project:
        answer = run_rewards(project, deck, players=players, play=play.value)
    console.show(answer, format)


@command(
    N_("Play whole games: Zocken with a task deck, or the race with a clue deck."),
    "balance simulate cards.csv",
    "balance simulate cards.csv --games 100000 --bots expert,smart,smart,smart",
    "balance simulate cards.csv --compare zocken.last_round_draw=true",
    "balance simulate cards.csv --compare zocken.swap_cost=1..5 --plot swap.png",
    "balance simulate cards.csv --open-rules",
    "balance simulate cards.csv --prices",
    "balance simulate cards.csv --trace --seed 7",
    "balance simulate clues.csv --bots always,smart,smart,never",
    "balance simulate clues.csv --compare guessing.steal_points=5",
)
def simulate(
    shared: options.Shared,
    deck: options.DeckPath = None,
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
    compare: Annotated[
        list[str] | None,
        Option(
            "--compare",
            metavar="KEY=VALUE",
            help=N_(
                "Show what a rule change does; repeatable. Takes a range, KEY=2..6, or "
                'several changes at once, "A=1 and B=2".'
            ),
        ),
    ] = None,
    open_rules: Annotated[
        bool,
        Option("--open-rules", help=N_("Name the open rules whose other reading flips a verdict.")),
    ] = False,
    prices: Annotated[
        bool, Option("--prices", help=N_("Suggest what each chip action should cost."))
    ] = False,
    plot: Annotated[
        Path | None,
        Option("--plot", metavar="FILE", help=N_("Draw a range, or --prices, as a PNG or SVG.")),
    ] = None,
    force: options.ForceOutput = False,
    trace: Annotated[bool, Option("--trace", help=N_("Print one game, move by move."))] = False,
    players: options.Players = defaults.PLAYERS,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    from balance.commands.simulate import run_simulate

    with shared.project() as project:
        answer = run_simulate(
            project,
            deck,
            compare=compare or (),
            open_rules=open_rules,
            prices=prices,
            plot=plot,
            force=force,
            plain_run=format is options.Format.JSON,
            games=games,
            bots=bots,
            trace=trace,
            players=players,
            seed=seed,
        )
    console.show(answer, format)


@command(
    N_(
        "Write a better-balanced copy of a task deck.\n\n"
        "Changes the chips of as few cards as it can, until harder cards never pay less. With"
        " --vary it also evens out how much each card helps or hurts. Cards marked in a "
        '"locked" column stay. With an expansion, only its cards change, to fit the base '
        "deck."
    ),
    "balance tune cards.csv --out tuned.csv",
    "balance tune cards.xlsx --out tuned.xlsx --vary dice,rolls --max-changes 8",
    "balance tune cards.csv --with more.csv --out more-tuned.csv",
)
def tune(
    shared: options.Shared,
    out: options.NewDeck,
    deck: options.DeckPath = None,
    vary: Annotated[
        str, Option("--vary", metavar="LIST", help=N_("What else may change: dice, rolls or both."))
    ] = "",
    max_changes: Annotated[
        int | None, Option("--max-changes", metavar="N", help=N_("Change at most so many cards."))
    ] = None,
    games: Annotated[
        int | None,
        Option(
            "--games",
            callback=options.games_limit,
            metavar="N",
            help=N_("Games for each deck tried. Default: 200,000."),
        ),
    ] = None,
    bots: Annotated[
        str, Option("--bots", metavar="NAMES", help=N_("One bot for all seats, or one for each."))
    ] = "simple",
    only: options.Only = None,
    force: options.Force = False,
    players: options.Players = defaults.PLAYERS,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    from balance.commands.tune import run_tune

    with shared.project() as project:
        answer = run_tune(
            project,
            deck,
            out,
            vary=vary,
            max_changes=max_changes,
            players=players,
            games=games,
            bots=bots,
            seed=seed,
            force=force,
            only=only,
        )
    console.show(answer, format)


@command(
    N_("Which clue cards are too easy, too hard or swingy, and who scores."),
    "balance clues clues.csv",
    "balance clues clues.csv --players 3 --set guessing.order=printed",
    "balance clues clues.csv --format json",
)
def clues(
    shared: options.Shared,
    deck: options.DeckPath = None,
    players: options.Players = defaults.PLAYERS,
    trials: options.Trials = None,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    from balance.commands.cards import run_clues

    with shared.project() as project:
        answer = run_clues(project, deck, players=players, trials=trials, seed=seed)
    console.show(answer, format)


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
    from balance.commands.fit import run_fit

    with shared.project() as project:
        answer = run_fit(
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
    console.show(answer, format)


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
    from balance.commands.annotate import run_annotate

    with shared.project() as project:
        answer = run_annotate(
            project, deck, out, players=players, play=play.value, seed=seed, force=force, only=only
        )
    console.show(answer, format)


@command(
    N_(
        "Write a PDF of cards to cut out, one for each copy.\n\n"
        "Text that is too long is shrunk to 6 pt at the least, and then runs on to a further card. "
        "[publish] gives the title, logo and page size."
    ),
    "balance print cards.xlsx --out cards.pdf",
    "balance print cards.xlsx --out cards.pdf --odds --set publish.page=letter",
    "balance print cards.xlsx --out new.pdf --changed-since last-week.xlsx",
    name="print",
)
def print_cards(
    shared: options.Shared,
    out: Annotated[Path, Option("--out", metavar="FILE", help=N_("The PDF to write."))],
    deck: options.DeckPath = None,
    odds: Annotated[bool, Option("--odds", help=N_("Put its odds on each task card."))] = False,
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
    from balance.commands.printing import run_print

    with shared.project() as project:
        answer = run_print(
            project,
            deck,
            out,
            odds=odds,
            changed_since=changed_since or (),
            force=force,
            players=players,
            seed=seed,
        )
    console.show(answer, format)


@command(
    N_(
        "Has the balance been broken? The gate for CI.\n\n"
        "Exits with 1 if a design rule is newly broken or a figure has moved from the "
        "baseline, with 2 on bad input, and otherwise with 0."
    ),
    "balance check",
    "balance check --update",
    "balance check --format github --junit junit.xml --summary summary.md",
)
def check(
    shared: options.Shared,
    decks: Annotated[
        list[Path] | None,
        Argument(metavar="DECK", help=N_("Default: as named in balance.toml."), show_default=False),
    ] = None,
    baseline: Annotated[
        Path | None,
        Option("--baseline", metavar="FILE", help=N_("Default: reports/baseline.json.")),
    ] = None,
    update: Annotated[
        bool, Option("--update", help=N_("Make the decks as they stand the baseline."))
    ] = False,
    strict: Annotated[bool, Option("--strict", help=N_("Fail on known findings too."))] = False,
    format: Annotated[
        options.CheckFormat, Option("--format", help=N_("How to print the result."))
    ] = options.CheckFormat.TABLE,
    junit: Annotated[
        Path | None, Option("--junit", metavar="FILE", help=N_("Also write JUnit XML."))
    ] = None,
    summary: Annotated[
        Path | None, Option("--summary", metavar="FILE", help=N_("Also write a Markdown summary."))
    ] = None,
    force: options.ForceOutput = False,
    players: options.CheckPlayers = None,
    *,
    seed: options.CheckSeed,
) -> None:
    from balance.commands.gate import run_check

    with console.log(format), shared.project() as project:
        answer = run_check(
            project,
            decks,
            baseline=baseline,
            update=update,
            strict=strict,
            players=players,
            seed=seed,
            junit=junit,
            summary=summary,
            force=force,
        )
    console.show_check(answer, format)
    raise Exit(0 if answer.check.passed else 1)


@command(
    N_(
        "What did an edit do to the balance?\n\n"
        "Lists each change with its cause, the largest first. Differences are no failure: it "
        "exits with 0."
    ),
    "balance diff old.csv new.csv",
    "balance diff reports/baseline.json cards/zocken.csv --format md",
)
def diff(
    shared: options.Shared,
    old: Annotated[Path, Argument(metavar="OLD", help=N_("A deck or a baseline."))],
    new: Annotated[Path, Argument(metavar="NEW", help=N_("A deck or a baseline."))],
    players: options.CheckPlayers = None,
    *,
    seed: options.CheckSeed,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    from balance.commands.gate import run_diff

    with console.log(format), shared.project() as project:
        answer = run_diff(
            project, old, new, players=players, seed=seed, as_list=format is options.Format.TABLE
        )
    console.show(answer, format)


@command(
    N_(
        "Start a project: decks, settings, a baseline and a GitHub workflow.\n\n"
        "If any of its files exists already, nothing is written."
    ),
    "balance init my-game",
)
def init(
    folder: Annotated[
        Path, Argument(metavar="DIR", help=N_("Default: the working folder."), show_default=False)
    ] = Path(),
    source: Annotated[
        str | None,
        Option(
            "--source",
            metavar="URL",
            help=N_(
                "The https address from which the workflow installs this tool. Default: where "
                "this copy came from, else a repository variable."
            ),
        ),
    ] = None,
) -> None:
    from balance.commands.init import run_init

    console.result(console.laid_out(run_init(folder, source)))


@command(
    N_(
        "The odds of one idea, without a file.\n\n"
        "Ranges and lists give a grid of up to 200 variants."
    ),
    'balance try "kind >= 4" --dice 5 --rolls 3 --keep yes',
    'balance try "kind >= 4" --dice 4..6 --rolls 1..4 --keep yes,no --target 35%',
    'balance try "most sum" --dice 2d8 --for all --players 5 --deck cards.csv',
    name="try",
)
def try_goal(
    shared: options.Shared,
    goal: Annotated[
        str,
        Argument(metavar="GOAL", callback=options.text, help=N_('In quotes, such as "kind >= 4".')),
    ],
    dice: Annotated[
        str,
        Option(
            "--dice", callback=options.text, metavar="D", help=N_("Such as 5, 2d8, 3..6 or 2..4d8.")
        ),
    ],
    rolls: Annotated[
        str,
        Option(
            "--rolls",
            callback=options.text,
            metavar="R",
            help=N_("Such as 3, unlimited, 1..4 or 1,3,unlimited."),
        ),
    ] = "1",
    keep: Annotated[
        str | None,
        Option(
            "--keep",
            callback=options.text,
            metavar="K",
            help=N_('no, yes, lock, "yes, reroll 2", or a list. Default: no.'),
        ),
    ] = None,
    who: Annotated[
        str, Option("--for", metavar="WHO", help=N_("Who rolls: 1, 2 (a duel), all, or a list."))
    ] = "1",
    target: Annotated[
        str | None,
        Option(
            "--target",
            metavar="P",
            help=N_(
                "Mark the variant nearest these odds or this mean score, or all within a range "
                "such as 30..40%."
            ),
        ),
    ] = None,
    deck: Annotated[
        Path | None,
        Option("--deck", metavar="DECK", help=N_("Say what it should pay in this deck.")),
    ] = None,
    play: options.Playing = options.Play.BEST,
    players: options.Players = defaults.PLAYERS,
    trials: options.Trials = None,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    from balance.commands.cards import run_try

    with shared.project() as project:
        answer = run_try(
            project,
            goal,
            dice,
            rolls,
            keep,
            who,
            players=players,
            target=target,
            deck=deck,
            play=play.value,
            trials=trials,
            seed=seed,
        )
    console.show(answer, format)


@command(
    N_(
        "Find new cards with the odds that you ask for.\n\n"
        "Each has a ready text and a reward. With a deck and no --odds, it fills the deck's gaps."
    ),
    "balance invent --odds 20..30%",
    "balance invent --odds 30..40% --for 2 --count 5 --deck cards.csv",
    "balance invent --deck cards.csv",
)
def invent(
    shared: options.Shared,
    odds: Annotated[
        str | None,
        Option("--odds", callback=options.text, metavar="P", help=N_("Such as 20..30% or 35%.")),
    ] = None,
    count: Annotated[
        int, Option("--count", metavar="N", help=N_("How many cards, up to 50."))
    ] = 10,
    deck: Annotated[
        Path | None,
        Option(
            "--deck",
            metavar="DECK",
            help=N_("Price them for this deck, and repeat none of its cards."),
        ),
    ] = None,
    dice: Annotated[
        str | None,
        Option(
            "--dice", callback=options.text, metavar="D", help=N_("Such as 5, 2d8, 3..6 or 2..4d8.")
        ),
    ] = None,
    rolls: Annotated[
        str | None,
        Option(
            "--rolls",
            callback=options.text,
            metavar="R",
            help=N_("Such as 3, unlimited, 1..4 or 1,3,unlimited."),
        ),
    ] = None,
    keep: Annotated[
        str | None,
        Option("--keep", callback=options.text, metavar="K", help=N_("no, yes, lock, or a list.")),
    ] = None,
    who: Annotated[
        str | None,
        Option("--for", metavar="WHO", help=N_("Who rolls: 1, 2 (a duel), all, or a list.")),
    ] = None,
    players: options.Players = defaults.PLAYERS,
    seed: Annotated[
        int | None, Option("--seed", metavar="S", help=N_("Another seed gives other cards."))
    ] = None,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    from balance.commands.invent import run_invent

    with shared.project() as project:
        answer = run_invent(
            project,
            odds,
            deck,
            count=count,
            dice=dice,
            rolls=rolls,
            keep=keep,
            who=who,
            players=players,
            seed=seed,
        )
    console.show(answer, format)


@command(
    N_("What to keep, call or do next, with the odds of every choice."),
    "balance advise --card full-house --throw 1,1,3,4,6",
    "balance advise --card full-house --throw 1,1,3,4,6 --throw 1,1,3,3,5",
    "balance advise cards.csv --card duel --throw 2,5,6 --beat 14",
    'balance advise --goal "kind >= 4" --dice 5 --rolls 3 --keep yes --throw 2,2,3,5,5',
)
def advise(
    shared: options.Shared,
    card: Annotated[
        str | None,
        Option("--card", callback=options.text, metavar="ID", help=N_("The card's id or name.")),
    ] = None,
    deck: options.DeckPath = None,
    goal: Annotated[
        str | None,
        Option(
            "--goal",
            callback=options.text,
            metavar="GOAL",
            help=N_("In place of a deck and --card."),
        ),
    ] = None,
    dice: Annotated[
        str | None,
        Option(
            "--dice", callback=options.text, metavar="D", help=N_("With --goal: such as 5 or 2d8.")
        ),
    ] = None,
    rolls: Annotated[
        str | None,
        Option(
            "--rolls",
            callback=options.text,
            metavar="R",
            help=N_("With --goal: such as 3 or unlimited. Default: 1."),
        ),
    ] = None,
    keep: Annotated[
        str | None,
        Option(
            "--keep",
            callback=options.text,
            metavar="K",
            help=N_("With --goal: no, yes or lock, and any rules. Default: no."),
        ),
    ] = None,
    who: Annotated[
        str | None,
        Option("--for", metavar="WHO", help=N_("With --goal: 1, 2 (a duel) or all. Default: 1.")),
    ] = None,
    throws: Annotated[
        list[str] | None,
        Option(
            "--throw",
            metavar="FACES",
            help=N_(
                "All the dice after a roll; once for each roll. Write a colour as red:6, a die "
                "that was kept as 6*, and one then placed on line 2 as 6@2."
            ),
        ),
    ] = None,
    calls: Annotated[
        list[str] | None,
        Option("--call", metavar="X", help=N_("What was called; for `call each`, once a throw.")),
    ] = None,
    locked: Annotated[
        str | None,
        Option("--locked", metavar="FACES", help=N_("Dice locked before the last throw, or none.")),
    ] = None,
    beat: Annotated[
        int | None, Option("--beat", metavar="SCORE", help=N_("In a contest, the score to beat."))
    ] = None,
    seat: Annotated[
        int | None,
        Option(
            "--seat", metavar="N", help=N_("In a contest. Default: 0, or with --beat the last.")
        ),
    ] = None,
    players: options.Players = defaults.PLAYERS,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    from balance.commands.cards import run_advise

    with shared.project() as project:
        answer = run_advise(
            project,
            card,
            deck,
            goal=goal,
            dice=dice,
            rolls=rolls,
            keep=keep,
            who=who,
            throws=throws or (),
            calls=calls or (),
            locked=locked,
            beat=beat,
            seat=seat,
            players=players,
        )
    console.show(answer, format)


@command(N_("The goal language on one screen."), "balance goals")
def goals() -> None:
    from balance.commands.cards import run_goals

    console.result(run_goals())
