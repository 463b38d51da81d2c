"""What the log and the prior say together.

The peak of the penalised likelihood is only a start. With thousands of thinly tested clues it
lies off centre, and pooling widths measured there can run away. So the slope and the bend of the
likelihood are then averaged over the fit's own uncertainty: Gaussian variational Bayes.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from balance.arrays import Floats
from balance.guessing.fitting.curve import Curve, curve_for, widths_for
from balance.guessing.fitting.likelihood import Likelihood
from balance.guessing.fitting.prior import USUAL_WIDTHS, Prior
from balance.guessing.fitting.result import Widths
from balance.playing import Progress

CLIMBS = 3
MOVING_PASSES, AVERAGED_PASSES = 9, 9
LONGEST_STEP = 1.0  # in log hazard or log odds
SETTLED = 0.25  # the last pass's typical move, in standard deviations


@dataclass(frozen=True)
class Posterior:
    point: Floats
    curve: Curve
    widths: Widths
    converged: bool

    def draw(self, rng: np.random.Generator) -> Floats:
        own = rng.standard_normal(self.point.shape)
        return self.point + self.curve.deviation(own, rng.standard_normal(len(self.curve.shared)))


@dataclass(frozen=True)
class _Search:
    """Moves from a place, measured along a curve: there the peak is round and soon reached."""

    prior: Prior
    widths: Widths
    curve: Curve
    point: Floats
    shared: Floats

    def place(self, move: Floats) -> tuple[Floats, Floats]:
        own, shared = move[: self.point.size].reshape(self.point.shape), move[self.point.size :]
        moved = self.point + self.curve.deviation(own, shared)
        return moved, self.shared + self.curve.shared @ shared

    def penalised(self, point: Floats, shared: Floats, gradient: Floats) -> tuple[float, Floats]:
        """The prior's penalty, and the slope along each move of it less the log-likelihood."""
        effect = self.prior.shared(self.widths)
        apart = point - self.prior.centre - effect @ shared
        pull = apart @ np.linalg.inv(self.prior.own(self.widths))
        slope = pull - gradient
        by_shared = np.einsum("ci,cij->j", slope, self.curve.follows)
        by_shared += (shared - pull.sum(axis=0) @ effect) @ self.curve.shared
        penalty = ((pull * apart).sum() + (shared**2).sum()) / 2
        return penalty, np.append(slope[:, None, :] @ self.curve.own, by_shared)

    def climb(self, likelihood: Likelihood) -> tuple[Floats, Floats]:
        def cost(move: Floats) -> tuple[float, Floats]:
            point, shared = self.place(move)
            value, gradient = likelihood.with_gradient(point)
            penalty, slope = self.penalised(point, shared, gradient)
            return penalty - value, slope

        start = np.zeros(self.point.size + len(self.shared))
        found = minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": 8})
        return self.place(found.x)

    def step(self, gradient: Floats) -> tuple[Floats, Floats]:
        """Newton's step, cut short for any card that it would throw far."""
        point, shared = self.place(-self.penalised(self.point, self.shared, gradient)[1])
        move = point - self.point
        longest = np.abs(move).max(axis=1, keepdims=True)
        return self.point + move / (longest / LONGEST_STEP).clip(1), shared


def estimate(
    likelihood: Likelihood,
    prior: Prior,
    rng: np.random.Generator,
    progress: Progress | None = None,
) -> Posterior:
    widths, point = USUAL_WIDTHS, prior.centre
    shared = np.zeros(prior.shared(widths).shape[1])
    for _ in range(CLIMBS):
        gradient, information = likelihood.derivatives(point)
        curve = curve_for(information, prior, widths)
        point, shared = _Search(prior, widths, curve, point, shared).climb(likelihood)

    gradient, information = likelihood.derivatives(point)
    curve, anchor = curve_for(information, prior, widths), point
    scatter = np.zeros_like(information)
    # A short log is quick to evaluate, and its wide curves need more draws.
    pairs = int(np.clip(6000 // likelihood.count, 1, 6))
    passes = MOVING_PASSES + AVERAGED_PASSES
    for done in range(passes):
        share = 1 / max(1.6, done - MOVING_PASSES + 3)
        slope, bend, spread = _averaged(likelihood, point, curve, pairs, rng)
        gradient = gradient + share * (slope - gradient)
        information = information + share * (bend - information)
        scatter = scatter + share * (spread - scatter)
        anchor = anchor + share * (point - anchor)
        before = point
        for rewiden in (True, True, False):
            curve = curve_for(information, prior, widths)
            here = gradient - (information @ (point - anchor)[:, :, None])[:, :, 0]
            point, shared = _Search(prior, widths, curve, point, shared).step(here)
            if rewiden:
                widths = widths_for(prior, widths, curve.widened(scatter), point, shared)
        if progress:
            progress(done + 1, passes)
    moved = (point - before) ** 2 / np.diagonal(curve.covariance(), axis1=1, axis2=2)
    return Posterior(point, curve.widened(scatter), widths, bool(np.sqrt(moved.mean()) < SETTLED))


def _averaged(
    likelihood: Likelihood, point: Floats, curve: Curve, pairs: int, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """The mean derivatives around a point, and the scatter of slopes that mirroring leaves."""
    slopes, bends = [], []
    for pair in range(2 * pairs):
        away = curve.deviation(rng.standard_normal(point.shape), np.zeros(len(curve.shared)))
        for place in (point + away, point - away):
            if pair < pairs:
                slope, bend = likelihood.derivatives(place)
                bends.append(bend)
            else:
                slope = likelihood.with_gradient(place)[1]
            slopes.append(slope)
    mean = np.mean(slopes, axis=0)
    left = np.reshape(slopes, (-1, 2, *point.shape)).mean(axis=1) - mean
    scatter = left.transpose(1, 2, 0) @ left.transpose(1, 0, 2) / (len(left) - 1)
    return mean, np.mean(bends, axis=0), scatter
