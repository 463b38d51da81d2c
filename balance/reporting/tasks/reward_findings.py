"""What is wrong with a deck's rewards, and what to do, in a designer's words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from balance.reporting import numbers
from balance.reporting.numbers import counted, listed
from balance.reporting.page import Finding, Level
from balance.reporting.table import CHANCE
from balance.reporting.tasks.study import TaskStudy, chance
from balance.zocken import verdicts as v

GROUPS = {"solo": "solo", "duel": "duel", "all": "all-player", "deck": "any"}
_CHECK_GOAL = "Check that its goal, dice and rolls say what you meant."


def reward_findings(study: TaskStudy) -> list[Finding]:
    rewards = study.rewards
    found = [_flag(study, card) for card in rewards.flagged]
    found += [_remark(study, each) for each in (*rewards.warnings, *rewards.notes)]
    found += [
        _foregone(study, id, "warning", "cannot be lost", 2)
        for id, each in study.solved.items()
        if each.odds.p == 1 and each.odds.method != "sampled"
    ]
    if len(study.solved) > 1:
        found.append(_spread(study))
    if unpriced := [card.price for card in rewards.cards if card.price.verdict == "unpriced"]:
        prices = [f"{study.names[price.id]} {price.suggested}" for price in unpriced]
        message = f"{counted(len(unpriced), 'card')} {_verb(len(unpriced), 'need')} a price."
        found.append(Finding("warning", message, f"Suggested chips: {listed(prices, most=10)}."))
    if not rewards.flagged and (priced := len(rewards.cards) - len(unpriced)):
        message = (
            f"The rewards are in order: among {counted(priced, 'priced card')}, none pays less "
            "than a clearly easier card of its group."
        )
        found.append(Finding("fine", message))
    return [replace(each, deck=study.deck.path.name) for each in found]


def _flag(study: TaskStudy, card: v.CardReward) -> Finding:
    price, chips = card.price, card.solved.card.chips or 0
    under = price.verdict == "underpaid"
    others = price.easier_paying_more if under else price.harder_paying_less
    kind, pay = ("easier", "more") if under else ("harder", "less")
    message = _stands(study, price.id)
    detail = []
    if others:
        message += f"; {counted(len(others), f'{kind} card')} {_verb(len(others), 'pay')} {pay}"
        detail.append(f"As it is, it conflicts with {_names(study, others)}.")
    else:
        detail.append("It would be out of order once the other flagged cards are repriced.")
    low, high = price.range
    if low < high:
        detail.append(f"Anything from {low} to {high} fits.")
    if price.instead:
        changes = [f"{c.direction} {study.names[c.id]} to {c.suggested}" for c in price.instead]
        detail.append(f"Or leave it, and {listed(changes, most=len(changes))}.")
    weight = abs(price.suggested - chips)
    message += f". Pay {price.suggested}."
    return Finding("fix", message, " ".join(detail), price.id, weight=weight)


def _remark(study: TaskStudy, remark: v.RewardWarning | v.RewardNote) -> Finding:
    match remark:
        case v.Impossible():
            return _foregone(study, remark.id, "fix", "can never be won", float("inf"))
        case v.WideBand(band):
            return _wide(study, band)
        case v.Outlier():
            return Finding(
                "warning",
                f"{study.names[remark.id]} earns {numbers.decimal(remark.expected_chips)} chips a "
                f"try, where a typical card earns {numbers.decimal(remark.median)}.",
                f"{_stands(study, remark.id)}. {_even_out(remark)}",
                remark.id,
            )
        case v.VerdictChanges():
            runs = [
                f"{verdict} with {listed([str(at.players) for at in tables], 'or', 5)} players"
                for verdict, tables in groupby(remark.tables, lambda table: table.verdict)
            ]
            message = f"The verdict on {study.names[remark.id]} depends on the table size."
            return Finding("warning", message, f"It is {'; '.join(runs)}.", remark.id)
        case v.AcrossGroups():
            return Finding(
                "note",
                f"In {counted(remark.pairs, 'pair')}, the {GROUPS[remark.harder_group]} card is "
                f"harder than the {GROUPS[remark.easier_group]} card, yet pays less.",
                f"{_stands(study, remark.harder)}; {_stands(study, remark.easier)}. To rank all "
                "cards together, set rewards.across_groups to true.",
            )
        case v.DefaultBands():
            steps = [f"{chips} from {numbers.tick_percent(least)}" for chips, least in remark.bands]
            message = "No card has a price, so the suggestions come from default bands."
            return Finding("note", message, f"Chips by odds: {', '.join(steps)}.")


def _foregone(study: TaskStudy, id: str, level: Level, outcome: str, weight: float) -> Finding:
    """The doubts about such a card's goal are told here, so that nothing is said twice."""
    doubts = [text.rstrip(".") + "." for text in study.doubts.get(id, ())]
    message = f"{study.names[id]} {outcome}{study.manner}."
    if told := next((text for text in doubts if outcome in text), None):
        doubts.remove(told)
        message = f"{study.names[id]}: {told}"
    detail = " ".join(text[0].upper() + text[1:] for text in doubts)
    return Finding(level, message, detail if told or detail else _CHECK_GOAL, id, weight=weight)


def _even_out(outlier: v.Outlier) -> str:
    if outlier.expected_chips < outlier.median:
        return "Unless it is meant as a long shot, pay more, or give it another roll or die."
    return "Unless it is meant as a gift, pay less or make it harder."


def _wide(study: TaskStudy, band: v.Band) -> Finding:
    hardest, easiest = band.cards[0], band.cards[-1]
    group = "" if band.group == "deck" else f"{GROUPS[band.group]} "
    message = (
        f"A reward of {counted(band.chips, 'chip')} covers {group}cards from "
        f"{_odds(study, hardest)} to {_odds(study, easiest)}."
    )
    flagged = [card.price.id for card in study.rewards.flagged if card.price.id in band.cards]
    staying = [id for id in band.cards if id not in flagged]
    odds = [study.solved[id].odds.p for id in staying]
    if flagged and (not odds or 100 * (odds[-1] - odds[0]) <= study.rewards.settings.band_points):
        # One mistake should not be told twice at the top of the page.
        return Finding(
            "note", message, f"That is too wide only because of {_names(study, flagged)}."
        )
    detail = (
        f"{study.names[staying[0]]} is far harder than {study.names[staying[-1]]}, for the same "
        "pay. Reprice one, or bring their odds closer."
    )
    if flagged:
        detail = f"Even leaving out {_names(study, flagged)}, {detail}"
    return Finding("warning", message, detail, weight=band.high - band.low)


def _spread(study: TaskStudy) -> Finding:
    hardest, *_, easiest = sorted(study.solved, key=lambda id: study.solved[id].odds.p)
    message = (
        f"The odds run from {_odds(study, hardest)} for {study.names[hardest]} to "
        f"{_odds(study, easiest)} for {study.names[easiest]}."
    )
    return Finding("note", message, weight=2)


def _stands(study: TaskStudy, id: str) -> str:
    chips = counted(study.solved[id].card.chips or 0, "chip")
    return f"{study.names[id]} succeeds {_odds(study, id)} of the time and pays {chips}"


def _odds(study: TaskStudy, id: str) -> str:
    return CHANCE.text(chance(study.solved[id].odds))


def _names(study: TaskStudy, ids: Sequence[str]) -> str:
    return listed([study.names[id] for id in ids])


def _verb(subjects: int, verb: str) -> str:
    return f"{verb}s" if subjects == 1 else verb
