"""A clue deck's figures, each worked out once and only when it is asked for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from balance.decks.deck import ClueDeck
from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.lint import Lint, lint_cards
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring import (
    CardScore,
    ReaderShare,
    pooled_share,
    reader_shares,
    score_cards,
    solving_order,
)
from balance.games.guessing.uncertainty import missing
from balance.games.guessing.verdicts import (
    TESTS_A_CARD,
    CardVerdict,
    NextTest,
    judge_cards,
    next_tests,
)
from balance.run import Run
from balance.statistics import rate_per_test
from balance.text.language import language, say


@dataclass(frozen=True)
class ClueAnalysis:
    deck: ClueDeck
    run: Run

    @cached_property
    def scores(self) -> tuple[CardScore, ...]:
        run, cards, step = self.run, self.deck.cards, self.run.step(say("Scoring clue cards"))
        return score_cards(cards, run.players, self.rules, run.trials, run.seed, step)

    @property
    def rules(self) -> GuessingRules:
        return self.run.settings.guessing

    @cached_property
    def verdicts(self) -> dict[str, CardVerdict]:
        judged = judge_cards(self.scores, self.rules, self.run.seed)
        return {each.score.card.id: each for each in judged}

    @cached_property
    def test_next(self) -> tuple[NextTest, ...]:
        return next_tests(self.verdicts.values())

    @cached_property
    def rated(self) -> tuple[CardScore, ...]:
        """What the deck's figures rest on. If no card is rated, that is all of them."""
        rated = (each.score for each in self.verdicts.values() if each.verdict != "unrated")
        return tuple(rated) or self.scores

    @cached_property
    def shares(self) -> tuple[ReaderShare, ...]:
        return reader_shares(self.rated, self.rules, self.run.seed)

    @cached_property
    def lint(self) -> tuple[Lint, ...]:
        return lint_cards(self.deck.cards)

    def row(self, card: ClueCard, slot: Slot | None) -> int | None:
        """Where a slot stands in the file, or else where its card starts. A list has no rows."""
        home = self.deck.home(card.id)
        if home.sheet.is_list:
            return None
        place = home.places.get(card.id)
        if slot is None or place is None:
            return home.rows[card.id]
        return next(at[0] for each, at in zip(card.slots, place.slots, strict=True) if each is slot)

    @property
    def names(self) -> dict[str, str]:
        if language() not in self._names:
            self._names[language()] = card_names(self.deck.cards)
        return self._names[language()]

    @cached_property
    def _names(self) -> dict[str, dict[str, str]]:
        return {}


class WatchedClues(ClueAnalysis):
    """For a deck that is judged again and again: a card that has not changed is not scored anew."""

    @cached_property
    def verdicts(self) -> dict[str, CardVerdict]:
        cards, run = self.deck.cards, self.run
        judged = {
            at: _judged(cards[at], run.players, self.rules, run.seed, len(cards))
            for at in solving_order(cards)
        }
        return {card.id: judged[at] for at, card in enumerate(cards)}

    @cached_property
    def scores(self) -> tuple[CardScore, ...]:
        return tuple(each.score for each in self.verdicts.values())

    @cached_property
    def shares(self) -> tuple[ReaderShare, ...]:
        """At the run's table alone if it is exact, since the other tables take too long."""
        if any(score.method != "exact" for score in self.rated):
            return reader_shares(self.rated, self.rules, self.run.seed)
        share = pooled_share(self.rated)
        return (ReaderShare(self.run.players, "exact", share, share, share),)


@lru_cache(maxsize=4096)
def _scored(card: ClueCard, players: int, rules: GuessingRules, seed: int) -> CardScore:
    return score_cards([card], players, rules, 0, seed)[0]


@lru_cache(maxsize=4096)
def _judged(
    card: ClueCard, players: int, rules: GuessingRules, seed: int, among: int
) -> CardVerdict:
    score = _scored(card, players, rules, seed)
    return judge_cards([score], rules, seed, rate_per_test(TESTS_A_CARD * among))[0]


def card_names(cards: Sequence[ClueCard]) -> dict[str, str]:
    """What to call each card: its answer, with its id when two share one."""
    uses = Counter(card.shown_answer for card in cards)

    def told_apart(card: ClueCard) -> str:
        # A repeated card's id is already "Owl (2)".
        answer = card.shown_answer
        named = card.id == answer or card.id.startswith(f"{answer} (")
        return card.id if named else f"{answer} ({card.id})"

    return {
        card.id: told_apart(card) if uses[card.shown_answer] > 1 else card.shown_answer
        for card in cards
    }


def rests_on_default(card: ClueCard) -> bool:
    """Whether most of its clues have no strength of their own."""
    return 2 * missing(card) > card.count("clue")


def severity(judged: CardVerdict) -> float:
    """Orders the cards that share a verdict: the worst is highest."""
    if judged.verdict == "swingy" and judged.rewrite:
        return judged.rewrite.after.slots_used / judged.score.slots_used
    through = judged.score.slots_used / len(judged.score.card.slots)
    return through if judged.verdict == "too_hard" else -through
