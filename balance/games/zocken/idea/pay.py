"""Words a `Placement`: what a new card should pay, and a table of its neighbours."""

from balance.games.zocken.idea.placement import Neighbour, Placement
from balance.games.zocken.wording import REWARD, REWARD_SPAN
from balance.results import table as t
from balance.results.table import Column, Table
from balance.text.language import say
from balance.text.numbers import counted, listed


def pay_advice(place: Placement, deck: str, card: str) -> str:
    """What the card should pay in the deck. `card` is what to call it, such as "this card"."""
    advice = _guess(place, deck, card) if place.is_guess else _reward(place, deck, card)
    if place.setting_no_limit:
        advice += " " + say(
            "That range is not held to the chips of {cards}: a card sets no limit if its odds "
            "are nearly the same, or if its own chips need changing.",
            cards=listed(place.setting_no_limit),
        )
    return advice


def _guess(place: Placement, deck: str, card: str) -> str:
    why = say(
        "In {deck}, {card} has no neighbour with chips to compare it with among the cards "
        "for as many players.",
        deck=deck,
        card=card,
    )
    if place.suggested is None:
        pays = say("It pays {chips} chips on average when won.", chips=REWARD.text(place.pays))
    else:
        chips = counted(place.suggested, "chip", "chips")
        pays = say("A rough guess from its odds is {chips}.", chips=chips)
    return f"{why} {pays}"


def _reward(place: Placement, deck: str, card: str) -> str:
    if place.suggested is None:
        return say(
            "In {deck}, {card} would pay {chips} chips on average when won; {fits} would fit.",
            deck=deck,
            card=card,
            chips=REWARD.text(place.pays),
            fits=REWARD_SPAN.text(place.range),
        )
    chips, (low, high) = counted(place.suggested, "chip", "chips"), place.range
    advice = say("In {deck}, {card} should pay {chips}", deck=deck, card=card, chips=chips)
    if low == high:
        return f"{advice}."
    return f"{advice}; " + say("{low} to {high} would fit.", low=low, high=high)


def neighbours_table(place: Placement, extra_roll: bool = True) -> Table[Neighbour]:
    """The new card among its neighbours. It has no rows if there are none."""
    columns: list[Column[Neighbour]] = [
        Column(say("Card"), t.TEXT, lambda c: say("> This card") if c.name is None else c.name),
        Column(say("Odds"), t.CHANCE, lambda c: c.odds),
        Column(
            say("With extra roll"), t.CHANCE, lambda c: c.odds_extra_roll if extra_roll else None
        ),
        Column(say("Chips"), REWARD, lambda c: c.reward),
    ]
    rows = place.cards if place.neighbours else ()
    return Table("neighbours", say("Its neighbours"), columns, rows)
