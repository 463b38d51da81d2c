"""Searches the starting chips by seat that bring the seats' wins closest together."""

from collections.abc import Callable, Iterator

import numpy as np

from balance.arrays import Floats

Chips = tuple[int, ...]  # by seat

CLOSE = 0.01  # from an equal share; once every seat is this close, the search is over
NOISE = 0.003  # a start must be this much better to be worth more chips
MOST_TRIES = 80


class Search:
    """`wins` plays a start, and gives each seat's share of the wins. `fits` says if it may."""

    def __init__(self, wins: Callable[[Chips], Floats], fits: Callable[[Chips], bool]) -> None:
        self._wins, self._fits = wins, fits
        self._tried: dict[Chips, Floats] = {}

    def unevenness(self, chips: Chips) -> float:
        """Every seat counts, and not only the best and the worst, so that each step shows."""
        return float(np.linalg.norm(self._advantage(chips)))

    def best(self, start: Chips, most: int) -> Chips:
        """Gives the weaker seats more and more, up to `most`, and then adjusts seat by seat."""
        level = (min(start),) * len(start)
        best = base = level if self._better(level, start) else start
        for chips in self._ramp(base, most):
            if self._better(chips, best):
                best = chips
        step = max(1, (max(*best, *base) - min(best)) // 2)
        while step and len(self._tried) < MOST_TRIES:
            better = (each for each in self._steps(best, step) if self._better(each, best))
            if found := next(better, None):
                best = found
            else:
                step //= 2
        return best

    def _advantage(self, chips: Chips) -> Floats:
        if chips not in self._tried:
            wins = self._wins(chips)
            self._tried[chips] = wins - wins.mean()
        return self._tried[chips]

    def _better(self, chips: Chips, than: Chips) -> bool:
        if abs(self._advantage(than)).max() <= CLOSE or min(chips) < 0 or not self._fits(chips):
            return False
        return self.unevenness(chips) < self.unevenness(than) - NOISE

    def _ramp(self, base: Chips, most: int) -> Iterator[Chips]:
        """Goes on where more chips change nothing: they may count only once they buy something."""
        advantage = self._advantage(base)
        if abs(advantage).max() <= CLOSE:
            return
        behind, more = (advantage.max() - advantage) / np.ptp(advantage), 1
        while more <= most:
            chips = tuple(round(each) for each in base + more * behind)
            if not self._fits(chips):
                return
            yield chips
            if self._advantage(chips) @ advantage < 0:  # the seats have changed places
                return
            more += max(1, more // 2)

    def _steps(self, chips: Chips, step: int) -> Iterator[Chips]:
        """Each seat towards an equal share, the furthest first; then the best pays the worst."""
        advantage, one = self._advantage(chips), np.eye(len(chips), dtype=int)
        moves = [one[at] * (-1 if advantage[at] > 0 else 1) for at in np.argsort(-abs(advantage))]
        for move in (*moves, one[advantage.argmin()] - one[advantage.argmax()]):
            yield tuple((chips + step * move).tolist())
