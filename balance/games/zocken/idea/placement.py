"""Where a new card would stand in a deck, and what it should pay there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from balance.games.zocken.card import SolvedCard, TaskCard
from balance.games.zocken.rules import RewardSettings
from balance.games.zocken.wording import chance, with_extra_roll
from balance.text.numbers import Marked


@dataclass(frozen=True)
class Neighbour:
    """A card among those with the nearest odds. The new card itself has no name."""

    name: str | None
    odds: Marked
    odds_extra_roll: Marked | None
    reward: float | None


@dataclass(frozen=True)
class Placement:
    """The reward that fits a new card, and the cards between which it falls."""

    suggested: int | None  # None for a score card
    pays: float  # the suggestion, or a score card's mean when won
    range: tuple[float, float]
    neighbours: tuple[str, ...]  # their ids, hardest first
    cards: tuple[Neighbour, ...]  # they and the new card, hardest first
    is_guess: bool  # no neighbour has chips to go by
    setting_no_limit: tuple[str, ...]  # names of those that only seem to rule out part of the range


def can_pay(card: SolvedCard) -> bool:
    """False if its score could not be paid in chips, being negative or better when lower."""
    task, scores = card.card.task, card.odds.scores or ()
    negative = any(each.score < 0 for each in scores)
    return not (task and task.form == "score" and (task.goal.least or negative))


def placement(
    new: SolvedCard,
    deck: Sequence[SolvedCard],
    settings: RewardSettings,
    name: Callable[[TaskCard], str],
) -> Placement:
    """Prices `new` as an unpriced card of `deck`. `name` says what to call the deck's cards."""
    from balance.games.zocken.rewards.judge import place_card  # only a deck needs the ranking

    place = place_card(new, deck, settings)
    suggested, (low, high) = place.price.suggested, place.price.range
    pays = (new.odds.mean_when_won or 0) if suggested is None else suggested

    def row(each: SolvedCard) -> Neighbour:
        label, reward = (None, pays) if each is new else (name(each.card), each.reward)
        return Neighbour(label, chance(each.odds), with_extra_roll(each.odds), reward)

    def seems_to_limit(each: SolvedCard) -> bool:
        return each.reward is not None and (
            (each.odds.p >= new.odds.p and each.reward > low)
            or (each.odds.p <= new.odds.p and each.reward < high)
        )

    near = place.neighbours
    return Placement(
        suggested,
        pays,
        (low, high),
        tuple(each.card.id for each in near),
        tuple(map(row, sorted([new, *near], key=lambda each: each.odds.p))),
        all(each.reward is None for each in near),
        tuple(name(each.card) for each in near if seems_to_limit(each)),
    )
