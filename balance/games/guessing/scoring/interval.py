"""The 95% interval of the chance that a clue card is solved."""

import numpy as np

from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.draws import draw
from balance.games.guessing.scoring.score import CardScore
from balance.games.guessing.scoring.uncertainty import has_intervals


def solve_interval(score: CardScore, rules: GuessingRules) -> tuple[float, float] | None:
    """None if the chance is exact. It allows for fitted strengths and for simulated rounds."""
    sample = score.sample.unsolved if score.sample and score.method != "exact" else None
    least, most = (sample.low, sample.high) if sample else (score.unsolved, score.unsolved)
    if has_intervals(score.card):
        _, unsolved = draw(score.card, rules).figures(len(score.guesser_points) + 1, rules)
        # The draws say how far the figure moves; the score says exactly where it starts.
        down, up = np.quantile(unsolved[1:] - unsolved[0], [0.025, 0.975], method="weibull")
        least, most = least + min(float(down), 0), most + max(float(up), 0)
    elif not sample:
        return None
    return max(1 - most, 0.0), min(1 - least, 1.0)
