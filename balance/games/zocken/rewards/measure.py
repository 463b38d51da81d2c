"""Solves and judges a deck's cards for `rewards`."""

from dataclasses import replace

from balance.defaults import TABLE_SIZES
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.card import TaskCard
from balance.games.zocken.picks.findings import pick_findings
from balance.games.zocken.rewards.findings import reward_findings
from balance.games.zocken.rewards.judge import group_of
from balance.games.zocken.rewards.result import RewardRow, RewardsResult, TableSizesRow
from balance.games.zocken.rewards.verdicts import CardReward
from balance.games.zocken.warnings import input_warnings, play_notices
from balance.games.zocken.wording import chance, table_size_notes, with_extra_roll
from balance.results.finding import worst_first
from balance.sheets.result import about, traced


def measure_rewards(tasks: TaskAnalysis) -> RewardsResult:
    """Each card's verdict, the odds that each reward covers, and what to change."""
    deck, run = tasks.deck, tasks.run
    judged = {each.price.id: each for each in tasks.rewards.cards}
    shared = [card for card in tasks.boxed if card.players == "all"]
    warnings = input_warnings(tasks, beside_rewards=True)
    return RewardsResult(
        **about(deck, run.players, warnings, play_notices(run.play)),
        play=run.play,
        cards=tuple(_row(tasks, card, judged.get(card.id)) for card in tasks.boxed),
        bands=tasks.rewards.bands,
        table_sizes=tuple(_sizes_row(tasks, card, judged.get(card.id)) for card in shared),
        findings=traced(worst_first((*reward_findings(tasks), *pick_findings(tasks))), deck),
        size_notes=tuple(table_size_notes(shared)),
    )


def _row(tasks: TaskAnalysis, card: TaskCard, judged: CardReward | None) -> RewardRow:
    row = RewardRow(
        id=card.id,
        name=card.shown_name,
        label=tasks.names[card.id],
        group=group_of(card, tasks.run.settings.rewards),
        chips=card.chips_cell,
        penalty=card.penalty,
        play=tasks.run.play,
        deck=card.deck or tasks.deck.name,
    )
    if judged is None:
        return row
    odds, price = judged.solved.odds, judged.price
    return replace(
        row,
        p=odds.p,
        p_extra_roll=odds.p_extra_roll,
        method=odds.method,
        interval=chance(odds).interval,
        mean_reward=judged.solved.reward if card.pays_score else None,
        verdict=tasks.verdict(price),
        suggested=price.suggested,
        range=price.range,
        instead=tuple(other.id for other in price.instead),
        conflicts=price.conflicts,
        expected_chips=judged.expected_chips,
        mean_attempts=judged.mean_attempts,
        expected_rolls=judged.solved.rolls_to_win,
        odds=chance(odds),
        odds_extra_roll=with_extra_roll(odds),
    )


def _sizes_row(tasks: TaskAnalysis, card: TaskCard, judged: CardReward | None) -> TableSizesRow:
    odds = {size: chance(each) for size, each in tasks.by_table_size[card.id].items()}
    p = {size: float(each.value) for size, each in odds.items()}
    verdicts = {at.players: at.verdict for at in (judged.tables if judged else ())}
    return TableSizesRow(
        id=card.id,
        name=tasks.names[card.id],
        chips=card.chips,
        method=judged.solved.odds.method if judged else "given",
        p_2=p.get(2),
        p_3=p.get(3),
        p_4=p.get(4),
        p_5=p.get(5),
        p_6=p.get(6),
        verdicts=tuple(map(verdicts.get, TABLE_SIZES)),
        deck=card.deck or tasks.deck.name,
        odds=odds,
    )
