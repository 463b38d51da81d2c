"""Solves and rolls a deck's cards for `odds`."""

from dataclasses import asdict, replace

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.card import SampledCard, TaskCard
from balance.games.zocken.chances.columns import odds_notes
from balance.games.zocken.chances.figures import meaning_of, with_figures
from balance.games.zocken.chances.result import DeckCardOdds, OddsResult
from balance.games.zocken.variants import Variant
from balance.games.zocken.warnings import alarms, input_warnings, play_notices
from balance.games.zocken.wording import table_size_notes
from balance.sheets.result import about


def measure_odds(tasks: TaskAnalysis, explain: bool = False) -> OddsResult:
    """Each card's odds with their Monte Carlo check. `explain` also says each goal back."""
    deck, run = tasks.deck, tasks.run
    sampled = {each.card.id: each for each in tasks.sampled}
    cards = tuple(_row(tasks, card, sampled.get(card.id), explain) for card in deck.cards)
    warnings = [*alarms(tasks.sampled, tasks.names.__getitem__), *input_warnings(tasks)]
    return OddsResult(
        **about(deck, run.players, warnings, play_notices(run.play)),
        play=run.play,
        seed=run.seed,
        trials=tasks.trials,
        cards=cards,
        notes=(*odds_notes(cards, run.play), *table_size_notes(deck.cards)),
    )


def _row(
    tasks: TaskAnalysis, card: TaskCard, sampled: SampledCard | None, explain: bool
) -> DeckCardOdds:
    row = DeckCardOdds(
        id=card.id,
        name=card.shown_name,
        label=tasks.names[card.id],
        players=str(card.players),
        copies=card.copies,
        chips=card.chips_cell,
        penalty=card.penalty,
        text=card.shown_text if explain else None,
        deck=card.deck or tasks.deck.name,
        goal=card.task.goal.text if card.task else "",
    )
    if sampled is None:  # its odds are given only for other table sizes
        return row
    row = with_figures(row, sampled, tasks.skills[card.id], tasks.run.play)
    if not (explain and (task := card.task)):
        return row
    meaning = meaning_of(task, len(sampled.odds.seats), tasks.examples[card.id])
    setup = Variant(task.dice, task.rolls, task.keep, card.players, task.rules).label
    return replace(row, setup=setup, **asdict(meaning))
