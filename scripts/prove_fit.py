"""Fits logs played from known strengths, and counts how often the 95% intervals hold the truth.

    python scripts/prove_fit.py [REPEATS]

The rounds are played out guess by guess here, with none of the likelihood's code.
"""

import math
import random
import sys
from dataclasses import dataclass, replace

import numpy as np

from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.fitting.fit import fit_rounds
from balance.games.guessing.fitting.results import Round
from balance.games.guessing.rules import GuessingRules

WORDS = (0.01, 0.04, 0.10, 0.25, 0.60)


@dataclass(frozen=True)
class Trial:
    name: str
    cards: int
    rounds: int  # for each card
    slots: int = 20
    printed: bool = False
    words: bool = False  # strengths from five values, which is not the bell curve of the prior


TRIALS = (
    Trial("2 rounds a card", 200, 2),
    Trial("25 rounds a card", 200, 25),
    Trial("400 rounds a card", 24, 400),
    Trial("1,000 rounds a card", 10, 1000),
    Trial("printed order, 25 rounds", 200, 25, slots=10, printed=True),
    Trial("five strengths, 25 rounds", 200, 25, words=True),
    Trial("five strengths, 400 rounds", 24, 400, words=True),
)


def invent(trial, rng):
    """Cards with two "?" slots and an action slot."""
    cards = []
    for at in range(trial.cards):
        kinds = ["question", "question", "action"] + ["clue"] * (trial.slots - 3)
        rng.shuffle(kinds)
        level, slots = rng.gauss(-2.8, 0.4), []
        for number, kind in enumerate(kinds, 1):
            rise = 2 * (number / trial.slots - 0.5) * trial.printed
            strength = 1 - math.exp(-math.exp(rng.gauss(level + rise, 0.8)))
            if trial.words:
                (strength,) = rng.choices(WORDS, (5, 6, 5, 3, 1))
            text = {"question": "?", "action": "!Miss a turn"}.get(kind, f"Clue {number}")
            slots.append(Slot(kind, text, strength if kind == "clue" else None, number))
        familiarity = 1 / (1 + math.exp(-rng.gauss(1.2, 0.8)))
        cards.append(ClueCard(f"card {at}", f"card {at}", "", tuple(slots), familiarity))
    return cards


def play(card, guessers, rules, printed, rng):
    """One round. A tenth are stopped early, and half of the solvers go unrecorded."""
    slots = list(card.slots) if printed else rng.sample(card.slots, len(card.slots))
    if rng.random() < 0.1:
        slots = slots[: rng.randint(1, len(slots))]
    familiar = [seat for seat in range(guessers) if rng.random() < card.familiarity]
    knows, read, turn = set(), [], 0

    def right(strength):
        knows.update(seat for seat in familiar if rng.random() < strength)
        return turn in knows

    for slot in slots:
        read.append(slot.number)
        solved = slot.kind == "clue" and right(slot.strength)
        while slot.kind == "question" and rng.random() < rules.question_chance:
            if solved := right(rules.question_strength):
                break
            turn = (turn + 1) % guessers
        if solved:
            return Round(card.id, guessers, tuple(read), True, rng.choice([turn + 1, None]))
        turn = (turn + 1) % guessers
    return Round(card.id, guessers, tuple(read), False)


def play_log(trial, seed):
    rng, rules = random.Random(seed), GuessingRules()
    cards = invent(trial, rng)
    return cards, [
        play(card, rng.randint(1, 5), rules, trial.printed, rng)
        for card in cards
        for _ in range(trial.rounds)
    ]


def write_files(cards, rounds, folder):
    """deck.csv, with every strength guessed as "fair", and log.csv."""
    deck = ["card,number,clue,strength"] + [
        f"{card.id},{slot.number},{slot.text},{'fair' * (slot.kind == 'clue')}"
        for card in cards
        for slot in card.slots
    ]
    log = ["card,guessers,clues,solved,solver"] + [
        f"{each.card},{each.guessers},{' '.join(map(str, each.clues))},"
        f"{'yes' if each.solved else 'no'},{each.solver or ''}"
        for each in rounds
    ]
    for name, lines in (("deck.csv", deck), ("log.csv", log)):
        (folder / name).write_text("\n".join(lines) + "\n")


def recover(trial, seed):
    """Rows of (truth, estimate, low, high), for strengths and for familiarities."""
    cards, rounds = play_log(trial, seed)
    blank = [
        replace(card, familiarity=1.0, slots=tuple(replace(s, strength=None) for s in card.slots))
        for card in cards
    ]
    fit = fit_rounds(rounds, blank, GuessingRules())
    if not fit.converged:
        print(f"{trial.name}, seed {seed}: the fit did not settle", file=sys.stderr)
    strengths, familiarities = [], []
    for card, found in zip(cards, fit.cards, strict=True):
        familiarities.append((card.familiarity, *vars(found.familiarity).values()))
        for clue in found.clues:
            strengths.append((card.slots[clue.number - 1].strength, *vars(clue.strength).values()))
    return np.array(strengths), np.array(familiarities)


def summary(rows):
    """The share covered, the mean error and the mean width of the intervals."""
    truth, value, low, high = rows.T
    return (
        np.mean((low <= truth) & (truth <= high)),
        np.mean(abs(value - truth)),
        np.mean(high - low),
    )


def main(repeats):
    print("| Log | Strengths covered | Error | Width | Familiarities covered | Error | Width |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for trial in TRIALS:
        found = zip(*(recover(trial, seed) for seed in range(repeats)), strict=True)
        cells = ["{:.1%} | {:.3f} | {:.3f}".format(*summary(np.vstack(rows))) for rows in found]
        print(f"| {trial.cards} cards, {trial.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5)
