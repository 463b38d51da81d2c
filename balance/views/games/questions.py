"""Answers to questions about the rules: --compare, --open-rules and --prices."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from balance.analysis.games import GameAnalysis
from balance.analysis.questions import Pricing, Ruling, WhatIf, rulings
from balance.games.verdicts import Reading
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.prices import LEAST_SHARE, MOST_SHARE, Demand, Price
from balance.games.zocken.rules import OPEN_POINTS
from balance.run import name_bots
from balance.statistics import Estimate
from balance.text.language import N_, say
from balance.text.numbers import counted, listed, percent
from balance.views import table as t
from balance.views.answer import Answer, finding_records
from balance.views.games.firmness import VERDICT_NAMES, reading_text
from balance.views.games.simulation import Compared, GameView, in_a_sentence
from balance.views.games.sweep import Panel, Sweep, sweep_plot
from balance.views.page import Block, Finding, Findings, Plot
from balance.views.table import Column, Table, record, tabulate

_FLIPS = {
    "seats": N_("seats"),
    "hard_cards": N_("hard cards"),
    "worst_card": N_("worst card"),
    "best_card": N_("best card"),
    "unused_actions": N_("unused actions"),
}
_SHARES = {"of_purchases": N_("Share of purchases"), "of_chips": N_("Share of chips")}
_USES = {
    "unbought": N_("hardly bought"),
    "fits": N_("fits"),
    "crowds": N_("crowds out"),
    "unclear": N_("unclear"),
}


@dataclass(frozen=True)
class Reply:
    """To one kind of question."""

    findings: Sequence[Finding]
    blocks: Sequence[Block]
    table: Table  # for spreadsheets
    comparisons: Sequence[Mapping[str, object]] = ()
    fields: Mapping[str, object] = field(default_factory=dict)
    warnings: Sequence[Finding] = ()
    plot: Plot | None = None


def with_reply(view: GameView[Any], reply: Reply, plain_run: bool) -> Answer:
    """People get the reply alone. The document may hold the plain run too, which takes time."""
    _, notices, warnings = view.about_deck()
    warnings = (*warnings, *reply.warnings)
    document = {
        **(view.answer().document if plain_run else {}),
        "comparisons": list(reply.comparisons),
        "findings": finding_records([*reply.findings, *(view.findings if plain_run else ())]),
        "warnings": finding_records(warnings),
        **reply.fields,
    }
    blocks = (*reply.blocks, Findings((*reply.findings, *view.base_unfinished())))
    return Answer(notices, reply.table, document, blocks, warnings)


def _all_rows(compared: Sequence[Compared]) -> Table:
    return replace(compared[0].table, rows=tuple(r for each in compared for r in each.table.rows))


def compare_reply(
    view: GameView[Any], asked: Sequence[WhatIf], compared: Mapping[str, Compared]
) -> Reply:
    base = view.analysis.game
    findings: list[Finding] = []
    tables: list[Table] = []
    warnings, panels = [], []
    for question in asked:
        steps = [compared[label] for label in question.variants]
        same = [(s.game.rules, s.game.bots) == (base.rules, base.bots) for s in steps]
        if question.key:
            now = question.values[same.index(True)] if any(same) else None
            by_value = dict(zip(question.values, steps, strict=True))
            sweep = Sweep(question.text, question.key, by_value, now)
            findings.append(sweep.finding())
            tables += sweep.tables(view.played())
            panels += sweep.panels()
        else:
            findings.append(steps[0].difference)
            tables.append(steps[0].table)
        findings += (found for step in steps for found in step.unfinished)
        if all(step.identical for step in steps):
            why = (
                N_("--compare {change} changes nothing: the game is already set that way.")
                if all(same)
                else N_(
                    "--compare {change} changes nothing in these games: the rule never came "
                    "into play with this deck and these bots."
                )
            )
            warnings.append(Finding("warning", say(why, change=question.text)))
    title = listed([question.text for question in asked if question.key])
    caption = say("These figures come from {setting}.", setting=view.played())
    return Reply(
        findings,
        tables,
        _all_rows(list(compared.values())),
        [each.record for each in compared.values()],
        warnings=warnings,
        plot=sweep_plot(title, caption, panels) if panels else None,
    )


def open_rules_reply(view: GameView[Any], compared: Mapping[str, Compared]) -> Reply:
    analysis = view.analysis
    ruled = rulings(analysis, {key: (c.game, c.both) for key, c in compared.items()})
    flips = {label: _flips(each) for label, each in ruled.items()}
    bots = [each.bots for each in next(iter(ruled.values()))]
    findings = [_flip_finding(view, label, ruled[label]) for label in ruled if flips[label]]
    rest = [label for label in ruled if not flips[label]]
    unclear = [label for label in rest if any(each.unclear for each in ruled[label])]
    if unclear:
        message = say(
            "For {count} of the {total} open rules, the games are too few to tell whether a "
            "verdict flips.",
            count=len(unclear),
            total=len(ruled),
        )
        findings.append(Finding("note", message, say("--games asks for more.")))
    if held := len(rest) - len(unclear):
        message = say(
            "{count} of the {total} open rules flipped no verdict beyond luck.",
            count=held,
            total=len(ruled),
        )
        findings.append(Finding("note", message))
    findings += (found for each in compared.values() for found in each.unfinished)

    def flipped_for(at: int) -> Column[str]:
        def cell(label: str) -> str:
            ruling = ruled[label][at]
            said = [", ".join(say(_FLIPS[key]) for key in ruling.flips)] if ruling.flips else []
            if ruling.unclear:
                names = ", ".join(say(_FLIPS[key]) for key in ruling.unclear)
                said.append(say("unclear: {verdicts}", verdicts=names))
            return "; ".join(said) or say("nothing")

        heading = say("Flips for {bot}", bot=bots[at]) if len(bots) > 1 else say("Flips")
        return Column(None, heading, t.TEXT, cell)

    def rounds(label: str) -> object:
        return record(next(row.change for row in compared[label].rows if row.key == "rounds"))

    columns: list[Column[str]] = [
        Column("setting", None, t.TEXT, str),
        Column(None, say("Other reading"), t.TEXT, lambda label: label.partition(".")[2]),
        *map(flipped_for, range(len(bots))),
        Column("flips", None, t.NAMES, lambda label: list(flips[label])),
        Column("firmness", None, t.TEXT, lambda label: _firmness(ruled[label])),
        Column("rounds_change", say("Rounds"), replace(t.MEAN, write=_signed), rounds),
        Column("unclear", None, t.NAMES, lambda label: _unclear(ruled[label])),
    ]
    note = say(
        "Rounds: the change in a game's length, in {setting}. --compare shows all that one "
        "rule changes.",
        setting=view.played(),
    )
    title = say("Each open rule, read the other way")
    table = tabulate("open-rules", title, columns, ruled, [f"{note} {say(t.INTERVALS)}"])
    records = [
        compared[label].record
        | {
            "flips": list(flips[label]),
            "unclear": _unclear(each),
            "firmness": _firmness(each),
            "verdicts": [
                {
                    "verdict": key,
                    "bots": ruling.bots,
                    "base": ruling.base[key].answer,
                    "variant": ruling.variant[key].answer,
                    "flipped": key in ruling.flips,
                    "unclear": key in ruling.unclear,
                }
                for ruling in each
                for key in ruling.base
                if key in ruling.variant
            ],
        }
        for label, each in ruled.items()
    ]
    return Reply(findings, [table], table, records)


def _signed(cell: Mapping[str, float]) -> str:
    return t.change(Estimate(**cell))


def _flips(ruled: Sequence[Ruling]) -> dict[str, list[Ruling]]:
    """By verdict, the tables of bots for which it flips."""
    keys = dict.fromkeys(key for each in ruled for key in each.flips)
    return {key: [each for each in ruled if key in each.flips] for key in keys}


def _unclear(ruled: Sequence[Ruling]) -> list[str]:
    return list(dict.fromkeys(key for each in ruled for key in each.unclear))


def _firmness(ruled: Sequence[Ruling]) -> str | None:
    """None if nothing flips, or if only one kind of bot was asked."""
    if len(ruled) < 2 or not (flips := _flips(ruled)):
        return None
    if any(len(each) == len(ruled) for each in flips.values()):
        return "firm"
    return "unclear" if flips.keys() <= set(_unclear(ruled)) else "depends"


def _flip_finding(view: GameView[Any], label: str, ruled: Sequence[Ruling]) -> Finding:
    analysis, flips = view.analysis, _flips(ruled)

    def text(key: str, reading: Reading, other: Reading) -> str:
        if isinstance(analysis, GameAnalysis):
            return reading_text(analysis, key, reading, other.named)
        return " / ".join(map(t.share, reading.figures.values()))

    point, _, value = label.partition(".")[2].partition("=")
    said = []
    if point in OPEN_POINTS:
        said.append(say("The other reading: {rule}", rule=say(OPEN_POINTS[point][value != "true"])))
    for key, tables in flips.items():
        fields = {"verdict": say(VERDICT_NAMES[key]), "bot": tables[0].bots}
        if len(ruled) > 1:
            said.append(
                say("{verdict}: flips for smart and expert alike, so that is firm.", **fields)
                if len(tables) > 1
                else say("{verdict}: flips for {bot}; for the other bots it is unclear.", **fields)
                if key in _unclear(ruled)
                else say("{verdict}: flips only for {bot}, so it depends on play.", **fields)
            )
        else:
            said.append(f"{fields['verdict']}:")
        said += (
            say(
                "With {bot} as it is, {base}. Changed, {variant}.",
                bot=each.bots,
                base=text(key, each.base[key], each.variant[key]),
                variant=text(key, each.variant[key], each.base[key]),
            )
            for each in tables
        )
    message = say("Settle this rule: {change} flips a verdict.", change=label)
    return Finding("warning", message, " ".join(said))


def prices_reply(pricing: Pricing) -> Reply:
    prices, second, other = pricing.prices, pricing.second, pricing.second_bot
    bots, together = name_bots(pricing.game.bots), pricing.together
    band = {"least": percent(LEAST_SHARE, 0), "most": percent(MOST_SHARE, 0)}

    def step(each: Demand) -> dict[str, object]:
        figures = {
            "bought": record(each.bought),
            **{key: record(getattr(each, key)) for key in _SHARES},
        }
        return {"cost": each.cost, "games": each.games, **figures, "verdict": each.use}

    def second_opinion(price: Price) -> dict[str, object] | None:
        if not (theirs := second.get(price.action)):
            return None
        sweep = list(map(step, theirs.sweep))
        return {
            "bots": other,
            "suggested": theirs.suggested.cost,
            **step(theirs.now),
            "sweep": sweep,
        }

    columns: list[Column[Price]] = [
        Column("action", None, t.TEXT, lambda p: p.action),
        Column(None, say("Action"), t.TEXT, lambda p: say(ACTIONS[p.action].label)),
        Column("cost", say("Cost"), t.WHOLE, lambda p: p.now.cost),
        Column("bought", say("Bought a game"), t.MEAN, lambda p: record(p.now.bought), 2),
        Column("of_purchases", say("% of purchases"), t.SIZE, lambda p: record(p.now.of_purchases)),
        Column("of_chips", say("% of chips"), t.SIZE, lambda p: record(p.now.of_chips), 1),
        Column("verdict", None, t.TEXT, lambda p: p.now.use),
        Column(None, say("Verdict"), t.TEXT, lambda p: say(_USES[p.now.use])),
        Column("suggested", say("Suggested"), t.WHOLE, lambda p: p.suggested.cost),
        Column(
            None,
            say("By {bot}", bot=other),
            t.WHOLE,
            lambda p: second[p.action].suggested.cost if second else None,
        ),
    ]
    rule = say(
        "A price fits if the action makes up at least {least} of the purchases, and at most {most} "
        "of the chips spent. Else the nearest price that fits is suggested, or the "
        "one that comes closest.",
        **band,
    )
    games = counted(pricing.analysis.games, "game", "games")
    played = say("{games} with {bots}", games=games, bots=bots)
    title = say("What each action should cost, in {setting}", setting=played)
    table = tabulate("prices", title, columns, prices, [f"{rule} {say(t.INTERVALS)}"])
    records = [
        row
        | {
            "bots": list(pricing.game.bots),
            "sweep": list(map(step, price.sweep)),
            "together": step(together[price.action]) if together else None,
            "second_opinion": second_opinion(price),
        }
        for row, price in zip(table.records(), prices, strict=True)
    ]
    panels = [
        Panel(
            say(ACTIONS[price.action].label),
            f"zocken.{price.action}_cost",
            {
                say(name): {each.cost: getattr(each, key) for each in price.sweep}
                for key, name in _SHARES.items()
            },
            True,
            price.now.cost,
            (LEAST_SHARE, MOST_SHARE),
        )
        for price in prices
    ]
    caption = say(
        "Played by {bots}. A price fits if purchases are not below the green band, and chips not "
        "above it.",
        bots=bots,
    )
    return Reply(
        list(_price_findings(pricing)),
        [table, *(_shares_table(prices, key) for key in _SHARES)],
        table,
        fields={"prices": records},
        plot=sweep_plot(say("Each action at each price"), caption, panels),
    )


def _shares_table(prices: Sequence[Price], key: str) -> Table:
    def column(price: Price) -> Column[int]:
        shares = {each.cost: record(getattr(each, key)) for each in price.sweep}
        return Column(None, say(ACTIONS[price.action].label), t.SIZE, shares.get)

    columns: list[Column[int]] = [Column(None, say("Cost"), t.WHOLE, int), *map(column, prices)]
    costs = sorted({each.cost for price in prices for each in price.sweep if each.of_chips})
    title = say("{share} in %, while the others keep their prices", share=say(_SHARES[key]))
    return tabulate("price-shares", title, columns, costs)


def _price_findings(pricing: Pricing) -> Iterator[Finding]:
    prices, bots = pricing.prices, name_bots(pricing.game.bots)
    if not any(price.now.of_chips for price in prices):
        yield Finding(
            "warning",
            say("With {bots}, too little was bought to judge the prices.", bots=bots),
            say("Play more games, choose other bots, or check that the cards pay enough chips."),
        )
        return
    for price in prices:
        theirs = pricing.second.get(price.action)
        if price.wrong or (theirs and theirs.wrong):
            yield _price_finding(price, theirs, pricing)
    if unclear := [price.action for price in prices if price.now.use == "unclear"]:
        said = say(
            "Too close to a limit to judge, so the price stays: {actions}. More games may tell.",
            actions=_actions(unclear),
        )
        yield Finding("note", said)
    elif not any(price.wrong for price in prices):
        yield Finding("fine", say("With {bots}, every price fits.", bots=bots))
    if pricing.changes:
        change = " and ".join(f"zocken.{a}_cost={cost}" for a, cost in pricing.changes.items())
        wrong = [a for a, each in pricing.together.items() if each.use in ("unbought", "crowds")]
        yield Finding(
            "note",
            say(
                "With all suggestions at once, these do not fit: {actions}.",
                actions=_actions(wrong),
            )
            if wrong
            else say("With all suggestions at once, no price is clearly wrong."),
            say(
                'For what that does to the game: --bots {bots} --compare "{change}"',
                bots=",".join(pricing.game.bots[: 1 if pricing.game.players_alike else None]),
                change=change,
            ),
        )


def _actions(actions: Sequence[str]) -> str:
    return listed((in_a_sentence(say(ACTIONS[each].label)) for each in actions), most=None)


def _price_finding(price: Price, theirs: Price | None, pricing: Pricing) -> Finding:
    now, best = price.now, price.suggested

    rare = (now if price.wrong or not theirs else theirs.now).use == "unbought"

    def share(each: Demand) -> str:
        if not (each.of_purchases and each.of_chips):
            return say("unclear")
        if rare:
            return say("{share} of the purchases", share=t.share(each.of_purchases))
        return say("{share} of the chips spent", share=t.share(each.of_chips))

    opening = {
        "unbought": N_("{action}: hardly anybody buys it for {chips}; it takes {share}."),
        "crowds": N_("{action}: for {chips} it crowds out the rest, with {share}."),
    }.get(now.use, N_("{action}: for {chips} it takes {share}."))
    message = say(
        opening,
        action=say(ACTIONS[price.action].label),
        chips=counted(now.cost, "chip", "chips"),
        share=share(now),
    )
    said = []
    if price.wrong:
        fix = (
            N_("No price tried does better; change what the action does.")
            if best is now
            else N_("Charge {cost}: it then takes {share}.")
            if not best.miss
            else N_("No price tried fits; {cost} comes closest, with {share}.")
        )
        said.append(say(fix, cost=best.cost, share=share(best)))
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
        said.append(say(sentence, bot=pricing.second_bot, **fields))
    return Finding("warning" if price.wrong else "note", message, " ".join(said))
