"""Tunes the draft deck, then measures old and new on games that tuning never saw.

Usage: python scripts/prove_tuning.py [SEED ...]. Exits 1 if any seed misses the target.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

DRAFT = Path(__file__).parents[1] / "cards" / "draft.csv"
GAMES = 200_000
LEAST_CUT, LEAST_TAIL = 0.3, 0.1


def balance(*words):
    command = [sys.executable, "-m", "balance", *map(str, words), "--format", "json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def spread(deck, seed):
    """The plain standard deviation, with its sampling noise left in."""
    played = balance("simulate", deck, "--games", GAMES, "--seed", seed)
    return statistics.pstdev(card["effect"]["value"] for card in played["cards"])


def prove(seed, out):
    tuned = balance("tune", DRAFT, "--vary", "dice,rolls", "--out", out, "--seed", seed)
    changes, ends = tuned["changes"], (tuned["before"], tuned["after"])
    experts = [end["expert_effect_spread"]["value"] * 100 for end in ends]
    old, new = ({card["chips"] for card in end["cards"]} for end in ends)
    before, after = (spread(deck, seed + 1_000_000) for deck in (DRAFT, out))
    cards = balance("rewards", out)["cards"]
    hard, easy = tuned["after"]["hard_solo_cards"], sum(c["p"] >= 0.6 for c in cards)
    flagged = sum(card["verdict"] not in ("ok", "doubtful") for card in cards)
    cut = 1 - after / before
    met = cut >= LEAST_CUT and min(hard, easy) >= LEAST_TAIL * len(cards) and not flagged
    met = met and old == new
    print(
        f"seed {seed}: {len(changes)} changes; spread {before * 100:.2f} to {after * 100:.2f} "
        f"points, {cut:.1%} less; of {len(cards)} cards {hard} hard solo, {easy} at 60% or more, "
        f"{flagged} mispriced; with experts {experts[0]:.2f} to {experts[1]:.2f}: "
        f"{'met' if met else 'MISSED'}",
        flush=True,
    )
    return met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        seeds = dict.fromkeys(map(int, sys.argv[1:])) or (1, 2, 3)
        results = [prove(seed, Path(folder, f"{seed}.csv")) for seed in seeds]
    sys.exit(not all(results))
