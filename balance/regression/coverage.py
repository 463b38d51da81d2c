"""Which rules a deck was held to, and why the others were skipped."""

from balance.decks.check_settings import CheckSettings
from balance.decks.deck import Deck
from balance.regression.measure import Measured
from balance.regression.record import DeckRecord
from balance.regression.results import CheckedDeck

_OWN = {
    "tasks": (
        *("reward_order", "impossible", "certain", "odds_range"),
        *("odds_drift", "chips_drift", "copies_drift"),
    ),
    "clues": ("too_easy", "too_hard", "swingy", "answer_in_clue", "clue_drift"),
}
_SHARED = ("agreement", "deck_added", "card_added", "card_removed", "rules_drift")
_GAMES = ("seat_advantage", "game_length", "unfinished", "game_drift")


def coverage(
    deck: Deck, measured: Measured, old: DeckRecord | None, check: CheckSettings
) -> CheckedDeck:
    record = measured.record
    skipped: dict[str, str] = {}
    rules = (*_OWN[record.kind], *_SHARED, *_GAMES)
    if old is None:
        drift = [rule for rule in rules if rule.endswith("_drift") or rule.startswith("card_")]
        skipped |= dict.fromkeys(drift, "the baseline does not have this deck")
    elif not old.games:
        skipped["game_drift"] = "the baseline has no whole games of this deck"
    if measured.unplayed:
        skipped |= dict.fromkeys(_GAMES, measured.unplayed)
    if not check.trials:
        skipped["agreement"] = "check.trials is 0"
    if record.tasks and all(card.chips is None for card in record.tasks.values()):
        skipped["reward_order"] = "no card has chips"
    return CheckedDeck(
        path=deck.path,
        kind=record.kind,
        cards=tuple(sorted(record.ids)),
        rules=tuple(rule for rule in rules if rule not in skipped),
        skipped=tuple(skipped.items()),
        warnings=deck.warnings,
        reading=deck.sheet.reading,
        expansions=tuple(part.path for part in deck.parts[1:]),
        skipped_rows=tuple(
            (part.path, each.row, str(each.reason)) for part in deck.files for each in part.skipped
        ),
    )
