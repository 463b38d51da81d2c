"""Names the cards that are hardly ever worth picking, and those that are always picked."""

from dataclasses import replace

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.picks.mending import Market
from balance.games.zocken.picks.offers import offer_size, pick_faults
from balance.games.zocken.rewards.remedies import edits_of, remedied
from balance.results.finding import Edit, Finding
from balance.text.language import N_
from balance.text.numbers import decimal, listed, percent, whole
from balance.text.phrase import Text, joined, later, phrase

_FOUND = {
    "rarely_picked": N_(
        "By its mean gain, {name} is hardly ever worth picking: {gain} chips an attempt, against "
        "{typical} for a typical card."
    ),
    "always_picked": N_(
        "By its mean gain, {name} is nearly always the card to pick: {gain} chips an attempt, "
        "against {typical} for a typical card."
    ),
}
_SHARES = {
    "rarely_picked": N_(
        "Among {size} cards taken at random, it is the best or close to it in {share} of choices."
    ),
    "always_picked": N_(
        "Among {size} cards taken at random, it is clearly the best in {share} of choices."
    ),
}


def pick_findings(tasks: TaskAnalysis) -> tuple[Finding, ...]:
    """A warning for each such card, with the change that mends it. No games are played."""
    if not tasks.run.settings.zocken.won_by_chips:
        return ()
    cards = list(tasks.in_play.values())
    if not (kinds := pick_faults(cards, tasks.run)):
        return ()
    size = offer_size(cards, tasks.run)
    market = Market(cards, size, tasks.run.settings.rewards)
    return tuple(
        _finding(tasks, market, size, at, kinds[id])
        for at, id in enumerate(tasks.in_play)
        if id in kinds
    )


def _finding(tasks: TaskAnalysis, market: Market, size: int, at: int, kind: str) -> Finding:
    id, picks, gain = market.cards[at].card.id, market.picks, float(market.gains[at])
    share = (picks.worth if picks.rarely[at] else picks.best)[at]
    home, apart = tasks.deck.home(id), abs(gain - picks.typical)
    found = Finding(
        kind,
        "warning",
        phrase(
            _FOUND[kind],
            name=tasks.names[id],
            gain=later(decimal, gain),
            typical=later(decimal, picks.typical),
        ),
        detail=phrase(_SHARES[kind], size=size, share=later(percent, float(share), 0)),
        remedy=_no_reward(market, at),
        card=id,
        deck=home.name,
        row=home.rows.get(id),
        column="chips",
        weight=apart / (1 + apart) / 2,  # the furthest first, but after the seats and hard cards
    )
    if kind in tasks.plan.cleared.get(id, ()):
        return remedied(tasks, found, kind)
    if edits := edits_of(tasks, tasks.plan.for_pick.get(id, ())):
        return replace(found, remedy=_change(tasks, id, edits), edits=edits)
    return found


def _change(tasks: TaskAnalysis, id: str, edits: tuple[Edit, ...]) -> Text:
    others = [
        phrase("{name} to {chips}", name=tasks.names[edit.card or ""], chips=edit.value)
        for edit in edits
        if edit.card != id
    ]
    own = [edit.value for edit in edits if edit.card == id]
    if not own:
        return phrase("Other cards' chips mend this: set {cards}.", cards=later(listed, others))
    also = phrase("To keep the deck in balance, also set {cards}.", cards=later(listed, others))
    return joined(phrase("Set its chips to {chips}.", chips=own[0]), also if others else "")


def _no_reward(market: Market, at: int) -> Text:
    card, (least, most) = market.cards[at].card, market.allowed
    if not market.picks.rarely[at]:
        instead = phrase("Make it harder, or give it a higher penalty.")
    elif card.penalty:
        instead = phrase("Make it easier, or lower its penalty.")
    else:
        instead = phrase("Make it easier.")
    if card.is_score:
        return phrase("It pays its score, so change its dice, rolls or goal.")
    if "chips" in card.locked:
        return joined(phrase("Its chips are locked."), instead)
    why = phrase(
        "No reward from {least} to {most} mends it and keeps the other cards in balance.",
        least=later(whole, least),
        most=later(whole, most),
    )
    return joined(why, instead)
