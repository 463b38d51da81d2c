"""Whether a card's extra roll is worth its price, by the wins gained for each chip spent."""

from typing import Literal, TypeAlias

from balance.games.zocken.card import NUMERIC_NOISE, SolvedCard
from balance.odds.solve import Odds

Advice: TypeAlias = Literal["yes", "no", "unknown"]

# The rulebook sells a whole turn for 5 chips, and a good turn wins about every second time.
CHIPS_FOR_A_WIN = 10


def advice(solved: SolvedCard, price: int, take_back: bool) -> Advice:
    """Yes if a win costs at most `CHIPS_FOR_A_WIN`, or a paid score gains more than the price."""
    card, odds = solved.card, solved.odds
    if card.task and not card.task.has_extra_roll(take_back):
        return "no"
    gained, bought = wins_gained(odds), odds.p_chip_spent
    if gained is None or bought is None:
        return "unknown"
    spent = bought * price
    # Rounded, so that a card exactly at the limit does not hang on a float's last digit.
    if gained > 0 and round(spent / gained, 6) <= CHIPS_FOR_A_WIN:
        return "yes"
    earned = (odds.mean_extra_roll or 0) - (odds.mean or 0) if card.pays_score else 0
    return "yes" if earned > spent + NUMERIC_NOISE else "no"


def wins_per_chip(odds: Odds, price: int) -> float | None:
    """None if the extra roll is not solved, is never bought, or is free."""
    gained, spent = wins_gained(odds), (odds.p_chip_spent or 0) * price
    return gained / spent if gained is not None and spent else None


def wins_gained(odds: Odds) -> float | None:
    """What the extra roll adds to the odds, if that was solved."""
    if odds.method in ("given", "sampled") or odds.p_extra_roll is None:
        return None
    if odds.exact is not None and odds.exact_extra_roll is not None:
        return float(odds.exact_extra_roll - odds.exact)
    gain = odds.p_extra_roll - odds.p
    return gain if abs(gain) > NUMERIC_NOISE else 0.0
