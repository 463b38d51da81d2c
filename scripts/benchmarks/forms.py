"""Cards of real size with keeping rules, lines, colours and powers, in processor time."""

from collections.abc import Iterator

from scripts.benchmarks.measure import Result, the_import
from scripts.benchmarks.reach import Card, check

CARDS = {
    "stuck skulls, 8 dice": Card(
        "count(coin, gem) >= 6 unless count(skull) >= 3",
        "8d{coin,gem,ape,parrot,sabre,skull}",
        "unlimited",
        "yes, stuck(skull)",
    ),
    "four lines, 7 dice": Card(
        "fill has(bow, bow), has(horse), has(lord), sum >= 4",
        "7d{1,2,3,bow,horse,lord}",
        "unlimited",
        "no, lose 1",
    ),
    "three colours, 6 dice": Card(
        "sum of a < sum of b < sum of c and kind >= 3", "2 a + 2 b + 2 c"
    ),
    "two powers, 6 dice": Card("straight >= 6 with wild(1) and nudge(2)", "6"),
}


def run() -> Iterator[Result]:
    # All processes come before any check: a child's peak memory is never below its parent's.
    processes = [card.tried() for card in CARDS.values()]
    for (name, card), process in zip(CARDS.items(), processes, strict=True):
        check(card, process)
        ratio = process.processor_seconds / the_import().processor_seconds
        yield Result(name, ratio, "x the import", at_most=5)
        yield Result("  peak memory", process.megabytes, "MB", at_most=1000)
