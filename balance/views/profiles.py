"""Each card in one place: what it says, its figures and its verdict."""

from collections.abc import Collection, Iterator

from balance.analysis.clues import ClueAnalysis
from balance.games.guessing.card import Slot
from balance.games.zocken.analysis import TaskAnalysis
from balance.text.language import say
from balance.text.numbers import tick_percent
from balance.views.clues import scores
from balance.views.page import Fact, Profile
from balance.views.table import Table
from balance.views.tasks import rewards
from balance.views.tasks.cards import CHIPS, ODDS, WHO_ROLLS, chance_column, meanings
from balance.views.tasks.odds import example_lines


def task_profiles(analysis: TaskAnalysis, priced: Table) -> Iterator[Profile]:
    meant, figures = meanings(analysis), _figures(priced, {"p", "chips", "range"})
    prices = {each.price.id: each.price for each in analysis.rewards.cards}
    odds = chance_column(analysis)
    for card in analysis.deck.cards:
        lines = [Fact(say("Text"), card.shown_text)]
        if card.task:
            lines += [
                Fact(say("What the goal says"), meant[card.id].words),
                Fact(say("Goal"), card.task.goal.text, code=True),
                Fact(say("Examples"), "\n".join(example_lines(meant[card.id]))),
            ]
        unranked = (
            Fact(say("Odds"), ODDS.text(odds.value(card))),
            Fact(say("Chips"), CHIPS.text(card.chips_cell)),
        )
        price = prices.get(card.id)
        yield Profile(
            card.id,
            card.deck or analysis.deck.name,
            analysis.names[card.id],
            say(WHO_ROLLS[card.players]),
            rewards.VERDICT.text(price.verdict if price else "unranked"),
            price is not None and price.verdict != "ok",
            figures.get(card.id, unranked),
            tuple(line for line in lines if line.text),
        )


def clue_profiles(analysis: ClueAnalysis, scored: Table) -> Iterator[Profile]:
    figures = _figures(scored, {"mean_position", "unsolved", "reader_points"})
    for card in analysis.deck.cards:
        verdict = analysis.verdicts[card.id].verdict
        yield Profile(
            card.id,
            card.deck or analysis.deck.name,
            analysis.names[card.id],
            scores.category_name(card.category),
            scores.VERDICT.text(verdict),
            verdict != "ok",
            figures[card.id],
            (Fact(say("Clues, with their strengths"), "\n".join(map(_slot, card.slots))),),
        )


def _slot(slot: Slot) -> str:
    strength = "" if slot.strength is None else f" ({tick_percent(slot.strength)})"
    return f"{slot.number}. {slot.text or '?'}{strength}"


def _figures(table: Table, keys: Collection[str]) -> dict[str, tuple[Fact, ...]]:
    """By id, and worded as in the table. A margin comes along, or a sample would pass for exact."""
    margin = say("Margin (95%)")
    shown = table.only(lambda c: c.heading and (c.key in keys or c.heading == margin))
    return {
        id: tuple(
            Fact(str(column.heading), text)
            for column, value in zip(shown.columns, row, strict=True)
            if (text := column.kind.text(value))
        )
        for id, row in zip(table.card_ids(), shown.rows, strict=True)
    }
