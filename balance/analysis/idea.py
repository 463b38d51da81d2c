"""Everything that is worked out about one idea and its variants."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from balance.analysis.odds_range import in_order, parse_odds_range, range_ends
from balance.errors import BalanceError, TaskError
from balance.explain.examples import Examples
from balance.explain.traps import task_warnings
from balance.games.zocken.analysis import TaskAnalysis, basis_of, examples_of, trials_of
from balance.games.zocken.card import (
    SampledCard,
    Skill,
    SolvedCard,
    sample_cards,
    skill_of,
    solve_card,
)
from balance.games.zocken.variants import Span, Variant
from balance.goals.syntax import Goal
from balance.odds.solve import Odds
from balance.run import Run
from balance.text.language import say

if TYPE_CHECKING:
    from balance.games.zocken.rewards import Placing


def parse_target(typed: str | float | Fraction | None) -> Span | None:
    try:
        return None if typed is None else parse_odds_range(typed)
    except BalanceError as error:
        raise BalanceError(say("target: {error}", error=error)) from None


def parse_mean(typed: str | float | Fraction | None) -> Span | None:
    """A score card aims at a mean if its target is a plain number, and else at a chance."""
    ends = [end.replace(",", ".") for end in range_ends(typed)]
    plain = all(re.fullmatch(r"-?\d{1,15}(\.\d{1,20})?", end) for end in ends)
    return in_order(typed, list(map(Fraction, ends))) if plain else None


@dataclass(frozen=True)
class IdeaAnalysis:
    """Results are by the variant's name, and leave out those that cannot be solved."""

    goal: Goal
    variants: tuple[Variant, ...]
    run: Run
    target: Span | None = None  # one figure is both ends
    deck: TaskAnalysis | None = None
    by_mean: bool = False  # variants are compared, and the target is meant, as a mean score

    def label(self, id: str) -> str:
        return next(variant.label for variant in self.variants if variant.name == id)

    @cached_property
    def _outcomes(self) -> dict[str, SolvedCard | TaskError]:
        found: dict[str, SolvedCard | TaskError] = {}
        progress = self.run.step(say("Solving variants"))
        for variant in self.variants:
            try:
                card = variant.card(self.goal)
                found[variant.name] = solve_card(card, self.run.players, basis_of(self.run))
            except TaskError as error:
                found[variant.name] = error
            if progress:
                progress(len(found), len(self.variants))
        errors = [each for each in found.values() if isinstance(each, TaskError)]
        if len(errors) == len(found):
            raise errors[0]
        return found

    @cached_property
    def solved(self) -> dict[str, SolvedCard]:
        return {id: each for id, each in self._outcomes.items() if isinstance(each, SolvedCard)}

    @cached_property
    def errors(self) -> dict[str, str]:
        return {id: str(each) for id, each in self._outcomes.items() if id not in self.solved}

    @cached_property
    def sampled(self) -> dict[str, SampledCard]:
        run, cards = self.run, tuple(self.solved.values())
        found = sample_cards(cards, trials_of(run), run.seed, run.step(say("Rolling dice")))
        return {each.card.id: each for each in found}

    @cached_property
    def skills(self) -> dict[str, Skill]:
        run = self.run
        return {
            id: skill_of(each.card, run.players, basis_of(run)) for id, each in self.solved.items()
        }

    @cached_property
    def examples(self) -> dict[str, Examples]:
        return examples_of(self.solved)

    @cached_property
    def places(self) -> dict[str, "Placing"]:
        if self.deck is None:
            return {}
        from balance.games.zocken.rewards import place_card  # only a deck needs the ranking

        lowest = (c.odds.scores[0].score for c in self.solved.values() if c.odds.scores)
        if self.goal.form == "score" and (self.goal.least or min(lowest, default=0) < 0):
            raise BalanceError(
                say('a card cannot pay a negative score or a "least" one; leave out --deck')
            )
        cards, rules = tuple(self.deck.solved.values()), self.run.settings.rewards
        return {id: place_card(each, cards, rules) for id, each in self.solved.items()}

    def _figure(self, odds: Odds) -> Fraction:
        if self.by_mean:
            return odds.exact_mean or Fraction(odds.mean or 0)
        return odds.exact or Fraction(odds.p)

    @cached_property
    def misses(self) -> dict[str, Fraction]:
        """How far each variant is from the target, nearest first."""
        if self.target is None:
            return {}
        low, high = self.target
        figures = {id: self._figure(c.odds) for id, c in self.solved.items()}
        misses = {id: max(low - x, x - high, Fraction()) for id, x in figures.items()}
        return dict(sorted(misses.items(), key=lambda miss: miss[1]))

    @cached_property
    def nearest(self) -> list[str]:
        least = min(self.misses.values(), default=None)
        return [id for id, miss in self.misses.items() if miss == least]

    @cached_property
    def doubts(self) -> dict[str, tuple[str, ...]]:
        return {
            id: task_warnings(
                each.card.task, self.skills[id].best or each.odds, pays=self.deck is not None
            )
            for id, each in self.solved.items()
            if each.card.task
        }
