"""Cards where players meet or push their luck, and refusals, each as a whole `balance try`."""

import json
import sys
from collections.abc import Iterator

from scripts.benchmarks.measure import Process, Result, balance, the_import
from scripts.benchmarks.seeded import Card

LOCKING = "lock, at least 1"
EVERY_FACE = "fill several has(1), has(2), has(3), has(4), has(5), has(6)"
BIG = (
    Card("most sum if has(1, 4)", "6", "unlimited", LOCKING, "2"),
    Card("most sum", "6", "3", LOCKING, "all"),
    Card("score sum if has(1)", "8", "unlimited", LOCKING),
    Card(EVERY_FACE, "8", "3", "yes"),
    Card("seen >= 5", "10", "10", "yes", "2"),
    Card("versus matches >= 4", "5", "3", "yes", "2"),
)
EACH_FORM = (
    Card("(max == 6) + (min == 1) + (sum == 10) >= 2", "3", "2", "yes"),
    Card("if(kind == 2, 2 * sum, sum) >= 11", "2", "2", "yes"),
    Card("sum >= 14 and count(6) of new >= 1", "3", "2", "yes"),
    Card("sum >= 21", "4", "3", "yes, only(6)"),
    Card("most poker", "5", "2", "yes", "2"),
    Card("most count(6), least sum", "3", "2", "yes", "2"),
    Card("most kind, most sum", "2", "1", "no", "all"),
    Card("versus matches == 4", "4", "3", "yes", "2"),
    Card("versus ahead >= behind", "3", "1", "no", "2"),
    Card("versus sum == sum of rival + 1", "2", "3", "yes", "2"),
    Card("most unique sum", "1", "1", "no", "all"),
    Card("second most sum", "2", "1", "no", "all"),
    Card("knockout relay sum == 7", "2", "unlimited", "no", "all"),
    Card("knockout relay total(sum) > 10", "1", "unlimited", "no", "all"),
    Card("score total(sum) unless has(1)", "1", "unlimited"),
    Card("finally score total(if(count(2, 5) == 0, sum, 0))", "5", "unlimited", "no, drop(2, 5)"),
    Card(
        "score 100 * count(1) + 50 * count(5) unless count(1, 5) of new == 0",
        "3",
        "unlimited",
        f"{LOCKING}, only(1, 5)",
    ),
    Card(
        "count(sword) >= 4 and has(shield)",
        "4d{sword, 2 sword, sword+shield, shield, blank, blank}",
        "2",
        "yes",
    ),
)
REFUSED = (
    Card("most sum", "20", "3", "yes", "2"),
    Card("most product", "10", "3", "yes", "all"),
    Card("seen >= 6", "12", "10", "yes", "2"),
    Card("seen >= 10", "5d12", "unlimited", "yes"),
    Card("sum > prev(sum) + 10", "24", "3", "yes"),
    Card("total(sum) >= 500", "10", "unlimited", "yes", "2"),
    Card("score total(sum)", "9", "6", "yes, drop(1)"),
    Card(EVERY_FACE, "10", "3", "yes"),
    Card("most sum", "9", "unlimited", LOCKING, "2"),
    Card("total(sum) >= 100", "8", "5", LOCKING),
    Card("sum >= 50", "10", "8", "yes, reroll 12 in all"),
    Card("versus ahead >= 5", "6d12", "3", "yes", "2"),
)


def tried(card: Card, status: int = 0) -> Process:
    """At the largest table, where a card for all is most work."""
    return balance(*card.command, "--players", "6", repeats=1, status=status)


def costs(what: str, process: Process, at_most: float) -> Iterator[Result]:
    ratio = process.processor_seconds / the_import().processor_seconds
    yield Result(f"{what} ", ratio, "x the import", at_most=at_most)
    yield Result("  peak memory", process.megabytes, "MB", at_most=1000)


def run() -> Iterator[Result]:
    for card in (*BIG, *EACH_FORM):
        process = tried(card)
        (answer,) = json.loads(process.output)["cards"]
        if answer["alarm"] or answer["method"] == "sampled":
            sys.exit(f"{card}: it was not solved, or real dice do not confirm the odds")
        yield from costs(str(card), process, at_most=10)
    for card in REFUSED:
        yield from costs(f"refusing {card}", tried(card, status=2), at_most=3)
