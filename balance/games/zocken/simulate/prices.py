"""What each chip action should cost, judged by its share of a table's purchases and chips."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import msgspec
import numpy as np

from balance.arrays import Floats
from balance.defaults import Progress
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.play.batches import play
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rules import MOST
from balance.games.zocken.simulate.firmness import checking_bot, seated
from balance.games.zocken.simulate.tally import FEWEST, purchases
from balance.sim.play import bot_names
from balance.sim.statistics import GROUPS, Estimate, Jackknife, Mean, groups_of, wilson
from balance.sim.verdicts import OFTEN_UNFINISHED, surely
from balance.text.language import say

LEAST_SHARE = 0.05  # of the purchases
MOST_SHARE = 0.5  # of the chips spent
MOST_OF_TWO = 0.75  # as one of two actions always takes half
STEPS = 8  # prices tried for each action, beside its own
MAIN_PER_STEP = 10  # a run at another price has this many times fewer games
PILOT = 20  # games that show how long a price makes a game
FEWEST_GAMES = 100

Use = Literal["unbought", "fits", "crowds", "unclear"]


@dataclass(frozen=True)
class Demand:
    """How much of an action is bought at one price."""

    cost: int
    games: int
    bought: Estimate  # a game, by the whole table
    # None if too few games bought anything.
    of_purchases: Estimate | None
    of_chips: Estimate | None
    unfinished: float = 0  # the share of the games
    most: float = MOST_SHARE  # of the chips

    @property
    def _beyond(self) -> dict[Use, Estimate]:
        """How far past each limit it is."""
        few, many = self.of_purchases, self.of_chips
        if not (few and many):
            return {}
        return {
            "unbought": Estimate(*(LEAST_SHARE - x for x in (few.value, few.high, few.low))),
            "crowds": Estimate(*(x - self.most for x in (many.value, many.low, many.high))),
        }

    @property
    def use(self) -> Use:
        """The verdict on this price."""
        beyond = self._beyond
        if beyond and all(each.high <= 0 for each in beyond.values()):
            return "fits"
        return next((use for use, by in beyond.items() if by.value > 0 and surely(by)), "unclear")

    @property
    def miss(self) -> float:
        """How far its shares are outside the limits."""
        return max([0, *(each.value for each in self._beyond.values())])


@dataclass(frozen=True)
class Price:
    """One action at its own price and at the others that were tried."""

    action: str
    now: Demand
    sweep: tuple[Demand, ...]  # by rising cost, `now` among them

    @property
    def wrong(self) -> bool:
        """Whether today's price surely does not fit."""
        return self.now.use in ("unbought", "crowds")

    @property
    def suggested(self) -> Demand:
        """The price stays unless it is surely wrong. Then the nearest that fits, or comes close."""
        if not self.wrong:
            return self.now
        cheaper = self.now.use == "unbought"
        others = [d for d in self.sweep if d.of_chips and (d.cost < self.now.cost) == cheaper]
        most = self.now.unfinished + OFTEN_UNFINISHED
        return min(
            [self.now, *(d for d in others if d.unfinished < most)],
            key=lambda d: (d.use != "fits", d.miss, abs(d.cost - self.now.cost)),
        )


def most_share(actions: int) -> float:
    """The share of the chips past which one of so many actions crowds out the rest."""
    return MOST_OF_TWO if actions == 2 else MOST_SHARE


def demand(setup: Setup, games: int, seed: int) -> dict[str, Demand]:
    """Plays the games, and gives how much of each action was bought."""
    costs, actions = setup.rules.costs, setup.rules.open_actions
    means, counts = [Mean(0, step=1) for _ in ACTIONS], np.zeros((GROUPS, len(ACTIONS)))
    played = buying = unfinished = 0
    for batch in play(setup, games, seed):
        bought = purchases(batch)
        for mean, each in zip(means, bought, strict=True):
            mean.add(each)
        np.add.at(counts, groups_of(played, len(batch.rounds)), bought.T)
        played += len(batch.rounds)
        unfinished += int(batch.unfinished.sum())
        buying += int(bought.any(axis=0).sum())

    def shares(sums: Floats) -> Iterator[Estimate | None]:
        for share in Jackknife.of(lambda s: s / s.sum(-1, keepdims=True), sums).estimates(0, 1):
            if share is None or buying < FEWEST:
                yield None
            else:  # a share of 0 or 1 has no scatter, yet is not known exactly
                yield share if 0 < share.value < 1 else wilson(share.value * buying, buying)

    # A free action counts as one chip, or it could never be seen to crowd out the rest.
    both = shares(counts[:games]), shares(counts[:games] * np.maximum(costs, 1))
    most = most_share(len(actions))
    return {
        action: Demand(cost, games, mean.estimate(), few, many, unfinished / games, most)
        for action, cost, mean, few, many in zip(ACTIONS, costs, means, *both, strict=True)
        if action in actions
    }


def repriced(setup: Setup, costs: Mapping[str, int]) -> Setup:
    """The same game with these prices, by action."""
    changes = {f"{action}_cost": cost for action, cost in costs.items()}
    return replace(setup, rules=msgspec.structs.replace(setup.rules, **changes))


def sweep_prices(
    setup: Setup, games: int, seed: int, progress: Progress | None = None
) -> tuple[Price, ...]:
    """Each action at each price, with the others at theirs."""

    def length(each: Setup) -> int:
        return max(1, sum(int(batch.attempts.sum()) for batch in play(each, PILOT, seed)))

    usual = length(setup)
    demands = demand(setup, games, seed)
    step = max(1, math.ceil(1.5 * max(each.cost for each in demands.values()) / STEPS))
    tried = {min(MOST, 1 + step * at) for at in range(STEPS)}
    side = max(min(games, 1000), games // MAIN_PER_STEP)
    prices: list[Price] = []
    for action, now in demands.items():
        sweep = [now]
        for at, cost in enumerate(sorted(tried - {now.cost}), 1):
            variant = repriced(setup, {action: cost})
            # A cheap action can make games drag on to the limit.
            few = max(FEWEST_GAMES, int(side * 1.5 * usual / length(variant)))
            sweep.append(demand(variant, min(side, few), seed)[action])
            if progress:
                progress(len(prices) * STEPS + at, len(demands) * STEPS)
        prices.append(Price(action, now, tuple(sorted(sweep, key=lambda each: each.cost))))
    return tuple(prices)


@dataclass(frozen=True)
class Pricing:
    """The prices by one table of bots, and by the bots that check it."""

    bots: tuple[str, ...]
    prices: tuple[Price, ...]
    second_bot: str | None
    second: Mapping[str, Price]  # by action
    changes: Mapping[str, int]  # the suggested prices that are new
    together: Mapping[str, Demand]  # with all of those, since each was found with the others as is


def find_prices(
    setup: Setup, games: int, seed: int, step: Callable[[str], Progress | None]
) -> Pricing:
    """Sweeps every price, asks the checking bots too, and tries all suggestions at once."""

    def swept(table: Setup) -> tuple[Price, ...]:
        progress = step(say("Trying prices with {bot} bots", bot=bot_names(table.bots)[0]))
        return sweep_prices(table, games, seed, progress)

    prices, bot = swept(setup), checking_bot(setup)
    second = {each.action: each for each in swept(seated(setup, bot))} if bot else {}
    changes = {p.action: p.suggested.cost for p in prices if p.suggested is not p.now}
    together = {}
    if changes:
        step(say("Trying the suggested prices together"))
        together = demand(repriced(setup, changes), games, seed)
    return Pricing(bot_names(setup.bots), prices, bot, second, changes, together)
