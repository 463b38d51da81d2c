"""The defaults that the command line and the Python functions share."""

from pathlib import Path

PROGRAM = "tabletop-balance"  # the distribution's name
PLAYERS = 4
REPORT_FOLDER = Path("reports/latest")
REPORT_FORMATS = "html,csv"
PAPER = "a4"
GAMES = 20_000
MOST_GAMES = 100_000_000
BOTS = "smart"
