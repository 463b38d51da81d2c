"""Finds a fair start in one set of games, and checks it in another."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from balance.arrays import Floats
from balance.errors import BalanceError
from balance.games.zocken.fair_start.search import Chips, Search
from balance.games.zocken.play.batches import play
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rules import MOST
from balance.games.zocken.simulate import experiments
from balance.games.zocken.simulate.firmness import checking_games, seated
from balance.games.zocken.simulate.outcome import Outcome
from balance.games.zocken.simulate.simulator import ZockenSimulator
from balance.sim.verdicts import SLIGHT, equal_share, unequal_seats
from balance.text.language import say

FAIR_GAP = 0.06  # between the best and the worst seat
FEWEST_GAMES = 2_000  # finished; with fewer, a seat's wins are unsure by more than `SLIGHT`
SEARCH_GAMES = 20_000  # at most, for each start that is tried
MOST_REWARDS = 10  # no seat gets more extra chips than so many of the top reward or price
BANK_SHARE = 0.75  # that a start may take, so that the first cards won can still be paid
CARDS_SEARCHED = 2  # of the ways to deal one more card, the best get their own search for chips


@dataclass(frozen=True)
class Trial:
    """A start, and the games that a plain `simulate` plays with it."""

    chips: Chips
    extra_cards: tuple[int, ...]
    runs: tuple[Outcome, ...]  # of the run's bots, and of any that check them

    def gap(self, run: int = 0) -> float:
        """Between the wins of the best and the worst seat."""
        return float(np.ptp([seat.value for seat in self.runs[run].seats]))

    @property
    def warned(self) -> bool:
        """Whether `simulate` warns of its seats."""
        return bool(unequal_seats(self.runs))

    @property
    def even(self) -> bool:
        """Whether it will do."""
        return self.gap() <= FAIR_GAP and not self.warned

    @property
    def suits_all(self) -> bool:
        """Whether it will do for the bots that check it too."""
        return self.even and self.gap(-1) <= FAIR_GAP

    @property
    def too_few(self) -> bool:
        """Whether too few games were finished to judge it."""
        return self.runs[0].games * (1 - self.runs[0].unfinished.value) < FEWEST_GAMES


@dataclass(frozen=True)
class Trials:
    """Today's start, the best one by chips alone, and if that is not even, the best with a card."""

    now: Trial
    chips: Trial
    card: Trial | None = None

    @property
    def best(self) -> Trial:
        """A card changes the game more than chips do, so it must be clearly better."""
        card, chips = self.card, self.chips
        return card if card and (card.even or card.gap() < chips.gap() - SLIGHT) else chips


def fairest(*trials: Trial) -> Trial:
    """One that suits all bots, or else an even one, or else the closest. Of equals, the first."""
    return min(trials, key=lambda each: (not each.suits_all, not each.even, each.gap()))


def try_starts(simulator: ZockenSimulator) -> Trials:
    """Searches with the run's own bots, which must be the same in every seat."""
    if not simulator.players_alike:
        raise BalanceError(
            say(
                "--fair-start needs the same bot in every seat, or it would even out their "
                "skill; name one bot, as in --bots smart"
            )
        )
    setup, rules = simulator.setup, simulator.setup.rules
    runs = tuple(each.outcome for each in simulator.opinions)
    now = Trial(rules.starting_chips(setup.players), rules.extra_hand(setup.players), runs)
    if now.even and all(abs(s.value - equal_share(runs[0])) <= SLIGHT for s in runs[0].seats):
        return Trials(now, now)

    simulator.step(say("Trying starting chips"))
    most = _most_chips(setup)
    tried = {now.chips: now}

    def search(*others: Setup) -> Trial:
        found = _search(simulator, setup, *others).best(now.chips, most)
        if found not in tried:
            tried[found] = _checked(simulator, _with(setup, start_chips=found))
        return tried[found]

    own = search()
    if len(runs) > 1 and own.gap() <= FAIR_GAP and not (own.suits_all or own.too_few):
        search(seated(setup, simulator.opinions[1].bots[0]))
    chips = fairest(*tried.values())
    if chips.even or chips.too_few:
        return Trials(now, chips)

    searches = [(each, _search(simulator, each)) for each in _with_one_more_card(setup)]
    if not searches:
        return Trials(now, chips)
    simulator.step(say("Trying one more card"))
    searches.sort(key=lambda pair: pair[1].unevenness(now.chips))
    ends = [(*pair, pair[1].best(now.chips, most)) for pair in searches[:CARDS_SEARCHED]]
    dealt, _, found = min(ends, key=lambda end: end[1].unevenness(end[2]))
    return Trials(now, chips, _checked(simulator, _with(dealt, start_chips=found)))


def _with(setup: Setup, **rules: tuple[int, ...]) -> Setup:
    return replace(setup, rules=msgspec.structs.replace(setup.rules, **rules))


def _most_chips(setup: Setup) -> int:
    top = max(1, *setup.rules.costs, *(each.reward or 0 for each in setup.cards))
    return MOST_REWARDS * math.ceil(top)


def _search(simulator: ZockenSimulator, setup: Setup, *others: Setup) -> Search:
    """Every start gets the same deals and dice, and none of those that will check it.

    `others` is the same game with other bots, whose wins then count as much.
    """
    rules, today = setup.rules, sum(setup.rules.starting_chips(setup.players))
    games, _ = checking_games(min(simulator.games, SEARCH_GAMES), simulator.outcome.attempts.value)
    games = math.ceil(games / (1 + len(others)))

    def wins(chips: Chips) -> Floats:
        tables = (_with(each, start_chips=chips) for each in (setup, *others))
        runs = (play(table, games, simulator.seed, simulator.games) for table in tables)
        won: Floats = np.sum([batch.win.sum(0) for run in runs for batch in run], 0)
        return won / max(1.0, float(won.sum()))

    def fits(chips: Chips) -> bool:
        if rules.has_bank and sum(chips) > max(today, BANK_SHARE * rules.bank):
            return False
        return max(chips) < (rules.target if rules.win == "target" else MOST)

    return Search(wins, fits)


def _with_one_more_card(setup: Setup) -> Iterator[Setup]:
    """For the first so many seats; or for the last, as a card can help, and they can be ahead."""
    if not setup.rules.has_hands:
        return
    extra = setup.rules.extra_hand(setup.players)
    for early in (True, False):
        for split in range(1, setup.players):
            cards = tuple(count + ((seat < split) == early) for seat, count in enumerate(extra))
            try:
                yield _with(setup, extra_cards=cards)
            except BalanceError:  # the deck has no cards to spare
                continue


def _checked(simulator: ZockenSimulator, setup: Setup) -> Trial:
    step = say("Checking the start in fresh games")
    runs = [experiments.outcome(setup, simulator.games, simulator.seed, simulator.step(step))]
    games, _ = checking_games(simulator.games, runs[0].attempts.value)
    for other in simulator.opinions[1:]:
        table = seated(setup, other.bots[0])
        runs.append(experiments.outcome(table, games, simulator.seed, simulator.step(step)))
    rules = setup.rules
    return Trial(rules.starting_chips(setup.players), rules.extra_hand(setup.players), tuple(runs))
