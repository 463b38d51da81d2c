"""What is wrong with a deck's rewards, and what to do, in a designer's words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from balance.language import later, say, say_for
from balance.reporting import numbers
from balance.reporting.numbers import counted, listed
from balance.reporting.page import Finding, Level
from balance.reporting.tasks.study import TaskStudy
from balance.reporting.tasks.wording import (
    chance_text,
)
from balance.zocken import verdicts as v

GROUPS = {
    "solo": later("solo"),
    "duel": later("duel"),
    "all": later("all-player"),
    "deck": later("any"),
}
VERDICTS = {
    "ok": later("ok"),
    "overpaid": later("overpaid"),
    "underpaid": later("underpaid"),
    "unpriced": later("unpriced"),
}
_CHANGES = {"raise": later("raise {card} to {chips}"), "lower": later("lower {card} to {chips}")}
_CHECK_GOAL = later("Check that its goal, dice and rolls say what you meant.")


def reward_findings(study: TaskStudy) -> list[Finding]:
    rewards = study.rewards
    # A card that can never be won needs another goal, not another price.
    impossible = {each.id for each in rewards.warnings if isinstance(each, v.Impossible)}
    found = [_flag(study, card) for card in rewards.flagged if card.price.id not in impossible]
    found += [_remark(study, each) for each in (*rewards.warnings, *rewards.notes)]
    found += [
        _foregone(study, id, "warning", say("cannot be lost"), 2)
        for id, each in study.in_play.items()
        if each.odds.p == 1 and each.odds.method != "sampled"
    ]
    if len(study.in_play) > 1:
        found.append(_spread(study))
    if shelved := [id for id in study.solved if id not in study.in_play]:
        message = say(
            "With 0 copies, and so left out of rankings, games and the players' files: {cards}.",
            cards=_names(study, shelved),
        )
        found.append(Finding("note" if study.in_play else "warning", message))
    if unpriced := [card.price for card in rewards.cards if card.price.verdict == "unpriced"]:
        prices = [f"{study.names[price.id]} {price.suggested}" for price in unpriced]
        message = say_for(
            len(unpriced),
            "{cards} needs a price.",
            "{cards} need a price.",
            cards=counted(len(unpriced), "card"),
        )
        found.append(
            Finding(
                "warning",
                message,
                say("Suggested chips: {prices}.", prices=listed(prices, most=10)),
            )
        )
    if not rewards.flagged and (priced := len(rewards.cards) - len(unpriced)):
        message = say(
            "The rewards are in order: among {cards}, none pays less than a clearly easier "
            "card of its group.",
            cards=counted(priced, "priced card"),
        )
        found.append(Finding("fine", message))
    return [replace(each, deck=study.deck.name) for each in found]


def _flag(study: TaskStudy, card: v.CardReward) -> Finding:
    price, chips = card.price, card.solved.card.chips or 0
    under = price.verdict == "underpaid"
    others = price.easier_paying_more if under else price.harder_paying_less
    message = _stands(study, price.id)
    detail = []
    if study.doubts.get(price.id):
        detail.append(say("Settle the warning about its goal first, as that may change its odds."))
    if others:
        message += f"; {_rivals(len(others), under)}"
        detail.append(say("As it is, it conflicts with {cards}.", cards=_names(study, others)))
    else:
        detail.append(say("It would be out of order once the other flagged cards are repriced."))
    low, high = price.range
    if low < high:
        detail.append(say("Anything from {low} to {high} fits.", low=low, high=high))
    if price.instead:
        changes = [
            say(_CHANGES[c.direction], card=study.names[c.id], chips=c.suggested)
            for c in price.instead
        ]
        detail.append(
            say("Or leave it, and {changes}.", changes=listed(changes, most=len(changes)))
        )
    weight = abs(price.suggested - chips)
    message += ". " + say("Pay {chips}.", chips=price.suggested)
    return Finding("fix", message, " ".join(detail), price.id, weight=weight)


def _remark(study: TaskStudy, remark: v.RewardWarning | v.RewardNote) -> Finding:
    match remark:
        case v.Impossible():
            return _foregone(study, remark.id, "fix", say("can never be won"), float("inf"))
        case v.WideBand(band):
            return _wide(study, band)
        case v.Outlier():
            return Finding(
                "warning",
                say(
                    "{card} earns {chips} chips a try, where a typical card earns {typical}.",
                    card=study.names[remark.id],
                    chips=numbers.decimal(remark.expected_chips),
                    typical=numbers.decimal(remark.median),
                ),
                f"{_stands(study, remark.id)}. {_even_out(remark)}",
                remark.id,
            )
        case v.VerdictChanges():
            runs = [
                say(
                    "{verdict} with {sizes} players",
                    verdict=say(VERDICTS[verdict]),
                    sizes=listed([str(at.players) for at in tables], "or", 5),
                )
                for verdict, tables in groupby(remark.tables, lambda table: table.verdict)
            ]
            message = say(
                "The verdict on {card} depends on the table size.", card=study.names[remark.id]
            )
            return Finding(
                "warning", message, say("It is {verdicts}.", verdicts="; ".join(runs)), remark.id
            )
        case v.AcrossGroups():
            return Finding(
                "note",
                say(
                    "In {pairs}, the {harder} card is harder than the {easier} card, "
                    "yet pays less.",
                    pairs=counted(remark.pairs, "pair"),
                    harder=say(GROUPS[remark.harder_group]),
                    easier=say(GROUPS[remark.easier_group]),
                ),
                say(
                    "{harder}; {easier}. To rank all cards together, "
                    "set rewards.across_groups to true.",
                    harder=_stands(study, remark.harder),
                    easier=_stands(study, remark.easier),
                ),
            )
        case v.TooBigAt():
            message = say(
                "{card} is too big to solve for {sizes} players.",
                card=study.names[remark.id],
                sizes=listed([str(size) for size in remark.sizes], "or", 5),
            )
            detail = say("No reward is checked at such a table. Fewer dice or rolls would help.")
            return Finding("note", message, detail, remark.id)
        case v.DefaultBands():
            steps = [
                say("{chips} from {odds}", chips=chips, odds=numbers.tick_percent(least))
                for chips, least in remark.bands
            ]
            message = say("No card has a price, so the suggestions come from default bands.")
            return Finding("note", message, say("Chips by odds: {steps}.", steps=", ".join(steps)))


def _foregone(study: TaskStudy, id: str, level: Level, outcome: str, weight: float) -> Finding:
    """The doubts about such a card's goal are told here, so that nothing is said twice."""
    doubts = [text.rstrip(".") + "." for text in study.doubts.get(id, ())]
    message = f"{study.names[id]} {outcome}{study.manner}."
    if told := next((text for text in doubts if outcome in text), None):
        doubts.remove(told)
        message = f"{study.names[id]}: {told}"
    detail = " ".join(text[0].upper() + text[1:] for text in doubts)
    return Finding(
        level, message, detail if told or detail else say(_CHECK_GOAL), id, weight=weight
    )


def _even_out(outlier: v.Outlier) -> str:
    if outlier.expected_chips < outlier.median:
        return say("Unless it is meant as a long shot, pay more, or give it another roll or die.")
    return say("Unless it is meant as a gift, pay less or make it harder.")


def _wide(study: TaskStudy, band: v.Band) -> Finding:
    hardest, easiest = band.cards[0], band.cards[-1]
    cards = (
        say("cards")
        if band.group == "deck"
        else say("{group} cards", group=say(GROUPS[band.group]))
    )
    message = say(
        "A reward of {chips} covers {cards} from {low} to {high}.",
        chips=counted(band.chips, "chip"),
        cards=cards,
        low=_odds(study, hardest),
        high=_odds(study, easiest),
    )
    flagged = [card.price.id for card in study.rewards.flagged if card.price.id in band.cards]
    staying = [id for id in band.cards if id not in flagged]
    odds = [study.solved[id].odds.p for id in staying]
    if flagged and (not odds or 100 * (odds[-1] - odds[0]) <= study.rewards.settings.band_points):
        # One mistake should not be told twice at the top of the page.
        return Finding(
            "note",
            message,
            say("That is too wide only because of {cards}.", cards=_names(study, flagged)),
        )
    detail = say(
        "{hard} is far harder than {easy}, for the same pay. Reprice one, or bring their "
        "odds closer.",
        hard=study.names[staying[0]],
        easy=study.names[staying[-1]],
    )
    if flagged:
        detail = say(
            "Even leaving out {cards}, {detail}", cards=_names(study, flagged), detail=detail
        )
    return Finding("warning", message, detail, weight=band.high - band.low)


def _spread(study: TaskStudy) -> Finding:
    hardest, *_, easiest = sorted(study.in_play, key=lambda id: study.solved[id].odds.p)
    message = say(
        "The odds run from {low} for {hard} to {high} for {easy}.",
        low=_odds(study, hardest),
        hard=study.names[hardest],
        high=_odds(study, easiest),
        easy=study.names[easiest],
    )
    return Finding("note", message, weight=2)


def _stands(study: TaskStudy, id: str) -> str:
    chips = counted(study.solved[id].card.chips or 0, "chip")
    return say(
        "{card} succeeds {odds} of the time and pays {chips}",
        card=study.names[id],
        odds=_odds(study, id),
        chips=chips,
    )


def _odds(study: TaskStudy, id: str) -> str:
    return chance_text(study.solved[id].odds)


def _names(study: TaskStudy, ids: Sequence[str]) -> str:
    return listed([study.names[id] for id in ids])


def _rivals(count: int, easier: bool) -> str:
    if easier:
        return say_for(
            count,
            "{count} easier card pays more",
            "{count} easier cards pay more",
            count=numbers.whole(count),
        )
    return say_for(
        count,
        "{count} harder card pays less",
        "{count} harder cards pay less",
        count=numbers.whole(count),
    )
