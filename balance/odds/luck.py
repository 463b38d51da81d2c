"""`score` with rolls that can go on for ever, as in Pig and Drop Dead. `levels.py` solves it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from balance.arrays import Array
from balance.dice.ladder import draw
from balance.errors import TaskError, TooBigError
from balance.odds.attempt.play import HELD
from balance.odds.graph import LOST
from balance.odds.levels import CHANCE, MEAN, ROLLS, SLOPE, Game, Level, Levels, check_rounding
from balance.odds.limits import WORTH_KEEPING
from balance.odds.match import NOBODY, Chance
from balance.odds.ruled_moves import RuledMoves
from balance.odds.score import Scores, Scoring
from balance.odds.unlimited import too_long
from balance.text.language import say

_MOST_FOLLOWED = 20_000  # levels
_MOST_WAITING = 20_000_000  # states, over the levels that one throw can reach
_NEGLIGIBLE = 1e-10


class Worth(NamedTuple):
    """What a choice brings: the mean score, the chance of a score, and the mean rolls to come."""

    mean: Chance
    p: Chance
    rolls: Chance


@dataclass(frozen=True)
class _Endings:
    """How attempts end. Unless it is `whole`, the longest are left out."""

    scores: Array  # rising
    chances: Array  # [score, chip spent]
    lost: Array  # [chip spent]
    whole: bool


class Luck(Scoring):
    """A `score` card without a last roll.

    To follow real throws, walk the player's graph and add up their `gain`, from 0. That sum is the
    `bank` which `stopping` and `rolling` take, and it may be of any size. A throw that is taken
    back banks nothing.
    """

    @cached_property
    def levels(self) -> Levels:
        """How it is played, and what that is worth."""
        player, moves = self.player, self.player.moves
        may_end = isinstance(moves, RuledMoves) and moves.may_end(player.machine.classes).any()
        if self.task.goal.all_rolls and not may_end:
            raise TaskError(
                say(
                    '"finally" needs a last roll; set rolls to a number, or "drop" a face of '
                    "every die"
                ),
                "rolls",
            )
        return Levels.of(player, self.play == "casual")

    def _is_big(self) -> bool:
        levels = vars(self).get("levels")
        return levels is not None and (levels.top + 1) * levels.game.size > WORTH_KEEPING

    def _let_go(self) -> None:
        super()._let_go()
        vars(self).pop("levels", None)

    def gain(self, at: tuple[int, int, int]) -> int:
        """What a throw banks. `at` is its class, its node and its call."""
        return int(self.levels.game.gain[at])

    def stopping(self, at: tuple[int, int, int], bank: int) -> Worth:
        """The worth of ending with this throw. `bank` is what was banked before it."""
        node, level = self._in_block(at[1], bank)
        result = self.levels.game.layer.last[at[0], node, at[2]]
        return self._worth(self.levels.stopping(level)[result])

    def rolling(self, hand: int, node: int, bank: int) -> list[Worth]:
        """For each call, the worth of rolling from this node with this hand held back."""
        node, level = self._in_block(node, bank)
        return list(map(self._worth, self.levels.rolling(level)[hand, node]))

    def _in_block(self, node: int, bank: int) -> tuple[int, int]:
        game = self.levels.game
        level, within = divmod(bank, game.block)
        return within * (game.nodes // game.block) + node, level

    def _worth(self, figures: Array) -> Worth:
        number: Any = Fraction if self.levels.exact else float
        mean, chance, rolls = (number(figure) for figure in figures[MEAN:])
        return Worth(self._sign * mean + 0, chance, abs(rolls))

    @cached_property
    def _figures(self) -> Worth:
        """Fractions only if they are proved and no score is left out of the list."""
        worth = self._worth(self.levels.worth)
        if not self.levels.exact and not self._endings.lost.any():
            worth = worth._replace(p=1.0)  # rounding must not make a sure score look unsure
        if self._endings.whole:
            return worth
        check_rounding(float(np.sqrt(self._endings.scores**2.0 @ self._endings.chances).sum()))
        return Worth(*map(float, worth))

    @cached_property
    def chances(self) -> tuple[Chance, ...]:
        """The chance of a score."""
        return (self._figures.p,)

    @cached_property
    def mean(self) -> Chance:
        """The mean score, where no score counts as 0."""
        return self._figures.mean

    @cached_property
    def mean_rolls(self) -> Chance:
        """The mean number of rolls."""
        return self._figures.rolls

    @cached_property
    def spread(self) -> float:
        """The standard deviation about the mean."""
        ends, mean = self._endings, float(self.mean)
        squares = (ends.scores - mean) ** 2 @ ends.chances.sum(axis=1)
        return float(np.sqrt(squares + mean**2 * ends.lost.sum()))

    def _joint(self) -> Array:
        return np.column_stack([self._endings.chances.sum(axis=0), self._endings.lost])

    def scores(self, spent: bool | None = None) -> Scores:
        """As for any score card, but an endless list stops where less than 1e-9 is left."""
        ends = self._endings
        either = ends.chances.sum(axis=1)
        chances = either if spent is None else ends.chances[:, int(spent)]
        order, beyond = np.argsort(-abs(ends.scores)), np.zeros(len(either))
        beyond[order] = either[order].cumsum()
        listed = (chances > 0) & (ends.whole | (beyond > _NEGLIGIBLE * either.sum()))
        return tuple(zip(ends.scores[listed].tolist(), chances[listed].tolist(), strict=True))

    @cached_property
    def _endings(self) -> _Endings:
        """Follows the attempts up the levels, until those still going cannot matter.

        From any state at most L rolls are expected, so the square of their number has a mean of
        at most 2 L². With the largest gain and slope, that bounds what the rest can add to the
        variance. It must change the spread by less than 1e-10.
        """
        levels, game = self.levels, self.levels.game
        window, mean = int(game.banks.max()) + 1, float(levels.worth[MEAN])
        if window * game.states > _MOST_WAITING:
            raise too_long()
        slope, score = game.results[:, SLOPE], game.results[:, MEAN]
        steepest, farthest = float(abs(slope).max()), float(abs(score - mean).max())
        waiting = np.zeros((window, game.nodes, game.hands))  # a ring of the next levels
        waiting[0, levels.start, 0] = 1
        banks, ended, squares, flow = [], [], 0.0, None
        for bank in count():
            if (here := waiting[bank % window]).any():
                if flow is None or not levels.at(min(bank, levels.top)).plays_like(flow.level):
                    flow = _Flow(game, levels.at(bank))
                onward, ends = flow.out_of(here.ravel())
                here[:] = 0
                waiting[(bank + game.banks[game.nodes :]) % window, game.node[game.nodes :]] += (
                    onward
                )
                banks.append(bank)
                ended.append(ends)
                squares += (score + slope * float(bank) - mean) ** 2 @ ends.sum(axis=1)
                left = waiting.sum()
                reach = farthest + steepest * (bank + window * (1 + 2 * levels.longest))
                small = left * (1 + reach**2) < _NEGLIGIBLE * max(squares**0.5, _NEGLIGIBLE) / 100
                if not left or (small and bank > levels.top + window):
                    break
            if bank > _MOST_FOLLOWED + levels.top + window:
                raise too_long()
        chances = np.array(ended)
        points = self._sign * (score + slope * np.array(banks, object)[:, None])[:, 1:]
        scores, which = np.unique(points.astype(np.int64), return_inverse=True)
        summed = np.zeros((len(scores), 2))
        np.add.at(summed, which.ravel(), chances[:, 1:].reshape(-1, 2))
        return _Endings(scores, summed, chances[:, LOST].sum(axis=0), not left)

    def has_choice(self) -> bool:
        """Whether the worst play gives another mean or chance than the best."""
        game = self.levels.game
        try:
            layers = game.without_obvious_moves(self.task.always_scores)
            worst = -Levels(game, casual=False, exact=False, worst=layers).descend().worth
        except TooBigError:  # its choices change with the bank, so it has some
            return True
        best = self.levels.worth.astype(float)
        return not np.allclose(best[MEAN:ROLLS], worst[MEAN:ROLLS], rtol=1e-11, atol=0)

    def scored(self, trials: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """As `attempts`, and the score of each."""
        levels, game, moves = self.levels, self.levels.game, self.levels.game.moves
        played = [levels.at(bank) for bank in range(levels.top + 1)]
        thens, calls = np.array([at.then for at in played]), np.array([at.call for at in played])
        result, bank = np.zeros((2, trials), np.int64)
        playing, node = np.arange(trials), np.full(trials, levels.start)
        hand = np.zeros(trials, np.intp)
        while len(playing):
            level = np.minimum(bank[playing], levels.top)
            position = moves.roll(moves.offsets(hand), partial(draw, rng))
            then = thens[level, position, node, calls[level, hand, node]]
            result[playing] = ~then
            playing = playing[then >= 0]
            column, hand = np.divmod(then[then >= 0], game.hands)
            node = game.node[column]
            bank[playing] += game.banks[column]
        slope, score = game.results[result, :CHANCE].T.astype(float)
        return (result != LOST) + NOBODY, self._sign * (score + slope * bank)


class _Flow:
    """Where the attempts that enter a level leave it."""

    def __init__(self, game: Game, level: Level) -> None:
        from scipy.sparse import csr_array, eye_array
        from scipy.sparse.linalg import splu

        self.level, self._hands = level, game.hands
        source, then = game.followed(level)
        self._onward = len(game.node) * game.hands
        spent = game.layer.chip != HELD
        to = np.where(then < 0, self._onward + 2 * ~then + spent, then)
        chances = (game.weight / game.moves.outcomes).astype(float).repeat(game.nodes)
        shape = self._onward + 2 * len(game.results), game.states
        self._moves = csr_array((chances, (to.ravel(), source.ravel())), shape=shape)
        within = (eye_array(game.states) - self._moves[: game.states]).tocsc()
        # Without pivoting nothing is subtracted, so what cannot happen has a chance of exactly 0.
        self._visits: Any = splu(within, diag_pivot_thresh=0, options={"SymmetricMode": True})

    def out_of(self, entering: Array) -> tuple[Array, Array]:
        """[state] -> [column that banks something, hand], and [result, chip spent]."""
        leaving = self._moves @ self._visits.solve(entering)
        onward = leaving[len(entering) : self._onward].reshape(-1, self._hands)
        return onward, leaving[self._onward :].reshape(-1, 2)
