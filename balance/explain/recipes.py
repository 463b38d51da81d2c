"""The cookbook's recipes. `scripts/cookbook.py` writes the manual's tables from them."""

import csv
from dataclasses import dataclass
from pathlib import Path

from balance.text.language import language


@dataclass(frozen=True)
class Recipe:
    """One card of the cookbook: what a designer wants to say, and the cells that say it."""

    topic: str
    text: str
    players: str
    dice: str
    rolls: str
    keep: str
    goal: str


def recipes() -> list[Recipe]:
    """All the recipes, in the current language."""
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        return [
            Recipe(
                *(row.get(f"{name}_{language()}") or row[name] for name in Recipe.__match_args__)
            )
            for row in csv.DictReader(file)
        ]
