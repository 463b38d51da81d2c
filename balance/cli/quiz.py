"""The command that writes a quiz."""

from pathlib import Path
from typing import Annotated

from typer import Option

from balance import defaults
from balance.cli import console, options
from balance.cli.parser import command
from balance.text.language import N_


@command(
    N_(
        "Write a page on which a friend tests clue cards alone.\n\n"
        "It is one file that works offline. Friends save their rounds as files, which --log reads."
    ),
    "balance quiz clues.csv --out quiz.html",
    "balance quiz clues.csv --log rounds --cards 10 --out quiz.html --lang de",
)
def quiz(
    shared: options.Shared,
    out: Annotated[Path, Option("--out", metavar="FILE", help=N_("The HTML file to write."))],
    deck: options.DeckPath = None,
    logs: options.Logs = None,
    cards: Annotated[
        int,
        Option("--cards", metavar="N", help=N_("How many cards: those that most need testing.")),
    ] = defaults.QUIZ_CARDS,
    force: options.ForceOutput = False,
    players: options.Players = defaults.PLAYERS,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    """The flags of `balance quiz`."""
    from balance.api import write_quiz

    with shared.project(logs) as project:
        found = write_quiz(project, deck, out, cards=cards, players=players, seed=seed, force=force)
    console.show(found, format)
