"""Works out the players' odds, and on which cards the extra roll is the best buy."""

from collections.abc import Iterable
from typing import Any

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.assumptions import players_assumptions
from balance.games.zocken.card import NUMERIC_NOISE, SolvedCard, TaskCard
from balance.games.zocken.play.actions import CODES
from balance.games.zocken.players.result import PlayersOdds, PlayersRow, PlayersSizesRow
from balance.games.zocken.players.rolling import how_to_roll
from balance.games.zocken.wording import chance
from balance.odds.solve import Odds
from balance.text.numbers import Marked

BEST_SHARE = 5  # one card in so many is marked as a best buy


def measure_players(tasks: TaskAnalysis) -> PlayersOdds:
    """The figures for the players' page and sheet."""
    cost = tasks.run.settings.zocken.costs[CODES["extra_roll"]]
    best = _best_buys(tasks.in_play.values(), cost)
    return PlayersOdds(
        players=tasks.run.players,
        extra_roll_cost=cost,
        cards=tuple(_row(tasks, each, id in best) for id, each in tasks.in_play.items()),
        table_sizes=tuple(_sizes_row(tasks, card) for card in tasks.boxed if card.players == "all"),
        assumptions=players_assumptions(tasks),
    )


def _row(tasks: TaskAnalysis, solved: SolvedCard, pays_best: bool) -> PlayersRow:
    card, odds, gain = solved.card, solved.odds, _gain(solved.odds)
    take_back = tasks.run.settings.zocken.take_back
    return PlayersRow(
        id=card.id,
        name=tasks.names[card.id],
        text=card.shown_text,
        rolling=how_to_roll(card),
        players=str(card.players),
        chips=card.chips_cell,
        mean=odds.mean,
        p=odds.p,
        method=odds.method,
        interval=chance(odds).interval,
        one_in=1 / odds.p if odds.p else None,
        p_extra_roll=None if gain is None else odds.p_extra_roll,
        extra_roll_gain=gain,
        p_chip_spent=odds.p_chip_spent,
        p_bought_wins=odds.p_bought_wins,
        pays_best=pays_best,
        tip=card.shown_tip,
        deck=card.deck or tasks.deck.name,
        card=card,
        lacks_extra_roll=card.task is not None and not card.task.has_extra_roll(take_back),
        odds=chance(odds),
        odds_chip_spent=_if_bought(odds, odds.p_chip_spent),
        odds_bought_wins=_if_bought(odds, odds.p_bought_wins),
        odds_by_size=_by_size(tasks, card),
    )


def _sizes_row(tasks: TaskAnalysis, card: TaskCard) -> PlayersSizesRow:
    odds = _by_size(tasks, card)
    figures: dict[str, Any] = {}
    for size, each in odds.items():
        figures[f"p_{size}"] = float(each.value)
        figures[f"method_{size}"] = each.method
        figures[f"interval_{size}"] = each.interval
    name, deck = tasks.names[card.id], card.deck or tasks.deck.name
    return PlayersSizesRow(id=card.id, name=name, chips=card.chips, deck=deck, odds=odds, **figures)


def _by_size(tasks: TaskAnalysis, card: TaskCard) -> dict[int, Marked]:
    return {size: chance(odds) for size, odds in tasks.by_table_size.get(card.id, {}).items()}


def _best_buys(cards: Iterable[SolvedCard], cost: int) -> set[str]:
    """The top fifth, by the chips that a bought roll adds, if above its cost. Ties go together."""
    adds = {}
    for each in cards:
        spent, wins = each.odds.p_chip_spent, each.odds.p_bought_wins
        if spent and wins and each.card.chips:
            added = (_gain(each.odds) or 0) / spent if each.card.is_contest else wins
            adds[each.card.id] = round(added * each.card.chips, 8)
    ranked = sorted(adds.values(), reverse=True)
    least = ranked[(len(ranked) - 1) // BEST_SHARE] if ranked else 0
    return {id for id, added in adds.items() if added >= least and added > max(cost, ranked[-1])}


def _if_bought(odds: Odds, p: float | None) -> Marked | None:
    if p is None or not odds.p_chip_spent:
        return None
    return Marked(p, "numeric" if odds.exact_extra_roll is None else "exact")


def _gain(odds: Odds) -> float | None:
    """What the extra roll adds to the odds, if that was solved."""
    if odds.method in ("given", "sampled") or odds.p_extra_roll is None:
        return None
    if odds.exact is not None and odds.exact_extra_roll is not None:
        return float(odds.exact_extra_roll - odds.exact)
    gain = odds.p_extra_roll - odds.p
    return gain if abs(gain) > NUMERIC_NOISE else 0.0
