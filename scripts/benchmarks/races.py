"""Whole races of the guessing game, by the command."""

from collections.abc import Iterator

from balance.project.load import starter_path
from scripts.benchmarks.measure import Result, balance, in_imports


def run() -> Iterator[Result]:
    command = ("simulate", str(starter_path("clues.csv")), "--games")
    balance(*command, "1000", repeats=1)  # warms the caches
    races = balance(*command, "100000", repeats=3)
    yield in_imports("simulate, 100,000 four-player races", races, at_most=6)
    growth = balance(*command, "1000000", repeats=1).seconds / races.seconds
    yield Result("simulate, ten times the races", growth, "x the time", at_most=11)
