"""Brings the records of an older baseline up to date as it is read.

Each format only added to the one before, so all of them decode as today's records:

1. The first.
2. A deck's file and revision, cards' names, and what is printed beside given odds.
3. Score cards.
4. The bot `expert`.
5. Given odds for several table sizes.
"""

from msgspec.structs import replace

from balance.gate.records import DeckRecord, TaskRecord

SCHEMA = 5
# Raise this when an unchanged deck gets other figures or findings. Each deck has its own, since
# an update may record one deck and leave the others as an older version wrote them.
REVISION = 6


def is_older(deck: DeckRecord) -> bool:
    """Whether an older version of balance recorded it."""
    return deck.revision < REVISION


def migrate(deck: DeckRecord) -> DeckRecord:
    """The record in today's terms. No figure is worked out anew, so a changed one is drift."""
    if not (deck.tasks and is_older(deck)):
        return deck
    return replace(
        deck,
        rules={"take_back": True, **deck.rules},  # the rule before it had a switch
        tasks={id: _given_once(card, deck.players) for id, card in deck.tasks.items()},
    )


def _given_once(card: TaskRecord, players: int) -> TaskRecord:
    """Format 1 repeated an all-player card's one given figure for every table size."""
    own = tuple(row for row in card.odds if len(row) == players)
    return replace(card, odds=own, trials=()) if card.method == "given" and own else card
