"""Whether a card's extra roll is worth its price, by the wins gained for each chip spent."""

from typing import Literal, TypeAlias

from balance.games.zocken.card import NUMERIC_NOISE, SolvedCard
from balance.games.zocken.play.actions import CODES
from balance.games.zocken.rules import ZockenRules
from balance.odds.solve import Odds

Advice: TypeAlias = Literal["yes", "no", "unknown"]

# The rulebook sells a whole turn for 5 chips, and a good turn wins about every second time.
CHIPS_FOR_A_WIN = 10


def price_of(rules: ZockenRules) -> int | None:
    """What the extra roll costs; None in a game without it."""
    return rules.costs[CODES["extra_roll"]] if "extra_roll" in rules.open_actions else None


def advice(solved: SolvedCard, rules: ZockenRules) -> Advice:
    """Yes if it brings more chips than it costs.

    Where the aim is to be rid of cards, also if a win costs at most `CHIPS_FOR_A_WIN`.
    """
    card, odds, price = solved.card, solved.odds, price_of(rules)
    if price is None or (card.task and not card.task.has_extra_roll(rules.take_back)):
        return "no"
    gained, bought = wins_gained(odds), odds.p_chip_spent
    if gained is None or bought is None:
        return "unknown"
    spent = bought * price
    # Rounded, so that a card exactly at the limit does not hang on a float's last digit.
    if not rules.won_by_chips and gained > 0 and round(spent / gained, 6) <= CHIPS_FOR_A_WIN:
        return "yes"
    earned = gained * card.penalty
    if card.pays_score:
        earned += (odds.mean_extra_roll or 0) - (odds.mean or 0)
    elif rules.won_by_chips:
        if card.chips is None:
            return "unknown"
        earned += gained * card.chips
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
