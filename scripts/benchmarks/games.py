"""Whole games of Zocken: the command, and the loop against itself uncompiled."""

from collections.abc import Iterator

from scripts.benchmarks.measure import Result, agree, balance, in_imports, python

# In a process of its own, which keeps this one small for the groups that measure memory.
LOOP = """
import time
from balance.project.load import load_deck
from balance.project.load import starter_path
from balance.games.zocken.play.batches import play
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.card import solve_card

cards = tuple(solve_card(card, 4) for card in load_deck(starter_path("zocken.csv")).cards)
for bot, games, compiled in (
    ("simple", 300_000, True), ("simple", 5_000, False), ("smart", 100_000, True)
):
    batches = play(Setup(cards, 4, bots=(bot,) * 4), games, 1, threads=1, compiled=compiled)
    start = time.process_time()
    attempts = [int(batch.attempts[:500].sum()) for batch in batches]
    print((time.process_time() - start) / games, attempts[0])
"""


def run() -> Iterator[Result]:
    command = ("simulate", "--bots", "simple", "--games")
    balance(*command, "1000", repeats=1)  # warms the caches
    fewer = balance(*command, "200000", repeats=1)
    million = balance(*command, "1000000", repeats=3)
    yield in_imports("simulate, a million simple games", million, at_most=10)
    growth = million.megabytes / fewer.megabytes
    yield Result("simulate, peak memory, against 200,000 games", growth, "x", at_most=1.2)

    lines = python("-c", LOOP, repeats=1).output.splitlines()
    (simple, ours), (plain, theirs), (smart, _) = (map(float, line.split()) for line in lines)
    agree("compiled and uncompiled games", ours, theirs)
    yield Result("the game loop on one core, against uncompiled", plain / simple, "x", at_least=30)
    yield Result("a game of four simple bots on one core", simple * 1e6, "microseconds")
    yield Result("a game of four smart bots on one core", smart * 1e6, "microseconds")
