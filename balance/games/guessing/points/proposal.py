"""Finds a table of whole points that gives the reader a wanted share."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from balance.errors import BalanceError
from balance.games.guessing.points.endings import Endings, Method
from balance.games.guessing.points.figures import by_seat
from balance.games.guessing.rules import MOST_POINTS, GuessingRules
from balance.results.data import ByPosition, Span
from balance.results.finding import Edit
from balance.text.language import say

NEAR = 0.01  # a share that is this close to the wanted one will do
_TIMES = (1, 2, 3, 5, 10, 20, 50)  # what a round's worth is multiplied by, for finer steps
_SHARE = re.compile(r"([0-9]*[.,]?[0-9]+)\s*(%?)")


@dataclass(frozen=True)
class Proposal:
    """Values for the two settings of the same names, and the share that they give."""

    reader_points: ByPosition[int]
    solver_points: ByPosition[int]
    reader_share: float
    wanted: float
    method: Method
    interval: Span | None  # 95%, if the share is simulated

    @property
    def miss(self) -> float:
        """How far the share is from the wanted one."""
        return abs(self.reader_share - self.wanted)

    @property
    def edits(self) -> tuple[Edit, ...]:
        """The two settings."""
        return points_edits(reader_points=self.reader_points, solver_points=self.solver_points)


def points_edits(**points: Sequence[int]) -> tuple[Edit, ...]:
    """New lists of points, by the name of their setting."""
    return tuple(Edit(None, f"guessing.{key}", list(each)) for key, each in points.items())


def wanted_share(given: str | float) -> float:
    """Reads 25%, 25 or 0.25."""
    if found := _SHARE.fullmatch(str(given).strip()):
        number = float(found[1].replace(",", "."))
        if 0 < (share := number / 100 if found[2] or number > 1 else number) < 1:
            return share
    raise BalanceError(
        say("--reader-share {given}: give a share above 0% and below 100%, as in 25%", given=given)
    )


def propose(ends: Endings, rules: GuessingRules, wanted: float) -> Proposal:
    """The table with the smallest numbers that comes `NEAR`, or else the one that comes nearest.

    As in the rulebook, reader and solver split a fixed worth, and the reader's part grows with
    the position. So solving later never pays more.
    """
    tried = []
    for times in _TIMES:
        worth = min(times * ends.length, MOST_POINTS)
        tried.append(min(_either_side(ends, rules, wanted, worth), key=lambda each: each.miss))
        if tried[-1].miss <= NEAR:
            break
    # Bigger numbers must buy more than a trifle.
    least = max(NEAR, min(each.miss for each in tried) + NEAR / 10)
    return next(each for each in tried if each.miss <= least)


def _either_side(
    ends: Endings, rules: GuessingRules, wanted: float, worth: int
) -> Iterator[Proposal]:
    """Hands the solver's points to the reader one by one, until the share passes the wanted one."""
    length = ends.length
    # The reader's part is a straight line, which first tilts up from nothing to the rulebook's,
    # and then lifts at its near end. A point changes hands when the line reaches it.
    line = (np.arange(length, 0, -1) / length)[:, None]  # last position first, to win ties
    point = (np.arange(worth) + 0.5) / worth
    when = np.where(point <= line, point / line, 1 + (point - line) / np.maximum(1 - line, 1e-9))
    order = length - 1 - np.argsort(when, axis=None, kind="stable") // worth

    def after(steps: int) -> GuessingRules:
        reader = np.bincount(order[:steps], minlength=length)
        return msgspec.structs.replace(
            rules,
            reader_points=tuple(reader.tolist()),
            solver_points=tuple((worth - reader).tolist()),
        )

    past = bisect_left(range(len(order)), wanted, key=lambda at: ends.reader_share(after(at)))
    for table in map(after, (max(past - 1, 0), past)):
        share = by_seat(ends, table)
        points = table.reader_points, table.solver_points
        yield Proposal(*points, share.reader_share, wanted, share.method, share.interval)
