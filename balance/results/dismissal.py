"""The `[warnings]` table of balance.toml: when to warn, and what the designer has dismissed."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from balance.errors import BalanceError, did_you_mean
from balance.results.finding import Finding
from balance.text.language import say
from balance.text.numbers import listed
from balance.text.phrase import later, phrase

if TYPE_CHECKING:
    from balance.results.page import Chapter
    from balance.results.result import Result

Holder = TypeVar("Holder", bound="Result | Chapter")

DECIDED_EARLY = 0.9

# Every kind of finding that can be a warning.
KINDS = (
    # A card's goal and text
    *("missing_face", "foregone", "denial", "kept_total", "idle_rule", "unused_call", "same_dice"),
    *("hasty", "own_total", "zero_wins", "counted_twice", "joker", "not_stuck", "no_colours"),
    *("not_a_colour", "easy_line", "no_chips", "last_term", "box", "relay_keeps", "text"),
    *("sides_as_colours", "not_a_rank"),
    *("every_die", "two_pairs", "kept_protects", "any_die_kept", "early_end"),
    *("same_task", "missing_odds", "no_keep", "table_size", "answer_word_in_clue"),
    # Rewards
    *("flat", "no_copies", "unpriced", "certain", "outlier", "verdict_changes", "wide_band"),
    "mixed_decks",
    # Whole games
    *("seat_advantage", "unfinished", "hard_cards", "idle_change", "open_rule", "price"),
    *("too_little_bought", "decided_early", "rarely_picked", "always_picked", "not_played"),
    # A clue deck's scoring rule
    *("reader_favoured", "waiting_pays", "seat_favoured", "share_out_of_reach"),
    # Tuning
    *("locks_clash", "lock_cost", "change_limit", "conflicts_left", "score_misfit", "too_small"),
    *("unconfirmed", "depends_on_bots"),
    # Play tests
    *("not_converged", "impossible_rounds", "out_of_turn", "skill_unused", "no_deck", "rewritten"),
    *("refitted", "unwritten"),
    # Clue cards
    *("similar_clue", "similar_card"),
    "recurring_guess",
    # Files and printing
    *(
        "reading",
        "writing",
        "not_annotated",
        "no_such_card",
        "missing_letters",
        "long_title",
        "long_text",
    ),
    *("card_size", "blank_chips", "blank_text"),
)


class Dismissal(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One kind of warning, for one card or, without a card, for the whole deck.

    The blank defaults let `WarningSettings` say what is missing in a designer's words.
    """

    card: str | int | None = None  # TOML reads `card = 12` as a number
    kind: str = ""
    reason: str = ""


class WarningSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The `[warnings]` table. Only a warning can be dismissed, never a Fix or an alarm."""

    dismiss: tuple[Dismissal, ...] = ()
    decided_early: float = DECIDED_EARLY  # the most that the leader at half time may win

    def __post_init__(self) -> None:
        if not 0 <= self.decided_early <= 1:
            raise BalanceError(say("decided_early must be a share from 0 to 1, as in 0.9"))
        for number, each in enumerate(self.dismiss, 1):
            if each.kind not in KINDS:
                fix = did_you_mean(each.kind, KINDS) or say(
                    "--all shows each warning's kind", kinds=", ".join(KINDS)
                )
                message = say(
                    'dismissal {number}: no warning is of the kind "{kind}"; {fix}',
                    number=number,
                    kind=each.kind,
                    fix=fix,
                )
                raise BalanceError(message)
            if not each.reason.strip():
                message = say(
                    'dismissal {number} has no reason; add one, as in reason = "it is meant so"',
                    number=number,
                )
                raise BalanceError(message)

    def by_id(
        self, names: Mapping[str, str], elsewhere: Mapping[str, str]
    ) -> tuple["WarningSettings", tuple[Finding, ...]]:
        """These dismissals with ids for names, and a warning for each that finds no single card.

        `names` holds the name of each card at hand by its id, and `elsewhere` those of the
        project's other decks.
        """
        dismiss, unmatched = [], []
        for each in self.dismiss:
            card = str(each.card)
            ids = [id for id, name in names.items() if name.casefold() == card.casefold()]
            if each.card is None or card in names:
                pass
            elif len(ids) == 1:
                each = msgspec.structs.replace(each, card=ids[0])
            elif ids or card.casefold() not in map(str.casefold, (*elsewhere, *elsewhere.values())):
                unmatched.append(_no_such_card(card, ids, names))
            dismiss.append(each)
        return msgspec.structs.replace(self, dismiss=tuple(dismiss)), tuple(unmatched)

    def reason(self, kind: str, card: str | None) -> str:
        """Why warnings of this kind are dismissed for the card with this id; blank if not."""
        ours = (each for each in self.dismiss if each.card is None or str(each.card) == card)
        return next((each.reason.strip() for each in ours if each.kind == kind), "")

    def sift(self, findings: Iterable[Finding]) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
        """The findings that stand, and the dismissed ones, each with its reason."""
        standing, dismissed = [], []
        for found in findings:
            if found.level == "warning" and (reason := self.reason(found.kind, found.card)):
                dismissed.append(replace(found, reason=reason))
            else:
                standing.append(found)
        return tuple(standing), tuple(dismissed)

    def apply(self, holder: Holder) -> Holder:
        """Moves the dismissed warnings from each of its lists of findings to `dismissed`."""
        standing: dict[str, Any] = {}
        dismissed = list(holder.dismissed)
        for name in (field.name for field in fields(holder)) if self.dismiss else ():
            held = getattr(holder, name)
            found_here = isinstance(held, tuple) and held and isinstance(held[0], Finding)
            if found_here and name != "dismissed":
                standing[name], gone = self.sift(held)
                dismissed += [found for found in gone if found not in dismissed]
        return replace(holder, **standing, dismissed=tuple(dismissed)) if dismissed else holder


def _no_such_card(card: str, ids: list[str], names: Mapping[str, str]) -> Finding:
    message = phrase(
        'The settings dismiss a warning for "{card}", but no card has this id or name.', card=card
    )
    remedy = phrase("Correct that dismissal, or delete it.")
    if ids:
        message = phrase(
            'The settings dismiss a warning for "{card}", but several cards have this name.',
            card=card,
        )
        remedy = phrase("Give its id instead: {ids}.", ids=later(listed, ids, "or"))
    elif near := did_you_mean(card, [*names, *names.values()]):
        remedy = phrase("Correct the id; {fix}", fix=near)
    return Finding("no_such_card", "warning", message, remedy=remedy, weight=10)
