"""A round played out literally, over every order, every die roll and every state of mind."""

from collections import defaultdict
from itertools import permutations, product
from math import prod

import numpy as np


def brute_force(slots, familiarity, skills, rules):
    orders = [tuple(slots)] if rules.order == "printed" else set(permutations(slots))
    return np.mean(
        [play(order[: rules.slots], familiarity, skills, rules) for order in orders], axis=0
    )


def play(order, familiarity, skills, rules):
    solved = np.zeros((len(order), len(skills)))
    start = {"thinking": familiarity, "lost": 1 - familiarity}
    states = {
        (0, minds): prod(start[mind] for mind in minds)
        for minds in product(start, repeat=len(skills))
    }
    for position, slot in enumerate(order):
        if slot == "!":
            states = {((turn + 1) % len(skills), minds): p for (turn, minds), p in states.items()}
        elif slot == "?":
            rolling, states = states, defaultdict(float)
            while sum(rolling.values()) > 1e-13:
                for (turn, minds), p in rolling.items():
                    states[(turn + 1) % len(skills), minds] += p * (1 - rules.question_chance)
                asking = {state: p * rules.question_chance for state, p in rolling.items()}
                rolling = hear_and_guess(asking, rules.question_strength, skills, solved[position])
        else:
            states = hear_and_guess(states, slot, skills, solved[position])
    return solved


def hear_and_guess(states, strength, skills, wins):
    after = defaultdict(float)
    for (turn, minds), p in states.items():
        fates = [
            [("thinking", (1 - strength) ** skill), ("knows", 1 - (1 - strength) ** skill)]
            if mind == "thinking"
            else [(mind, 1)]
            for mind, skill in zip(minds, skills, strict=True)
        ]
        for fate in product(*fates):
            now, chances = zip(*fate, strict=True)
            if now[turn] == "knows":
                wins[turn] += p * prod(chances)
            else:
                after[(turn + 1) % len(skills), now] += p * prod(chances)
    return after
