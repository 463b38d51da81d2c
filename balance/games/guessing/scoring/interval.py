"""The 95% interval of the chance that a clue card goes unsolved."""

import numpy as np

from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.draws import drawn_figures
from balance.games.guessing.scoring.score import CardScore
from balance.games.guessing.scoring.uncertainty import has_intervals


def unsolved_interval(score: CardScore, rules: GuessingRules) -> tuple[float, float] | None:
    """The interval, allowing for fitted strengths and simulated rounds. None if it is exact."""
    sample = score.sample.unsolved if score.sample and score.method != "exact" else None
    least, most = (sample.low, sample.high) if sample else (score.unsolved, score.unsolved)
    if has_intervals(score.card):
        _, _, unsolved = drawn_figures(score.card, score.players, rules)
        # The draws say how far the figure moves; the score says exactly where it starts.
        down, up = np.quantile(unsolved[1:] - unsolved[0], [0.025, 0.975], method="weibull")
        least, most = least + min(float(down), 0), most + max(float(up), 0)
    elif not sample:
        return None
    return max(least, 0.0), min(most, 1.0)
