"""The report on the starter decks."""

from collections.abc import Iterator

from scripts.benchmarks.measure import Result, balance, in_imports


def run() -> Iterator[Result]:
    balance("report", repeats=1)  # warms the caches
    report = balance("report", repeats=3)
    yield in_imports("report, starter decks", report, at_most=10)
    yield Result("report, starter decks, peak memory", report.megabytes, "MB", at_most=500)
