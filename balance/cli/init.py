from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from balance.cli import console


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
    from balance.reporting.gate.start import start_project

    console.result(console.laid_out(start_project(folder, source)))
