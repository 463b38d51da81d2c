"""The solver's tables for a card with keeping rules or lines, or that reads the new dice.

They are made from a `Listing`, and serve all nodes of the graph.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

import numpy as np

from balance.arrays import Array, distinct_rows, whole_dtype
from balance.dice.dice import Shown
from balance.dice.ladder import Draw
from balance.errors import BalanceError
from balance.odds.attempt.play import Roll
from balance.odds.attempt.referee import MISS, Hand
from balance.odds.foresight import CHOICES_A_STEP, merges_hands
from balance.odds.listing import NEVER, Listing
from balance.odds.moves import Moves
from balance.text.language import say


class RuledMoves(Moves):
    """The moves of a listing whose throws are of these classes.

    Hand number `hands` stands for no roll. The methods that it shares with `Moves` mean the same.
    """

    def __init__(self, listing: Listing, throw_class: Array) -> None:
        self.referee, self._listing, self._bags = listing.referee, listing, listing.bags
        self._task = task = self.referee.task
        self.outcomes, self.opponent = task.dice.outcomes, task.rules.opponent
        self.lines, self.by_call = self.referee.lines.count, self.referee.lines.by_call
        self._class, self.throw_class = throw_class, throw_class[listing.throw]
        self._transitions, self._keeps = listing.transitions, listing.keeps
        self._options, self._fills, self._backs = listing.options, listing.fills, listing.backs
        self._hand, self._facts = np.arange(len(listing.hands)), listing.facts
        self._rolled = np.array([hand.rolled for hand in listing.hands])  # [hand, kind]
        if merges_hands(task):
            self._merge()
        self.hands, self.positions = len(self._rolled), len(self.throw_class)
        self.ends, self.most_lines, self.wins = np.moveaxis(self._facts, 2, 0)
        choices = len(self._options.items) + len(self._keeps.items)
        self.steps = len(self._transitions.items) + choices // CHOICES_A_STEP
        dtype = whole_dtype(self.outcomes)
        first, which = distinct_rows(self._rolled)
        rolls = map(tuple, self._rolled[first].tolist())
        ways = [np.array(self._bags.outcomes(rolled)[1], dtype) for rolled in rolls]
        self._weights = np.concatenate([ways[roll] for roll in which.tolist()])

    def _merge(self) -> None:
        """Makes one of the hands that have the same future, as locked dice with one sum may.

        Their lists match entry for entry, so ties and real dice go as they would have.
        """
        first, hand = _in_order(self._rolled)
        while True:
            afterstate = self._keeps.alike(np.append(hand, -1))
            sets = self._options.alike(afterstate).reshape(len(self._backs), -1)
            looks = np.column_stack([self.throw_class, afterstate[self._backs], sets])
            positions, position = _in_order(np.column_stack([looks, self._facts[..., 0]]))
            known, outcomes = len(first), self._transitions.alike(position)
            first, hand = _in_order(np.column_stack([hand, outcomes]))
            if len(first) == known:
                break
        self._hand, self._rolled = hand, self._rolled[first]
        self._transitions = self._transitions.only(first, position)
        self._keeps = self._keeps.only(_in_order(afterstate[:, None])[0], np.append(hand, -1))
        numbered = np.arange(sets.size).reshape(sets.shape)
        self._options = self._options.only(numbered[positions].ravel(), afterstate)
        self._backs, self._facts = afterstate[self._backs[positions]], self._facts[positions]
        self.throw_class = self.throw_class[positions]

    def may_end(self, classes: int) -> Array:
        """[class]: whether the rules can make such a throw the last."""
        return np.bincount(self.throw_class[self.ends[:, MISS] != NEVER], minlength=classes) > 0

    def choose(self, ranks: Array, keeper_ranks: Array, greedy: bool) -> tuple[Array, Array, Array]:
        """The best hand [position, action set, n], its place in the set, and the best take-back.

        `ranks` [hand, n] orders the hands for the player, and `keeper_ranks` for whoever keeps.
        A hand of -1 is no roll. A `greedy` player fills all the lines that they can.
        """
        none = np.full((1, ranks.shape[1]), -1)
        ranks, keeper_ranks = np.vstack([ranks, none]) + 1, np.vstack([keeper_ranks, none]) + 1
        kept, _ = self._keeps.first_best(keeper_ranks)
        worth = np.take_along_axis(ranks, kept, axis=0)
        bonus = self._fills if greedy and self.lines else None
        afterstate, place = self._options.first_best(worth, bonus)
        shape = *self.ends.shape, -1
        hand = np.take_along_axis(kept, afterstate, axis=0)
        return hand.reshape(shape), place.reshape(shape), kept[self._backs]

    @cached_property
    def weights(self) -> Array:
        weights, first = np.zeros(self.positions, self._weights.dtype), self._transitions.lengths[0]
        np.add.at(weights, self._transitions.items[:first], self._weights[:first])
        return weights

    def expect(self, values: Array) -> Array:
        weighed = values.reshape(len(values), -1)[self._transitions.items]
        weighed *= self._weights.astype(values.dtype, copy=False)[:, None]
        return np.add.reduceat(weighed, self._transitions.starts).reshape(-1, *values.shape[1:])

    def spread(self, mass: Array) -> Array:
        hand, column = np.nonzero(mass)
        place, entry = self._transitions.entries(hand)
        spread = np.zeros((self.positions, mass.shape[1]), mass.dtype)
        moving = mass[hand, column][place] * self._weights[entry].astype(mass.dtype)
        np.add.at(spread, (self._transitions.items[entry], column[place]), moving)
        return spread

    def transitions(self, hands: Array) -> Iterator[tuple[Array, Array, Array]]:
        _, group = np.unique(self._rolled[hands], axis=0, return_inverse=True)
        for number in range(group.max() + 1):
            places = np.flatnonzero(group.ravel() == number)
            entries = self._transitions.entries(hands[places])[1].reshape(len(places), -1)
            yield places, self._transitions.items[entries], self._weights[entries[0]]

    @cached_property
    def ways(self) -> Array:
        sides = np.array([len(sides) for sides in self._bags.sides])
        ways: Array = (sides**self._rolled).prod(axis=1)
        return ways

    def successors(self, hand: int) -> Array:
        own = slice(
            self._transitions.starts[hand],
            self._transitions.starts[hand] + self._transitions.lengths[hand],
        )
        return self._transitions.items[own].repeat(
            self._weights[own] * self.ways[hand] // self.outcomes
        )

    @cached_property
    def _one_die(self) -> list[list[Array]]:
        """For each kind and number of dice: [throw, side] -> the throw of one die more."""
        tables = []
        for kind, (sides, (_, count)) in enumerate(
            zip(self._bags.sides, self._task.dice.kinds, strict=True)
        ):
            throws = ([bag for bag, _ in self._bags.throws(kind, n)] for n in range(count + 1))
            rungs = [{bag: at for at, bag in enumerate(rung)} for rung in throws]
            tables.append(
                [
                    np.array([rungs[n + 1][bag + side] for bag, side in product(rungs[n], sides)])
                    for n in range(count)
                ]
            )
        return tables

    def offsets(self, hands: Array) -> list[Array]:
        return [self._transitions.starts[hands], *self._rolled[hands].T]

    def roll(self, offsets: list[Array], draw: Draw) -> Array:
        start, *rolled = offsets
        outcome = np.zeros(len(start), np.intp)
        for tables, sides, count in zip(self._one_die, self._bags.sides, rolled, strict=True):
            throw = np.zeros(len(start), np.intp)
            for die, table in enumerate(tables[: count.max()]):
                more = table.take(throw * len(sides) + draw(len(sides), len(start)), mode="clip")
                throw = np.where(die < count, more, throw)
            throws = np.array([1, *(table.max() + 1 for table in tables)])
            outcome = outcome * throws[count] + throw
        positions: Array = self._transitions.items[start + outcome]
        return positions

    def class_of(self, throw: Shown, roll: Roll | None = None) -> int:
        """`roll` is what gave the throw, if any dice were kept for it."""
        old = self.referee.old(self._merged(roll)) if roll else 0
        found = self._listing.throws.get((self._bags.merged(self._bags.of(throw)), old))
        if found is None:
            raise BalanceError(
                say("the card's rules cannot lead to this throw; check the dice typed")
            )
        return int(self._class[found])

    def number_of(self, roll: Roll) -> int:
        """The number of the hand that a roll with real dice holds back."""
        return int(self._hand[self._listing.hands[self._merged(roll)]])

    def _merged(self, roll: Roll) -> Hand:
        hand, merged = roll.hand(self._bags), self._bags.merged
        return hand._replace(held=merged(hand.held), new=merged(hand.new))


def _in_order(rows: Array) -> tuple[Array, Array]:
    """As `distinct_rows`, with the rows numbered in the order in which they first stand."""
    first, which = distinct_rows(rows)
    order = first.argsort()
    return first[order], order.argsort()[which]
