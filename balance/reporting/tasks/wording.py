"""How a task card and its odds are worded, in whichever table or finding they stand."""

from collections.abc import Iterable

from balance.language import language, later, say
from balance.odds.result import Odds
from balance.reporting.numbers import Marked
from balance.reporting.table import CHANCE
from balance.zocken.card import TaskCard

WHO_ROLLS = {1: later("solo"), 2: later("duel"), "all": later("all")}
CASUAL = later("A casual player makes each choice as if the next roll were the last.")
SHARED_SKILL = later("When several roll, all of them play casually, so the gap can be below 0.")
METHOD_NOTES = {
    "given": later("Given: the odds stand in the deck, and were not worked out."),
    "numeric": later("Numeric: solved to within one in a billion, not as a fraction."),
    "sampled": later("Sampled: too big to solve, so estimated by rolling, with a 95% interval."),
}


def card_name(card: TaskCard) -> str:
    return _translated(card.name, card.name_de)


def card_text(card: TaskCard) -> str:
    return _translated(card.text, card.text_de)


def card_tip(card: TaskCard) -> str:
    return _translated(card.tip, card.tip_de)


def _translated(english: str, german: str) -> str:
    return (language() == "de" and german) or english


def chance(odds: Odds) -> Marked:
    """A card's odds with their method. The fraction is kept, as a float may round to 0 or 1."""
    interval = odds.interval
    return Marked(
        odds.p if odds.exact is None else odds.exact,
        odds.method,
        (interval.low, interval.high) if interval else None,
    )


def chance_text(odds: Odds) -> str:
    return CHANCE.text(chance(odds))


def table_size_notes(cards: Iterable[TaskCard], players: int) -> list[str]:
    note = say(
        "Given odds of an all-player card are taken to hold for a table of {players}, and for no "
        "other size.",
        players=players,
    )
    return [note] if any(card.one_table_size for card in cards) else []


def method_notes(odds: Iterable[Odds]) -> list[str]:
    used = {each.method for each in odds}
    return [say(note) for method, note in METHOD_NOTES.items() if method in used]
