"""Everything that a run works out about a task deck, each part once and only when asked.

The larger parts are imported only then too, so that the other commands start quickly.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from balance.defaults import TABLE_SIZES
from balance.errors import TaskError
from balance.explain.traps import Trap, traps
from balance.games.zocken.card import (
    Basis,
    SampledCard,
    Skill,
    SolvedCard,
    TaskCard,
    sample_cards,
    skill_of,
    solve_card,
)
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.deck.deck import TaskDeck
from balance.odds.sample import DEFAULT_TRIALS
from balance.odds.solve import Odds
from balance.results.finding import Finding
from balance.run import Run
from balance.text.language import LANGUAGES, language, say, speaking

if TYPE_CHECKING:
    from balance.explain.examples import Examples
    from balance.games.zocken.rewards.mending import Plan
    from balance.games.zocken.rewards.verdicts import Price, Rewards


def trials_of(run: Run) -> int:
    """How often each card is rolled to check its odds."""
    return DEFAULT_TRIALS if run.trials is None else run.trials


def basis_of(run: Run) -> Basis:
    """How the run solves its cards."""
    # A card that is too big to solve needs its trials even when the check is skipped.
    trials, rules = run.trials or DEFAULT_TRIALS, run.settings.zocken
    return Basis(run.play, trials, run.seed, rules.take_back, "extra_roll" in rules.open_actions)


def examples_of(cards: Mapping[str, SolvedCard]) -> dict[str, "Examples"]:
    """Winning and losing attempts for each card that has a goal."""
    from balance.explain.examples import examples

    return {id: examples(c.card.task, len(c.odds.seats)) for id, c in cards.items() if c.card.task}


def _names_in(lang: str, cards: Sequence[TaskCard]) -> dict[str, str]:
    with speaking(lang):
        names = {card.id: card.shown_name for card in cards}
    uses = Counter(names.values())
    return {id: f"{name} ({id})" if uses[name] > 1 else name for id, name in names.items()}


@dataclass(frozen=True)
class TaskAnalysis:
    """A task deck and a run. Its dicts are by card id."""

    deck: TaskDeck
    run: Run

    @property
    def trials(self) -> int:
        """How often each card is rolled to check its odds."""
        return trials_of(self.run)

    @cached_property
    def solved(self) -> dict[str, SolvedCard]:
        """Lacks an all-player card whose odds are given only for other table sizes."""
        cards = self.deck.solve(
            self.run.players, self.run.step(say("Solving cards")), basis_of(self.run)
        )
        return {each.card.id: each for each in cards}

    @cached_property
    def boxed(self) -> tuple[TaskCard, ...]:
        """The cards with a copy. One without has odds, but is not ranked, played or printed."""
        return tuple(card for card in self.deck.cards if card.copies)

    @cached_property
    def in_play(self) -> dict[str, SolvedCard]:
        """The cards with a copy that have odds at this table size."""
        return {id: each for id, each in self.solved.items() if each.card.copies}

    @cached_property
    def by_table_size(self) -> dict[str, dict[int, Odds]]:
        """Each all-player card's odds, at the table sizes where they are given or can be solved."""
        shared = [card for card in self.boxed if card.players == "all"]
        odds: dict[str, dict[int, Odds]] = {card.id: {} for card in shared}
        for card in shared:
            for size in filter(card.has_odds_at, TABLE_SIZES):
                with suppress(TaskError):  # too big for this table
                    odds[card.id][size] = solve_card(card, size, basis_of(self.run)).odds
        return odds

    @cached_property
    def sampled(self) -> tuple[SampledCard, ...]:
        """The solved cards with their Monte Carlo check."""
        run, cards = self.run, tuple(self.solved.values())
        return sample_cards(cards, self.trials, run.seed, run.step(say("Rolling dice")))

    @cached_property
    def rewards(self) -> "Rewards":
        """The verdict on the chips of each card in play."""
        from balance.games.zocken.rewards.judge import judge_rewards

        _ = self.solved  # first, since it names the row of a card that cannot be solved
        self.run.step(say("Judging rewards"))
        return judge_rewards(
            self.boxed, self.run.players, self.run.settings.rewards, basis_of(self.run)
        )

    @cached_property
    def plan(self) -> "Plan":
        """The changes that were tried, and found to mend the deck's faults."""
        from balance.games.zocken.rewards.mending import mend

        return mend(self)

    def verdict(self, price: "Price") -> str:
        """A card's verdict as people read it: `doubtful` for `ok` if its goal draws a warning."""
        doubted = any(
            trap.doubts_goal and not self.dismissed(price.id, trap.kind)
            for trap in self.doubts.get(price.id, ())
        )
        return "doubtful" if doubted and price.verdict == "ok" else price.verdict

    def dismissed(self, id: str, kind: str) -> bool:
        """Whether the settings dismiss warnings of this kind for this card."""
        # `rewards` calls a card certain where `odds` calls its goal foregone.
        kinds = ("certain", "foregone") if kind in ("certain", "foregone") else (kind,)
        if (
            kind in ("foregone", "missing_face")
            and id in self.foregone
            and not self.solved[id].odds.p
        ):
            return False  # an impossible card is to be fixed
        return any(self.run.settings.warnings.reason(each, id) for each in kinds)

    @property
    def names(self) -> dict[str, str]:
        """What to call each card in the current language, with its id when two share a name."""
        return self._names[language()]

    @cached_property
    def _names(self) -> dict[str, dict[str, str]]:
        return {each: _names_in(each, self.deck.cards) for each in LANGUAGES}

    @cached_property
    def skills(self) -> dict[str, Skill]:
        """Each card's odds with best play and with casual play."""
        run = self.run
        return {
            id: skill_of(each.card, run.players, basis_of(run)) for id, each in self.solved.items()
        }

    @cached_property
    def examples(self) -> dict[str, "Examples"]:
        """Winning and losing attempts for each card that has a goal."""
        return examples_of(self.solved)

    def best_odds(self, id: str) -> Odds:
        """A card's odds with best play, however the run plays it."""
        return (self.run.play == "casual" and self.skills[id].best) or self.solved[id].odds

    @cached_property
    def doubts(self) -> dict[str, tuple[Trap, ...]]:
        """Why each goal may not say what was meant. That does not depend on who plays it."""
        return {
            id: self.traps_of(replace(each, odds=self.best_odds(id)))
            for id, each in self.solved.items()
            if each.card.task
        }

    def traps_of(self, best: SolvedCard, pays: bool = False) -> tuple[Trap, ...]:
        """The traps of a card in this deck, with best play. It `pays` if its score is its chips."""
        card, box = best.card, self.run.settings.zocken.dice_in_box
        pays, text = pays or card.pays_score, f"{card.text}\n{card.text_de}"
        found = traps(card.task, best.odds, pays, box, text) if card.task else ()
        meant = self.is_meant_certain(best)
        return tuple(trap for trap in found if not (meant and trap.kind == "foregone"))

    def is_meant_certain(self, card: SolvedCard) -> bool:
        """Whether it is rolled until it is won, in a deck where that is plainly no slip."""
        return (card.rolls_to_win or 0) > 1 and self._rolls_until_won

    @cached_property
    def _rolls_until_won(self) -> bool:
        solo = [each for each in self.in_play.values() if each.card.players == 1]
        return sum((each.rolls_to_win or 0) > 1 for each in solo) >= max(2, len(solo) / 4)

    @cached_property
    def contradictions(self) -> dict[str, tuple[Finding, ...]]:
        """Where each card's text disagrees with its other cells."""
        return {card.id: contradictions(card) for card in self.deck.cards}

    @cached_property
    def foregone(self) -> set[str]:
        """The cards that can never be won, or never lost unless meant so or an unpaid score."""
        return {
            id
            for id, c in self.solved.items()
            if c.odds.p in (0, 1) and not c.odds.interval and not self.is_meant_certain(c)
            if not (c.odds.p and c.card.is_score and not c.card.pays_score)
        }
