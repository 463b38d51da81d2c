"""The flags of the commands that work on one card."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from balance import defaults
from balance.cli import console, options
from balance.errors import BalanceError


def try_goal(
    goal: Annotated[
        str, Argument(metavar="GOAL", callback=options.text, help='In quotes, such as "kind >= 4".')
    ],
    dice: Annotated[str, Option("--dice", metavar="D", help="Such as 5, 2d8, 3..6 or 2..4d8.")],
    rolls: Annotated[
        str,
        Option(
            "--rolls",
            callback=options.text,
            metavar="R",
            help="Such as 3, unlimited, 1..4 or 1,3,unlimited.",
        ),
    ] = "1",
    keep: Annotated[
        str | None, Option("--keep", metavar="K", help="no, yes, lock, or a list. Default: no.")
    ] = None,
    who: Annotated[
        str, Option("--for", metavar="WHO", help="Who rolls: 1, 2 (a duel), all, or a list.")
    ] = "1",
    target: Annotated[
        str | None, Option("--target", metavar="P", help="Mark the variant nearest these odds.")
    ] = None,
    deck: Annotated[
        Path | None, Option("--deck", metavar="DECK", help="Say what it should pay in this deck.")
    ] = None,
    play: options.Playing = options.Play.BEST,
    players: options.Players = defaults.PLAYERS,
    trials: options.Trials = None,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
    sheet: options.Sheet = None,
    expansions: options.Expansions = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """The odds of one idea, without a file.

    Ranges and lists give a grid of up to 200 variants.

    \b
    Examples:
      balance try "kind >= 4" --dice 5 --rolls 3 --keep yes
      balance try "kind >= 4" --dice 4..6 --rolls 1..4 --keep yes,no --target 35%
      balance try "most sum" --dice 2d8 --for all --players 5 --deck cards.csv
    """
    from balance.analysis.idea import IdeaAnalysis, parse_target
    from balance.analysis.run import plan
    from balance.analysis.tasks import TaskAnalysis
    from balance.decks.settings import load_settings
    from balance.games.zocken.variants import variants
    from balance.goals.parse import parse_goal
    from balance.views.tasks.idea import try_answer

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    if expansions and not deck:
        raise BalanceError("--with adds to a deck; name that deck with --deck")
    idea = parse_goal(goal), variants(dice, rolls, "no" if keep is None else keep, who)
    with console.progress() as track:
        run, study = plan(players, trials, seed, settings, track, play.value), None
        if deck:
            from balance.decks.read.load import task_deck

            study = TaskAnalysis(task_deck(deck, settings, sheet), run)
        answer = try_answer(IdeaAnalysis(*idea, run, parse_target(target), study), keep is not None)
    console.show(answer.on(study.deck) if study else answer, format)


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
    from balance.decks.deck import pick_task
    from balance.decks.read.load import task_deck
    from balance.decks.settings import load_settings
    from balance.views.answer import starter_notice
    from balance.views.tasks.advice import advice_answer

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    cards = task_deck(deck, load_settings(config, overrides), sheet)
    task, seats = pick_task(cards, card, players)
    answer = advice_answer(
        task, seats, throws or (), calls or (), locked, beat, seat, starter_notice(cards)
    )
    console.show(answer.on(cards), format)


def goals() -> None:
    """The goal language on one screen.

    \b
    Example:
      balance goals
    """
    from balance.views.tasks.goal_language import crib

    console.result(crib())
