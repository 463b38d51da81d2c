"""The `[warnings]` table of balance.toml: warnings that the designer has read and dismissed."""

from collections.abc import Iterable
from dataclasses import replace

import msgspec

from balance.errors import BalanceError, did_you_mean
from balance.results.finding import Finding
from balance.text.language import say

KINDS = ("text",)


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

    def __post_init__(self) -> None:
        for number, each in enumerate(self.dismiss, 1):
            if each.kind not in KINDS:
                fix = did_you_mean(each.kind, KINDS) or say("--all shows each warning's kind")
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
