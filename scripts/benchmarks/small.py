"""Cards of up to ten dice that are much work all the same, each as a whole `balance try`."""

import json
import sys
from collections.abc import Iterator

from scripts.benchmarks.measure import Result, balance, in_imports
from scripts.benchmarks.seeded import Card, card

SLOWEST = (
    838,
    1938,
    917,
    577,
    473,
    1140,
    674,
    1504,
    151,
    916,
)  # of the cards that `seeded.search` tries
CARDS = (
    Card("total(product) >= 1000", "4d6", "unlimited", "no", "all"),
    Card("count(20) <= 0 then distinct == 5", "5d20", "unlimited", "yes", "all"),
    *map(card, SLOWEST),
)


def run() -> Iterator[Result]:
    for each in CARDS:
        process = balance(*each.command, repeats=1)
        (answer,) = json.loads(process.output)["cards"]
        if answer["alarm"]:
            sys.exit(f"{each}: real dice do not confirm the odds")
        yield in_imports(f"{each} ", process, at_most=10)
