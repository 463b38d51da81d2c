"""The ids of the cards whose exact figures sampling refutes, at a false-alarm `rate` for each."""

from collections.abc import Iterable, Iterator

import numpy as np

from balance.decks.settings import Settings
from balance.guessing.result import CardScore
from balance.guessing.scoring import disagree
from balance.guessing.simulate import simulate_rounds
from balance.sampling import stream
from balance.zocken.solved import SolvedCard, sample_card

MOST_CLUE_TRIALS = 2_000  # a round of clues costs as much as many throws


def refuted_tasks(
    solved: Iterable[SolvedCard], trials: int, seed: int, rate: float
) -> Iterator[str]:
    return (each.card.id for each in solved if sample_card(each, trials, seed, rate).alarm)


def refuted_clues(
    scores: Iterable[CardScore], settings: Settings, seed: int, rate: float
) -> Iterator[str]:
    players, trials = settings.check.players, min(settings.check.trials, MOST_CLUE_TRIALS)
    for score in scores:
        if trials and score.method == "exact":
            dice = stream(seed, "clues", score.card.id)
            counts = simulate_rounds(score.card, players, settings.guessing, trials, dice)
            if disagree(np.array(score.solved_by), counts, trials, rate):
                yield score.card.id
