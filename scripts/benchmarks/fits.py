"""`balance fit`, on logs of one to five guessers and cards with "?" and action slots."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmarks.measure import Process, Result, agree, balance, in_imports, python

ROOT = Path(__file__).parents[2]
# In a process of its own, which keeps this one small for the groups that measure memory.
WRITE = """
import sys
from pathlib import Path
sys.path.insert(0, sys.argv[1])
from scripts.prove_fit import Trial, play_log, write_files

cards, rounds = map(int, sys.argv[3:])
deck, log = play_log(Trial("", cards, -(-rounds // cards)), seed=1)
write_files(deck, log[:rounds], Path(sys.argv[2]))
"""


def fit(cards: int, rounds: int) -> Process:
    with tempfile.TemporaryDirectory() as folder:
        python("-c", WRITE, str(ROOT), folder, str(cards), str(rounds), repeats=1)
        files = (f"{folder}/log.csv", "--deck", f"{folder}/deck.csv", "--out", "fitted.csv")
        process = balance("fit", *files, "--format", "json", repeats=1)
    agree("rounds fitted", json.loads(process.output)["rounds"], rounds)
    return process


def run() -> Iterator[Result]:
    full = fit(396, 10_000)
    yield in_imports("fit, 10,000 rounds of 396 cards", full, at_most=20)
    yield in_imports("fit, 10,000 rounds of 24 cards", fit(24, 10_000), at_most=20)
    growth = fit(396, 100_000).seconds / full.seconds
    yield Result("fit, 100,000 rounds against 10,000", growth, "x", at_most=11)
