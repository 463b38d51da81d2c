"""What `--prices` has to say of each chip action's price."""

from collections.abc import Iterator, Sequence

from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.simulate.prices import Demand, Price, Pricing
from balance.results.finding import Edit, Finding, Level
from balance.sim import wording as w
from balance.text.language import N_, say
from balance.text.numbers import counted, listed
from balance.text.phrase import Text, later, phrase


def price_findings(pricing: Pricing) -> Iterator[Finding]:
    """A finding for each price that is wrong, and one for all the suggestions at once."""
    prices, bots = pricing.prices, later(w.name_bots, pricing.bots)
    if not any(price.now.of_chips for price in prices):
        yield Finding(
            "too_little_bought",
            "warning",
            phrase("With {bots}, too little was bought to judge the prices.", bots=bots),
            remedy=phrase(
                "Play more games, choose other bots, or check that the cards pay enough chips."
            ),
        )
        return
    for price in prices:
        theirs = pricing.second.get(price.action)
        if price.wrong or (theirs and theirs.wrong):
            yield _price_finding(price, theirs, pricing)
    if unclear := [price.action for price in prices if price.now.use == "unclear"]:
        said = phrase(
            "Too close to a limit to judge, so the price stays: {actions}. More games may tell.",
            actions=later(_actions, unclear),
        )
        yield Finding("too_few_games", "note", said)
    elif not any(price.wrong for price in prices):
        yield Finding("prices_fit", "fine", phrase("With {bots}, every price fits.", bots=bots))
    if pricing.changes:
        change = " and ".join(f"zocken.{a}_cost={cost}" for a, cost in pricing.changes.items())
        wrong = [a for a, each in pricing.together.items() if each.use in ("unbought", "crowds")]
        yield Finding(
            "prices_together",
            "note",
            phrase(
                "With all suggestions at once, these do not fit: {actions}.",
                actions=later(_actions, wrong),
            )
            if wrong
            else phrase("With all suggestions at once, no price is clearly wrong."),
            remedy=phrase(
                'For what that does to the game: --bots {bots} --compare "{change}"',
                bots=",".join(pricing.bots[: 1 if len(set(pricing.bots)) == 1 else None]),
                change=change,
            ),
        )


def _price_finding(price: Price, theirs: Price | None, pricing: Pricing) -> Finding:
    now, best = price.now, price.suggested

    rare = (now if price.wrong or not theirs else theirs.now).use == "unbought"

    def share(each: Demand) -> Text:
        if not (each.of_purchases and each.of_chips):
            return phrase("unclear")
        if rare:
            return phrase("{share} of the purchases", share=later(w.share, each.of_purchases))
        return phrase("{share} of the chips spent", share=later(w.share, each.of_chips))

    opening = {
        "unbought": N_("{action}: hardly anybody buys it for {chips}; it takes {share}."),
        "crowds": N_("{action}: for {chips} it crowds out the rest, with {share}."),
    }.get(now.use, N_("{action}: for {chips} it takes {share}."))
    message = phrase(
        opening,
        action=phrase(ACTIONS[price.action].label),
        chips=later(counted, now.cost, "chip", "chips"),
        share=share(now),
    )
    remedy: Text = ""
    detail: Text = ""
    if price.wrong:
        fix = (
            N_("No price tried does better; change what the action does.")
            if best is now
            else N_("Charge {cost}: it then takes {share}.")
            if not best.miss
            else N_("No price tried fits; {cost} comes closest, with {share}.")
        )
        remedy = phrase(fix, cost=best.cost, share=share(best))
    if theirs:
        sentence = (
            N_(
                "Not firm: with {bot} bots it takes {share}, and one of the two is too "
                "close to call."
            )
            if "unclear" in (now.use, theirs.now.use)
            else N_(
                "That depends on how people play: with {bot} bots it takes {share}, and "
                "they suggest {cost}."
            )
            if theirs.now.use != now.use
            else N_("That is firm: {bot} bots agree, at {share}.")
            if theirs.suggested.cost == best.cost
            else N_("With {bot} bots the verdict is the same, at {share}, but they suggest {cost}.")
        )
        fields = {"share": share(theirs.now), "cost": theirs.suggested.cost}
        detail = phrase(sentence, bot=pricing.second_bot, **fields)
    fits = price.wrong and best.use == "fits"
    edits = (Edit(None, f"zocken.{price.action}_cost", best.cost),) if fits else ()
    level: Level = "warning" if price.wrong else "note"
    return Finding("price", level, message, detail=detail, remedy=remedy, edits=edits)


def _actions(actions: Sequence[str]) -> str:
    return listed((w.in_a_sentence(say(ACTIONS[each].label)) for each in actions), most=None)
