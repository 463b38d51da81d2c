"""The flags of the commands for CI."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from balance.cli import console, options


class CheckFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MD = "md"
    JUNIT = "junit"
    GITHUB = "github"


def check(
    decks: Annotated[
        list[Path] | None,
        Argument(metavar="DECK", help="Default: as named in balance.toml.", show_default=False),
    ] = None,
    baseline: Annotated[
        Path | None, Option("--baseline", metavar="FILE", help="Default: reports/baseline.json.")
    ] = None,
    update: Annotated[
        bool, Option("--update", help="Make the decks as they stand the baseline.")
    ] = False,
    strict: Annotated[bool, Option("--strict", help="Fail on known findings too.")] = False,
    format: Annotated[
        CheckFormat, Option("--format", help="How to print the result.")
    ] = CheckFormat.TABLE,
    junit: Annotated[
        Path | None, Option("--junit", metavar="FILE", help="Also write JUnit XML.")
    ] = None,
    summary: Annotated[
        Path | None, Option("--summary", metavar="FILE", help="Also write a Markdown summary.")
    ] = None,
    players: options.CheckPlayers = None,
    *,
    seed: options.CheckSeed,
    sheet: options.Sheet = None,
    expansions: options.Expansions = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Has the balance been broken? The gate for CI.

    Exits with 1 if a design rule is newly broken or a figure has moved from the baseline, with 2
    on bad input, and otherwise with 0.

    \b
    Examples:
      balance check
      balance check --update
      balance check --format github --junit junit.xml --summary summary.md
    """
    from balance.decks.settings import load_settings
    from balance.gate import check as gate
    from balance.render.ci import protect_outputs, write_outputs
    from balance.views.gate import CheckOutcome

    with console.log(format):
        overrides = options.settings_from(overrides, columns, encoding, expansions)
        settings = load_settings(config, overrides)
        files = {"junit": junit, "md": summary}
        protect_outputs(files, settings, config, [baseline, *(decks or ())])
        run = partial(gate.update, project=load_settings(config)) if update else gate.check
        result = run(
            decks,
            settings,
            baseline=baseline,
            strict=strict,
            players=players,
            seed=seed,
            sheet=sheet,
        )
        outcome = CheckOutcome.of(result)
        write_outputs(outcome, files, config)
    console.show_check(outcome, format)
    raise Exit(0 if outcome.check.passed else 1)


def diff(
    old: Annotated[Path, Argument(metavar="OLD", help="A deck or a baseline.")],
    new: Annotated[Path, Argument(metavar="NEW", help="A deck or a baseline.")],
    players: options.CheckPlayers = None,
    *,
    seed: options.CheckSeed,
    format: options.OutputFormat = options.Format.TABLE,
    sheet: options.Sheet = None,
    expansions: options.Expansions = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """What did an edit do to the balance?

    Lists each change with its cause, the largest first. Differences are no failure: it exits
    with 0.

    \b
    Examples:
      balance diff old.csv new.csv
      balance diff reports/baseline.json cards/zocken.csv --format md
    """
    from balance.decks.settings import load_settings
    from balance.gate.drift import diff as compare
    from balance.views.gate import diff_answer

    with console.log(format):
        overrides = options.settings_from(overrides, columns, encoding, expansions)
        settings = load_settings(config, overrides)
        found = compare(old, new, settings, players=players, seed=seed, sheet=sheet)
    console.show(diff_answer(found, as_list=format is options.Format.TABLE), format)


def init(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="Default: the working folder.", show_default=False)
    ] = Path(),
    source: Annotated[
        str | None,
        Option(
            "--source",
            metavar="URL",
            help="The https address from which the workflow installs this tool. Default: where "
            "this copy came from, else a repository variable.",
        ),
    ] = None,
) -> None:
    """Start a project: decks, settings, a baseline and a GitHub workflow.

    If any of its files exists already, nothing is written.

    \b
    Examples:
      balance init my-game
    """
    from balance.commands.init import start_project

    console.result(console.laid_out(start_project(folder, source)))
