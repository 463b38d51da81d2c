"""An exact round in random order, for guessers of equal skill, without listing the orders."""

import numpy as np

from balance.arrays import Floats
from balance.guessing.card import ClueCard
from balance.guessing.patterns import Patterns, patterns
from balance.guessing.rules import GuessingRules
from balance.guessing.turns import Turns


def solve_random_order(card: ClueCard, players: int, rules: GuessingRules) -> Floats | None:
    """The chance of being solved at each position (rows) by each guesser (columns).

    None if the guessers' skills differ or the card is past the size limit.
    """
    skill, *others = rules.guesser_skills(players)
    if any(other != skill for other in others):
        return None
    guessers = players - 1
    turns = Turns(guessers, rules.question_chance, (1 - rules.question_strength) ** skill)
    terms = patterns(turns, card.count("clue"), card.count("question"), card.count("action"))
    if terms is None:
        return None

    strengths = [rules.slot_strength(slot) for slot in card.printed if slot.kind == "clue"]
    all_missed = _mean_products(terms, (1 - np.array(strengths)) ** skill)
    familiar = np.arange(guessers + 1)
    one_set = card.familiarity**familiar * (1 - card.familiarity) ** (guessers - familiar)
    chances = terms.weight * one_set[terms.familiar] * all_missed[terms.tally]
    solved = np.bincount(terms.cell, chances, len(card.slots) * guessers)
    return solved.astype(np.float64).reshape(-1, guessers)


def _mean_products(terms: Patterns, misses: Floats) -> Floats:
    """For each tally, the mean over all orders of the product of miss chances to their powers.

    Clues join one at a time: the newest of `seen` clues carries a power with chance
    count / seen, or else none. Each step is a weighted mean, so errors do not grow.
    """
    sizes = terms.counts.sum(axis=0)
    powers = np.arange(1, len(terms.counts) + 1)
    means = np.ones(len(sizes))
    for seen, miss in enumerate(misses, 1):
        fit = slice(np.searchsorted(sizes, seen, side="right"))
        carried = miss**powers @ (terms.counts[:, fit] * means[terms.fewer[:, fit]])
        means[fit] = (carried + (seen - sizes[fit]) * means[fit]) / seen
    return means
