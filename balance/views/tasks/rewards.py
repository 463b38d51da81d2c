"""Whether the chips are right and what to do, as findings and tables."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from balance.defaults import TABLE_SIZES
from balance.errors import BalanceError
from balance.games.zocken.analysis import TaskAnalysis, basis_of
from balance.games.zocken.card import SolvedCard, TaskCard, solve_card
from balance.games.zocken.rewards import verdicts as v
from balance.games.zocken.verdicts import Band, CardReward
from balance.text import numbers
from balance.text.language import N_, say, say_for
from balance.text.numbers import Marked, counted, listed
from balance.views import table as t
from balance.views.answer import Answer, finding_records
from balance.views.page import Finding, Findings, Level, worst_first
from balance.views.table import Column, Table, tabulate
from balance.views.tasks.cards import (
    CHIPS,
    PAY_SCORE,
    REWARD,
    REWARD_SPAN,
    WHO_ROLLS,
    about_tasks,
    chance,
    chance_column,
    chance_text,
    deck_column,
    input_warnings,
    manner,
    may_be_rare,
    method_notes,
    setting,
    table_size_notes,
    task_notices,
    with_extra_roll,
)
from balance.views.tasks.flat import flat_findings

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
    "impossible": N_("impossible"),
    "unranked": N_("not ranked"),  # it has no odds at this table size
}
# A plot's panels, and its legend.
PANELS = {
    "solo": N_("Solo cards"),
    "duel": N_("Duels"),
    "all": N_("All-player cards"),
    "deck": N_("All cards"),
}
MARKED = {
    "ok": N_("In order"),
    "underpaid": N_("Underpaid"),
    "overpaid": N_("Overpaid"),
    "unpriced": N_("Unpriced, at its suggested reward"),
}
_NOISE = 2e-9  # of numeric odds
_CHANGES = {"raise": N_("raise {card} to {chips}"), "lower": N_("lower {card} to {chips}")}
_CHECK_GOAL = N_("Check that its goal, dice and rolls say what you meant.")
_RANKED_AS = {
    "solo": WHO_ROLLS[1],
    "duel": WHO_ROLLS[2],
    "all": WHO_ROLLS["all"],
    "deck": N_("deck"),
}
GROUP = t.Kind(lambda group: say(_RANKED_AS[group]), numeric=False)
VERDICT = t.Kind(lambda verdict: say(VERDICTS[verdict]), numeric=False)


def reward_findings(analysis: TaskAnalysis) -> list[Finding]:
    rewards = analysis.rewards
    ranked = [card.price for card in rewards.cards if card.price.verdict != "impossible"]
    found = [_flag(analysis, card) for card in rewards.flagged]
    found += [_remark(analysis, each) for each in (*rewards.warnings, *rewards.notes)]
    found += flat_findings(rewards.flat, analysis.solved, analysis.names)
    found += [
        _foregone(analysis, id, "warning", say("cannot be lost"), 2)
        for id in rewards.certain
        if id in analysis.foregone
    ]
    if len(analysis.in_play) > 1:
        found.append(_spread(analysis))
    if shelved := [card.id for card in analysis.deck.cards if not card.copies]:
        message = say(
            "With 0 copies, and so left out of rankings, games and the players' files: {cards}.",
            cards=_names(analysis, shelved),
        )
        found.append(Finding("note" if analysis.boxed else "warning", message))
    blank = [price for price in ranked if price.verdict == "unpriced"]
    if scored := [price.id for price in blank if price.suggested is None]:
        message = say(
            "With blank chips, and so not ranked: {cards}.", cards=_names(analysis, scored)
        )
        found.append(Finding("note", message, say(PAY_SCORE)))
    if unpriced := [price for price in blank if price.suggested is not None]:
        prices = [f"{analysis.names[price.id]} {price.suggested}" for price in unpriced]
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
    if not (rewards.flagged or rewards.flat) and (priced := len(ranked) - len(blank)):
        message = say(
            "The rewards are in order: among {cards}, none pays less than a clearly easier "
            "card of its group.",
            cards=counted(priced, "priced card", "priced cards"),
        )
        found.append(Finding("fine", message))
    return [replace(each, deck=analysis.deck.name) for each in found]


def _flag(analysis: TaskAnalysis, card: v.CardReward) -> Finding:
    price = card.price
    under = price.verdict == "underpaid"
    others = price.easier_paying_more if under else price.harder_paying_less
    message = _stands(analysis, price.id)
    detail = []
    if analysis.doubts.get(price.id):
        detail.append(say("Settle the warning about its goal first, as that may change its odds."))
    if others:
        message += f"; {_rivals(len(others), under)}"
        detail.append(say("As it is, it conflicts with {cards}.", cards=_names(analysis, others)))
    else:
        detail.append(say("It would be out of order once the other flagged cards are repriced."))
    low, high = price.range
    if low < high and price.suggested is not None:
        detail.append(say("Anything from {low} to {high} fits.", low=low, high=high))
    if price.instead:
        changes = [
            say(_CHANGES[c.direction], card=analysis.names[c.id], chips=c.suggested)
            if c.suggested is not None
            else say("change what {card} scores", card=analysis.names[c.id])
            for c in price.instead
        ]
        detail.append(say("Or leave it, and {changes}.", changes=listed(changes, most=None)))
    if price.suggested is None:
        fits = REWARD_SPAN.text(price.range)
        message += ". " + say("Change its goal, so that this mean is {chips}.", chips=fits)
    else:
        message += ". " + say("Pay {chips}.", chips=price.suggested)
    return Finding("fix", message, " ".join(detail), price.id, weight=card.move)


def _remark(analysis: TaskAnalysis, remark: v.RewardWarning | v.RewardNote) -> Finding:
    match remark:
        case v.Impossible() if may_be_rare(analysis.solved[remark.id]):
            outcome = say("is won less than once in a billion tries, if ever")
            return _foregone(analysis, remark.id, "fix", outcome, float("inf"))
        case v.Impossible():
            return _foregone(analysis, remark.id, "fix", say("can never be won"), float("inf"))
        case v.WideBand():
            return _wide(analysis, remark)
        case v.Outlier():
            return Finding(
                "warning",
                say(
                    "{card} earns {chips} chips a try, where a typical card earns {typical}.",
                    card=analysis.names[remark.id],
                    chips=numbers.decimal(remark.expected_chips),
                    typical=numbers.decimal(remark.median),
                ),
                f"{_stands(analysis, remark.id)}. {_even_out(analysis, remark)}",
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
                "The verdict on {card} depends on the table size.", card=analysis.names[remark.id]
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
                    harder=_stands(analysis, remark.harder),
                    easier=_stands(analysis, remark.easier),
                ),
            )
        case v.TooBigAt():
            message = say(
                "{card} is too big to solve for {sizes} players.",
                card=analysis.names[remark.id],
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


def _foregone(
    analysis: TaskAnalysis, id: str, level: Level, outcome: str, weight: float
) -> Finding:
    """The doubts about such a card's goal are told here, so that nothing is said twice."""
    doubts = [text.rstrip(".") + "." for text in analysis.doubts.get(id, ())]
    message = f"{analysis.names[id]} {outcome}{manner(analysis.run)}."
    if told := next((text for text in doubts if outcome in text), None):
        doubts.remove(told)
        message = f"{analysis.names[id]}: {told}"
    detail = " ".join(text[0].upper() + text[1:] for text in doubts)
    return Finding(
        level, message, detail if told or detail else say(_CHECK_GOAL), id, weight=weight
    )


def _even_out(analysis: TaskAnalysis, outlier: v.Outlier) -> str:
    rewards, solved = analysis.rewards, analysis.solved[outlier.id]
    paid = [card.solved.reward or 0 for card in rewards.cards if card.expected_chips]
    pays = solved.reward or 0
    if outlier.expected_chips > outlier.median:
        if pays > rewards.allowed[0]:
            return say("Unless it is meant as a gift, pay less or make it harder.")
        return say("Unless it is meant as a gift, make it harder: it already pays the least.")
    if pays < max(paid):
        advice = say("Unless it is meant as a long shot, pay more or make it easier.")
    else:
        advice = say("Unless it is meant as a long shot, make it easier: it already pays the most.")
    return f"{advice} {_easier(analysis, solved)}"


def _easier(analysis: TaskAnalysis, solved: SolvedCard) -> str:
    """Another roll does not help every goal, so it is tried before it is advised."""
    card, task = solved.card, solved.card.task
    if task and task.rolls and solved.odds.method != "sampled":
        with suppress(BalanceError):
            longer = replace(card, task=replace(task, rolls=task.rolls + 1))
            odds = solve_card(longer, analysis.run.players, basis_of(analysis.run)).odds
            if odds.p > solved.odds.p + _NOISE:
                return say(
                    "With {rolls} rolls it succeeds {odds} of the time.",
                    rolls=task.rolls + 1,
                    odds=chance_text(odds),
                )
    return say("Ask for less in its goal, or try other dice.")


def _wide(analysis: TaskAnalysis, wide: v.WideBand) -> Finding:
    band, flagged = wide.band, wide.flagged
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
        low=_odds(analysis, hardest),
        high=_odds(analysis, easiest),
    )
    staying = [id for id in band.cards if id not in flagged]
    if wide.excused:
        # One mistake should not be told twice at the top of the page.
        return Finding(
            "note",
            message,
            say("That is too wide only because of {cards}.", cards=_names(analysis, flagged)),
        )
    detail = say(
        "{hard} is far harder than {easy}, for the same pay. Reprice one, or bring their "
        "odds closer.",
        hard=analysis.names[staying[0]],
        easy=analysis.names[staying[-1]],
    )
    if flagged:
        detail = say(
            "Even leaving out {cards}, {detail}", cards=_names(analysis, flagged), detail=detail
        )
    return Finding("warning", message, detail, weight=band.high - band.low)


def _spread(analysis: TaskAnalysis) -> Finding:
    hardest, *_, easiest = sorted(analysis.in_play, key=lambda id: analysis.solved[id].odds.p)
    message = say(
        "The odds run from {low} for {hard} to {high} for {easy}.",
        low=_odds(analysis, hardest),
        hard=analysis.names[hardest],
        high=_odds(analysis, easiest),
        easy=analysis.names[easiest],
    )
    return Finding("note", message, weight=2)


def _stands(analysis: TaskAnalysis, id: str) -> str:
    solved = analysis.solved[id]
    chips = counted(solved.card.chips or 0, "chip", "chips")
    if solved.card.pays_score:
        chips = say("{chips} chips on average", chips=numbers.decimal(solved.reward or 0))
    text = N_("{card} succeeds {odds} of the time and pays {chips}")
    odds, extra = _odds(analysis, id), ""
    if (helped := with_extra_roll(solved.odds)) and helped.value > solved.odds.p + _NOISE:
        text = N_(
            "{card} succeeds {odds} of the time ({extra} with the extra roll) and pays {chips}"
        )
        extra = t.CHANCE.text(helped)
    return say(text, card=analysis.names[id], odds=odds, extra=extra, chips=chips)


def _odds(analysis: TaskAnalysis, id: str) -> str:
    return chance_text(analysis.solved[id].odds)


def _names(analysis: TaskAnalysis, ids: Sequence[str]) -> str:
    return listed([analysis.names[id] for id in ids])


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


def rewards_answer(analysis: TaskAnalysis) -> Answer:
    table, by_band, by_size = rewards(analysis), bands(analysis), table_sizes(analysis)
    findings, warnings = (
        worst_first(reward_findings(analysis)),
        tuple(input_warnings(analysis, beside_rewards=True)),
    )
    document = about_tasks(analysis) | {
        "cards": table.records(),
        "bands": by_band.records(),
        "table_sizes": by_size.records(),
        "findings": finding_records(findings),
        "warnings": finding_records(warnings),
    }
    # The findings come last, which is where a terminal leaves the eye.
    return Answer(
        task_notices(analysis),
        table,
        document,
        (table, by_band, by_size, Findings(findings)),
        warnings,
    )


def rewards(analysis: TaskAnalysis) -> Table:
    judged = {each.price.id: each for each in analysis.rewards.cards}

    def ranked(*columns: Column[CardReward]) -> list[Column[TaskCard]]:
        return [column.via(lambda card: judged.get(card.id)) for column in columns]

    def group(card: TaskCard) -> v.Group:
        together = analysis.run.settings.rewards.across_groups
        return "deck" if together else v.GROUP_OF[str(card.players)]

    def verdict(card: TaskCard) -> str:
        return judged[card.id].price.verdict if card.id in judged else "unranked"

    def change(card: CardReward) -> int | None:
        return None if card.price.verdict in ("ok", "impossible") else card.price.suggested

    columns: list[Column[TaskCard]] = [
        Column("id", None, t.TEXT, lambda c: c.id),
        Column("name", None, t.TEXT, lambda c: c.shown_name),
        Column(None, say("Card"), t.TEXT, lambda c: analysis.names[c.id]),
        Column("group", say("Group"), GROUP, group, spare=1),
        chance_column(analysis),
        *ranked(
            Column("p_extra_roll", say("With extra roll"), t.CHANCE, _helped),
            Column("method", None, t.TEXT, lambda c: c.solved.odds.method),
            Column("interval", None, t.CHANCE_SPAN, lambda c: chance(c.solved.odds).interval),
        ),
        Column("chips", say("Chips"), CHIPS, lambda c: c.chips_cell),
        *ranked(Column("mean_reward", say("Mean when won"), REWARD, _mean_reward)),
        Column("verdict", say("Verdict"), VERDICT, verdict),
        *ranked(
            Column("suggested", None, t.WHOLE, lambda c: c.price.suggested),
            Column(None, say("Pay"), t.WHOLE, change),
            Column("range", say("Fits"), REWARD_SPAN, lambda c: c.price.range),
            Column("instead", None, t.NAMES, lambda c: [other.id for other in c.price.instead]),
            Column("conflicts", None, t.NAMES, lambda c: c.price.conflicts),
            Column("expected_chips", say("Chips per try"), t.DECIMAL, _expected_chips, spare=2),
            Column("mean_attempts", say("Tries to win"), t.DECIMAL, _mean_attempts, spare=3),
        ),
        Column("play", None, t.TEXT, lambda c: analysis.run.play),
        deck_column(analysis.deck, lambda c: c.id, shown=True),
    ]
    notes = [
        say(
            "Verdicts rest on the plain odds. Players who buy the extra roll meet the other figure."
        ),
        say("Fits: the rewards that keep a card in order, once the flagged cards are repriced."),
    ]
    title = say("Rewards {setting}", setting=setting(analysis.run))
    return tabulate(
        "rewards",
        title,
        columns,
        analysis.boxed,
        notes + method_notes(each.odds for each in analysis.in_play.values()),
    )


def bands(analysis: TaskAnalysis) -> Table:
    def end(band: Band, at: int) -> Marked:
        return chance(analysis.solved[band.cards[at]].odds)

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
        say("The odds that each reward covers{manner}", manner=manner(analysis.run)),
        columns,
        analysis.rewards.bands,
    )


def table_sizes(analysis: TaskAnalysis) -> Table:
    judged = {
        (card.price.id, table.players): table.verdict
        for card in analysis.rewards.cards
        for table in card.tables
    }

    def odds_at(players: int) -> Callable[[TaskCard], Marked | None]:
        def odds(card: TaskCard) -> Marked | None:
            # A card with a goal may be too big to solve at a size where it was not judged.
            known = (card.id, players) in judged if card.task else card.has_odds_at(players)
            return chance(solve_card(card, players, basis_of(analysis.run)).odds) if known else None

        return odds

    def method(card: TaskCard) -> str:
        return analysis.solved[card.id].odds.method if card.task else "given"

    def verdicts(card: TaskCard) -> list[str | None]:
        return [judged.get((card.id, players)) for players in TABLE_SIZES]

    columns: list[Column[TaskCard]] = [
        Column("id", None, t.TEXT, lambda c: c.id),
        Column("name", say("Card"), t.TEXT, lambda c: analysis.names[c.id]),
        Column("chips", say("Chips"), t.WHOLE, lambda c: c.chips, spare=1),
        Column("method", None, t.TEXT, method),
        *(Column(f"p_{n}", say("{n} players", n=n), t.CHANCE, odds_at(n)) for n in TABLE_SIZES),
        Column("verdicts", None, t.series(t.TEXT, TABLE_SIZES[0]), verdicts),
        deck_column(analysis.deck, lambda c: c.id),
    ]
    cards = [card for card in analysis.boxed if card.players == "all"]
    return tabulate(
        "table-sizes",
        say("All-player cards at each table size{manner}", manner=manner(analysis.run)),
        columns,
        cards,
        table_size_notes(cards),
    )


def _helped(card: CardReward) -> Marked | None:
    return with_extra_roll(card.solved.odds)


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


def _mean_reward(card: CardReward) -> float | None:
    return card.solved.reward if card.solved.card.pays_score else None
