"""The reward that would make each card neutral, from games with some rewards changed."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from balance.arrays import Floats
from balance.sampling import Estimate
from balance.tallies import GROUPS, Jackknife, fieller, groups_of
from balance.zocken.solved import SolvedCard
from balance.zocken.study.effects import FEWEST
from balance.zocken.study.experiment import Experiment
from balance.zocken.study.results import NeutralReward, NeutralRewards, Outcome, Verdict

PARTS = 4  # a run changes one card in this many, which leaves the flow of chips much as it was
BANDS = 4  # of odds, among the cards for one number of players
BAND_CARDS = 6  # fewer cards than this do not get a band of their own, unless the deck is as small


def neutral_rewards(
    experiment: Experiment, outcome: Outcome, least: int, most: int
) -> NeutralRewards:
    cards = experiment.setup.cards
    games = max(experiment.games // 2, min(experiment.games, 1000))
    kinds = alike(cards)
    slopes: Sequence[Estimate | None] = [None] * len(cards)
    if games >= FEWEST and any(card.effect for card in outcome.cards):
        slopes = _slopes(experiment, games, kinds, least, most)
    else:
        games = 0
    found = (
        neutral(card.id, each.card.chips or 0, card.effect, slopes[kind], least, most)
        for each, card, kind in zip(cards, outcome.cards, kinds, strict=True)
    )
    return NeutralRewards(games, least, most, tuple(found))


def alike(cards: Sequence[SolvedCard]) -> NDArray[np.intp]:
    """A number for each card, shared by those that are won about as soon and by the same seats."""
    if len(cards) <= BAND_CARDS:
        return np.arange(len(cards))
    odds = np.array([each.odds.p for each in cards])
    players = np.unique([str(each.card.players) for each in cards], return_inverse=True)[1]
    labels = players * BANDS
    for group in range(players.max() + 1):
        own = odds[players == group]
        bands = min(BANDS, max(1, len(own) // BAND_CARDS))
        labels[players == group] += np.searchsorted(np.sort(own), own) * bands // len(own)
    return np.unique(labels, return_inverse=True)[1]


def _steps(cards: Sequence[SolvedCard], kinds: NDArray[np.intp], least: int, most: int) -> Floats:
    """[run, card]: the change of reward. Each card goes once to each end of the range."""
    order = np.lexsort(np.array([[each.odds.p for each in cards], kinds]))
    steps = np.zeros((2 * PARTS, len(cards)))
    for place, row in enumerate(order):
        turn, part = divmod(place, PARTS)
        chips = cards[row].card.chips or 0
        steps[2 * part + turn % 2, row] = most - chips
        steps[2 * part + 1 - turn % 2, row] = least - chips
    return steps[steps.any(axis=1)]


def _slopes(
    experiment: Experiment, games: int, kinds: NDArray[np.intp], least: int, most: int
) -> tuple[Estimate | None, ...]:
    """For each kind of card: least squares of a player's gain on the chips added to their hand."""
    cards, dealt = experiment.setup.cards, experiment.dealt[:games]
    _, players, hand = dealt.shape
    count = int(kinds.max()) + 1
    copies = np.array([each.card.copies for each in cards])
    cells = (np.arange(games * players).reshape(games, players, 1) * count + kinds[dealt]).ravel()
    squares, products = np.zeros((games, count, count)), np.zeros((games, count, 1))
    for step in _steps(cards, kinds, least, most):
        repriced = tuple(
            replace(each, card=replace(each.card, chips=(each.card.chips or 0) + int(change)))
            for each, change in zip(cards, step, strict=True)
        )
        gains = experiment.changes(replace(experiment.setup, cards=repriced), 0, games)
        added = np.bincount(cells, step[dealt].ravel(), games * players * count)
        usual = hand * np.bincount(kinds, step * copies) / copies.sum()
        extra = added.reshape(games, players, count) - usual
        squares += extra.transpose(0, 2, 1) @ extra
        products += extra.transpose(0, 2, 1) @ gains[:, :, None]
    return _solve(squares, products)


def _solve(squares: Floats, products: Floats) -> tuple[Estimate | None, ...]:
    games, count, _ = squares.shape
    sums = [np.zeros((min(games, GROUPS), *each.shape[1:])) for each in (squares, products)]
    for total, each in zip(sums, (squares, products), strict=True):
        np.add.at(total, groups_of(0, games), each)
    changed = np.diag(squares.sum(axis=0)) > 1e-6

    def slopes(squares: Floats, products: Floats) -> Floats:
        # The small ridge keeps a kind whose reward never changed from making the rest unsolvable.
        solved = np.linalg.solve(squares + 1e-6 * np.eye(count), products)
        return np.where(changed, solved[..., 0], np.nan)

    return Jackknife.of(slopes, *sums).estimates()


def neutral(
    id: str, chips: int, effect: Estimate | None, slope: Estimate | None, least: int, most: int
) -> NeutralReward:
    """Where the line `effect + slope × (reward - chips)` meets 0. Their errors are independent."""
    if effect is None or (slope is None and not least == most == chips):
        return NeutralReward(id, chips, "unclear", None, slope)
    rise, rise_half = (slope.value, (slope.high - slope.low) / 2) if slope else (0.0, 0.0)
    half = (effect.high - effect.low) / 2
    ends = (least - 0.5 - chips, most + 0.5 - chips)  # what still rounds to a reward in range
    at_ends = [(effect.value + rise * end, math.hypot(half, rise_half * end)) for end in ends]
    if all(value < -margin for value, margin in at_ends):
        return NeutralReward(id, chips, "too_weak", None, slope)
    if all(value > margin for value, margin in at_ends):
        return NeutralReward(id, chips, "too_strong", None, slope)
    change = fieller(-effect.value, rise, (half**2, 0.0, rise_half**2))
    if change is None:
        return NeutralReward(id, chips, "unclear", None, slope)
    verdict: Verdict = "in_range" if ends[0] <= change.value <= ends[1] else "unclear"
    reward = Estimate(chips + change.value, chips + change.low, chips + change.high)
    return NeutralReward(id, chips, verdict, reward, slope)
