"""What do a few rounds a card show of a whole box?

    python scripts/prove_box.py planted|even [DECKS] [FIRST SEED]

`planted` hides 10 very easy and 10 very obscure cards among 200, and exits with 1 if a deck misses
a target. `even` plays sound cards, all of whose clues are alike, by other models than the fit's.
Each deck starts without strengths. The prior was chosen on seeds below 100.
"""

import random
import sys
from collections import Counter
from statistics import fmean

from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.fit.estimate import fit_rounds
from balance.games.guessing.fit.records import Round, with_fit
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.score import score_cards
from balance.games.guessing.scoring.verdicts import FAULTY, judge_cards

RULES, GUESSERS, SLOTS = GuessingRules(), 3, 20
# Each model but the first departs from the fit's in one way, at a strength that keeps cards sound.
MODELS = {
    "ours": 0.08,
    "clues add up": 0.08,  # a clue is the stronger, the more were heard before it
    "no memory": 0.16,  # only the guesser whose turn it is gains from a clue
    "uneven players": 0.10,
    "one table": 0.08,  # all know the subject, or none does
    "all shout": 0.06,  # nobody waits for their turn
}


def play(id, strengths, familiarity, rng, model="ours"):
    """One round in random order, played guess by guess."""
    familiar = [rng.random() < familiarity for _ in range(GUESSERS)]
    if model == "one table":
        familiar = familiar[:1] * GUESSERS
    skills = [rng.lognormvariate(0, 0.8) if model == "uneven players" else 1 for _ in familiar]
    order, knows = rng.sample(range(1, SLOTS + 1), SLOTS), set()
    for at, number in enumerate(order):
        if model == "no memory":
            knows.clear()
        gain = (at + 1) / 4 if model == "clues add up" else 1
        for seat, skill in enumerate(skills):
            if familiar[seat] and rng.random() > (1 - strengths[number - 1]) ** (skill * gain):
                knows.add(seat)
        if at % GUESSERS in knows or (knows and model == "all shout"):
            return Round(id, GUESSERS, tuple(order[: at + 1]), True)
    return Round(id, GUESSERS, tuple(order), False)


def judged(truth, rounds, rng, model="ours"):
    """The verdicts after so many rounds of each card. `truth` has strengths and familiarities."""
    slots = tuple(Slot("clue", f"Clue {n}", None, n) for n in range(1, SLOTS + 1))
    cards = [ClueCard(id, id, "", slots) for id in truth]
    log = [play(id, *truth[id], rng, model) for id in truth for _ in range(rounds)]
    known = with_fit(cards, fit_rounds(log, cards, RULES))
    return judge_cards(score_cards(known, GUESSERS + 1, RULES, 0), RULES)


def box(rng, by_card, size=200):
    """The usual strengths are drawn once for each card if `by_card`, else for each clue."""

    def usual():
        strengths = [rng.uniform(0.03, 0.11) for _ in range(SLOTS)]
        return strengths[:1] * SLOTS if by_card else strengths

    cards = [(f"easy {at}", ([0.6] * SLOTS, 1.0)) for at in range(size // 20)]
    cards += [(f"obscure {at}", (usual(), 0.1)) for at in range(size // 20)]
    cards += [(f"sound {at}", (usual(), 1.0)) for at in range(size - len(cards))]
    return dict(rng.sample(cards, size))


def kinds(verdicts):
    return Counter(each.card.id.split()[0] for each in verdicts)


def suspects(truth, rng):
    """Of what kind the most suspect 15% are, after three rounds a card."""
    ranked = sorted(judged(truth, 3, rng), key=lambda each: -each.faulty)
    return kinds(ranked[: len(truth) * 15 // 100])


def condemned(truth, rng):
    """After ten rounds a card: the planted ones with their own fault, and sound ones with any."""
    faults = {"easy": ["too_easy"], "obscure": ["too_hard"], "sound": FAULTY}
    verdicts = judged(truth, 10, rng)
    return kinds(each for each in verdicts if each.verdict in faults[each.card.id.split()[0]])


def planted(seeds):
    print("| Seed | Strengths | Suspect: easy | obscure | Condemned: easy | obscure | sound | |")
    print("|--:|---|--:|--:|--:|--:|--:|---|")
    missed = False
    for seed in seeds:
        rng = random.Random(seed)
        truth = box(rng, by_card=seed % 2)
        early, late = suspects(truth, rng), condemned(truth, rng)
        met = early["easy"] >= 9 and min(early["obscure"], late["easy"], late["obscure"]) >= 8
        met &= late["sound"] <= 0.02 * 180
        missed |= not met
        cells = seed, ("by clue", "by card")[seed % 2], early["easy"], early["obscure"]
        cells += late["easy"], late["obscure"], late["sound"], "met" if met else "missed"
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    return missed


def even_cards(model, rounds, rng, size=40):
    """The verdicts on the even cards of a deck that also has a few faulty ones."""
    truth = box(rng, True, size)
    truth |= {id: ([MODELS[model]] * SLOTS, 0.95) for id in truth if id.startswith("sound")}
    return [each for each in judged(truth, rounds, rng, model) if each.card.id.startswith("sound")]


def even(seeds):
    print("| Model | Rounds | Mean chance of a fault | Highest | Above 50% | Condemned | Cards |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for model in MODELS:
        for rounds in (3, 10, 30):
            found = [v for seed in seeds for v in even_cards(model, rounds, random.Random(seed))]
            chances = [each.faulty for each in found]
            print(
                f"| {model} | {rounds} | {fmean(chances):.0%} | {max(chances):.0%} "
                f"| {sum(each > 0.5 for each in chances)} "
                f"| {sum(each.verdict in FAULTY for each in found)} | {len(found)} |",
                flush=True,
            )


def main(trial="planted", decks=10, first=2000):
    return {"planted": planted, "even": even}[trial](range(int(first), int(first) + int(decks)))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
