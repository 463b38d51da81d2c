"""Decks and bots for the tests of the game."""

from dataclasses import astuple
from fractions import Fraction
from functools import cache, partial

import numpy as np

from balance.bots import Attempt
from balance.games.zocken.card import TaskCard, solve_card
from balance.games.zocken.play.batches import play
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.play.state import Batch
from balance.games.zocken.rules import ZockenRules
from balance.project.load import load_deck, starter_path


@cache
def starter(players):
    return tuple(solve_card(card, players) for card in load_deck(starter_path("zocken.csv")).cards)


def card(chance, chips=2, copies=12, players=1, id=None):
    return TaskCard(id or f"p{chance}", "", "", players, chips, copies, given=Fraction(chance))


def table(*cards, players=2, bots=(), hand=2, seats=None, **rules):
    solved = tuple(solve_card(each, players) for each in cards)
    return Setup(solved, players, ZockenRules(hand_sizes=(hand,), **rules), bots, **(seats or {}))


def played(setup, games, seed=1, **options):
    batches = play(setup, games, seed, **options)
    return Batch(*map(np.concatenate, zip(*map(astuple, batches), strict=True)))


def same(one, other):
    return all(map(partial(np.array_equal, equal_nan=True), astuple(one), astuple(other)))


def script(*moves, seen=None):
    """A bot that makes these moves in order, then attempts its first card and buys nothing."""
    left = list(moves)

    def scripted(view):
        if seen is not None:
            seen.append(view)
        move = left.pop(0) if left else first
        return move(view) if callable(move) else move

    return scripted


def first(view):
    return None if view.result else Attempt(view.hand[0], extra_roll=False)
