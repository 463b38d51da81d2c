"""Running sums of whole games: wins, length, each card's effect, and the luck of the deal."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from balance.arrays import Floats
from balance.games.zocken.card import TaskCard
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.play.state import Batch
from balance.games.zocken.simulate.outcome import CardOutcome, Luck, Outcome, Spread
from balance.sim import outcome as any_game
from balance.sim.quantiles import Quantiles
from balance.sim.statistics import GROUPS, Estimate, Jackknife, Mean, groups_of, wilson

FEWEST = 30  # games, and deals of a card, below which a normal interval is not to be trusted
CHUNK = 2048  # games whose hands fit in the processor's cache
HOPELESS = 1e-6  # the odds that stand in for 0


class CardTally:
    """Sums over the cards of starting hands, by group of games and row of the deck."""

    def __init__(self, cards: list[TaskCard], hand: int) -> None:
        size = sum(card.copies for card in cards)
        # A hand with another card in one place may still hold this one in the next.
        self._undilute = (size - 1) / (size - hand)
        self.cards = cards
        self.games = 0
        self._sums = np.zeros((4, GROUPS, len(cards)))  # dealt, won, held, stuck

    def add(self, batch: Batch) -> None:
        """Counts these games too."""
        games, _, hand = batch.dealt.shape
        offsets = groups_of(self.games, games) * len(self.cards)
        sums = self._sums.reshape(4, -1)
        step = max(CHUNK, sums.shape[1] // 8)
        for start in range(0, games, step):
            part = slice(start, start + step)
            cells = (batch.dealt[part] + offsets[part, None, None]).ravel()
            won = np.repeat(batch.win[part].ravel(), hand)
            weights = (None, won, batch.held[part].ravel(), batch.stuck[part].ravel())
            for row, weight in zip(sums, weights, strict=True):
                row += np.bincount(cells, weight, len(row))
        self.games += games

    def effects(self) -> Jackknife:
        """Wins gained for each copy in the hand: for a single card, wins with it less without.

        The deal is random, so seats, bots and the rest of the hand are alike on both sides.
        """
        dealt, won, _, _ = self._sums[:, : self.games]
        total = dealt.sum(axis=0)
        known = (np.minimum(total, total.sum() - total) >= FEWEST) & (self.games >= FEWEST)

        def effect(dealt: Floats, won: Floats) -> Floats:
            others = (won.sum(-1, keepdims=True) - won) / (dealt.sum(-1, keepdims=True) - dealt)
            return np.where(known, (won / dealt - others) * self._undilute, np.nan)

        return Jackknife.of(effect, dealt, won)

    def mean_square(self) -> Jackknife:
        """The mean squared effect over the deck's copies, less what noise adds to a square."""
        effects = self.effects()
        copies = np.array([[card.copies] for card in self.cards], dtype=np.float64)
        weights = copies / copies.sum()
        noise = effects.variance()
        return Jackknife(
            (effects.value**2 - noise) @ weights, (effects.left_out**2 - noise) @ weights
        )

    def spread(self) -> Estimate | None:
        """The standard deviation of the cards' effects about 0, less sampling noise."""
        (square,) = self.mean_square().estimates()
        if square is None:
            return None
        # A square that came out below 0 says 0, but no more surely than one at 0 would.
        high = square.high - min(0.0, square.value)
        return Estimate(*(math.sqrt(max(0.0, end)) for end in (square.value, square.low, high)))

    def outcomes(self) -> tuple[CardOutcome, ...]:
        """Each card's figures, which are None if it was dealt too rarely."""
        dealt, won, held, stuck = self._sums[:, : self.games]
        counts = [int(count) for count in dealt.sum(axis=0)]
        effects = [
            self._widened(effect, float(wins), count)
            for effect, wins, count in zip(
                self.effects().estimates(-1, 1), won.sum(axis=0), counts, strict=True
            )
        ]
        turns = Jackknife.of(np.divide, held, dealt).estimates(0)
        shares = Jackknife.of(np.divide, stuck, dealt).estimates(0, 1)
        return tuple(
            CardOutcome(card.id, count, effect, turn, _at_least_wilson(share, count))
            if min(count, self.games) >= FEWEST
            else CardOutcome(card.id, count, None, None, None)
            for card, count, effect, turn, share in zip(
                self.cards, counts, effects, turns, shares, strict=True
            )
        )

    def _widened(self, effect: Estimate | None, wins: float, dealt: int) -> Estimate | None:
        """Holders who hardly ever won, or lost, show less scatter than there is."""
        if effect is None or min(wins, dealt - wins) >= FEWEST:
            return effect
        share = wilson(min(wins, dealt), dealt)
        ends = (share.low, share.high)
        low, high = (effect.value + (end - share.value) * self._undilute for end in ends)
        return Estimate(effect.value, max(-1, min(effect.low, low)), min(1, max(effect.high, high)))


def _at_least_wilson(share: Estimate | None, count: int) -> Estimate | None:
    """A share that was always 0 or 1 has no scatter, yet is not known exactly."""
    if share is None or 0 < share.value < 1:
        return share
    return wilson(share.value * count, count)


class LuckTally:
    """Wins of the favourite. It is picked by solved odds alone, so nothing can be overfitted.

    Its hand needs the fewest attempts, or where chips win, has the greatest mean gain.
    """

    def __init__(self, setup: Setup) -> None:
        odds = np.array([each.odds.p for each in setup.cards])
        burdens = 1 / np.maximum(odds, HOPELESS)
        if setup.rules.won_by_chips:
            rewards = np.array([each.reward or 0 for each in setup.cards])
            burdens = (1 - odds) * [each.card.penalty for each in setup.cards] - odds * rewards
        # Whole numbers, so that equal hands tie whatever the order of their cards.
        self._burdens = np.round(1e6 * burdens)
        self._even = 1 / setup.players
        self._games = 0
        self._sums = np.zeros((2, GROUPS, 1))  # the favourite's wins, finished games

    def add(self, batch: Batch) -> None:
        """Counts these games too."""
        if not batch.dealt.size:  # no game counts, but the groups stay those of any other run
            self._games += len(batch)
            return
        burden = np.einsum("gsh->sg", self._burdens.take(batch.dealt), order="C")
        favourites = burden == burden.min(axis=0)
        won = (favourites * batch.win.T).sum(axis=0) / favourites.sum(axis=0)
        groups = groups_of(self._games, len(won))
        self._sums[0, :, 0] += np.bincount(groups, won, GROUPS)
        self._sums[1, :, 0] += np.bincount(groups, batch.unfinished == 0, GROUPS)
        self._games += len(won)

    def share(self) -> Jackknife:
        """The favourite's wins, on a scale from 0 (an equal share) to 1 (all)."""

        def scaled(won: Floats, finished: Floats) -> Floats:
            return (won / finished - self._even) / (1 - self._even)

        return Jackknife.of(scaled, *self._sums[:, : self._games])

    def luck(self) -> Luck | None:
        """The figures, or None if no game was both dealt and finished."""
        won, finished = self._sums.sum(axis=(1, 2)).tolist()
        if not finished:
            return None
        wins = wilson(min(won, finished), round(finished))
        ends = (wins.value, wins.low, wins.high)
        share = Estimate(*((end - self._even) / (1 - self._even) for end in ends))
        return Luck(wins, self._even, share)


def most_turns(setup: Setup) -> int:
    """The turns of a game that runs to the limit: the interval of a count from one game."""
    return setup.rules.round_limit * setup.players


def purchases(batch: Batch) -> Floats:
    """[action, game], by the whole table."""
    seats = batch.bought.shape[1]
    return np.asarray(sum(batch.bought[:, seat] for seat in range(seats)), dtype=np.float64).T


def events(batch: Batch) -> tuple[np.ndarray, ...]:
    """For each game: was it unfinished, shared, decided by chips, and did the bank run dry?"""
    return batch.unfinished, batch.tied, batch.tie_break, batch.bank_dry


class TableTally:
    """Running sums of what is measured at every table size: wins, length and chips in play."""

    def __init__(self, setup: Setup) -> None:
        self._rules = rules = setup.rules
        self._games = any_game.Tally(setup.players, rules.round_limit)
        self._minutes = Quantiles(unit=1 / 60)
        capped = rules.has_bank and rules.bank_limit
        self._chips = Quantiles(rules.bank + sum(setup.bonus_chips) if capped else None)

    def add(self, batch: Batch) -> None:
        """Counts these games too."""
        turns = np.einsum("gs->g", batch.turns)
        seconds = batch.rolls * self._rules.seconds_per_roll + turns * self._rules.seconds_per_turn
        self._games.add(batch)
        self._minutes.add(np.rint(seconds))
        self._chips.add(batch.most_chips)

    def figures(self) -> dict[str, Any]:
        """The fields that `Outcome` and `TableSize` share."""
        found = self._games.outcome()
        if self._rules.win == "rounds":
            found = replace(found, rounds=Estimate.of(found.rounds.value))
        return vars(found) | {"spread": Spread(found.lengths, self._minutes, self._chips)}


class Tally:
    """Running sums of every figure of a run."""

    def __init__(self, setup: Setup) -> None:
        self.cards = CardTally([each.card for each in setup.cards], setup.hand_size)
        self.luck = LuckTally(setup)
        self._setup = setup
        self._table = TableTally(setup)
        self._events = np.zeros(4)
        self._attempts = Mean(0, step=1)
        self._purchases = [Mean(0, step=1) for _ in ACTIONS]
        self._picks = np.zeros((2, len(setup.cards)), np.int64)  # offered, picked

    def add(self, batch: Batch) -> None:
        """Counts these games too."""
        self.cards.add(batch)
        self.luck.add(batch)
        self._table.add(batch)
        self._events += [np.count_nonzero(each) for each in events(batch)]
        self._attempts.add(batch.attempts)
        self._picks += [batch.offered.sum(axis=0), batch.picked.sum(axis=0)]
        for mean, bought in zip(self._purchases, purchases(batch), strict=True):
            mean.add(bought)

    def outcome(self) -> Outcome:
        """The figures so far, with their intervals."""
        games = self.cards.games
        if games == 1:
            for count in (self._attempts, *self._purchases):
                count.most = most_turns(self._setup)
        _, ties, tie_breaks, dry = (wilson(n, games) for n in self._events.tolist())
        rules, attempts = self._setup.rules, self._attempts.estimate()
        if rules.win == "rounds" and "extra_turn" not in rules.open_actions:  # one a turn
            attempts = attempts if self._attempts.spread else Estimate.of(attempts.value)
        return Outcome(
            **self._table.figures(),
            attempts=attempts,
            ties=ties,
            tie_breaks=tie_breaks,
            bank_dry=dry,
            cards=self.cards.outcomes(),
            effect_spread=self.cards.spread(),
            luck=self.luck.luck(),
            purchases=tuple(mean.estimate() for mean in self._purchases),
            offered=tuple(self._picks[0].tolist()),
            picked=tuple(self._picks[1].tolist()),
        )
