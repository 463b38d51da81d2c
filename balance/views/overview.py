"""A deck at a glance, and what a save did to it.

All of it is plain text and numbers, the plot too, since matplotlib would take too long.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

from balance.analysis.clues import ClueAnalysis
from balance.decks.deck import Deck
from balance.decks.sheet import Fault
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.verdicts import CardReward
from balance.text.language import say, say_for, spoken
from balance.text.numbers import Marked, counted, decimal, tick_percent, whole
from balance.views.answer import skipped_notices, starter_notice, traced
from balance.views.clues import scored, scores
from balance.views.page import Finding, headline, worst_first
from balance.views.table import Table
from balance.views.tasks import rewards
from balance.views.tasks.cards import (
    CHIPS,
    chance_column,
    chance_text,
    input_warnings,
    task_notices,
)

MOST_NAMED = 6  # in one panel of the plot


@dataclass(frozen=True)
class Line:
    """A card in the table. A change of `figure`, `pay` or `verdict` is worth telling."""

    id: str
    name: str
    cells: tuple[tuple[str, float | None], ...]  # each as it reads, and what it sorts by
    figure: str
    pay: str
    verdict: str
    verdict_text: str
    words: str = ""  # what else a filter finds it by


@dataclass(frozen=True)
class FaultyCell:
    row: str  # with its file
    place: str
    card: str
    typed: str
    message: str


@dataclass(frozen=True)
class Dot:
    """Places run from 0 to 1, from the left and from the bottom."""

    id: str
    label: str
    verdict: str
    x: float
    y: float
    due: float  # where its suggested reward lies
    exact: bool
    tier: int  # above 0 if it must step aside for a neighbour
    name: str = ""  # if there is room to write it


@dataclass(frozen=True)
class Panel:
    title: str
    x_title: str
    y_title: str
    x_ticks: tuple[tuple[float, str], ...]
    y_ticks: tuple[tuple[float, str], ...]
    dots: tuple[Dot, ...]  # hardest first


@dataclass(frozen=True)
class Overview:
    name: str
    tasks: bool
    about: str
    headline: str
    notices: tuple[str, ...]
    faults: tuple[FaultyCell, ...]
    lost: frozenset[str]
    findings: tuple[Finding, ...]
    headings: tuple[tuple[str, bool], ...]  # with whether the column holds numbers
    lines: tuple[Line, ...]
    notes: tuple[str, ...]
    panels: tuple[Panel, ...] = ()


def task_overview(analysis: TaskAnalysis) -> Overview:
    table = rewards.rewards(analysis)
    verdicts, odds = [row["verdict"] for row in table.records()], chance_column(analysis)
    wanted = {"group", "p", "chips", "verdict", "deck"}
    table = table.only(lambda c: c.heading and (c.key in wanted or c.heading == say("Pay")))
    lines = [
        Line(
            card.id,
            analysis.names[card.id],
            cells,
            odds.kind.text(odds.value(card)),
            CHIPS.text(card.chips_cell),
            verdict,
            rewards.VERDICT.text(verdict),
            f"{card.id} {card.shown_text} {card.task.goal.text if card.task else ''}",
        )
        for card, verdict, cells in zip(analysis.boxed, verdicts, _cells(table), strict=True)
    ]
    findings = [*input_warnings(analysis, beside_rewards=True), *rewards.reward_findings(analysis)]
    # The first two notes are on columns that only the report has.
    table = replace(table, notes=table.notes[2:])
    found = _overview(analysis, task_notices(analysis), findings, table, lines)
    return replace(found, panels=_panels(analysis))


def clue_overview(analysis: ClueAnalysis) -> Overview:
    wanted = {"category", "verdict", "mean_position", "unsolved", "reader_points", "deck"}
    table = scores.clues(analysis).only(
        lambda c: c.key in wanted or c.heading == say("Margin (95%)")
    )
    lines = []
    for score, cells in zip(analysis.scores, _cells(table), strict=True):
        id, verdict = score.card.id, analysis.verdicts[score.card.id].verdict
        slot = decimal(score.mean_position) if score.mean_position else say("never")
        exact = score.method == "exact"
        lines.append(
            Line(
                id,
                analysis.names[id] + " *" * (not exact),
                cells,
                slot if exact else say("about {figure}", figure=slot),
                "",
                verdict,
                scores.VERDICT.text(verdict),
            )
        )
    notices = starter_notice(analysis.deck) + scored.default_notice(analysis)
    findings = [*scored.clue_warnings(analysis), *scored.clue_findings(analysis)]
    return _overview(analysis, notices, findings, table, lines)


def _overview(
    analysis: TaskAnalysis | ClueAnalysis,
    notices: tuple[str, ...],
    findings: list[Finding],
    table: Table,
    lines: Sequence[Line],
) -> Overview:
    deck = analysis.deck
    ranked = worst_first(list(traced(findings, deck)))
    filled = [any(line.cells[at][0] for line in lines) for at in range(len(table.columns))]

    def shown(row: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(each for each, kept in zip(row, filled, strict=True) if kept)

    cards = counted(len(deck.cards), "card", "cards")
    return Overview(
        deck.name,
        isinstance(analysis, TaskAnalysis),
        say("{decks}, at a table of {players}", decks=cards, players=analysis.run.players),
        headline(ranked).text,
        (*notices, *skipped_notices(deck)),
        tuple(
            _faulty(part, fault, bool(deck.parts))
            for part in deck.files
            for fault in sorted(part.faults, key=lambda fault: fault.row or 0)
        ),
        frozenset(id for part in deck.files for id in part.lost),
        ranked,
        shown([(str(column.heading), column.kind.numeric) for column in table.columns]),
        tuple(replace(line, cells=shown(line.cells)) for line in lines),
        table.notes,
    )


def _cells(table: Table) -> Iterator[tuple[tuple[str, float | None], ...]]:
    def size(value: Any) -> float | None:
        value = value.value if isinstance(value, Marked) else value
        return None if value is None or isinstance(value, str) else float(value)

    for row in table.rows:
        cells = zip(table.columns, row, strict=True)
        yield tuple((column.kind.text(value), size(value)) for column, value in cells)


def _faulty(deck: Deck, fault: Fault, name_file: bool) -> FaultyCell:
    from balance.decks.write.edit import columns_at

    sheet, number = deck.sheet, fault.row or deck.header_row
    row, columns = sheet.rows[number - 1], columns_at(deck, number)

    def cell(column: str) -> str:
        return row.cell(columns[column]).strip() if column in columns else ""

    place = sheet.place(number, fault.column).removeprefix(f"{sheet.path}, ")
    if fault.column and fault.column in columns and not sheet.is_list:
        place += f" ({row.address(columns[fault.column])})"
    message = spoken(fault.message)
    return FaultyCell(
        sheet.place(number),
        f"{deck.name}, {place}" if name_file else place[0].upper() + place[1:],
        next(filter(None, map(cell, ("name", "answer", "card", "id"))), ""),
        cell(fault.column or ""),
        message[0].upper() + message[1:],
    )


def _panels(analysis: TaskAnalysis) -> tuple[Panel, ...]:
    ranked = (each for each in analysis.rewards.cards if each.price.verdict in rewards.MARKED)
    cards = [each for each in ranked if _paid(each) is not None]
    if not cards:
        return ()
    up, y_ticks, y_title = _chips_axis([f(each) or 0 for each in cards for f in (_paid, _due)])
    panels: list[Panel] = []
    for group, title in rewards.PANELS.items():
        own = sorted((c for c in cards if c.group == group), key=lambda c: c.solved.odds.p)
        if not own:
            continue
        across, x_ticks, x_title = _chance_axis([each.solved.odds.p for each in own])
        dots: list[Dot] = []
        taken: dict[float, list[float]] = {}  # by height: the last place in each tier
        gap = 0.035 if panels else 0.016  # a mark's width; the later panels are narrower
        for each in own:
            card, odds, verdict = each.solved.card, each.solved.odds, each.price.verdict
            x, y = across(odds.p), up(_paid(each) or 0)
            label = say(
                "{card}: {odds}, chips: {chips}, {verdict}",
                card=analysis.names[card.id],
                odds=chance_text(odds),
                chips=CHIPS.text(card.chips_cell) or "–",
                verdict=rewards.VERDICT.text(verdict),
            )
            tiers = taken.setdefault(y, [])
            tier = next((at for at, last in enumerate(tiers) if x - last >= gap), len(tiers))
            tiers[tier : tier + 1] = [x]
            due, exact = up(_due(each) or 0), odds.method == "exact"
            dots.append(Dot(card.id, label, verdict, x, y, due, exact, tier))
        panels.append(Panel(say(title), x_title, y_title, x_ticks, y_ticks, _named(dots, analysis)))
    return tuple(panels)


def _paid(card: CardReward) -> float | None:
    return card.price.suggested if card.solved.reward is None else card.solved.reward


def _due(card: CardReward) -> float | None:
    """No reward is suggested for a score card, so its own is moved to the nearest that fits."""
    price = card.price
    if not price.flagged:
        return _paid(card)
    nearest = min(max(_paid(card) or 0, price.range[0]), price.range[1])
    return nearest if price.suggested is None else price.suggested


def _named(dots: list[Dot], analysis: TaskAnalysis) -> tuple[Dot, ...]:
    """The worst cards get their names, unless two would collide."""
    by_id, named = {dot.id: dot for dot in dots}, list[Dot]()
    for dot in filter(None, (by_id.get(each.price.id) for each in analysis.rewards.flagged)):
        clear = all(abs(dot.x - other.x) > 0.25 or abs(dot.y - other.y) > 0.2 for other in named)
        if clear and len(named) < MOST_NAMED:
            named.append(dot)
            name = analysis.names[dot.id]
            by_id[dot.id] = replace(dot, name=name if len(name) <= 22 else f"{name[:20]}…")
    return tuple(by_id.values())


Axis = tuple[Callable[[float], float], tuple[tuple[float, str], ...], str]


def _chance_axis(chances: Sequence[float]) -> Axis:
    """Logarithmic if most are small, as in the report."""
    possible = [chance for chance in chances if chance > 0]
    if not (possible and median(possible) < 0.15 and max(possible) > 30 * min(possible)):
        ticks = tuple((fifth / 5, tick_percent(fifth / 5)) for fifth in range(6))
        return float, ticks, say("Odds of winning")
    powers = min(10, math.ceil(-math.log10(min(possible))))

    def place(chance: float) -> float:
        return 1 + math.log10(max(chance, 10.0**-powers)) / powers

    marks = [10.0**-power for power in range(0, powers + 1, math.ceil(powers / 5))]
    ticks = tuple((place(mark), tick_percent(mark)) for mark in marks)
    return place, ticks, say("Odds of winning (log scale)")


def _chips_axis(chips: Sequence[float]) -> Axis:
    least, most = math.floor(min(chips)), math.ceil(max(chips))
    log = most > 12 * max(least, 1)
    scale: Callable[[float], float] = math.log1p if log else float
    low, high = scale(least) - 0.5, scale(most) + 0.5

    def place(paid: float) -> float:
        return (scale(max(paid, least)) - low) / (high - low)

    marks: Sequence[int] = range(least, most + 1, max(1, math.ceil((most - least) / 7)))
    if log:
        steps = (1, 3) if most < 10**4 else (1,)
        marks = [n for power in range(10) for s in steps if least <= (n := s * 10**power) <= most]
    ticks = tuple((place(mark), whole(mark)) for mark in marks)
    return place, ticks, say("Chips (log scale)") if log else say("Chips")


def partial_notice(overview: Overview) -> str:
    return say_for(
        max(1, len(overview.lost)),
        "{count} card is left out until it is mended, so the verdicts rest on a partial deck.",
        "{count} cards are left out until they are mended, so the verdicts rest on a partial deck.",
        count=whole(max(1, len(overview.lost))),
    )


def changes(old: Overview, new: Overview) -> dict[str, str]:
    """A sentence for each card that differs, by id. Cards that were edited come first."""
    before, now = ({line.id: line for line in each.lines} for each in (old, new))
    edited, judged = dict[str, str](), dict[str, str]()
    for id, line in now.items():
        was = before.get(id)
        figure = line.figure if was is None else f"{was.figure} → {line.figure}"
        if not new.tasks:
            figure = say("mean slot {slot}", slot=figure)
        if was is None:
            state = say("back in the deck") if id in old.lost else say("new in the deck")
            edited[id] = f"{line.name}: {state}, {figure}, {line.verdict_text}"
            continue
        parts = [figure] if was.figure != line.figure else []
        if was.pay != line.pay:
            parts.append(say("chips {old} → {new}", old=was.pay or "–", new=line.pay or "–"))
        told = edited if parts else judged
        if was.verdict != line.verdict:
            parts.append(say("now {verdict}", verdict=line.verdict_text))
        if parts:
            told[id] = f"{line.name}: {', '.join(parts)}"
    for id, line in before.items():
        if id not in now:
            state = say("left out for a fault") if id in new.lost else say("out of the deck")
            edited[id] = f"{line.name}: {state}"
    return edited | judged
