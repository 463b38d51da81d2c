"""Works out the players' odds, with and without the extra roll."""

from typing import Any

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.assumptions import players_assumptions
from balance.games.zocken.card import SolvedCard, TaskCard
from balance.games.zocken.players.buying import advice, price_of, wins_gained, wins_per_chip
from balance.games.zocken.players.result import PlayersOdds, PlayersRow, PlayersSizesRow
from balance.games.zocken.players.rolling import how_to_roll
from balance.games.zocken.wording import chance
from balance.odds.solve import Odds
from balance.text.numbers import Marked


def measure_players(tasks: TaskAnalysis) -> PlayersOdds:
    """The figures for the players' page and sheet."""
    cost = price_of(tasks.run.settings.zocken)
    return PlayersOdds(
        players=tasks.run.players,
        extra_roll_cost=cost,
        take_back=tasks.run.settings.zocken.take_back,
        no_keeping=bool(tasks.deck.caveats()),
        cards=tuple(_row(tasks, each, cost) for each in tasks.in_play.values()),
        table_sizes=tuple(_sizes_row(tasks, card) for card in tasks.boxed if card.players == "all"),
        assumptions=players_assumptions(tasks),
    )


def _row(tasks: TaskAnalysis, solved: SolvedCard, cost: int | None) -> PlayersRow:
    card, odds, buy = solved.card, solved.odds, advice(solved, tasks.run.settings.zocken)
    gain = wins_gained(odds)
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
        pays_best=buy == "yes",
        tip=card.shown_tip,
        deck=card.deck or tasks.deck.name,
        wins_per_chip=wins_per_chip(odds, cost or 0),
        buy_extra_roll=buy,
        penalty=card.penalty,
        card=card,
        mean_extra_roll=odds.mean_extra_roll if odds.p_chip_spent else None,
        odds=chance(odds),
        odds_extra_roll=_with_extra_roll(odds),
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


def _with_extra_roll(odds: Odds) -> Marked | None:
    """Only odds that the roll raises. On a score card, bolder play can lower them."""
    if odds.p_extra_roll is None or (wins_gained(odds) or 0) <= 0:
        return None
    exact = odds.exact_extra_roll
    return Marked(odds.p_extra_roll, "numeric") if exact is None else Marked(exact)
