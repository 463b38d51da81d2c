"""Writes cards/simulated-rounds.csv, the made-up play test that the clue walkthrough uses.

    python -m scripts.starter_log

The first cards of the starter deck are played as rated, but for two, so that there is something
to find: one is far easier than its writer thinks, and one is known to few.
"""

import random
from dataclasses import replace
from pathlib import Path

import balance
from balance.games.guessing.deck.deck import SIMULATED
from balance.games.guessing.fit.records import digest
from balance.games.guessing.rules import GuessingRules
from scripts.prove_fit import play

CARDS = Path(__file__).parents[1] / "cards"
PLAYED, ROUNDS, GUESSERS = 8, 10, 3  # cards, rounds of each, and guessers in each
EASY, OBSCURE = "Mozart", "Marie Curie"


def as_played(card):
    if card.id == EASY:
        slots = (replace(s, strength=0.7) if s.kind == "clue" else s for s in card.slots)
        return replace(card, slots=tuple(slots))
    return replace(card, familiarity=0.08) if card.id == OBSCURE else card


def simulated_log():
    rng, lines = random.Random(1), ["card,guessers,clues,solved,solver,player,heard"]
    for card in balance.load_deck(CARDS / "clues.csv").cards[:PLAYED]:
        texts = {slot.number: slot.text for slot in card.slots}
        for _ in range(ROUNDS):
            played = play(as_played(card), GUESSERS, GuessingRules(), False, rng)
            cells = (
                *(card.id, GUESSERS, " ".join(map(str, played.clues))),
                *("yes" if played.solved else "no", played.solver or "", SIMULATED),
                " ".join(digest(texts[number]) for number in played.clues),
            )
            lines.append(",".join(map(str, cells)))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    (CARDS / "simulated-rounds.csv").write_text(simulated_log(), encoding="utf-8")
