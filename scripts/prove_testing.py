"""Plays decks with planted faults, to see what the verdicts and "test next" are worth.

    python scripts/prove_testing.py [DECKS] [FIRST SEED]

The planted faults are gross ones; a card just past a limit takes hundreds of rounds either way.
Each deck starts without strengths. It is played by the rounds of prove_fit.py, fitted and judged.
"""

import math
import random
import sys
from dataclasses import replace

from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.fitting.fit import fit_rounds
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring import score_cards
from balance.games.guessing.uncertainty import with_intervals
from balance.games.guessing.verdicts import FAULTY, judge_cards, next_tests
from balance.statistics import wilson

try:
    from scripts.prove_fit import play
except ModuleNotFoundError:  # run as a file
    from prove_fit import play

RULES, PLAYERS, SLOTS = GuessingRules(), 4, 12
SOUND, PLANTED = 24, ("too_easy", "too_hard", "unfamiliar", "too_easy", "too_hard", "swingy")
TO_FIND = 3  # of the planted cards
EVENING, MOST_AT_ONCE = 60, 5  # rounds between two fits, and of one card among them
MOST_ROUNDS = 630


def judged(cards):
    return judge_cards(score_cards(cards, PLAYERS, RULES, 0), RULES)


def invent(id, kind, rng):
    """A card whose true verdict is that of its kind. Sound ones may lie right at a limit."""
    while True:
        level = rng.gauss({"too_easy": 0.6, "too_hard": -4.8}.get(kind, -2.3), 0.4)
        strengths = [1 - math.exp(-math.exp(rng.gauss(level, 0.6))) for _ in range(SLOTS)]
        if kind == "swingy":
            strengths[rng.randrange(SLOTS)] = 0.9
        known = rng.uniform(0.05, 0.2) if kind == "unfamiliar" else rng.uniform(0.7, 1)
        slots = (Slot("clue", f"Clue {n}", each, n) for n, each in enumerate(strengths, 1))
        card = ClueCard(id, id, "", tuple(slots), known)
        if judged([card])[0].verdict == kind.replace("unfamiliar", "too_hard"):
            return card


def deck(rng):
    """The true cards by id, and the ids of the faulty ones."""
    kinds = rng.sample(["ok"] * SOUND + [*PLANTED], SOUND + len(PLANTED))
    cards = {f"card {at}": invent(f"card {at}", kind, rng) for at, kind in enumerate(kinds)}
    return cards, {id for id, kind in zip(cards, kinds, strict=True) if kind != "ok"}


def after(log, cards):
    """The verdicts of one who knows only the log."""
    blank = [
        replace(card, familiarity=1.0, slots=tuple(replace(s, strength=None) for s in card.slots))
        for card in cards.values()
    ]
    if not log:
        return judged(blank)
    return judged([with_intervals(each) for each in fit_rounds(log, blank, RULES).cards])


def condemned(verdicts):
    return {each.score.card.id for each in verdicts if each.verdict in FAULTY}


def played(ids, cards, rng):
    return [play(cards[id], PLAYERS - 1, RULES, False, rng) for id in ids]


def search(cards, faulty, guided, rng):
    """The rounds until enough planted cards are condemned, and the sound ones condemned then."""
    log = played(cards, cards, rng)  # both ways start with one round of each card
    while True:
        verdicts = after(log, cards)
        found = condemned(verdicts)
        if len(found & faulty) >= TO_FIND or len(log) >= MOST_ROUNDS:
            return len(log), len(found - faulty)
        advice = next_tests(verdicts) if guided else ()
        ids = [each.card.id for each in advice for _ in range(min(each.rounds, MOST_AT_ONCE))]
        log += played((ids + rng.choices(list(cards), k=EVENING))[:EVENING], cards, rng)


def main(decks=4, first=0):
    wrong, spent = {1: 0, 3: 0, 10: 0}, {False: [], True: []}
    for seed in range(first, first + decks):
        rng = random.Random(seed)
        cards, faulty = deck(rng)
        for rounds in wrong:
            log = played([*cards] * rounds, cards, rng)
            wrong[rounds] += len(condemned(after(log, cards)) - faulty)
        for guided, results in spent.items():
            results.append(search(cards, faulty, guided, rng))
        print(
            f"deck {seed}: {spent[False][-1][0]} rounds at random, {spent[True][-1][0]} guided",
            flush=True,
        )

    def share(count):
        found = wilson(count, decks * SOUND)
        return f"{count} of {decks * SOUND} ({found.low:.1%} to {found.high:.1%})"

    for rounds, count in wrong.items():
        print(f"Sound cards condemned at {rounds} a card: {share(count)}")
    print(f"Sound cards condemned when guided: {share(sum(n for _, n in spent[True]))}")
    pairs = [(a[0], b[0]) for a, b in zip(spent[False], spent[True], strict=True)]

    def saved(some):
        return 1 - sum(guided for _, guided in some) / sum(blind for blind, _ in some)

    rng = random.Random(0)
    again = sorted(saved(rng.choices(pairs, k=decks)) for _ in range(1000))
    print(f"Rounds saved: {saved(pairs):.0%} ({again[25]:.0%} to {again[974]:.0%}, bootstrap)")
    return saved(pairs) < 0.25 or max(wrong.values()) > 0.05 * decks * SOUND


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
