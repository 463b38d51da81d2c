"""Best play on five and eight dice against an earlier commit, side by side.

    python -m scripts.benchmarks.earlier COMMIT

compares with any commit. The two take turns, each in a process of its own, and the best
processor time of each card counts.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmarks.exact import POOLS, ROLLS, Times, ratios
from scripts.benchmarks.goals import goals_for
from scripts.benchmarks.measure import Result, Skipped, agree, python

BASELINE, TARGET = "b00f896", 1.5
ROOT = Path(__file__).parents[2]
TURNS = 7
CARDS = [(goal.text, dice) for dice in POOLS for goal in goals_for(dice)]
# It runs on both commits, so it uses only what both have.
_TIMER = f"""
import json, statistics, sys, time
from balance.dice.pool import forget_pools
from balance.odds.solve import forget_answers, solve

def once(goal, dice):
    start = time.process_time()
    forget_answers()
    if sys.argv[1] == "True":
        forget_pools()
    chance = solve(goal, dice, {ROLLS}, "yes").exact
    return time.process_time() - start, str(chance)

print(json.dumps([statistics.median_low(once(*card) for _ in range(31)) for card in {CARDS}]))
"""


def side_by_side(folders: tuple[Path, Path], tables: bool) -> list[Times]:
    best = [dict.fromkeys(CARDS, float("inf")) for _ in folders]
    answers: dict[tuple[str, int], str] = {}
    for _ in range(TURNS):
        for folder, seconds in zip(folders, best, strict=True):
            timer = python("-c", _TIMER, str(tables), repeats=1, env={"PYTHONPATH": str(folder)})
            for card, (taken, answer) in zip(CARDS, json.loads(timer.output), strict=True):
                agree(str(card), answer, answers.setdefault(card, answer))
                seconds[card] = min(seconds[card], taken)
    return [
        {dice: sum(seconds[goal.text, dice] for goal in goals_for(dice)) for dice in POOLS}
        for seconds in best
    ]


def run(commit: str = BASELINE) -> Iterator[Result | Skipped]:
    what = f"best play against {commit}"
    archive = subprocess.run(["git", "archive", commit, "balance"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        yield Skipped(what, "use a git clone that has this commit")
        return
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
        both = Path(folder), ROOT
        yield from ratios(what, *side_by_side(both, False), TARGET if commit == BASELINE else None)
        yield from ratios(f"tables included, against {commit}", *side_by_side(both, True), None)


if __name__ == "__main__":
    for result in run(*sys.argv[1:]):
        print(result, flush=True)
