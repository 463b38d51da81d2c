"""A run of whole games, and the experiments that replay it with one thing changed."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise
from operator import call
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from balance.arrays import Floats
from balance.defaults import TABLE_SIZES, Progress
from balance.errors import BalanceError
from balance.games.zocken.card import USUAL, Basis, SolvedCard, solved_for
from balance.games.zocken.play.actions import ACTIONS, CODES
from balance.games.zocken.play.batches import play
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rules import RewardSettings
from balance.games.zocken.simulate.outcome import (
    ActionWorth,
    ChipWorth,
    Comparison,
    GameResults,
    NeutralReward,
    NeutralRewards,
    Outcome,
    Skill,
    TableSize,
    Verdict,
)
from balance.games.zocken.simulate.tally import (
    FEWEST,
    TableTally,
    Tally,
    events,
    most_turns,
    purchases,
)
from balance.sim.compiled import cores
from balance.sim.outcome import MANY_UNFINISHED
from balance.sim.play import bot_names
from balance.sim.statistics import (
    GROUPS,
    Estimate,
    Jackknife,
    Mean,
    Paired,
    around,
    fieller,
    groups_of,
    ratio,
    wilson,
)

T = TypeVar("T")

SIDE_GAMES = (10_000, 30_000)  # the cap rises in a long run; these games are held in memory
MAIN_PER_SIDE = 20
OWN_BOT_GAMES = 200  # a user's bot is played in Python, far more slowly
SKILL_GAMES = 1_000  # enough for 3 points either way
LONG_GAME = 20  # rounds; a deck that drags on gets fewer games in its experiments

PARTS = 4  # a run changes one card in this many, which leaves the flow of chips much as it was
BANDS = 4  # of odds, among the cards for one number of players
BAND_CARDS = 6  # fewer cards than this do not get a band of their own, unless the deck is as small


def outcome(setup: Setup, games: int, seed: int, progress: Progress | None = None) -> Outcome:
    """Play `games` games. Memory does not grow with their number."""
    tally = Tally(setup)
    for batch in play(setup, games, seed, progress=progress):
        tally.add(batch)
    return tally.outcome()


def compare(
    base: Setup, variant: Setup, games: int, seed: int, progress: Progress | None = None
) -> Comparison:
    """Play each game under both setups. The intervals are those of the paired differences."""
    before, after = Tally(base), Tally(variant)
    seats = [Paired() for _ in range(base.players)] if base.players == variant.players else []
    shares = [Paired() for _ in range(4)]
    reach = max(most_turns(base), most_turns(variant)) if games == 1 else float("inf")
    counts = [Paired(reach) for _ in range(2 + len(ACTIONS))]
    runs = play(base, games, seed), play(variant, games, seed, progress=progress)
    for pair in zip(*runs, strict=True):
        before.add(pair[0])
        after.add(pair[1])
        olds, news = (
            (*each.win.T[: len(seats)], *events(each), each.rounds, each.attempts, *purchases(each))
            for each in pair
        )
        for change, old, new in zip((*seats, *shares, *counts), olds, news, strict=True):
            change.add(old, new)
    unfinished, ties, tie_breaks, bank_dry = (change.estimate() for change in shares)
    rounds, attempts, *bought = (change.estimate() for change in counts)
    same_cards = [each.card.id for each in base.cards] == [each.card.id for each in variant.cards]
    effects = (after.cards.effects() - before.cards.effects()).estimates() if same_cards else ()
    was, now = before.outcome(), after.outcome()
    return Comparison(
        base=was,
        variant=now,
        seats=tuple(change.estimate() for change in seats),
        rounds=_change(was.rounds, now.rounds, rounds),
        attempts=_change(was.attempts, now.attempts, attempts),
        unfinished=unfinished,
        ties=ties,
        tie_breaks=tie_breaks,
        bank_dry=bank_dry,
        purchases=tuple(bought),
        effects=effects,
        effect_spread=_spread_change(before, after),
        luck=(after.luck.share() - before.luck.share()).estimates()[0],
    )


def _change(old: Estimate, new: Estimate, paired: Estimate) -> Estimate:
    """The paired change, which is exact if the rules fix both figures."""
    return Estimate.of(new.value - old.value) if old.exact and new.exact else paired


def _spread_change(before: Tally, after: Tally) -> Estimate | None:
    old, new = before.cards.spread(), after.cards.spread()
    (squares,) = (after.cards.mean_square() - before.cards.mean_square()).estimates()
    if old is None or new is None or squares is None:
        return None
    change = new.value - old.value
    if not (old.low and new.low):  # a root has no slope at 0, so fall back on the two intervals
        return Estimate(change, new.low - old.high, new.high - old.low)
    # new - old = (new² - old²) / (new + old)
    return around(change, (squares.high - squares.value) / (new.value + old.value), -1, 1)


class Experiment:
    """A few games, kept whole. They start at `first_game`, to be independent of the main run."""

    def __init__(self, setup: Setup, games: int, seed: int, first_game: int = 0) -> None:
        self.setup, self.seed, self.first_game = setup, seed, first_game
        self.games = -(-games // setup.players) * setup.players  # the same for every seat
        parts = [(b.win.copy(), b.dealt.copy()) for b in play(setup, self.games, seed, first_game)]
        self.win: Floats = np.concatenate([win for win, _ in parts], dtype=np.float64)
        self.dealt: NDArray[np.intp] = np.concatenate([dealt for _, dealt in parts], dtype=np.intp)

    def changes(self, variant: Setup, start: int, stop: int) -> Floats:
        """[game, seat]: the wins gained in these games under the variant."""
        batches = play(variant, stop - start, self.seed, self.first_game + start)
        wins: Floats = np.concatenate([batch.win.copy() for batch in batches], dtype=np.float64)
        return wins - self.win[start:stop]

    def gains(self, variant_for: Callable[[int], Setup]) -> Floats:
        """For each game, the gain of the one seat that is treated differently. Seats take turns."""
        ends = range(0, self.games + 1, self.games // self.setup.players)
        return np.concatenate(
            [
                self.changes(variant_for(seat), start, stop)[:, seat]
                for seat, (start, stop) in enumerate(pairwise(ends))
            ]
        )


def neutral_rewards(
    experiment: Experiment, outcome: Outcome, least: int, most: int
) -> NeutralRewards:
    """Each card's neutral reward, from replaying the games with some rewards changed."""
    cards = experiment.setup.cards
    games = max(experiment.games // 2, min(experiment.games, 1000))
    kinds = alike(cards)
    slopes: Sequence[Estimate | None] = [None] * len(cards)
    if games >= FEWEST and any(card.effect for card in outcome.cards):
        slopes = _slopes(experiment, games, kinds, least, most)
    else:
        games = 0
    found = (
        neutral(card.id, each.reward or 0, card.effect, slopes[kind], least, most)
        for each, card, kind in zip(cards, outcome.cards, kinds, strict=True)
    )
    return NeutralRewards(games, least, most, tuple(found))


def alike(cards: Sequence[SolvedCard]) -> NDArray[np.intp]:
    """A number for each card, shared by those that are won about as soon and by the same seats."""
    if len(cards) <= BAND_CARDS:
        return np.arange(len(cards))
    odds = np.array([each.odds.p for each in cards])
    players = np.unique([str(each.card.players) for each in cards], return_inverse=True)[1]
    labels = players * BANDS
    for group in range(players.max() + 1):
        own = odds[players == group]
        bands = min(BANDS, max(1, len(own) // BAND_CARDS))
        labels[players == group] += np.searchsorted(np.sort(own), own) * bands // len(own)
    return np.unique(labels, return_inverse=True)[1]


def _steps(cards: Sequence[SolvedCard], kinds: NDArray[np.intp], least: int, most: int) -> Floats:
    """[run, card]: the change of reward. Each card goes once to each end of the range."""
    order = np.lexsort(np.array([[each.odds.p for each in cards], kinds]))
    steps = np.zeros((2 * PARTS, len(cards)))
    for place, row in enumerate(order):
        if cards[row].card.pays_score:
            continue
        turn, part = divmod(place, PARTS)
        chips = cards[row].card.chips or 0
        steps[2 * part + turn % 2, row] = most - chips
        steps[2 * part + 1 - turn % 2, row] = least - chips
    return steps[steps.any(axis=1)]


def _slopes(
    experiment: Experiment, games: int, kinds: NDArray[np.intp], least: int, most: int
) -> tuple[Estimate | None, ...]:
    """For each kind of card: least squares of a player's gain on the chips added to their hand."""
    cards, dealt = experiment.setup.cards, experiment.dealt[:games]
    _, players, hand = dealt.shape
    count = int(kinds.max()) + 1
    copies = np.array([each.card.copies for each in cards])
    cells = (np.arange(games * players).reshape(games, players, 1) * count + kinds[dealt]).ravel()
    squares, products = np.zeros((games, count, count)), np.zeros((games, count, 1))
    for step in _steps(cards, kinds, least, most):
        repriced = tuple(
            replace(each, card=replace(each.card, chips=(each.card.chips or 0) + int(change)))
            if change
            else each
            for each, change in zip(cards, step, strict=True)
        )
        gains = experiment.changes(replace(experiment.setup, cards=repriced), 0, games)
        added = np.bincount(cells, step[dealt].ravel(), games * players * count)
        usual = hand * np.bincount(kinds, step * copies) / copies.sum()
        extra = added.reshape(games, players, count) - usual
        squares += extra.transpose(0, 2, 1) @ extra
        products += extra.transpose(0, 2, 1) @ gains[:, :, None]
    return _solve(squares, products)


def _solve(squares: Floats, products: Floats) -> tuple[Estimate | None, ...]:
    games, count, _ = squares.shape
    sums = [np.zeros((min(games, GROUPS), *each.shape[1:])) for each in (squares, products)]
    for total, each in zip(sums, (squares, products), strict=True):
        np.add.at(total, groups_of(0, games), each)
    changed = np.diag(squares.sum(axis=0)) > 1e-6

    def slopes(squares: Floats, products: Floats) -> Floats:
        # The small ridge keeps a kind whose reward never changed from making the rest unsolvable.
        solved = np.linalg.solve(squares + 1e-6 * np.eye(count), products)
        return np.where(changed, solved[..., 0], np.nan)

    return Jackknife.of(slopes, *sums).estimates()


def neutral(
    id: str, chips: float, effect: Estimate | None, slope: Estimate | None, least: int, most: int
) -> NeutralReward:
    """Where the line `effect + slope × (reward - chips)` meets 0. Their errors are independent."""
    if effect is None or (slope is None and not least == most == chips):
        return NeutralReward(id, chips, "unclear", None, slope)
    rise, rise_half = (slope.value, (slope.high - slope.low) / 2) if slope else (0.0, 0.0)
    half = (effect.high - effect.low) / 2
    ends = (least - 0.5 - chips, most + 0.5 - chips)  # what still rounds to a reward in range
    at_ends = [(effect.value + rise * end, math.hypot(half, rise_half * end)) for end in ends]
    if all(value < -margin for value, margin in at_ends):
        return NeutralReward(id, chips, "too_weak", None, slope)
    if all(value > margin for value, margin in at_ends):
        return NeutralReward(id, chips, "too_strong", None, slope)
    change = fieller(-effect.value, rise, (half**2, 0.0, rise_half**2))
    if change is None:
        return NeutralReward(id, chips, "unclear", None, slope)
    verdict: Verdict = "in_range" if ends[0] <= change.value <= ends[1] else "unclear"
    reward = Estimate(chips + change.value, chips + change.low, chips + change.high)
    return NeutralReward(id, chips, verdict, reward, slope)


def resized(setup: Setup, players: int, basis: Basis) -> Setup | None:
    """The game at another table, if it can be played there. New seats get the last seat's bot."""
    if not all(each.card.has_odds_at(players) for each in setup.cards):
        return None
    if sum(each.card.copies for each in setup.cards) < setup.rules.cards_needed(players):
        return None
    try:
        cards = tuple(solved_for(each, players, basis) for each in setup.cards)
        return Setup(
            cards, players, setup.rules, (setup.bots + setup.bots[-1:] * players)[:players]
        )
    except BalanceError:  # too few chips for that many, or a card that cannot be solved for them
        return None


def table_size(setup: Setup, games: int, seed: int) -> TableSize:
    """A run that measures only wins, length and chips in play."""
    tally = TableTally(setup)
    for batch in play(setup, games, seed):
        tally.add(batch)
    return TableSize(**tally.figures(), players=setup.players, bots=bot_names(setup.bots))


def skill(setup: Setup, bot: str, games: int, seed: int) -> Skill:
    """Seats `bot` among random bots, in each seat for as many games."""
    seats = range(setup.players)
    each, wins = -(-min(games, SKILL_GAMES) // len(seats)), 0.0
    unfinished = 0
    for seat in seats:
        table = replace(setup, bots=tuple(bot if at == seat else "random" for at in seats))
        for batch in play(table, each, seed, seat * each):
            wins += float(batch.win[:, seat].sum())
            unfinished += int(np.count_nonzero(batch.unfinished))
    played = each * len(seats)
    return Skill(bot, played, wilson(wins, played), unfinished / played >= MANY_UNFINISHED)


def chip_worth(experiment: Experiment) -> ChipWorth:
    """Replays the games with one more starting chip for one player, and with a free turn."""
    setup = experiment.setup

    def one_more(counts: tuple[int, ...], seat: int) -> tuple[int, ...]:
        return tuple(n + (at == seat) for at, n in enumerate(counts or (0,) * setup.players))

    chip = experiment.gains(
        lambda seat: replace(setup, bonus_chips=one_more(setup.bonus_chips, seat))
    )
    turn = experiment.gains(
        lambda seat: replace(setup, head_start=one_more(setup.head_start, seat))
    )
    # Until the chip has changed a game, its scatter is 0 and the ratio would look exact.
    turns = ratio(chip, turn) if experiment.games >= FEWEST and chip.any() else None
    return ChipWorth(experiment.games, _mean(chip), _mean(turn), turns)


def action_worth(experiment: Experiment, action: str, bought: Estimate) -> ActionWorth:
    """Replays the games with one player forbidden to buy the action."""
    setup = experiment.setup
    cost = setup.rules.costs[CODES[action]]
    if not bought.value:
        return ActionWorth(action, cost, bought, 0, None, None)

    def without(seat: int) -> Setup:
        bans = list(setup.forbidden or ((),) * setup.players)
        bans[seat] = (*bans[seat], action)
        return replace(setup, forbidden=tuple(bans))

    loss = _mean(0 - experiment.gains(without))
    per_chip = Estimate(loss.value / cost, loss.low / cost, loss.high / cost) if cost else None
    return ActionWorth(action, cost, bought, experiment.games, loss, per_chip)


def action_worths(setup: Setup, main: Outcome, games: int, seed: int) -> tuple[ActionWorth, ...]:
    """The experiments on actions alone, in games that follow those of `main`."""
    experiment = Experiment(setup, games, seed, first_game=main.games)
    return tuple(_side_by_side(setup, _action_jobs(experiment, main)))


def _action_jobs(experiment: Experiment, main: Outcome) -> list[Callable[[], ActionWorth]]:
    actions = experiment.setup.rules.open_actions
    return [partial(action_worth, experiment, a, main.purchases[CODES[a]]) for a in actions]


def _side_by_side(setup: Setup, jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
    """The results in order. One experiment is too short to be split among the cores."""
    if any(map(callable, setup.bots)):  # a user's bot is played in the caller's thread
        yield from map(call, jobs)
        return
    with ThreadPoolExecutor(cores()) as pool:
        yield from pool.map(call, jobs)


def _mean(gains: Floats) -> Estimate:
    mean = Mean(-1, 1, step=1)
    mean.add(gains)
    return mean.estimate()


def run_experiments(
    setup: Setup,
    main: Outcome,
    seed: int,
    progress: Progress | None = None,
    *,
    rewards: RewardSettings | None = None,
    basis: Basis = USUAL,
) -> GameResults:
    """The experiments beside `main`. `basis` must be the one that `setup.cards` were solved on."""
    rewards, games = rewards or RewardSettings(), main.games
    side = min(games, side_cap(setup, games, main.rounds.value))
    experiment = Experiment(setup, side, seed, first_game=games)

    def table(players: int) -> TableSize | None:
        if players == setup.players:
            shared = games, main.seats, main.rounds, main.unfinished, main.lengths
            return TableSize(*shared, players, bot_names(setup.bots), main.spread)
        other = resized(setup, players, basis)
        return table_size(other, side, seed) if other else None

    jobs: list[Callable[[], Any]] = [
        partial(neutral_rewards, experiment, main, rewards.min_chips, rewards.max_chips),
        partial(chip_worth, experiment),
        *_action_jobs(experiment, main),
        *(partial(table, players) for players in TABLE_SIZES),
    ]
    done = []
    for result in _side_by_side(setup, jobs):
        done.append(result)
        if progress:
            progress(len(done), len(jobs))
    neutral, chip, *rest = done
    actions, tables = rest[: -len(TABLE_SIZES)], rest[-len(TABLE_SIZES) :]
    return GameResults(main, tuple(filter(None, tables)), chip, neutral, tuple(actions))


def side_cap(setup: Setup, games: int, rounds: float) -> int:
    """The most games that an experiment beside a run of this many, and this long, may play."""
    cap = min(max(SIDE_GAMES[0], games // MAIN_PER_SIDE), SIDE_GAMES[1])
    if any(map(callable, setup.bots)):
        cap = OWN_BOT_GAMES
    return max(100, int(round(cap * LONG_GAME / max(LONG_GAME, rounds), -2)))
