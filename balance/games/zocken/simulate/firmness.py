"""How firm a verdict on Zocken is: a second table of bots plays too, and the two are compared."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from balance.defaults import GAMES
from balance.games.zocken.play.actions import CODES
from balance.games.zocken.play.expert import untrained_for
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.simulate.outcome import ActionWorth, Comparison, Outcome
from balance.games.zocken.simulate.verdicts import judge_hard_cards
from balance.sim.play import bot_names
from balance.sim.statistics import Estimate
from balance.sim.verdicts import (
    SLIGHT,
    Firmness,
    Judgement,
    Ruling,
    firmness,
    in_order,
    seat_judgement,
    surely,
    unequal_seats,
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


def checking_bot(setup: Setup, *variants: Setup) -> str | None:
    """The bot that checks this table, and these variants of its game too, if any does.

    None does where the expert is untrained: it would be no stronger, or only `smart` again.
    """
    if any(map(untrained_for, (setup, *variants))):
        return None
    bot = setup.bots[0]
    return CHECKED_BY.get(bot) if isinstance(bot, str) and _alike(setup) else None


def _alike(setup: Setup) -> bool:
    return len(set(bot_names(setup.bots))) == 1


def opinion(setup: Setup, outcome: Outcome, actions: tuple[ActionWorth, ...] = ()) -> Opinion:
    """Of the bots of `setup`. Without `actions`, it has no verdict on what those are worth."""
    return Opinion(bot_names(setup.bots), outcome, actions, judgements(setup, outcome, actions))


def firmness_of(opinions: Sequence[Opinion], key: str) -> Firmness | None:
    """Of one of the run's verdicts. None if no other bots check it."""
    if len(opinions) == 1:
        return None
    own, other = (each.judgements.get(key) for each in opinions)
    if not (own and other):
        return "unclear"
    if key == "seats" and unequal_seats([each.outcome for each in opinions]):
        return "firm"  # the bots need agree only on the direction
    found = firmness(own, other)
    # Both may find the seats unfair, and yet agree on none of them.
    return "depends" if (key, found, own.answer) == ("seats", "firm", "unfair") else found


def singled_out(opinions: Sequence[Opinion], key: str) -> list[str]:
    """The cards or actions that any opinion names in this verdict."""
    found = (each.judgements[key] for each in opinions if key in each.judgements)
    return [name for judgement in found for name in judgement.named]


def checking_games(games: int, attempts: float) -> tuple[int, int]:
    """How many games check a run, and how many each action."""
    most = min(games, CHECK_GAMES) + max(0, games - CHECK_GAMES) // 10
    side = min(max(CHECK_SIDE_GAMES[0], most * CHECK_SIDE_SHARE), CHECK_SIDE_GAMES[1])
    share = LONG_GAME / max(LONG_GAME, attempts)
    return min(games, math.ceil(max(most, GAMES) * share)), min(games, math.ceil(side * share))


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
        "unused_actions": _judge_purchases(outcome, setup.rules.open_actions),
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


def _judge_purchases(outcome: Outcome, actions: Sequence[str]) -> Judgement | None:
    if not actions:
        return None
    bought = {action: outcome.purchases[CODES[action]] for action in actions}
    unused = tuple(action for action, count in bought.items() if not count.value)
    sure = all(bought[action].high < RARE for action in unused)
    return Judgement(",".join(unused) or "none", sure, bought, unused)
