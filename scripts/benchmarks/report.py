"""The report, whole games and the gate on the starter decks."""

from collections.abc import Iterator
from pathlib import Path

from scripts.benchmarks.measure import Result, balance, in_imports


def run() -> Iterator[Result]:
    balance("report", repeats=1)  # warms the caches
    report = balance("report", repeats=3)
    yield in_imports("report, starter decks", report, at_most=5)
    yield Result("report, starter decks, peak memory", report.megabytes, "MB", at_most=500)
    yield in_imports("report, all formats", balance("report", "--formats", "all", repeats=3), 25)
    balance("simulate", repeats=1)
    yield in_imports("simulate, starter deck, one screen", balance("simulate", repeats=3), 3)
    settings = Path(__file__).parents[2] / "cards" / "balance.toml"
    yield in_imports("check, starter decks", balance("check", "--config", str(settings)), 15)
