"""Solves a card that is being written, with its nearest variants and its place in the deck."""

from dataclasses import dataclass, replace
from functools import cached_property

from balance.errors import TaskError
from balance.games.zocken.analysis import basis_of
from balance.games.zocken.card import SolvedCard, TaskCard, solve_card
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.deck.draft import Draft
from balance.games.zocken.idea.placement import Placement, can_pay, placement
from balance.games.zocken.sameness import same_task
from balance.odds.task import Task
from balance.run import Run
from balance.sheets.cells import tidy


@dataclass(frozen=True)
class DraftAnalysis:
    """What is worked out about a draft, each part once and only when asked."""

    draft: Draft
    run: Run
    deck: TaskDeck | None = None

    @cached_property
    def solved(self) -> SolvedCard:
        """The card with its odds."""
        return solve_card(self.draft.card(), self.run.players, basis_of(self.run))

    @property
    def task(self) -> Task:
        """Its goal, dice, rolls and keeping."""
        assert self.solved.card.task
        return self.solved.card.task

    @cached_property
    def nearby(self) -> dict[tuple[str, int | None], SolvedCard | None]:
        """With a die of the first kind, or a roll, more or fewer. None cannot be solved."""
        task, (first, *rest) = self.task, self.task.dice.terms
        rolls = [None] if task.rolls is None else range(max(1, task.rolls - 1), task.rolls + 2)
        found: dict[tuple[str, int | None], SolvedCard | None] = {}
        for count in range(max(1, first.number - 1), first.number + 2):
            dice = " + ".join(map(str, (first._replace(number=count), *rest)))
            dice = str(count) if tidy(self.draft.dice).isdigit() else dice
            for number in rolls:
                draft = replace(self.draft, dice=dice, rolls=str(number or "unlimited"))
                try:
                    found[dice, number] = DraftAnalysis(draft, self.run).solved
                except TaskError:
                    found[dice, number] = None
        return found

    @cached_property
    def _others(self) -> list[SolvedCard]:
        """A card is not compared with its old self."""
        cards, run = self.deck.cards if self.deck else (), self.run
        others = (c for c in cards if c.id != self.draft.id and c.has_odds_at(run.players))
        return [solve_card(card, run.players, basis_of(run)) for card in others]

    @cached_property
    def place(self) -> Placement | None:
        """What it should pay. None without a deck, or if its score could not be paid."""
        if self.deck is None or not can_pay(self.solved):
            return None
        return placement(
            self.solved, self._others, self.run.settings.rewards, lambda card: card.shown_name
        )

    @property
    def twins(self) -> list[TaskCard]:
        """The deck's cards that are the same task."""
        return [other.card for other in self._others if same_task(self.solved, other)]
