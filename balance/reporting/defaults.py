"""The defaults that the command line and the Python functions share."""

from pathlib import Path

from balance.playing import USUAL_TABLE

PROGRAM = "tabletop-balance"  # the distribution's name
PLAYERS = USUAL_TABLE
REPORT_FOLDER = Path("reports/latest")
REPORT_FORMATS = "html,csv"
PAPER = "a4"
GAMES = 20_000
BOTS = "smart"
