"""A clue deck's figures, each worked out once and only when it is asked for."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from balance.defaults import TABLE_SIZES
from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.checks.text import text_faults
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.points.endings import (
    Endings,
    is_quick,
    scored_endings,
    simulated_endings,
    solved_endings,
)
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.repair import repaired
from balance.games.guessing.scoring.score import CardScore, score_cards, solving_order
from balance.games.guessing.scoring.table_sizes import changed_verdicts
from balance.games.guessing.scoring.uncertainty import has_intervals
from balance.games.guessing.scoring.verdicts import (
    FAULTY,
    TESTS_A_CARD,
    CardVerdict,
    Verdict,
    judge_cards,
    next_tests,
)
from balance.games.guessing.wording import card_names
from balance.results.finding import Finding
from balance.run import Run
from balance.sim.statistics import rate_per_test
from balance.text.language import say


@dataclass(frozen=True)
class ClueAnalysis:
    """A clue deck at one table size, under one run's settings."""

    deck: ClueDeck
    run: Run

    @property
    def rules(self) -> GuessingRules:
        """The run's settings for this game."""
        return self.run.settings.guessing

    @cached_property
    def names(self) -> dict[str, str]:
        """What to call each card, by its id."""
        return card_names(self.deck.cards)

    @cached_property
    def scores(self) -> tuple[CardScore, ...]:
        """What one round of each card pays, in the deck's order."""
        run, cards, step = self.run, self.deck.cards, self.run.step(say("Scoring clue cards"))
        return score_cards(cards, run.players, self.rules, run.trials, run.seed, step)

    @cached_property
    def verdicts(self) -> dict[str, CardVerdict]:
        """Each card's verdict, by its id."""
        return {each.card.id: each for each in judge_cards(self.scores, self.rules, self.run.seed)}

    @cached_property
    def faulty(self) -> tuple[CardVerdict, ...]:
        """The verdicts that call for a change, each on its card as the deck numbers it."""
        cards = {card.id: card for card in self.deck.cards}  # the gate scores them renumbered
        return tuple(
            replace(each, score=replace(each.score, card=cards[id]))
            for id, each in self.verdicts.items()
            if each.verdict in FAULTY
        )

    @cached_property
    def repairs(self) -> dict[str, ClueCard | None]:
        """Each faulty card as it would be sound, by its id."""
        seed, rate = self.run.seed, rate_per_test(TESTS_A_CARD * len(self.deck.cards))
        return {each.card.id: repaired(each, self.rules, seed, rate) for each in self.faulty}

    @cached_property
    def test_next(self) -> tuple[CardVerdict, ...]:
        """The cards without a verdict, first the one that most needs testing."""
        return next_tests(self.verdicts.values())

    @cached_property
    def rated(self) -> tuple[CardScore, ...]:
        """What the deck's figures rest on. If no card is rated, that is all of them."""
        rated = (each.score for each in self.verdicts.values() if each.verdict != "unrated")
        return tuple(rated) or self.scores

    @cached_property
    def basis(self) -> str:
        """Whether the strengths behind the deck's figures are "fitted" or "assumed"; else blank."""
        if all(each.verdict == "unrated" for each in self.verdicts.values()):
            return "assumed"
        return "fitted" if any(has_intervals(score.card) for score in self.rated) else ""

    @cached_property
    def endings(self) -> dict[int, Endings]:
        """How rounds end at each table size: exact at the run's own, and where that is quick."""
        cards = [score.card for score in self.rated]

        def at(players: int) -> Endings:
            if players == self.run.players:
                return scored_endings(self.rated)
            find = solved_endings if self._solves(cards, players) else simulated_endings
            return find(cards, players, self.rules, self.run.seed)

        return {players: at(players) for players in TABLE_SIZES}

    def _solves(self, cards: list[ClueCard], players: int) -> bool:
        return is_quick(cards, players, self.rules)

    @cached_property
    def other_verdicts(self) -> dict[str, dict[int, Verdict]]:
        """For each card whose verdict depends on the table size, the others by that size."""

        def judge(card: ClueCard, players: int) -> CardVerdict:
            return _judged(card, players, self.rules, self.run.seed, len(self.deck.cards))

        return changed_verdicts([*self.verdicts.values()], self.rules, judge)

    @cached_property
    def text_faults(self) -> tuple[Finding, ...]:
        """Every fault in the cards' text and numbering, with its row."""
        return text_faults(self.deck.cards, self.row)

    def row(self, card: ClueCard, slot: Slot | None = None) -> int | None:
        """Where a slot stands in the file, or else where its card starts. A list has no rows."""
        home = self.deck.home(card.id)
        if home.sheet.is_list:
            return None
        place = home.places.get(card.id)
        if slot is None or place is None:
            return home.rows[card.id]
        return next(at[0] for each, at in zip(card.slots, place.slots, strict=True) if each is slot)


class WatchedClues(ClueAnalysis):
    """For a deck that is judged again and again: a card that has not changed is not scored anew."""

    @cached_property
    def verdicts(self) -> dict[str, CardVerdict]:
        """Each card's verdict, from a cache that outlives this analysis."""
        cards, run = self.deck.cards, self.run
        judged = {
            at: _judged(cards[at], run.players, self.rules, run.seed, len(cards))
            for at in solving_order(cards)
        }
        return {card.id: judged[at] for at, card in enumerate(cards)}

    @cached_property
    def scores(self) -> tuple[CardScore, ...]:
        """Those of the cached verdicts."""
        return tuple(each.score for each in self.verdicts.values())

    def _solves(self, cards: list[ClueCard], players: int) -> bool:
        return False  # every other table size would be solved anew after each edit


@lru_cache(maxsize=4096)
def _scored(card: ClueCard, players: int, rules: GuessingRules, seed: int) -> CardScore:
    return score_cards([card], players, rules, 0, seed)[0]


@lru_cache(maxsize=4096)
def _judged(
    card: ClueCard, players: int, rules: GuessingRules, seed: int, among: int
) -> CardVerdict:
    score = _scored(card, players, rules, seed)
    return judge_cards([score], rules, seed, rate_per_test(TESTS_A_CARD * among))[0]
