"""Evens out the cards' effects: play, fit the curve, vary a few cards, and play again."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache

import numpy as np

from balance.zocken.solved import Basis, SolvedCard
from balance.zocken.study.results import Outcome
from balance.zocken.tuning.choose import next_change, odds_of
from balance.zocken.tuning.curve import Curve, fit_curve
from balance.zocken.tuning.nearby import Nearby, nearby

AIM = 0.6  # of the first spread of effects; going further would cost the deck its variety
MOST_ROUNDS = 4

Varied = Mapping[int, Nearby]  # by place in the deck, the first chosen first


def even_out(
    deck: Sequence[SolvedCard],
    vary: Collection[str],
    players: int,
    basis: Basis,
    play: Callable[[Varied, int], Outcome],
    allowed: Callable[[Collection[int]], bool],
) -> Varied:
    """The best deck that was played. `allowed` says whether these cards may all be changed."""
    variants = cache(lambda at: nearby(deck[at], vary, players, basis))
    chosen: dict[int, Nearby] = {}
    played = play(chosen, 0)
    if (spread := played.effect_spread) is None or not spread.low:
        return chosen
    aim = AIM * spread.value
    # Changing some cards moves the effects of all, so the curve holds only near its own deck.
    for turn in range(1, MOST_ROUNDS + 1):
        curve, tried, expected = _curve(deck, chosen, played), dict(chosen), spread.value
        while expected > aim:
            open_cards = [at for at in range(len(deck)) if allowed({*tried, at})]
            if not (change := next_change(deck, tried, open_cards, variants, curve)):
                break
            at, variant, left = change
            tried[at] = variant
            expected *= left**0.5
        if tried == chosen:
            break
        played = play(tried, turn)
        if played.effect_spread is None or played.effect_spread.value >= spread.value:
            break
        chosen, spread = tried, played.effect_spread
    return chosen


def _curve(deck: Sequence[SolvedCard], chosen: Varied, played: Outcome) -> Curve:
    p = odds_of([chosen[at].solved if at in chosen else each for at, each in enumerate(deck)])
    effects = np.array([card.effect.value if card.effect else np.nan for card in played.cards])
    known = ~np.isnan(effects)
    return fit_curve(p[known], effects[known]) if known.any() else Curve(0, 1)
