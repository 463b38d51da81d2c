"""One card of a deck, by what a designer would call it."""

from balance.decks.deck import TaskDeck
from balance.errors import BalanceError, did_you_mean
from balance.odds.task import Task, seats_for


def pick_task(deck: TaskDeck, card: str, players: int) -> tuple[Task, int]:
    """The task of the card with this id or name, and how many seats roll for it."""
    found = [each for each in deck.cards if each.id == card] or [
        each for each in deck.cards if card.lower() in (each.id.lower(), each.name.lower())
    ]
    if len(found) != 1:
        ids = [each.id for each in found or deck.cards]
        near = "" if found else did_you_mean(card, ids)
        fix = near or f"use an id such as {', '.join(ids[:3])}"
        raise BalanceError(f'{deck.path}: {len(found) or "no"} cards are called "{card}"; {fix}')
    if found[0].task is None:
        raise BalanceError(f'{deck.path}: "{card}" has given odds and no goal; give it a goal')
    return found[0].task, seats_for(found[0].players, players)
