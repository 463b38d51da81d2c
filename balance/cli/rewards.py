from balance.cli import console, options
from balance.language import speaking
from balance.reporting import defaults


def rewards(
    deck: options.DeckPath = None,
    play: options.Playing = options.Play.BEST,
    players: options.Players = defaults.PLAYERS,
    format: options.OutputFormat = options.Format.TABLE,
    lang: options.Lang = options.Language.EN,
    sheet: options.Sheet = None,
    expansions: options.Expansions = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    config: options.Config = None,
    overrides: options.Overrides = None,
) -> None:
    """Do harder cards pay more chips?

    Flags the fewest cards whose repricing puts the deck in order, and prices those that have no
    chips yet.

    \b
    Examples:
      balance rewards cards.csv
      balance rewards cards.csv --set rewards.harder_points=5
      balance rewards cards.csv --players 2 --format json
    """
    from balance.decks.choose import task_deck
    from balance.decks.settings import load_settings
    from balance.reporting.run import plan
    from balance.reporting.tasks.rewards import rewards_answer
    from balance.reporting.tasks.study import TaskStudy

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    with speaking(lang.value):
        cards = task_deck(deck, settings, sheet)
        with console.progress() as track:
            run = plan(players, settings=settings, track=track, play=play.value)
            answer = rewards_answer(TaskStudy(cards, run))
        console.show(answer.on(cards), format)
