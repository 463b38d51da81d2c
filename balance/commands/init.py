"""`init`: starts a project."""

from pathlib import Path
from typing import TYPE_CHECKING

from balance.commands.gate import run_check
from balance.commands.project import Project

if TYPE_CHECKING:
    from balance.init import NewProject


def init(folder: Path, source: str | None = None) -> "NewProject":
    """Writes decks, settings, a baseline, and a workflow that installs this tool from `source`."""
    from balance.init import start_project

    return start_project(
        folder, source, lambda config: run_check(Project.load(config), update=True)
    )
