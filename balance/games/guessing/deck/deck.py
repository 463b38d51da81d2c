"""A deck of guessing cards, and where each stands in its sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from balance.games.guessing.card import ClueCard
from balance.games.guessing.fit.records import Round
from balance.sheets.deck import Deck
from balance.text.phrase import Text, joined, phrase


@dataclass(frozen=True)
class CardPlace:
    """Where a clue card stands in its sheet."""

    rows: tuple[int, ...]
    slots: tuple[tuple[int, str], ...]  # each slot's row, and its columns' ending: "" or " 7"


@dataclass(frozen=True, kw_only=True, repr=False)
class ClueDeck(Deck):
    """Guessing cards, one row a slot or one row a card."""

    cards: tuple[ClueCard, ...]
    places: Mapping[str, CardPlace] = field(default_factory=dict)
    rounds: tuple[Round, ...] = ()  # of the logs that it is judged by

    @property
    def card_rows(self) -> set[int]:
        """The rows of this file that hold slots, cards or ideas."""
        return super().card_rows.union(*(place.rows for place in self.places.values()))

    def rows_of(self, id: str) -> tuple[int, ...]:
        """The rows of this file that hold this card's slots."""
        return self.places[id].rows

    def starter_notice(self) -> Text:
        """Says that this file is a made-up deck, and where its strengths come from."""
        strengths = phrase("Its clue strengths are model-labelled, not measured in play.")
        return joined(super().starter_notice(), strengths)

    def _repr_html_(self) -> str:
        rows = [(card.id, card.category, len(card.slots), card.familiarity) for card in self.cards]
        return self._html(("card", "category", "slots", "familiarity"), rows)
