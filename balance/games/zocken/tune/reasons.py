"""Says what tuning changed on a card, and why."""

from collections.abc import Mapping

from balance.games.zocken.card import TaskCard
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.tune.proposal import Proposal
from balance.games.zocken.wording import chance_text
from balance.text.language import N_, say
from balance.text.numbers import listed
from balance.text.phrase import Text, joined, later, phrase

_FIELDS = {
    "dice": N_("dice {old} to {new}"),
    "rolls": N_("rolls {old} to {new}"),
    "chips": N_("chips {old} to {new}"),
}


def change_text(old: TaskCard, new: TaskCard) -> str:
    """As in "dice 3 to 4, chips 2 to 1"."""
    was, now = _fields(old), _fields(new)
    return ", ".join(
        say(_FIELDS[key], old=was[key], new=now[key]) for key in was if was[key] != now[key]
    )


def _fields(card: TaskCard) -> dict[str, object]:
    task = {"dice": card.task.dice.count, "rolls": card.task.rolls} if card.task else {}
    return {**task, "chips": say("none") if card.chips_cell is None else card.chips_cell}


def rewriting(new: TaskCard) -> str:
    """What the changed card's text now gets wrong, or else that it speaks of chips."""
    if wrong := contradictions(new):
        return " ".join([say("Rewrite its text."), *(str(each.message) for each in wrong)])
    return say('Correct the reward in its text: "{text}"', text=new.shown_text or new.text_de)


def reason(proposal: Proposal, at: int, names: Mapping[str, str]) -> Text:
    """Why the card at this place was changed. `names` are by id."""
    old, new = proposal.cards(at)
    was, now = proposal.before.cards[at].odds, proposal.after.cards[at].odds
    odds = later(chance_text, was)
    if old.task != new.task:
        if now.p > was.p:
            why = phrase(
                "At {odds} it was hard enough to hold back whoever was dealt it.", odds=odds
            )
        else:
            why = phrase("At {odds} it was easy enough to favour whoever was dealt it.", odds=odds)
        if old.players == "all":
            why = joined(why, phrase("Its new odds are nearer an even share."))
        return why
    if old.chips is None or new.chips is None:
        return phrase("It had no chips; this reward fits its odds of {odds}.", odds=odds)
    if old.id in proposal.repair.restored:
        return phrase(
            "Other changes left too few or too many cards at one reward. At {odds}, this card "
            "was the best fit to move.",
            odds=odds,
        )
    raised = new.chips > old.chips
    rivals = [
        names[easier if raised else harder]
        for harder, easier in proposal.before.conflicts
        if old.id == (harder if raised else easier)
    ]
    if not rivals:
        return phrase(
            "At {odds} its old reward would be out of order with the other changes.", odds=odds
        )
    if raised:
        return phrase(
            "At {odds} it paid less than the easier {cards}.",
            odds=odds,
            cards=later(listed, rivals),
        )
    return phrase(
        "At {odds} it paid more than the harder {cards}.", odds=odds, cards=later(listed, rivals)
    )
