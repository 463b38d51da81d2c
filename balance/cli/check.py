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
    from balance.regression import gate
    from balance.reporting.gate.outcome import Outcome
    from balance.reporting.gate.output import protect_outputs, write_outputs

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
        outcome = Outcome.of(result)
        write_outputs(outcome, files, config)
    console.show_check(outcome, format)
    raise Exit(0 if outcome.check.passed else 1)
