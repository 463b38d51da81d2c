"""A deck at a glance: the result of `rewards` or `clues`, as the deck's page shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from balance.games.guessing import wording as clue_words
from balance.games.guessing.analysis import ClueAnalysis, WatchedClues
from balance.games.guessing.card import Slot
from balance.games.guessing.points.result import DeckPoints
from balance.games.guessing.scoring.findings import card_faults
from balance.games.guessing.scoring.measure import measure_clues
from balance.games.guessing.scoring.result import CluesResult, figure_columns
from balance.games.guessing.scoring.rows import ScoredCard
from balance.games.guessing.scoring.uncertainty import was_fitted
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.rewards.measure import measure_rewards
from balance.games.zocken.rewards.result import RewardRow, RewardsResult
from balance.games.zocken.rewards.wording import GROUP, VERDICT
from balance.games.zocken.wording import CHIPS, ODDS, method_notes
from balance.project.load import AnyDeck
from balance.results.finding import Finding, headline, worst_first
from balance.results.table import CHANCE, TEXT, WHOLE, Column, Table
from balance.run import Run
from balance.studio.faults import FaultyCell, faulty_cells
from balance.studio.plot import Panel, panels
from balance.text.language import say
from balance.text.numbers import counted, decimal


@dataclass(frozen=True)
class Line:
    """A card in brief. A change of `figure`, `pay` or `verdict` is worth telling."""

    id: str
    name: str
    figure: str
    pay: str
    verdict: str
    verdict_text: str
    words: str = ""  # what else a filter finds it by


class CardClues(NamedTuple):
    """What opens below a clue card's row."""

    slots: list[tuple[int, str, str]]  # each one's number, text and strength
    findings: list[str]


@dataclass(frozen=True)
class Overview:
    """All that the deck's page shows at once after a save."""

    name: str
    tasks: bool  # a task deck, rather than a clue deck
    about: str
    headline: str
    notices: tuple[str, ...]
    faults: tuple[FaultyCell, ...]
    lost: frozenset[str]  # the ids of the cards that the faults cost
    findings: tuple[Finding, ...]
    table: Table[Any]  # its first column names the card
    lines: tuple[Line, ...]  # one for each row of the table
    panels: tuple[Panel, ...] = ()
    points: DeckPoints | None = None
    clues: dict[str, CardClues] = field(default_factory=dict)  # by id


def overview_of(deck: AnyDeck, run: Run) -> Overview:
    """Judges a deck of either kind. No game is played, and no figure is checked by rolling."""
    if isinstance(deck, TaskDeck):
        return task_overview(TaskAnalysis(deck, run))
    clues = WatchedClues(deck, run)
    return replace(clue_overview(clues), clues=_clues_of(clues))


def task_overview(tasks: TaskAnalysis) -> Overview:
    """Each card's odds and the verdict on its chips, with their plot."""
    result = tasks.run.settings.warnings.apply(measure_rewards(tasks))
    penalties = {card.id: card.penalty for card in tasks.boxed if card.penalty}
    columns: list[Column[RewardRow]] = [
        Column(say("Card"), TEXT, lambda card: card.label),
        Column(say("Group"), GROUP, lambda card: card.group),
        Column(say("Odds"), ODDS, lambda card: card.odds),
        Column(say("Chips"), CHIPS, lambda card: card.chips),
        Column(say("Penalty"), WHOLE, lambda card: penalties.get(card.id)),
        Column(say("Verdict"), VERDICT, lambda card: card.verdict),
        Column(say("Pay"), WHOLE, lambda card: card.new_chips),
        _file_column(result.cards),
    ]
    notes = method_notes(card.method for card in result.cards)
    table = replace(result.table(), columns=columns, notes=notes)
    lines = [
        Line(
            row.id,
            row.label,
            ODDS.text(row.odds),
            CHIPS.text(row.chips),
            row.verdict,
            VERDICT.text(row.verdict),
            f"{card.id} {card.shown_text} {card.task.goal.text if card.task else ''}",
        )
        for row, card in zip(result.cards, tasks.boxed, strict=True)
    ]
    return replace(_overview(tasks.deck, result, table, lines), panels=panels(result.cards))


def clue_overview(clues: ClueAnalysis) -> Overview:
    """Each card's verdict and chief figures, and the deck's points."""
    result = clues.run.settings.warnings.apply(measure_clues(clues))
    record, *figures = figure_columns()
    columns: list[Column[ScoredCard]] = [
        Column(say("Card"), TEXT, lambda card: card.label + " *" * card.simulated),
        Column(say("Category"), clue_words.CATEGORY, lambda card: card.category),
        record,
        Column(say("Verdict"), clue_words.VERDICT, lambda card: card.verdict),
        *figures,
        _file_column(result.cards),
    ]
    table = replace(result.table(), columns=columns)
    lines = list(map(_clue_line, result.cards))
    return replace(_overview(clues.deck, result, table, lines), points=result.points)


def _clues_of(clues: ClueAnalysis) -> dict[str, CardClues]:
    found = {
        card.id: CardClues([(s.number, s.shown_text, _strength(s)) for s in card.printed], [])
        for card in clues.deck.cards
    }
    for fault in clues.run.settings.warnings.sift(card_faults(clues))[0]:
        if fault.card in found:
            found[fault.card].findings.append(fault.brief)
    return found


def _strength(slot: Slot) -> str:
    if slot.kind != "clue":
        return ""
    if slot.strength is None:
        return say("unrated")
    if was_fitted(slot):
        return say("about {figure}", figure=CHANCE.text(slot.strength))
    return CHANCE.text(slot.strength)


def _clue_line(card: ScoredCard) -> Line:
    slot = decimal(card.mean_position) if card.mean_position else say("never")
    figure = say("about {figure}", figure=slot) if card.simulated else slot
    verdict = clue_words.verdict_name(card.verdict)
    return Line(card.id, card.label, figure, "", card.verdict, verdict)


def _file_column(cards: Sequence[RewardRow | ScoredCard]) -> Column[Any]:
    several = len({card.deck for card in cards}) > 1
    return Column(say("File"), TEXT, lambda card: card.deck if several else None)


def _overview(
    deck: AnyDeck, result: RewardsResult | CluesResult, table: Table[Any], lines: Sequence[Line]
) -> Overview:
    findings = worst_first((*result.warnings, *result.findings))
    cards = counted(len(deck.cards), "card", "cards")
    return Overview(
        name=deck.name,
        tasks=isinstance(deck, TaskDeck),
        about=say("{decks}, at a table of {players}", decks=cards, players=result.players),
        headline=headline(findings),
        notices=tuple(map(str, result.notices)),
        faults=faulty_cells(deck),
        lost=frozenset(id for part in deck.files for id in part.lost),
        findings=findings,
        table=table,
        lines=tuple(lines),
    )
