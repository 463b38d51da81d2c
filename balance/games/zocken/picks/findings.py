"""Names the cards that are hardly ever worth picking, and those that are always picked."""

import numpy as np

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.picks.mending import Market, Rewards
from balance.games.zocken.rules import MOST_CARDS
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
    """A warning for each such card, with the reward that mends it. No games are played.

    There are none unless chips win the game, players have a choice, and every card is priced.
    """
    settings = tasks.run.settings
    if not settings.zocken.won_by_chips:
        return ()
    cards = list(tasks.in_play.values())
    size = settings.zocken.market or settings.zocken.hand_size(tasks.run.players)
    if len(cards) < 2 or not 2 <= size <= sum(each.card.copies for each in cards) <= MOST_CARDS:
        return ()
    if any(each.reward is None for each in cards):
        return ()
    market = Market(cards, size, settings.rewards)
    kinds = {
        at: "rarely_picked" if market.picks.rarely[at] else "always_picked"
        for at in np.flatnonzero(market.picks.faulty).tolist()
        if cards[at].odds.p  # an impossible card has a finding of its own
    }
    mended = market.mend([at for at in kinds if not tasks.dismissed(cards[at].card.id, kinds[at])])
    return tuple(
        _finding(tasks, market, size, at, kind, mended.get(at, {})) for at, kind in kinds.items()
    )


def _finding(
    tasks: TaskAnalysis, market: Market, size: int, at: int, kind: str, rewards: Rewards
) -> Finding:
    id, picks, gain = market.cards[at].card.id, market.picks, float(market.gains[at])
    share = (picks.worth if picks.rarely[at] else picks.best)[at]
    edits = tuple(Edit(market.cards[c].card.id, "chips", chips) for c, chips in rewards.items())
    home, apart = tasks.deck.home(id), abs(gain - picks.typical)
    return Finding(
        kind,
        "warning",
        phrase(
            _FOUND[kind],
            name=tasks.names[id],
            gain=later(decimal, gain),
            typical=later(decimal, picks.typical),
        ),
        detail=phrase(_SHARES[kind], size=size, share=later(percent, float(share), 0)),
        remedy=_change(tasks, id, edits) if edits else _no_reward(market, at),
        edits=edits,
        card=id,
        deck=home.name,
        row=home.rows.get(id),
        column="chips",
        weight=apart / (1 + apart) / 2,  # the furthest first, but after the seats and hard cards
    )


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
