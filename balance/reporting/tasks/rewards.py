"""The tables that say whether the chips are right."""

from collections.abc import Callable

from balance.language import later, say
from balance.playing import TABLE_SIZES
from balance.reporting import table as t
from balance.reporting.numbers import Marked
from balance.reporting.page import Findings, worst_first
from balance.reporting.run import Answer, finding_records
from balance.reporting.table import Column, Table, tabulate
from balance.reporting.tasks.reward_findings import GROUPS, VERDICTS, reward_findings
from balance.reporting.tasks.study import TaskStudy
from balance.reporting.tasks.wording import (
    WHO_ROLLS,
    card_name,
    chance,
    method_notes,
    table_size_notes,
)
from balance.zocken.solved import solve_card
from balance.zocken.verdicts import Band, CardReward

_RANKED_AS = {
    "solo": WHO_ROLLS[1],
    "duel": WHO_ROLLS[2],
    "all": WHO_ROLLS["all"],
    "deck": later("deck"),
}
GROUP = t.Kind(lambda group: say(_RANKED_AS[group]), numeric=False)
VERDICT = t.Kind(lambda verdict: say(VERDICTS[verdict]), numeric=False)


def rewards_answer(study: TaskStudy) -> Answer:
    table, by_band, by_size = rewards(study), bands(study), table_sizes(study)
    findings, warnings = (
        worst_first(reward_findings(study)),
        tuple(study.warnings(beside_rewards=True)),
    )
    document = study.about() | {
        "cards": table.records(),
        "bands": by_band.records(),
        "table_sizes": by_size.records(),
        "findings": finding_records(findings),
        "warnings": finding_records(warnings),
    }
    # The findings come last, which is where a terminal leaves the eye.
    return Answer(
        study.notices(),
        table,
        document,
        (table, by_band, by_size, Findings(findings)),
        warnings,
    )


def rewards(study: TaskStudy) -> Table:
    columns: list[Column[CardReward]] = [
        Column("id", None, t.TEXT, lambda c: c.price.id),
        Column("name", None, t.TEXT, lambda c: card_name(c.solved.card)),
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
        study.deck_column(lambda c: c.price.id, shown=True),
    ]
    notes = [
        say("Fits: the rewards that keep a card in order, once the flagged cards are repriced.")
    ]
    title = say("Rewards {setting}", setting=study.setting)
    return tabulate(
        "rewards",
        title,
        columns,
        study.rewards.cards,
        notes + method_notes(each.odds for each in study.in_play.values()),
    )


def bands(study: TaskStudy) -> Table:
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
        say("The odds that each reward covers{manner}", manner=study.manner),
        columns,
        study.rewards.bands,
    )


def table_sizes(study: TaskStudy) -> Table:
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
        study.deck_column(lambda c: c.price.id),
    ]
    cards = [card for card in study.rewards.cards if card.tables]
    return tabulate(
        "table-sizes",
        say("All-player cards at each table size{manner}", manner=study.manner),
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
