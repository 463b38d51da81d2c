"""The commands for CI."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from balance.cli import console, options
from balance.cli.parser import command
from balance.errors import BalanceError
from balance.text.language import N_, say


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
    game: Annotated[
        Path | None,
        Option(
            "--game",
            metavar="FILE.py",
            help=N_("Check a game of your own, beside any decks. This runs the file's code."),
        ),
    ] = None,
    logs: options.Logs = None,
    baseline: Annotated[
        Path | None,
        Option("--baseline", metavar="FILE", help=N_("Default: reports/baseline.json.")),
    ] = None,
    update: Annotated[
        bool,
        Option(
            "--update", help=N_("Record the changes in the baseline. New design faults still fail.")
        ),
    ] = False,
    accept: Annotated[
        bool, Option("--accept", help=N_("With --update: also record new design faults as known."))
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
    everything: options.Everything = False,
    players: options.CheckPlayers = None,
    *,
    seed: options.CheckSeed,
) -> None:
    """Runs the gate, and exits with 1 if it fails."""
    from balance.api import check_project

    with console.log(format), options.for_game(shared, game).project(logs) as project:
        if accept and not update:
            raise BalanceError(say("--accept changes the baseline, so it needs --update too"))
        found = check_project(
            project,
            decks,
            game=game,
            baseline=baseline,
            update=update,
            accept=accept,
            strict=strict,
            players=players,
            seed=seed,
            junit=junit,
            summary=summary,
            force=force,
        )
    console.show_check(found, "screen" if format == "table" and not everything else format)
    raise Exit(0 if found.passed else 1)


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
    """Lists the changes between two files."""
    from balance import api

    with console.log(format), shared.project() as project:
        found = api.diff(
            old, new, project.settings, players=players, seed=seed, sheet=project.sheet
        )
    console.show_check(found, format)


@command(
    N_(
        "Start a project: decks, settings, a baseline and a GitHub workflow.\n\n"
        "If any of its files exists already, nothing is written."
    ),
    "balance init my-game",
    "balance init my-game --kind market",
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
    kind: Annotated[
        str,
        Option(
            "--kind",
            metavar="KIND",
            help=N_(
                "zocken starts with a Zocken deck and a clue deck. market starts with a dice "
                "game that has face-up cards and is won by chips."
            ),
        ),
    ] = "zocken",
) -> None:
    """Starts a project, and says what was written."""
    from balance.api import init as start

    console.result(console.laid_out(start(folder, source, kind).blocks()))
