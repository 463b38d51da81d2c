"""Whether the chips are right and what to do, as findings and tables."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from balance.analysis.tasks import TaskAnalysis
from balance.defaults import TABLE_SIZES
from balance.games.zocken import verdicts as v
from balance.games.zocken.card import solve_card
from balance.games.zocken.verdicts import Band, CardReward
from balance.text import numbers
from balance.text.language import N_, say, say_for
from balance.text.numbers import Marked, counted, listed
from balance.views import table as t
from balance.views.answer import Answer, finding_records
from balance.views.page import Finding, Findings, Level, worst_first
from balance.views.table import Column, Table, tabulate
from balance.views.tasks.cards import (
    WHO_ROLLS,
    about_tasks,
    chance,
    chance_text,
    deck_column,
    input_warnings,
    manner,
    method_notes,
    setting,
    table_size_notes,
    task_notices,
)

GROUPS = {
    "solo": N_("solo"),
    "duel": N_("duel"),
    "all": N_("all-player"),
    "deck": N_("any"),
}
VERDICTS = {
    "ok": N_("ok"),
    "overpaid": N_("overpaid"),
    "underpaid": N_("underpaid"),
    "unpriced": N_("unpriced"),
}
_CHANGES = {"raise": N_("raise {card} to {chips}"), "lower": N_("lower {card} to {chips}")}
_CHECK_GOAL = N_("Check that its goal, dice and rolls say what you meant.")


def reward_findings(study: TaskAnalysis) -> list[Finding]:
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
            cards=counted(len(unpriced), "card", "cards"),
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
            cards=counted(priced, "priced card", "priced cards"),
        )
        found.append(Finding("fine", message))
    return [replace(each, deck=study.deck.name) for each in found]


def _flag(study: TaskAnalysis, card: v.CardReward) -> Finding:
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


def _remark(study: TaskAnalysis, remark: v.RewardWarning | v.RewardNote) -> Finding:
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
                    pairs=counted(remark.pairs, "pair", "pairs"),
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


def _foregone(study: TaskAnalysis, id: str, level: Level, outcome: str, weight: float) -> Finding:
    """The doubts about such a card's goal are told here, so that nothing is said twice."""
    doubts = [text.rstrip(".") + "." for text in study.doubts.get(id, ())]
    message = f"{study.names[id]} {outcome}{manner(study.run)}."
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


def _wide(study: TaskAnalysis, band: v.Band) -> Finding:
    hardest, easiest = band.cards[0], band.cards[-1]
    cards = (
        say("cards")
        if band.group == "deck"
        else say("{group} cards", group=say(GROUPS[band.group]))
    )
    message = say(
        "A reward of {chips} covers {cards} from {low} to {high}.",
        chips=counted(band.chips, "chip", "chips"),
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


def _spread(study: TaskAnalysis) -> Finding:
    hardest, *_, easiest = sorted(study.in_play, key=lambda id: study.solved[id].odds.p)
    message = say(
        "The odds run from {low} for {hard} to {high} for {easy}.",
        low=_odds(study, hardest),
        hard=study.names[hardest],
        high=_odds(study, easiest),
        easy=study.names[easiest],
    )
    return Finding("note", message, weight=2)


def _stands(study: TaskAnalysis, id: str) -> str:
    chips = counted(study.solved[id].card.chips or 0, "chip", "chips")
    return say(
        "{card} succeeds {odds} of the time and pays {chips}",
        card=study.names[id],
        odds=_odds(study, id),
        chips=chips,
    )


def _odds(study: TaskAnalysis, id: str) -> str:
    return chance_text(study.solved[id].odds)


def _names(study: TaskAnalysis, ids: Sequence[str]) -> str:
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


_RANKED_AS = {
    "solo": WHO_ROLLS[1],
    "duel": WHO_ROLLS[2],
    "all": WHO_ROLLS["all"],
    "deck": N_("deck"),
}
GROUP = t.Kind(lambda group: say(_RANKED_AS[group]), numeric=False)
VERDICT = t.Kind(lambda verdict: say(VERDICTS[verdict]), numeric=False)


def rewards_answer(study: TaskAnalysis) -> Answer:
    table, by_band, by_size = rewards(study), bands(study), table_sizes(study)
    findings, warnings = (
        worst_first(reward_findings(study)),
        tuple(input_warnings(study, beside_rewards=True)),
    )
    document = about_tasks(study) | {
        "cards": table.records(),
        "bands": by_band.records(),
        "table_sizes": by_size.records(),
        "findings": finding_records(findings),
        "warnings": finding_records(warnings),
    }
    # The findings come last, which is where a terminal leaves the eye.
    return Answer(
        task_notices(study),
        table,
        document,
        (table, by_band, by_size, Findings(findings)),
        warnings,
    )


def rewards(study: TaskAnalysis) -> Table:
    columns: list[Column[CardReward]] = [
        Column("id", None, t.TEXT, lambda c: c.price.id),
        Column("name", None, t.TEXT, lambda c: c.solved.card.shown_name),
        Column(None, say("Card"), t.TEXT, lambda c: study.names[c.price.id]),
        Column("group", say("Group"), GROUP, lambda c: c.group, spare=1),
        Column("p", say("Odds"), t.CHANCE, lambda c: chance(c.solved.odds)),
        Column("method", None, t.TEXT, lambda c: c.solved.odds.method),
        Column("interval", None, t.CHANCE_SPAN, lambda c: chance(c.solved.odds).interval),
        Column("chips", say("Chips"), t.WHOLE, lambda c: c.solved.card.chips),
        Column("verdict", say("Verdict"), VERDICT, lambda c: c.price.verdict),
        Column("suggested", None, t.WHOLE, lambda c: c.price.suggested),
        Column(None, say("Pay"), t.WHOLE, _change),
        Column("range", say("Fits"), t.WHOLE_SPAN, lambda c: c.price.range),
        Column("instead", None, t.NAMES, lambda c: [other.id for other in c.price.instead]),
        Column("conflicts", None, t.NAMES, lambda c: c.price.conflicts),
        Column("expected_chips", say("Chips per try"), t.DECIMAL, _expected_chips, spare=2),
        Column("mean_attempts", say("Tries to win"), t.DECIMAL, _mean_attempts, spare=3),
        Column("play", None, t.TEXT, lambda c: study.run.play),
        deck_column(study.deck, lambda c: c.price.id, shown=True),
    ]
    notes = [
        say("Fits: the rewards that keep a card in order, once the flagged cards are repriced.")
    ]
    title = say("Rewards {setting}", setting=setting(study.run))
    return tabulate(
        "rewards",
        title,
        columns,
        study.rewards.cards,
        notes + method_notes(each.odds for each in study.in_play.values()),
    )


def bands(study: TaskAnalysis) -> Table:
    def end(band: Band, at: int) -> Marked:
        return chance(study.solved[band.cards[at]].odds)

    columns: list[Column[Band]] = [
        Column("group", None, t.TEXT, lambda b: b.group),
        Column(None, say("Group"), t.TEXT, lambda b: say(GROUPS[b.group])),
        Column("chips", say("Chips"), t.WHOLE, lambda b: b.chips),
        Column(None, say("Cards"), t.WHOLE, lambda b: len(b.cards)),
        Column("low", say("Hardest"), t.CHANCE, lambda b: end(b, 0)),
        Column("high", say("Easiest"), t.CHANCE, lambda b: end(b, -1)),
        Column("wide", None, t.TEXT, lambda b: b.wide),
        Column(None, say("Width"), t.TEXT, lambda b: say("too wide") if b.wide else ""),
        Column("cards", None, t.NAMES, lambda b: b.cards),
    ]
    return tabulate(
        "bands",
        say("The odds that each reward covers{manner}", manner=manner(study.run)),
        columns,
        study.rewards.bands,
    )


def table_sizes(study: TaskAnalysis) -> Table:
    def odds_at(players: int) -> Callable[[CardReward], Marked | None]:
        return lambda card: (
            chance(solve_card(card.solved.card, players, study.run.basis).odds)
            if any(table.players == players for table in card.tables)
            else None
        )

    def verdicts(card: CardReward) -> list[str | None]:
        at = {table.players: table.verdict for table in card.tables}
        return [at.get(players) for players in TABLE_SIZES]

    columns: list[Column[CardReward]] = [
        Column("id", None, t.TEXT, lambda c: c.price.id),
        Column("name", say("Card"), t.TEXT, lambda c: study.names[c.price.id]),
        Column("chips", say("Chips"), t.WHOLE, lambda c: c.solved.card.chips, spare=1),
        Column("method", None, t.TEXT, lambda c: c.solved.odds.method),
        *(Column(f"p_{n}", say("{n} players", n=n), t.CHANCE, odds_at(n)) for n in TABLE_SIZES),
        Column("verdicts", None, t.series(t.TEXT, TABLE_SIZES[0]), verdicts),
        deck_column(study.deck, lambda c: c.price.id),
    ]
    cards = [card for card in study.rewards.cards if card.tables]
    return tabulate(
        "table-sizes",
        say("All-player cards at each table size{manner}", manner=manner(study.run)),
        columns,
        cards,
        table_size_notes((card.solved.card for card in cards), study.run.players),
    )


def _expected_chips(card: CardReward) -> Marked | float | None:
    chips, odds = card.solved.card.chips, card.solved.odds.interval
    if odds is None or chips is None:
        return card.expected_chips
    return Marked(odds.value * chips, "sampled", (odds.low * chips, odds.high * chips))


def _mean_attempts(card: CardReward) -> Marked | float | None:
    odds = card.solved.odds.interval
    if odds is None or card.mean_attempts is None:
        return card.mean_attempts
    return Marked(card.mean_attempts, "sampled", (1 / odds.high, 1 / odds.low))


def _change(card: CardReward) -> int | None:
    return None if card.price.verdict == "ok" else card.price.suggested
