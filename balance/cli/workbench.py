from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from balance.cli import console, options
from balance.errors import BalanceError
from balance.reporting import defaults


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
    from balance.decks.settings import load_settings
    from balance.goals.parse import parse_goal
    from balance.reporting.run import plan
    from balance.reporting.tasks.study import TaskStudy
    from balance.reporting.workbench.answer import try_answer
    from balance.reporting.workbench.study import IdeaStudy, parse_target
    from balance.zocken.variants import variants

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    if expansions and not deck:
        raise BalanceError("--with adds to a deck; name that deck with --deck")
    idea = parse_goal(goal), variants(dice, rolls, "no" if keep is None else keep, who)
    with console.progress() as track:
        run, study = plan(players, trials, seed, settings, track, play.value), None
        if deck:
            from balance.decks.choose import task_deck

            study = TaskStudy(task_deck(deck, settings, sheet), run)
        answer = try_answer(IdeaStudy(*idea, run, parse_target(target), study), keep is not None)
    console.show(answer.on(study.deck) if study else answer, format)
