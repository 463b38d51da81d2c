"""One changed card in words."""

import re
from collections.abc import Mapping

from balance.reporting import numbers
from balance.reporting.tasks.wording import (
    chance_text,
)
from balance.zocken.card import TaskCard
from balance.zocken.text import contradictions
from balance.zocken.tuning.proposal import Proposal

_SPEAKS_OF_CHIPS = re.compile(r"\b(chips?|rewards?|pays?|belohnung)\b", re.IGNORECASE)


def edit_words(proposal: Proposal, at: int) -> str:
    old, new = map(_fields, _cards(proposal, at))
    return ", ".join(f"{name} {old[name]} to {new[name]}" for name in old if old[name] != new[name])


def needs_rewriting(proposal: Proposal, at: int) -> bool:
    """Other dice or rolls can make any wording wrong: "three 6s" becomes "at least three"."""
    old, new = _cards(proposal, at)
    texts = f"{old.text} {old.text_de}".strip()
    return bool(texts) and (old.task != new.task or bool(_SPEAKS_OF_CHIPS.search(texts)))


def rewriting(proposal: Proposal, at: int) -> str:
    """What the text now gets wrong, or else that it may."""
    new = proposal.after.cards[at].card
    if wrong := contradictions(new):
        return f"Rewrite its text. {' '.join(wrong)}"
    return f'Rewrite its text if it no longer fits: "{new.text or new.text_de}"'


def reason(proposal: Proposal, at: int, names: Mapping[str, str]) -> str:
    old, new = _cards(proposal, at)
    was, now = proposal.before.cards[at].odds, proposal.after.cards[at].odds
    odds = chance_text(was)
    if old.task != new.task:
        fault = "hard enough to hold back" if now.p > was.p else "easy enough to favour"
        price = (
            ""
            if old.chips == new.chips
            else " Its chips fit its new odds, once the deck is in order."
        )
        return f"At {odds} it was {fault} whoever was dealt it.{price}"
    if old.chips is None or new.chips is None:
        return f"It had no chips; this reward fits its odds of {odds}."
    raised = new.chips > old.chips
    rivals = [
        names[easier if raised else harder]
        for harder, easier in proposal.before.conflicts
        if old.id == (harder if raised else easier)
    ]
    if not rivals:
        return f"At {odds} its old reward would be out of order with the other changes."
    way = "less than the easier" if raised else "more than the harder"
    return f"At {odds} it paid {way} {numbers.listed(rivals)}."


def _cards(proposal: Proposal, at: int) -> tuple[TaskCard, TaskCard]:
    return proposal.before.cards[at].card, proposal.after.cards[at].card


def _fields(card: TaskCard) -> dict[str, object]:
    task = {"dice": card.task.dice.count, "rolls": card.task.rolls} if card.task else {}
    return {**task, "chips": "none" if card.chips is None else card.chips}
