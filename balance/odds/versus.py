"""`versus`: the opponent throws once, and the active player plays alone against those dice.

The odds are the mean of one solo card for each class of the rival's throws.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from balance.arrays import Array, whole_dtype
from balance.dice.dice import Shown
from balance.dice.ladder import draw
from balance.dice.pool import counts_of
from balance.odds.attempt.bags import Bags
from balance.odds.attempt.referee import Referee, faces_that_matter
from balance.odds.foresight import foresee
from balance.odds.limits import WORTH_KEEPING, check_size, progress, will_take_long
from balance.odds.match import NOBODY, Chance, Match, Player, Solo
from balance.odds.rival_throws import RivalThrows
from balance.odds.ruled_moves import RuledMoves
from balance.odds.whole_throws import roll_all
from balance.text.language import say
from balance.text.numbers import whole

# Work is counted in table entries, with other steps as the entries that take as long.
MAX_WORK = 100_000_000
_LONG_WORK = 30_000_000
_A_ROLL = 5_000
_A_LISTED_MOVE = 5
_A_LISTED_THROW = 60
_A_LONG_NUMBER = 4
_UNLIMITED = 30  # times the work of one roll
_AT_ONCE = 4_000_000  # face counts


class Facing(Solo):
    """The active player's attempt against one throw of the rival."""

    rival: Array  # [kind, face] counts

    @cached_property
    def player(self) -> Player:
        """The tables for this throw."""
        return Player(self.task, 1, self.extra_roll, take_back=self.take_back, rival=self.rival)

    def with_extra_roll(self, take_back: bool = True) -> Self:
        """The same attempt with a chip; itself, if none can be spent."""
        match = super().with_extra_roll(take_back)
        match.rival = self.rival
        return match


class Versus(Match):
    """A duel that the opponent wins unless the active player does.

    It has no tables of its own: `facing` gives the match that has them.
    """

    def facing(self, throw: Shown) -> Facing:
        """The solo match against this throw, with the same way of playing and the same chip."""
        return self._facing(counts_of(throw, self.task.dice).sum(axis=0))

    def _facing(self, counts: Array) -> Facing:
        solo = Facing(self.task, 1, self.play)
        solo.rival = np.zeros((len(self.task.dice.kinds), len(counts)), np.int16)
        solo.rival[0] = counts  # no word tells the rival's kinds of dice apart
        return solo.with_extra_roll(self.take_back) if self.extra_roll else solo

    @cached_property
    def _rivals(self) -> RivalThrows:
        return self.plain._rivals if self.extra_roll else RivalThrows(self.task)

    @cached_property
    def solos(self) -> list[Facing]:
        """A match for each class of the rival's throws. Refuses a card with too much to solve."""
        count = len(self._rivals.counts)
        fix = say(
            "use fewer dice, sides or rolls, as each of {count} throws of the rival is a task of "
            "its own",
            count=whole(count),
        )
        # Listing the moves under rules can take seconds, so a hopeless card is refused before that.
        task = self.task
        listed = (task.rules or task.reads_new) and task.keep != "no" and task.rolls != 1
        least = _A_ROLL + (count * _A_LISTED_THROW if listed and self._rivals.pairs_off else 0)
        check_size(count * least, MAX_WORK, say("steps or more"), fix)
        if listed and count > 1:
            referee = Referee(task, Bags(task.dice, faces_that_matter(task)))
            least = _A_LISTED_MOVE * foresee(referee, self.rolls, 1)
            least *= _UNLIMITED if self.rolls is None else 1
            check_size(count * least, MAX_WORK, say("steps or more"), fix)
        solos = list(map(self._facing, self._rivals.counts))
        # How much history counts can depend on the throw, so one is not enough to go by.
        for solo in (solos[count // 2], solos[0], solos[-1]):
            work = count * _work(solo)
            check_size(work * (count > 1), MAX_WORK, say("steps"), fix)
            if work > _LONG_WORK:
                will_take_long()
        return solos

    def _mean(self, figure: Callable[[Facing], Any]) -> Any:
        total = 0
        for done, weight in enumerate(self._rivals.weights.tolist()):
            solo = self.solos[done]
            progress(done, len(self.solos))
            total += figure(solo) * Fraction(weight, self.task.dice.outcomes)
        return total

    def _joint(self) -> Array:
        if self.extra_roll:
            joint = self._mean(lambda solo: solo.joint)
        else:  # the chances alone need no strategy
            won = self._mean(lambda solo: solo.chances[0])
            joint = np.array([[won, 1 - won], [Fraction(), Fraction()]], object)
        return np.column_stack([joint, 0 * joint[:, 0]])

    @cached_property
    def mean_rolls(self) -> Chance | None:
        """The active player's mean number of rolls, if they are unlimited."""
        return self._mean(lambda solo: solo.mean_rolls) if self.task.rolls is None else None

    def attempts(self, trials: int, rng: np.random.Generator) -> Array:
        """Throws the rival's dice, and follows the strategy against each throw."""
        dice, winners = self.task.dice, np.empty(trials, np.intp)
        batch = _AT_ONCE // (len(dice.kinds) * len(dice.faces))
        sizes = (min(batch, trials - done) for done in range(0, trials, batch))
        thrown = (roll_all(dice, size, partial(draw, rng)).sum(axis=1) for size in sizes)
        classes = np.concatenate([self._rivals.classes_of(counts) for counts in thrown])
        for number in np.unique(classes).tolist():
            facing = np.flatnonzero(classes == number)
            winners[facing] = self.solos[number].attempts(len(facing), rng) == NOBODY
        return winners

    def _is_big(self) -> bool:
        solos = vars(self).get("solos")
        return solos is not None and len(solos) * _work(solos[0]) > WORTH_KEEPING

    def _let_go(self) -> None:
        vars(self).pop("solos", None)


def _work(solo: Facing) -> int:
    player = solo.player
    rolls, entries = len(player.graph.layers), player.size
    entries *= _A_LONG_NUMBER if whole_dtype(player.moves.outcomes**rolls) is object else 1
    if isinstance(player.moves, RuledMoves):  # all throws share the lists, but each sorts them anew
        entries += _A_LISTED_MOVE * len(player.moves._listing.keeps.items)
    return int(entries + _A_ROLL * rolls) * (_UNLIMITED if player.graph.cyclic else 1)
