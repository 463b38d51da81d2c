from typing import Annotated

from typer import Option

from balance.cli import console, options
from balance.language import speaking
from balance.reporting import defaults


def odds(
    deck: options.DeckPath = None,
    explain: Annotated[
        bool, Option("--explain", help="Say each goal back in words, with example throws.")
    ] = False,
    play: options.Playing = options.Play.BEST,
    players: options.Players = defaults.PLAYERS,
    trials: options.Trials = None,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
    lang: options.Lang = options.Language.EN,
    sheet: options.Sheet = None,
    expansions: options.Expansions = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """The odds of each card, exact and by Monte Carlo.

    \b
    Examples:
      balance odds cards.csv
      balance odds cards.csv --explain
      balance odds cards.csv --players 6 --trials 0
      balance odds cards.xlsx --sheet Tasks --format csv > odds.csv
    """
    from balance.decks.choose import task_deck
    from balance.decks.settings import load_settings
    from balance.reporting.run import plan
    from balance.reporting.tasks.odds import odds_answer
    from balance.reporting.tasks.study import TaskStudy

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    with speaking(lang.value):
        cards = task_deck(deck, settings, sheet)
        with console.progress() as track:
            run = plan(players, trials, seed, settings, track, play.value)
            answer = odds_answer(TaskStudy(cards, run), explain)
        console.show(answer.on(cards), format)
