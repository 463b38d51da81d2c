"""Trains the `expert` bot by TD(λ), on generated decks, tables and rules, and writes its weights.

Usage: python scripts/train_expert.py [ROUNDS [FILE]]. It is seeded, and takes about ten minutes.
No deck that ships is among those that it trains on.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the matrices are small

import sys
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from balance.dice.dice import parse_dice
from balance.games.zocken.card import TaskCard, solve_card
from balance.games.zocken.play import network
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.play.network import (
    CARD,
    OWN,
    RIVAL,
    SEAT,
    UNITS,
    counts_row,
    tie_row,
)
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.play.state import EXPERT, RANDOM, SMART, lay_out
from balance.games.zocken.play.turn import deal, play_turn
from balance.games.zocken.rules import OPEN_POINTS, ZockenRules
from balance.goals.parse import parse_goal
from balance.odds.task import Task, parse_keeping
from balance.sim.compiled import compile_loop, uniform

SEED, ROUNDS = 1, 1000
SETUPS, POSITIONS = 16, 4096  # in a round, and from each setup
STEPS, MEMORY = 16, 6  # of Adam in a round; rounds whose games are still learned from
HIDDEN, RATE, LAMBDA, EXPLORE = 64, 0.004, 0.6, 0.04
WIDTH = 24  # terms in a position, at most
SIGNS = np.repeat(np.float32([1, -1]), UNITS // 2)


def tasks():
    """Plain tasks of every difficulty, for one player, two and all."""
    for dice in range(1, 6):
        goals = [f"sum >= {round(dice * mean)}" for mean in (3, 3.7, 4.4, 5, 5.6)]
        goals += [f"count(6) >= {n}" for n in range(1, min(dice, 3) + 1)]
        goals += [f"{shape} >= {n}" for shape in ("kind", "straight") for n in range(2, dice + 1)]
        goals += [f"sum % {n} == 0" for n in (3, 5)]
        for goal in goals:
            for rolls, keep in ((1, "no"), (2, "no"), (3, "no"), (2, "yes"), (3, "yes")):
                task = Task(parse_goal(goal), parse_dice(dice), rolls, *parse_keeping(keep))
                yield task, 1
                if dice < 3 and keep == "no" and rolls > 1:
                    yield from ((task, 2), (task, "all"))


def generated(rng, pool):
    """A deck, a table and rules: mostly near the rulebook's, now and then far from it."""
    players = int(rng.choice([2, 3, 4, 4, 5, 6]))
    solved = pool[players]
    p = np.array([each.odds.p for each in solved])
    alone = np.array([each.card.players == 1 for each in solved])
    weight = np.exp(-0.5 * ((p - rng.uniform(0.2, 0.65)) / rng.uniform(0.12, 0.45)) ** 2)
    weight *= np.where(alone, 1, rng.uniform(0, 2)) * np.where(p < 0.04, 0.15, 1)
    level, slope, noise = rng.uniform(1.8, 3.4), rng.uniform(0, 6), rng.uniform(0, 1.2)
    cards = []
    for number, row in enumerate(rng.choice(len(p), 54, p=weight / weight.sum())):
        chips = np.clip(round(level + slope * (0.42 - p[row]) + noise * rng.normal()), 1, 6)
        each = solved[row]
        card = TaskCard(str(number), "", "", each.card.players, int(chips), task=each.card.task)
        cards.append(type(each)(card, each.odds))

    usual = ZockenRules()
    switches = [name for name in OPEN_POINTS if name != "take_back"]  # which only changes odds
    rules = {name: getattr(usual, name) != (rng.random() < 0.12) for name in switches}
    rules["last_round_draw"] = rng.random() < 0.35
    repriced = rng.choice([0, 0.25, 0.8], p=[0.35, 0.45, 0.2])
    for name, action in ACTIONS.items():
        if rng.random() < repriced:
            rules[f"{name}_cost"] = int(rng.integers(name == "extra_turn", action.cost + 5))
    if rng.random() < 0.25:
        rules["hand_sizes"] = (int(rng.integers(2, 9)),)
    if rng.random() < 0.25:
        rules |= {"bank": int(rng.integers(24, 70)), "start_chips": int(rng.integers(5))}
    smart = rng.choice([0, 0.6])
    bots = ["expert", *("smart" if rng.random() < smart else "expert" for _ in range(players - 1))]
    forbidden = [[name for name in ACTIONS if rng.random() < 0.03] for _ in bots]
    bots = tuple(map(str, rng.permutation(bots)))
    return Setup(tuple(cards), players, ZockenRules(**rules), bots, forbidden=tuple(forbidden))


def record(table, cards, players, piles, rewards, terms, rows, follows, results, last):
    """Play until `rows` is full of the positions in which experts' turns ended.

    `follows` is the same player's next position: -1 if the game's result came next, and -2 if
    a move made only to explore did. Returns how many positions are of games that were finished.
    """
    count = 0
    for game in range(len(rows)):
        deal(table, players, piles, game)
        start, most, winners = count, -1, 0
        for seat in range(table.players):
            last[seat] = -1
        while not winners and table.round < 60:
            table.round += 1
            for seat in range(table.players):
                me, again = players[seat], False
                while table.hand_sizes[seat]:
                    bot, luck = me.bot, uniform(me.choices)
                    if bot == EXPERT and luck < EXPLORE:
                        me.bot = RANDOM if luck < EXPLORE / 2 else SMART
                        if last[seat] >= 0:
                            follows[last[seat]], last[seat] = -2, -1
                    play_turn(table, cards, rewards, terms, players, piles, me, again)
                    me.bot, again = bot, table.again != 0
                    size, chips = table.hand_sizes[seat], table.chips[seat]
                    if bot == EXPERT and size <= 10:
                        if count == len(rows):
                            return start
                        row = rows[count]
                        row[0], row[1] = SEAT + seat, counts_row(table, OWN, again, size, chips)
                        for other in range(table.players):
                            held, purse = table.hand_sizes[other], table.chips[other]
                            if other != seat:
                                row[2 + other] = counts_row(table, RIVAL, other > seat, held, purse)
                                if size == 0:
                                    row[8 + other] = tie_row(
                                        table, other > seat, held, chips - purse
                                    )
                        for place in range(size):
                            row[8 + place] = CARD + me.hand[place]
                        if last[seat] >= 0:
                            follows[last[seat]] = count
                        follows[count], last[seat] = -1, count
                        count += 1
                    if not again:
                        break
            for seat in range(table.players):
                if table.hand_sizes[seat] == 0 and table.chips[seat] >= most:
                    winners = winners + 1 if table.chips[seat] == most else 1
                    most = table.chips[seat]
        for seat in range(table.players):
            if last[seat] >= 0 and table.hand_sizes[seat] == 0 and table.chips[seat] == most:
                results[last[seat]] = 1 / winners
    return count


def chances(sums):
    """And which units count."""
    live = sums > 0
    live[:, 0] = True
    return expit((sums * live) @ SIGNS), live


def experience(setup, seed, weights):
    """The inputs of the terms that came up, each position's terms, and its λ-return."""
    state = lay_out(setup, seed, weights)
    rows = np.zeros((POSITIONS, WIDTH), np.int32)
    follows, results = np.zeros(POSITIONS, np.int64), np.zeros(POSITIONS)
    arguments = (*state, rows, follows, results, np.zeros(setup.players, np.int64))
    count = compile_loop(record, *arguments)(*arguments)
    rows, follows, results = rows[:count], follows[:count], results[:count]
    seen = np.flatnonzero(np.bincount(rows.ravel())[1:]) + 1
    starts = np.append(0, np.count_nonzero(rows, axis=1).cumsum())
    columns = np.searchsorted(seen, rows[rows > 0])
    positions = csr_array((np.ones(len(columns), np.float32), columns, starts), (count, len(seen)))
    value, _ = chances(positions @ state.terms[seen])
    returns = np.where(follows == -1, results, value)
    inner = np.flatnonzero(follows >= 0)
    then = follows[inner]
    for _ in range(12):
        returns[inner] = (1 - LAMBDA) * value[then] + LAMBDA * returns[then]
    terms, game = network.inputs(state.table, state.cards, state.players)
    kept = np.flatnonzero(follows != -2)
    return np.float32(terms[seen]), np.float32(game), positions[kept], np.float32(returns[kept])


def gradient(weights, terms, game, positions, returns):
    """Of the mean cross-entropy."""
    hidden = np.maximum(terms @ weights["term"] + (game @ weights["game"] + weights["bias"]), 0)
    value, live = chances(positions @ (hidden @ weights["units"]))
    by_unit = positions.T @ ((value - returns)[:, None] * live * SIGNS) / max(len(returns), 1)
    by_hidden = by_unit @ weights["units"].T * (hidden > 0)
    bias = by_hidden.sum(0)
    return {
        "term": terms.T @ by_hidden,
        "game": np.outer(game, bias),
        "bias": bias,
        "units": hidden.T @ by_unit,
    }


def first_weights(rng, setup):
    """Random weights to start from, in the shapes that the network needs."""
    state = lay_out(Setup(setup.cards, setup.players), 0)
    terms, game = network.inputs(state.table, state.cards, state.players)
    return {
        "term": np.float32(rng.normal(0, 0.25, (terms.shape[1], HIDDEN))),
        "game": np.float32(rng.normal(0, 0.05, (len(game), HIDDEN))),
        "bias": np.zeros(HIDDEN, np.float32),
        "units": np.float32(rng.normal(0, 0.02, (HIDDEN, UNITS))),
    }


def train(rounds):
    """Trains the network on games of generated decks, for so many rounds."""
    rng = np.random.default_rng(SEED)
    cards = [TaskCard("", "", "", players, task=task) for task, players in tasks()]
    pool = {players: [solve_card(card, players) for card in cards] for players in range(2, 7)}
    weights = first_weights(rng, generated(rng, pool))
    mean, square = ({name: 0 * each for name, each in weights.items()} for _ in range(2))
    memory, step = [], 0
    for done in range(rounds):
        for _ in range(SETUPS):
            memory.append(experience(generated(rng, pool), int(rng.integers(2**31)), weights))
        del memory[: -MEMORY * SETUPS]
        rate = RATE * min(1, 1.5 * (1 - done / rounds) + 0.01)
        for _ in range(STEPS):
            step += 1
            slopes = [gradient(weights, *memory[at]) for at in rng.choice(len(memory), 6, False)]
            for name in weights:
                slope = sum(each[name] for each in slopes)
                mean[name] += 0.1 * (slope - mean[name])
                square[name] += max(0.01, 1 / step) * (slope**2 - square[name])
                weights[name] -= rate * mean[name] / (np.sqrt(square[name]) + 1e-7)
        print(f"\rround {done + 1} of {rounds}", end="", file=sys.stderr)
    print(file=sys.stderr)
    return weights


if __name__ == "__main__":
    out = sys.argv[2] if sys.argv[2:] else Path(network.__file__).with_name(network.WEIGHTS)
    np.savez(out, **train(int(sys.argv[1]) if sys.argv[1:] else ROUNDS))
