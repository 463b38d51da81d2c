"""How tense finished games were: comebacks, lead changes, the margin, and the leader's chances."""

import math
from dataclasses import dataclass, field

import numpy as np

from balance.arrays import Array, Floats
from balance.defaults import TABLE_SIZES
from balance.results.data import ForPeople
from balance.sim.play import Batch
from balance.sim.standings import STAGES
from balance.sim.statistics import (
    GROUPS,
    Z95,
    Estimate,
    Jackknife,
    Mean,
    around,
    groups_of,
    student,
    wilson,
)
from balance.text.language import N_

TENSION = {
    "comeback": N_("Comebacks"),
    "lead_changes": N_("Lead changes"),
    "margin": N_("Margin at the end"),
}
WIDEST_MARGIN = 1e15  # beyond this, a standing such as -inf stands for "out of the game"
SETS = 2 ** max(TABLE_SIZES)  # of seats
# [seats ahead, winners]: whether a finished game had a leader, and the leader's share of the win.
_SIZES = np.array([seats.bit_count() for seats in range(SETS)])
_LED = np.outer(_SIZES == 1, _SIZES > 0)
_WON = _LED * (np.bitwise_and.outer(range(SETS), range(SETS)) > 0) / np.maximum(1, _SIZES)


@dataclass(frozen=True)
class Stage:
    """How often the leader went on to win, once this part of a game's rounds was played."""

    progress: float
    games: int  # that had a leader then
    win: Estimate | None


@dataclass(frozen=True)
class Tension:
    """The figures of `TENSION`, over finished games. None: these games cannot tell."""

    comeback: Estimate | None = None
    lead_changes: Estimate | None = None
    margin: Estimate | None = None
    stages: ForPeople[tuple[Stage, ...]] = ()
    # [total or number of games, group of games, figure], by which two runs are paired.
    sums: ForPeople[Floats] = field(
        default_factory=lambda: np.zeros((2, 0, len(TENSION))), compare=False, repr=False
    )

    @property
    def runaway(self) -> Estimate | None:
        """The wins of whoever leads at half time, if most games have a leader then."""
        if not self.comeback:
            return None
        half_time = self.stages[STAGES // 2 - 1]
        return half_time.win if 2 * half_time.games > self.sums[1, :, 0].sum() else None

    def change_from(self, base: "Tension") -> dict[str, Estimate | None]:
        """These figures less those of a run on the same luck, with paired intervals.

        A game may count in only one of the runs, so groups of games are paired, not single ones.
        """
        change = Jackknife.of(np.divide, *self.sums) - Jackknife.of(np.divide, *base.sums)
        games = np.minimum(*(each.sums[1].sum(axis=0) for each in (base, self)))
        # As in `Mean`, two rare events beyond those seen are allowed for, so no interval is empty.
        rare = 2 * (Z95 / np.maximum(1, games)) ** 2
        halves = np.sqrt(student(max(1, len(change.left_out) - 1)) ** 2 * change.variance() + rare)
        found: dict[str, Estimate | None] = dict.fromkeys(TENSION)
        for name, value, half in zip(TENSION, change.value, halves, strict=True):
            if getattr(base, name) and getattr(self, name) and math.isfinite(half):
                most = 1 if name == "comeback" else math.inf
                found[name] = around(value, half, -most, most)
        return found


def tension_values(batch: Batch) -> dict[str, Array]:
    """Each figure of `TENSION` by game. It is NaN for a game that does not count."""
    finished = np.einsum("gs->g", batch.win) > 0
    return {name: np.where(finished, getattr(batch, name), np.nan) for name in TENSION}


class TensionTally:
    """Running sums of batches, which must come in the order of their games."""

    def __init__(self) -> None:
        self._games = 0
        self._means = {name: Mean(0, step=1) for name in TENSION}
        self._sums = np.zeros((2, GROUPS, len(TENSION)))
        self._endings = np.zeros((STAGES, SETS * SETS), np.int64)  # by seats ahead and winners

    def add(self, batch: Batch) -> None:
        """Counts these games too."""
        games, players = batch.win.shape
        groups = groups_of(self._games, games)
        self._games += games
        for at, (name, values) in enumerate(tension_values(batch).items()):
            counts = ~np.isnan(values)
            own, values = groups[counts], values[counts]
            self._means[name].add(values)
            self._sums[0, :, at] += np.bincount(own, values, GROUPS)
            self._sums[1, :, at] += np.bincount(own, minlength=GROUPS)
        winners = (batch.win > 0) @ (1 << np.arange(players))
        for endings, ahead in zip(self._endings, batch.ahead.T, strict=True):
            endings += np.bincount(ahead.astype(np.intp) * SETS + winners, minlength=SETS * SETS)

    def means(self) -> dict[str, Mean]:
        """Those figures that the games so far can tell."""
        return {
            name: mean
            for name, mean in self._means.items()
            if mean.count > 1 and mean.total / mean.count < WIDEST_MARGIN
        }

    def tension(self) -> Tension:
        """The figures so far, with their intervals."""
        figures = {
            name: wilson(mean.total, mean.count) if name == "comeback" else mean.estimate()
            for name, mean in self.means().items()
        }
        led, won = ((self._endings @ each.ravel()).tolist() for each in (_LED, _WON))
        stages = (
            Stage(at / STAGES, games, wilson(wins, games) if games else None)
            for at, (games, wins) in enumerate(zip(led, won, strict=True), 1)
        )
        return Tension(**figures, stages=tuple(stages), sums=self._sums[:, : self._games].copy())
