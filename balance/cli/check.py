import io
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from balance.cli import console, options
from balance.errors import BalanceError


class CheckFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MD = "md"
    JUNIT = "junit"
    GITHUB = "github"


Players = Annotated[
    int | None,
    Option("--players", metavar="N", help="Table size, 2 to 6. Default: check.players, or 4."),
]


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
    players: Players = None,
    seed: options.Seed = None,
    sheet: options.Sheet = None,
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
    from balance.decks.settings import CONFIG_NAME, load_settings
    from balance.regression import gate
    from balance.reporting.gate.github import defused
    from balance.reporting.gate.outcome import Outcome
    from balance.reporting.gate.output import render, write_outputs
    from balance.reporting.page import Finding, Findings
    from balance.sampling import DEFAULT_SEED

    if format is not CheckFormat.TABLE and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    with _errors_for_a_log(annotate=format is CheckFormat.GITHUB):
        result = (gate.update if update else gate.check)(
            decks,
            load_settings(config, overrides or ()),
            baseline=baseline,
            strict=strict,
            players=players,
            seed=DEFAULT_SEED if seed is None else seed,
            sheet=sheet,
        )
        outcome = Outcome.of(result)
        write_outputs(outcome, {"junit": junit, "md": summary}, config or Path(CONFIG_NAME))
    if outcome.deck_warnings and format is not CheckFormat.GITHUB:
        warnings = Findings(tuple(Finding("warning", text) for text in outcome.deck_warnings))
        console.tell(defused(console.laid_out([warnings])))
    console.result(render(outcome, format, shutil.get_terminal_size().columns))
    raise Exit(0 if outcome.check.passed else 1)


@contextmanager
def _errors_for_a_log(annotate: bool) -> Iterator[None]:
    """An error may quote a card, and a CI runner reads commands on stderr too."""
    from balance.reporting.gate.github import command, defused

    try:
        yield
    except BalanceError as error:
        if annotate:
            console.result(command("error", str(error), "balance check could not run"))
        raise BalanceError(defused(str(error).replace("\r", " "))) from None
