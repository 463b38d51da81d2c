"""How firm a verdict on Zocken is: a second table of bots plays too, and the two are compared."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from balance.defaults import GAMES, MOST_GAMES
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.simulate import experiments
from balance.games.zocken.simulate.outcome import ActionWorth, Comparison, Outcome
from balance.games.zocken.simulate.verdicts import judge_hard_cards
from balance.sim.play import bot_names
from balance.sim.statistics import Estimate
from balance.sim.verdicts import (
    SLIGHT,
    Judgement,
    Ruling,
    firmness,
    in_order,
    narrowed,
    seat_judgement,
    surely,
)

RARE = 0.01  # purchases a game
CHECKED_BY = {"smart": "expert", "expert": "smart"}  # a verdict is firm when both give it
CHECK_GAMES = 100_000  # the check plays as many games as the run, and a tenth of those past this
CHECK_SIDE_GAMES = (3_000, 30_000)  # for each action: between these,
CHECK_SIDE_SHARE = 0.15  # this share of the check's games
LONG_GAME = 50  # attempts; longer games are checked in fewer


@dataclass(frozen=True)
class Opinion:
    """What one table of bots makes of the seats, cards and actions."""

    bots: tuple[str, ...]
    outcome: Outcome
    actions: tuple[ActionWorth, ...]
    judgements: Mapping[str, Judgement]


def seated(setup: Setup, bot: str) -> Setup:
    """The same game with this bot in every seat."""
    return replace(setup, bots=(bot,) * setup.players)


def checking_bot(setup: Setup) -> str | None:
    """The bot that checks this table, if any does."""
    bot = setup.bots[0]
    return CHECKED_BY.get(bot) if isinstance(bot, str) and _alike(setup) else None


def _alike(setup: Setup) -> bool:
    return len(set(bot_names(setup.bots))) == 1


def opinion(setup: Setup, games: int, seed: int, side_games: int) -> Opinion:
    """A run with no experiments but those on actions."""
    main = experiments.outcome(setup, games, seed)
    actions = experiments.action_worths(setup, main, side_games, seed)
    return Opinion(bot_names(setup.bots), main, actions, judgements(setup, main, actions))


def second_opinion(setup: Setup, first: Outcome, seed: int) -> Opinion | None:
    """Of the bots that check this run, if any do."""
    if not (bot := checking_bot(setup)):
        return None
    games, side = checking_games(first.games, first.attempts.value)
    return opinion(seated(setup, bot), games, seed, side)


def checking_games(games: int, attempts: float) -> tuple[int, int]:
    """How many games check a run, and how many each action."""
    most = min(games, CHECK_GAMES) + max(0, games - CHECK_GAMES) // 10
    side = min(max(CHECK_SIDE_GAMES[0], most * CHECK_SIDE_SHARE), CHECK_SIDE_GAMES[1])
    share = LONG_GAME / max(LONG_GAME, attempts)
    return min(games, math.ceil(max(most, GAMES) * share)), min(games, math.ceil(side * share))


def games_to_tell(setup: Setup, own: Opinion, other: Opinion, key: str) -> int | None:
    """The --games that should settle an unclear verdict, if any up to the most allowed."""
    if not (key in own.judgements and key in other.judgements):
        return max(GAMES, 4 * own.outcome.games)
    for asked in (step * int(10**power) for power in range(3, 9) for step in (1, 2, 5)):
        games = asked // 2  # the figures will move, so ask for twice what these need
        if games < own.outcome.games or asked > MOST_GAMES:
            continue
        side = min(games, experiments.side_cap(setup, games, own.outcome.rounds.value))
        check = checking_games(games, own.outcome.attempts.value)
        ours, theirs = _foreseen(setup, own, games, side), _foreseen(setup, other, *check)
        if firmness(ours[key], theirs[key]) != "unclear":
            return asked
    return None


def _foreseen(setup: Setup, opinion: Opinion, games: int, side_games: int) -> dict[str, Judgement]:
    """The verdicts, if this many games gave the same figures."""
    old, times = opinion.outcome, games / opinion.outcome.games
    outcome = replace(
        old,
        seats=tuple(narrowed(each, times) for each in old.seats),
        purchases=tuple(narrowed(each, times) for each in old.purchases),
        cards=tuple(replace(c, effect=c.effect and narrowed(c.effect, times)) for c in old.cards),
    )
    actions = [
        replace(a, loss_per_chip=narrowed(loss, side_games / a.games))
        if (loss := a.loss_per_chip)
        else a
        for a in opinion.actions
    ]
    return judgements(setup, outcome, actions)


def ruling(setup: Setup, both: Comparison) -> Ruling:
    """The verdicts with and without a change, and the paired changes of their figures."""
    cards = [replace(c, effect=e) for c, e in zip(both.base.cards, both.effects, strict=True)]
    effects = {card.id: card.effect for card in cards if card.effect}
    odds = [each.odds.p for each in setup.cards]
    hard = _hard_cards(odds, replace(both.base, cards=tuple(cards)))
    changes = {
        "seats": {str(seat): change for seat, change in enumerate(both.seats)},
        "hard_cards": dict(hard.figures) if hard else {},
        "worst_card": effects,
        "best_card": effects,
    }
    bots = ",".join(dict.fromkeys(bot_names(setup.bots)))
    return Ruling(bots, judgements(setup, both.base), judgements(setup, both.variant), changes)


def judgements(
    setup: Setup, outcome: Outcome, actions: Sequence[ActionWorth] = ()
) -> dict[str, Judgement]:
    """The verdicts of games already played, less those that they say nothing about."""
    effects = {card.id: card.effect for card in outcome.cards if card.effect}
    found = {
        "seats": seat_judgement(outcome) if _alike(setup) else None,
        "hard_cards": _hard_cards([each.odds.p for each in setup.cards], outcome),
        "worst_card": _judge_extreme(effects, min),
        "best_card": _judge_extreme(effects, max),
        "best_action": _judge_actions(actions),
        "unused_actions": _judge_purchases(outcome),
    }
    return {key: judgement for key, judgement in found.items() if judgement}


def _hard_cards(odds: Sequence[float], outcome: Outcome) -> Judgement | None:
    if not (verdict := judge_hard_cards(odds, outcome)):
        return None
    hard, easy = verdict.hard_effect, verdict.easy_effect
    answer = "too_little" if hard.value < 0 else "too_much"
    if max(abs(hard.value), abs(easy.value)) < SLIGHT:
        answer = "enough"
    said = "enough" if verdict.makes_up in ("about", "nearly") else verdict.makes_up
    return Judgement(answer, said == answer, {"hard": hard, "easy": easy})


def _judge_extreme(effects: Mapping[str, Estimate], pick: Callable[..., str]) -> Judgement | None:
    if not effects:
        return None
    id = pick(effects, key=lambda id: effects[id].value)
    ends = effects[id].low, effects[id].high
    clear = (other for other, e in effects.items() if e.high < ends[0] or e.low > ends[1])
    return Judgement(id, surely(effects[id]), effects, (id,), frozenset((id, c) for c in clear))


def _judge_actions(actions: Sequence[ActionWorth]) -> Judgement | None:
    """Any two actions that change places count, not only the best."""
    losses = {each.action: each.loss_per_chip for each in actions if each.loss_per_chip}
    if not losses:
        return None
    best = max(losses, key=lambda action: losses[action].value)
    sure = losses[best].low > 0
    losses |= {each.action: Estimate(0, 0, 0) for each in actions if not each.games}
    return Judgement(best, sure, losses, (best,), in_order(losses, losses))


def _judge_purchases(outcome: Outcome) -> Judgement:
    bought = dict(zip(ACTIONS, outcome.purchases, strict=True))
    unused = tuple(action for action, count in bought.items() if not count.value)
    sure = all(bought[action].high < RARE for action in unused)
    return Judgement(",".join(unused) or "none", sure, bought, unused)
