"""Zocken as a `Game`, and the verdicts on what whole games of it show."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Self

from balance.defaults import GAMES, Progress
from balance.game import Standing, Table
from balance.games.game import Totals
from balance.games.verdicts import (
    SLIGHT,
    Reading,
    SeatVerdict,
    in_order,
    narrowed,
    read_seats,
    surely,
)
from balance.games.zocken.card import USUAL, Basis, TaskCard
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.play.setup import BOTS, Setup
from balance.games.zocken.results import (
    ActionWorth,
    CardOutcome,
    ChipWorth,
    Comparison,
    GameResults,
    NeutralRewards,
    Outcome,
)
from balance.games.zocken.rules import RewardSettings, ZockenRules
from balance.sim.play import Lineup
from balance.statistics import Estimate

if TYPE_CHECKING:
    from balance.games.zocken.play.state import Batch, Event

MOST_ATTEMPTS = 1_500_000  # in a report's main run
RARE = 0.01  # purchases a game
CHECKED_BY = {"smart": "expert", "expert": "smart"}  # a verdict is firm when both give it
CHECK_GAMES = 100_000  # the check plays as many games as the run, and a tenth of those past this
CHECK_SIDE_GAMES = (3_000, 30_000)  # for each action: between these,
CHECK_SIDE_SHARE = 0.15  # this share of the check's games
LONG_GAME = 50  # attempts; longer games are checked in fewer
LOPSIDED = 1.5  # times an equal share of the wins

MakesUp = Literal["about", "nearly", "too_little", "too_much", "unclear"]
Named = tuple[str, Estimate]  # a card's id or an action, and its figure


@dataclass(frozen=True)
class Opinion:
    """What one table of bots makes of the seats, cards and actions."""

    bots: tuple[str, ...]
    outcome: Outcome
    actions: tuple[ActionWorth, ...]
    readings: Mapping[str, Reading]


@dataclass(frozen=True)
class Zocken:
    """`basis` must be the one that the cards were solved on."""

    setup: Setup
    rewards: RewardSettings | None = None
    basis: Basis = USUAL

    @property
    def lineup(self) -> Lineup:
        """This game with the rules and bots of its setup."""
        return Lineup("Zocken", self, self.setup.rules, self.setup.bots)

    @property
    def settings(self) -> ZockenRules:
        """The `[zocken]` table."""
        return self.setup.rules

    @property
    def bots(self) -> dict[str, str]:
        """The game's loop knows them by their names."""
        return {bot: bot for bot in BOTS}

    def play(self, table: Table) -> Iterator[list[Standing]]:
        """One game, uncompiled. Fewer cards are better, and then more chips."""
        from balance.games.zocken.play.batches import trace

        setup = replace(self.setup, rules=table.settings, bots=table.bots)
        events = trace(setup, table.seed, table.number)
        last = {event.round: event for event in events if event.round}
        for event in last.values():
            seats = zip(event.hands, event.chips, strict=True)
            yield [(-len(hand), chips) for hand, chips in seats]
        if events[-1].kind == "unfinished":  # it would go on, and is stopped here
            yield [0] * table.players

    def batches(
        self, lineup: Lineup, games: int, seed: int, progress: Progress | None = None
    ) -> Iterator["Batch"]:
        """The fast path: the same games, compiled."""
        from balance.games.zocken.play.batches import play

        setup = replace(self.setup, rules=lineup.settings, bots=lineup.bots)
        return play(setup, games, seed, progress=progress)

    @property
    def rules(self) -> ZockenRules:
        return self.setup.rules

    @property
    def round_limit(self) -> int:
        return self.rules.round_limit

    @property
    def players_alike(self) -> bool:
        return len(set(self.lineup.bot_names)) == 1

    def results(self, games: int, seed: int, progress: Progress | None) -> GameResults:
        from balance.games.zocken.experiments import run_experiments

        return run_experiments(
            self.setup, games, seed, progress, rewards=self.rewards, basis=self.basis
        )

    def compare(
        self, variant: Self, games: int, seed: int, progress: Progress | None
    ) -> Comparison:
        from balance.games.zocken.experiments import compare

        return compare(self.setup, variant.setup, games, seed, progress)

    def seated(self, bot: str) -> Self:
        return replace(self, setup=replace(self.setup, bots=(bot,) * self.setup.players))

    def opinion(self, games: int, seed: int, side_games: int) -> Opinion:
        """A run with no experiments but those on actions."""
        from balance.games.zocken.experiments import action_worths, outcome

        main = outcome(self.setup, games, seed)
        actions = action_worths(self.setup, main, side_games, seed)
        return Opinion(self.lineup.bot_names, main, actions, self.readings(main, actions))

    def second_opinion(self, first: Outcome, seed: int) -> Opinion | None:
        """Of the bots that check this run, if any do."""
        bot = self.setup.bots[0]
        if not (self.players_alike and isinstance(bot, str) and bot in CHECKED_BY):
            return None
        games, side = checking_games(first.games, first.attempts.value)
        return self.seated(CHECKED_BY[bot]).opinion(games, seed, side)

    def foreseen(self, opinion: Opinion, games: int, side_games: int) -> dict[str, Reading]:
        """The verdicts, if this many games gave the same figures."""
        old, times = opinion.outcome, games / opinion.outcome.games
        outcome = replace(
            old,
            seats=tuple(narrowed(each, times) for each in old.seats),
            purchases=tuple(narrowed(each, times) for each in old.purchases),
            cards=tuple(
                replace(c, effect=c.effect and narrowed(c.effect, times)) for c in old.cards
            ),
        )
        actions = [
            replace(a, loss_per_chip=narrowed(loss, side_games / a.games))
            if (loss := a.loss_per_chip)
            else a
            for a in opinion.actions
        ]
        return self.readings(outcome, actions)

    def changes(self, both: Comparison) -> dict[str, dict[str, Estimate]]:
        """The paired changes of the figures behind the verdicts on seats and cards."""
        cards = [replace(c, effect=e) for c, e in zip(both.base.cards, both.effects, strict=True)]
        effects = {card.id: card.effect for card in cards if card.effect}
        odds = [each.odds.p for each in self.setup.cards]
        hard = _read_hard_cards(odds, replace(both.base, cards=tuple(cards)))
        return {
            "seats": {str(seat): change for seat, change in enumerate(both.seats)},
            "hard_cards": dict(hard.figures) if hard else {},
            "worst_card": effects,
            "best_card": effects,
        }

    def readings(self, outcome: Outcome, actions: Sequence[ActionWorth] = ()) -> dict[str, Reading]:
        """The verdicts of games already played, less those that they say nothing about."""
        effects = {card.id: card.effect for card in outcome.cards if card.effect}
        found = {
            "seats": read_seats(outcome) if self.players_alike else None,
            "hard_cards": _read_hard_cards([each.odds.p for each in self.setup.cards], outcome),
            "worst_card": _read_extreme(effects, min),
            "best_card": _read_extreme(effects, max),
            "best_action": _read_actions(actions),
            "unused_actions": _read_purchases(outcome),
        }
        return {key: reading for key, reading in found.items() if reading}

    def totals(self, games: int, seed: int) -> Iterator[Totals]:
        from balance.games.zocken.play.batches import play

        return ((each.win.sum(axis=0), each.rounds) for each in play(self.setup, games, seed))

    def trace(self, seed: int) -> tuple["Event", ...]:
        from balance.games.zocken.play.batches import trace

        return trace(self.setup, seed)

    def affordable(self, pilot: int, seed: int) -> float:
        from balance.games.zocken.experiments import outcome

        return MOST_ATTEMPTS / outcome(self.setup, pilot, seed).attempts.value


def checking_games(games: int, attempts: float) -> tuple[int, int]:
    """How many games check a run, and how many each action."""
    most = min(games, CHECK_GAMES) + max(0, games - CHECK_GAMES) // 10
    side = min(max(CHECK_SIDE_GAMES[0], most * CHECK_SIDE_SHARE), CHECK_SIDE_GAMES[1])
    share = LONG_GAME / max(LONG_GAME, attempts)
    return min(games, math.ceil(max(most, GAMES) * share)), min(games, math.ceil(side * share))


@dataclass(frozen=True)
class HardCardVerdict:
    """Whether its reward makes up for being dealt a card of the hardest third."""

    makes_up: MakesUp
    hard: int  # how many cards, and the best odds and mean effect among them
    odds: float
    hard_effect: Estimate
    easy: int
    easy_effect: Estimate
    lopsided: bool  # one seat wins so often that any card matters less


@dataclass(frozen=True)
class NeutralVerdict:
    """How many cards have each verdict of `NeutralReward`."""

    in_range: int
    too_weak: int
    too_strong: int
    unclear: int
    beyond: tuple[TaskCard, ...]  # those too weak or too strong


@dataclass(frozen=True)
class ChipVerdict:
    worth: ChipWorth
    sign: Literal["helps", "hurts", "unclear"]
    idle: bool  # the bots bought nothing


@dataclass(frozen=True)
class ZockenVerdicts:
    """None stands for what the games do not show."""

    equally_hard: bool
    hard_cards: HardCardVerdict | None
    worst_card: Named | None
    best_card: Named | None
    neutral: NeutralVerdict | None
    chip: ChipVerdict
    best_action: Named | None  # by the loss without it, for each chip of its price
    never_bought: tuple[str, ...]  # empty if nothing at all was bought
    late_draws: bool  # forced draws in the last round may be why a later seat wins most


def judge_games(setup: Setup, found: GameResults, seats: SeatVerdict) -> ZockenVerdicts:
    odds, outcome, chip = [each.odds.p for each in setup.cards], found.outcome, found.chip
    effects = [(card.id, card.effect) for card in outcome.cards if card.effect]
    effects.sort(key=lambda each: each[1].value)
    losses = [(a.action, loss) for a in found.actions if (loss := a.loss_per_chip) and loss.low > 0]
    bought = {each.action for each in found.actions if each.bought.value}
    return ZockenVerdicts(
        equally_hard=min(odds) == max(odds),
        hard_cards=judge_hard_cards(odds, outcome),
        worst_card=effects[0] if effects and surely(effects[0][1]) else None,
        best_card=effects[-1] if effects and surely(effects[-1][1]) else None,
        neutral=_neutral(setup, found.neutral, outcome.effect_spread),
        chip=ChipVerdict(
            chip,
            "helps" if chip.win.low > 0 else "hurts" if chip.win.high < 0 else "unclear",
            not bought,
        ),
        best_action=max(losses, key=lambda each: each[1].value, default=None),
        never_bought=tuple(a.action for a in found.actions if bought and a.action not in bought),
        late_draws=(
            seats.best > seats.worst and "force_draw" in bought and setup.rules.last_round_draw
        ),
    )


def _read_hard_cards(odds: Sequence[float], outcome: Outcome) -> Reading | None:
    if not (verdict := judge_hard_cards(odds, outcome)):
        return None
    hard, easy = verdict.hard_effect, verdict.easy_effect
    answer = "too_little" if hard.value < 0 else "too_much"
    if max(abs(hard.value), abs(easy.value)) < SLIGHT:
        answer = "enough"
    said = "enough" if verdict.makes_up in ("about", "nearly") else verdict.makes_up
    return Reading(answer, said == answer, {"hard": hard, "easy": easy})


def _read_extreme(effects: Mapping[str, Estimate], pick: Callable[..., str]) -> Reading | None:
    if not effects:
        return None
    id = pick(effects, key=lambda id: effects[id].value)
    ends = effects[id].low, effects[id].high
    clear = (other for other, e in effects.items() if e.high < ends[0] or e.low > ends[1])
    return Reading(id, surely(effects[id]), effects, (id,), frozenset((id, c) for c in clear))


def _read_actions(actions: Sequence[ActionWorth]) -> Reading | None:
    """Any two actions that change places count, not only the best."""
    losses = {each.action: each.loss_per_chip for each in actions if each.loss_per_chip}
    if not losses:
        return None
    best = max(losses, key=lambda action: losses[action].value)
    sure = losses[best].low > 0
    losses |= {each.action: Estimate(0, 0, 0) for each in actions if not each.games}
    return Reading(best, sure, losses, (best,), in_order(losses, losses))


def _read_purchases(outcome: Outcome) -> Reading:
    bought = dict(zip(ACTIONS, outcome.purchases, strict=True))
    unused = tuple(action for action, count in bought.items() if not count.value)
    sure = all(bought[action].high < RARE for action in unused)
    return Reading(",".join(unused) or "none", sure, bought, unused)


def judge_hard_cards(odds: Sequence[float], outcome: Outcome) -> HardCardVerdict | None:
    ranked, third = sorted(odds), max(1, len(odds) // 3)
    hard = [at for at, p in enumerate(odds) if p <= ranked[third - 1] and p < ranked[-1]]
    easy = [at for at, p in enumerate(odds) if p >= ranked[-third] and at not in hard]
    hurt, helped = (_mean_effect([outcome.cards[at] for at in rows]) for rows in (hard, easy))
    if hurt is None or helped is None:
        return None
    makes_up: MakesUp = "unclear"
    if all(abs(end) < SLIGHT for end in (hurt.low, hurt.high, helped.value)):
        makes_up = "nearly" if hurt.high < 0 else "about"
    elif surely(hurt):
        makes_up = "too_little" if hurt.value < 0 else "too_much"
    lopsided = max(seat.low for seat in outcome.seats) > LOPSIDED / len(outcome.seats)
    most = max(odds[at] for at in hard)
    return HardCardVerdict(makes_up, len(hard), most, hurt, len(easy), helped, lopsided)


def _mean_effect(cards: Sequence[CardOutcome]) -> Estimate | None:
    """Errors are added as if independent. Cards compete for one win, so that errs wide."""
    effects = [card.effect for card in cards if card.effect]
    if not cards or len(effects) < len(cards):
        return None
    value = sum(each.value for each in effects) / len(cards)
    margin = math.hypot(*((each.high - each.low) / 2 for each in effects)) / len(cards)
    return Estimate(value, value - margin, value + margin)


def _neutral(
    setup: Setup, neutral: NeutralRewards, spread: Estimate | None
) -> NeutralVerdict | None:
    verdicts = [card.verdict for card in neutral.cards]
    # Among many cards a few verdicts come by luck, so the deck must first be shown to be uneven.
    if not (spread and spread.low) or set(verdicts) == {"unclear"}:
        return None
    cards = zip(setup.cards, verdicts, strict=True)
    return NeutralVerdict(
        in_range=verdicts.count("in_range"),
        too_weak=verdicts.count("too_weak"),
        too_strong=verdicts.count("too_strong"),
        unclear=verdicts.count("unclear"),
        beyond=tuple(each.card for each, verdict in cards if verdict in ("too_weak", "too_strong")),
    )
