"""The `[check]` table of balance.toml, and the names of the rules that it can excuse."""

import math
from typing import Annotated, Literal

import msgspec

from balance.errors import BalanceError, did_you_mean
from balance.playing import MOST_GAMES

DESIGN_RULES = {
    "reward_order": "A harder card does not pay less",
    "impossible": "No card is impossible",
    "certain": "No card is certain",
    "odds_range": "Odds are within their range",
    "agreement": "Exact and sampled figures agree",
    "too_easy": "No clue card is too easy",
    "too_hard": "No clue card is too hard",
    "swingy": "No clue gives its card away",
    "answer_in_clue": "No clue contains its card's answer",
    "seat_advantage": "No seat wins far more than its share",
    "game_length": "Games are neither too short nor too long",
    "unfinished": "Games come to an end",
}
DRIFT_RULES = {
    "deck_added": "No deck was added",
    "deck_removed": "No deck was removed",
    "card_added": "No card was added",
    "card_removed": "No card was removed",
    "odds_drift": "Odds have not moved",
    "chips_drift": "Rewards have not changed",
    "copies_drift": "Numbers of copies have not changed",
    "clue_drift": "Clue cards score as they did",
    "rules_drift": "The game's rules have not changed",
    "game_drift": "Whole games go as they did",
}
WARNING_RULES = {
    "text_changed": "A card's text changed and its goal did not",
    "stale_excuse": "An excuse is no longer needed",
    "fixed": "A known finding is gone",
    "baseline_differs": "The baseline was made another way",
    "stale_odds": "A card changed and its given odds did not",
    "unread_column": "A column that seems to change the odds is not read",
    "upgrade": "Something differs from the baseline only through an upgrade of balance",
}
RULES = DESIGN_RULES | DRIFT_RULES | WARNING_RULES
DECK_RULES = (
    *("seat_advantage", "game_length", "unfinished"),
    *("deck_added", "deck_removed", "rules_drift", "game_drift"),
)

Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]
Amount = Annotated[float, msgspec.Meta(ge=0)]


class Excuse(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One rule waived for one card; a rule about a whole deck takes no card.

    The blank defaults let `CheckSettings` say what is missing in a designer's words.
    """

    card: str | int | None = None
    rule: str = ""
    reason: str = ""

    @property
    def id(self) -> str | None:
        return None if self.card is None else str(self.card)


class CheckSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Chances run from 0 to 1. Once loaded, `baseline` leads from the working folder."""

    baseline: str | None = None
    players: Annotated[int, msgspec.Meta(ge=2, le=6)] = 4
    bots: Literal["simple", "random", "smart", "extra-roll"] = "simple"
    games: Annotated[int, msgspec.Meta(ge=0, le=MOST_GAMES)] = 50_000  # 0: no whole games
    trials: Annotated[int, msgspec.Meta(ge=0, le=100_000_000)] = 10_000  # 0: no cross-check

    min_odds: Chance = 0.02
    max_odds: Chance = 0.98
    seat_advantage: Chance = 0.10  # above an equal share of the wins
    min_rounds: Amount = 3.0
    max_rounds: Amount = 30.0
    min_race_rounds: Amount = 4.0
    max_race_rounds: Amount = 60.0
    max_unfinished: Chance = 0.01

    odds_tolerance: Chance = 0.0  # for exact chances
    points_tolerance: Amount = 0.0  # for a clue card's exact points and slots used
    chance_drift: Chance = 0.01  # for sampled chances
    mean_drift: Amount = 0.02  # for sampled means, as a share of the baseline's

    excuse: tuple[Excuse, ...] = ()

    def __post_init__(self) -> None:
        for name in ("odds", "rounds", "race_rounds"):
            if getattr(self, f"min_{name}") > getattr(self, f"max_{name}"):
                raise BalanceError(f"min_{name} is more than max_{name}; swap them")
        if not math.isfinite(self.points_tolerance + self.mean_drift):
            raise BalanceError("points_tolerance and mean_drift must be finite numbers")
        if 0 < self.games < 1000:
            raise BalanceError("games must be at least 1000, or 0 to play none")
        for number, excuse in enumerate(self.excuse, 1):
            if fault := _fault(excuse):
                raise BalanceError(f"excuse {number} {fault}")


def _fault(excuse: Excuse) -> str | None:
    known = [*DESIGN_RULES, *DRIFT_RULES]
    if excuse.rule not in known:
        fix = did_you_mean(excuse.rule, known) or f"set rule to one of {', '.join(known)}"
        return f'cannot waive the rule "{excuse.rule}"; {fix}'
    if not excuse.reason.strip():
        return 'has no reason; add one, as in reason = "the jackpot card"'
    if excuse.rule in DECK_RULES and excuse.card is not None:
        return f"names a card, but {excuse.rule} is about a whole deck; leave the card out"
    if excuse.rule not in DECK_RULES and excuse.card is None:
        return 'names no card; add its id, as in card = "downhill"'
    return None
