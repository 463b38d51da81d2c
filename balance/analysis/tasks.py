"""Everything that a run works out about a task deck, each part once and only when asked.

The larger parts are imported only then too, so that the other commands start quickly.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

from balance.analysis.run import Run
from balance.decks.deck import TaskDeck
from balance.explain.traps import task_warnings
from balance.games.zocken.card import SampledCard, Skill, SolvedCard, sample_cards, skill_of
from balance.games.zocken.card_text import contradictions
from balance.text import numbers
from balance.text.language import language, say
from balance.views.answer import about, casual_notice, deck_warnings, starter_notice
from balance.views.page import Finding
from balance.views.table import TEXT, Column, Item
from balance.views.tasks.cards import card_name, draft_notice, unread_columns

if TYPE_CHECKING:
    from balance.games.zocken.verdicts import Rewards
    from balance.views.tasks.cards import Explanation

Value = TypeVar("Value")


class _Worded(Generic[Value]):
    """A cached property that holds words, and so is kept once for each language."""

    def __init__(self, work_out: Callable[["TaskAnalysis"], Value]) -> None:
        self.work_out = work_out

    def __get__(self, study: "TaskAnalysis", owner: type) -> Value:
        known: dict[str, Value] = vars(study)
        key = f"{self.work_out.__name__}_{language()}"
        if key not in known:
            known[key] = self.work_out(study)
        return known[key]


@dataclass(frozen=True)
class TaskAnalysis:
    deck: TaskDeck
    run: Run

    @property
    def trials(self) -> int:
        return self.run.task_trials

    @cached_property
    def solved(self) -> dict[str, SolvedCard]:
        cards = self.deck.solve(self.run.players, self.run.step("Solving cards"), self.run.basis)
        return {each.card.id: each for each in cards}

    @cached_property
    def in_play(self) -> dict[str, SolvedCard]:
        """A card without a copy has odds, but is not ranked, played or printed."""
        return {id: each for id, each in self.solved.items() if each.card.copies}

    @cached_property
    def sampled(self) -> tuple[SampledCard, ...]:
        run, cards = self.run, tuple(self.solved.values())
        return sample_cards(cards, self.trials, run.seed, run.step("Rolling dice"))

    @cached_property
    def rewards(self) -> "Rewards":
        from balance.games.zocken.rewards import judge_rewards

        cards = [each.card for each in self.solved.values()]
        self.run.step("Judging rewards")
        return judge_rewards(cards, self.run.players, self.run.settings.rewards, self.run.basis)

    @_Worded
    def names(self) -> dict[str, str]:
        """What to call each card: its name, with its id when two share one."""
        names = {card.id: card_name(card) for card in self.deck.cards}
        uses = Counter(names.values())
        return {id: f"{name} ({id})" if uses[name] > 1 else name for id, name in names.items()}

    @cached_property
    def skills(self) -> dict[str, Skill]:
        run = self.run
        return {id: skill_of(each.card, run.players, run.basis) for id, each in self.solved.items()}

    @_Worded
    def meanings(self) -> dict[str, "Explanation"]:
        from balance.views.tasks.cards import explain

        return {
            id: explain(each.card.task, len(each.odds.seats))
            for id, each in self.solved.items()
            if each.card.task
        }

    @_Worded
    def doubts(self) -> dict[str, tuple[str, ...]]:
        """Why each goal may not say what was meant. That does not depend on who plays it."""
        casual = self.run.play == "casual"
        return {
            id: task_warnings(each.card.task, (casual and self.skills[id].best) or each.odds)
            for id, each in self.solved.items()
            if each.card.task
        }

    @cached_property
    def foregone(self) -> set[str]:
        """The cards that can never be won, or never lost."""
        return {id for id, c in self.solved.items() if c.odds.p in (0, 1) and not c.odds.interval}

    @property
    def manner(self) -> str:
        """What a title adds when play is not the best."""
        return say(", with casual play") if self.run.play == "casual" else ""

    @property
    def setting(self) -> str:
        return say("at a table of {players}{manner}", players=self.run.players, manner=self.manner)

    def deck_column(self, id: Callable[[Item], str], shown: bool = False) -> Column[Item]:
        """Each card's file. If `shown`, people see it too where there are several."""
        files = {card.id: card.deck or self.deck.name for card in self.deck.cards}
        heading = say("File") if shown and self.deck.parts else None
        return Column("deck", heading, TEXT, lambda item: files[id(item)], spare=2)

    def about(self) -> dict[str, object]:
        return about(self.deck, self.run) | {"play": self.run.play}

    def notices(self) -> tuple[str, ...]:
        return (*draft_notice(self.deck), *casual_notice(self.run), *starter_notice(self.deck))

    def warnings(self, beside_rewards: bool = False) -> list[Finding]:
        """Warnings about the file and the goals. The rewards tell of foregone cards themselves."""
        name = self.deck.name
        # A goal that is wrong makes every other figure for its card wrong, so these weigh most.
        goals = [
            Finding(
                "warning",
                f"{self.names[id]}: {text.rstrip('.')}.",
                card=id,
                deck=name,
                weight=2,
                doubts_goal=True,
            )
            for id, texts in self.doubts.items()
            if not (beside_rewards and id in self.foregone and id in self.in_play)
            for text in texts
        ]
        return [*unread_columns(self.deck), *deck_warnings(self.deck), *goals, *self._texts]

    @_Worded
    def _texts(self) -> list[Finding]:
        fix = say("The text does not enter into the odds; correct whichever is wrong.")
        return [
            Finding(
                "warning",
                f"{self.names[card.id]}: {' '.join(found)}",
                fix,
                card.id,
                self.deck.name,
                weight=2,
            )
            for card in self.deck.cards
            if (found := contradictions(card))
        ]

    def alarms(self) -> list[Finding]:
        return alarms(self.sampled, self.names.__getitem__, self.deck.name)


def alarms(
    cards: Iterable[SampledCard], name: Callable[[str], str], deck: str = ""
) -> list[Finding]:
    return [
        Finding(
            "alarm",
            say(
                "{card} is solved as {solved}, but rolling it gave {sampled}.",
                card=name(each.card.id),
                solved=numbers.percent(each.odds.p),
                sampled=numbers.estimate(sample.p, sample.low, sample.high),
            ),
            say(
                "Luck does not explain this gap. It points to a fault in this program: please "
                "report it, and print neither figure."
            ),
            each.card.id,
            deck,
        )
        for each in cards
        if each.alarm and (sample := each.sample)
    ]
