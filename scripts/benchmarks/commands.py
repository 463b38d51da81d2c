"""Whole commands, from the start of the process to its end, and how they grow."""

import csv
import json
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from scripts.benchmarks.measure import Process, Result, agree, balance, in_imports

TRIALS = 100_000
GOALS = ("sum >= {}", "sum == {}", "kind >= 2 and sum <= {}")
ROLLING = ((2, "no"), (2, "yes"), (3, "yes"))


def write_deck(path: Path, variants: int) -> Path:
    """54 kinds of card, each with 1 or 10 different numbers in its goal: the same mix of work."""
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "name", "players", "chips", "dice", "rolls", "keep", "goal"])
        for kind, (goal, dice, rolling) in enumerate(product(GOALS, range(3, 9), ROLLING)):
            for variant in range(variants):
                number, name = 3 * dice - 2 + (kind + variant) % 10, f"card-{kind}-{variant}"
                rows.writerow([name, name, 1, 1, dice, *rolling, goal.format(number)])
    return path


def exact_odds(process: Process) -> dict[str, str]:
    return {card["id"]: card["exact"] for card in json.loads(process.output)["cards"]}


def more_cards() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        decks = [write_deck(Path(folder, f"deck-{n}.csv"), n) for n in (1, 10)]
        few, many = (balance("odds", str(deck), "--format", "json", repeats=1) for deck in decks)
    small, large = exact_odds(few), exact_odds(many)
    agree("the number of cards", (len(small), len(large)), (54, 540))
    agree("the cards in both decks", small, {card: large[card] for card in small})
    yield Result("odds, 540 cards against 54", many.seconds / few.seconds, "x the time", at_most=11)


def more_trials() -> Iterator[Result]:
    few, many = (
        balance("odds", "--trials", str(trials), "--format", "json", repeats=1)
        for trials in (TRIALS, 10 * TRIALS)
    )
    agree("the starter deck", exact_odds(few), exact_odds(many))
    yield Result("odds, 10 times the trials", many.seconds / few.seconds, "x the time", at_most=11)
    growth = many.megabytes / few.megabytes
    yield Result("odds, 10 times the trials, peak memory", growth, "x as much", at_most=1.05)


def run() -> Iterator[Result]:
    yield in_imports("odds, starter deck", balance("odds"), at_most=1.5)
    yield from more_cards()
    yield from more_trials()
    idea = balance("try", "straight >= 5", "--dice", "5", "--rolls", "3", "--keep", "yes")
    yield in_imports("try, 5 dice, 3 rolls, keeping", idea, at_most=0.6)
