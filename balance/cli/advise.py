from typing import Annotated

from typer import Option

from balance.cli import console, options
from balance.reporting import defaults


def advise(
    card: Annotated[
        str, Option("--card", callback=options.text, metavar="ID", help="The card's id or name.")
    ],
    deck: options.DeckPath = None,
    throws: Annotated[
        list[str] | None,
        Option("--throw", metavar="FACES", help="All the dice after a roll; once for each roll."),
    ] = None,
    calls: Annotated[
        list[str] | None,
        Option("--call", metavar="X", help="What was called; for `call each`, once a throw."),
    ] = None,
    locked: Annotated[
        str | None,
        Option("--locked", metavar="FACES", help="Dice locked before the last throw, or none."),
    ] = None,
    beat: Annotated[
        int | None, Option("--beat", metavar="SCORE", help="In a contest, the score to beat.")
    ] = None,
    seat: Annotated[
        int | None,
        Option("--seat", metavar="N", help="In a contest. Default: 0, or with --beat the last."),
    ] = None,
    players: options.Players = defaults.PLAYERS,
    format: options.OutputFormat = options.Format.TABLE,
    sheet: options.Sheet = None,
    expansions: options.Expansions = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """What to keep, call or do next, with the odds of every choice.

    \b
    Examples:
      balance advise --card full-house --throw 1,1,3,4,6
      balance advise --card full-house --throw 1,1,3,4,6 --throw 1,1,3,3,5
      balance advise cards.csv --card duel --throw 2,5,6 --beat 14
    """
    from balance.decks.choose import task_deck
    from balance.decks.pick import pick_task
    from balance.decks.settings import load_settings
    from balance.reporting.run import starter_notice
    from balance.reporting.workbench.advice import advice_answer

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    cards = task_deck(deck, load_settings(config, overrides), sheet)
    task, seats = pick_task(cards, card, players)
    answer = advice_answer(
        task, seats, throws or (), calls or (), locked, beat, seat, starter_notice(cards)
    )
    console.show(answer.on(cards), format)
