"""Judgements on whole games of either kind: what is more than luck, even seats, no end."""

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist

from balance.language import say
from balance.reporting import estimates as e
from balance.reporting.numbers import counted, whole
from balance.reporting.page import Finding, Level
from balance.sampling import Z95, Estimate, rate_per_test

SLIGHT = 0.02  # a change in the chance of winning that nobody at the table would notice
OFTEN_UNFINISHED = 0.01
MOST_TESTS = 100  # that one run makes, counted generously
STRICT = NormalDist().inv_cdf(1 - rate_per_test(MOST_TESTS) / 2) / Z95


def surely(found: Estimate, mark: float = 0) -> bool:
    """Whether it differs from `mark` by more than luck would give once in a million runs."""
    margin = found.high - found.value if mark > found.value else found.value - found.low
    return abs(found.value - mark) > STRICT * margin


def seat_level(wins: Sequence[Estimate], unfinished: Estimate) -> Level:
    """A warning if a seat is surely off an equal share, fine if all are near it, else a note."""
    even = (1 - unfinished.value) / len(wins)
    marks = [(win, even + math.copysign(SLIGHT, win.value - even)) for win in wins]
    if any(abs(win.value - even) > SLIGHT and surely(win, mark) for win, mark in marks):
        return "warning"
    near = all(even - SLIGHT < win.low and win.high < even + SLIGHT for win in wins)
    return "fine" if near else "note"


def stopped(share: Estimate, games: int, limit: int, rules: str, fix: str) -> Iterator[Finding]:
    if count := round(share.value * games):
        yield Finding(
            "warning" if share.value >= OFTEN_UNFINISHED else "note",
            say(
                "{count} of {games}{rules} did not finish within {rounds}: {share}.",
                count=whole(count),
                games=counted(games, "game"),
                rules=rules,
                rounds=counted(limit, "round"),
                share=e.share(share),
            ),
            (
                say(
                    "Nobody wins those, so wins add up to less than 100% and lengths are cut short."
                )
                + " "
                + fix
            ),
            weight=1,
        )
