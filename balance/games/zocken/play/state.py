"""The records that the loop plays on, and those it leaves behind."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.defaults import TABLE_SIZES
from balance.games.zocken.card import SolvedCard, check_payable
from balance.games.zocken.play.actions import ACTIONS, CODES, EXTRA_ROLL
from balance.games.zocken.play.chip_bot import usual_turn
from balance.games.zocken.play.expert import check_trained
from balance.games.zocken.play.network import UNITS, Terms, Weights, chip_unit, shipped, terms_for
from balance.games.zocken.play.setup import BOTS, Setup
from balance.games.zocken.play.table import Cards, Piles, Rewards, Table
from balance.games.zocken.rules import MOST_CARDS, MOST_HAND, OPEN_POINTS, ZockenRules
from balance.odds.solve import outcome_chances, score_chances
from balance.sim.compiled import STREAM, run_key
from balance.sim.standings import STANDINGS

CHIP = 0.4  # turns that a chip is taken to save
REWARD = 0.1  # and a chip that is yet to be won
HOPELESS = 40.0  # turns, for a card that is hardly ever won

SIMPLE, RANDOM, SMART, ROLLER, EXPERT, USER = range(len(BOTS) + 1)
NOBODY = SEATS = max(TABLE_SIZES)
OUTCOMES = 2 * (SEATS + 1)  # 2 × the winner's seat from the active player + chip spent

_NUMBERS = ("players", "hand_size", "deck_size", "box", "round_limit")
# `target` and `rounds` are 0 unless they end this game.
_GAME = ("won_by_chips", "target", "rounds", "market", "market_holder")
_COUNTS = ("round", "attempts", "bank", "bank_dry", "draw_pile", "discards", "most_chips")
_TURN = ("result", "attempted", "attempted_place", "can_buy", "action", "again")
TABLE = np.dtype(
    [
        *((name, np.int64) for name in (*_NUMBERS, *_GAME, *OPEN_POINTS, *_COUNTS, *_TURN)),
        ("cost", np.int64, (len(ACTIONS),)),
        ("start_chips", np.int64, (SEATS,)),
        ("chips", np.int64, (SEATS,)),
        ("hand_sizes", np.int64, (SEATS,)),
        ("chips_held", np.int64),  # by all players together
        ("top_reward", np.int64),
        ("chip_unit", np.int64),
        ("rolls", np.float64),
        ("fresh_effort", np.float64),
        ("usual_gain", np.float64),  # of a turn, in a game won by chips
        ("usual_variance", np.float64),
        ("hand_effort", np.float64, (MOST_HAND + 1,)),
        ("hand_threat", np.float64, (MOST_HAND + 1,)),
    ],
    align=True,
)
PLAYER = np.dtype(
    [
        *((name, np.int64) for name in ("seat", "bot", "may_buy", "bonus", "head_start", "turns")),
        ("extra_cards", np.int64),
        ("bought", np.int64, (len(ACTIONS),)),
        ("bought_turn", np.int64),  # this turn is one
        ("last_turn", np.int64),  # from here to `units`, the expert's working
        ("sums", np.float64, (UNITS,)),
        ("units", np.float64, (UNITS,)),
        ("choices", *STREAM),
        ("hand", np.int32, (MOST_CARDS,)),
    ],
    align=True,
)
CARD = np.dtype(
    [
        *((name, np.int64) for name in ("row", "first_reward", "first_extra_reward", "duel")),
        ("chips", np.float64),  # the mean when won
        ("spread", np.float64),  # and its standard deviation, which only a score has
        ("penalty", np.int64),
        # The mean chips that an attempt brings, less penalty; and with the extra roll, less price.
        *((name, np.float64) for name in ("gain", "gain_extra")),
        ("rolls", np.float64),
        *((name, np.float64) for name in ("p", "p_extra", "p_spent", "p_lost", "effort")),
        # With the extra roll to hand: won after buying it, and lost without and after.
        *((name, np.float64) for name in ("p_bought", "p_lost_kept", "p_lost_spent")),
        ("plain", np.float64, (OUTCOMES,)),  # cumulative chances
        ("extra", np.float64, (OUTCOMES,)),
    ],
    align=True,
)
# Each card has a run of these by cumulative chance, and another for play with the extra roll to
# hand. Only a score card's runs are longer than one.
REWARD_ROW = np.dtype([("below", np.float64), ("chips", np.int64)], align=True)
PILES = np.dtype(
    [
        ("key", np.int64),
        ("shuffle", *STREAM),
        ("blind", *STREAM),
        ("dice", np.uint64, (SEATS, 1)),
        *((name, np.int32, (MOST_CARDS,)) for name in ("draw", "discards", "dealt", "held")),
        # By row of the deck. `last_offer` is the number of the last pick at which it was on offer.
        *((name, np.int64, (MOST_CARDS,)) for name in ("offered", "picked", "last_offer")),
        ("picks", np.int64),
        *STANDINGS,
    ],
    align=True,
)


@dataclass(frozen=True)
class Event:
    """What happened, and the table just after it. Cards are rows of `Setup.cards`."""

    kind: str  # one of `EVENTS`, or the name of a chip action
    round: int  # from 1; 0 for the deal and a head start
    seat: int
    card: int | None
    other: int | None
    amount: int
    chance: float | None
    hands: tuple[tuple[int, ...], ...]
    chips: tuple[int, ...]
    bank: int  # below 0 only without `bank_limit`; 0 in a game that has no bank
    draw_pile: tuple[int, ...]
    discards: tuple[int, ...]
    market: tuple[int, ...]


@dataclass(frozen=True)
class Batch:
    """One row a game. A slot is a place in the hand as dealt; actions go as in `ACTIONS`."""

    win: NDArray[np.float64]  # [game, seat]: a shared win is split; all 0 if unfinished
    rounds: NDArray[np.int32]
    attempts: NDArray[np.int32]
    unfinished: NDArray[np.bool_]  # stopped at the round limit
    tied: NDArray[np.bool_]  # the win was shared
    tie_break: NDArray[np.bool_]  # several players were out of cards
    bank_dry: NDArray[np.bool_]  # the bank could not pay some reward in full
    dealt: NDArray[np.int32]  # [game, seat, slot]: the row of the deck
    held: NDArray[np.int32]  # [game, seat, slot]: own turns until it left, or the game ended
    stuck: NDArray[np.bool_]  # [game, seat, slot]: it never left the hand
    bought: NDArray[np.int32]  # [game, seat, action]
    turns: NDArray[np.int32]  # [game, seat]: bought and free turns count too
    most_chips: NDArray[np.int64]  # that the players held at once, all together
    rolls: NDArray[np.float64]  # of each attempt as `_rolls` reckons them, and those bought
    comeback: NDArray[np.float64]  # this and the next three: see `balance.sim.standings`
    lead_changes: NDArray[np.int32]
    margin: NDArray[np.float64]
    ahead: NDArray[np.uint8]
    # [1, row of the deck], over the whole batch; with no such line unless chips win the game.
    offered: NDArray[np.int64]  # attempts at which a copy or more lay in the hand or market
    picked: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.rounds)


class State(NamedTuple):
    """All the records that the game's loop plays on."""

    table: Table  # what everybody sees
    cards: Cards  # one for each copy; never changed
    players: Any
    piles: Piles  # what nobody sees, and the discards
    rewards: Rewards  # never changed
    terms: Terms  # the expert's; never changed

    def fresh(self) -> "State":
        """A copy for one thread to play on."""
        return self._replace(
            table=self.table.copy(), players=self.players.copy(), piles=self.piles.copy()
        )


def lay_out(setup: Setup, seed: int, weights: Weights | None = None) -> State:
    """`weights` stand in for those that the expert ships with."""
    rules = setup.rules
    cards, rewards = _cards(setup)
    table = np.zeros(1, TABLE)[0]
    numbers = setup.players, setup.hand_size, len(cards), rules.bank, rules.round_limit
    for name, number in zip(_NUMBERS, numbers, strict=True):
        table[name] = number
    for name in OPEN_POINTS:
        table[name] = getattr(rules, name)
    table["won_by_chips"], table["market"] = rules.won_by_chips, rules.market
    if rules.won_by_chips:
        table[rules.win], table["bank_limit"] = getattr(rules, rules.win), False
        table["reshuffle"] = True
        table["usual_gain"], table["usual_variance"] = usual_turn(setup, cards)
    table["start_chips"] = rules.starting_chips(SEATS)
    table["cost"] = rules.costs
    table["top_reward"] = rewards["chips"].max()
    table["chip_unit"] = chip_unit(cards)
    table["fresh_effort"] = cards["effort"].mean()
    table["hand_effort"] = _typical_hands(cards["effort"], setup.hand_size)
    table["hand_threat"] = 1 / (1 + table["hand_effort"] ** 3)

    players = np.zeros(setup.players, PLAYER)
    players["seat"] = range(setup.players)
    players["bot"] = [BOTS.index(bot) if isinstance(bot, str) else USER for bot in setup.bots]
    players["bonus"] = setup.bonus_chips or 0
    players["head_start"] = setup.head_start or 0
    players["extra_cards"] = rules.extra_hand(setup.players)
    for player, forbidden in zip(players, setup.forbidden or [()] * setup.players, strict=True):
        wanted = {SIMPLE: (), ROLLER: ("extra_roll",)}.get(player["bot"], ACTIONS)
        may_buy = set(rules.open_actions).intersection(wanted).difference(forbidden)
        player["may_buy"] = sum(1 << CODES[action] for action in may_buy)

    piles = np.zeros(1, PILES)[0]
    piles["key"] = run_key(seed, "zocken")
    terms = np.zeros((0, UNITS))
    if "expert" in setup.bots:
        check_trained(setup)
        terms = terms_for(table, cards, players, weights or shipped())
    return State(table, cards, players, piles, rewards, terms)


def _cards(setup: Setup) -> tuple[Cards, Rewards]:
    # Solving the extra roll takes time, which bots that never buy one need not wait for.
    extra_roll = any(bot != "simple" for bot in setup.bots)
    extra_roll &= "extra_roll" in setup.rules.open_actions
    cards = np.zeros(len(setup.cards), CARD)
    rewards: list[tuple[float, int]] = []
    for row, (card, solved) in enumerate(zip(cards, setup.cards, strict=True)):
        plain, extra = _chances(solved, False), _chances(solved, extra_roll)
        card["row"], card["duel"] = row, solved.card.players == 2
        card["chips"], card["first_reward"] = solved.reward or 0, len(rewards)
        card["rolls"] = _rolls(solved)
        rewards += _rewards(solved, False)
        card["first_extra_reward"] = len(rewards)
        rewards += _rewards(solved, extra_roll)
        card["p"], card["p_lost"] = plain[0].sum(), plain[1:NOBODY].sum()
        card["p_extra"], card["p_spent"] = extra[0].sum(), extra[:, 1].sum()
        card["p_bought"] = extra[0, 1]
        card["p_lost_kept"], card["p_lost_spent"] = extra[1:NOBODY].sum(0)
        card["plain"], card["extra"] = _cumulative(plain), _cumulative(extra)
        card["penalty"], card["spread"] = solved.card.penalty, _spread(solved)
        card["gain"] = _gain(solved, False, card["p"])
        price = card["p_spent"] * setup.rules.costs[EXTRA_ROLL]
        card["gain_extra"] = _gain(solved, extra_roll, card["p_extra"]) - price
    cards = cards.repeat([solved.card.copies for solved in setup.cards])
    cards["effort"] = _efforts(cards, setup.rules)
    return cards, np.array(rewards, REWARD_ROW)


def _gain(solved: SolvedCard, extra_roll: bool, p: float) -> float:
    """The mean reward less the mean penalty. It is rounded, so that equal gains are equal."""
    reward = p * (solved.card.chips or 0)
    if solved.card.pays_score:
        held, spent = score_chances(solved.odds, extra_roll)
        reward = sum(score * chance for score, chance in (*held, *spent))
    return round(float(reward - (1 - p) * solved.card.penalty), 12)


def _spread(solved: SolvedCard) -> float:
    """The standard deviation of the reward, when the card is won."""
    if not (solved.card.pays_score and solved.odds.p):
        return 0.0
    scores, chances = np.array(solved.odds.scores, float).T
    return float(np.average((scores - (solved.reward or 0)) ** 2, weights=chances) ** 0.5)


def _rolls(solved: SolvedCard) -> float:
    """All that the card allows, or their mean if unlimited, or else one. Seats roll together."""
    allowed = solved.card.rolling.rolls
    return allowed if isinstance(allowed, int) else solved.odds.expected_rolls or 1


def _rewards(solved: SolvedCard, extra_roll: bool) -> list[tuple[float, int]]:
    """Scores come in the order of the outcomes: with the chip held, then with it spent."""
    if not solved.card.pays_score:
        return [(1.0, solved.card.chips or 0)]
    held, spent = score_chances(solved.odds, extra_roll)
    check_payable(solved.card, (*held, *spent))
    scores, chances = zip(*(*held, *spent) or [(0, 1.0)], strict=True)
    return list(zip([*accumulate(chances[:-1]), 1.0], scores, strict=True))


def _efforts(cards: Any, rules: ZockenRules) -> Any:
    """The turns it takes to win each card, with chips spent and won counted as turns."""
    plain = 1 / np.maximum(cards["p"], 1 / HOPELESS)
    spent = CHIP * rules.costs[EXTRA_ROLL] * cards["p_spent"]
    extra = (1 + spent) / np.maximum(cards["p_extra"], 1 / HOPELESS)
    turns = np.minimum(plain, extra)
    return np.maximum(turns - REWARD * np.minimum(cards["chips"], max(rules.costs)), turns / 2)


def _typical_hands(effort: Any, hand_size: int) -> Any:
    """The effort in an unseen hand of each size: easy cards go first, so the hardest are left."""
    ordered = np.sort(effort)[::-1]
    share = (np.arange(len(ordered)) + 0.5) / len(ordered)
    by_rank = np.full(MOST_HAND, effort.mean())
    for rank in range(hand_size):
        weight = share**rank * (1 - share) ** (hand_size - 1 - rank)
        # Halfway to the deck's mean, because draws and swaps mix hands up.
        by_rank[rank] = (np.average(ordered, weights=weight) + effort.mean()) / 2
    return np.concatenate([[0.0], by_rank.cumsum()])


def _chances(solved: SolvedCard, extra_roll: bool) -> Any:
    """[winner, chip spent]. Winning comes first, so a low draw wins under any rules."""
    given = np.array(outcome_chances(solved.odds, extra_roll)).T
    chances = np.zeros((SEATS + 1, 2))
    chances[: len(given) - 1], chances[NOBODY] = given[:-1], given[-1]
    return chances


def _cumulative(chances: Any) -> Any:
    sums = chances.cumsum()
    sums[np.flatnonzero(chances)[-1] :] = 1.0  # rounding must not let the impossible happen
    return sums
