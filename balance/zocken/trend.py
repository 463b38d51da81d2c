"""What a deck tends to pay at given odds. A trend never pays more for an easier card."""

from collections.abc import Callable
from functools import partial

import numpy as np

from balance.arrays import Floats, Ints
from balance.zocken.settings import RewardSettings

Trend = Callable[[Floats], Floats]

_RAREST = 1e-30  # stands in for odds 0, which have no logarithm
_SLOPE_POINTS = 40


def _same(values: Floats) -> Floats:
    return values


def _log(p: Floats) -> Floats:
    return np.log(np.maximum(p, _RAREST))


def _grow(logs: Floats) -> Floats:
    return np.expm1(np.minimum(logs, 40.0))


# Ways to make a pay table a straight line, as (odds to x, chips to y, y to chips): a chip for
# every so many points, a chip for every halving of the odds, or a bookmaker's multiples.
_SCALES: tuple[tuple[Trend, Trend, Trend], ...] = (
    (_same, _same, _same),
    (_log, _same, _same),
    (_log, np.log1p, _grow),
)


def default_trend(settings: RewardSettings) -> Trend:
    """The default bands: one chip more for each threshold that the odds fall below."""
    thresholds = np.array(settings.default_bands)

    def pay(p: Floats) -> Floats:
        steps: Floats = (p[:, None] < thresholds).sum(axis=1, dtype=float)
        return np.minimum(settings.min_chips + steps, settings.max_chips)

    return pay


def fit_trend(p: Floats, chips: Ints, fallback: Trend) -> Trend:
    """Join up these cards, given hardest first, and carry on past both ends at their slope.

    Cards that show no slope of their own borrow the shape of `fallback`.
    """
    if not len(p):
        return fallback
    # Sorting irons out the disorder among near-equal odds, and moves no card far.
    falling = np.sort(chips)[::-1].astype(float)
    starts = np.flatnonzero(np.diff(p, prepend=-1.0))
    ends = np.append(starts[1:], len(p)) - 1
    odds, pay = p[starts], falling[(starts + ends + 1) // 2]
    if pay[0] == pay[-1]:
        return lambda at: pay[0] + fallback(at) - fallback(np.clip(at, odds[0], odds[-1]))
    fits = [_fit_on(scale, odds, pay) for scale in _SCALES]
    return min(fits, key=lambda fit: round(fit[0], 9))[1]


def _fit_on(scale: tuple[Trend, Trend, Trend], odds: Floats, pay: Floats) -> tuple[float, Trend]:
    """The trend on one scale, after how badly a straight line fits there."""
    to_x, to_y, to_chips = scale
    x, y = to_x(odds), to_y(pay)
    slope = _median_slope(x, y)
    line = to_chips(slope * x + _median(y - slope * x))
    misfit = float(np.mean(np.abs(line - pay) / (pay + 1)))
    return misfit, partial(_follow, scale, x, y, slope)


def _follow(
    scale: tuple[Trend, Trend, Trend], x: Floats, y: Floats, slope: float, p: Floats
) -> Floats:
    to_x, _, to_chips = scale
    at = to_x(p)
    return to_chips(np.interp(at, x, y) + slope * (at - np.clip(at, x[0], x[-1])))


def _median_slope(x: Floats, y: Floats) -> float:
    """The Theil-Sen slope, which a few wild rewards cannot tilt."""
    some = np.linspace(0, len(x) - 1, min(len(x), _SLOPE_POINTS)).round().astype(int)
    run, rise = x[some, None] - x[some], y[some, None] - y[some]
    apart = run > 1e-12
    return _median(rise[apart] / run[apart]) if apart.any() else 0.0


def _median(values: Floats) -> float:
    # np.median imports numpy.ma, which takes longer than judging a whole deck.
    ordered = np.sort(values)
    return float(ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2
