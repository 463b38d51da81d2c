"""The expert's value network: from a position as one player sees it, to their chance of winning.

A position is a few terms: the seat, each card in hand, the player's own counts and each opponent's.
One hidden layer turns a term, with the deck and the rules, into `UNITS` numbers. That is done once
for a setup, so that play only adds up rows. `scripts/train_expert.py` makes the weights.
"""

from functools import cache
from importlib.resources import files
from typing import Any, TypeAlias

import numpy as np

from balance.defaults import TABLE_SIZES
from balance.games.zocken.play.table import Cards, Table
from balance.sim.compiled import jitable

Terms: TypeAlias = Any  # [row, unit]
Weights: TypeAlias = dict[str, Any]

WEIGHTS = "expert.npz"
UNITS = 16  # the first counts as it is; of the rest, if above 0, half count for and half against
SIZES, PURSES, LEAD = 10, 20, 6  # larger hands, purses and leads in chips all look alike
# Not every switch: a new one must not outdate the weights.
SWITCHES = (
    "bank_limit",
    "spent_chips_return",
    "last_round_draw",
    "bought_turn_action",
    "discard_lost_card",
    "swap_back",
    "swap_empty_hand",
    "spend_winnings",
)
PRICED = 5  # likewise, the actions that it knows

# The first row of each kind of term.
NOTHING, FRESH, TAKEN, SEAT = range(4)  # no card, one from the pile, one from another's hand
OWN = SEAT + max(TABLE_SIZES)
RIVAL = OWN + 2 * SIZES * PURSES
TIE = RIVAL + 2 * SIZES * PURSES
CARD = TIE + 2 * 3 * (2 * LEAD + 1)


@jitable
def counts_row(table: Table, first: int, flag: bool, size: int, chips: int) -> int:
    """The flag of OWN is that another turn is bought; of RIVAL, that they sit later."""
    purse: int = min(chips // table.chip_unit, PURSES - 1)
    return first + (flag * SIZES + min(size, SIZES - 1)) * PURSES + purse


@jitable
def tie_row(table: Table, later: bool, size: int, lead: int) -> int:
    """How a player who is out stands in a tie-break with an opponent."""
    if size > 2:
        return NOTHING
    steps: int = min((abs(lead) + table.chip_unit - 1) // table.chip_unit, LEAD)
    return TIE + (later * 3 + size) * (2 * LEAD + 1) + LEAD + (steps if lead > 0 else -steps)


def chip_unit(cards: Cards) -> int:
    """A deck that pays in tens is counted in tens."""
    return max(1, int(np.median(cards["chips"]) / 3))


def inputs(table: Table, cards: Cards, players: Any) -> tuple[Any, Any]:
    """What describes each row's term, and what describes the whole game."""
    unit, count = table["chip_unit"], table["players"]
    cost = np.minimum(table["cost"][:PRICED] / unit, PURSES)
    pays = np.minimum(cards["chips"] / unit, 8) / 3
    p, extra = cards["p"], cards["p_extra"]
    effort = np.log(cards["effort"])
    each = np.column_stack(
        [
            *(p**0, p, extra, cards["p_spent"], effort, np.minimum(cards["effort"], 12) / 4),
            *(pays, pays * extra, pays * cards["p_lost"], cards["p_lost"]),
        ]
    )

    flag, size, chips = np.indices((2, SIZES, PURSES)).reshape(3, -1)
    counts = np.column_stack(
        [
            *(flag**0, flag, size / 4, np.log1p(size), *(size == n for n in range(4))),
            *(flag * (size == n) for n in range(3)),
            *(chips / 8, np.log1p(chips) / 2, chips >= cost[-1] + cost[0], chips >= 2 * cost[-1]),
            *(chips >= price for price in cost),
            np.minimum(chips / max(cost[-1], 0.5), size) / 2,  # the turns that it could buy
        ]
    )
    later, size, lead = np.indices((2, 3, 2 * LEAD + 1)).reshape(3, -1)
    lead = lead - LEAD
    ties = np.column_stack(
        [later, lead / 3, *((size == n) * x for n in range(3) for x in (1, np.sign(lead), later))]
    )
    seats = np.zeros((OWN - SEAT, 4 + PRICED))
    for seat, may_buy in enumerate(players["may_buy"]):
        barred = [not may_buy >> action & 1 for action in range(PRICED)]
        seats[seat] = 1, seat / (count - 1), seat == 0, seat == count - 1, *barred

    blocks = (seats, counts, counts, ties, each)
    rows = np.zeros((CARD + len(cards), sum(block.shape[1] for block in blocks)))
    column = 0
    for first, block in zip((SEAT, OWN, RIVAL, TIE, CARD), blocks, strict=True):
        rows[first : first + len(block), column : column + block.shape[1]] = block
        column += block.shape[1]
    bank = min(table["box"] / unit / count, 20) / 10 if table["bank_limit"] else 2
    game = [(count - 4) / 2, count == 2, bank - 1, *np.log((1 + cost) / (2 + np.arange(PRICED)))]
    game += [table[name] - 0.5 for name in SWITCHES]
    game += [*(2 * each.mean(0)[1:] - 1), 2 * effort.std() - 1]
    return rows, np.array(game, float)


@cache
def shipped() -> Weights:
    """The trained weights that come with the package."""
    with (files(__package__) / WEIGHTS).open("rb") as file, np.load(file) as stored:
        return dict(stored)


def terms_for(table: Table, cards: Cards, players: Any, weights: Weights) -> Terms:
    """Runs the network once for this deck and these rules, so that games only look values up."""
    rows, game = inputs(table, cards, players)
    hidden = np.maximum(rows @ weights["term"] + game @ weights["game"] + weights["bias"], 0)
    terms = hidden @ weights["units"]
    terms[NOTHING] = 0
    terms[FRESH] = terms[CARD:].mean(0)
    # Hard cards stay longer in a hand.
    terms[TAKEN] = np.average(terms[CARD:], 0, np.sqrt(cards["effort"]))
    # Rounded, so that neither the order of adding nor a machine's last digit changes a move.
    return np.round(terms * 2**16) / 2**16
