"""Everything that a run works out about a task deck, each part once and only when asked."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from balance.decks.deck import TaskDeck
from balance.odds.result import Odds
from balance.odds.warnings import task_warnings
from balance.reporting import numbers
from balance.reporting.defaults import TRIALS
from balance.reporting.numbers import Marked
from balance.reporting.page import Finding
from balance.reporting.run import Run, deck_warnings
from balance.zocken.rewards import judge_rewards
from balance.zocken.solved import SampledCard, SolvedCard, sample_cards
from balance.zocken.verdicts import Rewards


@dataclass(frozen=True)
class TaskStudy:
    deck: TaskDeck
    run: Run

    @property
    def trials(self) -> int:
        return TRIALS if self.run.trials is None else self.run.trials

    @cached_property
    def solved(self) -> dict[str, SolvedCard]:
        cards = self.deck.solve(self.run.players, self.run.step("Solving cards"))
        return {each.card.id: each for each in cards}

    @cached_property
    def sampled(self) -> tuple[SampledCard, ...]:
        run, cards = self.run, tuple(self.solved.values())
        return sample_cards(cards, self.trials, run.seed, run.step("Rolling dice"))

    @cached_property
    def rewards(self) -> Rewards:
        cards = [each.card for each in self.solved.values()]
        self.run.step("Judging rewards")
        return judge_rewards(cards, self.run.players, self.run.settings.rewards)

    @cached_property
    def names(self) -> dict[str, str]:
        """What to call each card: its name, with its id when two share one."""
        uses = Counter(card.name for card in self.deck.cards)
        return {
            card.id: f"{card.name} ({card.id})" if uses[card.name] > 1 else card.name
            for card in self.deck.cards
        }

    def warnings(self) -> list[Finding]:
        """Warnings about the file, and about goals that may not say what was meant."""
        name = self.deck.path.name
        # A goal that is wrong makes every other figure for its card wrong, so these weigh most.
        return deck_warnings(self.deck) + [
            Finding("warning", f"{self.names[id]}: {text.rstrip('.')}.", "", id, name, weight=2)
            for id, each in self.solved.items()
            if each.card.task
            for text in task_warnings(each.card.task, each.odds)
        ]

    def alarms(self) -> list[Finding]:
        return [
            Finding(
                "alarm",
                f"{self.names[each.card.id]} is solved as {numbers.percent(each.odds.p)}, but "
                f"rolling it gave {numbers.estimate(sample.p, sample.low, sample.high)}.",
                "Luck does not explain this gap. It points to a fault in this program: please "
                "report it, and print neither figure.",
                each.card.id,
                self.deck.path.name,
            )
            for each in self.sampled
            if each.alarm and (sample := each.sample)
        ]


def chance(odds: Odds) -> Marked:
    """A card's odds with their method. The fraction is kept, as a float may round to 0 or 1."""
    interval = odds.interval
    return Marked(
        odds.p if odds.exact is None else odds.exact,
        odds.method,
        (interval.low, interval.high) if interval else None,
    )


METHOD_NOTES = {
    "given": "Given: the odds stand in the deck, and were not worked out.",
    "numeric": "Numeric: solved to within one in a billion, not as a fraction.",
    "sampled": "Sampled: too big to solve, so estimated by rolling, with a 95% interval.",
}


def method_notes(study: TaskStudy) -> list[str]:
    used = {each.odds.method for each in study.solved.values()}
    return [note for method, note in METHOD_NOTES.items() if method in used]
