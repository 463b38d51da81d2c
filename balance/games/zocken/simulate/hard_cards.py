"""What to do about hard cards that hold their players back, for `simulate` and `tune`."""

from collections.abc import Mapping, Sequence
from math import ceil

from balance.games.zocken.card import SolvedCard
from balance.games.zocken.simulate.outcome import Outcome
from balance.text.numbers import listed
from balance.text.phrase import Phrase, later, phrase

MOST_NAMED = 3
STEP = 5  # points of odds


def easier_goals(cards: Sequence[SolvedCard], played: Outcome, names: Mapping[str, str]) -> Phrase:
    """Names the hardest cards that hurt, and the lowest odds above theirs at which one does not."""
    effects = [
        (dealt.effect, each)
        for each, dealt in zip(cards, played.cards, strict=True)
        if dealt.effect
    ]
    # An all-player card comes last: its low odds may be no more than an even share.
    # The odds rank those that clearly hurt, as luck would decide the order of their effects.
    ranked = sorted(
        effects, key=lambda pair: (pair[1].card.players == "all", pair[0].high >= 0, pair[1].odds.p)
    )
    worst = [each for effect, each in ranked if effect.value < 0][:MOST_NAMED]
    best = max(each.odds.p for each in worst)
    harmless = (each.odds.p for effect, each in effects if effect.value >= 0 and each.odds.p > best)
    low = min(STEP * ceil(100 * min(harmless, default=best) / STEP), 100 - 3 * STEP)
    return phrase(
        "Give {cards} goals with odds of {low} to {high}%: `balance invent --odds {low}..{high}%` "
        "finds some, and `balance try` checks your own.",
        cards=later(listed, [names[each.card.id] for each in worst]),
        low=low,
        high=low + 2 * STEP,
    )
