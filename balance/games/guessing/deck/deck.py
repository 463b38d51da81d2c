"""A deck of guessing cards, and where each stands in its sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from balance.games.guessing.card import ClueCard
from balance.games.guessing.deck.origin import Origin
from balance.games.guessing.fit.records import Round
from balance.results.finding import Finding
from balance.sheets.deck import Deck
from balance.text.numbers import counted
from balance.text.phrase import Text, joined, later, phrase

SIMULATED = "simulated"  # as a log's player, it marks a round that nobody played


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
    unrated_doubts: range = range(0)  # where `doubts` speaks of missing strengths
    # Only of a file that `fit --out` wrote:
    origins: Mapping[str, Origin] = field(default_factory=dict)  # by id
    fitted_in_order: bool = False  # to rounds in printed order
    # Only if it is judged by its log:
    rounds: tuple[Round, ...] = ()
    log: Text = ""  # its name
    log_order: bool = False  # it shows printed order
    log_warnings: tuple[Finding, ...] = ()
    unjudged: "ClueDeck | None" = None

    @property
    def written(self) -> "ClueDeck":
        """The deck as its files have it, with the writer's own ratings."""
        return self.unjudged or self

    @property
    def printed(self) -> bool:
        """Whether its figures come from rounds that were read in printed order."""
        return self.log_order or any(part.fitted_in_order for part in self.files)

    def other_warnings(self) -> tuple[Finding, ...]:
        """Those of its log."""
        return self.log_warnings

    def caveats(self) -> tuple[Text, ...]:
        """Says which play tests the figures rest on."""
        said = []
        if self.rounds:
            rounds = later(_rounds, len(self.rounds))
            said.append(phrase("Judged by {rounds} in {log}.", rounds=rounds, log=self.log))
        if any(each.player == SIMULATED for each in self.rounds):
            said.append(phrase("Simulated rounds say nothing about real players."))
        if self.printed:
            said.append(phrase("Printed order is the default here, as in the play tests."))
        return (joined(*said),) if said else ()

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


def _rounds(count: int) -> str:
    return counted(count, "round", "rounds")
