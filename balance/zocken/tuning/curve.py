"""A card's effect on winning, as a function of its odds."""

from dataclasses import dataclass

import numpy as np

from balance.arrays import Floats

_BENDS = np.geomspace(0.02, 20, 60)


@dataclass(frozen=True)
class Curve:
    """`slope * p / (p + bend)`, up to a constant: a card costs about 1/p turns, within reason."""

    slope: float
    bend: float

    def __call__(self, p: Floats) -> Floats:
        return self.slope * p / (p + self.bend)


def fit_curve(p: Floats, effects: Floats) -> Curve:
    """The least-squares curve. It is flat unless the odds explain most of the effects' spread."""
    shapes = p / (p + _BENDS[:, None])
    shapes -= shapes.mean(axis=1, keepdims=True)
    centred = effects - effects.mean()
    products = shapes @ centred
    slopes = products / np.maximum((shapes**2).sum(axis=1), 1e-18)
    best = int((slopes * products).argmax())
    explains = slopes[best] * products[best] > (centred**2).sum() / 2
    return Curve(float(slopes[best]) if explains else 0.0, float(_BENDS[best]))
