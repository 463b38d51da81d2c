from balance.cli import console, options
from balance.language import speaking
from balance.reporting import defaults


def clues(
    deck: options.DeckPath = None,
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
    """Which clue cards are too easy, too hard or swingy, and who scores.

    \b
    Examples:
      balance clues clues.csv
      balance clues clues.csv --players 3 --set guessing.order=printed
      balance clues clues.csv --format json
    """
    from balance.decks.choose import clue_deck
    from balance.decks.settings import load_settings
    from balance.reporting.clues.answer import ClueStudy, clues_answer
    from balance.reporting.run import plan

    overrides = options.settings_from(overrides, columns, encoding, expansions)
    settings = load_settings(config, overrides)
    with speaking(lang.value):
        cards = clue_deck(deck, settings, sheet)
        with console.progress() as track:
            answer = clues_answer(ClueStudy(cards, plan(players, trials, seed, settings, track)))
        console.show(answer.on(cards), format)
