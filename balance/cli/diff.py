from pathlib import Path
from typing import Annotated

from typer import Argument

from balance.cli import console, options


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
    from balance.regression.diff import diff as compare
    from balance.reporting.gate.changes import diff_answer

    with console.log(format):
        overrides = options.settings_from(overrides, columns, encoding, expansions)
        settings = load_settings(config, overrides)
        found = compare(old, new, settings, players=players, seed=seed, sheet=sheet)
    console.show(diff_answer(found, as_list=format is options.Format.TABLE), format)
