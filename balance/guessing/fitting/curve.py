"""A normal curve over all the fitted figures, and the pooling widths that it suggests."""

from dataclasses import dataclass

import numpy as np

from balance.arrays import Floats
from balance.guessing.fitting.prior import USUAL_WIDTHS, Prior
from balance.guessing.fitting.result import Widths

USUAL_WEIGHT = 3.0  # the usual widths count as this many figures measured exactly
WIDTH_RANGE = (0.1, 2.5)
# Where one of several clues may have solved a round, the curve can be flat or bend the wrong way.
# It is never taken to be flatter than this share of the prior's.
FLATTEST = 0.5
MOST_WIDENING = 3.0


@dataclass(frozen=True)
class Curve:
    """A map from independent standard normals to deviations."""

    own: Floats  # for each card, a square root of its covariance given the shared figures
    shared: Floats  # a square root of the shared figures' covariance
    follows: Floats  # how each card's row moves with the shared normals

    def deviation(self, own: Floats, shared: Floats) -> Floats:
        return np.asarray((self.own @ own[:, :, None])[:, :, 0] + self.follows @ shared)

    def covariance(self) -> Floats:
        return _square(self.own) + _square(self.follows)

    def widened(self, scatter: Floats) -> "Curve":
        """A fitted normal curve is too narrow where the likelihood is not normal itself.

        To first order (linear response), a covariance V lacks V R V, where R is the covariance of
        the part of the likelihood's slope that no straight line explains.
        """
        extra = self.own.swapaxes(1, 2) @ scatter @ self.own
        # One far draw must not decide a card's intervals.
        extra /= (np.linalg.norm(extra, axis=(1, 2), keepdims=True) / MOST_WIDENING).clip(1)
        own = self.own @ np.linalg.cholesky(np.eye(extra.shape[1]) + extra)
        return Curve(own, self.shared, self.follows)


def curve_for(information: Floats, prior: Prior, widths: Widths) -> Curve:
    """Cards meet only through the shared figures, so each is inverted alone."""
    covariance, effect = prior.own(widths), prior.shared(widths)
    root, precision = np.linalg.cholesky(covariance), np.linalg.inv(covariance)
    own = root @ _inverse_root(np.eye(len(root)) + root.T @ information @ root)
    follows = _square(own) @ (precision @ effect)
    told = effect.T @ precision @ (effect - follows).sum(axis=0)
    shared = _inverse_root(np.eye(len(told)) + told)
    return Curve(own, shared, follows @ shared)


def widths_for(prior: Prior, widths: Widths, curve: Curve, point: Floats, shared: Floats) -> Widths:
    """MacKay's update: the squares found, over how many figures the log has really measured."""
    precision, effect = np.linalg.inv(prior.own(widths)), prior.shared(widths)
    pull = (point - prior.centre - effect @ shared) @ precision
    unsure = (_square(curve.own) + _square(curve.follows - effect @ curve.shared)).sum(axis=0)
    sure = len(point) * precision - precision @ unsure @ precision

    def update(name: str, squares: float, measured: float) -> float:
        usual = USUAL_WEIGHT * getattr(USUAL_WIDTHS, name) ** 2
        variance = (squares + usual) / (max(measured, 0) + USUAL_WEIGHT)
        return float(np.clip(np.sqrt(variance), *WIDTH_RANGE))

    found = {}
    for name, pattern in prior.patterns().items():
        variance = getattr(widths, name) ** 2
        squares = variance**2 * ((pull @ pattern) * pull).sum()
        found[name] = update(name, squares, variance * (sure * pattern).sum())
    measured = (1 - np.diag(_square(curve.shared))[2:]).sum()
    return Widths(slot=update("slot", widths.slot**2 * (shared[2:] ** 2).sum(), measured), **found)


def _inverse_root(matrices: Floats) -> Floats:
    bends, axes = np.linalg.eigh(matrices)
    return np.asarray(axes / np.sqrt(bends.clip(FLATTEST))[..., None, :])


def _square(roots: Floats) -> Floats:
    return roots @ roots.swapaxes(-1, -2)
