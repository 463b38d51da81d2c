"""The cookbook's recipes, and the parts that goals are put together from.

`scripts/cookbook.py` writes the manual's tables from the recipes.
"""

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


@dataclass(frozen=True)
class Part:
    """A piece of a goal. Its `text` and `goal` have the same blanks, such as {n} and {face}."""

    id: str
    role: str  # condition, versus (one on the opponent's throw), opener, power or ranking
    topic: str
    text: str
    goal: str
    example: str  # such as "n=2 face=6"

    @property
    def is_condition(self) -> bool:
        """Whether a throw meets it or not. The other parts go round the conditions."""
        return self.role in ("condition", "versus")

    @property
    def blanks(self) -> dict[str, str]:
        """Each blank, with what it holds at first."""
        return dict(blank.split("=") for blank in self.example.split())


def recipes() -> list[Recipe]:
    """All the recipes, in the current language."""
    return [Recipe(*cells) for cells in _rows("recipes.csv", Recipe.__match_args__)]


def parts() -> dict[str, Part]:
    """All the parts by their ids, in the current language."""
    return {cells[0]: Part(*cells) for cells in _rows("parts.csv", Part.__match_args__)}


def _rows(name: str, columns: tuple[str, ...]) -> list[list[str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return [
            [row.get(f"{column}_{language()}") or row[column] for column in columns]
            for row in csv.DictReader(file)
        ]
