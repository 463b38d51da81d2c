"""The whole command line. Importing a group adds its commands, in the order of the help.

Each command imports its work only when it runs, to start fast.
"""

# isort: off
from balance.cli import publishing, tasks, games, workbench, clues, quiz, gate  # noqa: F401
from balance.cli.parser import app

__all__ = ["app"]
