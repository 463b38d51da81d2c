"""The `[check]` table of balance.toml, and the rules that an excuse can name."""

import math
from typing import Annotated, Literal

import msgspec

from balance.defaults import MOST_GAMES
from balance.errors import BalanceError, did_you_mean
from balance.text.language import N_, say

DESIGN_RULES = {
    "reward_order": N_("A harder card does not pay less"),
    "impossible": N_("No card is impossible"),
    "certain": N_("No card is certain"),
    "odds_range": N_("Odds are within their range"),
    "agreement": N_("Exact and sampled figures agree"),
    "too_easy": N_("No clue card is too easy"),
    "too_hard": N_("No clue card is too hard"),
    "swingy": N_("No clue gives its card away"),
    "answer_in_clue": N_("No clue contains its card's answer"),
    "seat_advantage": N_("No seat wins far more than its share"),
    "game_length": N_("Games are neither too short nor too long"),
    "unfinished": N_("Games come to an end"),
}
DRIFT_RULES = {
    "deck_added": N_("No deck was added"),
    "deck_removed": N_("No deck was removed"),
    "card_added": N_("No card was added"),
    "card_removed": N_("No card was removed"),
    "odds_drift": N_("Odds have not moved"),
    "stale_odds": N_("No task changed without its given odds"),
    "chips_drift": N_("Rewards have not changed"),
    "copies_drift": N_("Numbers of copies have not changed"),
    "clue_drift": N_("Clue cards score as they did"),
    "rules_drift": N_("The game's rules have not changed"),
    "game_drift": N_("Whole games go as they did"),
}
WARNING_RULES = {
    "text_changed": N_("A card's text changed and its goal did not"),
    "stale_excuse": N_("An excuse is no longer needed"),
    "open_excuse": N_("An excuse for drift does not name its change"),
    "fixed": N_("A known finding is gone"),
    "baseline_differs": N_("The baseline was made another way"),
}
RULES = DESIGN_RULES | DRIFT_RULES | WARNING_RULES
DECK_RULES = (
    *("seat_advantage", "game_length", "unfinished"),
    *("deck_added", "deck_removed", "rules_drift", "game_drift"),
)

Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]
Amount = Annotated[float, msgspec.Meta(ge=0)]
BotName = Literal["simple", "random", "smart", "extra-roll", "expert"]


class Excuse(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One rule waived for one card; a rule about a whole deck takes no card.

    The blank defaults let `CheckSettings` say what is missing in a designer's words.
    """

    card: str | int | None = None
    rule: str = ""
    reason: str = ""
    change: str = ""  # the mark of the one drift that it is for

    @property
    def id(self) -> str | None:
        """The card's id as text, since TOML reads `card = 12` as a number."""
        return None if self.card is None else str(self.card)


class CheckSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The table that the gate plays, its limits, and how far a figure may drift.

    Chances run from 0 to 1. Once loaded, `baseline` leads from the working folder.
    """

    baseline: str | None = None
    players: Annotated[int, msgspec.Meta(ge=2, le=6)] = 4
    bots: BotName = "smart"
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
                raise BalanceError(say("min_{name} is more than max_{name}; swap them", name=name))
        if not math.isfinite(self.points_tolerance + self.mean_drift):
            raise BalanceError(say("points_tolerance and mean_drift must be finite numbers"))
        if 0 < self.games < 1000:
            raise BalanceError(say("games must be at least 1000, or 0 to play none"))
        for number, excuse in enumerate(self.excuse, 1):
            if fault := _excuse_fault(excuse, number):
                raise BalanceError(fault)


def _excuse_fault(excuse: Excuse, number: int) -> str | None:
    known = [*DESIGN_RULES, *DRIFT_RULES]
    if excuse.rule not in known:
        fix = did_you_mean(excuse.rule, known) or say(
            "set rule to one of {rules}", rules=", ".join(known)
        )
        return say(
            'excuse {number} cannot waive the rule "{rule}"; {fix}',
            number=number,
            rule=excuse.rule,
            fix=fix,
        )
    if not excuse.reason.strip():
        return say(
            'excuse {number} has no reason; add one, as in reason = "the jackpot card"',
            number=number,
        )
    if excuse.change and excuse.rule in DESIGN_RULES:
        return say(
            "excuse {number} names a change, but {rule} is a design rule; leave the change out",
            number=number,
            rule=excuse.rule,
        )
    if excuse.rule in DECK_RULES and excuse.card is not None:
        return say(
            "excuse {number} names a card, but {rule} is about a whole deck; leave the card out",
            number=number,
            rule=excuse.rule,
        )
    if excuse.rule not in DECK_RULES and excuse.card is None:
        return say(
            'excuse {number} names no card; add its id, as in card = "downhill"', number=number
        )
    return None
