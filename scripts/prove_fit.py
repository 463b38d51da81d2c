"""Fits logs played from known strengths, and counts how often the 95% intervals hold the truth.

    python scripts/prove_fit.py [REPEATS]
    python scripts/prove_fit.py varied [LOGS] [FIRST SEED]
    python scripts/prove_fit.py steals

The rounds are played out guess by guess, here or in races, with none of the likelihood's code.
"""

import math
import random
import sys
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from scipy.special import logit

from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.fit.estimate import fit_rounds
from balance.games.guessing.fit.likelihood import Likelihood
from balance.games.guessing.fit.records import Round
from balance.games.guessing.race.play import trace
from balance.games.guessing.race.setup import RaceSetup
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
        f"{each.card},{each.guessers},{'slot ' * (len(each.clues) == 1 and not each.solved)}"
        f"{' '.join(map(str, each.clues))},"
        f"{'yes' if each.solved else 'no'},{each.solver or ''}"
        for each in rounds
    ]
    for name, lines in (("deck.csv", deck), ("log.csv", log)):
        (folder / name).write_text("\n".join(lines) + "\n")


def recover(trial, seed):
    """Rows of (truth, estimate, low, high), for strengths and for familiarities."""
    return compare(*play_log(trial, seed))


def unrated(cards):
    return [
        replace(card, familiarity=1.0, slots=tuple(replace(s, strength=None) for s in card.slots))
        for card in cards
    ]


def compare(cards, rounds):
    fit = fit_rounds(rounds, unrated(cards), GuessingRules())
    if not fit.converged:
        print(
            f"{len(rounds)} rounds of {len(cards)} cards: the fit did not settle", file=sys.stderr
        )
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


def varied_log(seed):
    """A small deck of any size, order and spread, its log, and fresh rounds."""
    rng = random.Random(seed)
    size, slots, each = rng.choice(
        [(100, 6, 4), (100, 6, 1), (60, 4, 2), (40, 10, 4), (20, 20, 3), (20, 8, 15), (10, 6, 40)]
    )
    known = rng.choice([(0.5, 1), (0.5, 1), (1, 1), (2, 2), (5, 1.5), (20, 1)])
    strong = rng.choice([(0.6, 1.4), (0.6, 1.4), (1, 4), (1, 9), (2, 18), (2, 3)])
    printed, most = rng.random() < 0.5, rng.choice([1, 1, 3])
    cards = [
        ClueCard(
            str(at),
            str(at),
            "",
            tuple(Slot("clue", "", rng.betavariate(*strong), n + 1) for n in range(slots)),
            rng.betavariate(*known),
        )
        for at in range(size)
    ]
    return cards, *(
        [play(card, rng.randint(1, most), GuessingRules(), printed, rng) for card in cards * count]
        for count in (each, 2000 // size)
    )


def gain(cards, rounds, fresh, strengths, familiarities):
    """Log-likelihood a fresh round: of the figures as written, over a chance per position."""
    hazards = np.log(-np.log1p(-strengths[:, 1].reshape(len(cards), -1)))
    point = np.column_stack([hazards, logit(familiarities[:, 1])])
    fitted = Likelihood(fresh, cards, GuessingRules()).by_round(point).sum()
    plain, positions = 0.0, np.arange(1, hazards.shape[1] + 1)
    for guessers in {each.guessers for each in fresh}:
        counts = []
        for log in (rounds, fresh):
            ends = np.array([(len(r.clues), r.solved) for r in log if r.guessers == guessers])
            solved = ((ends[:, :1] == positions) * ends[:, 1:]).sum(axis=0)
            counts.append((solved, (ends[:, :1] >= positions).sum(axis=0)))
        (solved, reached), (hits, tries) = counts
        chance = (solved + 10 * (solved.sum() + 0.5) / (reached.sum() + 1)) / (reached + 10)
        plain += hits @ np.log(chance) + (tries - hits) @ np.log1p(-chance)
    return (fitted - plain) / len(fresh)


def varied(logs=200, first=2000):
    """The prior was chosen on seeds below 1,200."""
    gains, found = [], []
    for seed in range(first, first + logs):
        cards, rounds, fresh = varied_log(seed)
        found.append(compare(cards, rounds))
        gains.append(gain(cards, rounds, fresh, *found[-1]))
    print(f"Gain a round: worst {min(gains):.3f}, mean {np.mean(gains):.3f}")
    for name, each in zip(("Strengths", "Familiarities"), zip(*found, strict=True), strict=True):
        covered = [summary(rows)[0] for rows in each]
        errors = [np.mean(rows[:, 1] - rows[:, 0]) for rows in each]
        print(
            f"{name}: {np.mean(covered):.1%} covered, {min(covered):.1%} in the worst log; "
            f"off by {np.mean(errors):+.2f} ({min(errors):+.2f} to {max(errors):+.2f} by log); "
            f"the least is {np.vstack(each)[:, 1].min():.4f}"
        )


def race_log(cards, count, policy, players=4):
    """The rounds of whole races, with their chips and missed rounds."""
    race, rounds, game = RaceSetup(tuple(cards), players, GuessingRules(steal_policy=policy)), [], 0
    while len(rounds) < count:
        game += 1
        for _, events in groupby(trace(race, 1, game), lambda event: event.round):
            events = list(events)
            kinds = [event.kind for event in events]
            read = [event for event in events if event.slot is not None]
            if read:
                clues, stolen = tuple(event.slot + 1 for event in read), "steal" in kinds
                guessers, solved = players - 1 - kinds.count("sits_out"), stolen or "right" in kinds
                rounds.append(Round(cards[read[0].card].id, guessers, clues, solved, None, stolen))
    return rounds


def steals():
    cards = invent(Trial("", 12, 0), random.Random(1))
    for policy in ("smart", "always"):
        rounds = race_log(cards, 1000, policy)
        kept = [each for each in rounds if not each.stolen]
        for name, log in (("all rounds", rounds), ("steals left out", kept)):
            strengths, _ = compare(cards, log)
            truth, value = strengths[:, :2].mean(axis=0)
            print(
                f"{policy}, {name} ({len(log)}): {summary(strengths)[0]:.1%} covered, "
                f"mean strength {value:.4f}, in truth {truth:.4f}"
            )


def main(repeats=5):
    print("| Log | Strengths covered | Error | Width | Familiarities covered | Error | Width |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for trial in TRIALS:
        found = zip(*(recover(trial, seed) for seed in range(repeats)), strict=True)
        cells = ["{:.1%} | {:.3f} | {:.3f}".format(*summary(np.vstack(rows))) for rows in found]
        print(f"| {trial.cards} cards, {trial.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    proof = {"varied": varied, "steals": steals}.get("".join(sys.argv[1:2]), main)
    proof(*(int(word) for word in sys.argv[1:] if word.isdigit()))
