"""`balance clues` on a full box of different cards, verdicts and lint included."""

import csv
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmarks.measure import Result, agree, balance, in_imports

CARDS = 396


def write_deck(path: Path, cards: int) -> Path:
    """Each card has its own strengths and one to three "?" slots, and some are faulty."""
    draw = random.Random(1)
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["card", "category", "number", "clue", "strength", "familiarity"])
        for card in range(cards):
            own = f"Subject {card}", ("person", "place", "thing")[card % 3]
            questions = draw.sample(range(1, 21), draw.randint(1, 3))
            mean, familiarity = draw.uniform(0.01, 0.2), round(draw.uniform(0.7, 1), 3)
            for number in range(1, 21):
                strength = round(min(0.95, draw.expovariate(1 / mean)), 4)
                slot = ("?", "") if number in questions else (f"Fact {card}-{number}", strength)
                rows.writerow([*own, number, *slot, familiarity])
    return path


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (write_deck(Path(folder, f"{n}.csv"), n) for n in (CARDS, 10 * CARDS))
        few = balance("clues", str(small), "--format", "json", repeats=3)
        many = balance("clues", str(large), "--format", "json", repeats=1)
    cards = json.loads(few.output)["cards"]
    agree("the methods", [card["method"] for card in cards], ["exact"] * CARDS)
    first = json.loads(many.output)["cards"][:CARDS]
    agree("the verdicts", [card["verdict"] for card in cards], [card["verdict"] for card in first])
    yield in_imports("clues, 396 different cards", few, at_most=6)
    yield Result("clues, 10 times the cards", many.seconds / few.seconds, "x the time", at_most=11)
