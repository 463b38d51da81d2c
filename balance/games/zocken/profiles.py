"""The report's "Card by card": what each card says, beside its figures and its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from balance.games.zocken.card import TaskCard
from balance.games.zocken.chances.columns import NOTATION, example_lines
from balance.games.zocken.chances.result import DeckCardOdds, OddsResult
from balance.games.zocken.rewards.result import RewardsResult
from balance.games.zocken.rewards.wording import VERDICT
from balance.games.zocken.wording import CHIPS, ODDS, REWARD_SPAN, WHO, WHO_ROLLS
from balance.results.data import ForPeople
from balance.results.page import Fact, Profile
from balance.results.table import CODE, TEXT, WHOLE, Column, Table
from balance.text.language import say


@dataclass(frozen=True, kw_only=True)
class GoalRow:
    """A card's text beside its goal. One with given odds has only its text."""

    id: str
    name: str
    text: str
    read_back: str | None
    players: str
    dice: str | None
    rolls: int | str | None
    keep: str | None
    goal: str | None
    winning: tuple[str, ...]
    losing: tuple[str, ...]
    deck: str
    examples: ForPeople[str]


def goals_table(cards: Sequence[TaskCard], odds: OddsResult) -> Table[GoalRow]:
    """For checking that each goal says what its text does. `odds` must be explained."""
    rows = [
        GoalRow(
            id=row.id,
            name=row.label,
            text=card.shown_text,
            read_back=row.read_back,
            players=WHO_ROLLS[card.players],
            dice=str(card.task.dice) if card.task else None,
            rolls=card.rolling.rolls if card.task else None,
            keep=card.task.keep_text if card.task else None,
            goal=row.goal or None,
            winning=row.winning,
            losing=row.losing,
            deck=row.deck,
            examples=_examples(row),
        )
        for card, row in zip(cards, odds.cards, strict=True)
    ]
    columns: list[Column[GoalRow]] = [
        Column(say("Card"), TEXT, lambda row: row.name),
        Column(say("Text"), TEXT, lambda row: row.text),
        Column(say("What the goal says"), TEXT, lambda row: row.read_back),
        Column(say("Goal"), CODE, lambda row: row.goal),
        Column(say("Examples"), TEXT, lambda row: row.examples),
    ]
    return Table("goals", say("Text and goal"), columns, rows, [say(NOTATION)], GoalRow)


def task_profiles(odds: OddsResult, rewards: RewardsResult) -> Iterator[Profile]:
    """A profile for each card, with or without a copy. `odds` must be explained."""
    judged = {card.id: card for card in rewards.cards}
    for card in odds.cards:
        price = judged.get(card.id)
        verdict = price.verdict if price else "unranked"
        figures = (
            Fact(say("Odds"), ODDS.text(card.odds)),
            Fact(say("Chips"), CHIPS.text(card.chips)),
            Fact(say("Penalty"), WHOLE.text(card.penalty or None)),
            Fact(say("Fits"), REWARD_SPAN.text(price and price.range)),
        )
        lines = (
            Fact(say("Text"), card.text or ""),
            Fact(say("What the goal says"), card.read_back or ""),
            Fact(say("Goal"), card.goal, code=True),
            Fact(say("Examples"), _examples(card)),
        )
        yield Profile(
            card.id,
            card.deck,
            card.label,
            WHO.text(card.players),
            VERDICT.text(verdict),
            verdict not in ("ok", "unranked"),
            tuple(fact for fact in figures if fact.text),
            tuple(fact for fact in lines if fact.text),
        )


def _examples(card: DeckCardOdds) -> str:
    return "\n".join(example_lines(card.meaning)) if card.meaning else ""
