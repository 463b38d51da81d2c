"""What `annotate` writes beside each task card."""

from collections import defaultdict
from dataclasses import dataclass, replace

from balance.explain.readback import read_back
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.card import TaskCard
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.picks.findings import pick_findings
from balance.games.zocken.rewards.findings import reward_findings
from balance.games.zocken.rewards.verdicts import Price
from balance.games.zocken.rewards.wording import VERDICT
from balance.games.zocken.warnings import input_warnings, play_notices
from balance.games.zocken.wording import chance, may_be_rare
from balance.odds.induction import Play
from balance.odds.task import Task
from balance.results.table import ONE_IN
from balance.sheets.annotated import AnnotatedCard, Annotations, odds_cells
from balance.text.phrase import Text, joined, later, phrase


@dataclass(frozen=True, kw_only=True)
class AnnotatedTask(AnnotatedCard):
    """A task card's cells. One without a copy has no verdict."""

    # Blank for an all-player card whose odds are given only for other table sizes.
    balance_odds: float | None = None  # type: ignore[assignment]
    balance_odds_text: Text = ""
    balance_method: str = ""
    balance_odds_low: float | None = None
    balance_odds_high: float | None = None
    balance_one_in: Text | None = None
    balance_verdict: str | None
    balance_verdict_text: Text | None
    balance_pay: int | str | None = None
    balance_pay_low: float | None = None
    balance_pay_high: float | None = None
    balance_mean_score: float | None = None
    balance_read_back: Text | None = None
    balance_note: Text
    balance_players: int
    balance_play: Play


def task_annotations(tasks: TaskAnalysis) -> Annotations:
    """Each card's odds, verdict and suggested reward, with a note of its findings."""
    prices = {each.price.id: each.price for each in tasks.rewards.cards}
    notes: dict[str | None, list[Text]] = defaultdict(list)
    findings = (
        *input_warnings(tasks, beside_rewards=True),
        *reward_findings(tasks),
        *pick_findings(tasks),
    )
    for found in tasks.run.settings.warnings.sift(findings)[0]:
        notes[found.card] += found.message, found.remedy
    for id in _assumed_not_to_keep(tasks.deck):
        notes[id].append(phrase("No keeping was assumed, as the sheet has no keep column."))
    cards = [
        _row(tasks, card, prices.get(card.id), joined(*notes[card.id])) for card in tasks.deck.cards
    ]
    return Annotations(cards, play_notices(tasks.run.play), input_warnings(tasks))


def _row(tasks: TaskAnalysis, card: TaskCard, price: Price | None, note: Text) -> AnnotatedTask:
    solved = tasks.solved.get(card.id)
    verdict = tasks.verdict(price) if price else "unranked" if card.copies else None
    row = AnnotatedTask(
        id=card.id,
        deck=card.deck or tasks.deck.name,
        balance_verdict=verdict,
        balance_verdict_text=later(VERDICT.text, verdict) if verdict else None,
        balance_note=note,
        balance_players=tasks.run.players,
        balance_play=tasks.run.play,
    )
    if solved is None:
        return row
    odds, task, seats = solved.odds, card.task, len(solved.odds.seats)
    unsure = odds.interval or may_be_rare(solved)
    priced = price and (price.suggested is not None or card.pays_score)
    low, high = price.range if price and priced else (None, None)
    return replace(
        row,
        **odds_cells(chance(odds)),
        balance_one_in=None if unsure else later(ONE_IN.text, chance(odds)),
        balance_pay="score" if card.pays_score else price.suggested if price else None,
        balance_pay_low=low,
        balance_pay_high=high,
        balance_mean_score=None if odds.interval else odds.mean,
        balance_read_back=later(_in_words, task, seats) if task else None,
    )


def _in_words(task: Task, seats: int) -> str:
    return read_back(task.goal, task.dice, task.rolls, task.keep, seats, task.rules)


def _assumed_not_to_keep(deck: TaskDeck) -> list[str]:
    """The cards with several rolls whose table does not say what is kept."""
    return [
        card.id
        for part in deck.files
        for card in part.cards
        if card.task and card.task.rolls != 1 and not part.states(card.id, "keep")
    ]
